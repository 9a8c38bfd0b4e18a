//! A statement as a table of cases, for formats that lack its arithmetic.

use tcsat_model::{Expr, Model, ParamId, Test, ValueId};

const MOST_CASES: f64 = 100_000.0;
const MOST_PARAMETERS: usize = 30;

/// The same statement in value tests alone, for a model without skips.
/// There is none if it would be too large.
pub fn tabulate(model: &Model, expr: &Expr) -> Option<Expr> {
    let scope = expr.scope();
    let cases: f64 =
        scope.iter().map(|&param| model.parameter(param).values.len() as f64).product();
    let mut test = Test::new(vec![None; model.parameters.len()]);
    (cases <= MOST_CASES && scope.len() <= MOST_PARAMETERS)
        .then(|| by_cases(model, &scope, &mut test, &mut |test| model.is_true(expr, test)))
}

/// The statement that is true where `holds` is. That is asked once for each combination of the
/// scope's values, with the last parameter changing fastest.
pub fn by_cases(
    model: &Model,
    scope: &[ParamId],
    test: &mut Test,
    holds: &mut impl FnMut(&Test) -> bool,
) -> Expr {
    let Some((&param, rest)) = scope.split_first() else {
        return Expr::constant(holds(test));
    };
    let mut cases: Vec<(Expr, Vec<ValueId>)> = Vec::new();
    for value in model.parameter(param).value_ids() {
        test.cells[param.index()] = Some(value);
        let remainder = by_cases(model, rest, test, holds);
        match cases.iter_mut().find(|(other, _)| *other == remainder) {
            Some((_, values)) => values.push(value),
            None => cases.push((remainder, vec![value])),
        }
    }
    if cases.len() == 1 {
        return cases.remove(0).0;
    }
    cases.retain(|(remainder, _)| *remainder != Expr::constant(false));
    let case = |(remainder, values)| {
        if remainder == Expr::constant(true) {
            Expr::Is(param, values)
        } else {
            Expr::Is(param, values).and(remainder)
        }
    };
    let mut cases: Vec<Expr> = cases.into_iter().map(case).collect();
    if cases.len() == 1 { cases.remove(0) } else { Expr::Any(cases) }
}
