//! What tests cover, in more detail than a verdict gives.
//!
//! The tests here may lack values. What is left of each must be part of some valid test.

use std::sync::Arc;

use tcsat_encoder::Row;
use tcsat_model::{Model, Test};
use tcsat_solver::{Assumption, Explainer, Explanation};

use crate::analysis::{analyse, encode};
use crate::coverage::{Coverage, Gauge, Listing, Meter, Tuple, filled_choices};
use crate::required::{Ignored, Required};
use crate::{Error, Options};

/// Tuples counted for a whole curve, and the least and most points that it has.
const CURVE_TUPLES: u64 = 5_000_000_000;
const CURVE_POINTS: (u64, u64) = (8, 300);
/// Explanations times the literals of the CNF.
const EXPLAINING_WORK: usize = 100_000_000;
const MOST_EXPLANATIONS: usize = 20_000;

/// Names up to `most_listed` missing tuples.
pub fn coverage(
    model: &Model,
    tests: &[Test],
    most_listed: usize,
    options: &Options,
) -> Result<Coverage, Error> {
    let encoding = encode(&Arc::new(model.clone()), &[], options)?;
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

/// For some numbers of first tests, from none to all, the percentage that they cover. `whole` is
/// the coverage of all of them.
pub fn curve(
    model: &Model,
    tests: &[Test],
    whole: &Coverage,
    options: &Options,
) -> Result<Vec<(usize, f64)>, Error> {
    let encoding = encode(&Arc::new(model.clone()), &[], options)?;
    let (required, ignored) =
        (Required::new(model, options.strength)?, Ignored::new(model, &encoding.layout));
    let meter = Meter { encoding: &encoding, required: &required, ignored: &ignored };
    let gauge = Gauge::new(&encoding, &meter, Some(whole), options)?;
    let points =
        (CURVE_TUPLES / whole.tuples().max(1)).clamp(CURVE_POINTS.0, CURVE_POINTS.1) as usize;
    let mut counts: Vec<usize> = (0..=points).map(|point| point * tests.len() / points).collect();
    counts.dedup();
    counts.into_iter().map(|count| Ok((count, gauge.read(&tests[..count])?.percent()))).collect()
}

/// The values that no valid test holds, and then such pairs of the other values. Each has its
/// explanation, but for the later ones of a very large model.
pub fn exclusions(
    model: &Model,
    options: &Options,
) -> Result<Vec<(Tuple, Option<Explanation>)>, Error> {
    let encoding = encode(&Arc::new(model.clone()), &[], options)?;
    let required = Required::everything(model, model.parameters.len().min(2))?;
    let meter = Meter { encoding: &encoding, required: &required, ignored: &Ignored::default() };
    let forbidden = meter.measure(&[], &analyse(&encoding, options)?, Listing::Infeasible)?.listed;

    let explained = (EXPLAINING_WORK / encoding.cnf.literal_count().max(1)).min(MOST_EXPLANATIONS);
    let mut explainer = Explainer::new(&encoding, options.solver, &options.stop);
    let mut exclusions = Vec::new();
    for (position, tuple) in forbidden.iter().enumerate() {
        let facts: Vec<_> = tuple.iter().map(|&choice| Assumption::Takes(choice)).collect();
        let explanation =
            if position < explained { explainer.explain(&facts)?.forbidden() } else { None };
        exclusions.push((encoding.layout.values(tuple), explanation));
    }
    Ok(exclusions)
}
