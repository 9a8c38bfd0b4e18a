//! What every question about a model needs from its caller.

use std::sync::Arc;

use tcsat_encoder::Encoding;
use tcsat_model::{Expr, Model};
use tcsat_solver::{Explainer, Oracle, SolverKind, Stop};

use crate::error::Error;

/// How a question is to be answered. A function that takes `impl Into<Context>` also takes a
/// reference to the generator's options.
#[derive(Clone, Debug, Default)]
pub struct Context {
    /// The strength to use in place of the one that the model states.
    pub strength: Option<usize>,
    pub seed: u64,
    pub solver: SolverKind,
    pub stop: Stop,
}

impl Context {
    /// The context for finishing a suite that is in hand. Only a search that may never end is
    /// still stopped.
    pub fn unstoppable(&self) -> Self {
        Self { stop: self.stop.finishing(), ..self.clone() }
    }

    pub fn oracle(&self, encoding: &Arc<Encoding>) -> Oracle {
        Oracle::new(encoding, self.solver, &self.stop)
    }

    pub fn explainer(&self, encoding: &Arc<Encoding>) -> Explainer {
        Explainer::new(encoding, self.solver, &self.stop)
    }

    /// Encodes the model anew, for a question that has statements of its own.
    pub fn encode(&self, model: &Arc<Model>, statements: &[Expr]) -> Result<Arc<Encoding>, Error> {
        let encoding = Encoding::new(Arc::clone(model), statements)?;
        self.check_solver(&encoding)?;
        Ok(Arc::new(encoding))
    }

    /// Fails unless this build has the chosen solver, and that solver can take the encoding.
    pub(crate) fn check_solver(&self, encoding: &Encoding) -> Result<(), Error> {
        if !self.solver.is_available() {
            return Err(Error::NoZ3);
        }
        Ok(self.solver.accept(encoding)?)
    }
}

impl From<&Self> for Context {
    fn from(context: &Self) -> Self {
        context.clone()
    }
}
