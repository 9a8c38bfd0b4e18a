//! An editing session: a model, its frozen tests, their history, and the suite that follows them.
//!
//! The stored files are the only truth. Each request reads them again, and each change is saved
//! before it is answered. Storage and threads are the business of a [`Platform`].
//! Remedies in notes and faults stay data, and the page words them.

mod action;
mod questions;
mod search;
mod version;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tcsat_formats::{ReadError, TextEncoding};

use self::action::Action;
pub use self::questions::{Request, Response};
pub use self::search::Search;
use self::search::Searches;
pub use self::version::Files;
use self::version::Version;
use crate::draft::LanguageModel;
use crate::{Error, Options};

/// What a session needs from the place where it runs.
pub trait Platform: Send + Sync {
    fn read(&self) -> Result<Files, ReadError>;

    /// Saves both files or neither, and only if they still hold `old`. Returns the name of a copy of
    /// the frozen file, if one was needed.
    fn save(&self, old: &Files, proposal: &Proposal) -> Result<Option<String>, Refusal>;

    /// Whether no other program has had a hand in the frozen file.
    fn is_frozen_file_untouched(&self) -> bool;

    /// Sees to it that the search is run, without waiting for it.
    fn start(&self, search: Search);
}

pub struct Setup {
    /// Messages call the model's file by this name.
    pub model_name: String,
    /// Messages call the file of frozen tests by this name.
    pub frozen_name: String,
    pub encoding: Option<TextEncoding>,
    pub options: Options,
    pub endpoint: Option<Box<dyn LanguageModel>>,
    /// The name and the text of each model that an empty one offers.
    pub examples: &'static [(&'static str, &'static str)],
}

/// The files as an action would leave them.
pub struct Proposal {
    pub files: Files,
    /// Whether rows of the frozen file go, with whatever someone has typed in them.
    pub drops_frozen_tests: bool,
}

#[derive(Debug)]
pub enum Refusal {
    /// The asker was looking at an earlier version.
    Stale,
    Failed(Error),
}

impl<E: Into<Error>> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

struct History {
    current: Arc<Version>,
    /// The files before each step that can be undone, the latest last.
    done: Vec<Files>,
    /// The files after each step that can be redone, the next last.
    undone: Vec<Files>,
    is_closed: bool,
}

pub struct Session {
    setup: Setup,
    platform: Box<dyn Platform>,
    history: Mutex<History>,
    searches: Searches,
}

/// A request that panicked leaves the state usable, as each change replaces it whole.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Session {
    pub fn open(setup: Setup, platform: Box<dyn Platform>) -> Arc<Self> {
        let current = Arc::new(Version::new(0, Files::default(), &setup));
        let history = History { current, done: Vec::new(), undone: Vec::new(), is_closed: false };
        Arc::new(Self {
            setup,
            platform,
            history: Mutex::new(history),
            searches: Searches::default(),
        })
    }

    /// Waits for a change that is being saved, and lets no other begin.
    pub fn close(&self) {
        locked(&self.history).is_closed = true;
    }

    /// Locks the history, and brings it up to date with the stored files.
    fn refreshed(self: &Arc<Self>) -> Result<MutexGuard<'_, History>, ReadError> {
        let mut history = locked(&self.history);
        let files = self.platform.read()?;
        if files != history.current.files {
            // Someone else's change ends the history, as undoing would write over it.
            history.done.clear();
            history.undone.clear();
            self.advance(&mut history, files);
        }
        Ok(history)
    }

    fn advance(self: &Arc<Self>, history: &mut History, files: Files) {
        history.current.stop.request();
        history.current = Arc::new(Version::new(history.current.number + 1, files, &self.setup));
        self.search(Arc::clone(&history.current), None);
    }

    /// Acts only if the version that the asker has `seen` is still the current one. Returns the name
    /// of a copy of the frozen file, if one was needed.
    fn change(self: &Arc<Self>, seen: u64, action: &Action) -> Result<Option<String>, Refusal> {
        let mut history = self.refreshed()?;
        let before = Arc::clone(&history.current);
        if before.number != seen || history.is_closed {
            return Err(Refusal::Stale);
        }
        let proposal = action.proposal(self, &history)?;
        if proposal.files == before.files {
            return Ok(None);
        }
        // An edit of a large model takes long enough for another program to save meanwhile.
        if self.platform.read()? != before.files {
            return Err(Refusal::Stale);
        }
        let copy = self.platform.save(&before.files, &proposal)?;
        match action {
            Action::Undo => {
                history.done.pop();
                history.undone.push(before.files.clone());
            }
            Action::Redo => {
                history.undone.pop();
                history.done.push(before.files.clone());
            }
            _ => {
                history.undone.clear();
                history.done.push(before.files.clone());
            }
        }
        self.advance(&mut history, proposal.files);
        Ok(copy)
    }
}
