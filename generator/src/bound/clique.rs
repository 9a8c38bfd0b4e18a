//! Tabu search for many tuples that exclude each other, and so need a test each.
//!
//! A candidate's *rivals* are the members that may share a test with it. One without rivals joins,
//! one with a single rival takes its place, and now and then one with more is forced in.

use rustc_hash::FxHashSet;
use tcsat_encoder::bits;
use tcsat_solver::{Oracle, Stopped};
use tcsat_verify::random::Random;

use super::graph::Graph;
use crate::problem::{Choices, Problem};
use crate::work;

/// A tuple that leaves the set stays out for at least this many steps.
const TABU: usize = 7;
/// One step in this many looks at a candidate that has two or three rivals in the set.
const PROBE_ODDS: usize = 4;
/// One such candidate in this many is let in, though all its rivals must leave.
const FORCE_ODDS: usize = 16;
/// The search starts afresh after this many steps without growth, and two for each member.
const PATIENCE: usize = 500;

pub struct CliqueSearch<'p> {
    graph: Graph<'p>,
    members: Vec<u64>,
    size: usize,
    /// Each candidate's number of rivals, as a bit-sliced counter: one set for each binary digit.
    rivals: Vec<Vec<u64>>,
    /// The first step at which each candidate may come back.
    returns_at: Vec<usize>,
    best: Vec<usize>,
    step: usize,
    /// The largest size since the last fresh start.
    peak_size: usize,
    /// The step that reached that size.
    peak_step: usize,
    restarts: usize,
}

impl<'p> CliqueSearch<'p> {
    /// Starts from `members`, which exclude each other.
    pub fn new(
        problem: &'p Problem,
        members: &[Choices],
        candidates: Vec<Choices>,
        oracle: &mut Oracle,
    ) -> Result<Self, Stopped> {
        let mut seen = FxHashSet::default();
        let sorted = |mut tuple: Choices| {
            tuple.sort_unstable();
            tuple
        };
        let tuples = members
            .iter()
            .cloned()
            .chain(candidates)
            .map(sorted)
            .filter(|tuple| seen.insert(tuple.clone()));
        let graph = Graph::new(problem, tuples.collect(), oracle)?;
        let count = graph.tuples.len();
        let mut search = Self {
            graph,
            members: bits::empty(count),
            size: 0,
            rivals: vec![bits::empty(count); 2],
            returns_at: vec![0; count],
            best: Vec::new(),
            step: 0,
            peak_size: 0,
            peak_step: 0,
            restarts: 0,
        };
        for member in 0..members.len() {
            search.admit(member, usize::MAX, oracle)?;
        }
        Ok(search)
    }

    pub fn tuples(&self) -> &[Choices] {
        &self.graph.tuples
    }

    pub fn best_size(&self) -> usize {
        self.best.len()
    }

    pub fn best(&self) -> Vec<Choices> {
        self.best.iter().map(|&member| self.graph.tuples[member].clone()).collect()
    }

    /// Searches until it has `enough` members or has spent `budget`, and returns what it spent.
    pub fn run(
        &mut self,
        enough: usize,
        budget: u64,
        oracle: &mut Oracle,
        random: &mut Random,
    ) -> Result<u64, Stopped> {
        while self.graph.work < budget && self.best.len() < enough {
            self.step += 1;
            if self.step.is_multiple_of(64) {
                oracle.stop().check()?;
            }
            let patience = PATIENCE + 2 * self.peak_size;
            if self.step > self.peak_step + patience {
                self.start_afresh(oracle, random)?;
            } else {
                self.advance(oracle, random)?;
            }
            if self.size > self.peak_size {
                self.peak_size = self.size;
                self.peak_step = self.step;
            }
            // An equal set takes over too, so that later starts are from somewhere new.
            if self.size > self.best.len() || (self.size == self.best.len() && random.one_in(64)) {
                self.best = bits::members(&self.members).collect();
            }
            self.graph.work += work::CLIQUE_STEP + oracle.take_work();
        }
        Ok(std::mem::take(&mut self.graph.work))
    }

    fn advance(&mut self, oracle: &mut Oracle, random: &mut Random) -> Result<(), Stopped> {
        let [none, one, few] = self.by_rivals();
        let free = || bits::members(&none).filter(|&candidate| self.may_enter(candidate));
        let strongest = if random.one_in(2) {
            free().max_by_key(|&candidate| self.graph.strengths[candidate])
        } else {
            self.any(&none, random)
        };
        if let Some(candidate) = strongest {
            return self.admit(candidate, 0, oracle);
        }
        let swap = self.any(&one, random);
        // A closer look may show that some of a candidate's rivals are none, so it is worth a probe.
        if let Some(candidate) = self.any(&few, random)
            && (swap.is_none() || random.one_in(PROBE_ODDS))
        {
            let most_leaving = if random.one_in(FORCE_ODDS) { 3 } else { 1 };
            return self.admit(candidate, most_leaving, oracle);
        }
        match swap {
            Some(candidate) => self.admit(candidate, 1, oracle),
            None => Ok(()),
        }
    }

    /// Starts again, by turns from the best set and from wherever a random candidate leads.
    fn start_afresh(&mut self, oracle: &mut Oracle, random: &mut Random) -> Result<(), Stopped> {
        self.restarts += 1;
        if self.restarts.is_multiple_of(2) {
            for member in self.best.clone() {
                self.admit(member, usize::MAX, oracle)?;
            }
        } else if !self.graph.tuples.is_empty() {
            self.admit(random.below(self.graph.tuples.len()), usize::MAX, oracle)?;
        }
        self.peak_size = self.size;
        self.peak_step = self.step;
        Ok(())
    }

    fn may_enter(&self, candidate: usize) -> bool {
        self.returns_at[candidate] <= self.step && !bits::contains(&self.members, candidate)
    }

    /// Returns three sets: the candidates with no rival, with one, and with two or three.
    fn by_rivals(&mut self) -> [Vec<u64>; 3] {
        let mut few = self.members.clone();
        for digit in &self.rivals[2..] {
            bits::unite(&mut few, digit);
        }
        for word in &mut few {
            *word = !*word;
        }
        if let Some(last) = few.last_mut() {
            *last &= !0 >> (63 - (self.graph.tuples.len() - 1) % 64);
        }
        let mut none = few.clone();
        bits::intersect(&mut few, &self.rivals[1]);
        bits::subtract(&mut none, &self.rivals[1]);
        let mut one = none.clone();
        bits::intersect(&mut one, &self.rivals[0]);
        bits::subtract(&mut none, &self.rivals[0]);
        self.graph.work += work::sorting_rivals(self.rivals.len(), few.len());
        [none, one, few]
    }

    /// Picks a member of the set that may enter. It looks from a random word and bit on.
    fn any(&self, set: &[u64], random: &mut Random) -> Option<usize> {
        let first = random.below(set.len());
        let turn = random.below(64);
        (first..set.len()).chain(0..first).filter(|&word| set[word] != 0).find_map(|word| {
            let turned = bits::in_word(0, set[word].rotate_right(turn as u32));
            turned
                .map(|bit| 64 * word + (bit + turn) % 64)
                .find(|&candidate| self.may_enter(candidate))
        })
    }

    /// Lets a candidate in, unless more than `most` members would have to leave.
    fn admit(&mut self, candidate: usize, most: usize, oracle: &mut Oracle) -> Result<(), Stopped> {
        if bits::contains(&self.members, candidate) {
            return Ok(());
        }
        let mut doubtful = self.members.clone();
        bits::intersect(&mut doubtful, self.graph.companions(candidate, oracle));
        let mut rivals = Vec::new();
        for member in bits::members(&doubtful) {
            // Past three rivals it stays out anyway, unless it is forced in.
            if rivals.len() < 4 && self.graph.separate(member, candidate, oracle)? {
                self.uncount(candidate);
            } else {
                rivals.push(member);
            }
            if rivals.len() > most {
                return Ok(());
            }
        }
        for rival in rivals {
            self.set::<false>(rival, oracle);
            self.returns_at[rival] = self.step + TABU + self.step % TABU;
        }
        self.set::<true>(candidate, oracle);
        Ok(())
    }

    /// Lowers a candidate's number of rivals by one.
    fn uncount(&mut self, candidate: usize) {
        for digit in &mut self.rivals {
            digit[candidate / 64] ^= 1 << (candidate % 64);
            if !bits::contains(digit, candidate) {
                break;
            }
        }
    }

    /// Lets a tuple join or leave, and counts it as a rival of all its companions, or no longer.
    fn set<const JOINS: bool>(&mut self, tuple: usize, oracle: &mut Oracle) {
        let change = if JOINS { bits::insert } else { bits::remove };
        change(&mut self.members, tuple);
        self.size = if JOINS { self.size + 1 } else { self.size - 1 };
        if self.size >> self.rivals.len() > 0 {
            self.rivals.push(vec![0; self.members.len()]);
        }
        let mut carry = self.graph.companions(tuple, oracle).to_vec();
        for digit in &mut self.rivals {
            for (word, carry) in digit.iter_mut().zip(&mut carry) {
                let carries_on = if JOINS { *word } else { !*word };
                *word ^= *carry;
                *carry &= carries_on;
            }
        }
        self.graph.work += work::counting_rivals(self.rivals.len(), carry.len());
    }
}
