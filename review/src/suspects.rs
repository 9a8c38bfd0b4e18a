//! The combinations that could explain the failures: those that a failing test holds, and no
//! passing one.
//!
//! A passing test can hide a fault: it holds an invalid value that stops the system early, or it
//! rightly gives the very behaviour that is wrong elsewhere. So tuples that only such tests clear
//! stay suspects, of a second rank.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use tcsat_analysis::check;
use tcsat_encoder::bits::{self, Matrix};
use tcsat_generator::{Error, Options, Tuple};
use tcsat_model::{Cells, Expr, Model, Test};

use crate::credit::known_values;
use crate::{Fact, Judged, TestVerdict};

/// Once this many tuples have been looked at, no larger ones than pairs are tried.
const MOST_TUPLES: usize = 30_000_000;
/// At most this many tuples of one size are kept in memory.
const MOST_KEPT: usize = 1_000_000;
/// A follow-up test avoids this many of the other suspects.
const MOST_AVOIDED: usize = 500;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suspect {
    /// The suspected values. Each smaller part of them is in some passing test.
    pub tuple: Tuple,
    /// The positions of the failing tests that hold it.
    pub failures: Vec<usize>,
    /// Some test holds it and passed, but would have passed with the fault too.
    pub may_be_hidden: bool,
}

/// A tuple, as ascending positions among all the values of the model.
type Positions = SmallVec<[u32; 6]>;
/// An output, and the known behaviour that it wrongly had.
type Symptom<'a> = (tcsat_model::OutputId, &'a str);

fn symptoms<'a>(model: &Model, test: &'a Judged) -> BTreeSet<Symptom<'a>> {
    let symptom = |fact: &'a Fact| match fact {
        Fact::Output { output, observed, is_known: true, .. } => {
            Some((model.output_named(output)?, observed.as_str()))
        }
        _ => None,
    };
    test.anomalies().filter_map(|anomaly| symptom(&anomaly.fact)).collect()
}

/// Finds the suspects. Those that explain most failures come first, and of those the smallest.
/// Tuples larger than `strength` are tried only while some failure has no explanation.
pub fn suspects(model: &Model, tests: &[Judged], strength: usize) -> Vec<Suspect> {
    let failing: Vec<usize> = (0..tests.len()).filter(|&test| tests[test].failed()).collect();
    if failing.is_empty() {
        return Vec::new();
    }
    let has_passed = |test: &Judged| test.verdict() <= TestVerdict::Outdated && !test.has_unchecked;
    let passing: Vec<usize> = (0..tests.len()).filter(|&test| has_passed(&tests[test])).collect();
    let ran: Vec<Test> = tests.iter().map(known_values).collect();
    let values: Tuple = model.values().map(|(param, value, _)| (param, value)).collect();
    let holders = |members: &[usize]| Holders::new(&values, members.iter().map(|&test| &ran[test]));
    let all_failing = holders(&failing);
    let all_passing = holders(&passing);
    // Failures of one kind have the same symptoms and the same invalid parameter.
    let mut kinds: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for &test in &failing {
        kinds
            .entry((symptoms(model, &tests[test]), model.invalid_parameter(&ran[test])))
            .or_default()
            .push(test);
    }
    let mut found = search(&values, &all_failing, &all_passing, strength, strength);
    // Only a failure with a symptom needs these.
    let expected: LazyCell<Vec<_>, _> =
        LazyCell::new(|| tests.iter().map(|test| model.expectations(&test.adapted())).collect());
    for ((symptoms, invalid), members) in kinds {
        let allows = |test: usize, &(output, wrong): &Symptom| {
            expected[test][output.index()].behaviours().iter().any(|behaviour| behaviour == wrong)
        };
        let could_hide = |test: usize| {
            model.invalid_parameter(&ran[test]).is_some_and(|param| Some(param) != invalid)
                || (!symptoms.is_empty() && symptoms.iter().all(|symptom| allows(test, symptom)))
        };
        let telling: Vec<usize> =
            passing.iter().copied().filter(|&test| !could_hide(test)).collect();
        found.extend(search(&values, &holders(&members), &holders(&telling), strength, usize::MAX));
    }
    let suspect = |tuple: Positions| Suspect {
        failures: bits::members(&all_failing.of_all(&tuple))
            .map(|member| failing[member])
            .collect(),
        may_be_hidden: !bits::is_empty(&all_passing.of_all(&tuple)),
        tuple: tuple.iter().map(|&value| values[value as usize]).collect(),
    };
    let mut suspects: Vec<Suspect> = found.into_iter().map(suspect).collect();
    suspects.sort_by_key(|suspect| {
        (
            Reverse(suspect.failures.len()),
            suspect.tuple.len() > strength,
            suspect.may_be_hidden,
            suspect.tuple.len(),
        )
    });
    suspects
}

/// For each value of the model, which of some tests ran it.
struct Holders {
    by_value: Matrix,
    all: Vec<u64>,
}

impl Holders {
    fn new<'t>(values: &Tuple, tests: impl ExactSizeIterator<Item = &'t Test>) -> Self {
        let tests: Vec<&Test> = tests.collect();
        let held = |position: usize| {
            let test = tests[position];
            (0..values.len())
                .filter(move |&value| test.cell(values[value].0) == Some(values[value].1))
        };
        Self {
            by_value: Matrix::holders(values.len(), tests.len(), held),
            all: bits::from_members(tests.len(), 0..tests.len()),
        }
    }

    fn of_all(&self, tuple: &[u32]) -> Vec<u64> {
        let mut tests = self.all.clone();
        for &value in tuple {
            bits::intersect(&mut tests, &self.by_value[value as usize]);
        }
        tests
    }
}

/// Finds the smallest tuples that are in a failing test and in no passing one. As in the Apriori
/// algorithm, the tuples of each size grow from those one smaller. Past the `usual` size, it goes
/// on to the `largest` only for a failure that has no suspect yet.
fn search(
    values: &Tuple,
    failing: &Holders,
    passing: &Holders,
    usual: usize,
    largest: usize,
) -> BTreeSet<Positions> {
    let singles: Vec<usize> =
        (0..values.len()).filter(|&value| !bits::is_empty(&failing.by_value[value])).collect();
    let mut found = BTreeSet::new();
    let mut unexplained = failing.all.clone();
    let mut work = 0;
    // The tuples of the last size that are in both a failing and a passing test, in order.
    let mut cleared = vec![Positions::new()];
    for size in 1..=largest {
        // Intersecting the passing tests costs about as much as looking at one tuple for each 16 words.
        work += cleared.len() * (singles.len() / size + size * passing.all.len() / 16);
        let is_too_many = size > 2 && (work > MOST_TUPLES || cleared.len() == MOST_KEPT);
        if cleared.is_empty() || is_too_many || (size > usual && bits::is_empty(&unexplained)) {
            break;
        }
        let mut next = Vec::new();
        for prefix in &cleared {
            let failures = failing.of_all(prefix);
            let passes = passing.of_all(prefix);
            let later = singles.partition_point(|&value| {
                prefix.last().is_some_and(|&last| values[value].0 <= values[last as usize].0)
            });
            for &last in singles[later..]
                .iter()
                .filter(|&&value| bits::overlap(&failures, &failing.by_value[value]))
            {
                let tuple: Positions = prefix.iter().copied().chain([last as u32]).collect();
                let is_cleared_without = |member: usize| {
                    let mut part = tuple.clone();
                    part.remove(member);
                    cleared.binary_search(&part).is_ok()
                };
                if bits::overlap(&passes, &passing.by_value[last]) {
                    let may_grow =
                        size < usual || (size < largest && !bits::is_empty(&unexplained));
                    if may_grow && next.len() < MOST_KEPT {
                        next.push(tuple);
                    }
                } else if (0..prefix.len()).all(is_cleared_without) {
                    bits::subtract(&mut unexplained, &failing.of_all(&tuple));
                    found.insert(tuple);
                }
            }
        }
        cleared = next;
    }
    found
}

/// A statement that is true of the tests in which the symptom would be right.
fn expects(model: &Model, (output, behaviour): Symptom) -> Expr {
    let allows = |expected: &tcsat_model::Expectation| {
        expected.behaviours().iter().any(|allowed| allowed == behaviour)
    };
    model.output_where(output, |expected| allows(expected).then(|| Expr::constant(true)))
}

/// For each of the first `count` suspects, a new test that holds it and as few others as it can,
/// and that could not hide the failure.
pub fn follow_up(
    model: &Model,
    suspects: &[Suspect],
    count: usize,
    earlier: &[Judged],
    options: &Options,
) -> Result<Vec<Test>, Error> {
    let tuples: Vec<Tuple> = suspects
        .iter()
        .take(MOST_AVOIDED.max(count))
        .map(|suspect| suspect.tuple.clone())
        .collect();
    let hiding = |suspect: &Suspect| {
        Expr::Any(
            symptoms(model, &earlier[suspect.failures[0]])
                .into_iter()
                .map(|symptom| expects(model, symptom))
                .collect(),
        )
    };
    let unwanted: Vec<Expr> = suspects.iter().take(count).map(hiding).collect();
    let mut tests = check::isolate(model, &tuples, &unwanted, options)?;
    let ran = earlier.iter().filter(|judged| judged.steps[0].ran);
    let mut seen: FxHashSet<_> = ran.map(|judged| judged.planned.cells.clone()).collect();
    tests.retain(|test| seen.insert(test.cells.clone()));
    Ok(tests)
}
