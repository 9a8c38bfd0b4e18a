//! How much work shrinking gets, and how many workers share it.

use super::team::Pace;
use crate::problem::Problem;
use crate::run::Run;

/// Overtime goes on while the last gain came within one part in so many of the usual work.
const RECENT_SHARE: u64 = 8;

/// The work for shrinking all the problems of a model.
pub struct Allowance {
    /// The search gets this much at the normal effort.
    pub normal: u64,
    /// With overtime, it gets this much at the normal effort.
    longest: u64,
    /// The run gets this many times those. It is `None` if only a stop ends the run.
    pub factor: Option<u64>,
}

impl Allowance {
    /// Each problem comes with the size of its first suite.
    pub fn new<'p>(suites: impl Iterator<Item = (&'p Problem, usize)>, run: &Run) -> Self {
        let thresholds = &run.thresholds.shrink;
        let wanted = suites.map(|(problem, tests)| wanted_work(problem, tests));
        let wanted = wanted.fold(0, u64::saturating_add);
        let normal = wanted.max(run.thresholds.effort.normal_work).min(thresholds.most_work);
        let longest = (thresholds.longest_overtime * normal).min(thresholds.most_work);
        Self { normal, longest, factor: run.effort_factor() }
    }

    /// Returns the most that the whole search may take.
    pub fn most_work(&self) -> u64 {
        self.factor.map_or(u64::MAX, |factor| factor * self.longest)
    }

    /// Says whether the search must end, when the suite last shrank at `last_gain`.
    pub fn is_spent(&self, spent: u64, last_gain: u64) -> bool {
        let Some(factor) = self.factor else { return false };
        let usual = factor * self.normal;
        let is_still_gaining = spent - last_gain < usual / RECENT_SHARE;
        spent >= if is_still_gaining { self.most_work() } else { usual }
    }
}

/// Returns the work that a problem asks for at the normal effort.
fn wanted_work(problem: &Problem, tests: usize) -> u64 {
    let thresholds = &problem.thresholds.shrink;
    let for_tuples = problem.tuple_count().saturating_mul(thresholds.work_per_tuple);
    if problem.most_tied() <= problem.thresholds.problem.few_tied {
        return for_tuples;
    }
    let cells = (tests * problem.layout().param_count()) as u64;
    let for_mending = if problem.is_pairwise() {
        cells * thresholds.tied_work_per_cell
    } else {
        thresholds.tied_work_past_pairs
    };
    for_tuples.max(for_mending)
}

/// Says how many workers search, and what ends their rounds.
pub fn staffing(run: &Run) -> (usize, Pace) {
    let workers = run.thresholds.shrink.workers;
    match run.effort_factor() {
        Some(_) => (workers, Pace::Work),
        None => (workers.max(rayon::current_num_threads()), Pace::Clock),
    }
}
