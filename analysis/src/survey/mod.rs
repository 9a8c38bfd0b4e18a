//! What tests cover, in more detail than a verdict gives.
//!
//! The tests here may lack values. What is left of each must be part of some valid test.

mod pairs;

use tcsat_encoder::Row;
use tcsat_model::Test;
use tcsat_verify::coverage::{Gauge, Listing, Meter, filled_choices};
use tcsat_verify::feasibility::analyse;

use tcsat_verify::{Context, Coverage, Error, Prepared};

pub use self::pairs::{PairState, Pairs, pairs};

/// The work for a whole curve, in rough nanoseconds.
const CURVE_WORK: u64 = 2_000_000_000;
const FEWEST_POINTS: u64 = 8;
const MOST_POINTS: u64 = 300;

/// Counts what the tests cover, and names up to `most_listed` missing tuples.
pub fn coverage(
    prepared: impl Into<Prepared>,
    tests: &[Test],
    most_listed: usize,
    context: impl Into<Context>,
) -> Result<Coverage, Error> {
    let context = &context.into();
    let meter = Meter::of(&prepared.into(), context)?;
    let rows: Vec<Row> = tests.iter().map(|test| filled_choices(&meter.encoding, test)).collect();
    let oracle = analyse(&meter.encoding, context)?;
    let findings = meter.measure(&rows, &oracle, Listing::Missing(most_listed))?;
    Ok(meter.coverage(&findings))
}

/// How coverage grows along the suite. Each point is a number of first tests, from none to all,
/// with what they cover. `whole` is the coverage of all the tests.
pub fn curve(
    prepared: impl Into<Prepared>,
    tests: &[Test],
    whole: &Coverage,
    context: impl Into<Context>,
) -> Result<Vec<(usize, Coverage)>, Error> {
    let context = &context.into();
    let meter = Meter::of(&prepared.into(), context)?;
    let gauge = Gauge::new(&meter, Some(whole), context)?;
    let cells = (tests.len() * meter.encoding.layout.column_count()) as u64;
    let work_per_point = (whole.tuples() + 20 * cells).max(1);
    let points = (CURVE_WORK / work_per_point).clamp(FEWEST_POINTS, MOST_POINTS) as usize;
    let mut counts: Vec<usize> = (0..=points).map(|point| point * tests.len() / points).collect();
    counts.dedup();
    counts.into_iter().map(|count| Ok((count, gauge.read(&tests[..count])?))).collect()
}
