//! Every valid test, as a stream.

use std::sync::Arc;

use tcsat_encoder::{Encoding, Row};
use tcsat_model::{Model, Rotation, Test};
use tcsat_solver::{AllRows, Stopped};

use crate::context::Context;
use crate::error::Error;
use crate::feasibility::{analyse, refuse_unforceable};
use crate::inspect::Inspector;
use crate::numbers::{Numberer, Sketch};
use crate::prepared::Prepared;

/// The valid tests of a model, in the order in which the last parameter changes fastest. Each test
/// is checked against the model's own rules.
pub struct AllTests<'m> {
    rows: AllRows,
    numberer: Numberer,
    rotation: Rotation<'m>,
    inspector: Inspector<'m>,
}

/// Streams every valid test of the model.
pub fn all_tests(model: &Model, context: impl Into<Context>) -> Result<AllTests<'_>, Error> {
    let context = &context.into();
    AllTests::new(model, &Prepared::from(model).encoding(context)?, context)
}

impl Prepared {
    /// Does what [`all_tests`] does, without encoding the model again.
    pub fn all_tests(&self, context: impl Into<Context>) -> Result<AllTests<'_>, Error> {
        let context = &context.into();
        AllTests::new(self.model(), &self.encoding(context)?, context)
    }
}

impl<'m> AllTests<'m> {
    fn new(model: &'m Model, encoding: &Arc<Encoding>, context: &Context) -> Result<Self, Error> {
        let mut oracle = analyse(encoding, context)?;
        refuse_unforceable(&mut oracle, context)?;
        Ok(Self {
            rows: AllRows::new(oracle),
            numberer: Numberer::new(encoding, context),
            rotation: Rotation::new(model, &[]),
            inspector: Inspector::new(model, encoding),
        })
    }

    fn finish(&mut self, row: Result<Row, Stopped>) -> Result<Test, Error> {
        let mut test = self.numberer.test(&Sketch { row: row?, facts: Vec::new() })?;
        self.rotation.fill(&mut test);
        if !self.inspector.faults(&(&test).into()).is_empty() {
            return Err(Error::Unverified("a test is not valid"));
        }
        Ok(test)
    }
}

impl Iterator for AllTests<'_> {
    type Item = Result<Test, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let row = self.rows.next()?;
        Some(self.finish(row))
    }
}
