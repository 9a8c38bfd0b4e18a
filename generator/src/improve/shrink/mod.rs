//! Making a complete suite smaller while proving how small it could be.
//!
//! A fixed number of seeded workers each spend a counted amount of work, then meet and share the
//! best suite. So the result depends on neither the clock nor the number of threads. Only where
//! the clock decides anyway does each thread get a worker, and the clock end its rounds.

mod balance;
mod ledger;
mod partial;
mod scoring;
mod search;
mod staged;
mod state;
mod team;

use rayon::prelude::*;
use tcsat_encoder::{Row, bits};
use tcsat_model::TestId;
use tcsat_solver::{Oracle, Stop, Stopped};
use tcsat_verify::random::Random;

pub use self::ledger::Ledger;
pub use self::partial::cover_most;
pub use self::scoring::Scorer;
pub use self::search::{Search, Style};
pub use self::state::State;
use self::team::{Pace, Team};
use crate::bound::Evidence;
use crate::problem::Problem;
use crate::problem::tally::Method;
use crate::run::{Progress, Run};
use crate::settings::shrink::{
    FEW_TIED, LONGEST_OVERTIME, MOST_NORMAL_WORK, NORMAL_WORK, TIED_WORK_PAST_PAIRS,
    TIED_WORK_PER_CELL, WORK_PER_TUPLE, WORKERS,
};

/// Drops, from the last on, each test that covers nothing alone.
pub fn without_redundant(
    problem: &Problem,
    rows: Vec<Row>,
    stop: &Stop,
) -> Result<Vec<Row>, Stopped> {
    needed_rows(problem, Ledger::new(problem, rows, Method::quickest, stop)?, stop)
}

fn needed_rows(problem: &Problem, mut ledger: Ledger, stop: &Stop) -> Result<Vec<Row>, Stopped> {
    for test in (problem.frozen.len()..ledger.capacity()).rev() {
        stop.check()?;
        if (0..problem.layout().param_count()).all(|param| ledger.losses(param)[test] == 0) {
            ledger.drop_test(TestId::new(test));
        }
    }
    Ok(bits::members(ledger.kept()).map(|test| ledger.rows[test].clone()).collect())
}

pub struct Shrunk {
    pub rows: Vec<Row>,
    /// Whether the rows are still those that were given.
    pub is_untouched: bool,
    pub evidence: Evidence,
}

/// The work that a problem asks for at the normal effort.
fn wanted_work(problem: &Problem, tests: usize) -> u64 {
    let cells = (tests * problem.layout().param_count()) as u64;
    let mending = match problem.layers.iter().any(|layer| layer.strength > 2) {
        _ if problem.most_tied() <= FEW_TIED => 0,
        true => TIED_WORK_PAST_PAIRS,
        false => cells * TIED_WORK_PER_CELL,
    };
    problem.tuple_count().saturating_mul(WORK_PER_TUPLE).max(mending)
}

/// How many workers search, and what ends their rounds.
fn staffing(run: &Run) -> (usize, Pace) {
    match run.effort.factor() {
        Some(_) => (WORKERS, Pace::Work),
        None => (WORKERS.max(rayon::current_num_threads()), Pace::Clock),
    }
}

/// Shrinks each problem's complete suite. A stop ends it early, with the best so far.
pub fn shrink(
    mut suites: Vec<(&Problem, Oracle, Vec<Row>)>,
    run: &Run,
    random: &mut Random,
) -> Result<Vec<Shrunk>, Stopped> {
    let factor = run.effort.factor();
    let (workers, pace) = staffing(run);
    let wanted = suites.iter().map(|(problem, _, rows)| wanted_work(problem, rows.len()));
    let normal = wanted.fold(0, u64::saturating_add).clamp(NORMAL_WORK, MOST_NORMAL_WORK);
    let longest = (LONGEST_OVERTIME * normal).min(MOST_NORMAL_WORK);
    let mut is_staged = false;
    if let Some((problem, oracle, rows)) = suites.first_mut()
        && let Ok(Some(smaller)) = staged::smaller(problem, oracle, rows.len(), normal, run, random)
    {
        *rows = smaller;
        is_staged = true;
    }
    let team = |(problem, oracle, rows)| Team::new(problem, oracle, rows, workers, random.fork());
    let mut teams: Vec<Team> = suites.into_iter().map(team).collect();

    let mut spent = 0;
    let mut last_gain = 0;
    let mut last_size = usize::MAX;
    loop {
        let tests = teams.iter().map(Team::size).sum();
        run.report(Progress::Shrinking {
            tests,
            lower_bound: teams.iter().map(Team::lower_bound).sum(),
        });
        if tests < last_size {
            last_gain = spent;
            last_size = tests;
        }
        let is_in_budget = |team: &Team| {
            factor.is_none_or(|factor| {
                let budget = factor * normal;
                let longest = factor * longest;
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
    let finish = |team: Team| {
        team.finish(run)
            .map(|shrunk| Shrunk { is_untouched: shrunk.is_untouched && !is_staged, ..shrunk })
    };
    teams.into_iter().map(finish).collect()
}
