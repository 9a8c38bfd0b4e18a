//! Making a complete suite smaller while proving how small it could be.
//!
//! A fixed number of seeded workers each spend a counted amount of work, then meet and share the
//! best suite. So the result depends on neither the clock nor the number of threads. Only where
//! the clock decides anyway does each thread get a worker, and the clock end its rounds.

mod allowance;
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

use self::allowance::{Allowance, staffing};
pub use self::ledger::Ledger;
pub use self::partial::cover_most;
pub use self::scoring::Scorer;
pub use self::search::{Search, Style};
pub use self::state::State;
use self::team::Team;
use crate::bound::Evidence;
use crate::plan::{Decision, Method, ProblemPlan, Reason, Tracking};
use crate::problem::Problem;
use crate::run::{Effort, Progress, Run};

/// Drops, from the last on, each test that covers nothing alone.
pub fn without_redundant(
    problem: &Problem,
    rows: Vec<Row>,
    stop: &Stop,
) -> Result<Vec<Row>, Stopped> {
    needed_rows(problem, Ledger::new(problem, rows, Tracking::quickest, stop)?, stop)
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

/// A problem with its first complete suite.
pub struct Start<'p> {
    pub problem: &'p Problem,
    pub oracle: Oracle,
    pub rows: Vec<Row>,
    pub plan: &'p mut ProblemPlan,
}

pub struct Shrunk {
    pub rows: Vec<Row>,
    /// Whether the rows are still those that were given.
    pub is_untouched: bool,
    pub evidence: Evidence,
}

/// Shrinks each problem's complete suite. A stop ends it early, with the best so far.
pub fn shrink(
    mut starts: Vec<Start>,
    run: &Run,
    random: &mut Random,
) -> Result<Vec<Shrunk>, Stopped> {
    let allowance =
        Allowance::new(starts.iter().map(|start| (start.problem, start.rows.len())), run);
    // Only the first problem can be large enough for stages: the others are one strength lower.
    let is_staged = starts
        .first_mut()
        .is_some_and(|start| staged::rebuild(start, allowance.normal, run, random));

    let (workers, _) = staffing(run);
    let mut teams = Vec::new();
    let mut plans = Vec::new();
    for Start { problem, oracle, rows, plan } in starts {
        let tracking =
            problem.main_layer().map(|layer| Tracking::quickest(problem, layer, rows.len()));
        teams.push(Team::new(problem, oracle, rows, workers, random.fork()));
        plans.push((plan, tracking));
    }
    let ending = search(&mut teams, &allowance, run);

    let mut suites = Vec::new();
    for (team, (plan, tracking)) in teams.into_iter().zip(plans) {
        let reason = match team.reason_to_end(allowance.factor, allowance.most_work()) {
            Some(Reason::Minimal) => Reason::Minimal,
            _ if run.effort == Effort::Fast => Reason::LowEffort,
            reason => reason.unwrap_or(ending),
        };
        let runs = team.has_searched();
        let decision = Decision { runs, reason, work: runs.then_some(team.spent()) };
        plan.note(Method::Shrink, decision, runs.then_some(team.size()));
        plan.tracking = tracking.filter(|_| runs);
        let work = Some(team.spent_on_bound()).filter(|&work| work > 0);
        let decision = Decision { runs: work.is_some(), reason, work };
        plan.note(Method::Bound, decision, Some(team.lower_bound()));

        let mut shrunk = team.finish(run)?;
        shrunk.is_untouched &= !is_staged;
        suites.push(shrunk);
    }
    Ok(suites)
}

/// Lets the teams search in rounds, and returns what ended it for those that could have gone on.
fn search(teams: &mut [Team], allowance: &Allowance, run: &Run) -> Reason {
    let (_, pace) = staffing(run);
    let mut spent = 0;
    let mut last_gain = 0;
    let mut last_size = usize::MAX;
    loop {
        let tests = teams.iter().map(Team::size).sum();
        let lower_bound = teams.iter().map(Team::lower_bound).sum();
        run.report(Progress::Shrinking { tests, lower_bound });
        if tests < last_size {
            last_gain = spent;
            last_size = tests;
        }

        let goes_on = |team: &&mut Team| {
            team.reason_to_end(allowance.factor, allowance.most_work()).is_none()
        };
        let busy: Vec<&mut Team> = teams.iter_mut().filter(goes_on).collect();
        if busy.is_empty() || allowance.is_spent(spent, last_gain) {
            return Reason::OutOfWork;
        }
        match busy.into_par_iter().map(|team| team.round(pace)).sum::<Result<u64, _>>() {
            Ok(work) => spent += work,
            Err(Stopped) => return Reason::Stopped,
        }
    }
}
