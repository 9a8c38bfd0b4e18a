//! Telling whether a file still holds what it held.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind};
use std::path::Path;
use std::time::SystemTime;

use sha2::{Digest, Sha256};

/// A fingerprint of a file's content at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Snapshot {
    Absent,
    Holds([u8; 32]),
}

impl Snapshot {
    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self::Holds(Sha256::digest(bytes).into())
    }

    pub fn of_file(path: &Path) -> io::Result<Self> {
        let file = match File::open(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::Absent),
            opened => opened?,
        };
        let mut reader = BufReader::with_capacity(1 << 20, file);
        let mut hasher = Sha256::new();
        while let block @ [_, ..] = reader.fill_buf()? {
            hasher.update(block);
            let length = block.len();
            reader.consume(length);
        }
        Ok(Self::Holds(hasher.finalize().into()))
    }

    /// Whether there is no file, or an empty one.
    pub fn is_blank(self) -> bool {
        self == Self::Absent || self == Self::of_bytes(b"")
    }
}

/// A file's size and time of change. It is quick to take, but may miss a change that a snapshot shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Glance(Option<(u64, Option<SystemTime>)>);

impl Glance {
    pub fn at(path: &Path) -> Self {
        let metadata = fs::metadata(path).ok();
        Self(metadata.map(|metadata| (metadata.len(), metadata.modified().ok())))
    }
}
