//! Why a file was not written.

use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum Obstacle {
    #[error("another program has changed it since it was read")]
    Changed,
    #[error("another program has it open")]
    Held {
        /// The file by which an office program says so, if that is how it shows.
        lock_file: Option<PathBuf>,
    },
    /// Writing in place failed halfway, and so did putting the old content back.
    #[error("{cause}; what it held is in {}", copy.display())]
    Damaged { cause: io::Error, copy: PathBuf },
    #[error(transparent)]
    Io(#[from] io::Error),
}

#[derive(Debug, thiserror::Error)]
#[error("{obstacle}")]
pub struct Error {
    pub obstacle: Obstacle,
    /// Where the new content was saved instead.
    pub saved_as: Option<PathBuf>,
}

impl From<Obstacle> for Error {
    fn from(obstacle: Obstacle) -> Self {
        Self { obstacle, saved_as: None }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Obstacle::Io(error).into()
    }
}
