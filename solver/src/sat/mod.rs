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

/// A literal that, when assumed, lets at most `bound` of `lits` be true (a sequential counter).
pub fn at_most(sink: &mut impl ClauseSink, lits: &[Lit], bound: usize) -> Lit {
    let mut more_than: Vec<Lit> = (0..=bound).map(|_| sink.fresh()).collect();
    for &lit in lits {
        let next: Vec<Lit> = (0..=bound).map(|_| sink.fresh()).collect();
        sink.clause(&[!lit, next[0]]);
        for count in 0..=bound {
            sink.clause(&[!more_than[count], next[count]]);
            if count < bound {
                sink.clause(&[!more_than[count], !lit, next[count + 1]]);
            }
        }
        more_than = next;
    }
    !more_than[bound]
}
