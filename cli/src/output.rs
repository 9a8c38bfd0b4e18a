//! Where results go. A file is replaced whole or not at all, and never with a loss of someone's work.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

use tcsat_formats::suite::formula::{Formulas, WouldRun};
use tcsat_formats::suite::{Frame, SuiteFormat, SuiteWriter, TestNotes};
use tcsat_formats::{ReadError, file_fingerprint, holds_model};
use tcsat_model::{Model, Test};
use tempfile::NamedTempFile;

use crate::console;
use crate::failure::Failure;
use crate::keeping::{self, Content};

pub struct Output {
    /// With links followed. `None` is standard output.
    file: Option<PathBuf>,
    /// `None` where it has people's own cells in it, so that it must be kept when it is replaced.
    pub content: Option<Content>,
    /// The caller knows that replacing the file loses nothing.
    pub is_expendable: bool,
}

/// Writing stops because the destination failed, or because the content did.
pub enum WriteError {
    Io(io::Error),
    Content(Failure),
}

impl From<io::Error> for WriteError {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl From<ReadError> for WriteError {
    fn from(error: ReadError) -> Self {
        Self::Content(error.into())
    }
}

pub fn is_same_file(a: &Path, b: &Path) -> bool {
    // Comparing by identity opens both, which would block on a pipe.
    let by_identity =
        || a.is_file() && b.is_file() && same_file::is_same_file(a, b).unwrap_or(false);
    let resolved = |path: &Path| Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?));
    by_identity() || (!a.exists() && resolved(a).is_some() && resolved(a) == resolved(b))
}

pub fn create_folder(path: &Path) -> Result<(), Failure> {
    fs::create_dir_all(path).map_err(|error| {
        Failure::usage(format!("cannot make the folder {}: {error}", path.display()))
    })
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

impl Output {
    pub const STDOUT: Self = Self { file: None, content: None, is_expendable: false };

    /// Finds out now, not after the search, whether the file can be written. It must be neither a
    /// model nor one of the `protected` files.
    pub fn prepare(path: Option<&Path>, protected: &[&Path]) -> Result<Self, Failure> {
        let output = Self::prepare_for(Content::Generated, path, protected)?;
        if let Some(path) = path.filter(|path| output.is_file() && is_filled(path))
            && !keeping::is_as_written(path, Content::Generated)
            && holds_model(path)
        {
            let error =
                ReadError::new(format!("{} is a model, and is left as it is", path.display()));
            return Err(error.help("name another file").into());
        }
        Ok(output)
    }

    pub fn prepare_for(
        content: Content,
        path: Option<&Path>,
        protected: &[&Path],
    ) -> Result<Self, Failure> {
        let Some(path) = path.filter(|path| *path != Path::new("-")) else {
            return Ok(Self::STDOUT);
        };
        if let Some(other) = protected.iter().find(|other| is_same_file(path, other)) {
            let error = ReadError::new(format!(
                "writing {} would overwrite {}",
                path.display(),
                other.display()
            ));
            return Err(error.help("name another file").into());
        }
        // A link is followed, so that it still leads to the suite afterwards.
        let target = if path.is_file() && path.is_symlink() {
            path.canonicalize()
        } else {
            Ok(path.to_owned())
        };
        let probe = target.and_then(|target| {
            if target.is_dir() {
                return Err(io::Error::other("it is a folder"));
            }
            if !is_stream(&target) {
                temporary_beside(&target)?;
            }
            Ok(target)
        });
        let file = Some(probe.map_err(|error| cannot_write(path, &error))?);
        Ok(Self { file, content: Some(content), is_expendable: false })
    }

    pub fn is_file(&self) -> bool {
        self.file.is_some()
    }

    pub fn write_text(&self, text: &str) -> Result<(), Failure> {
        self.write(|out| Ok(out.write_all(text.as_bytes())?))
    }

    pub fn write_suite(
        &self,
        format: SuiteFormat,
        model: &Model,
        tests: &[Test],
        frame: Frame,
    ) -> Result<(), Failure> {
        self.write(|out| {
            let mut writer = SuiteWriter::start(out, format, model, frame)?;
            tests.iter().try_for_each(|test| writer.write(test, &TestNotes::default()))?;
            Ok(writer.finish()?)
        })
    }

    /// The one that was asked for, or else that which suits the destination.
    pub fn suite_format(
        &self,
        asked: Option<SuiteFormat>,
        destination: Option<&Path>,
    ) -> Result<SuiteFormat, Failure> {
        let format = match (asked, destination) {
            (Some(format), _) => format,
            (None, Some(path)) if self.is_file() => SuiteFormat::for_path(path),
            _ if io::stdout().is_terminal() => SuiteFormat::Table,
            _ => SuiteFormat::CSV,
        };
        if format.extension() == "xlsx" {
            self.refuse_terminal()?;
        }
        Ok(format)
    }

    /// A file whose format only its extension chose may well be opened in a spreadsheet.
    pub fn formulas(&self, is_format_asked: bool) -> Formulas {
        if self.is_file() && !is_format_asked { Formulas::Refuse } else { Formulas::Keep }
    }

    /// For content that is not text.
    pub fn refuse_terminal(&self) -> Result<(), Failure> {
        if !self.is_file() && io::stdout().is_terminal() {
            return Err(ReadError::new("a workbook cannot be shown on a terminal")
                .help("name a file with `-o`")
                .into());
        }
        Ok(())
    }

    pub fn write(
        &self,
        content: impl FnOnce(&mut dyn Write) -> Result<(), WriteError>,
    ) -> Result<(), Failure> {
        let buffered = |sink: &mut dyn Write| {
            let mut out = BufWriter::new(sink);
            content(&mut out)?;
            Ok(out.flush()?)
        };
        let written = || match &self.file {
            None => buffered(&mut io::stdout().lock()),
            Some(path) if is_stream(path) => buffered(&mut File::options().write(true).open(path)?),
            Some(path) => {
                let mut temporary = temporary_beside(path)?;
                buffered(temporary.as_file_mut())?;
                Ok(self.replace(path, temporary)?)
            }
        };
        written().map_err(|error| match error {
            WriteError::Content(failure) => failure,
            WriteError::Io(error) if error.kind() == ErrorKind::BrokenPipe => Failure::ClosedPipe,
            WriteError::Io(error) => {
                cannot_write(self.file.as_deref().unwrap_or(Path::new("standard output")), &error)
            }
        })
    }

    fn replace(&self, path: &Path, temporary: NamedTempFile) -> io::Result<()> {
        temporary.as_file().sync_all()?;
        let is_own = || {
            [Content::Generated, Content::Model]
                .into_iter()
                .any(|own| keeping::is_as_written(path, own))
        };
        if is_filled(path)
            && !self.is_expendable
            && !is_own()
            && file_fingerprint(path)? != file_fingerprint(temporary.path())?
        {
            let kept = keeping::keep_beside(path)?;
            console::note(&[format!(
                "note: {} may hold what tcsat did not write, so that is kept as {}",
                path.display(),
                kept.display()
            )]);
        }
        self.content.iter().for_each(|&content| keeping::stamp(temporary.path(), content));
        temporary.persist(path).map(drop).map_err(|failed| failed.error)
    }
}

pub fn is_filled(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|about| about.is_file() && about.len() > 0)
}

/// A device or a pipe, which must be written to and not replaced.
fn is_stream(path: &Path) -> bool {
    path.exists() && !path.is_file()
}

/// With the permissions that the file has, or would get.
fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    let create = |temporary: &Path| File::options().write(true).create_new(true).open(temporary);
    let temporary = tempfile::Builder::new().prefix(".tcsat-").make_in(folder_of(path), create)?;
    if let Ok(existing) = fs::metadata(path) {
        if existing.permissions().readonly() {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
        }
        temporary.as_file().set_permissions(existing.permissions())?;
    }
    Ok(temporary)
}

pub fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    let failure = ReadError::new(format!("cannot write {}: {error}", path.display()));
    match error.get_ref().is_some_and(|cause| cause.is::<WouldRun>()) {
true => failure.help("write .xlsx, in which every cell is text; or, for a program to read, ask `solve` for `--format csv` or `tsv`").into(),
false => failure.into(),
}
}
