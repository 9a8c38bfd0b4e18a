//! Counting what many different parts of a suite cover.

use tcsat_encoder::{Encoding, Row};
use tcsat_model::{Cells, Test};
use tcsat_solver::Oracle;

use super::{Coverage, Listing, Meter};
use crate::context::Context;
use crate::error::Error;
use crate::feasibility::analyse;

/// Measures one list of tests after another, and reuses what it knows of the model.
pub struct Gauge<'a> {
    meter: &'a Meter,
    totals: Totals<'a>,
}

/// Where the number of feasible tuples comes from.
enum Totals<'a> {
    /// An earlier measurement has the totals. If the model has invalid values, an oracle must still
    /// say which tuples count beside one.
    Known(&'a Coverage, Option<Box<Oracle>>),
    /// The oracle decides each uncovered tuple.
    Asked(Box<Oracle>),
}

/// The choices of the test's filled cells. Skips are part of no tuple, so they can be left out.
pub fn filled_choices(encoding: &Encoding, test: &Test) -> Row {
    let layout = &encoding.layout;
    layout.params().filter_map(|param| Some(layout.choice(param, test.cell(param)?))).collect()
}

impl<'a> Gauge<'a> {
    /// `whole` is the coverage of any suite. With it, the gauge works even when the time is up.
    pub fn new(
        meter: &'a Meter,
        whole: Option<&'a Coverage>,
        context: &Context,
    ) -> Result<Self, Error> {
        let encoding = &meter.encoding;
        let totals = match whole {
            Some(whole) if encoding.invalid_choices().is_empty() => Totals::Known(whole, None),
            Some(whole) => {
                let oracle = analyse(encoding, &context.unstoppable())?;
                Totals::Known(whole, Some(oracle.into()))
            }
            None => Totals::Asked(analyse(encoding, context)?.into()),
        };
        Ok(Self { meter, totals })
    }

    /// Measures these tests, which must be valid.
    pub fn read(&self, tests: &[Test]) -> Result<Coverage, Error> {
        let meter = self.meter;
        let rows: Vec<Row> =
            tests.iter().map(|test| filled_choices(&meter.encoding, test)).collect();
        match &self.totals {
            Totals::Asked(oracle) => {
                let findings = meter.measure(&rows, oracle, Listing::Missing(0))?;
                Ok(meter.coverage(&findings))
            }
            Totals::Known(whole, oracle) => {
                let findings = meter.run(&rows, oracle.as_deref(), Listing::CountOnly)?;
                let mut coverage = meter.coverage(&findings);
                for (count, all) in coverage.counts.iter_mut().zip(&whole.counts) {
                    count.missing = all.feasible() - count.covered;
                }
                Ok(coverage)
            }
        }
    }
}
