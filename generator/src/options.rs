//! What a caller chooses, and what it hears while waiting.

use std::fmt;
use std::sync::Arc;

use tcsat_solver::{SolverKind, Stop};

use crate::Budget;
use crate::algorithm::{Algorithm, Auto};

/// Counted in work, not in seconds, so that it gives the same suite on any machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Effort {
    /// The first complete suite.
    Fast,
    /// Shrinks for about a second.
    #[default]
    Normal,
    /// About 50 times as long.
    Best,
    /// Until the suite is proved minimal, or [`Options::stop`] says so.
    UntilStopped,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Progress {
    Analysing,
    /// `done` runs from 0 to 1.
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

#[derive(Clone, Default)]
pub struct Options {
    /// Overrides the model's own.
    pub strength: Option<usize>,
    pub effort: Effort,
    pub seed: u64,
    pub solver: SolverKind,
    /// What builds the first suite. The default is [`Auto`].
    pub algorithm: Option<Arc<dyn Algorithm>>,
    /// Without one, the suite is complete.
    pub budget: Option<Budget>,
    /// Ends the search with the best complete suite so far, if there is one.
    pub stop: Stop,
    pub observer: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

impl Effort {
    /// The work over that of the normal effort, unless only a stop ends it.
    pub(crate) fn factor(self) -> Option<u64> {
        match self {
            Self::Fast => Some(0),
            Self::Normal => Some(1),
            Self::Best => Some(crate::settings::shrink::BEST_FACTOR),
            Self::UntilStopped => None,
        }
    }
}

impl Options {
    pub fn algorithm(&self) -> &dyn Algorithm {
        self.algorithm.as_deref().unwrap_or(&Auto)
    }

    /// For finishing a suite that is in hand. Only a search that may never end is still stopped.
    pub(crate) fn unstoppable(&self) -> Self {
        Self { stop: self.stop.finishing(), ..self.clone() }
    }

    pub(crate) fn unobserved(&self) -> Self {
        Self { observer: None, ..self.clone() }
    }

    pub(crate) fn report(&self, progress: Progress) {
        if let Some(observer) = &self.observer {
            observer(progress);
        }
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { strength, effort, seed, solver, budget, .. } = self;
        let algorithm = self.algorithm().name();
        write!(
            f,
            "{algorithm}, strength {strength:?}, effort {effort:?}, seed {seed}, {solver:?}, budget {budget:?}"
        )
    }
}
