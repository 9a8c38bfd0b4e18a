//! Replacing and removing a file.
//!
//! New content is written to a draft, which takes the file's name in one step. Where a new file could
//! not stand in for the old one, the draft is copied into the old one instead, behind a safety copy.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::copies::{NEW, PREVIOUS, copy_beside};
use crate::paths::{folder_of, is_same_folder};
use crate::snapshot::Glance;
use crate::{Content, Error, Obstacle, Snapshot, access, holder, stamp};

/// A file that changes this often while it is being looked at is left alone.
const MOST_LOOKS: usize = 5;

/// A regular file, which need not exist yet.
pub struct Target {
    /// The name that was given, which may be a symbolic link to `path`.
    name: PathBuf,
    path: PathBuf,
    expendable: Option<Snapshot>,
    required: Option<Snapshot>,
}

/// New content on its way to a file. Dropping it leaves no trace.
pub struct Draft(NamedTempFile);

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.as_file_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.as_file_mut().flush()
    }
}

impl Target {
    pub(crate) fn new(name: &Path, path: &Path) -> Self {
        Self { name: name.to_owned(), path: path.to_owned(), expendable: None, required: None }
    }

    /// Where the file really is, after following links.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// While the file holds exactly this, it needs no copy: the caller has preserved all of it.
    pub fn may_discard(&mut self, snapshot: Snapshot) {
        self.expendable = Some(snapshot);
    }

    /// The new content is made from this, so a file that holds anything else is left alone.
    pub fn must_still_hold(&mut self, snapshot: Snapshot) {
        self.required = Some(snapshot);
    }

    /// Finds out, before any long work, what would keep the file from being replaced.
    pub fn check(&self) -> Result<(), Error> {
        holder::check_is_writable(&self.path)?;
        let Err(error) = self.draft_in(folder_of(&self.path)) else { return Ok(()) };
        // In a folder that takes no new file, only a file that needs no copy can be written.
        let present = Snapshot::of_file(&self.path)?;
        if present == Snapshot::Absent {
            return Err(error.into());
        }
        if !self.is_expendable(present) {
            let message = format!("its folder cannot take a copy of what it holds: {error}");
            return Err(io::Error::new(error.kind(), message).into());
        }
        Ok(())
    }

    pub fn draft(&self) -> io::Result<Draft> {
        match self.draft_in(folder_of(&self.path)) {
            Err(_) if self.path.is_file() => self.draft_in(&std::env::temp_dir()),
            drafted => drafted,
        }
    }

    fn draft_in(&self, folder: &Path) -> io::Result<Draft> {
        // A new file gets the folder's usual access. Any other stays private until it is whole.
        let is_new = !self.path.exists();
        let create = |path: &Path| {
            if is_new { File::create_new(path) } else { access::create_private(path) }
        };
        tempfile::Builder::new().prefix(".tcsat-").make_in(folder, create).map(Draft)
    }

    /// Puts the draft in the file's place, and returns the copy of the old content if one was needed.
    /// `content` is `None` where the draft is a person's own text.
    ///
    /// On failure the draft is saved beside the file, so that the work behind it is not lost.
    pub fn replace(
        &mut self,
        draft: Draft,
        content: Option<Content>,
    ) -> Result<Option<PathBuf>, Error> {
        self.install(&draft, content).map_err(|obstacle| {
            access::give(&self.path, draft.0.as_file(), draft.0.path());
            Error { obstacle, saved_as: copy_beside(draft.0.path(), &self.path, NEW).ok() }
        })
    }

    /// Replaces the file with content that the caller can offer again, which is therefore not saved
    /// on failure.
    pub fn write(
        &mut self,
        bytes: &[u8],
        content: Option<Content>,
    ) -> Result<Option<PathBuf>, Error> {
        let mut draft = self.draft()?;
        draft.write_all(bytes)?;
        Ok(self.install(&draft, content)?)
    }

    /// Returns the copy of the old content, if one was needed. Of a symbolic link, only the link goes.
    pub fn remove(self) -> Result<Option<PathBuf>, Error> {
        if self.name.is_symlink() {
            fs::remove_file(&self.name)?;
            return Ok(None);
        }
        holder::check_is_writable(&self.path)?;
        let copy = self.preserve(Snapshot::Absent)?;
        fs::remove_file(&self.path)?;
        Ok(copy)
    }

    fn install(
        &mut self,
        Draft(draft): &Draft,
        content: Option<Content>,
    ) -> Result<Option<PathBuf>, Obstacle> {
        // All that is slow comes before the last look at the file.
        draft.as_file().sync_all()?;
        let new = Snapshot::of_file(draft.path())?;
        stamp::write(draft.path(), content, new);
        holder::check_is_writable(&self.path)?;
        let is_beside = is_same_folder(folder_of(draft.path()), folder_of(&self.path));
        let can_stand_in = !self.path.exists()
            || (is_beside
                && !access::has_other_names(&self.path)
                && access::give(&self.path, draft.as_file(), draft.path()));

        let copy = self.preserve(new)?;
        // Renaming fails for a file that is mounted alone.
        if !can_stand_in || fs::rename(draft.path(), &self.path).is_err() {
            self.overwrite(draft.path(), copy.as_deref())?;
            stamp::write(&self.path, content, new);
        }
        self.expendable = Some(new);
        self.required = self.required.and(Some(new));
        Ok(copy)
    }

    fn is_expendable(&self, present: Snapshot) -> bool {
        let stamped = stamp::read(&self.path, present);
        present.is_blank()
            || self.expendable == Some(present)
            || matches!(stamped, Some(Content::Model | Content::Reproducible))
    }

    /// Looks at the file again, and copies it if putting `new` in its place would lose something.
    fn preserve(&self, new: Snapshot) -> Result<Option<PathBuf>, Obstacle> {
        let mut copy = None;
        for _ in 0..MOST_LOOKS {
            let before = Glance::at(&self.path);
            let present = Snapshot::of_file(&self.path)?;
            if self.required.is_some_and(|required| required != present) {
                break;
            }
            if present != new && !self.is_expendable(present) {
                copy = Some(copy_beside(&self.path, &self.path, PREVIOUS)?);
            }
            if Glance::at(&self.path) == before {
                return Ok(copy);
            }
        }
        Err(Obstacle::Changed)
    }

    /// Writes into the file itself. A crash meanwhile leaves the old content in a copy.
    fn overwrite(&self, draft: &Path, copy: Option<&Path>) -> Result<(), Obstacle> {
        let before = Glance::at(&self.path);
        let safety_copy = match copy {
            Some(copy) => copy.to_owned(),
            None => self.safety_copy()?,
        };
        let written = if Glance::at(&self.path) == before {
            self.fill(draft, &safety_copy)
        } else {
            Err(Obstacle::Changed)
        };
        if copy.is_none() && !matches!(written, Err(Obstacle::Damaged { .. })) {
            let _ = fs::remove_file(&safety_copy);
        }
        written
    }

    /// It goes among the temporary files where the file's own folder cannot take it.
    fn safety_copy(&self) -> io::Result<PathBuf> {
        copy_beside(&self.path, &self.path, PREVIOUS).or_else(|_| {
            let mut copy = tempfile::Builder::new().prefix("tcsat-previous-").tempfile()?;
            io::copy(&mut File::open(&self.path)?, copy.as_file_mut())?;
            copy.as_file().sync_all()?;
            Ok(copy.into_temp_path().keep()?)
        })
    }

    /// Where the draft does not fit, as on a full disk, the old content is put back.
    fn fill(&self, draft: &Path, safety_copy: &Path) -> Result<(), Obstacle> {
        let mut file = File::options().write(true).open(&self.path).map_err(holder::classify)?;
        let mut fill_from = |source: &Path| {
            file.rewind()?;
            let length = io::copy(&mut File::open(source)?, &mut file)?;
            file.set_len(length)?;
            file.sync_all()
        };
        fill_from(draft).map_err(|cause| match fill_from(safety_copy) {
            Ok(()) => Obstacle::Io(cause),
            Err(_) => Obstacle::Damaged { cause, copy: safety_copy.to_owned() },
        })
    }
}
