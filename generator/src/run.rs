//! How much a run may spend, and how it tells of its progress.

use std::sync::Arc;

use tcsat_verify::{Context, Coverage};

use crate::thresholds::Thresholds;

/// What the steps of the generator know of the caller's [`Options`](crate::Options). The algorithm
/// is left out, because algorithms are made of those steps.
#[derive(Clone, Default)]
pub struct Run {
    pub context: Context,
    pub effort: Effort,
    pub budget: Option<Budget>,
    pub thresholds: Arc<Thresholds>,
    /// Whether the caller named an algorithm, and did not leave the choice to tcsat.
    pub has_chosen_algorithm: bool,
    pub observer: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

impl Run {
    /// Returns the same run without progress reports, for a trial or a part of the problem.
    pub fn unobserved(&self) -> Self {
        Self { observer: None, ..self.clone() }
    }

    /// Says how many times the work of the normal effort the run gets. It is `None` if only a stop
    /// ends the run.
    pub fn effort_factor(&self) -> Option<u64> {
        match self.effort {
            Effort::Fast => Some(0),
            Effort::Normal => Some(1),
            Effort::Best => Some(self.thresholds.effort.best_factor),
            Effort::UntilStopped => None,
        }
    }

    pub fn report(&self, progress: Progress) {
        if let Some(observer) = &self.observer {
            observer(progress);
        }
    }
}

/// How long the search goes on. It is counted in work and not in seconds, so that it gives the same
/// suite on any machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Effort {
    /// Takes the first complete suite.
    Fast,
    /// Shrinks for about a second.
    #[default]
    Normal,
    /// Shrinks about 50 times as long.
    Best,
    /// Shrinks until the suite is proved minimal, or [`Options::stop`](crate::Options::stop) says
    /// so.
    UntilStopped,
}

/// What a run tells its observer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Progress {
    Analysing,
    /// The first suite is growing, and `done` runs from 0 to 1.
    Covering {
        tests: usize,
        done: f64,
    },
    Verifying,
    Shrinking {
        tests: usize,
        lower_bound: usize,
    },
}

/// A limit on the size of a suite. Frozen tests and forced interactions are always kept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Budget {
    /// The suite has at most this many tests, which cover as much as they can.
    Tests(usize),
    /// The suite has few tests, which cover at least this percentage of the required tuples of each
    /// size.
    Coverage(f64),
    /// The suite ends at that percentage or at that many tests, whichever comes first.
    CoverageWithin(f64, usize),
    /// The suite is this many different valid tests, drawn at random, or all if there are fewer.
    Sample(usize),
    /// The suite has just this many different tests. Those beyond a complete suite go to the next
    /// strength.
    Exactly(usize),
    /// The suite is every valid test.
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

    pub(crate) fn percent(self) -> Option<f64> {
        match self {
            Self::Coverage(percent) | Self::CoverageWithin(percent, _) => Some(percent),
            _ => None,
        }
    }

    pub(crate) fn allows_all(self, tests: usize) -> bool {
        tests <= self.most_tests() && self.percent().is_none_or(|percent| percent >= 100.0)
    }

    pub(crate) fn is_reached(self, coverage: &Coverage) -> bool {
        self.percent().is_some_and(|percent| coverage.reaches(percent))
    }
}
