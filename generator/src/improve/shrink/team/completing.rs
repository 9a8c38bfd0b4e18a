//! Keeping a complete suite in hand, while the workers follow only the tuples that a sieve passes.

use tcsat_encoder::Row;
use tcsat_solver::Stopped;

use super::Team;
use crate::build::pool;
use crate::improve::shrink::ledger::{ChooseTracking, Ledger};
use crate::plan::Tracking;
use crate::problem::Problem;
use crate::run::Run;

/// Under a sieve, a new start or a sweep comes only after this many times its work.
const SEARCH_PER_START: u64 = 10;

/// Says whether shrinking would follow only some tuples of a suite of so many tests.
pub fn is_sifted(problem: &Problem, tests: usize) -> bool {
    let tracking = |layer| Tracking::for_shrinking(problem, layer, tests);
    problem.layers.iter().any(|layer| tracking(layer) == Tracking::Sieve)
}

impl Team<'_> {
    /// Returns the smallest complete suite so far. If the solver gives up on completing the workers'
    /// suite, that is an earlier one.
    pub fn best(&mut self) -> &[Row] {
        match self.leader() {
            Some(leader) if !self.is_sifted => self.complete = leader.state.best(),
            Some(_) if self.size() < self.last_completed.0 => drop(self.completed()),
            _ => {}
        }
        &self.complete
    }

    /// Adds to the workers' suite what the sieve let it lose. That takes a sweep over all tuples,
    /// which a stop does not end.
    fn completed(&mut self) -> Result<Vec<Row>, Stopped> {
        let rows = self.leader().expect("there are workers").state.best();
        self.last_completed = (rows.len(), self.spent);
        let oracle = &mut self.oracle.fork_until(&self.oracle.stop().finishing());
        let rows = pool::extend(self.problem, rows, oracle, &Run::default(), &mut self.random)?;
        if rows.len() < self.complete.len() {
            self.complete.clone_from(&rows);
        }
        Ok(rows)
    }

    /// The search makes values more or less frequent, so the sieve is made anew now and then. Where
    /// a sweep costs little, the workers also get back what they have lost.
    pub(super) fn renew_the_sieve(&mut self) -> Result<(), Stopped> {
        let tests = self.size();
        let start_work = |tracking| Ledger::start_work(self.problem, tests, tracking);
        let wait =
            (SEARCH_PER_START * start_work(Tracking::for_shrinking)).max(self.last_start / 2);
        if tests <= self.lower_bound() {
            // What is left to do needs every tuple.
            let complete = self.best().to_vec();
            self.is_sifted = false;
            self.adopt(complete);
        } else if self.spent - self.last_start >= wait {
            let since_completed = self.spent - self.last_completed.1;
            let rows = if since_completed >= SEARCH_PER_START * start_work(Tracking::quickest) {
                self.completed()?
            } else {
                self.leader().expect("there are workers").state.best()
            };
            self.next_start = Some(rows);
        }
        Ok(())
    }

    /// Goes on from a smaller complete suite.
    pub fn adopt(&mut self, complete: Vec<Row>) {
        self.last_completed = (complete.len(), self.spent);
        self.complete = complete;
        self.next_start = None;
        self.has_changed = true;
        self.workers.clear();
    }

    pub(super) fn tracking(&self) -> ChooseTracking {
        if self.is_sifted { Tracking::for_shrinking } else { Tracking::quickest }
    }
}
