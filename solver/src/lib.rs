//! Which combinations are possible, and why not.
//!
//! "Unknown" is never "impossible": a call that is stopped returns [`Stopped`], not an answer.

mod backend;
mod enumerate;
mod explain;
mod oracle;
mod propagator;
pub mod sat;
mod stop;

pub use backend::{Answer, Assumption, Backend, SolverKind};
pub use enumerate::AllRows;
pub use explain::{Explainer, Explanation, Finding};
pub use oracle::Oracle;
pub use propagator::Propagator;
pub use stop::{Stop, Stopped};
