//! The files on disk are the only truth. Each request reads them again, and each change is saved
//! before it is answered.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use tcsat_api::Options;
use tcsat_api::draft::LanguageModel;
use tcsat_formats::{ReadError, TextEncoding};
use tcsat_host::Pools;

use crate::files::{Files, Proposal};
use crate::locked;
use crate::requests::Refusal;
use crate::search::Search;
use crate::version::Version;

pub struct Setup {
    pub model: PathBuf,
    pub encoding: Option<TextEncoding>,
    pub options: Options,
    /// For the search; 0 leaves one core for the editing.
    pub threads: usize,
    pub endpoint: Option<Box<dyn LanguageModel>>,
}

impl Setup {
    pub fn frozen_path(&self) -> PathBuf {
        self.model.with_extension("frozen.csv")
    }
}

struct History {
    current: Arc<Version>,
    undone: Vec<Files>,
    done: Vec<Files>,
    is_closed: bool,
}

pub struct Session {
    pub setup: Setup,
    history: Mutex<History>,
    pub search: Search,
    pub pools: Pools,
}

pub enum Change<F> {
    Undo,
    Redo,
    Make(F),
}

impl Session {
    pub fn open(setup: Setup) -> Arc<Self> {
        let current = Arc::new(Version::new(0, Files::default(), &setup));
        Arc::new(Self {
            history: Mutex::new(History {
                current,
                undone: Vec::new(),
                done: Vec::new(),
                is_closed: false,
            }),
            search: Search::default(),
            pools: Pools::default(),
            setup,
        })
    }

    fn advance(self: &Arc<Self>, history: &mut History, files: Files) {
        history.current.stop.request();
        history.current = Arc::new(Version::new(history.current.number + 1, files, &self.setup));
        Search::start(self, Arc::clone(&history.current), None);
    }

    /// Someone else's change ends the history, as undoing would write over it.
    fn refresh(self: &Arc<Self>, history: &mut History) -> Result<(), ReadError> {
        let files = Files::read(&self.setup)?;
        if files != history.current.files {
            (history.done, history.undone) = (Vec::new(), Vec::new());
            self.advance(history, files);
        }
        Ok(())
    }

    /// With whether there is something to undo, and to redo.
    pub fn current(self: &Arc<Self>) -> Result<(Arc<Version>, [bool; 2]), ReadError> {
        let mut history = locked(&self.history);
        self.refresh(&mut history)?;
        Ok((Arc::clone(&history.current), [!history.done.is_empty(), !history.undone.is_empty()]))
    }

    /// Only if the version that the page saw is still the current one. Returns the copy of the
    /// frozen file, if one was needed.
    pub fn change(
        self: &Arc<Self>,
        seen: u64,
        change: Change<impl FnOnce(&Version) -> Result<Proposal, Refusal>>,
    ) -> Result<Option<PathBuf>, Refusal> {
        let mut history = locked(&self.history);
        self.refresh(&mut history)?;
        let before = Arc::clone(&history.current);
        if before.number != seen || history.is_closed {
            return Err(Refusal::Stale);
        }
        let (is_undo, is_redo) = (matches!(change, Change::Undo), matches!(change, Change::Redo));
        // The step itself has made any copy that was needed.
        let restore = |files: &Files| Proposal { files: files.clone(), drops_frozen_tests: false };
        let proposal = match change {
            Change::Undo => history.done.last().map(restore),
            Change::Redo => history.undone.last().map(restore),
            Change::Make(make) => Some(make(&before)?),
        };
        let Some(proposal) = proposal.filter(|proposal| proposal.files != before.files) else {
            return Ok(None);
        };
        // An edit of a large model takes long enough for another program to save meanwhile.
        if Files::read(&self.setup)? != before.files {
            return Err(Refusal::Stale);
        }
        let copy = proposal.save_over(&before.files, &self.setup)?;

        if is_undo {
            history.done.pop();
            history.undone.push(before.files.clone());
        } else {
            history.done.push(before.files.clone());
            let left = if is_redo { history.undone.len() - 1 } else { 0 };
            history.undone.truncate(left);
        }
        self.advance(&mut history, proposal.files);
        Ok(copy)
    }

    /// Waits for a change that is being saved, and lets no other begin.
    pub fn close(&self) {
        locked(&self.history).is_closed = true;
    }
}
