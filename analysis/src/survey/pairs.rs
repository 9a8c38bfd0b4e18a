//! The state of each pair of values, by the rules that `verify` counts with.

use rustc_hash::FxHashMap;
use tcsat_encoder::bits::{self, Matrix};
use tcsat_encoder::{Choice, Encoding};
use tcsat_model::{Cause, Group, ParamId, Test, ValueId};
use tcsat_solver::{Assumption, Explanation, Oracle};
use tcsat_verify::coverage::{Credit, Meter, Prover, filled_choices, infeasible_tuples};
use tcsat_verify::feasibility::analyse;
use tcsat_verify::required::Required;
use tcsat_verify::{Context, Error, Prepared};

/// The most work for explaining excluded pairs, in rough nanoseconds.
const EXPLAINING_WORK: u64 = 1_500_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PairState {
    /// Holds the position of the first test that covers the pair.
    Covered(u32),
    Missing,
    NotRequired,
    /// Holds the position of the reason. The later pairs of a very large model get none.
    Excluded(Option<u32>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pairs {
    /// The state of each value with each value before it, in turn. Two values of one parameter are
    /// not required.
    pub states: Vec<PairState>,
    pub reasons: Vec<Explanation>,
}

/// Finds the state of each pair of these values, which must be in model order.
pub fn pairs(
    prepared: impl Into<Prepared>,
    values: &[(ParamId, ValueId)],
    tests: &[Test],
    context: impl Into<Context>,
) -> Result<Pairs, Error> {
    let context = &context.into();
    let Meter { encoding, required, ignored } = Meter::of(&prepared.into(), context)?;
    let layout = &encoding.layout;
    let choices: Vec<Choice> =
        values.iter().map(|&(param, value)| layout.choice(param, value)).collect();
    let oracle = analyse(&encoding, context)?;
    let Exclusions { positions, reasons } = Exclusions::among(&choices, &oracle, context)?;
    let holders = Holders::new(&encoding, tests);
    let mut prover = Prover::new(oracle);

    let mut states = Vec::new();
    for (position, &later) in choices.iter().enumerate() {
        for &earlier in &choices[..position] {
            let pair = [earlier, later];
            let params = pair.map(|choice| layout.param(choice));
            let invalid = pair.iter().filter(|&&choice| encoding.is_invalid(choice)).count();
            let is_within = |group: &Group| {
                group.strength > 1
                    && params.iter().all(|param| group.parameters.binary_search(param).is_ok())
            };
            let excluded =
                [[earlier; 2], [later; 2], pair].iter().find_map(|key| positions.get(key).copied());
            states.push(match excluded {
                _ if params[0] == params[1] => PairState::NotRequired,
                Some(reason) => PairState::Excluded(reason),
                None if invalid == 2 => PairState::Excluded(Some(ONE_INVALID_VALUE)),
                None if ignored.ignores(&pair) || !required.groups.iter().any(is_within) => {
                    PairState::NotRequired
                }
                None => match holders.first_covering(pair, &mut prover)? {
                    Some(test) => PairState::Covered(test),
                    None => PairState::Missing,
                },
            });
        }
    }
    Ok(Pairs { states, reasons })
}

struct Holders {
    /// The tests that hold each choice.
    by_choice: Matrix,
    all: Vec<u64>,
    /// The tests without an invalid value.
    plain: Vec<u64>,
}

impl Holders {
    fn new(encoding: &Encoding, tests: &[Test]) -> Self {
        let rows: Vec<_> = tests.iter().map(|test| filled_choices(encoding, test)).collect();
        let by_choice = encoding.layout.holders(&rows);
        let plain = (0..tests.len())
            .filter(|&test| encoding.model.invalid_parameter(&tests[test]).is_none());
        Self {
            by_choice,
            all: bits::from_members(tests.len(), 0..tests.len()),
            plain: bits::from_members(tests.len(), plain),
        }
    }

    /// The first test that covers a feasible pair.
    fn first_covering(&self, pair: [Choice; 2], prover: &mut Prover) -> Result<Option<u32>, Error> {
        let first = self.first(pair, &self.all);
        let first_plain = self.first(pair, &self.plain);
        // Where the two are the same test, the credit makes no difference and the solver is spared.
        if first == first_plain {
            return Ok(first);
        }
        Ok(match Credit::of(&pair, prover)? {
            Credit::AnyTest => first,
            Credit::PlainTests => first_plain,
        })
    }

    /// The first of the tests in `among` that holds the pair.
    fn first(&self, [a, b]: [Choice; 2], among: &[u64]) -> Option<u32> {
        let words = self.by_choice[a.index()].iter().zip(&self.by_choice[b.index()]).zip(among);
        let mut tests = words
            .enumerate()
            .flat_map(|(word, ((a, b), among))| bits::in_word(word, a & b & among));
        tests.next().map(|test| test as u32)
    }
}

/// The position, among the reasons, of the law that a test has at most one invalid value.
const ONE_INVALID_VALUE: u32 = 0;

struct Exclusions {
    /// The position of the reason for each excluded pair. A dead value is a pair with itself.
    positions: FxHashMap<[Choice; 2], Option<u32>>,
    reasons: Vec<Explanation>,
}

impl Exclusions {
    fn among(choices: &[Choice], oracle: &Oracle, context: &Context) -> Result<Self, Error> {
        let encoding = oracle.encoding();
        let mut parameters: Vec<ParamId> =
            choices.iter().map(|&choice| encoding.layout.param(choice)).collect();
        parameters.dedup();
        let strength = parameters.len().min(2);
        let required = Required {
            strength,
            groups: vec![Group { strength, parameters, only_adds: true }],
            smallest: 1,
        };
        let mut forbidden = infeasible_tuples(oracle, required)?;
        forbidden.retain(|tuple| tuple.iter().all(|choice| choices.binary_search(choice).is_ok()));

        let law = Explanation { rules: Vec::new(), laws: vec![Cause::OneInvalidValue] };
        let mut found = Self { positions: FxHashMap::default(), reasons: vec![law] };
        let mut explainer = context.explainer(encoding);
        let mut known = FxHashMap::default();
        for tuple in forbidden {
            let facts: Vec<_> = tuple.iter().map(|&choice| Assumption::Takes(choice)).collect();
            let has_time = explainer.work() < EXPLAINING_WORK;
            let reason = if has_time { explainer.explain(&facts)?.forbidden() } else { None };
            let position = reason.map(|reason| {
                *known.entry(reason).or_insert_with_key(|reason| {
                    found.reasons.push(reason.clone());
                    found.reasons.len() as u32 - 1
                })
            });
            found.positions.insert([tuple[0], tuple[tuple.len() - 1]], position);
        }
        Ok(found)
    }
}
