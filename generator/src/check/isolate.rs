//! Tests that hold one combination and not the others.

use std::sync::Arc;

use tcsat_encoder::{RowCells, StatementId};
use tcsat_model::{Expr, Model, Rotation, Test};
use tcsat_solver::{Assumption, Oracle};

use crate::numbers::{Numberer, Sketch, valid_row};
use crate::prepared::encode;
use crate::{Error, Options, Tuple};

/// Each of the first tuples has a statement in `unwanted`. For each of those that is possible, gives
/// a valid test that holds it. As far as the rules allow, the test makes that statement false and
/// avoids the other tuples, earlier ones first.
pub fn isolate(
    model: &Model,
    tuples: &[Tuple],
    unwanted: &[Expr],
    options: &Options,
) -> Result<Vec<Test>, Error> {
    let statement = |tuple: &Tuple| {
        Expr::All(tuple.iter().map(|&(param, value)| Expr::is(param, value)).collect())
    };
    // Only a wish, so it is not worth a solver that can read numbers.
    let wish =
        |expr: &Expr| if model.reads_numbers(expr) { Expr::constant(false) } else { expr.clone() };
    let statements: Vec<Expr> =
        tuples.iter().map(statement).chain(unwanted.iter().map(wish)).collect();
    let encoding = encode(&Arc::new(model.clone()), &statements, options)?;
    let mut oracle = Oracle::new(&encoding, options.solver, &options.stop);
    let (mut numberer, mut rotation) =
        (Numberer::new(&encoding, options), Rotation::new(model, &[]));
    let mut tests = Vec::new();
    for own in 0..unwanted.len().min(tuples.len()) {
        let mut facts = vec![Assumption::Statement(StatementId::new(own), true)];
        let Some(mut row) = valid_row(&mut oracle, &facts)? else { continue };
        // An invalid value would hide what the rest of the test does.
        let needless = encoding.invalid_choices().iter().filter(|choice| !row.contains(choice));
        facts.extend(needless.map(|&choice| Assumption::Avoids(choice)));
        for other in
            [tuples.len() + own].into_iter().chain(0..tuples.len()).filter(|&other| other != own)
        {
            facts.push(Assumption::Statement(StatementId::new(other), false));
            if model.is_true(&statements[other], &RowCells(&encoding.layout, &row)) {
                match valid_row(&mut oracle, &facts)? {
                    Some(better) => row = better,
                    None => drop(facts.pop()),
                }
            }
        }
        let mut test = numberer.test(&Sketch { row, facts: Vec::new() })?;
        rotation.fill(&mut test);
        tests.push(test);
    }
    Ok(tests)
}
