//! The tuples that are worth trying in a set that exclude each other.
//!
//! They are among those that a small suite covers only once: if the suite is minimal and the bound
//! can show it, it has one for each test.

use std::cmp::Reverse;

use tcsat_encoder::bits::{self, Matrix};
use tcsat_encoder::{Choice, Row};
use tcsat_solver::{Oracle, Stopped};
use tcsat_verify::random::Random;

use super::exclusion::{FrozenReach, ruled_out};
use crate::plan::Tracking;
use crate::problem::tally::Tally;
use crate::problem::{Choices, Problem, Purpose, Slot};
use crate::work;

/// A long suite gives this many candidates for each test.
const FOR_EACH_TEST: usize = 6;

pub struct Picker<'p> {
    problem: &'p Problem,
    /// For each choice, the others that propagation takes with it.
    implied: Vec<Vec<Choice>>,
    pub work: u64,
}

impl<'p> Picker<'p> {
    /// Estimates the work of finding the tuples that one test alone covers. It is `None` for a
    /// suite that is too long.
    pub fn sweep_work(problem: &Problem, tests: usize) -> Option<u64> {
        let sweeps = problem
            .binding_layers()
            .map(|layer| Tracking::quickest_for(problem, layer, tests, 0).start_work(layer, tests));
        (tests <= problem.thresholds.bound.most_candidates / 2)
            .then(|| sweeps.fold(0, u64::saturating_add))
    }

    pub fn new(problem: &'p Problem, oracle: &mut Oracle) -> Result<Self, Stopped> {
        let mut implied = vec![Vec::new(); problem.layout().choice_count()];
        for choice in
            problem.layout().all_choices().filter(|&choice| !problem.places(choice).is_empty())
        {
            oracle.stop().check()?;
            oracle.propagator_mut().assume_only(&[choice]);
            implied[choice.index()]
                .extend(oracle.propagator().taken_since(0).filter(|&other| other != choice));
        }
        Ok(Self { problem, implied, work: oracle.take_work() })
    }

    /// Picks the likeliest tuples of each test: those of rare values that exclude most of
    /// `members`.
    pub fn pick(
        &mut self,
        suite: &[Row],
        members: &[Choices],
        frozen: &FrozenReach,
        oracle: &mut Oracle,
        random: &mut Random,
    ) -> Result<Vec<Choices>, Stopped> {
        let problem = self.problem;
        let choice_count = problem.layout().choice_count();
        let holders = problem.layout().holders(suite);
        let shares: Vec<f32> = (0..choice_count)
            .map(|choice| bits::count(&holders[choice]) as f32 / suite.len() as f32)
            .collect();
        let strongest = self.strongest_choices(suite);
        let mut ruled_out_by = Matrix::new(choice_count, members.len());
        for (position, member) in members.iter().enumerate() {
            for choice in bits::members(&ruled_out(problem, member, oracle)) {
                bits::insert(&mut ruled_out_by[choice], position);
            }
        }
        // This counts the members that a tuple is not known to exclude.
        let doubts = |tuple: &[Choice]| {
            let excluded = |word: usize| {
                tuple.iter().fold(0, |any, choice| any | ruled_out_by[choice.index()][word])
            };
            members.len() as u32
                - (0..ruled_out_by.width()).map(|word| excluded(word).count_ones()).sum::<u32>()
        };

        let quotas = quotas(problem, suite.len(), members, &holders);
        let mut lists = vec![Shortlist::default(); suite.len()];
        self.work += Self::sweep_work(problem, suite.len()).unwrap_or(0) + oracle.take_work();
        for layer in problem.binding_layers() {
            let consider = |slots: &[Slot], test: usize| {
                self.work += work::SOLE_TUPLE;
                let is_strong =
                    |&slot: &Slot| bits::contains(&strongest[test], layer.choice(slot).index());
                let is_weak = layer.purpose == Purpose::Tuples && !slots.iter().all(is_strong);
                if test < problem.frozen.len() || is_weak {
                    return;
                }
                self.work += work::pricing(ruled_out_by.width());
                let tuple = layer.choices(slots);
                let noise = 1.0 + random.below(256) as f32 / 256.0;
                let rarity: f32 = tuple.iter().map(|choice| shares[choice.index()]).product();
                let cost = noise * rarity * (1.0 + doubts(&tuple) as f32).powi(2);
                if lists[test].would_take(cost)
                    && !problem.ignores(layer, slots)
                    && !frozen.could_hold(&tuple)
                {
                    lists[test].add(cost, tuple, quotas[test]);
                }
            };
            let tracking = Tracking::quickest_for(problem, layer, suite.len(), 0);
            Tally::new(problem, tracking, layer, suite, oracle.stop(), consider)?;
        }
        for (list, quota) in lists.iter_mut().zip(quotas) {
            list.trim(quota);
        }
        Ok(lists.into_iter().flat_map(|list| list.tuples).map(|(_, tuple)| tuple).collect())
    }

    /// Finds, for each test, the choices that no other of it implies. A tuple with an implied
    /// choice excludes no more than one with the choice that implies it.
    fn strongest_choices(&mut self, suite: &[Row]) -> Matrix {
        let layout = self.problem.layout();
        let strength = self.problem.binding_layers().map(|layer| layer.strength).max().unwrap_or(0);
        let mut order: Vec<Choice> = layout
            .all_choices()
            .filter(|&choice| !self.problem.places(choice).is_empty())
            .collect();
        order.sort_by_key(|choice| Reverse(self.implied[choice.index()].len()));
        let mut strongest = Matrix::new(suite.len(), layout.choice_count());
        for (test, row) in suite.iter().enumerate() {
            let mut open =
                bits::from_members(layout.choice_count(), row.iter().map(|choice| choice.index()));
            for choice in order.iter().map(|choice| choice.index()) {
                if bits::contains(&open, choice) {
                    bits::insert(&mut strongest[test], choice);
                    for other in &self.implied[choice] {
                        bits::remove(&mut open, other.index());
                    }
                    self.work += self.implied[choice].len() as u64;
                }
            }
            if bits::count(&strongest[test]) < strength {
                strongest[test].fill(!0);
            }
            self.work += work::strongest(row.len());
        }
        strongest
    }
}

/// Says how many candidates each test gives. A new member most likely comes from a test that holds
/// none, so those share a third of the candidates besides.
fn quotas(problem: &Problem, tests: usize, members: &[Choices], holders: &Matrix) -> Vec<usize> {
    let mut vacant = bits::from_members(tests, 0..tests);
    for member in members {
        let mut homes = vacant.clone();
        for choice in member {
            bits::intersect(&mut homes, &holders[choice.index()]);
        }
        bits::subtract(&mut vacant, &homes);
    }
    let thresholds = &problem.thresholds.bound;
    let total =
        (FOR_EACH_TEST * tests).max(thresholds.fewest_candidates).min(thresholds.most_candidates);
    let for_vacant = total / 3;
    let extra = for_vacant / bits::count(&vacant).max(1);
    let even = (total - for_vacant).div_ceil(tests);
    (0..tests).map(|test| even + if bits::contains(&vacant, test) { extra } else { 0 }).collect()
}

/// The cheapest tuples of a stream.
#[derive(Clone, Default)]
struct Shortlist {
    tuples: Vec<(f32, Choices)>,
    dearest: Option<f32>,
}

impl Shortlist {
    fn would_take(&self, cost: f32) -> bool {
        self.dearest.is_none_or(|dearest| cost < dearest)
    }

    fn add(&mut self, cost: f32, tuple: Choices, quota: usize) {
        self.tuples.push((cost, tuple));
        if self.tuples.len() == 2 * quota {
            self.trim(quota);
            self.dearest = self.tuples.last().map(|(cost, _)| *cost);
        }
    }

    fn trim(&mut self, quota: usize) {
        self.tuples.sort_by(|(left, _), (right, _)| left.total_cmp(right));
        self.tuples.truncate(quota);
    }
}
