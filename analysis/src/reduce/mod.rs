//! The fewest of a suite's own tests that cover all that it covers.

mod search;
mod tuples;

use tcsat_model::WrittenTest;
use tcsat_verify::{Context, Error, Prepared, Verdict, verify};

use self::tuples::Tuples;

#[derive(Clone, Debug)]
pub struct Reduction {
    /// The positions of the kept tests, ascending. A test that is not valid covers nothing, and is
    /// never kept.
    pub kept: Vec<usize>,
    /// No fewer of the suite's tests cover as much.
    pub lower_bound: usize,
    /// The verdict on the whole suite. The kept tests have the same coverage, forced interactions
    /// and goals.
    pub verdict: Verdict,
}

/// Chooses few of the tests that cover all that the suite covers, and verifies that they do.
pub fn reduce(
    prepared: impl Into<Prepared>,
    tests: &[WrittenTest],
    context: impl Into<Context>,
) -> Result<Reduction, Error> {
    let context = &context.into();
    let prepared = prepared.into();
    let verdict = verify(&prepared, tests, 0, context)?;
    let valid: Vec<usize> = (0..tests.len()).filter(|&test| verdict.is_valid(test)).collect();
    let tuples = Tuples::new(&prepared, valid.iter().map(|&test| &tests[test]).collect(), context)?;
    let mut kept: Vec<usize> =
        search::fewest(&tuples, context).into_iter().map(|position| valid[position]).collect();
    kept.sort_unstable();

    let kept_tests: Vec<WrittenTest> = kept.iter().map(|&test| tests[test].clone()).collect();
    let kept_verdict = verify(&prepared, &kept_tests, 0, context.unstoppable())?;
    if kept_verdict != (Verdict { faults: Vec::new(), ..verdict.clone() }) {
        return Err(Error::Unverified("the kept tests cover less"));
    }
    Ok(Reduction { kept, lower_bound: tuples.lower_bound, verdict })
}
