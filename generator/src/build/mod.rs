//! The first complete suite of a problem. Frozen rows come first in it, in order.

pub mod construct;
pub mod greedy;
pub mod ipog;
mod learning;
mod openings;
mod pool;
pub mod regular;
pub mod sample;
mod uncovered;

use tcsat_encoder::{Formula, Row};
use tcsat_solver::{Oracle, Stopped};
use tcsat_verify::random::Random;

use self::greedy::Covering;
use crate::problem::{Problem, alternatives};
use crate::run::{Effort, Run};
use crate::settings::build::{
    LARGEST_GREEDY_TABLE, LARGEST_TIED_TABLE, MOST_GREEDY_WORK, MOST_SUMMED_FOR_IPOG,
};

/// Builds the smallest first suite of the methods that suit the problem.
pub fn first_suite(
    problem: &Problem,
    oracle: &mut Oracle,
    run: &Run,
    random: &mut Random,
) -> Result<Vec<Row>, Stopped> {
    let known = match regular::known_array(problem) {
        Some(regular::Known { rows, is_minimal: true }) => return Ok(rows),
        known => known.map(|known| known.rows),
    };
    // A method that was stopped takes nothing from those that finished.
    let generic = generic_suite(problem, oracle, run, random);
    let mut best = generic.into_iter().chain(known).min_by_key(Vec::len).ok_or(Stopped)?;
    let (Ok(()) | Err(Stopped)) = regular::improve(problem, &mut best, oracle, run, random);
    Ok(best)
}

/// Builds a suite by the methods that need no regularity: the pool, IPOG and the covering loop.
fn generic_suite(
    problem: &Problem,
    oracle: &mut Oracle,
    run: &Run,
    random: &mut Random,
) -> Result<Vec<Row>, Stopped> {
    let table_words = table_words(problem);
    // IPOG proves each cell of each test possible separately, which is slow where many are tied.
    let is_tied = problem.is_tied();
    let is_large = table_words > LARGEST_GREEDY_TABLE;
    if is_large
        && ((is_tied && problem.layers.iter().any(|layer| layer.strength > 2))
            || pool_beats_ipog(problem, oracle, run, random)?)
    {
        return pool::cover(problem, oracle, run, random);
    }
    let is_long_sum = |formula: &Formula| {
        formula.scope.len() > MOST_SUMMED_FOR_IPOG && formula.expr.has_comparison()
    };
    let needs_greedy = (is_tied && table_words <= LARGEST_TIED_TABLE)
        || (problem.encoding.formulas.iter().any(is_long_sum)
            && table_words <= LARGEST_GREEDY_TABLE);

    // Neither method is better everywhere, so both run where both are quick.
    let mut suites: Vec<Result<Vec<Row>, Stopped>> = Vec::new();
    if !needs_greedy {
        suites.push(ipog::cover(problem, oracle, run, random));
    }
    let is_quick = |rows: &Vec<Row>| {
        let most_work = MOST_GREEDY_WORK / if run.effort == Effort::Fast { 10 } else { 1 };
        table_words <= LARGEST_GREEDY_TABLE && greedy::work(problem, rows.len()) <= most_work
    };
    if suites.iter().all(|suite| suite.as_ref().is_ok_and(is_quick)) {
        suites.push(seeded_greedy(problem, oracle, run, random));
    }
    suites.into_iter().flatten().min_by_key(Vec::len).ok_or(Stopped)
}

/// Where rules make some values rare, IPOG starves its later columns. A trial at the next lower
/// strength shows that at a small part of the cost. It runs at most once for a problem.
pub fn pool_beats_ipog(
    problem: &Problem,
    oracle: &Oracle,
    run: &Run,
    random: &Random,
) -> Result<bool, Stopped> {
    let Some(layer) =
        problem.main_layer().filter(|layer| layer.strength > 3 && problem.most_tied() > 1)
    else {
        return Ok(false);
    };
    if let Some(&outcome) = problem.pool_beats_ipog.get() {
        return Ok(outcome);
    }
    let trial = problem.narrowed(layer, layer.column_count(), layer.strength - 1);
    let run = run.unobserved();
    let mut pool_oracle = oracle.fork();
    let mut ipog_oracle = oracle.fork();
    let (pooled, grown) = rayon::join(
        || pool::cover(&trial, &mut pool_oracle, &run, &mut random.clone()),
        || ipog::cover(&trial, &mut ipog_oracle, &run, &mut random.clone()),
    );
    let outcome = pooled?.len() < grown?.len();
    Ok(*problem.pool_beats_ipog.get_or_init(|| outcome))
}

/// Where rules hide two wide parameters among switches, each of their pairs starts a test.
fn seeded_greedy(
    problem: &Problem,
    oracle: &mut Oracle,
    run: &Run,
    random: &mut Random,
) -> Result<Vec<Row>, Stopped> {
    let mut covering = Covering::start(problem, oracle, random)?;
    if let Some(layer) = alternatives::layer(problem).filter(|_| problem.frozen.is_empty()) {
        let seeds = alternatives::most_pairs(layer, oracle)?;
        covering.sow(&seeds, oracle, run)?;
    }
    covering.finish(oracle, run)?;
    Ok(covering.rows)
}

/// The size of the covering loop's tables.
pub fn table_words(problem: &Problem) -> usize {
    problem.layers.iter().map(uncovered::table_words).fold(0, usize::saturating_add)
}
