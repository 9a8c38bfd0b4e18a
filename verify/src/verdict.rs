//! Judging anyone's suite.

use std::sync::Arc;

use rayon::prelude::*;
use tcsat_encoder::{Choice, Row};
use tcsat_model::{Cause, Entry, Forced, Forcing, Model, ParamId, Test, WrittenTest};
use tcsat_solver::{Answer, Assumption, Explainer, Oracle};

use crate::context::Context;
use crate::coverage::{Coverage, Listing, Meter, filled_choices};
use crate::error::Error;
use crate::feasibility;
use crate::goals::Goals;
use crate::inspect::{Fault, Inspector};
use crate::prepared::Prepared;
use crate::required::{Ignored, Required};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// Positions of tests, each with what is wrong. Such a test covers nothing.
    pub faults: Vec<(usize, Vec<Fault>)>,
    pub coverage: Coverage,
    /// Positions among the model's forced interactions.
    pub unmet_forced: Vec<usize>,
    /// Outcomes and boundaries that are possible, and in no test.
    pub unmet_goals: Vec<Forced>,
    /// Those that are too large for the solver, in words.
    pub unexamined_goals: Vec<String>,
    pub forcing: Forcing,
    /// False when the rules contradict each other.
    pub model_has_tests: bool,
}

impl Verdict {
    pub fn passes(&self) -> bool {
        self.faults.is_empty() && self.is_complete()
    }

    pub fn is_complete(&self) -> bool {
        self.model_has_tests
            && self.coverage.is_complete()
            && self.unmet_forced.is_empty()
            && self.unmet_goals.is_empty()
    }

    pub fn is_valid(&self, test: usize) -> bool {
        self.faults.binary_search_by_key(&test, |(faulty, _)| *faulty).is_err()
    }
}

/// Checks each test and counts coverage, naming up to `most_listed` missing tuples.
pub fn verify(
    prepared: impl Into<Prepared>,
    tests: &[WrittenTest],
    most_listed: usize,
    context: impl Into<Context>,
) -> Result<Verdict, Error> {
    let context = &context.into();
    let prepared = prepared.into();
    let model = prepared.model();
    let encoding = prepared.encoding(context)?;
    let required = Required::new(model, context.strength)?;
    check_shapes(model, tests)?;
    let mut oracle = context.oracle(&encoding);
    let model_has_tests = oracle.exclude_dead_choices()?;

    let inspector = Inspector::new(model, &encoding);
    let found: Vec<Vec<Fault>> = tests.par_iter().map(|test| inspector.faults(test)).collect();
    let (mut valid, mut faults, mut explainer) = (Vec::new(), Vec::new(), None);
    for (position, (test, mut found)) in tests.iter().zip(found).enumerate() {
        if found.is_empty() && (!model.helpers.is_empty() || test.entries.contains(&Entry::Any)) {
            found = completion_faults(test, &mut oracle, &mut explainer, context)?;
        }
        if found.is_empty() { valid.push(test) } else { faults.push((position, found)) }
    }

    let rows: Vec<Row> =
        valid.iter().map(|test| filled_choices(&encoding, &test.to_test())).collect();
    let ignored = Ignored::new(model, &encoding.layout);
    let meter = Meter { encoding: &encoding, required: &required, ignored: &ignored };
    let findings = if model_has_tests {
        meter.measure(&rows, &oracle, Listing::Missing(most_listed))?
    } else {
        meter.recount(&rows)?
    };
    let goals = Goals::find(&prepared, context)?;
    let (demanding, forcing) =
        (goals.prepared.model(), feasibility::forcing_of(&goals.prepared, context)?);
    let tests: Vec<_> = valid
        .iter()
        .filter(|_| !demanding.cover.forced.is_empty())
        .map(|test| (test, test.to_test()))
        .collect();
    let is_met = |&position: &usize| {
        let meets = surely_meets(demanding, &forcing, position);
        tests.iter().any(|(written, test)| meets(written, test))
    };
    let unmet = (0..demanding.cover.forced.len()).filter(|position| !is_met(position));
    let (unmet_forced, unmet_goals): (Vec<usize>, Vec<usize>) =
        unmet.partition(|&at| at < model.cover.forced.len());
    Ok(Verdict {
        unmet_goals: unmet_goals.into_iter().map(|at| demanding.cover.forced[at].clone()).collect(),
        unexamined_goals: goals.unexamined,
        faults,
        coverage: meter.coverage(&findings),
        unmet_forced,
        forcing,
        model_has_tests,
    })
}

/// Whether a test meets this forced interaction, whatever its open cells hold.
pub fn surely_meets<'m>(
    model: &'m Model,
    forcing: &'m Forcing,
    position: usize,
) -> impl Fn(&WrittenTest, &Test) -> bool + 'm {
    let statement = &model.cover.forced[position].statement;
    let (scope, numbers) = (statement.scope(), model.numbers_read(statement));
    move |written, test| {
        forcing.meets(model, position, test)
            && !scope.iter().any(|param| written.entries[param.index()] == Entry::Any)
            && !numbers.iter().any(|&param| test.lacks_number(model, param))
    }
}

/// The rules that leave no value for the test's `*` cells and the model's helpers.
fn completion_faults(
    written: &WrittenTest,
    oracle: &mut Oracle,
    explainer: &mut Option<Explainer>,
    context: &Context,
) -> Result<Vec<Fault>, Error> {
    let (encoding, test) = (Arc::clone(oracle.encoding()), written.to_test());
    let (model, layout) = (&encoding.model, &encoding.layout);
    let choice = |param: ParamId| match &written.entries[param.index()] {
        Entry::Empty => layout.skip(param),
        entry => entry.value().map(|value| layout.choice(param, value)),
    };
    let given: Vec<Choice> = model.param_ids().filter_map(choice).collect();
    let numbers = encoding.numbers.params.iter().filter_map(|&param| {
        let number = test.number_inside(model, param)?;
        Some(Assumption::Within(choice(param)?, number, number))
    });
    let facts: Vec<_> =
        given.iter().map(|&choice| Assumption::Takes(choice)).chain(numbers).collect();
    let is_possible = match facts.len() == given.len() {
        true => oracle.witness(&given)?.is_some(),
        false => matches!(oracle.solve(&facts)?, Answer::Test(_)),
    };
    if is_possible {
        return Ok(Vec::new());
    }
    let explainer = explainer.get_or_insert_with(|| context.explainer(&encoding));
    let why =
        explainer.explain(&facts)?.forbidden().ok_or(Error::Unverified("two solvers disagree"))?;
    Ok(why.rules.into_iter().map(Cause::Rule).chain(why.laws).map(Fault::Breaks).collect())
}

/// Fails at once where the model cannot be covered at the options' strength.
pub fn check_strength(model: &Model, context: impl Into<Context>) -> Result<(), Error> {
    let context = &context.into();
    Required::new(model, context.strength).map(drop)
}

pub fn check_shapes(model: &Model, tests: &[WrittenTest]) -> Result<(), Error> {
    let fits = |test: &WrittenTest| {
        let mut entries = test.entries.iter().zip(&model.parameters);
        test.entries.len() == model.parameters.len()
            && entries.all(|(entry, parameter)| {
                entry.value().is_none_or(|v| v.index() < parameter.values.len())
            })
    };
    if tests.iter().all(fits) { Ok(()) } else { Err(Error::MalformedTest) }
}
