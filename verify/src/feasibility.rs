//! What every command first finds out about a model: whether it has a valid test, and which values
//! and forced interactions no valid test holds.

use std::sync::Arc;

use tcsat_encoder::{Encoding, StatementId};
use tcsat_model::{Forcing, Model, ParamId, ValueId};
use tcsat_solver::{Answer, Assumption, Explanation, Finding, Oracle};

use crate::context::Context;
use crate::error::Error;
use crate::prepared::Prepared;

/// A value that no valid test holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DeadValue {
    pub param: ParamId,
    pub value: ValueId,
    /// Only the first few dead values get an explanation.
    pub explanation: Option<Explanation>,
}

/// Returns a new oracle with the dead choices excluded, or says why no test is valid.
pub fn analyse(encoding: &Arc<Encoding>, context: &Context) -> Result<Oracle, Error> {
    let mut oracle = context.oracle(encoding);
    if oracle.exclude_dead_choices()? {
        return Ok(oracle);
    }
    match context.explainer(encoding).explain(&[])? {
        Finding::Forbidden(explanation) => Err(Error::NoValidTest(explanation)),
        Finding::Possible(_) => Err(Error::Unverified("two solvers disagree")),
    }
}

/// The forced interactions that no valid test meets, each with the rules that forbid it. They must
/// be the encoding's first statements.
pub fn unforceable(
    oracle: &mut Oracle,
    context: &Context,
) -> Result<Vec<(usize, Explanation)>, Error> {
    let encoding = Arc::clone(oracle.encoding());
    let mut explainer = None;
    let mut found = Vec::new();
    for statement in 0..encoding.model.cover.forced.len() {
        let facts = [Assumption::Statement(StatementId::new(statement), true)];
        if let Answer::Impossible(_) = oracle.solve(&facts)? {
            let explainer = explainer.get_or_insert_with(|| context.explainer(&encoding));
            if let Finding::Forbidden(explanation) = explainer.explain(&facts)? {
                found.push((statement, explanation));
            }
        }
    }
    Ok(found)
}

/// Finds the forced interactions that hold only beside an invalid value. The forced interactions
/// must be the encoding's first statements.
pub fn forcing(oracle: &mut Oracle) -> Result<Forcing, Error> {
    let encoding = Arc::clone(oracle.encoding());
    let avoids = encoding.invalid_choices().iter().map(|&choice| Assumption::Avoids(choice));
    let mut forcing = Forcing::default();
    if encoding.invalid_choices().is_empty() {
        return Ok(forcing);
    }
    for position in 0..encoding.model.cover.forced.len() {
        let facts: Vec<_> = avoids
            .clone()
            .chain([Assumption::Statement(StatementId::new(position), true)])
            .collect();
        if let Answer::Impossible(_) = oracle.solve(&facts)? {
            forcing.beside_invalid.push(position);
        }
    }
    Ok(forcing)
}

/// Finds the [`forcing`] for tests that come without a solution or a [`Verdict`](crate::Verdict).
pub fn forcing_of(
    prepared: impl Into<Prepared>,
    context: impl Into<Context>,
) -> Result<Forcing, Error> {
    let context = &context.into();
    let prepared = prepared.into();
    if prepared.model().cover.forced.is_empty() {
        return Ok(Forcing::default());
    }
    let encoding = prepared.encoding(context)?;
    forcing(&mut context.oracle(&encoding))
}

/// Fails if some forced interaction is [`unforceable`].
pub fn refuse_unforceable(oracle: &mut Oracle, context: &Context) -> Result<(), Error> {
    let found = unforceable(oracle, context)?;
    if found.is_empty() { Ok(()) } else { Err(Error::Unforceable(found)) }
}

/// Whether the value says that a product lacks a feature. If every product has the feature, that
/// value is never taken, and this is no fault of the model.
pub fn is_absence(model: &Model, value: ValueId) -> bool {
    model.is_feature_model && value.index() == 0
}

/// Lists the dead values, and explains the first `explained` of them.
pub fn dead_values(
    oracle: &mut Oracle,
    explained: usize,
    context: &Context,
) -> Result<Vec<DeadValue>, Error> {
    let encoding = Arc::clone(oracle.encoding());
    oracle.propagator_mut().keep(0);
    let mut explainer = None;
    let mut dead = Vec::new();
    for (param, value, _) in encoding.model.values() {
        let choice = encoding.layout.choice(param, value);
        if oracle.propagator().is_possible(choice) || is_absence(&encoding.model, value) {
            continue;
        }
        let mut explanation = None;
        if dead.len() < explained {
            let explainer = explainer.get_or_insert_with(|| context.explainer(&encoding));
            explanation = explainer.explain(&[Assumption::Takes(choice)])?.forbidden();
        }
        dead.push(DeadValue { param, value, explanation });
    }
    Ok(dead)
}
