//! From rows to the tests that are given out, and the last check of those.

use std::sync::Arc;

use rayon::prelude::*;
use tcsat_encoder::{Encoding, Row};
use tcsat_model::{ParamId, Rotation, Test, ValueId, WrittenTest};

use crate::coverage::Meter;
use crate::numbers::{Numberer, Sketch};
use crate::problem::Draft;
use crate::{Error, Options, freeze, order, verify};

/// Values, each with the texts that no test shows.
pub type Unshown = Vec<(ParamId, ValueId, Vec<String>)>;

#[derive(Clone, Copy)]
pub struct Finisher<'a> {
    pub encoding: &'a Arc<Encoding>,
    pub meter: &'a Meter<'a>,
    pub frozen: &'a [WrittenTest],
    pub drafts: &'a [Draft],
    pub options: &'a Options,
}

fn ensure(holds: bool, otherwise: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Unverified(otherwise)) }
}

impl Finisher<'_> {
    pub fn ordered(&self, rows: Vec<Row>) -> Vec<Row> {
        let Meter { encoding, required, ignored } = self.meter;
        order::most_useful_first(encoding, required, ignored, rows, self.frozen.len())
    }

    /// With the numbers that rules read. The frozen rows come first.
    pub fn tests(&self, rows: Vec<Row>) -> Result<Vec<Test>, Error> {
        let layout = &self.encoding.layout;
        let is_whole =
            |row: &Row| row.iter().map(|&choice| layout.param(choice)).eq(layout.params());
        ensure(rows.iter().all(is_whole), "a test lacks a parameter")?;
        let mut kept = self.drafts.iter().zip(&rows);
        ensure(
            kept.all(|(draft, row)| freeze::keeps_locked_cells(draft, row)),
            "a frozen cell changed",
        )?;

        let sketch = |(position, row)| {
            let facts = self.drafts.get(position).map(|draft: &Draft| draft.numbers.clone());
            Sketch { row, facts: facts.unwrap_or_default() }
        };
        let mut sketches = rows.into_iter().enumerate().map(sketch).collect();
        let mut numberer = Numberer::new(self.encoding, self.options);
        numberer.place_forced(&mut sketches)?;
        sketches.iter().map(|sketch| numberer.test(sketch)).collect()
    }

    /// Deals out the expansions, and checks the tests against the model's own statements.
    pub fn complete_and_verify(&self, tests: &mut [Test]) -> Result<Unshown, Error> {
        let model = &self.encoding.model;
        tests
            .iter_mut()
            .zip(self.frozen)
            .for_each(|(test, written)| freeze::restore_texts(test, written));
        let mut rotation = Rotation::new(model, &tests[..self.frozen.len()]);
        tests.iter_mut().for_each(|test| rotation.fill(test));

        let constraints = model.constraints();
        let is_valid = |test: &Test| {
            !constraints.iter().any(|constraint| model.is_false(&constraint.expr, test))
        };
        ensure(tests.par_iter().all(is_valid), "a test breaks a rule")?;
        ensure(verify::unmet_forced(model, tests).is_empty(), "a forced interaction is not met")?;

        let mut unshown = rotation.unshown();
        unshown.retain(|(param, ..)| !self.encoding.numbers.params.contains(param));
        Ok(unshown)
    }
}
