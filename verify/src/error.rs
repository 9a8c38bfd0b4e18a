//! Why there is no result.

use tcsat_encoder::EncodeError;
use tcsat_model::{OutputId, Test};
use tcsat_solver::{Explanation, Stopped};
use thiserror::Error;

/// Why a question about a model or a suite has no answer. The analyses fail for the same reasons.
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
    /// Without an example, the arithmetic is too large for the solver to rule it out.
    #[error("a date is a whole day in the years 1 to 9999")]
    BeyondCalendar { output: OutputId, example: Option<Test> },
    #[error("this build has no z3")]
    NoZ3,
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
