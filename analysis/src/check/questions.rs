//! Single questions about what a model's rules allow.

use std::sync::Arc;

use tcsat_encoder::StatementId;
use tcsat_model::{Expr, Model, ParamId, Test};
use tcsat_solver::{Answer, Assumption, Explanation, Finding};
use tcsat_verify::numbers::Numberer;
use tcsat_verify::{Context, Error, Prepared};

/// The position of the first pair of statements that some test, valid or not, judges differently.
pub fn first_difference(
    model: &Model,
    pairs: &[(Expr, Expr)],
    context: impl Into<Context>,
) -> Result<Option<usize>, Error> {
    let context = &context.into();
    let differs = |(left, right): &(Expr, Expr)| !left.clone().holds().iff(right.clone().holds());
    let statements: Vec<Expr> = pairs.iter().map(differs).collect();
    let encoding = context.encode(&Arc::new(model.clone()), &statements)?;
    let mut backend = context.solver.backend(&encoding, &context.stop, |_| true);
    for position in 0..pairs.len() {
        let facts = [Assumption::Statement(StatementId::new(position), true)];
        if let Answer::Test(_) = backend.solve(&facts)? {
            return Ok(Some(position));
        }
    }
    Ok(None)
}

/// The answer of [`explain`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Possibility {
    Example(Test),
    Forbidden(Explanation),
}

/// A valid test in which `statement` is true, or the minimal rules that forbid one. The test holds
/// an invalid value only if it must.
pub fn explain(
    prepared: impl Into<Prepared>,
    statement: &Expr,
    context: impl Into<Context>,
) -> Result<Possibility, Error> {
    let context = &context.into();
    let prepared = prepared.into();
    let encoding = context.encode(prepared.model(), std::slice::from_ref(statement))?;
    prepared.check_dates(context)?;
    let facts = [Assumption::Statement(StatementId::new(0), true)];
    let mut oracle = context.oracle(&encoding);
    if let Some(test) = Numberer::new(&encoding, context).example(&mut oracle, &facts)? {
        return Ok(Possibility::Example(test));
    }
    match context.explainer(&encoding).explain(&facts)? {
        Finding::Forbidden(explanation) => Ok(Possibility::Forbidden(explanation)),
        Finding::Possible(_) => Err(Error::Unverified("two solvers disagree")),
    }
}

/// For each test and each of `params`, says whether the test's other parameters leave it just one
/// value.
pub fn determined(
    prepared: impl Into<Prepared>,
    tests: &[Test],
    params: &[ParamId],
    context: impl Into<Context>,
) -> Result<Vec<Vec<bool>>, Error> {
    let context = &context.into();
    let prepared = prepared.into();
    let model = prepared.model();
    let encoding = prepared.encoding(context)?;
    let mut oracle = context.oracle(&encoding);
    let mut of_test = |test: &Test| -> Result<Vec<bool>, Error> {
        let row = encoding.layout.row(test).ok_or(Error::MalformedTest)?;
        let others = model.param_ids().filter(|param| !params.contains(param));
        let given: Vec<_> = others.map(|param| Assumption::Takes(row[param.index()])).collect();
        let is_determined = |param: &ParamId| {
            let answer =
                oracle.solve(&[&given[..], &[Assumption::Avoids(row[param.index()])]].concat())?;
            Ok(matches!(answer, Answer::Impossible(_)))
        };
        params.iter().map(is_determined).collect()
    };
    tests.iter().map(&mut of_test).collect()
}
