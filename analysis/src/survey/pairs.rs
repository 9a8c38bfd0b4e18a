//! The state of each pair of values, by the rules that `verify` counts with.

use rustc_hash::FxHashMap;
use tcsat_encoder::bits::{self, Matrix};
use tcsat_encoder::{Choice, Encoding};
use tcsat_model::{Cause, Group, ParamId, Test, ValueId};
use tcsat_solver::{Assumption, Explanation, Oracle};
use tcsat_verify::coverage::{Credit, Listing, Meter, Prover, filled_choices};
use tcsat_verify::feasibility::analyse;
use tcsat_verify::required::{Ignored, Required};
use tcsat_verify::{Context, Error, Prepared};

/// In rough nanoseconds.
const EXPLAINING_WORK: u64 = 1_500_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PairState {
    /// With the position of the first test that covers it.
    Covered(u32),
    Missing,
    NotRequired,
    /// With the position of its reason, but for the later ones of a very large model.
    Excluded(Option<u32>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pairs {
    /// Each value with each one before it, in turn. Two values of one parameter are not required.
    pub states: Vec<PairState>,
    pub reasons: Vec<Explanation>,
}

/// For these values, which are in model order.
pub fn pairs(
    prepared: impl Into<Prepared>,
    values: &[(ParamId, ValueId)],
    tests: &[Test],
    context: impl Into<Context>,
) -> Result<Pairs, Error> {
    let context = &context.into();
    let prepared = prepared.into();
    let model = prepared.model();
    let encoding = prepared.encoding(context)?;
    let layout = &encoding.layout;
    let (required, ignored) =
        (Required::new(model, context.strength)?, Ignored::new(model, layout));
    let choices: Vec<Choice> =
        values.iter().map(|&(param, value)| layout.choice(param, value)).collect();
    let oracle = analyse(&encoding, context)?;
    let Exclusions { positions, reasons } = Exclusions::among(&choices, &oracle, context)?;
    let (holders, mut prover) = (Holders::new(&encoding, tests), Prover::new(oracle));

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
                None => {
                    let (any, valid) =
                        (holders.first(pair, &holders.all), holders.first(pair, &holders.valid));
                    let counts_anywhere =
                        any == valid || Credit::of(&pair, &mut prover)? == Credit::AnyTest;
                    if counts_anywhere { any } else { valid }
                        .map_or(PairState::Missing, PairState::Covered)
                }
            });
        }
    }
    Ok(Pairs { states, reasons })
}

struct Holders {
    /// By choice: the tests that hold it.
    by_choice: Matrix,
    all: Vec<u64>,
    /// The tests without an invalid value.
    valid: Vec<u64>,
}

impl Holders {
    fn new(encoding: &Encoding, tests: &[Test]) -> Self {
        let rows: Vec<_> = tests.iter().map(|test| filled_choices(encoding, test)).collect();
        let by_choice = encoding.layout.holders(&rows);
        let valid =
            (0..tests.len()).filter(|&at| encoding.model.invalid_parameter(&tests[at]).is_none());
        let (all, valid) = (
            bits::from_members(tests.len(), 0..tests.len()),
            bits::from_members(tests.len(), valid),
        );
        Self { by_choice, all, valid }
    }

    fn first(&self, [a, b]: [Choice; 2], among: &[u64]) -> Option<u32> {
        let words = self.by_choice[a.index()].iter().zip(&self.by_choice[b.index()]).zip(among);
        let mut tests =
            words.enumerate().flat_map(|(at, ((a, b), among))| bits::in_word(at, a & b & among));
        tests.next().map(|test| test as u32)
    }
}

/// The position of that law among the reasons.
const ONE_INVALID_VALUE: u32 = 0;

struct Exclusions {
    /// By pair, or by a dead value given twice.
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
        let meter = Meter { encoding, required: &required, ignored: &Ignored::default() };
        let mut forbidden =
            meter.measure(&[] as &[tcsat_encoder::Row], oracle, Listing::Infeasible)?.listed;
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
