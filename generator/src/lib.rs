//! Builds, shrinks, bounds and verifies covering suites. Parallel work runs on the current rayon
//! pool, and gives the same result on any number of threads.

mod bound;
pub mod check;
mod coverage;
mod error;
mod exhaustive;
mod first;
mod freeze;
pub mod limits;
mod mend;
mod options;
mod order;
mod problem;
mod random;
mod required;
mod shrink;
mod solve;
mod subsets;
mod verify;

pub use coverage::{Count, Coverage, Tuple};
pub use error::Error;
pub use exhaustive::all_tests;
pub use freeze::{Repair, RepairReason};
pub use options::{Effort, Options, Progress};
#[doc(hidden)]
pub use shrink::Kernels;
pub use solve::{DeadValue, Solution, solve};
pub use tcsat_solver::{Explanation, SolverKind, Stop};
pub use verify::{Fault, Verdict, verify};
