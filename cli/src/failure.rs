//! How a command ends.

use tcsat_api::{Error, Phrase, ReadError};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Success = 0,
    NegativeVerdict = 1,
    BadInput = 2,
    /// The solver gave up, or was stopped, before there was an answer.
    Undecided = 3,
}

#[derive(Debug)]
pub enum Failure {
    Input(ReadError),
    /// Lines that say why there is no result.
    Verdict(Vec<String>),
    /// Lines that say why it is not known whether there is one.
    Undecided(Vec<String>),
    /// The reader of stdout has what it wanted.
    ClosedPipe,
}

impl Outcome {
    pub fn passed_if(passes: bool) -> Self {
        if passes { Self::Success } else { Self::NegativeVerdict }
    }
}

impl From<ReadError> for Failure {
    fn from(error: ReadError) -> Self {
        Self::Input(error)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let texts = |lines: Vec<Phrase>| lines.iter().map(Phrase::to_string).collect();
        match error {
            Error::Input(error) => Self::Input(error),
            Error::NoResult { lines, .. } => Self::Verdict(texts(lines)),
            Error::Undecided { lines, .. } => Self::Undecided(texts(lines)),
        }
    }
}

impl Failure {
    pub fn usage(message: impl Into<String>) -> Self {
        Self::Input(ReadError::new(message))
    }
}
