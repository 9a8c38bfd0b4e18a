//! Why there is no result.

use tcsat_encoder::EncodeError;
use tcsat_model::{OutputId, Test};
use tcsat_solver::{Explanation, Stopped};
use thiserror::Error;

/// The one error of this crate, of the generator and of the analyses.
#[derive(Clone, Debug, Error)]
pub enum Error {
    #[error(transparent)]
    Encode(#[from] EncodeError),
    #[error(
        "the strength is {strength}, and must be from 1 to {parameters}, the number of parameters"
    )]
    Strength { strength: usize, parameters: usize },
    #[error("strength {strength} makes {} {what}, and the limit is {limit}", roughly(*count))]
    TooLarge { strength: usize, count: f64, what: &'static str, limit: u64 },
    #[error("a written test does not have one entry for each parameter, or holds an unknown value")]
    MalformedTest,
    #[error("no test obeys all the rules")]
    NoValidTest(Explanation),
    /// Holds the position of each such forced interaction, with the rules that forbid it.
    #[error("a forced interaction cannot hold")]
    Unforceable(Vec<(usize, Explanation)>),
    /// Holds the test's position among the frozen tests.
    #[error("frozen test {} could be made valid only with an invalid value", .0 + 1)]
    Unrepairable(usize),
    /// Without an example, the arithmetic is too large for the solver to rule it out.
    #[error("a date is a whole day in the years 1 to 9999")]
    BeyondCalendar { output: OutputId, example: Option<Test> },
    #[error("this build has no z3")]
    NoZ3,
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
    #[error(transparent)]
    Stopped(#[from] Stopped),
    #[error("the suite failed its own verification ({0}); this is a fault in tcsat")]
    Unverified(&'static str),
}

fn roughly(count: f64) -> String {
    match count {
        ..1e15 => format!("{count}"),
        f64::INFINITY => "more than 1e308".to_owned(),
        _ => format!("about {count:.1e}"),
    }
}
