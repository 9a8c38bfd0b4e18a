//! Local search for many tuples that exclude each other, and so need a test each.
//!
//! Candidates are the tuples that a small suite covers only once: if the suite is minimal and the
//! bound can show it, they are all that is needed. A candidate joins when it excludes every member,
//! and takes a member's place when it excludes all but that one.

use tcsat_encoder::bits::{self, Matrix};
use tcsat_encoder::{Choice, Row};
use tcsat_solver::{Oracle, Stopped};

use super::FrozenReach;
use crate::problem::{Choices, Problem, Purpose};
use crate::random::Random;
use crate::shrink::{Method, Tally};

const MOST_CANDIDATES: usize = 100_000;
/// Sweeping the suite for candidates may cost this much, in rough nanoseconds.
const MOST_SWEEP_WORK: u64 = 500_000_000;
/// Members that a candidate is not known to exclude, past which it gets no closer look.
const MOST_DOUBTS: usize = 3;
/// Literals in the CNF, up to which the solver settles what propagation leaves open.
const LARGEST_CNF_TO_SOLVE: usize = 3_000;

pub struct CliqueSearch<'p> {
    problem: &'p Problem,
    /// The likeliest first.
    candidates: Vec<Choices>,
    /// By seat.
    members: Vec<Option<Choices>>,
    seated: Vec<u64>,
    /// By choice: the seats whose member rules it out.
    ruled_out_by: Matrix,
    /// By choice: the tests of the suite that hold it.
    holders: Matrix,
    tries_since_growth: usize,
    tries: usize,
    work: u64,
}

impl<'p> CliqueSearch<'p> {
    /// Starts from `members`, which exclude each other. `None` when the problem is too large.
    pub fn new(
        problem: &'p Problem,
        suite: &[Row],
        members: Vec<Choices>,
        frozen: &FrozenReach,
        oracle: &mut Oracle,
        random: &mut Random,
    ) -> Result<Option<Self>, Stopped> {
        let choice_count = problem.layout().choice_count();
        let mut holders = Matrix::new(choice_count, suite.len());
        for (test, row) in suite.iter().enumerate() {
            row.iter().for_each(|choice| bits::insert(&mut holders[choice.index()], test));
        }
        let layers = || problem.layers.iter().filter(|layer| layer.purpose != Purpose::ChosenGoal);
        let method = |layer| Method::quickest(layer, suite.len());
        let mut work = layers()
            .map(|layer| method(layer).start_work(layer, suite.len()))
            .fold(0, u64::saturating_add);
        if work > MOST_SWEEP_WORK {
            return Ok(None);
        }

        // Values that few tests hold are hard to combine, so their tuples exclude most.
        let shares: Vec<f32> = (0..choice_count)
            .map(|choice| bits::count(&holders[choice]) as f32 / suite.len() as f32)
            .collect();
        let mut ranked: Vec<(f32, Choices)> = Vec::new();
        let keep_rarest = |ranked: &mut Vec<(f32, Choices)>| {
            ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
            ranked.truncate(MOST_CANDIDATES);
        };
        let mut threshold = f32::INFINITY;
        for layer in layers() {
            Tally::new(method(layer), layer, suite, oracle.stop(), |slots, test| {
                let tuple = layer.choices(slots);
                let noise = 1.0 + random.below(256) as f32 / 1024.0;
                let rarity =
                    noise * tuple.iter().map(|choice| shares[choice.index()]).product::<f32>();
                work += 30;
                if rarity < threshold
                    && test >= problem.frozen.len()
                    && !problem.ignores(layer, slots)
                    && !frozen.could_hold(&tuple)
                {
                    work += 150;
                    ranked.push((rarity, tuple));
                    if ranked.len() == 2 * MOST_CANDIDATES {
                        keep_rarest(&mut ranked);
                        threshold = ranked[MOST_CANDIDATES - 1].0;
                    }
                }
            })?;
        }
        keep_rarest(&mut ranked);
        let candidates = ranked.into_iter().map(|(_, tuple)| tuple).collect();

        let mut search = Self {
            problem,
            candidates,
            members: vec![None; suite.len()],
            seated: bits::empty(suite.len()),
            ruled_out_by: Matrix::new(choice_count, suite.len()),
            holders,
            tries_since_growth: 0,
            tries: 0,
            work,
        };
        members.into_iter().for_each(|member| search.seat(member, oracle));
        Ok(Some(search))
    }

    /// Whether every candidate has had many chances, so that new ones would do better.
    pub fn is_stale(&self) -> bool {
        self.tries > 50 * self.candidates.len().max(1000)
    }

    /// The largest set found, if it has more than `record` tuples.
    pub fn run(
        &mut self,
        mut record: usize,
        enough: usize,
        budget: u64,
        oracle: &mut Oracle,
        random: &mut Random,
    ) -> Result<Option<Vec<Choices>>, Stopped> {
        let mut best = None;
        let mut doubts = self.seated.clone();
        while self.work < budget && record < enough && !self.candidates.is_empty() {
            self.tries += 1;
            self.tries_since_growth += 1;
            if self.tries.is_multiple_of(256) {
                oracle.stop().check()?;
            }
            // One greedy pass in order, then random picks that favour the front.
            let is_first_pass = self.tries <= self.candidates.len();
            let reach = 1 + random.below(self.candidates.len());
            let candidate = self.candidates
                [if is_first_pass { self.tries - 1 } else { random.below(reach) }]
            .clone();
            doubts.copy_from_slice(&self.seated);
            candidate
                .iter()
                .for_each(|choice| bits::subtract(&mut doubts, &self.ruled_out_by[choice.index()]));
            self.work += 25 + 2 * doubts.len() as u64;

            // When growth has stalled, one candidate is let in at any cost, to get somewhere new.
            let is_forced = self.tries_since_growth > 20 * self.candidates.len();
            if bits::count(&doubts) > MOST_DOUBTS && !is_forced {
                continue;
            }
            let mut rivals = Vec::new();
            for seat in bits::members(&doubts) {
                if (rivals.len() < 2 || is_forced)
                    && self.may_share_a_test(&candidate, seat, oracle)?
                {
                    rivals.push(seat);
                }
            }
            if rivals.len() < 2 - usize::from(is_first_pass) || is_forced {
                if rivals.is_empty() || is_forced {
                    self.tries_since_growth = 0;
                }
                for seat in rivals {
                    self.members[seat] = None;
                    bits::remove(&mut self.seated, seat);
                }
                self.seat(candidate, oracle);
            }
            if bits::count(&self.seated) > record {
                record = bits::count(&self.seated);
                best = Some(self.members.iter().flatten().cloned().collect());
            }
            self.work += oracle.take_work();
        }
        self.work = self.work.saturating_sub(budget);
        Ok(best)
    }

    fn may_share_a_test(
        &mut self,
        candidate: &[Choice],
        seat: usize,
        oracle: &mut Oracle,
    ) -> Result<bool, Stopped> {
        let member = self.members[seat].iter().flatten();
        let both: Choices = candidate.iter().chain(member).copied().collect();
        self.work += 40 + (both.len() * self.holders.width()) as u64;
        let shared = |word: usize| {
            both.iter().fold(!0, |all, choice| all & self.holders[choice.index()][word])
        };
        if (0..self.holders.width()).any(|word| shared(word) != 0) {
            return Ok(true);
        }
        let encoding = &self.problem.encoding;
        if encoding.cnf.literal_count() <= LARGEST_CNF_TO_SOLVE {
            self.work += 10 * encoding.layout.param_count() as u64;
            return Ok(oracle.witness(&both)?.is_some());
        }
        Ok(oracle.propagator.assume_only(&both))
    }

    fn seat(&mut self, member: Choices, oracle: &mut Oracle) {
        let layout = self.problem.layout();
        let Some(seat) = self.members.iter().position(Option::is_none) else { return };
        oracle.propagator.assume_only(&member);
        for choice in layout.all_choices() {
            let change =
                if oracle.propagator.is_possible(choice) { bits::remove } else { bits::insert };
            change(&mut self.ruled_out_by[choice.index()], seat);
        }
        for &held in &member {
            let others = layout.choices(layout.param(held)).filter(|&other| other != held);
            others.for_each(|other| bits::insert(&mut self.ruled_out_by[other.index()], seat));
        }
        self.work += 50 + (3 * layout.choice_count() + seat) as u64;
        self.members[seat] = Some(member);
        bits::insert(&mut self.seated, seat);
    }
}
