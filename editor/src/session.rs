//! The files on disk are the only truth. Each request reads them again, and each change is saved
//! before it is answered.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use tcsat_api::Options;
use tcsat_api::draft::Endpoint;
use tcsat_formats::{ReadError, TextEncoding};

use crate::locked;
use crate::requests::Refusal;
use crate::search::Search;
use crate::version::{Files, Version};

/// Replaces a file whole or not at all.
pub type Save = fn(&Path, &[u8]) -> Result<(), ReadError>;

pub struct Setup {
    pub model: PathBuf,
    pub encoding: Option<TextEncoding>,
    pub options: Options,
    /// For the search; 0 leaves one core for the editing.
    pub threads: usize,
    pub endpoint: Option<Endpoint>,
    pub save: Save,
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
}

pub struct Session {
    pub setup: Setup,
    history: Mutex<History>,
    pub search: Search,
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
            history: Mutex::new(History { current, undone: Vec::new(), done: Vec::new() }),
            search: Search::default(),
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

    /// Only if the version that the page saw is still the current one.
    pub fn change(
        self: &Arc<Self>,
        seen: u64,
        change: Change<impl FnOnce(&Version) -> Result<Files, Refusal>>,
    ) -> Result<(), Refusal> {
        let mut history = locked(&self.history);
        self.refresh(&mut history)?;
        let before = Arc::clone(&history.current);
        if before.number != seen {
            return Err(Refusal::Stale);
        }
        let (is_undo, is_redo) = (matches!(change, Change::Undo), matches!(change, Change::Redo));
        let files = match change {
            Change::Undo => history.done.last().cloned(),
            Change::Redo => history.undone.last().cloned(),
            Change::Make(make) => Some(make(&before)?),
        };
        let Some(files) = files.filter(|files| *files != before.files) else { return Ok(()) };
        // An edit of a large model takes long enough for another program to save meanwhile.
        if Files::read(&self.setup)? != before.files {
            return Err(Refusal::Stale);
        }
        self.write(&before.files, &files)?;

        if is_undo {
            history.done.pop();
            history.undone.push(before.files.clone());
        } else {
            history.done.push(before.files.clone());
            let left = if is_redo { history.undone.len() - 1 } else { 0 };
            history.undone.truncate(left);
        }
        self.advance(&mut history, files);
        Ok(())
    }

    /// Where the second file fails, the first is put back.
    fn write(&self, old: &Files, new: &Files) -> Result<(), ReadError> {
        let put = |path: &Path, old: &Option<Vec<u8>>, new: &Option<Vec<u8>>| match new {
            _ if old == new => Ok(()),
            Some(bytes) => (self.setup.save)(path, bytes),
            None => std::fs::remove_file(path).map_err(|error| {
                ReadError::new(format!("cannot remove {}: {error}", path.display()))
            }),
        };
        put(&self.setup.model, &old.model, &new.model)?;
        put(&self.setup.frozen_path(), &old.frozen, &new.frozen)
            .or_else(|error| put(&self.setup.model, &new.model, &old.model).and(Err(error)))
    }
}
