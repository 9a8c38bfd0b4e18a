//! Every valid test, as a stream.

use std::sync::Arc;

use tcsat_encoder::Encoding;
use tcsat_model::{Model, Rotation, Test};
use tcsat_solver::AllRows;

use crate::analysis::{analyse, refuse_unforceable};
use crate::inspect::Inspector;
use crate::numbers::{Numberer, Sketch};
use crate::{Error, Options, Prepared};

/// The last parameter changes fastest. Each test is checked against the model's own rules.
pub fn all_tests<'m>(
    model: &'m Model,
    options: &Options,
) -> Result<impl Iterator<Item = Result<Test, Error>> + use<'m>, Error> {
    stream(model, Prepared::from(model).encoding(options)?, options)
}

impl Prepared {
    /// See [`all_tests`].
    pub fn all_tests<'m>(
        &'m self,
        options: &Options,
    ) -> Result<impl Iterator<Item = Result<Test, Error>> + use<'m>, Error> {
        stream(self.model(), self.encoding(options)?, options)
    }
}

fn stream<'m>(
    model: &'m Model,
    encoding: Arc<Encoding>,
    options: &Options,
) -> Result<impl Iterator<Item = Result<Test, Error>> + use<'m>, Error> {
    let mut oracle = analyse(&encoding, options)?;
    refuse_unforceable(&mut oracle, options)?;
    let (inspector, mut rotation) = (Inspector::new(model, &encoding), Rotation::new(model, &[]));
    let mut numberer = Numberer::new(&encoding, options);
    Ok(AllRows::new(oracle).map(move |row| {
        let mut test = numberer.test(&Sketch { row: row?, facts: Vec::new() })?;
        rotation.fill(&mut test);
        if inspector.faults(&(&test).into()).is_empty() {
            Ok(test)
        } else {
            Err(Error::Unverified("a test is not valid"))
        }
    }))
}
