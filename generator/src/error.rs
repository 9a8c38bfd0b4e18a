//! Why there is no suite.

use tcsat_encoder::EncodeError;
use tcsat_solver::Stopped;
use thiserror::Error;

/// Why the generator made no suite.
#[derive(Clone, Debug, Error)]
pub enum Error {
    /// A failure that any question about the model can meet, such as contradictory rules or a stop.
    #[error(transparent)]
    Verify(#[from] tcsat_verify::Error),
    /// Holds the test's position among the frozen tests.
    #[error("frozen test {} could be made valid only with an invalid value", .0 + 1)]
    Unrepairable(usize),
    /// An algorithm or a way of handling constraints would blow up.
    #[error("`{method}` cannot take this model: {reason}")]
    Unsuited { method: String, reason: String },
    #[error("the algorithm offered a test that is not valid")]
    InvalidTest,
    #[error("the algorithm `{algorithm}` ended with a possible combination uncovered")]
    Incomplete { algorithm: String },
    #[error(
        "the frozen tests and forced interactions take {needed} tests, and {allowed} are allowed"
    )]
    OverBudget { needed: usize, allowed: usize },
    #[error("a suite of this model may have at most {0} tests, unless it is streamed")]
    TooManyTests(u64),
    #[error("{wanted} different tests are wanted, and only {found} were found")]
    TooFewTests { wanted: usize, found: usize },
}

impl Error {
    /// A suite failed one of the generator's own checks.
    pub(crate) fn unverified(fault: &'static str) -> Self {
        Self::Verify(tcsat_verify::Error::Unverified(fault))
    }
}

impl From<Stopped> for Error {
    fn from(stopped: Stopped) -> Self {
        Self::Verify(stopped.into())
    }
}

impl From<EncodeError> for Error {
    fn from(error: EncodeError) -> Self {
        Self::Verify(error.into())
    }
}
