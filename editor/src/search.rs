//! The suite, which is sought in the background after each change.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value as Json, json};
use tcsat_api::solve::Solved;
use tcsat_api::wording::progress_text;
use tcsat_api::{Effort, Error, Options, Progress, Stop};

use crate::locked;
use crate::session::Session;
use crate::version::Version;

/// The answers to an edit get the processor first, and a run of edits starts one search.
const DELAY: Duration = Duration::from_millis(120);

#[derive(Default)]
pub struct Search(Mutex<State>);

#[derive(Default)]
struct State {
    /// Of the latest search.
    number: u64,
    /// While that runs.
    running: Option<(Stop, Progress)>,
    failure: Option<String>,
    /// The last that was found, with the numbers of its search and its version.
    found: Option<(Arc<Solved>, u64, u64)>,
}

impl Search {
    /// An effort is given where someone asked for the search; otherwise the table stays put if it can.
    pub fn start(session: &Arc<Session>, version: Arc<Version>, effort: Option<Effort>) {
        let (mut state, stop) = (locked(&session.search.0), Stop::default());
        state.running.take().into_iter().for_each(|(stop, _)| stop.request());
        (state.number, state.failure) = (state.number + 1, None);
        if version.design.is_err() {
            return;
        }
        state.running = Some((stop.clone(), Progress::Analysing));
        let (session, number) = (Arc::clone(session), state.number);
        std::thread::spawn(move || {
            std::thread::sleep(DELAY);
            // A panic must not leave the page waiting.
            let found = std::thread::scope(|scope| {
                scope.spawn(|| Self::run(&session, &version, effort, stop, number)).join()
            });
            let mut state = locked(&session.search.0);
            if state.number == number {
                state.running = None;
                match found.unwrap_or_else(|_| {
                    Err(Error::no_result("the search failed, which is a fault in tcsat"))
                }) {
                    Ok(solved) => state.found = Some((Arc::new(solved), number, version.number)),
                    Err(error) => state.failure = Some(error.to_string()),
                }
            }
        });
    }

    fn run(
        session: &Arc<Session>,
        version: &Version,
        effort: Option<Effort>,
        stop: Stop,
        number: u64,
    ) -> Result<Solved, Error> {
        let shared = Arc::clone(session);
        let observer = move |progress| {
            let mut state = locked(&shared.search.0);
            let is_latest = state.number == number;
            state.running.iter_mut().filter(|_| is_latest).for_each(|(_, shown)| *shown = progress);
        };
        let options = Options {
            effort: effort.unwrap_or_default(),
            stop,
            observer: Some(Arc::new(observer)),
            ..session.setup.options.clone()
        };
        let spare = || {
            std::thread::available_parallelism()
                .map_or(1, |cores| (cores.get() - usize::from(effort.is_none())).max(1))
        };
        let threads =
            Some(session.setup.threads).filter(|&threads| threads > 0).unwrap_or_else(spare);
        session.pools.run(threads, || {
            let mut solved = version.design()?.solve(version.frozen.clone()?, &options)?;
            let earlier = locked(&session.search.0).found.clone();
            if let Some((earlier, ..)) = earlier {
                solved.keep_to(&earlier, effort.is_none(), &session.setup.options);
            }
            Ok(solved)
        })?
    }

    /// It ends with the best suite so far.
    pub fn stop(&self) {
        locked(&self.0).running.iter().for_each(|(stop, _)| stop.request());
    }

    /// Only that of this very version.
    pub fn suite(&self, version: &Version) -> Result<Arc<Solved>, Error> {
        let found = locked(&self.0).found.clone().filter(|(.., own)| *own == version.number);
        found
            .map(|(solved, ..)| solved)
            .ok_or_else(|| Error::no_result("there is no suite for the model as it is now"))
    }

    pub fn status(&self, version: &Version) -> Json {
        let state = locked(&self.0);
        json!({
            "progress": state.running.as_ref().map(|(_, progress)| progress_text(*progress)),
            "failure": state.failure,
            "suite": state.found.as_ref().filter(|(.., own)| *own == version.number).map(|(_, number, _)| number),
        })
    }
}
