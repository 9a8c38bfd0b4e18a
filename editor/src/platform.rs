//! The files of a session as they are on disk, and the threads of its searches.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use tcsat_api::session::{Files, Platform, Proposal, Refusal, Search};
use tcsat_api::{Error, ReadError};
use tcsat_host::{Content, Destination, Obstacle, Pools, Snapshot, read_bytes, written_as};

/// A search waits this long, so that the answers to an edit get the processor first, and a run of
/// edits leads to one search.
const DELAY: Duration = Duration::from_millis(120);

pub struct Computer {
    pub model: PathBuf,
    pub frozen: PathBuf,
    /// A search has this many threads. With 0, it leaves one core for the editing.
    pub threads: usize,
    pub pools: Arc<Pools>,
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

impl Computer {
    fn threads_for(&self, search: &Search) -> usize {
        if self.threads > 0 {
            return self.threads;
        }
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        if search.was_asked_for() { cores } else { (cores - 1).max(1) }
    }
}

impl Platform for Computer {
    fn read(&self) -> Result<Files, ReadError> {
        let read = |path: &Path| path.exists().then(|| read_bytes(path)).transpose();
        Ok(Files { model: read(&self.model)?, frozen: read(&self.frozen)? })
    }

    fn save(&self, old: &Files, proposal: &Proposal) -> Result<Option<String>, Refusal> {
        let model = Replacement {
            path: &self.model,
            old: old.model.as_deref(),
            new: proposal.files.model.as_deref(),
            content: None,
            needs_copy: false,
        };
        let is_untouched = self.is_frozen_file_untouched();
        let frozen = Replacement {
            path: &self.frozen,
            old: old.frozen.as_deref(),
            new: proposal.files.frozen.as_deref(),
            content: is_untouched.then_some(Content::Irreplaceable),
            needs_copy: proposal.drops_frozen_tests && !is_untouched,
        };
        model.make()?;
        match frozen.make() {
            Ok(copy) => Ok(copy.as_deref().map(file_name)),
            Err(refusal) => {
                Replacement { old: model.new, new: model.old, ..model }.make()?;
                Err(refusal)
            }
        }
    }

    fn is_frozen_file_untouched(&self) -> bool {
        !self.frozen.exists() || written_as(&self.frozen) == Some(Content::Irreplaceable)
    }

    fn start(&self, search: Search) {
        let pools = Arc::clone(&self.pools);
        let threads = self.threads_for(&search);
        std::thread::spawn(move || {
            std::thread::sleep(DELAY);
            match catch_unwind(AssertUnwindSafe(|| pools.run(threads, || search.run()))) {
                Ok(Ok(())) => {}
                Ok(Err(error)) => search.fail(error.into()),
                Err(_) => {
                    search.fail(Error::no_result("the search failed, which is a fault in tcsat"))
                }
            }
        });
    }
}

struct Replacement<'a> {
    path: &'a Path,
    old: Option<&'a [u8]>,
    new: Option<&'a [u8]>,
    content: Option<Content>,
    needs_copy: bool,
}

impl Replacement<'_> {
    fn make(&self) -> Result<Option<PathBuf>, Refusal> {
        if self.old == self.new {
            return Ok(None);
        }
        self.write().map_err(|error| {
            let failure = ReadError::new(format!("cannot write {}: {error}", self.path.display()));
            match error.obstacle {
                Obstacle::Changed => Refusal::Stale,
                Obstacle::Held { lock_file: None } => failure.help("close it there").into(),
                Obstacle::Held { lock_file: Some(lock_file) } => failure
                    .help(format!(
                        "close it there; if it is closed, delete {}",
                        lock_file.display()
                    ))
                    .into(),
                Obstacle::Io(_) | Obstacle::Damaged { .. } => failure.into(),
            }
        })
    }

    fn write(&self) -> Result<Option<PathBuf>, tcsat_host::Error> {
        let mut target = Destination::of(self.path)?.into_file()?;
        let old = self.old.map_or(Snapshot::Absent, Snapshot::of_bytes);
        target.must_still_hold(old);
        if !self.needs_copy {
            target.may_discard(old);
        }
        match self.new {
            Some(bytes) => target.write(bytes, self.content),
            None => target.remove(),
        }
    }
}
