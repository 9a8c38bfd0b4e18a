//! A file that grows row by row while people may open and save it.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use crate::snapshot::Glance;
use crate::{Content, Error, Obstacle, Snapshot, Target, holder};

pub struct Log {
    target: Target,
    /// All that belongs in the file.
    bytes: Vec<u8>,
    /// How many of those have been written.
    saved: usize,
    /// The file as it looked after the last writing.
    seen: Glance,
    copies: Vec<PathBuf>,
}

impl Log {
    /// Replaces the file with the log's first bytes.
    pub fn start(target: Target, bytes: Vec<u8>) -> Result<Self, Error> {
        let seen = Glance::at(target.path());
        let mut log = Self { target, bytes, saved: 0, seen, copies: Vec::new() };
        log.write_whole()?;
        Ok(log)
    }

    /// While another program holds the file, rows wait for a later call.
    pub fn append(&mut self, row: &[u8]) -> Result<(), Error> {
        self.bytes.extend_from_slice(row);
        let written = if Glance::at(self.target.path()) == self.seen {
            self.write_rest()
        } else {
            self.release_saved_rows();
            self.write_whole()
        };
        match written {
            Err(Error { obstacle: Obstacle::Held { .. } | Obstacle::Changed, .. }) => Ok(()),
            written => written,
        }
    }

    /// Replaces the rows with their final form.
    pub fn finish(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.release_saved_rows();
        let mut draft = self.target.draft()?;
        draft.write_all(bytes)?;
        self.copies.extend(self.target.replace(draft, Some(Content::Irreplaceable))?);
        Ok(())
    }

    /// The copies of what other programs saved in the file.
    pub fn copies(&self) -> &[PathBuf] {
        &self.copies
    }

    /// A file that holds nothing but the log's own rows needs no copy.
    fn release_saved_rows(&mut self) {
        self.target.may_discard(Snapshot::of_bytes(&self.bytes[..self.saved]));
    }

    fn write_whole(&mut self) -> Result<(), Error> {
        self.copies.extend(self.target.write(&self.bytes, Some(Content::Irreplaceable))?);
        self.note_written();
        Ok(())
    }

    fn write_rest(&mut self) -> Result<(), Error> {
        let opened = File::options().append(true).open(self.target.path());
        opened.map_err(holder::classify)?.write_all(&self.bytes[self.saved..])?;
        self.note_written();
        Ok(())
    }

    fn note_written(&mut self) {
        self.saved = self.bytes.len();
        self.seen = Glance::at(self.target.path());
    }
}
