//! BatSat, through RustSAT.

use std::cell::Cell;

use batsat::{SolverInterface, lbool};
use rustsat::solvers::{Solve, SolveIncremental, SolverResult};
use rustsat::types as rs;
use tcsat_encoder::{ClauseSink, Lit};

use super::{SatResult, SatSolver};
use crate::Stop;

/// BatSat polls at every decision, which is too often to read the clock.
const POLLS_PER_CHECK: u32 = 64;

#[derive(Default)]
struct Limits {
    stop: Stop,
    stopped: Cell<bool>,
    polls: Cell<u32>,
    conflicts_left: Option<u64>,
}

impl batsat::Callbacks for Limits {
    fn on_new_clause(&mut self, _: &[batsat::Lit], kind: batsat::ClauseKind) {
        if let (batsat::ClauseKind::Learnt, Some(left)) = (kind, &mut self.conflicts_left) {
            *left = left.saturating_sub(1);
        }
    }

    fn stop(&self) -> bool {
        let polls = self.polls.replace(self.polls.get().wrapping_add(1));
        if polls.is_multiple_of(POLLS_PER_CHECK) && self.stop.check().is_err() {
            self.stopped.set(true);
        }
        self.stopped.get() || self.conflicts_left == Some(0)
    }
}

pub struct BatSat {
    solver: rustsat_batsat::Solver<Limits>,
    clause: Vec<rs::Lit>,
}

impl BatSat {
    pub fn new(stop: Stop) -> Self {
        let mut solver = rustsat_batsat::Solver::<Limits>::default();
        solver.batsat_mut().cb_mut().stop = stop;
        Self { solver, clause: Vec::new() }
    }

    /// Calls are undecided once this many more conflicts have been met.
    pub fn limit_conflicts(&mut self, conflicts: u64) {
        self.solver.batsat_mut().cb_mut().conflicts_left = Some(conflicts);
    }

    /// A measure of the work done so far that does not depend on the clock.
    pub fn propagations(&self) -> u64 {
        self.solver.batsat_ref().num_propagations()
    }
}

impl ClauseSink for BatSat {
    fn fresh(&mut self) -> Lit {
        Lit::new(self.solver.batsat_mut().new_var_default().idx() as usize, true)
    }

    fn clause(&mut self, lits: &[Lit]) {
        self.clause.clear();
        self.clause.extend(lits.iter().map(|&lit| rs::Lit::from(lit)));
        self.solver.add_clause_ref(&self.clause[..]).expect("BatSat takes any clause");
    }
}

impl SatSolver for BatSat {
    fn solve(&mut self, assumptions: &[Lit]) -> SatResult {
        let assumptions: Vec<rs::Lit> = assumptions.iter().map(|&lit| rs::Lit::from(lit)).collect();
        match self.solver.solve_assumps(&assumptions) {
            Ok(SolverResult::Sat) => {
                let values = self.solver.batsat_ref().get_model().iter();
                SatResult::Satisfiable(values.map(|&value| value == lbool::TRUE).collect())
            }
            // RustSAT gives the core as a clause, so each literal is a negated assumption.
            Ok(SolverResult::Unsat) => self.solver.core().map_or(SatResult::Undecided, |core| {
                let assumptions = core.iter().map(|&lit| !Lit::from(lit));
                SatResult::Unsatisfiable(assumptions.collect())
            }),
            Ok(SolverResult::Interrupted) | Err(_) => SatResult::Undecided,
        }
    }
}
