//! Why a model cannot be encoded.

use tcsat_model::{Cause, ModelError};
use thiserror::Error;

use crate::lower::{COMBINATION_LIMIT, Refusal};

/// The model is malformed, or its arithmetic is too large.
#[derive(Clone, Debug, Error)]
pub enum EncodeError {
    #[error(transparent)]
    Model(#[from] ModelError),
    #[error(
        "arithmetic and comparisons combine at least {count} pairs of values, \
         and the limit is {COMBINATION_LIMIT}"
    )]
    TooManyCombinations { cause: Option<Cause>, count: usize },
    #[error("with ranges this wide, this arithmetic needs z3: {reason}")]
    RangesTooLarge { cause: Option<Cause>, reason: String },
}

impl EncodeError {
    /// The constraint that could not be encoded, unless it was another statement.
    pub fn cause(&self) -> Option<Cause> {
        match self {
            Self::Model(error) => error.rule().map(Cause::Rule),
            Self::TooManyCombinations { cause, .. } | Self::RangesTooLarge { cause, .. } => *cause,
        }
    }

    pub(crate) fn new(Refusal(count): Refusal, cause: Option<Cause>) -> Self {
        Self::TooManyCombinations { cause, count }
    }
}
