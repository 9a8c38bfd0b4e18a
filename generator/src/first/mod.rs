//! The first complete suite of a problem. Frozen rows come first in it, in order.

mod construct;
mod field;
mod gaps;
pub mod greedy;
pub mod ipog;
mod pool;
mod uncovered;

use tcsat_encoder::{Choice, Formula, Row, bits};
use tcsat_solver::{Oracle, Stopped};

pub use self::construct::binary_pairwise_size;
use crate::problem::Problem;
use crate::random::Random;
use crate::{Effort, Options};

/// Words in the covering loop's table, past which IPOG takes over.
const LARGEST_GREEDY_TABLE: usize = 1 << 20;
/// The same where IPOG would be slow.
pub const LARGEST_TIED_TABLE: usize = 128 << 20;
/// In rough nanoseconds; a tenth of this for fast effort.
const MOST_GREEDY_WORK: u64 = 1_000_000_000;
/// IPOG proves each cell of each test possible separately, which is slow past this many
/// parameters that rules tie together.
const MOST_TIED_FOR_IPOG: usize = 100;
/// It also mends a sum by trying each value of each cell in it, which is slow past this many.
const MOST_SUMMED_FOR_IPOG: usize = 8;

pub fn first_suite(
    problem: &Problem,
    oracle: &mut Oracle,
    options: &Options,
    random: &mut Random,
) -> Result<Vec<Row>, Stopped> {
    let constructed = construct::known_array(problem, random);
    if let Some(construct::Array { rows, is_minimal: true }) = constructed {
        return Ok(rows);
    }
    let table_words = table_words(problem);
    let is_tied = largest_component(problem) > MOST_TIED_FOR_IPOG;
    if is_tied
        && problem.layers.iter().any(|layer| layer.strength > 2)
        && table_words > LARGEST_GREEDY_TABLE
    {
        let frozen = problem.frozen.iter().map(|draft| draft.row.clone()).collect();
        return pool::complete(problem, frozen, oracle, options, random);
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
        suites.push(ipog::cover(problem, oracle, options, random));
    }
    let is_quick = |rows: &Vec<Row>| {
        let most_work = MOST_GREEDY_WORK / if options.effort == Effort::Fast { 10 } else { 1 };
        table_words <= LARGEST_GREEDY_TABLE && greedy::work(problem, rows.len()) <= most_work
    };
    if suites.iter().all(|suite| suite.as_ref().is_ok_and(is_quick)) {
        suites.push(greedy::cover(problem, oracle, options, random));
    }
    // A method that was stopped takes nothing from those that finished.
    let finished = suites.into_iter().flatten().chain(constructed.map(|array| array.rows));
    finished.min_by_key(Vec::len).ok_or(Stopped)
}

/// The size of the covering loop's tables.
pub fn table_words(problem: &Problem) -> usize {
    problem.layers.iter().map(uncovered::table_words).fold(0, usize::saturating_add)
}

fn largest_component(problem: &Problem) -> usize {
    let layout = problem.layout();
    let mut sizes = vec![0; layout.param_count()];
    let is_open = |&param: &_| {
        layout
            .choices(param)
            .filter(|c: &Choice| bits::contains(&problem.live, c.index()))
            .nth(1)
            .is_some()
    };
    for component in
        layout.params().filter(is_open).filter_map(|param| problem.encoding.component(param))
    {
        sizes[component.index()] += 1;
    }
    sizes.into_iter().max().unwrap_or(0)
}
