//! Solving a tied problem for pairs, to find pairs that exclude each other.
//!
//! That is far quicker than a search among larger tuples, and the [bound](crate::bound) can then
//! extend those pairs.

use tcsat_solver::{Oracle, Stopped};
use tcsat_verify::random::Random;

use super::team::{Pace, Team};
use crate::build::{choice, first_suite};
use crate::problem::{Choices, Problem};
use crate::run::{Effort, Run};

/// The pairs get one part in so many of the work for shrinking.
const SHARE: u64 = 16;

/// Finds many pairs that exclude each other, or none where that is not worth the work.
pub fn exclusive(
    problem: &Problem,
    oracle: &Oracle,
    shrinking_work: u64,
    run: &Run,
    random: &Random,
) -> Result<Vec<Choices>, Stopped> {
    let is_promising = problem.most_tied() > problem.thresholds.problem.few_tied;
    let layer = problem.main_layer().filter(|it| it.strength > 2 && !problem.ignores_some(it));
    let Some(layer) = layer.filter(|_| is_promising && run.effort != Effort::Fast) else {
        return Ok(Vec::new());
    };
    let pairs = problem.at_strength(layer, 2);
    let run = Run { effort: Effort::Fast, ..run.unobserved() };
    let mut oracle = oracle.fork();
    let mut random = random.clone();
    let rows = first_suite(&mut choice::measure(&pairs), &pairs, &mut oracle, &run, &mut random)?;
    let mut team = Team::new(&pairs, oracle, rows, run.thresholds.shrink.workers, random);
    while team.spent() < shrinking_work / SHARE && team.reason_to_end(Some(1), u64::MAX).is_none() {
        team.round(Pace::Work)?;
    }
    Ok(team.bounder.exclusive)
}
