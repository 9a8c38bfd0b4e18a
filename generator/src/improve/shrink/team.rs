//! The workers on one problem, who meet after each round.

use rayon::prelude::*;
use tcsat_encoder::Row;
use tcsat_solver::{Oracle, Stopped};
use tcsat_verify::random::Random;
use web_time::{Duration, Instant};

use super::ledger::Ledger;
use super::search::{Search, Style};
use super::state::State;
use super::{Shrunk, balance};
use crate::bound::Bounder;
use crate::problem::Problem;
use crate::run::Run;
use crate::settings::team::{
    FIRST_ROUND, LONGEST_ROUND, MOST_BYTES, PATIENCE_PER_TUPLE, SEARCH_PER_COPY,
    SLICES_IN_A_TIMED_ROUND,
};

/// What ends a worker's round.
#[derive(Clone, Copy)]
pub enum Pace {
    /// Counted work, so that the result is the same everywhere.
    Work,
    /// The clock, so that no worker waits for one whose work was underestimated.
    Clock,
}

impl Pace {
    /// `slice` spends some work, and says whether there is more to do.
    fn spend(
        self,
        budget: u64,
        mut slice: impl FnMut(u64) -> Result<bool, Stopped>,
    ) -> Result<(), Stopped> {
        match self {
            Self::Work => slice(budget).map(drop),
            Self::Clock => {
                let end = Instant::now() + Duration::from_nanos(budget);
                while slice(budget / SLICES_IN_A_TIMED_ROUND)? && Instant::now() < end {}
                Ok(())
            }
        }
    }
}

pub struct Team<'p> {
    problem: &'p Problem,
    oracle: Oracle,
    random: Random,
    first: Vec<Row>,
    worker_count: usize,
    workers: Vec<Search<'p>>,
    bounder: Bounder<'p>,
    spent: u64,
    last_gain: u64,
    last_copy: u64,
}

impl<'p> Team<'p> {
    pub fn new(
        problem: &'p Problem,
        oracle: Oracle,
        first: Vec<Row>,
        worker_count: usize,
        mut random: Random,
    ) -> Self {
        let bounder = Bounder::new(problem, oracle.fork(), &first, random.fork());
        let worker_count = worker_count.min(MOST_BYTES / (1 + State::bytes(problem, first.len())));
        Self {
            problem,
            oracle,
            random,
            first,
            worker_count,
            workers: Vec::new(),
            bounder,
            spent: 0,
            last_gain: 0,
            last_copy: 0,
        }
    }

    fn leader(&self) -> Option<&Search<'p>> {
        self.workers.iter().min_by_key(|worker| worker.state.best_size())
    }

    pub fn size(&self) -> usize {
        self.leader().map_or(self.first.len(), |leader| leader.state.best_size())
    }

    /// Takes the smallest suite so far. The team cannot search on after this.
    pub fn take_best(&mut self) -> Vec<Row> {
        match self.leader() {
            Some(leader) => leader.state.best(),
            None => std::mem::take(&mut self.first),
        }
    }

    pub fn lower_bound(&self) -> usize {
        self.bounder.lower_bound()
    }

    pub fn can_gain(&self) -> bool {
        self.size() > self.lower_bound() && self.worker_count > 0
    }

    /// `most_work` is the most that the whole search may take.
    pub fn is_worth_a_round(&self, factor: u64, most_work: u64) -> bool {
        let patience = self.problem.tuple_count().saturating_mul(factor * PATIENCE_PER_TUPLE);
        let can_start = || Ledger::start_work(self.problem, self.first.len()) <= most_work;
        self.spent - self.last_gain < patience && (!self.workers.is_empty() || can_start())
    }

    /// Returns the work that each worker spent.
    pub fn round(&mut self, pace: Pace) -> Result<u64, Stopped> {
        if self.workers.is_empty() {
            let state = State::new(self.problem, self.first.clone(), self.oracle.stop())?;
            let worker = |(position, state)| {
                Search::new(
                    self.problem,
                    state,
                    Style::of_worker(position),
                    self.oracle.fork(),
                    self.random.fork(),
                )
            };
            self.workers =
                std::iter::repeat_n(state, self.worker_count).enumerate().map(worker).collect();
        }
        let budget = (self.spent / 4).clamp(FIRST_ROUND, LONGEST_ROUND);
        let before = self.size();
        let enough = self.lower_bound();

        let best = self
            .leader()
            .filter(|_| self.is_the_bounds_turn(pace))
            .map(|leader| leader.state.best());
        let (last, others) = self.workers.split_last_mut().expect("there are workers");
        let search = |worker: &mut Search| {
            pace.spend(budget, |work| {
                worker.run(work, enough).map(|()| worker.state.best_size() > enough)
            })
        };
        let (searched, bounded) = rayon::join(
            || others.par_iter_mut().try_for_each(search),
            || {
                let Some(best) = best else { return search(last) };
                pace.spend(budget, |work| match self.bounder.run(&best, work)? {
                    Some(rows) => {
                        last.state = State::new(self.problem, rows, self.oracle.stop())?;
                        Ok(false)
                    }
                    None => Ok(self.bounder.lower_bound() < best.len()),
                })
            },
        );
        searched.and(bounded)?;

        self.spent += budget;
        if self.size() < before {
            self.last_gain = self.spent;
        }
        self.share_the_best();
        Ok(budget)
    }

    /// The last worker gives some of its rounds to the bound once shrinking has slowed, or for
    /// pairs from the start, as their bounds are often tight.
    fn is_the_bounds_turn(&self, pace: Pace) -> bool {
        let is_stuck = self.spent - self.last_gain > self.last_gain / 2;
        let is_pairwise = self.problem.layers.iter().all(|layer| layer.strength <= 2);
        (is_stuck || (is_pairwise && 2 * self.bounder.spent < self.spent))
            && self.bounder.is_worth_more(self.spent, self.size(), matches!(pace, Pace::Clock))
    }

    fn share_the_best(&mut self) {
        let size = self.size();
        let (ahead, mut behind): (Vec<_>, Vec<_>) = self
            .workers
            .iter_mut()
            .map(|worker| &mut worker.state)
            .partition(|state| state.best_size() == size);
        if !behind.is_empty()
            && self.spent - self.last_copy >= SEARCH_PER_COPY * ahead[0].copy_work()
        {
            behind.par_iter_mut().for_each(|state| state.clone_from(ahead[0]));
            self.last_copy = self.spent;
        }
    }

    pub fn finish(mut self, run: &Run) -> Result<Shrunk, Stopped> {
        let has_searched = !self.workers.is_empty();
        let mut rows = self.take_best();
        let is_rebalanced = balance::apply(self.problem, &mut rows, run, &mut self.random)?;
        let is_untouched = !has_searched && !is_rebalanced;
        Ok(Shrunk { rows, is_untouched, evidence: self.bounder.evidence })
    }
}
