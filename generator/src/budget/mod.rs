//! Suites of a size that the caller chooses.

pub mod exactly;
pub mod fullest;
mod packing;
mod spare;

use std::cmp::Reverse;

use std::collections::BTreeSet;

use tcsat_model::{ParamId, Test, ValueId};

use crate::Error;
use crate::coverage::{Coverage, Gauge};
use crate::finish::Finisher;

/// Frozen tests and forced interactions are always kept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Budget {
    /// At most this many tests, which cover as much as they can.
    Tests(usize),
    /// Few tests that cover at least this percentage of the required tuples of each size.
    Coverage(f64),
    /// Whichever of those two limits comes first.
    CoverageWithin(f64, usize),
    /// This many different valid tests, drawn at random; all of them where there are fewer.
    Sample(usize),
    /// Just this many different tests. Those beyond a complete suite go to the next strength.
    Exactly(usize),
    /// Every valid test.
    Everything,
}

impl Budget {
    pub(crate) fn most_tests(self) -> usize {
        match self {
            Self::Tests(most)
            | Self::CoverageWithin(_, most)
            | Self::Sample(most)
            | Self::Exactly(most) => most,
            Self::Coverage(_) | Self::Everything => usize::MAX,
        }
    }

    fn percent(self) -> Option<f64> {
        match self {
            Self::Coverage(percent) | Self::CoverageWithin(percent, _) => Some(percent),
            _ => None,
        }
    }

    pub(crate) fn allows_all(self, tests: usize) -> bool {
        tests <= self.most_tests() && self.percent().is_none_or(|percent| percent >= 100.0)
    }

    fn is_reached(self, coverage: &Coverage) -> bool {
        self.percent().is_some_and(|percent| coverage.reaches(percent))
    }
}

/// The best beginning of any of the suites. `whole` is what a complete suite covers, if known.
pub fn cut(
    finisher: &Finisher,
    suites: Vec<Vec<Test>>,
    budget: Budget,
    whole: Option<&Coverage>,
) -> Result<(Vec<Test>, Coverage), Error> {
    let gauge = Gauge::new(finisher.encoding, finisher.meter, whole, finisher.options)?;
    let meeting_goals = spare::meeting_goals(finisher, &suites);
    let (mut beginnings, mut least_needed) = (Vec::new(), usize::MAX);
    for mut tests in suites {
        let needed = bring_forced_forward(finisher, &mut tests);
        least_needed = least_needed.min(needed);
        if needed > budget.most_tests() {
            continue;
        }
        let (mut too_few, mut enough) = (needed.max(1) - 1, tests.len().min(budget.most_tests()));
        while budget.percent().is_some() && too_few + 1 < enough {
            let middle = too_few.midpoint(enough);
            if budget.is_reached(&gauge.read(&tests[..middle])?) {
                enough = middle
            } else {
                too_few = middle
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
        (
            Reverse(is_reached),
            size,
            Reverse(values(finisher, tests).len()),
            spare::unmet_goals(finisher, tests)
                .filter(|&goal| spare::is_outcome(finisher, goal))
                .count(),
            coverage.missing_count(),
            spare::unmet_goals(finisher, tests).count(),
        )
    });
    best.ok_or(Error::OverBudget { needed: least_needed, allowed: budget.most_tests() })
}

/// The required values that the tests cover.
pub fn values(finisher: &Finisher, tests: &[Test]) -> BTreeSet<(ParamId, ValueId)> {
    let (encoding, meter) = (finisher.encoding, finisher.meter);
    let mut values = BTreeSet::new();
    for test in tests {
        let invalid = encoding.model.invalid_parameter(test);
        let counted =
            encoding.model.param_ids().filter(|&param| invalid.is_none_or(|held| held == param));
        values.extend(counted.filter_map(|param| Some((param, test.cells[param.index()]?))));
    }
    let layout = &encoding.layout;
    values.retain(|&(param, value)| {
        meter.required.has_value(layout, meter.ignored, layout.choice(param, value))
    });
    values
}

/// Returns how many of the first tests must stay.
fn bring_forced_forward(finisher: &Finisher, tests: &mut [Test]) -> usize {
    let model = &finisher.encoding.model;
    let mut needed = finisher.frozen.len();
    for forced in 0..crate::goals::written(model) {
        let meeting = tests.iter().position(|test| finisher.forcing.meets(model, forced, test));
        if let Some(position) = meeting.filter(|&position| position >= needed) {
            tests[needed..=position].rotate_right(1);
            needed += 1;
        }
    }
    needed
}
