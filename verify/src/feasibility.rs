//! What every command first finds out about a model.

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
    /// Given for the first few.
    pub explanation: Option<Explanation>,
}

/// A new oracle, with the dead choices excluded.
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

/// The encoding's first statements are the forced ones.
pub fn unforceable(
    oracle: &mut Oracle,
    context: &Context,
) -> Result<Vec<(usize, Explanation)>, Error> {
    let encoding = Arc::clone(oracle.encoding());
    let (mut explainer, mut found) = (None, Vec::new());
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

/// The encoding's first statements are the forced ones.
pub fn forcing(oracle: &mut Oracle) -> Result<Forcing, Error> {
    let encoding = Arc::clone(oracle.encoding());
    let avoids = encoding.invalid_choices().iter().map(|&choice| Assumption::Avoids(choice));
    let mut forcing = Forcing::default();
    for position in (0..encoding.model.cover.forced.len()).filter(|_| avoids.len() > 0) {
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

/// For tests that come without a solution or a [`Verdict`](crate::Verdict).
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

pub fn refuse_unforceable(oracle: &mut Oracle, context: &Context) -> Result<(), Error> {
    let found = unforceable(oracle, context)?;
    if found.is_empty() { Ok(()) } else { Err(Error::Unforceable(found)) }
}

/// Such a value is never taken when every product has the feature, which is no fault.
pub fn is_absence(model: &Model, value: ValueId) -> bool {
    model.is_feature_model && value.index() == 0
}

pub fn dead_values(
    oracle: &mut Oracle,
    explained: usize,
    context: &Context,
) -> Result<Vec<DeadValue>, Error> {
    let encoding = Arc::clone(oracle.encoding());
    oracle.propagator_mut().keep(0);
    let (mut explainer, mut dead) = (None, Vec::new());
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
