//! What tests cover, in more detail than a verdict gives.
//!
//! The tests here may lack values. What is left of each must be part of some valid test.

mod pairs;

use tcsat_encoder::Row;
use tcsat_model::Test;

pub use self::pairs::{PairState, Pairs, pairs};
use crate::analysis::analyse;
use crate::coverage::{Coverage, Gauge, Listing, Meter, filled_choices};
use crate::required::{Ignored, Required};
use crate::{Error, Options, Prepared};

/// Rough nanoseconds for a whole curve, and the least and most points that it has.
const CURVE_WORK: u64 = 2_000_000_000;
const CURVE_POINTS: (u64, u64) = (8, 300);

/// Names up to `most_listed` missing tuples.
pub fn coverage(
    prepared: impl Into<Prepared>,
    tests: &[Test],
    most_listed: usize,
    options: &Options,
) -> Result<Coverage, Error> {
    let prepared = prepared.into();
    let model = prepared.model();
    let encoding = prepared.encoding(options)?;
    let (required, ignored) =
        (Required::new(model, options.strength)?, Ignored::new(model, &encoding.layout));
    let meter = Meter { encoding: &encoding, required: &required, ignored: &ignored };
    let rows: Vec<Row> = tests.iter().map(|test| filled_choices(&encoding, test)).collect();
    Ok(meter.coverage(&meter.measure(
        &rows,
        &analyse(&encoding, options)?,
        Listing::Missing(most_listed),
    )?))
}

/// For some numbers of first tests, from none to all, what they cover. `whole` is
/// the coverage of all of them.
pub fn curve(
    prepared: impl Into<Prepared>,
    tests: &[Test],
    whole: &Coverage,
    options: &Options,
) -> Result<Vec<(usize, Coverage)>, Error> {
    let prepared = prepared.into();
    let model = prepared.model();
    let encoding = prepared.encoding(options)?;
    let (required, ignored) =
        (Required::new(model, options.strength)?, Ignored::new(model, &encoding.layout));
    let meter = Meter { encoding: &encoding, required: &required, ignored: &ignored };
    let gauge = Gauge::new(&encoding, &meter, Some(whole), options)?;
    let points = (CURVE_WORK
        / (whole.tuples() + 20 * (tests.len() * model.parameters.len()) as u64).max(1))
    .clamp(CURVE_POINTS.0, CURVE_POINTS.1) as usize;
    let mut counts: Vec<usize> = (0..=points).map(|point| point * tests.len() / points).collect();
    counts.dedup();
    counts.into_iter().map(|count| Ok((count, gauge.read(&tests[..count])?))).collect()
}
