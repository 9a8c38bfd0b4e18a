//! Telling a file that is just as tcsat wrote it from one that holds someone's work, and keeping
//! the latter.
//!
//! The stamp is the content's fingerprint, in an attribute of the file. Where it is lost or the file
//! system has no attributes, the file counts as someone's.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use tcsat_formats::file_fingerprint;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Model,
    /// Anything that tcsat could make again, such as a suite or a report.
    Generated,
}

fn stamp_for(path: &Path, content: Content) -> io::Result<Vec<u8>> {
    Ok(format!("{content:?} {}", file_fingerprint(path)?).into_bytes())
}

/// Without a stamp the file is merely kept when it is replaced, so a failure needs no word.
pub fn stamp(path: &Path, content: Content) {
    let _ = stamp_for(path, content).and_then(|stamp| attribute::write(path, &stamp));
}

pub fn is_as_written(path: &Path, content: Content) -> bool {
    attribute::read(path)
        .is_some_and(|stamp| stamp_for(path, content).is_ok_and(|own| own == stamp))
}

/// `suite.previous.csv` for `suite.csv`, then `suite.previous-2.csv` and so on.
pub fn previous_names(path: &Path) -> impl Iterator<Item = PathBuf> {
    let (stem, extension) = (path.file_stem().unwrap_or_default(), path.extension());
    (1..).map(move |number| {
        let mut name = stem.to_owned();
        name.push(if number == 1 { ".previous".to_owned() } else { format!(".previous-{number}") });
        extension.iter().for_each(|extension| name.extend([".".as_ref(), *extension]));
        path.with_file_name(name)
    })
}

pub fn is_previous(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    stem.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-').ends_with(".previous")
}

/// Copies the file, with its mode, to the first of its [previous names](previous_names) that is free.
pub fn keep_beside(path: &Path) -> io::Result<PathBuf> {
    for name in previous_names(path) {
        match copy_to_new(path, &name) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            done => return done.map(|()| name),
        }
    }
    unreachable!("the names do not run out")
}

pub fn copy_to_new(from: &Path, to: &Path) -> io::Result<()> {
    let (mut source, mut options) = (File::open(from)?, File::options());
    // Nobody else may open the copy before it has its mode.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut copy = options.write(true).create_new(true).open(to)?;
    io::copy(&mut source, &mut copy)?;
    copy.set_permissions(fs::metadata(from)?.permissions())?;
    copy.sync_all()
}

#[cfg(unix)]
mod attribute {
    use std::path::Path;

    const NAME: &str = "user.tcsat.written";

    pub fn read(path: &Path) -> Option<Vec<u8>> {
        xattr::get_deref(path, NAME).ok()?
    }

    pub fn write(path: &Path, value: &[u8]) -> std::io::Result<()> {
        xattr::set_deref(path, NAME, value)
    }
}

/// An alternate data stream.
#[cfg(windows)]
mod attribute {
    use std::ffi::OsString;
    use std::path::Path;

    fn stream(path: &Path) -> OsString {
        [path.as_os_str(), ":tcsat.written".as_ref()].into_iter().collect()
    }

    pub fn read(path: &Path) -> Option<Vec<u8>> {
        std::fs::read(stream(path)).ok()
    }

    pub fn write(path: &Path, value: &[u8]) -> std::io::Result<()> {
        std::fs::write(stream(path), value)
    }
}
