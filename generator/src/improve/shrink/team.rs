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
use crate::plan::Reason;
use crate::problem::Problem;
use crate::run::Run;

/// The workers first meet after this much work. Later rounds grow with the work so far.
const FIRST_ROUND: u64 = 500_000;
const LONGEST_ROUND: u64 = 100_000_000;
/// Under a time limit, a worker looks this many times whether its round is over.
const SLICES: u64 = 8;
/// A worker that is behind copies the best state only after this many times the work of a copy.
const SEARCH_PER_COPY: u64 = 20;

/// What ends a worker's round.
#[derive(Clone, Copy)]
pub enum Pace {
    /// Counted work ends it, so that the result is the same everywhere.
    Work,
    /// The clock ends it, so that no worker waits for one whose work was underestimated.
    Clock,
}

impl Pace {
    /// Spends a round's budget. `slice` spends some work, and says whether there is more to do.
    fn spend(
        self,
        budget: u64,

        mut slice: impl FnMut(u64) -> Result<bool, Stopped>,
    ) -> Result<(), Stopped> {
        match self {
            Self::Work => slice(budget).map(drop),
            Self::Clock => {
                let end = Instant::now() + Duration::from_nanos(budget);
                while slice(budget / SLICES)? && Instant::now() < end {}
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
    /// The workers are started in the first round, as their tables take time to fill.
    workers: Vec<Search<'p>>,
    bounder: Bounder<'p>,
    /// The work that each worker has had.
    spent: u64,
    /// The work that had been spent when the suite last shrank.
    last_gain: u64,
    /// The work that had been spent when the best state was last handed on.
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
        let worker_count = worker_count
            .min(problem.thresholds.shrink.most_bytes / (1 + State::bytes(problem, first.len())));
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

    pub fn has_searched(&self) -> bool {
        !self.workers.is_empty()
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    pub fn spent_on_bound(&self) -> u64 {
        self.bounder.spent
    }

    /// Says why another round is not worth it, or returns `None` if it is. The team's patience is
    /// `factor` times the normal one, or endless. `most_work` is the most that the search may take.
    pub fn reason_to_end(&self, factor: Option<u64>, most_work: u64) -> Option<Reason> {
        if self.size() <= self.lower_bound() {
            return Some(Reason::Minimal);
        }
        if self.worker_count == 0 {
            return Some(Reason::OutOfMemory);
        }
        if !self.has_searched() && Ledger::start_work(self.problem, self.first.len()) > most_work {
            return Some(Reason::OutOfWork);
        }
        let patience_per_tuple = factor? * self.problem.thresholds.effort.patience_per_tuple;
        let patience = self.problem.tuple_count().saturating_mul(patience_per_tuple);
        (self.spent - self.last_gain >= patience).then_some(Reason::OutOfPatience)
    }

    fn start_workers(&mut self) -> Result<(), Stopped> {
        let state = State::new(self.problem, self.first.clone(), self.oracle.stop())?;
        for (position, state) in std::iter::repeat_n(state, self.worker_count).enumerate() {
            let style = Style::of_worker(position);
            let oracle = self.oracle.fork();
            self.workers.push(Search::new(self.problem, state, style, oracle, self.random.fork()));
        }
        Ok(())
    }

    /// Lets all workers search for a while, and returns the work that each spent.
    pub fn round(&mut self, pace: Pace) -> Result<u64, Stopped> {
        if !self.has_searched() {
            self.start_workers()?;
        }

        // A round is a quarter of the work so far, so that meetings are frequent only while gains are.
        let budget = (self.spent / 4).clamp(FIRST_ROUND, LONGEST_ROUND);
        let before = self.size();
        let enough = self.lower_bound();

        let suite_to_bound = self
            .leader()
            .filter(|_| self.is_the_bounds_turn(pace))
            .map(|leader| leader.state.best());
        let (last, others) = self.workers.split_last_mut().expect("there are workers");
        let search = |worker: &mut Search| {
            pace.spend(budget, |work| {
                worker.run(work, enough)?;
                Ok(worker.state.best_size() > enough)
            })
        };
        let search_or_bound = || {
            let Some(best) = suite_to_bound else { return search(last) };
            pace.spend(budget, |work| match self.bounder.run(&best, work)? {
                Some(minimal_suite) => {
                    last.state = State::new(self.problem, minimal_suite, self.oracle.stop())?;
                    Ok(false)
                }
                None => Ok(self.bounder.lower_bound() < best.len()),
            })
        };
        let (searched, bounded) =
            rayon::join(|| others.par_iter_mut().try_for_each(search), search_or_bound);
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
        let has_had_less_than_half = 2 * self.bounder.spent < self.spent;
        (is_stuck || (self.problem.is_pairwise() && has_had_less_than_half))
            && self.bounder.is_worth_more(self.spent, self.size(), matches!(pace, Pace::Clock))
    }

    /// Hands the best state to the workers that are behind, unless they have only just had one.
    fn share_the_best(&mut self) {
        let size = self.size();
        let (ahead, mut behind): (Vec<_>, Vec<_>) = self
            .workers
            .iter_mut()
            .map(|worker| &mut worker.state)
            .partition(|state| state.best_size() == size);
        let least_wait = SEARCH_PER_COPY * ahead[0].copy_work();
        if !behind.is_empty() && self.spent - self.last_copy >= least_wait {
            behind.par_iter_mut().for_each(|state| state.clone_from(ahead[0]));
            self.last_copy = self.spent;
        }
    }

    pub fn finish(mut self, run: &Run) -> Result<Shrunk, Stopped> {
        let has_searched = self.has_searched();
        let mut rows = self.take_best();
        let is_rebalanced = balance::apply(self.problem, &mut rows, run, &mut self.random)?;
        let is_untouched = !has_searched && !is_rebalanced;
        Ok(Shrunk { rows, is_untouched, evidence: self.bounder.evidence })
    }
}
