//! A model with its encoding, which is made once for all the questions that need no other.

use std::sync::{Arc, OnceLock};

use tcsat_encoder::{EncodeError, Encoding};
use tcsat_model::{Expr, Model};

use crate::context::Context;
use crate::error::Error;

/// Clones share the encoding. Whatever takes one also takes a plain [`Model`].
#[derive(Clone, Debug)]
pub struct Prepared {
    model: Arc<Model>,
    encoding: Arc<OnceLock<Result<Arc<Encoding>, EncodeError>>>,
    /// This is set once every expected date is known to lie in the calendar.
    has_sound_dates: Arc<OnceLock<()>>,
}

impl Prepared {
    pub fn new(model: Arc<Model>) -> Self {
        Self { model, encoding: Arc::default(), has_sound_dates: Arc::default() }
    }

    pub fn model(&self) -> &Arc<Model> {
        &self.model
    }

    /// The shared encoding, if the chosen solver can take it. Its statements are the forced
    /// interactions, and then the conditions of the costs.
    pub fn encoding(&self, context: &Context) -> Result<Arc<Encoding>, Error> {
        let encode = || {
            let mut statements = forced_statements(&self.model);
            statements.extend(self.model.cover.costs.iter().map(|cost| cost.statement.clone()));
            Encoding::new(Arc::clone(&self.model), &statements).map(Arc::new)
        };
        let encoding = self.encoding.get_or_init(encode).clone()?;
        context.check_solver(&encoding)?;
        self.check_dates(context)?;
        Ok(encoding)
    }

    /// Fails where a valid test would expect a date that the calendar lacks.
    pub fn check_dates(&self, context: impl Into<Context>) -> Result<(), Error> {
        let context = &context.into();
        if self.has_sound_dates.get().is_none() {
            crate::calendar::check(&self.model, context)?;
            self.has_sound_dates.get_or_init(|| ());
        }
        Ok(())
    }
}

impl From<&Model> for Prepared {
    fn from(model: &Model) -> Self {
        Self::new(Arc::new(model.clone()))
    }
}

impl From<&Self> for Prepared {
    fn from(prepared: &Self) -> Self {
        prepared.clone()
    }
}

/// The statements of the forced interactions, in order.
pub fn forced_statements(model: &Model) -> Vec<Expr> {
    model.cover.forced.iter().map(|forced| forced.statement.clone()).collect()
}
