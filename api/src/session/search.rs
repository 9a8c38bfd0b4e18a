//! The suite, which is sought in the background after each change.

use std::sync::{Arc, Mutex};

use serde::Serialize;

use super::{Session, Version, locked};
use crate::solve::Solved;
use crate::wording::progress_text;
use crate::{Effort, Error, Fault, Options, Progress, Stop};

/// A search that has yet to be run. A later one stops it, and its result then counts for nothing.
pub struct Search {
    session: Arc<Session>,
    version: Arc<Version>,
    /// Only a search that someone asked for has an effort. Any other keeps the table as it is if it can.
    effort: Option<Effort>,
    stop: Stop,
    number: u64,
}

#[derive(Default)]
pub(super) struct Searches(Mutex<State>);

#[derive(Default)]
struct State {
    /// The number of the latest search.
    latest: u64,
    running: Option<Running>,
    faults: Vec<Fault>,
    /// The last suite that was found, which may be that of an earlier version.
    found: Option<Found>,
}

struct Running {
    stop: Stop,
    progress: Progress,
}

struct Found {
    solved: Arc<Solved>,
    search: u64,
    version: u64,
}

#[derive(Debug, Serialize)]
pub struct Status {
    progress: Option<String>,
    /// Why the latest search found no suite.
    faults: Vec<Fault>,
    /// The number of the search that found the current version's suite.
    suite: Option<u64>,
}

impl Session {
    pub(super) fn search(self: &Arc<Self>, version: Arc<Version>, effort: Option<Effort>) {
        let mut state = locked(&self.searches.0);
        if let Some(earlier) = state.running.take() {
            earlier.stop.request();
        }
        state.latest += 1;
        state.faults.clear();
        if version.design().is_err() {
            return;
        }
        let stop = Stop::default();
        state.running = Some(Running { stop: stop.clone(), progress: Progress::Analysing });
        let number = state.latest;
        drop(state);
        self.platform.start(Search { session: Arc::clone(self), version, effort, stop, number });
    }
}

impl Search {
    /// Whether someone is waiting for the search, and not just editing.
    pub fn was_asked_for(&self) -> bool {
        self.effort.is_some()
    }

    pub fn run(&self) {
        self.finish(self.solve());
    }

    /// Ends a search that could not be run, so that nobody is left waiting for it.
    pub fn fail(&self, error: Error) {
        self.finish(Err(error));
    }

    fn solve(&self) -> Result<Solved, Error> {
        let session = Arc::clone(&self.session);
        let number = self.number;
        let observer = move |progress| {
            let mut state = locked(&session.searches.0);
            if state.latest == number
                && let Some(running) = &mut state.running
            {
                running.progress = progress;
            }
        };
        let usual = &self.session.setup.options;
        let options = Options {
            effort: self.effort.unwrap_or_default(),
            stop: self.stop.clone(),
            observer: Some(Arc::new(observer)),
            ..usual.clone()
        };
        let mut solved = self.version.design()?.solve(self.version.frozen()?.cloned(), &options)?;
        let earlier =
            locked(&self.session.searches.0).found.as_ref().map(|found| Arc::clone(&found.solved));
        if let Some(earlier) = earlier {
            solved.keep_to(&earlier, !self.was_asked_for(), usual);
        }
        Ok(solved)
    }

    fn finish(&self, result: Result<Solved, Error>) {
        let mut state = locked(&self.session.searches.0);
        if state.latest != self.number {
            return;
        }
        state.running = None;
        match result {
            Ok(solved) => {
                let solved = Arc::new(solved);
                state.found =
                    Some(Found { solved, search: self.number, version: self.version.number });
            }
            Err(error) => state.faults = error.faults(),
        }
    }
}

impl State {
    fn found_for(&self, version: &Version) -> Option<&Found> {
        self.found.as_ref().filter(|found| found.version == version.number)
    }
}

impl Searches {
    /// The running search ends with its best suite so far.
    pub fn stop(&self) {
        if let Some(running) = &locked(&self.0).running {
            running.stop.request();
        }
    }

    pub fn suite(&self, version: &Version) -> Result<Arc<Solved>, Error> {
        match locked(&self.0).found_for(version) {
            Some(found) => Ok(Arc::clone(&found.solved)),
            None => Err(Error::no_result("there is no suite for the model as it is now")),
        }
    }

    pub fn status(&self, version: &Version) -> Status {
        let state = locked(&self.0);
        Status {
            progress: state.running.as_ref().map(|running| progress_text(running.progress)),
            faults: state.faults.clone(),
            suite: state.found_for(version).map(|found| found.search),
        }
    }
}
