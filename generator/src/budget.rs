//! Suites for those who cannot run a complete one.

use std::cmp::Reverse;

use tcsat_model::Test;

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
}

impl Budget {
    fn most_tests(self) -> usize {
        match self {
            Self::Tests(most) | Self::CoverageWithin(_, most) | Self::Sample(most) => most,
            Self::Coverage(_) => usize::MAX,
        }
    }

    fn percent(self) -> Option<f64> {
        match self {
            Self::Coverage(percent) | Self::CoverageWithin(percent, _) => Some(percent),
            Self::Tests(_) | Self::Sample(_) => None,
        }
    }

    pub(crate) fn allows_all(self, tests: usize) -> bool {
        tests <= self.most_tests() && self.percent().is_none_or(|percent| percent >= 100.0)
    }

    fn is_reached(self, coverage: &Coverage) -> bool {
        let reaches = |percent: f64| {
            coverage
                .counts
                .iter()
                .all(|count| count.covered as f64 * 100.0 >= percent * count.feasible() as f64)
        };
        self.percent().is_some_and(reaches)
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
        let coverage = gauge.read(&tests)?;
        beginnings.push((tests, coverage));
    }
    let best = beginnings.into_iter().min_by_key(|(tests, coverage)| {
        (Reverse(budget.is_reached(coverage)), tests.len(), coverage.missing_count())
    });
    best.ok_or(Error::OverBudget { needed: least_needed, allowed: budget.most_tests() })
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
