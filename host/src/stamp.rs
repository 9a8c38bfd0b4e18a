//! Telling a file that is just as tcsat wrote it from one that someone has worked on.
//!
//! The stamp is the kind of content and its fingerprint, in an attribute of the file. Where it is
//! lost, or the file system has no attributes, the file counts as someone's work.

use std::path::Path;

use crate::Snapshot;

/// What tcsat writes into a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// A model that was made from another file.
    Model,
    /// Something else that tcsat can make again, such as a suite or a report.
    Reproducible,
    /// Results, or tests with people's notes. Nothing can make those again.
    Irreplaceable,
}

fn stamp_for(content: Content, snapshot: Snapshot) -> Option<Vec<u8>> {
    let Snapshot::Holds(fingerprint) = snapshot else { return None };
    let digits: String = fingerprint[..16].iter().map(|byte| format!("{byte:02x}")).collect();
    // Earlier releases wrote `Generated`, on results too, so that word must never be trusted.
    let word = match content {
        Content::Model => "Model",
        Content::Reproducible => "Reproducible",
        Content::Irreplaceable => "Irreplaceable",
    };
    Some(format!("{word} {digits}").into_bytes())
}

/// Without a stamp the file is merely copied when it is replaced, so a failure is not reported.
pub fn write(path: &Path, content: Option<Content>, snapshot: Snapshot) {
    let _ = match content.and_then(|content| stamp_for(content, snapshot)) {
        Some(stamp) => attribute::write(path, &stamp),
        None => attribute::remove(path),
    };
}

/// What the file's stamp says, if that fits `snapshot`, which is of what the file holds now.
pub fn read(path: &Path, snapshot: Snapshot) -> Option<Content> {
    let stamp = attribute::read(path)?;
    [Content::Model, Content::Reproducible, Content::Irreplaceable]
        .into_iter()
        .find(|&content| stamp_for(content, snapshot).as_ref() == Some(&stamp))
}

/// What tcsat wrote into the file, if nobody has changed it since.
pub fn written_as(path: &Path) -> Option<Content> {
    attribute::read(path)?;
    read(path, Snapshot::of_file(path).ok()?)
}

#[cfg(unix)]
pub mod attribute {
    use std::io;
    use std::path::Path;

    pub const NAME: &str = "user.tcsat.written";

    pub fn read(path: &Path) -> Option<Vec<u8>> {
        xattr::get_deref(path, NAME).ok()?
    }

    pub fn write(path: &Path, value: &[u8]) -> io::Result<()> {
        xattr::set_deref(path, NAME, value)
    }

    pub fn remove(path: &Path) -> io::Result<()> {
        xattr::remove_deref(path, NAME)
    }
}

/// On Windows the attribute is an alternate data stream.
#[cfg(windows)]
mod attribute {
    use std::ffi::OsString;
    use std::path::Path;
    use std::{fs, io};

    fn stream(path: &Path) -> OsString {
        [path.as_os_str(), ":tcsat.written".as_ref()].into_iter().collect()
    }

    pub fn read(path: &Path) -> Option<Vec<u8>> {
        fs::read(stream(path)).ok()
    }

    pub fn write(path: &Path, value: &[u8]) -> io::Result<()> {
        fs::write(stream(path), value)
    }

    pub fn remove(path: &Path) -> io::Result<()> {
        fs::remove_file(stream(path))
    }
}
