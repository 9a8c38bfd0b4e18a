//! Deciding the feasibility of many tuples that share a prefix, with few solver calls.

use std::sync::Arc;

use tcsat_encoder::{Choice, Encoding, bits};
use tcsat_solver::{Oracle, Stopped};

use crate::random::Random;
use crate::sample::wishes;

/// Past this many, looking through the witnesses costs more than finding another.
const MOST_WITNESSES: usize = 4096;

pub struct Prover {
    oracle: Oracle,
    encoding: Arc<Encoding>,
    /// Knows only tests without invalid values. Built on first need.
    all_valid: Option<Oracle>,
    constrained: Vec<u64>,
    /// For each choice, the witnesses that hold it. Each witness proves all of its tuples.
    holders: Vec<Vec<u64>>,
    witnesses: usize,
    random: Random,
}

impl Prover {
    pub fn new(oracle: Oracle) -> Self {
        let encoding = Arc::clone(oracle.encoding());
        let choice_count = encoding.layout.choice_count();
        let constrained = encoding.layout.all_choices().filter(|&c| encoding.is_constrained(c));
        Self {
            constrained: bits::from_members(choice_count, constrained.map(Choice::index)),
            holders: vec![Vec::new(); choice_count],
            oracle,
            encoding,
            all_valid: None,
            witnesses: 0,
            random: Random::new(0),
        }
    }

    pub fn check_stop(&self) -> Result<(), Stopped> {
        self.oracle.stop().check()
    }

    /// Keeps the choices that some test holds together with `prefix`, which is feasible itself.
    pub fn keep_feasible(&mut self, prefix: &[Choice], choices: &mut [u64]) -> Result<(), Stopped> {
        self.oracle.propagator.assume_only(prefix);
        bits::intersect(choices, self.oracle.propagator.possible());
        let mut part = Vec::new();
        for word in 0..choices.len() {
            for index in bits::in_word(word, choices[word] & self.constrained[word]) {
                let choice = Choice::new(index);
                let component =
                    |choice| self.encoding.component(self.encoding.layout.param(choice));
                part.clear();
                part.extend(prefix.iter().filter(|&&other| component(other) == component(choice)));
                part.push(choice);
                // Alone in its component, a choice that is not dead is feasible.
                if part.len() > 1 && !self.is_feasible(&part)? {
                    bits::remove(choices, index);
                }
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
        if !self.oracle.propagator.assume_only(tuple) {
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

    pub fn is_feasible_without_invalid_values(
        &mut self,
        tuple: &[Choice],
    ) -> Result<bool, Stopped> {
        let oracle = self.all_valid.get_or_insert_with(|| {
            let mut oracle = self.oracle.fork();
            self.encoding.invalid_choices().iter().for_each(|&choice| oracle.exclude(choice));
            oracle
        });
        Ok(oracle.witness(tuple)?.is_some())
    }
}
