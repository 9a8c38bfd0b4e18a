//! Suites of a size that the caller chooses.

pub mod fullest;

mod spare;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use tcsat_model::{ParamId, Test, ValueId};
use tcsat_verify::Coverage;
use tcsat_verify::coverage::{Credit, Gauge, filled_choices};

use crate::error::Error;
use crate::finish::Finisher;
use crate::run::Budget;

/// Cuts each suite to the budget, and returns the best. `whole` is what a complete suite covers, if
/// that is known.
pub fn cut(
    finisher: &Finisher,
    suites: Vec<Vec<Test>>,
    budget: Budget,
    whole: Option<&Coverage>,
) -> Result<(Vec<Test>, Coverage), Error> {
    let gauge = Gauge::new(finisher.meter, whole, &finisher.run.context)?;
    let meeting_goals = spare::meeting_goals(finisher, &suites);
    let mut beginnings = Vec::new();
    let mut least_needed = usize::MAX;
    for mut tests in suites {
        let needed = bring_forced_forward(finisher, &mut tests);
        least_needed = least_needed.min(needed);
        if needed > budget.most_tests() {
            continue;
        }
        // Bisection finds the shortest beginning that reaches the percentage.
        let mut too_few = needed.max(1) - 1;
        let mut enough = tests.len().min(budget.most_tests());
        while budget.percent().is_some() && too_few + 1 < enough {
            let middle = too_few.midpoint(enough);
            if budget.is_reached(&gauge.read(&tests[..middle])?) {
                enough = middle;
            } else {
                too_few = middle;
            }
        }
        tests.truncate(enough);
        spare::give_to_goals(finisher, &gauge, &mut tests, &meeting_goals)?;
        let coverage = gauge.read(&tests)?;
        beginnings.push((tests, coverage));
    }
    let best = beginnings.into_iter().min_by_key(|(tests, coverage)| {
        let is_reached = budget.is_reached(coverage);
        let size = if is_reached { tests.len() } else { 0 };
        let value_count = values(finisher, tests).len();
        let unmet_goals = || spare::unmet_goals(finisher, tests);
        let unmet_outcomes =
            unmet_goals().filter(|&goal| spare::is_outcome(finisher, goal)).count();
        let missing = coverage.missing_count();
        (
            Reverse(is_reached),
            size,
            Reverse(value_count),
            unmet_outcomes,
            missing,
            unmet_goals().count(),
        )
    });
    best.ok_or(Error::OverBudget { needed: least_needed, allowed: budget.most_tests() })
}

/// Finds the required values that the tests cover.
pub fn values(finisher: &Finisher, tests: &[Test]) -> BTreeSet<(ParamId, ValueId)> {
    let encoding = finisher.encoding;
    let meter = finisher.meter;
    let layout = &encoding.layout;
    let mut values = BTreeSet::new();
    for test in tests {
        let choices = filled_choices(encoding, test);
        let invalid = choices.iter().copied().find(|&choice| encoding.is_invalid(choice));
        let covered = choices.into_iter().filter(|&choice| Credit::is_certain(&[choice], invalid));
        values.extend(
            covered.filter_map(|choice| Some((layout.param(choice), layout.value(choice)?))),
        );
    }
    values.retain(|&(param, value)| {
        meter.required.has_value(layout, &meter.ignored, layout.choice(param, value))
    });
    values
}

/// Moves a test for each forced interaction to the front, and returns how many of the first tests
/// must stay.
fn bring_forced_forward(finisher: &Finisher, tests: &mut [Test]) -> usize {
    let model = &finisher.encoding.model;
    let mut needed = finisher.frozen.len();
    for forced in 0..tcsat_verify::goals::written(model) {
        let meeting = tests.iter().position(|test| finisher.forcing.meets(model, forced, test));
        if let Some(position) = meeting.filter(|&position| position >= needed) {
            tests[needed..=position].rotate_right(1);
            needed += 1;
        }
    }
    needed
}
