//! Making a complete suite smaller while proving how small it could be.
//!
//! A fixed number of seeded workers each spend a counted amount of work, then meet and share the
//! best suite. So the result depends on neither the clock nor the number of threads. Only where
//! the clock decides anyway does each thread get a worker, and the clock end its rounds.

mod counters;
mod fold;
mod kernels;
mod ledger;
mod scoring;
mod search;
mod state;
mod tally;
mod team;
mod weights;

use rayon::prelude::*;
use tcsat_encoder::{Row, bits};
use tcsat_solver::{Oracle, Stop, Stopped};

pub use self::kernels::Kernels;
use self::ledger::Ledger;

pub use self::tally::{Method, Tally};
use self::team::{Pace, Team};
use crate::bound::Evidence;
use crate::problem::Problem;
use crate::random::Random;
use crate::{Effort, Options, Progress};

/// Work is counted in rough nanoseconds of one core, and tends to take a little longer.
const NORMAL_WORK: u64 = 600_000_000;
/// Large problems get more, as each step takes longer there.
const WORK_PER_TUPLE: u64 = 40;
/// Where rules tie more parameters together, most steps need mending, and the search gets more.
const FEW_TIED: usize = 50;
const TIED_WORK_PER_CELL: u64 = 600;
const TIED_WORK_PAST_PAIRS: u64 = 5_000_000_000;
const MOST_NORMAL_WORK: u64 = 24_000_000_000;
const WORKERS: usize = 2;
const BEST_FACTOR: u64 = 50;
/// While the suite keeps shrinking, the search may go on for this many times its budget.
const LONGEST_OVERTIME: u64 = 4;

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
    /// They are those that were given.
    pub is_untouched: bool,
    pub evidence: Evidence,
}

fn wanted_work(problem: &Problem, tests: usize) -> u64 {
    let cells = (tests * problem.layout().param_count()) as u64;
    let mending = match problem.layers.iter().any(|layer| layer.strength > 2) {
        _ if problem.most_tied() <= FEW_TIED => 0,
        true => TIED_WORK_PAST_PAIRS,
        false => cells * TIED_WORK_PER_CELL,
    };
    problem.tuple_count().saturating_mul(WORK_PER_TUPLE).max(mending)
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
    let (workers, pace) = match factor {
        Some(_) => (WORKERS, Pace::Work),
        None => (WORKERS.max(rayon::current_num_threads()), Pace::Clock),
    };
    let wanted = suites.iter().map(|(problem, _, rows)| wanted_work(problem, rows.len()));
    let normal = wanted.fold(0, u64::saturating_add).clamp(NORMAL_WORK, MOST_NORMAL_WORK);
    let longest = (LONGEST_OVERTIME * normal).min(MOST_NORMAL_WORK);
    let team = |(problem, oracle, rows)| Team::new(problem, oracle, rows, workers, random.fork());
    let mut teams: Vec<Team> = suites.into_iter().map(team).collect();

    let (mut spent, mut last_gain, mut last_size) = (0, 0, usize::MAX);
    loop {
        let tests = teams.iter().map(Team::size).sum();
        options.report(Progress::Shrinking {
            tests,
            lower_bound: teams.iter().map(Team::lower_bound).sum(),
        });
        if tests < last_size {
            (last_gain, last_size) = (spent, tests);
        }
        let is_in_budget = |team: &Team| {
            factor.is_none_or(|factor| {
                let (budget, longest) = (factor * normal, factor * longest);
                let is_in_overtime = spent < longest && spent - last_gain < budget / 8;
                (spent < budget || is_in_overtime) && team.is_worth_a_round(factor, longest)
            })
        };
        let busy: Vec<&mut Team> =
            teams.iter_mut().filter(|team| team.can_gain() && is_in_budget(team)).collect();
        match busy.into_par_iter().map(|team| team.round(pace)).sum() {
            Ok(0u64) | Err(Stopped) => break,
            Ok(work) => spent += work,
        }
    }
    teams.into_iter().map(Team::finish).collect()
}
