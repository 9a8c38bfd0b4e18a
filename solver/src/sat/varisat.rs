//! Varisat. It cannot be interrupted, so a caller that has to stop leaves its thread behind.

use std::io::{self, Write};

use tcsat_encoder::{Cnf, Lit};
use varisat::ExtendFormula;

use super::remote::{Remote, Request};
use super::{SatResult, SatSolver};
use crate::Stop;

/// Starts Varisat on a thread of its own.
pub fn varisat(stop: Stop) -> impl SatSolver {
    let remote = Remote::spawn(stop, |line| {
        let mut solver = varisat::Solver::new();
        line.serve(|request| answer(&mut solver, request));
    });
    remote.detached()
}

/// Writes a DRAT proof that the formula has no solution. It is an error if it has one.
pub fn refute(cnf: &Cnf, out: &mut dyn Write) -> io::Result<()> {
    let mut solver = varisat::Solver::new();
    solver.write_proof(out, varisat::ProofFormat::Drat);
    // The proof numbers variables in the order in which the solver first meets them.
    for variable in 0..cnf.variable_count() {
        let lit = Lit::new(variable, true);
        solver.add_clause(&to_varisat(&[lit, !lit]));
    }
    for (clause, _) in cnf.clauses() {
        solver.add_clause(&to_varisat(clause));
    }
    if solver.solve().map_err(io::Error::other)? {
        return Err(io::Error::other("the formula has a solution"));
    }
    solver.close_proof().map_err(io::Error::other)
}

fn answer(solver: &mut varisat::Solver, request: Request<()>) -> SatResult {
    for clause in &request.new_clauses {
        solver.add_clause(&to_varisat(clause));
    }
    solver.assume(&to_varisat(&request.assumptions));
    match solver.solve() {
        Ok(true) => {
            let mut assignment = vec![false; request.variables];
            for lit in solver.model().unwrap_or_default() {
                assignment[lit.index()] = lit.is_positive();
            }
            SatResult::Satisfiable(assignment)
        }
        Ok(false) => {
            SatResult::Unsatisfiable(confirmed_core(solver).unwrap_or(request.assumptions))
        }
        Err(_) => SatResult::Undecided,
    }
}

/// Varisat 0.2.2 sometimes leaves an assumption out of a core, so each core is solved once more.
fn confirmed_core(solver: &mut varisat::Solver) -> Option<Vec<Lit>> {
    let core = solver.failed_core().unwrap_or_default().to_vec();
    solver.assume(&core);
    matches!(solver.solve(), Ok(false)).then(|| core.iter().map(from_varisat).collect())
}

fn to_varisat(lits: &[Lit]) -> Vec<varisat::Lit> {
    lits.iter().map(|lit| varisat::Lit::from_index(lit.variable(), lit.is_positive())).collect()
}

fn from_varisat(lit: &varisat::Lit) -> Lit {
    Lit::new(lit.index(), lit.is_positive())
}
