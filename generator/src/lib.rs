//! Makes small covering suites. [`solve()`] is the way in, and the folders follow its steps:
//!
//! | Folder | Step |
//! |---|---|
//! | `problem` | reduces the model to plain covering problems |
//! | `build` | builds a first complete suite for each |
//! | `improve` | makes that suite smaller and cheaper |
//! | `bound` | proves how small it could be |
//! | `finish` | orders the tests, cuts them to a budget, and checks them |
//! | `baselines` | holds the published methods that can replace `build`, for comparison |
//!
//! [`Thresholds`] choose between the methods, and the [`plan`] records what they chose.
//!
//! Parallel work runs on the current rayon pool, and gives the same result on any number of threads.

pub mod algorithm;
mod baselines;
mod bound;
mod build;
mod error;
mod finish;
#[cfg(test)]
mod fixtures;
mod improve;
mod kernels;
mod options;
pub mod plan;
mod problem;
mod run;
mod solve;
mod task;
mod thresholds;
mod work;

pub use bound::{Argument, Evidence, Refutation};
pub use error::Error;
#[doc(hidden)]
pub use kernels::Kernels;
pub use options::Options;
pub use problem::freeze::{Repair, RepairReason};
pub use run::{Budget, Effort, Progress};
pub use solve::wishes::{deciding_parameters, solve_with_wishes};
pub use solve::{Solution, solve};
pub use tcsat_solver::{Explanation, SolverKind, Stop};
pub use tcsat_verify::{Count, Coverage, DeadValue, Prepared, Tuple};
pub use thresholds::{Threshold, ThresholdError, Thresholds};
