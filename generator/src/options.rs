//! What a caller chooses.

use std::fmt;
use std::sync::Arc;

use tcsat_solver::{SolverKind, Stop};
use tcsat_verify::Context;

use crate::algorithm::{Algorithm, Auto};
use crate::run::{Budget, Effort, Progress, Run};
use crate::thresholds::Thresholds;

/// The choices for one call of [`solve`](crate::solve()).
#[derive(Clone, Default)]
pub struct Options {
    /// The strength to use in place of the one that the model states.
    pub strength: Option<usize>,
    pub effort: Effort,
    pub seed: u64,
    pub solver: SolverKind,
    /// The algorithm that builds the first suite. The default is [`Auto`].
    pub algorithm: Option<Arc<dyn Algorithm>>,
    /// Without a budget, the suite is complete.
    pub budget: Option<Budget>,
    pub thresholds: Arc<Thresholds>,
    /// A stop ends the search with the best complete suite so far, if there is one.
    pub stop: Stop,
    pub observer: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

impl Options {
    pub fn algorithm(&self) -> &dyn Algorithm {
        self.algorithm.as_deref().unwrap_or(&Auto)
    }

    /// Returns the options for finishing a suite that is in hand. Only a search that may never end
    /// is still stopped.
    pub(crate) fn unstoppable(&self) -> Self {
        Self { stop: self.stop.finishing(), ..self.clone() }
    }
}

impl From<&Options> for Context {
    fn from(options: &Options) -> Self {
        Self {
            strength: options.strength,
            seed: options.seed,
            solver: options.solver,
            stop: options.stop.clone(),
        }
    }
}

impl From<&Options> for Run {
    fn from(options: &Options) -> Self {
        Self {
            context: options.into(),
            effort: options.effort,
            budget: options.budget,
            thresholds: Arc::clone(&options.thresholds),
            has_chosen_algorithm: options.algorithm.is_some(),
            observer: options.observer.clone(),
        }
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { strength, effort, seed, solver, budget, .. } = self;
        let algorithm = self.algorithm().name();
        write!(f, "{algorithm}, strength {strength:?}, effort {effort:?}, seed {seed}, ")?;
        write!(f, "{solver:?}, budget {budget:?}")?;
        for (name, value) in self.thresholds.changed() {
            write!(f, ", {name}={value}")?;
        }
        Ok(())
    }
}
