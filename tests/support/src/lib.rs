//! Random models, and their answers by brute force, for the tests of every crate.

pub mod brute;
pub mod grouped;
pub mod random;
pub mod spec;

use tcsat_model::{Model, Test};
use tcsat_solver::SolverKind;
use tcsat_syntax::{Source, parse_model};

pub fn parse(text: &str) -> Model {
    parse_model(&Source::new("model.tcsat", text)).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

pub fn cells(test: &Test) -> spec::Cells {
    test.cells.iter().map(|cell| cell.map(|value| value.index())).collect()
}

/// The back ends that this build has.
pub fn back_ends() -> Vec<SolverKind> {
    [SolverKind::BatSat, SolverKind::Varisat, SolverKind::Z3]
        .into_iter()
        .filter(|kind| kind.is_available())
        .collect()
}
