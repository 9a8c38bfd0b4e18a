//! Making a complete suite smaller while proving how small it could be.
//!
//! A fixed number of seeded workers each spend a counted amount of work, then meet and share the
//! best suite. So the result depends on neither the clock nor the number of threads.

mod counters;
mod fold;
mod kernels;
mod ledger;
mod scoring;
mod search;
mod state;
mod tally;
mod weights;

use rayon::prelude::*;
use tcsat_encoder::{Row, bits};
use tcsat_solver::{Oracle, Stop, Stopped};

pub use self::kernels::Kernels;
use self::ledger::Ledger;
use self::search::{STYLES, Search};
use self::state::State;
pub use self::tally::{Method, Tally};
use crate::bound::Bounder;
use crate::problem::Problem;
use crate::random::Random;
use crate::{Effort, Options, Progress};

/// Work is counted in rough nanoseconds of one core, and tends to take a little longer.
const NORMAL_WORK: u64 = 600_000_000;
const BEST_FACTOR: u64 = 50;
/// While the suite keeps shrinking, the search may go on for this many times its budget.
const LONGEST_OVERTIME: u64 = 4;
/// Work without a smaller suite after which a search gives up, for each tuple of its problem.
const PATIENCE_PER_TUPLE: u64 = 100_000;
const FIRST_ROUND: u64 = 500_000;
const LONGEST_ROUND: u64 = 100_000_000;

/// Drops, from the last on, each test that covers nothing alone.
pub fn without_redundant(
    problem: &Problem,
    rows: Vec<Row>,
    stop: &Stop,
) -> Result<Vec<Row>, Stopped> {
    let mut ledger = Ledger::new(problem, rows, Method::quickest, stop)?;

    for test in (problem.frozen.len()..ledger.capacity()).rev() {
        stop.check()?;
        if (0..problem.layout().param_count()).all(|param| ledger.losses(param)[test] == 0) {
            ledger.drop_test(test);
        }
    }
    Ok(bits::members(ledger.kept()).map(|test| ledger.rows[test].clone()).collect())
}

pub struct Shrunk {
    pub rows: Vec<Row>,
    pub lower_bound: usize,
}

/// Shrinks each problem's complete suite. A stop ends it early, with the best so far.
pub fn shrink(
    suites: Vec<(&Problem, Oracle, Vec<Row>)>,
    options: &Options,
    random: &mut Random,
) -> Result<Vec<Shrunk>, Stopped> {
    let factor = match options.effort {
        Effort::Fast => Some(0),
        Effort::Normal => Some(1),
        Effort::Best => Some(BEST_FACTOR),
        Effort::UntilStopped => None,
    };
    let mut teams: Vec<Team> = suites
        .into_iter()
        .map(|(problem, oracle, rows)| Team::new(problem, oracle, rows, random.fork()))
        .collect();
    let (mut spent, mut last_gain) = (0, 0);
    'rounds: loop {
        let mut is_anyone_busy = false;
        for index in 0..teams.len() {
            let tests = teams.iter().map(Team::size).sum();
            options.report(Progress::Shrinking {
                tests,
                lower_bound: teams.iter().map(|team| team.lower_bound).sum(),
            });
            let team = &mut teams[index];
            let is_in_budget = factor.is_none_or(|factor| {
                let budget = factor * NORMAL_WORK;
                let is_in_overtime =
                    spent < LONGEST_OVERTIME * budget && spent - last_gain < budget / 8;
                (spent < budget || is_in_overtime) && team.is_worth_a_round(factor)
            });
            if is_in_budget && team.size() > team.lower_bound {
                is_anyone_busy = true;
                let before = team.size();
                let Ok(work) = team.round() else { break 'rounds };
                spent += work;
                if team.size() < before {
                    last_gain = spent;
                }
            }
        }
        if !is_anyone_busy {
            break;
        }
    }
    teams.into_iter().map(Team::finish).collect()
}

/// The workers on one problem.
struct Team<'p> {
    problem: &'p Problem,
    oracle: Oracle,
    random: Random,
    /// The first suite, until there are workers.
    first: Vec<Row>,
    workers: Vec<Search<'p>>,
    bounder: Bounder<'p>,
    lower_bound: usize,
    spent: u64,
    last_gain: u64,
}

impl<'p> Team<'p> {
    fn new(problem: &'p Problem, oracle: Oracle, first: Vec<Row>, mut random: Random) -> Self {
        let bounder = Bounder::new(problem, oracle.fork(), &first, random.fork());
        Self {
            problem,
            oracle,
            random,
            first,
            workers: Vec::new(),
            lower_bound: bounder.lower_bound(),
            bounder,
            spent: 0,
            last_gain: 0,
        }
    }

    fn leader(&self) -> Option<&Search<'p>> {
        self.workers.iter().min_by_key(|worker| worker.state.best_size())
    }

    fn size(&self) -> usize {
        self.leader().map_or(self.first.len(), |leader| leader.state.best_size())
    }

    fn is_worth_a_round(&self, factor: u64) -> bool {
        let patience = self.problem.tuple_count().saturating_mul(factor * PATIENCE_PER_TUPLE);
        let can_start = || {
            Ledger::start_work(self.problem, self.first.len())
                <= LONGEST_OVERTIME * factor * NORMAL_WORK
        };
        self.spent - self.last_gain < patience && (!self.workers.is_empty() || can_start())
    }

    /// Returns the work that each worker spent.
    fn round(&mut self) -> Result<u64, Stopped> {
        if self.workers.is_empty() {
            let state = State::new(self.problem, self.first.clone(), self.oracle.stop())?;
            let worker = |style| {
                Search::new(
                    self.problem,
                    state.clone(),
                    style,
                    self.oracle.fork(),
                    self.random.fork(),
                )
            };
            self.workers = STYLES.map(worker).into();
        }
        let budget = (self.spent / 4).clamp(FIRST_ROUND, LONGEST_ROUND);
        let (before, enough) = (self.size(), self.lower_bound);

        // Once shrinking has slowed, the last worker gives some of its rounds to the bound.
        let is_stuck = self.spent - self.last_gain > self.last_gain / 2;
        let bound_budget =
            if is_stuck && self.bounder.is_worth_more(self.spent, before) { budget } else { 0 };
        let best =
            if bound_budget > 0 { self.leader().map(|leader| leader.state.best()) } else { None };
        let (last, others) = self.workers.split_last_mut().expect("there are workers");
        let bounder = &mut self.bounder;
        let (searched, bounded) = rayon::join(
            || others.par_iter_mut().try_for_each(|worker| worker.run(budget, enough)),
            || {
                let smaller =
                    best.map(|best| bounder.run(&best, bound_budget)).transpose()?.flatten();
                if let Some(rows) = smaller {
                    last.state = State::new(self.problem, rows, self.oracle.stop())?;
                }
                last.run(budget - bound_budget, bounder.lower_bound())
            },
        );
        self.lower_bound = self.bounder.lower_bound();
        searched.and(bounded)?;

        self.spent += budget;
        if self.size() < before {
            self.last_gain = self.spent;
            self.share_the_best();
        }
        Ok(budget)
    }

    fn share_the_best(&mut self) {
        let size = self.size();
        if self.workers.iter().any(|worker| worker.state.best_size() > size)
            && let Some(best) = self.leader().map(|leader| leader.state.clone())
        {
            let behind = self.workers.iter_mut().filter(|worker| worker.state.best_size() > size);
            behind.for_each(|worker| worker.state = best.clone());
        }
    }

    fn finish(mut self) -> Result<Shrunk, Stopped> {
        let best = self.leader().map(|leader| leader.state.best());
        let rows = weights::apply(self.problem, best.unwrap_or(self.first), &mut self.random)?;
        Ok(Shrunk { rows, lower_bound: self.lower_bound })
    }
}
