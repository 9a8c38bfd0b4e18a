//! Every valid test, as a stream.

use std::sync::Arc;

use tcsat_model::{Model, Rotation, Test};
use tcsat_solver::AllRows;

use crate::analysis::{analyse, encode, forced_statements, refuse_unforceable};
use crate::inspect::Inspector;
use crate::numbers::{Numberer, Sketch};
use crate::{Error, Options};

/// The last parameter changes fastest. Each test is checked against the model's own rules.
pub fn all_tests<'m>(
    model: &'m Model,
    options: &Options,
) -> Result<impl Iterator<Item = Result<Test, Error>> + use<'m>, Error> {
    let encoding = encode(&Arc::new(model.clone()), &forced_statements(model), options)?;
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
