//! Making a suite of just so many different tests. The suite of each strength is frozen, and the
//! next strength gets the tests that are left.

use rustc_hash::FxHashSet;
use tcsat_model::{Test, WrittenTest};
use tcsat_verify::subsets::binomial;
use tcsat_verify::{Error as VerifyError, Prepared};

use crate::build::sample;
use crate::error::Error;
use crate::options::Options;
use crate::run::{Budget, Effort};
use crate::solve::Solution;

pub fn solve(
    prepared: &Prepared,
    frozen: &[WrittenTest],
    wanted: usize,
    options: &Options,
) -> Result<Solution, Error> {
    let model = prepared.model();
    sample::check_count(model, wanted)?;
    let effort =
        if options.effort == Effort::UntilStopped { Effort::Normal } else { options.effort };
    let within = Options { budget: Some(Budget::Tests(wanted)), ..options.clone() };
    let first = super::solve(prepared, frozen, &Options { effort, ..within.clone() })?;
    let mut tests = different(first.tests.clone(), frozen.len());
    if tests.len() == wanted {
        return Ok(first);
    }

    let written = |tests: &[Test]| tests.iter().map(WrittenTest::from).collect::<Vec<_>>();
    let mean_size = model.values().count() as f64 / model.parameters.len() as f64;
    for strength in first.coverage.strength + 1..=model.parameters.len() {
        let tuples =
            binomial(model.parameters.len(), strength) as f64 * mean_size.powi(strength as i32);
        if tests.len() == wanted || tuples > options.thresholds.budget.most_spare_tuples as f64 {
            break;
        }
        let next = Options { strength: Some(strength), algorithm: None, ..within.clone() };
        match super::solve(prepared, &written(&tests), &next) {
            Ok(stronger) => tests = different(stronger.tests, tests.len()),
            Err(Error::Verify(VerifyError::Stopped(_) | VerifyError::TooLarge { .. })) => break,
            Err(error) => return Err(error),
        }
    }
    // This draws whatever is still lacking, and measures the whole at the strength that was asked for.
    let drawing = Options { budget: Some(Budget::Sample(wanted)), ..options.unstoppable() };
    let last = super::solve(prepared, &written(&tests), &drawing)?;
    let found = different(last.tests.clone(), frozen.len()).len();
    if found < wanted {
        return Err(Error::TooFewTests { wanted, found });
    }
    let Solution { tests, coverage, unmet_goals, unshown, cost, .. } = last;
    let mut left_out = first.left_out.clone();
    left_out.retain(|&(param, value)| {
        !tests.iter().any(|test| test.cells[param.index()] == Some(value))
    });
    let cost = cost.zip(first.cost).map(|((cost, _), (_, least))| (cost, least));
    Ok(Solution { tests, coverage, unmet_goals, unshown, cost, left_out, ..first })
}

/// Drops repeated tests, except among the first `kept`.
fn different(mut tests: Vec<Test>, kept: usize) -> Vec<Test> {
    let mut seen: FxHashSet<Test> = tests[..kept].iter().cloned().collect();
    let added = tests.split_off(kept);
    tests.extend(added.into_iter().filter(|test| seen.insert(test.clone())));
    tests
}
