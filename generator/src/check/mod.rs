//! What a model's rules really say.

mod implied;
mod isolate;
mod redundant;

use std::sync::Arc;

use tcsat_model::{Expr, Model, ParamId, Rotation, RuleId, Test};
use tcsat_solver::{Answer, Assumption, Explainer, Explanation, Finding, Oracle};

pub use self::implied::Implied;
pub use self::isolate::isolate;
use crate::analysis::{analyse, dead_values, encode, forced_statements, unforceable};
use crate::numbers::{Numberer, Sketch, valid_row};
use crate::{DeadValue, Error, Options};

/// The first items of a list that may be long, and the length of the whole.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt<T> {
    pub items: Vec<T>,
    pub total: usize,
}

/// Two assignments that give one output different values in the same test. The later one wins.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Overlap {
    /// Positions among the model's assignments.
    pub earlier: usize,
    pub later: usize,
    /// Positions among the model's outputs.
    pub outputs: Vec<usize>,
    pub example: Test,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    pub dead_values: Excerpt<DeadValue>,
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
}

impl Report {
    /// Whether a value or a forced interaction can never be tested. The rest is advice.
    pub fn has_faults(&self) -> bool {
        self.dead_values.total > 0 || !self.unforceable.is_empty()
    }
}

/// Finds implied constraints of up to [`Options::strength`] values, 2 by default, and lists up to
/// `most_listed` of each kind of finding. Contradictory rules are [`Error::NoValidTest`].
pub fn check(model: &Model, most_listed: usize, options: &Options) -> Result<Report, Error> {
    let parameters = model.parameters.len();
    let strength = options.strength.unwrap_or(parameters.min(2));
    let skips: Vec<RuleId> =
        model.rule_ids().filter(|&id| !model.rule(id).skips().is_empty()).collect();
    let mut statements = forced_statements(model);
    let first_skip = statements.len();
    statements.extend(skips.iter().map(|&id| model.rule(id).expr().clone()));
    let first_assignment = statements.len();
    statements.extend(model.assignments.iter().map(|assignment| assignment.condition.clone()));

    let encoding = encode(&Arc::new(model.clone()), &statements, options)?;
    if !(1..=parameters).contains(&strength) {
        return Err(Error::Strength { strength, parameters });
    }
    let required = crate::required::Required::everything(model, strength)?;
    let mut oracle = analyse(&encoding, options)?;
    let mut explainer = Explainer::new(&encoding, options.solver, &options.stop);
    let mut never_true =
        |statements: std::ops::Range<usize>| -> Result<Vec<(usize, Explanation)>, Error> {
            let mut found = Vec::new();
            for (position, statement) in statements.enumerate() {
                let finding = explainer.explain(&[Assumption::Statement(statement, true)])?;
                found.extend(finding.forbidden().map(|explanation| (position, explanation)));
            }
            Ok(found)
        };
    let idle_skips: Vec<_> = never_true(first_skip..first_assignment)?
        .into_iter()
        .map(|(at, why)| (skips[at], why))
        .collect();
    let idle_assignments = never_true(first_assignment..statements.len())?;

    let mut dead = dead_values(&mut oracle, most_listed, options)?;
    let dead_count = dead.len();
    dead.truncate(most_listed);
    let idle: Vec<RuleId> = idle_skips.iter().map(|(rule, _)| *rule).collect();
    let (implied, redundant) = rayon::join(
        || implied::find(&oracle, &mut explainer, &required, most_listed),
        || redundant::find(&encoding.model, &idle, most_listed, options),
    );
    Ok(Report {
        dead_values: Excerpt { items: dead, total: dead_count },
        unforceable: unforceable(&mut oracle, options)?,
        implied: implied?,
        redundant: redundant?,
        idle_skips,
        idle_assignments,
        overlaps: overlaps(&mut oracle, first_assignment, most_listed, options)?,
    })
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Possibility {
    Example(Test),
    Forbidden(Explanation),
}

/// A valid test in which `statement` is true, or the minimal rules that forbid one. The test holds
/// an invalid value only if it must.
pub fn explain(model: &Model, statement: &Expr, options: &Options) -> Result<Possibility, Error> {
    let encoding = encode(&Arc::new(model.clone()), std::slice::from_ref(statement), options)?;
    let facts = [Assumption::Statement(0, true)];
    let mut oracle = Oracle::new(&encoding, options.solver, &options.stop);
    if let Some(test) = example(&mut oracle, &facts, options)? {
        return Ok(Possibility::Example(test));
    }
    match Explainer::new(&encoding, options.solver, &options.stop).explain(&facts)? {
        Finding::Forbidden(explanation) => Ok(Possibility::Forbidden(explanation)),
        Finding::Possible(_) => Err(Error::Unverified("two solvers disagree")),
    }
}

/// For each test and each of `params`: whether the test's other parameters leave it just one value.
pub fn determined(
    model: &Model,
    tests: &[Test],
    params: &[ParamId],
    options: &Options,
) -> Result<Vec<Vec<bool>>, Error> {
    let encoding = encode(&Arc::new(model.clone()), &[], options)?;
    let mut oracle = Oracle::new(&encoding, options.solver, &options.stop);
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
    options: &Options,
) -> Result<Option<Test>, Error> {
    let Some(row) = valid_row(oracle, facts)? else { return Ok(None) };
    let encoding = oracle.encoding();
    let mut test = Numberer::new(encoding, options).test(&Sketch { row, facts: facts.to_vec() })?;
    Rotation::new(&encoding.model, &[]).fill(&mut test);
    Ok(Some(test))
}

fn overlaps(
    oracle: &mut Oracle,
    first_statement: usize,
    most_listed: usize,
    options: &Options,
) -> Result<Excerpt<Overlap>, Error> {
    let model = Arc::clone(&oracle.encoding().model);
    let mut found = Excerpt { items: Vec::new(), total: 0 };
    for (later, second) in model.assignments.iter().enumerate() {
        for (earlier, first) in model.assignments[..later].iter().enumerate() {
            let differs = |&output: &usize| {
                first.value_of(output).zip(second.value_of(output)).is_some_and(|(a, b)| a != b)
            };
            let outputs: Vec<usize> = (0..model.outputs.len()).filter(differs).collect();
            let both = [earlier, later].map(|at| Assumption::Statement(first_statement + at, true));
            if !outputs.is_empty()
                && let Some(example) = example(oracle, &both, options)?
            {
                found.total += 1;
                if found.items.len() < most_listed {
                    found.items.push(Overlap { earlier, later, outputs, example });
                }
            }
        }
    }
    Ok(found)
}
