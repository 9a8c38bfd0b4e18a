//! Judging anyone's suite.

use std::sync::Arc;

use rayon::prelude::*;
use tcsat_encoder::{Choice, Encoding, Row};
use tcsat_model::{Cause, Entry, Forced, Forcing, Model, ParamId, Test, WrittenTest};
use tcsat_solver::{Answer, Assumption, Explainer, Oracle};

use crate::context::Context;
use crate::coverage::{Coverage, Listing, Meter, filled_choices};
use crate::error::Error;
use crate::feasibility;
use crate::goals::Goals;
use crate::inspect::{Fault, Inspector};
use crate::prepared::Prepared;
use crate::required::Required;

/// What [`verify`] found out about a suite.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// The position of each test that is not valid, with what is wrong. Such a test covers nothing.
    pub faults: Vec<(usize, Vec<Fault>)>,
    pub coverage: Coverage,
    /// The positions of the model's forced interactions that no test meets.
    pub unmet_forced: Vec<usize>,
    /// The outcomes and boundaries that are possible, but that no test has.
    pub unmet_goals: Vec<Forced>,
    /// The outcomes and boundaries that are too large for the solver, in words.
    pub unexamined_goals: Vec<String>,
    pub forcing: Forcing,
    /// This is false when the rules contradict each other.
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
    let meter = Meter::of(&prepared, context)?;
    let encoding = &meter.encoding;
    check_shapes(model, tests)?;
    let mut oracle = context.oracle(encoding);
    let model_has_tests = oracle.exclude_dead_choices()?;

    let Inspection { valid, faults } = inspect(model, tests, &mut oracle, context)?;
    let rows: Vec<Row> =
        valid.iter().map(|test| filled_choices(encoding, &test.to_test())).collect();

    let findings = if model_has_tests {
        meter.measure(&rows, &oracle, Listing::Missing(most_listed))?
    } else {
        meter.recount(&rows)?
    };

    let goals = Goals::find(&prepared, context)?;
    let with_goals = goals.prepared.model();
    let forcing = feasibility::forcing_of(&goals.prepared, context)?;
    let mut unmet_forced = Vec::new();
    let mut unmet_goals = Vec::new();
    for position in unmet(with_goals, &forcing, &valid) {
        if position < model.cover.forced.len() {
            unmet_forced.push(position);
        } else {
            unmet_goals.push(with_goals.cover.forced[position].clone());
        }
    }
    Ok(Verdict {
        faults,
        coverage: meter.coverage(&findings),
        unmet_forced,
        unmet_goals,
        unexamined_goals: goals.unexamined,
        forcing,
        model_has_tests,
    })
}

/// The tests of a suite, sorted into the valid ones and the others.
#[derive(Default)]
struct Inspection<'t> {
    valid: Vec<&'t WrittenTest>,
    faults: Vec<(usize, Vec<Fault>)>,
}

fn inspect<'t>(
    model: &Model,
    tests: &'t [WrittenTest],
    oracle: &mut Oracle,
    context: &Context,
) -> Result<Inspection<'t>, Error> {
    let inspector = Inspector::new(model, oracle.encoding());
    let faults_by_test: Vec<Vec<Fault>> =
        tests.par_iter().map(|test| inspector.faults(test)).collect();
    let mut inspection = Inspection::default();
    let mut explainer = None;
    for (position, (test, mut faults)) in tests.iter().zip(faults_by_test).enumerate() {
        let has_open_cells = !model.helpers.is_empty() || test.entries.contains(&Entry::Any);
        if faults.is_empty() && has_open_cells {
            faults = completion_faults(test, oracle, &mut explainer, context)?;
        }
        if faults.is_empty() {
            inspection.valid.push(test);
        } else {
            inspection.faults.push((position, faults));
        }
    }
    Ok(inspection)
}

/// The positions of the forced interactions that none of these valid tests meets.
fn unmet(model: &Model, forcing: &Forcing, valid: &[&WrittenTest]) -> Vec<usize> {
    if model.cover.forced.is_empty() {
        return Vec::new();
    }
    let tests: Vec<Test> = valid.iter().map(|written| written.to_test()).collect();
    let is_met = |position: usize| {
        let meets = surely_meets(model, forcing, position);
        valid.iter().zip(&tests).any(|(written, test)| meets(written, test))
    };
    (0..model.cover.forced.len()).filter(|&position| !is_met(position)).collect()
}

/// Whether a test meets this forced interaction, whatever its open cells hold.
pub fn surely_meets<'m>(
    model: &'m Model,
    forcing: &'m Forcing,
    position: usize,
) -> impl Fn(&WrittenTest, &Test) -> bool + 'm {
    let statement = &model.cover.forced[position].statement;
    let scope = statement.scope();
    let numbers = model.numbers_read(statement);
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
    let encoding = Arc::clone(oracle.encoding());
    let Encoding { model, layout, .. } = &*encoding;
    let test = written.to_test();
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
    let has_numbers = facts.len() > given.len();
    let is_possible = if has_numbers {
        matches!(oracle.solve(&facts)?, Answer::Test(_))
    } else {
        oracle.witness(&given)?.is_some()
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

/// Fails unless each test has one entry for each parameter, and only values that the model has.
pub fn check_shapes(model: &Model, tests: &[WrittenTest]) -> Result<(), Error> {
    let fits = |test: &WrittenTest| {
        let mut entries = test.entries.iter().zip(&model.parameters);
        test.entries.len() == model.parameters.len()
            && entries.all(|(entry, parameter)| {
                entry.value().is_none_or(|value| value.index() < parameter.values.len())
            })
    };
    if tests.iter().all(fits) { Ok(()) } else { Err(Error::MalformedTest) }
}
