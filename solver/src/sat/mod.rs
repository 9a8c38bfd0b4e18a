//! SAT solvers, at the level of clauses.

mod batsat;
pub(crate) mod remote;
mod varisat;

use tcsat_encoder::{ClauseSink, Lit};

pub use self::batsat::BatSat;
pub use self::varisat::{refute, varisat};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SatResult {
    /// The value of each variable.
    Satisfiable(Vec<bool>),
    /// Assumptions that cannot all hold.
    Unsatisfiable(Vec<Lit>),
    Undecided,
}

pub trait SatSolver: ClauseSink + Send {
    fn solve(&mut self, assumptions: &[Lit]) -> SatResult;
}

pub fn is_true(assignment: &[bool], lit: Lit) -> bool {
    assignment[lit.variable()] == lit.is_positive()
}
