//! The first complete suite of a problem. Frozen rows come first in it, in order.

mod candidate;
pub mod choice;
pub mod construct;
pub mod greedy;
pub mod ipog;
mod learning;
pub mod pool;
pub mod regular;
pub mod sample;
pub mod uncovered;

use tcsat_encoder::Row;
use tcsat_solver::{Oracle, Stopped};
use tcsat_verify::random::Random;

use self::greedy::Covering;
use crate::plan::{Decision, Method, ProblemPlan, Reason};
use crate::problem::{Problem, alternatives};
use crate::run::{Effort, Run};

/// Runs each method that suits the problem, notes it in the plan, and returns the smallest suite.
/// A method that is stopped takes nothing from those that finished.
pub fn first_suite(
    plan: &mut ProblemPlan,
    problem: &Problem,
    oracle: &mut Oracle,
    run: &Run,
    random: &mut Random,
) -> Result<Vec<Row>, Stopped> {
    let known = regular::known_array(problem);
    let decision = match &known {
        Some(known) if known.is_minimal => Decision::run(Reason::Minimal),
        Some(_) => Decision::run(Reason::Suited),
        None => Decision::skip(Reason::Unsuited),
    };
    plan.note(Method::KnownArray, decision, known.as_ref().map(|known| known.rows.len()));
    let known = match known {
        Some(known) if known.is_minimal => return Ok(known.rows),
        known => known.map(|known| known.rows),
    };

    let generic = generic_suite(plan, problem, oracle, run, random);
    let best = generic.into_iter().chain(known).min_by_key(Vec::len).ok_or(Stopped)?;
    // A higher effort begins with the normal one's suite, and searches for longer afterwards.
    let effort = if run.effort == Effort::Fast { Effort::Fast } else { Effort::Normal };
    let run = &Run { effort, ..run.clone() };
    Ok(regular::smaller(plan, problem, best.len(), oracle, run, random).unwrap_or(best))
}

/// Builds a suite by the methods that need no regularity: the pool, IPOG and the covering loop.
fn generic_suite(
    plan: &mut ProblemPlan,
    problem: &Problem,
    oracle: &mut Oracle,
    run: &Run,
    random: &mut Random,
) -> Option<Vec<Row>> {
    let pool = choice::pool(plan, problem, oracle, run, random).ok()?;
    let pooled = plan.follow(Method::Pool, pool, || pool::cover(problem, oracle, run, random));
    if pool.runs {
        for method in [Method::Ipog, Method::Greedy] {
            plan.note(method, Decision::skip(Reason::PoolRan), None);
        }
        return pooled;
    }

    let ipog = choice::ipog(plan, problem);
    let grown = plan.follow(Method::Ipog, ipog, || ipog::cover(problem, oracle, run, random));

    let greedy = choice::greedy(plan, problem, run, ipog, grown.as_ref().map(Vec::len));
    let covered =
        plan.follow(Method::Greedy, greedy, || seeded_greedy(problem, oracle, run, random));
    grown.into_iter().chain(covered).min_by_key(Vec::len)
}

/// Runs the covering loop. Where rules hide two wide parameters among switches, each pair of their
/// values starts a test.
fn seeded_greedy(
    problem: &Problem,
    oracle: &mut Oracle,
    run: &Run,
    random: &mut Random,
) -> Result<Vec<Row>, Stopped> {
    let mut covering = Covering::start(problem, oracle, random)?;
    if let Some(layer) = alternatives::layer(problem).filter(|_| problem.frozen.is_empty()) {
        let seeds = alternatives::most_pairs(problem, layer, oracle)?;
        covering.add_from_seeds(&seeds, oracle, run)?;
    }
    covering.finish(oracle, run)?;
    Ok(covering.rows)
}
