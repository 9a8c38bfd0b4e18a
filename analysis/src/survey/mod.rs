//! What tests cover, in more detail than a verdict gives.
//!
//! The tests here may lack values. What is left of each must be part of some valid test.

mod pairs;

use tcsat_encoder::Row;
use tcsat_model::Test;
use tcsat_verify::coverage::{Gauge, Listing, Meter, filled_choices};
use tcsat_verify::feasibility::analyse;
use tcsat_verify::required::{Ignored, Required};
use tcsat_verify::{Context, Coverage, Error, Prepared};

pub use self::pairs::{PairState, Pairs, pairs};

/// Rough nanoseconds for a whole curve, and the least and most points that it has.
const CURVE_WORK: u64 = 2_000_000_000;
const CURVE_POINTS: (u64, u64) = (8, 300);

/// Names up to `most_listed` missing tuples.
pub fn coverage(
    prepared: impl Into<Prepared>,
    tests: &[Test],
    most_listed: usize,
    context: impl Into<Context>,
) -> Result<Coverage, Error> {
    let context = &context.into();
    let prepared = prepared.into();
    let model = prepared.model();
    let encoding = prepared.encoding(context)?;
    let (required, ignored) =
        (Required::new(model, context.strength)?, Ignored::new(model, &encoding.layout));
    let meter = Meter { encoding: &encoding, required: &required, ignored: &ignored };
    let rows: Vec<Row> = tests.iter().map(|test| filled_choices(&encoding, test)).collect();
    Ok(meter.coverage(&meter.measure(
        &rows,
        &analyse(&encoding, context)?,
        Listing::Missing(most_listed),
    )?))
}

/// For some numbers of first tests, from none to all, what they cover. `whole` is
/// the coverage of all of them.
pub fn curve(
    prepared: impl Into<Prepared>,
    tests: &[Test],
    whole: &Coverage,
    context: impl Into<Context>,
) -> Result<Vec<(usize, Coverage)>, Error> {
    let context = &context.into();
    let prepared = prepared.into();
    let model = prepared.model();
    let encoding = prepared.encoding(context)?;
    let (required, ignored) =
        (Required::new(model, context.strength)?, Ignored::new(model, &encoding.layout));
    let meter = Meter { encoding: &encoding, required: &required, ignored: &ignored };
    let gauge = Gauge::new(&encoding, &meter, Some(whole), context)?;
    let points = (CURVE_WORK
        / (whole.tuples() + 20 * (tests.len() * model.parameters.len()) as u64).max(1))
    .clamp(CURVE_POINTS.0, CURVE_POINTS.1) as usize;
    let mut counts: Vec<usize> = (0..=points).map(|point| point * tests.len() / points).collect();
    counts.dedup();
    counts.into_iter().map(|count| Ok((count, gauge.read(&tests[..count])?))).collect()
}
