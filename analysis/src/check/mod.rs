//! What a model's rules really say.

mod implied;
mod isolate;
mod overlaps;
mod redundant;

use std::sync::Arc;

use tcsat_encoder::StatementId;
use tcsat_model::{Expr, Forced, Model, ParamId, RuleId, Test, ValueId};
use tcsat_solver::{Answer, Assumption, Explanation, Finding, Oracle};
use tcsat_verify::feasibility::{analyse, dead_values, is_absence, unforceable};
use tcsat_verify::goals::Goals;
use tcsat_verify::numbers::Numberer;
use tcsat_verify::prepared::forced_statements;
use tcsat_verify::{Context, DeadValue, Error, Prepared};

pub use self::implied::Implied;
pub use self::isolate::isolate;
pub use self::overlaps::Overlap;

/// The first items of a list that may be long, and the length of the whole.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt<T> {
    pub items: Vec<T>,
    pub total: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    pub dead_values: Excerpt<DeadValue>,
    /// The features that every product has.
    pub core_features: Vec<ParamId>,
    /// Positions among the forced interactions.
    pub unforceable: Vec<(usize, Explanation)>,
    pub implied: Excerpt<Implied>,
    /// Each with the rules that do its work. All of them can be removed together.
    pub redundant: Excerpt<(RuleId, Explanation)>,
    /// Skips that never fire, each with the rules that forbid its condition.
    pub idle_skips: Vec<(RuleId, Explanation)>,
    /// The same for assignments, by position.
    pub idle_assignments: Vec<(usize, Explanation)>,
    pub overlaps: Excerpt<Overlap>,
    /// Values of outputs, and formulas, that no test gets.
    pub unreachable_outcomes: Vec<(Forced, Explanation)>,
    /// Assignments with comparisons, where those are too large for the solver.
    pub unexamined_assignments: Vec<usize>,
}

impl<T> Excerpt<T> {
    fn of(mut items: Vec<T>, most_listed: usize) -> Self {
        let total = items.len();
        items.truncate(most_listed);
        Self { items, total }
    }
}

impl Report {
    /// Whether a value or a forced interaction can never be tested. The rest is advice.
    pub fn has_faults(&self) -> bool {
        self.dead_values.total > 0 || !self.unforceable.is_empty()
    }
}

/// Finds implied constraints of up to [`Context::strength`] values, 2 by default, and lists up to
/// `most_listed` of each kind of finding. Contradictory rules are [`Error::NoValidTest`].
pub fn check(
    prepared: impl Into<Prepared>,
    most_listed: usize,
    context: impl Into<Context>,
) -> Result<Report, Error> {
    let context = &context.into();
    let prepared = prepared.into();
    let model = prepared.model();
    let parameters = model.parameters.len();
    let strength = context.strength.unwrap_or(parameters.min(2));
    let skips: Vec<RuleId> =
        model.rule_ids().filter(|&id| !model.rule(id).skips().is_empty()).collect();
    let mut statements = forced_statements(model);
    let first_skip = statements.len();
    statements.extend(skips.iter().map(|&id| model.rule(id).expr().clone()));
    let first_assignment = statements.len();
    let encode_with = |assignments: &[usize]| {
        if skips.is_empty() && assignments.is_empty() {
            return prepared.encoding(context);
        }
        let conditions = assignments.iter().map(|&at| model.assignments[at].condition.clone());
        context.encode(model, &statements.iter().cloned().chain(conditions).collect::<Vec<_>>())
    };
    let mut examined: Vec<usize> = (0..model.assignments.len()).collect();
    let mut unexamined_assignments = Vec::new();
    // `solve` needs no solver for assignments, so they are no reason to refuse a model.
    let encoding = encode_with(&examined).or_else(|_| {
        let compares = |at: &mut usize| model.assignments[*at].condition.has_comparison();
        unexamined_assignments.extend(examined.extract_if(.., compares));
        encode_with(&examined)
    })?;
    if !(1..=parameters).contains(&strength) {
        return Err(Error::Strength { strength, parameters });
    }
    let required = tcsat_verify::required::Required::everything(model, strength)?;
    let mut oracle = analyse(&encoding, context)?;
    let mut explainer = context.explainer(&encoding);
    let mut never_true =
        |statements: std::ops::Range<usize>| -> Result<Vec<(usize, Explanation)>, Error> {
            let mut found = Vec::new();
            for (position, statement) in statements.enumerate() {
                let facts = [Assumption::Statement(StatementId::new(statement), true)];
                if let Answer::Impossible(_) = oracle.solve(&facts)? {
                    found.extend(explainer.explain(&facts)?.forbidden().map(|why| (position, why)));
                }
            }
            Ok(found)
        };
    let idle_skips: Vec<_> = never_true(first_skip..first_assignment)?
        .into_iter()
        .map(|(at, why)| (skips[at], why))
        .collect();
    let idle_assignments = never_true(first_assignment..first_assignment + examined.len())?
        .into_iter()
        .map(|(at, why)| (examined[at], why))
        .collect();
    let dead_values = Excerpt::of(dead_values(&mut oracle, most_listed, context)?, most_listed);
    let is_core = |&(param, value, _): &(ParamId, ValueId, _)| {
        is_absence(model, value)
            && !oracle.propagator().is_possible(encoding.layout.choice(param, value))
    };
    let core_features = model.values().filter(is_core).map(|(param, ..)| param).collect();
    let idle: Vec<RuleId> = idle_skips.iter().map(|(rule, _)| *rule).collect();
    let (implied, redundant) = rayon::join(
        || implied::find(&oracle, &mut explainer, &required, most_listed),
        || redundant::find(&encoding.model, &idle, most_listed, context),
    );
    Ok(Report {
        dead_values,
        core_features,
        unforceable: unforceable(&mut oracle, context)?,
        implied: implied?,
        redundant: redundant?,
        idle_skips,
        idle_assignments,
        overlaps: overlaps::find(&mut oracle, &examined, first_assignment, most_listed, context)?,
        unexamined_assignments,
        unreachable_outcomes: Goals::find(&prepared, context)?.unreachable_outcomes(context)?,
    })
}

/// Of all that [`check`] finds, just the dead values and the implied pairs.
pub fn consequences(
    prepared: impl Into<Prepared>,
    most_listed: usize,
    context: impl Into<Context>,
) -> Result<(Excerpt<DeadValue>, Excerpt<Implied>), Error> {
    let context = &context.into();
    let prepared = prepared.into();
    let model = prepared.model();
    let encoding = prepared.encoding(context)?;
    let required =
        tcsat_verify::required::Required::everything(model, model.parameters.len().min(2))?;
    let mut oracle = analyse(&encoding, context)?;
    let dead = Excerpt::of(dead_values(&mut oracle, most_listed, context)?, most_listed);
    let mut explainer = context.explainer(&encoding);
    Ok((dead, implied::find(&oracle, &mut explainer, &required, most_listed)?))
}

/// The position of the first pair of statements that some test, valid or not, judges differently.
pub fn first_difference(
    model: &Model,
    pairs: &[(Expr, Expr)],
    context: impl Into<Context>,
) -> Result<Option<usize>, Error> {
    let context = &context.into();
    let differs = |(a, b): &(Expr, Expr)| !a.clone().holds().iff(b.clone().holds());
    let statements: Vec<Expr> = pairs.iter().map(differs).collect();
    let encoding = context.encode(&Arc::new(model.clone()), &statements)?;
    let mut backend = context.solver.backend(&encoding, &context.stop, |_| true);
    for position in 0..pairs.len() {
        if let Answer::Test(_) =
            backend.solve(&[Assumption::Statement(StatementId::new(position), true)])?
        {
            return Ok(Some(position));
        }
    }
    Ok(None)
}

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
    if let Some(test) = example(&mut oracle, &facts, context)? {
        return Ok(Possibility::Example(test));
    }
    match context.explainer(&encoding).explain(&facts)? {
        Finding::Forbidden(explanation) => Ok(Possibility::Forbidden(explanation)),
        Finding::Possible(_) => Err(Error::Unverified("two solvers disagree")),
    }
}

/// For each test and each of `params`: whether the test's other parameters leave it just one value.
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

fn example(
    oracle: &mut Oracle,
    facts: &[Assumption],
    context: &Context,
) -> Result<Option<Test>, Error> {
    Numberer::new(oracle.encoding(), context).example(oracle, facts)
}
