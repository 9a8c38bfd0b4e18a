//! Decides what a model requires and what a suite covers.
//!
//! [`verify`] judges anyone's suite. The generator and the analyses are built on this crate, so none
//! of their code can take part in a verdict. [`coverage::Credit`] is the one rule for which tests
//! cover a tuple.
//!
//! Parallel work runs on the current rayon pool, and gives the same result on any number of threads.

mod calendar;
mod context;
pub mod coverage;
mod error;
mod exhaustive;
pub mod feasibility;
pub mod goals;
pub mod inspect;
pub mod limits;
pub mod numbers;
pub mod prepared;
pub mod random;
pub mod required;
pub mod subsets;
pub mod verdict;

pub use context::Context;
pub use coverage::{Count, Coverage, Tuple};
pub use error::Error;
pub use exhaustive::{AllTests, all_tests};
pub use feasibility::{DeadValue, forcing_of};
pub use inspect::Fault;
pub use prepared::Prepared;
pub use verdict::{Verdict, check_strength, verify};
