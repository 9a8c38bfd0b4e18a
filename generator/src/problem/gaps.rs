//! The tuples of one layer that a growing suite leaves uncovered, found without a table of tuples.
//!
//! Prefixes are visited once each, in a scattered order. So whatever has been found so far is a
//! fair sample of all that is uncovered, and a test that covers much of it covers much of the rest.

use multiversion::multiversion;
use rayon::prelude::*;
use tcsat_encoder::Choice;
use tcsat_encoder::bits::{self, Matrix};
use tcsat_solver::{Oracle, Stopped};

use crate::problem::{Choices, Layer, Problem, Slot, Slots};

/// One thread looks at this many prefixes in one go.
const SHARE: usize = 512;
/// A sweep visits at most this many prefixes before it looks whether it has enough.
const LARGEST_BATCH: usize = 64 * SHARE;

pub struct Gaps<'p> {
    problem: &'p Problem,
    layer: &'p Layer,
    suite: Suite,
    /// For each slot, the lower slots that propagation allows beside it. It is `None` if no rule
    /// can tell.
    partners: Option<Matrix>,
    prefix_count: usize,
    /// Each visit is to the prefix whose rank is this much higher, modulo their number.
    stride: usize,
    visited: usize,
    /// The number of prefixes that are visited before the next look at what was found.
    batch: usize,
}

struct Suite {
    /// The set of slots of each test.
    tests: Vec<Vec<u64>>,
    /// The set of tests that hold each slot.
    holders: Vec<Vec<u64>>,
}

impl<'p> Gaps<'p> {
    pub fn new(
        problem: &'p Problem,
        layer: &'p Layer,
        oracle: &mut Oracle,
    ) -> Result<Self, Stopped> {
        let prefix_count = layer.prefix_count();
        // A stride near the golden section spreads any run of visits evenly.
        let stride = (prefix_count * 618 / 1000..)
            .find(|&stride| gcd(stride, prefix_count) == 1)
            .unwrap_or(1);
        let is_tied =
            layer.params().iter().any(|&param| problem.encoding.component(param).is_some());
        let partners =
            (is_tied && layer.strength > 2).then(|| partners(layer, oracle)).transpose()?;
        let suite = Suite { tests: Vec::new(), holders: vec![Vec::new(); layer.slot_count()] };
        Ok(Self { problem, layer, suite, partners, prefix_count, stride, visited: 0, batch: 16 })
    }

    pub fn add_test(&mut self, row: &[Choice]) {
        let Suite { tests, holders } = &mut self.suite;
        if tests.len().is_multiple_of(64) {
            for set in holders.iter_mut() {
                set.push(0);
            }
        }
        let slots = || self.layer.slots_of(row).map(|slot| slot as usize);
        for slot in slots() {
            bits::insert(&mut holders[slot], tests.len());
        }
        tests.push(bits::from_members(self.layer.slot_count(), slots()));
    }

    /// Returns the share of the prefixes that has been visited, from 0 to 1.
    pub fn share_seen(&self) -> f64 {
        self.visited as f64 / self.prefix_count as f64
    }

    /// Adds required, uncovered tuples that propagation does not refute, value after value, until
    /// `found` has `enough` of them or there are no more.
    pub fn find(
        &mut self,
        found: &mut Vec<Choice>,
        enough: usize,
        oracle: &mut Oracle,
    ) -> Result<(), Stopped> {
        let layer = self.layer;
        while found.len() < enough * layer.strength && self.visited < self.prefix_count {
            oracle.stop().check()?;
            let end = self.prefix_count.min(self.visited + self.batch);
            let starts: Vec<usize> = (self.visited..end).step_by(SHARE).collect();
            let open: Vec<_> = starts
                .par_iter()
                .map(|&start| open_prefixes(self, start..end.min(start + SHARE)))
                .collect();
            let before = found.len();
            for (prefix, lowest) in open.into_iter().flatten() {
                let choices: Choices = layer.choices(&prefix);
                if !oracle.propagator_mut().assume_only(&choices) {
                    continue;
                }
                for slot in bits::members(&lowest).map(|slot| slot as Slot) {
                    let is_ignored = || {
                        self.problem.ignores_some(layer)
                            && self.problem.ignores(layer, &[&[slot], &prefix[..]].concat())
                    };
                    if oracle.propagator().is_possible(layer.choice(slot)) && !is_ignored() {
                        found.extend(choices.iter().copied().chain([layer.choice(slot)]));
                    }
                }
            }
            // Batches grow once they yield little.
            if 8 * (found.len() - before) < enough * layer.strength {
                self.batch = LARGEST_BATCH.min(2 * self.batch);
            }
            self.visited = end;
        }
        Ok(())
    }
}

fn gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { gcd(b, a % b) }
}

fn partners(layer: &Layer, oracle: &mut Oracle) -> Result<Matrix, Stopped> {
    let mut partners = Matrix::new(layer.slot_count(), layer.slot_count());
    for slot in 0..layer.slot_count() {
        oracle.stop().check()?;
        oracle.propagator_mut().assume_only(&[layer.choice(slot as Slot)]);
        let allowed =
            (0..slot).filter(|&other| oracle.propagator().is_possible(layer.choice(other as Slot)));
        for other in allowed {
            bits::insert(&mut partners[slot], other);
        }
    }
    Ok(partners)
}

/// Visits some prefixes. It returns those that start an uncovered tuple, each with the set of
/// lowest values that complete one.
#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
fn open_prefixes(gaps: &Gaps, visits: std::ops::Range<usize>) -> Vec<(Slots, Vec<u64>)> {
    let Gaps { layer, suite, partners, .. } = gaps;
    let mut open = Vec::new();
    let mut wanted = Vec::new();
    let everyone = bits::from_members(suite.tests.len(), 0..suite.tests.len());
    'prefixes: for visit in visits {
        let rank = (visit as u128 * gaps.stride as u128 % gaps.prefix_count as u128) as usize;
        let prefix = layer.tuple_of_rank(rank, layer.strength - 1);
        let end = layer.slots_before(&prefix);
        wanted.clear();
        wanted.resize(bits::words_for(end), !0);
        let Some(last) = wanted.last_mut() else { continue };
        *last >>= 63 - (end - 1) % 64;
        for (position, &slot) in prefix.iter().enumerate() {
            let Some(partners) = partners else { break };
            let allowed = &partners[slot as usize];
            if !prefix[..position].iter().all(|&other| bits::contains(allowed, other as usize)) {
                continue 'prefixes;
            }
            bits::intersect(&mut wanted, allowed);
        }
        for (word, &all) in everyone.iter().enumerate() {
            let holding =
                prefix.iter().fold(all, |all, &slot| all & suite.holders[slot as usize][word]);
            for test in bits::in_word(word, holding) {
                bits::subtract(&mut wanted, &suite.tests[test]);
            }
            if bits::is_empty(&wanted) {
                continue 'prefixes;
            }
        }
        open.push((prefix, wanted.clone()));
    }
    open
}
