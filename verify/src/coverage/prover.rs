//! Deciding the feasibility of many tuples that share a prefix, with few solver calls.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use tcsat_encoder::{Choice, Encoding, bits};
use tcsat_model::ParamId;
use tcsat_solver::{Oracle, Stopped};

use super::Choices;
use crate::random::{Random, wishes};

/// Past this many witnesses, looking through them costs more than finding another.
const MOST_WITNESSES: usize = 4096;

/// Decides tuples by propagation, by the valid tests that it has seen (its witnesses), and only
/// then by the solver.
pub struct Prover {
    oracle: Oracle,
    encoding: Arc<Encoding>,
    /// A prover that knows only the tests without an invalid value. It is built on first need.
    all_valid: Option<Box<Self>>,
    /// The choices of each component, under the component's first parameter.
    components: FxHashMap<ParamId, Vec<u64>>,
    /// For each choice, the witnesses that hold it. Each witness proves all of its tuples.
    holders: Vec<Vec<u64>>,
    witnesses: usize,
    random: Random,
}

impl Prover {
    pub fn new(oracle: Oracle) -> Self {
        let encoding = Arc::clone(oracle.encoding());
        let choice_count = encoding.layout.choice_count();
        Self {
            components: FxHashMap::default(),
            holders: vec![Vec::new(); choice_count],
            oracle,
            encoding,
            all_valid: None,
            witnesses: 0,
            random: Random::new(0),
        }
    }

    pub(super) fn encoding(&self) -> &Encoding {
        &self.encoding
    }

    pub fn check_stop(&self) -> Result<(), Stopped> {
        self.oracle.stop().check()
    }

    /// Keeps the choices that some test holds together with `prefix`, which is feasible itself.
    pub fn keep_feasible(&mut self, prefix: &[Choice], choices: &mut [u64]) -> Result<(), Stopped> {
        self.oracle.propagator_mut().assume_only(prefix);
        bits::intersect(choices, self.oracle.propagator().possible());
        // Alone in its component, a choice that is not dead is feasible.
        let encoding = Arc::clone(&self.encoding);
        let component = |choice: Choice| encoding.component(encoding.layout.param(choice));
        let mut tied: Choices =
            prefix.iter().copied().filter(|&choice| component(choice).is_some()).collect();
        tied.sort_by_key(|&choice| component(choice));
        for in_component in tied.chunk_by(|&a, &b| component(a) == component(b)) {
            let root = component(in_component[0]);
            let members = self.components.entry(root.unwrap_or_default()).or_insert_with(|| {
                let choices =
                    encoding.layout.all_choices().filter(|&choice| component(choice) == root);
                bits::from_members(encoding.layout.choice_count(), choices.map(Choice::index))
            });
            let mut doubtful = members.clone();
            bits::intersect(&mut doubtful, choices);
            let mut part = Choices::from_slice(in_component);
            for index in bits::members(&doubtful) {
                part.push(Choice::new(index));
                if !self.is_feasible(&part)? {
                    bits::remove(choices, index);
                }
                part.pop();
            }
        }
        Ok(())
    }

    fn is_feasible(&mut self, tuple: &[Choice]) -> Result<bool, Stopped> {
        let holders = |word: usize| {
            tuple
                .iter()
                .fold(!0, |all, choice| all & self.holders[choice.index()].get(word).unwrap_or(&0))
        };
        if (0..bits::words_for(self.witnesses)).any(|word| holders(word) != 0) {
            return Ok(true);
        }
        if !self.oracle.propagator_mut().assume_only(tuple) {
            return Ok(false);
        }
        self.check_stop()?;
        if self.witnesses == MOST_WITNESSES {
            return Ok(self.oracle.witness(tuple)?.is_some());
        }
        // Varied witnesses prove more than the solver's favourite one.
        let preferred = wishes(&self.encoding.layout, &mut self.random);
        let Some(witness) = self.oracle.complete(tuple, &preferred)? else { return Ok(false) };
        for choice in witness {
            let holders = &mut self.holders[choice.index()];
            holders.resize(bits::words_for(self.witnesses + 1), 0);
            bits::insert(holders, self.witnesses);
        }
        self.witnesses += 1;
        Ok(true)
    }

    pub(super) fn is_feasible_without_invalid_values(
        &mut self,
        tuple: &[Choice],
    ) -> Result<bool, Stopped> {
        let prover = self.all_valid.get_or_insert_with(|| {
            let mut oracle = self.oracle.fork();
            for &choice in self.encoding.invalid_choices() {
                oracle.exclude(choice);
            }
            Box::new(Self::new(oracle))
        });
        prover.is_feasible(tuple)
    }
}
