//! Where results go. A file is replaced whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

use tcsat_formats::ReadError;
use tcsat_formats::suite::{Frame, SuiteFormat, SuiteWriter, TestNotes};
use tcsat_model::{Model, Test};
use tempfile::NamedTempFile;

use crate::failure::Failure;

pub enum Output {
    Stdout,
    File(PathBuf),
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
    /// Finds out now, not after the search, whether the file can be written. It must be none of
    /// the `protected` files.
    pub fn prepare(path: Option<&Path>, protected: &[&Path]) -> Result<Self, Failure> {
        let Some(path) = path.filter(|path| *path != Path::new("-")) else {
            return Ok(Self::Stdout);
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
        let target = if path.is_file() { path.canonicalize() } else { Ok(path.to_owned()) };
        let probe = target.and_then(|target| {
            if target.is_dir() {
                return Err(io::Error::other("it is a folder"));
            }
            if !is_stream(&target) {
                temporary_beside(&target)?;
            }
            Ok(target)
        });
        probe.map(Self::File).map_err(|error| cannot_write(path, &error))
    }

    pub fn write_text(&self, text: &str) -> Result<(), Failure> {
        self.write(|out| Ok(out.write_all(text.as_bytes())?))
    }

    pub fn write_suite(
        &self,
        format: SuiteFormat,
        model: &Model,
        tests: &[Test],
    ) -> Result<(), Failure> {
        self.write(|out| {
            let mut writer = SuiteWriter::start(out, format, model, Frame::default())?;
            tests.iter().try_for_each(|test| writer.write(test, &TestNotes::default()))?;
            Ok(writer.finish()?)
        })
    }

    /// For content that is not text.
    pub fn refuse_terminal(&self) -> Result<(), Failure> {
        if matches!(self, Self::Stdout) && io::stdout().is_terminal() {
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
        let written = || match self {
            Self::Stdout => buffered(&mut io::stdout().lock()),
            Self::File(path) if is_stream(path) => {
                buffered(&mut File::options().write(true).open(path)?)
            }
            Self::File(path) => {
                let mut temporary = temporary_beside(path)?;
                buffered(temporary.as_file_mut())?;
                temporary.as_file().sync_all()?;
                temporary.persist(path).map(drop).map_err(|failed| WriteError::Io(failed.error))
            }
        };
        written().map_err(|error| match (error, self) {
            (WriteError::Content(failure), _) => failure,
            (WriteError::Io(error), _) if error.kind() == ErrorKind::BrokenPipe => {
                Failure::ClosedPipe
            }
            (WriteError::Io(error), Self::Stdout) => {
                cannot_write(Path::new("standard output"), &error)
            }
            (WriteError::Io(error), Self::File(path)) => cannot_write(path, &error),
        })
    }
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

fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    Failure::usage(format!("cannot write {}: {error}", path.display()))
}
