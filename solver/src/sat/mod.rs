//! SAT solvers, at the level of clauses.

mod batsat;
pub(crate) mod remote;
mod varisat;

use tcsat_encoder::{ClauseSink, Lit};

pub use self::batsat::BatSat;
pub use self::varisat::{refute, varisat};

/// The answer to one call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SatResult {
    /// Holds the value of each variable.
    Satisfiable(Vec<bool>),
    /// Holds assumptions that cannot all hold.
    Unsatisfiable(Vec<Lit>),
    /// The solver was stopped, or gave up.
    Undecided,
}

/// An incremental SAT solver: clauses stay, and assumptions last for one call.
pub trait SatSolver: ClauseSink + Send {
    fn solve(&mut self, assumptions: &[Lit]) -> SatResult;
}

pub fn is_true(assignment: &[bool], lit: Lit) -> bool {
    assignment[lit.variable()] == lit.is_positive()
}
