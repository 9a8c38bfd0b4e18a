//! The combinations that could explain the failures: those that a failing test holds, and no
//! passing one.
//!
//! A passing test can hide a fault: it holds an invalid value that stops the system early, or it
//! rightly gives the very behaviour that is wrong elsewhere. So tuples that only such tests clear
//! stay suspects, of a second rank.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;
use tcsat_encoder::bits;
use tcsat_generator::{Error, Options, Tuple, check};
use tcsat_model::{Cells, Expr, Model, ParamId, Test, ValueId};

use crate::credit::known_values;
use crate::{Fact, Judged, Verdict};

/// Tuples looked at, past which no larger ones than pairs are tried.
const MOST_TUPLES: usize = 30_000_000;
/// The same for the tuples of one size that are kept in memory.
const MOST_KEPT: usize = 1_000_000;
/// A follow-up test avoids this many of the other suspects.
const MOST_AVOIDED: usize = 500;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suspect {
    /// Each smaller part of it is in some passing test.
    pub tuple: Tuple,
    /// The positions of the failing tests that hold it.
    pub failures: Vec<usize>,
    /// Some test holds it and passed, but would have passed with the fault too.
    pub may_be_hidden: bool,
}

/// A set of tests.
type Set = Vec<u64>;
/// An output, and the known behaviour that it wrongly had.
type Symptom<'a> = (usize, &'a str);

fn symptoms<'a>(model: &Model, test: &'a Judged) -> BTreeSet<Symptom<'a>> {
    let symptom = |fact: &'a Fact| match fact {
        Fact::Output { output, observed, is_known: true, .. } => {
            Some((model.outputs.iter().position(|own| own.name == *output)?, observed.as_str()))
        }
        _ => None,
    };
    test.anomalies().filter_map(|anomaly| symptom(&anomaly.fact)).collect()
}

/// Those that explain most failures come first, and of those the smallest. Tuples larger than
/// `strength` are tried only while some failure has no explanation.
pub fn suspects(model: &Model, tests: &[Judged], strength: usize) -> Vec<Suspect> {
    let set = |is_member: &dyn Fn(usize) -> bool| {
        bits::from_members(tests.len(), (0..tests.len()).filter(|&at| is_member(at)))
    };
    let failing = set(&|at| tests[at].failed());
    let passing = set(&|at| tests[at].verdict() <= Verdict::Modified && !tests[at].has_unchecked);
    if bits::is_empty(&failing) {
        return Vec::new();
    }
    let ran: Vec<Test> = tests.iter().map(known_values).collect();
    let singles = model
        .values()
        .map(|(param, value, _)| ((param, value), set(&|at| ran[at].cell(param) == Some(value))));
    let evidence = Evidence { singles: singles.collect(), all: set(&|_| true) };

    let mut kinds: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for test in bits::members(&failing) {
        kinds
            .entry((symptoms(model, &tests[test]), model.invalid_parameter(&ran[test])))
            .or_default()
            .push(test);
    }
    let mut found = evidence.search(&failing, &passing, strength, strength);
    let expected: Vec<_> = tests.iter().map(|test| model.expectations(&test.adapted())).collect();
    for ((symptoms, invalid), members) in kinds {
        let allows = |at: usize, &(output, wrong): &Symptom| {
            expected[at][output].behaviours().iter().any(|own| own == wrong)
        };
        let could_hide = |at: usize| {
            model.invalid_parameter(&ran[at]).is_some_and(|own| Some(own) != invalid)
                || (!symptoms.is_empty() && symptoms.iter().all(|symptom| allows(at, symptom)))
        };
        let telling = set(&|at| bits::contains(&passing, at) && !could_hide(at));
        found.extend(evidence.search(
            &bits::from_members(tests.len(), members),
            &telling,
            strength,
            usize::MAX,
        ));
    }

    let suspect = |(tuple, holders): (Tuple, Set)| Suspect {
        tuple,
        failures: bits::members(&holders).filter(|&at| bits::contains(&failing, at)).collect(),
        may_be_hidden: bits::overlap(&holders, &passing),
    };
    let mut suspects: Vec<Suspect> = found.into_iter().map(suspect).collect();
    suspects.sort_by_key(|own| {
        (
            Reverse(own.failures.len()),
            own.tuple.len() > strength,
            own.may_be_hidden,
            own.tuple.len(),
        )
    });
    suspects
}

struct Evidence {
    /// Each value, with the tests that ran it.
    singles: Vec<((ParamId, ValueId), Set)>,
    all: Set,
}

impl Evidence {
    /// The smallest tuples that are in a failing test and in no passing one, each with its tests.
    /// Past the `usual` size, it goes on to the `largest` only for a failure that has none.
    fn search(
        &self,
        failing: &Set,
        passing: &Set,
        usual: usize,
        largest: usize,
    ) -> BTreeMap<Tuple, Set> {
        let singles: Vec<_> =
            self.singles.iter().filter(|(_, holders)| bits::overlap(holders, failing)).collect();
        let (mut found, mut unexplained, mut seen) = (BTreeMap::new(), failing.clone(), 0);
        // The tuples of the last size that are in both a failing and a passing test.
        let mut cleared: BTreeMap<Tuple, Set> = [(Vec::new(), self.all.clone())].into();
        for size in 1..=largest {
            seen += cleared.len() * singles.len() / size;
            let is_too_many = size > 2 && (seen > MOST_TUPLES || cleared.len() == MOST_KEPT);
            if cleared.is_empty() || is_too_many || (size > usual && bits::is_empty(&unexplained)) {
                break;
            }
            let mut next = BTreeMap::new();
            for (prefix, holders) in &cleared {
                let later = singles.partition_point(|((param, _), _)| {
                    prefix.last().is_some_and(|(last, _)| param <= last)
                });
                for (last, own) in &singles[later..] {
                    let mut both = holders.clone();
                    bits::intersect(&mut both, own);
                    if !bits::overlap(&both, failing) {
                        continue;
                    }
                    let tuple: Tuple = prefix.iter().chain([last]).copied().collect();
                    if bits::overlap(&both, passing) {
                        let may_grow =
                            size < usual || (size < largest && !bits::is_empty(&unexplained));
                        if may_grow && next.len() < MOST_KEPT {
                            next.insert(tuple, both);
                        }
                    } else if (0..prefix.len())
                        .all(|at| cleared.contains_key(&[&tuple[..at], &tuple[at + 1..]].concat()))
                    {
                        bits::subtract(&mut unexplained, &both);
                        found.insert(tuple, both);
                    }
                }
            }
            cleared = next;
        }
        found
    }
}

/// True of the tests in which the symptom would be right.
fn expects(model: &Model, (output, behaviour): Symptom) -> Expr {
    let allows = |expected: &tcsat_model::Expectation| {
        expected.behaviours().iter().any(|own| own == behaviour)
    };
    let (mut ways, mut overruling) = (Vec::new(), Vec::new());
    let assigned = model
        .assignments
        .iter()
        .rev()
        .filter_map(|own| Some((own.condition.clone().holds(), own.value_of(output)?)));
    for (condition, expected) in
        assigned.chain([(Expr::constant(true), &model.outputs[output].default)])
    {
        if allows(expected) {
            ways.push(condition.and(!Expr::Any(overruling.clone())));
        } else {
            overruling.push(condition);
        }
    }
    Expr::Any(ways)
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
