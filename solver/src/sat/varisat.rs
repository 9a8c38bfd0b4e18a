//! Varisat, on a thread of its own: it is not `Send` and cannot be interrupted, so a caller that
//! has to stop leaves the thread behind.

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;

use tcsat_encoder::{ClauseSink, Lit};
use varisat::ExtendFormula;

use super::{SatResult, SatSolver};
use crate::Stop;

const POLL_INTERVAL: Duration = Duration::from_millis(10);

struct Request {
    variables: usize,
    new_clauses: Vec<Vec<varisat::Lit>>,
    assumptions: Vec<varisat::Lit>,
}

pub struct Varisat {
    requests: Sender<Request>,
    results: Receiver<SatResult>,
    variables: usize,
    new_clauses: Vec<Vec<varisat::Lit>>,
    stop: Stop,
}

impl Varisat {
    pub fn new(stop: Stop) -> Self {
        let (requests, incoming) = channel();
        let (outgoing, results) = channel();
        std::thread::spawn(move || {
            let mut solver = varisat::Solver::new();
            incoming.iter().try_for_each(|request| outgoing.send(answer(&mut solver, request)))
        });
        Self { requests, results, variables: 0, new_clauses: Vec::new(), stop }
    }
}

fn answer(solver: &mut varisat::Solver, request: Request) -> SatResult {
    request.new_clauses.iter().for_each(|clause| solver.add_clause(clause));
    solver.assume(&request.assumptions);
    match solver.solve() {
        Ok(true) => {
            let mut assignment = vec![false; request.variables];
            for lit in solver.model().unwrap_or_default() {
                assignment[lit.index()] = lit.is_positive();
            }
            SatResult::Satisfiable(assignment)
        }
        Ok(false) => {
            let core = solver.failed_core().unwrap_or_default().iter();
            SatResult::Unsatisfiable(
                core.map(|lit| Lit::new(lit.index(), lit.is_positive())).collect(),
            )
        }
        Err(_) => SatResult::Undecided,
    }
}

fn to_varisat(lits: &[Lit]) -> Vec<varisat::Lit> {
    lits.iter().map(|lit| varisat::Lit::from_index(lit.variable(), lit.is_positive())).collect()
}

impl ClauseSink for Varisat {
    fn fresh(&mut self) -> Lit {
        self.variables += 1;
        Lit::new(self.variables - 1, true)
    }

    fn clause(&mut self, lits: &[Lit]) {
        self.new_clauses.push(to_varisat(lits));
    }
}

impl SatSolver for Varisat {
    fn solve(&mut self, assumptions: &[Lit]) -> SatResult {
        let request = Request {
            variables: self.variables,
            new_clauses: std::mem::take(&mut self.new_clauses),
            assumptions: to_varisat(assumptions),
        };
        if self.requests.send(request).is_err() {
            return SatResult::Undecided;
        }
        // A stop is final, so the answer to an abandoned request is never read.
        while self.stop.check().is_ok() {
            match self.results.recv_timeout(POLL_INTERVAL) {
                Ok(result) => return result,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        SatResult::Undecided
    }
}
