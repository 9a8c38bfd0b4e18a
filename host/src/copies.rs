//! The files that tcsat leaves beside another: `NAME.previous.EXT` and `NAME.new.EXT`.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::{Snapshot, access, stamp};

/// The word for what a file held before it was replaced.
pub const PREVIOUS: &str = "previous";
/// The word for content that could not take a file's place.
pub const NEW: &str = "new";

fn side_names(path: &Path, word: &str) -> impl Iterator<Item = PathBuf> {
    (1..).map(move |number| {
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!(".{word}"));
        if number > 1 {
            name.push(format!("-{number}"));
        }
        if let Some(extension) = path.extension() {
            name.push(".");
            name.push(extension);
        }
        path.with_file_name(name)
    })
}

/// `suite.previous.csv` for `suite.csv`, then `suite.previous-2.csv` and so on.
pub fn previous_names(path: &Path) -> impl Iterator<Item = PathBuf> {
    side_names(path, PREVIOUS)
}

/// Whether the name is one of the [`previous_names`] of another file.
pub fn is_previous(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let unnumbered = stem.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-');
    unnumbered.ends_with(&format!(".{PREVIOUS}"))
}

/// Copies `source` to the first free name beside `neighbour`, with the access that `source` has.
pub fn copy_beside(source: &Path, neighbour: &Path, word: &str) -> io::Result<PathBuf> {
    for name in side_names(neighbour, word) {
        match copy_to_new(source, &name) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            copied => return copied.map(|_| name),
        }
    }
    unreachable!("the names do not run out")
}

/// Copies a file, with its access and its stamp, to a name that must be free. Returns what was copied.
pub fn copy_to_new(source: &Path, destination: &Path) -> io::Result<Snapshot> {
    let mut original = File::open(source)?;
    let mut copy = access::create_private(destination)?;
    if let Err(error) = io::copy(&mut original, &mut copy).and_then(|_| copy.sync_all()) {
        // Half a copy must not pass for a whole one.
        let _ = fs::remove_file(destination);
        return Err(error);
    }
    let snapshot = Snapshot::of_file(destination)?;
    stamp::write(destination, stamp::read(source, snapshot), snapshot);
    access::give(source, &copy, destination);
    Ok(snapshot)
}
