//! Builds, shrinks, bounds and verifies covering suites. Parallel work runs on the current rayon
//! pool, and gives the same result on any number of threads.

pub mod algorithm;
mod alternatives;
mod analysis;
mod bound;
mod breaking;
mod budget;
mod calendar;
pub mod check;
mod construct;
mod cost;
mod coverage;
pub mod difference;
mod error;
mod exhaustive;
mod finish;
mod first;
#[cfg(test)]
mod fixtures;
mod freeze;
mod goals;
mod inspect;
pub mod limits;
mod mend;
mod numbers;
mod options;
mod order;
mod prepared;
mod problem;
mod random;
mod reduce;
mod required;
mod sample;
mod settings;
mod shrink;
mod solve;
mod subsets;
pub mod survey;
mod symmetry;
mod tally;
mod verify;
mod wishes;
mod work;

pub use analysis::{DeadValue, forcing_of};
pub use bound::{Argument, Evidence, Refutation};
pub use breaking::breaking_tests;
pub use budget::Budget;
pub use coverage::{Count, Coverage, Tuple};
pub use error::Error;
pub use exhaustive::all_tests;
pub use freeze::{Repair, RepairReason};
pub use inspect::Fault;
pub use options::{Effort, Options, Progress};
pub use prepared::Prepared;
pub use reduce::{Reduction, reduce};
#[doc(hidden)]
pub use shrink::Kernels;
pub use solve::{Solution, solve};
pub use tcsat_solver::{Explanation, SolverKind, Stop};
pub use verify::{Verdict, check_strength, verify};
pub use wishes::{deciding_parameters, solve_with_wishes};
