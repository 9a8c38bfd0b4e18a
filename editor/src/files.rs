//! The model and its frozen tests, as they are on disk.

use std::path::{Path, PathBuf};

use tcsat_formats::{ReadError, Source};
use tcsat_host::{Content, Destination, Obstacle, Snapshot, read_bytes, written_as};

use crate::requests::Refusal;
use crate::session::Setup;

/// Each is `None` where there is no such file.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Files {
    pub model: Option<Vec<u8>>,
    pub frozen: Option<Vec<u8>>,
}

/// The files as an action would leave them.
pub struct Proposal {
    pub files: Files,
    /// Whether rows of the frozen file go, with whatever someone has typed in them.
    pub drops_frozen_tests: bool,
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Whether no other program has had a hand in the frozen file.
pub fn is_frozen_file_untouched(setup: &Setup) -> bool {
    let path = setup.frozen_path();
    !path.exists() || written_as(&path) == Some(Content::Irreplaceable)
}

impl Files {
    pub fn read(setup: &Setup) -> Result<Self, ReadError> {
        let read = |path: &Path| path.exists().then(|| read_bytes(path)).transpose();
        Ok(Self { model: read(&setup.model)?, frozen: read(&setup.frozen_path())? })
    }

    pub fn frozen_source(&self, setup: &Setup) -> Result<Option<Source>, ReadError> {
        let decode = |bytes: &Vec<u8>| {
            Source::decode(file_name(&setup.frozen_path()), bytes, setup.encoding)
        };
        self.frozen.as_ref().map(decode).transpose()
    }
}

impl Proposal {
    /// Saves both files or neither. Returns the copy of the frozen file, if one was needed.
    pub fn save_over(&self, old: &Files, setup: &Setup) -> Result<Option<PathBuf>, Refusal> {
        let model = Replacement {
            path: &setup.model,
            old: old.model.as_deref(),
            new: self.files.model.as_deref(),
            content: None,
            needs_copy: false,
        };
        let is_untouched = is_frozen_file_untouched(setup);
        let frozen = Replacement {
            path: &setup.frozen_path(),
            old: old.frozen.as_deref(),
            new: self.files.frozen.as_deref(),
            content: is_untouched.then_some(Content::Irreplaceable),
            needs_copy: self.drops_frozen_tests && !is_untouched,
        };
        model.make()?;
        frozen.make().or_else(|refusal| {
            Replacement { old: model.new, new: model.old, ..model }.make()?;
            Err(refusal)
        })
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
