//! Tests that hold one combination and not the others.

use std::sync::Arc;

use tcsat_encoder::{RowCells, StatementId};
use tcsat_model::{Expr, Model, Rotation, Test};
use tcsat_solver::Assumption;
use tcsat_verify::numbers::{Numberer, Sketch, valid_row};
use tcsat_verify::{Context, Error, Tuple};

/// Each of the first tuples has a statement in `unwanted`. For each of those that is possible, gives
/// a valid test that holds it. As far as the rules allow, the test makes that statement false and
/// avoids the other tuples, earlier ones first.
pub fn isolate(
    model: &Model,
    tuples: &[Tuple],
    unwanted: &[Expr],
    context: impl Into<Context>,
) -> Result<Vec<Test>, Error> {
    let context = &context.into();
    let statement = |tuple: &Tuple| {
        Expr::All(tuple.iter().map(|&(param, value)| Expr::is(param, value)).collect())
    };
    // An unwanted statement is only a wish, so it is not worth a solver that can read numbers.
    let wish =
        |expr: &Expr| if model.reads_numbers(expr) { Expr::constant(false) } else { expr.clone() };
    let statements: Vec<Expr> =
        tuples.iter().map(statement).chain(unwanted.iter().map(wish)).collect();
    let encoding = context.encode(&Arc::new(model.clone()), &statements)?;
    let mut oracle = context.oracle(&encoding);
    let mut numberer = Numberer::new(&encoding, context);
    let mut rotation = Rotation::new(model, &[]);
    let mut tests = Vec::new();
    for wanted in 0..unwanted.len().min(tuples.len()) {
        let mut facts = vec![Assumption::Statement(StatementId::new(wanted), true)];
        let Some(mut row) = valid_row(&mut oracle, &facts)? else { continue };
        // An invalid value would hide what the rest of the test does.
        let needless = encoding.invalid_choices().iter().filter(|choice| !row.contains(choice));
        facts.extend(needless.map(|&choice| Assumption::Avoids(choice)));
        let other_tuples = (0..tuples.len()).filter(|&other| other != wanted);
        let unwanted_statement = tuples.len() + wanted;
        for other in [unwanted_statement].into_iter().chain(other_tuples) {
            facts.push(Assumption::Statement(StatementId::new(other), false));
            if model.is_true(&statements[other], &RowCells(&encoding.layout, &row)) {
                match valid_row(&mut oracle, &facts)? {
                    Some(better) => row = better,
                    None => {
                        facts.pop();
                    }
                }
            }
        }
        let mut test = numberer.test(&Sketch { row, facts: Vec::new() })?;
        rotation.fill(&mut test);
        tests.push(test);
    }
    Ok(tests)
}
