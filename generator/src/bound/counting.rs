//! Bounds that need no search.

use rustc_hash::FxHashSet;
use tcsat_encoder::{Row, bits};
use tcsat_model::ParamId;
use tcsat_solver::{Oracle, Stopped};
use tcsat_verify::subsets::Subsets;

use crate::build::construct::binary_pairwise_size;
use crate::problem::{Choices, Layer, Problem, Purpose, Slots, alternatives};

/// At most this many words are compared to find parameters whose values all combine.
const MOST_COMPARISONS: usize = 50_000_000;

/// Finds the set of columns that has most required tuples, and returns those. The suite is
/// complete, so it shows which are feasible.
pub fn fullest_columns(problem: &Problem, rows: &[Row]) -> Vec<Choices> {
    let mut fullest = Vec::new();
    for layer in problem.binding_layers() {
        let mut sets = Subsets::new(layer.strength, layer.column_count());
        let mut reads = 0;
        while reads < problem.thresholds.bound.most_reads
            && fullest.len() < rows.len()
            && let Some(columns) = sets.advance()
        {
            reads += columns.len();
            if columns.iter().map(|&column| layer.width(column)).product::<usize>() <= fullest.len()
            {
                continue;
            }
            reads += rows.len() * columns.len();
            let tuple_in = |row: &Row| -> Option<Slots> {
                columns
                    .iter()
                    .map(|&column| layer.slot(row[layer.params()[column].index()]))
                    .collect()
            };
            let mut seen = FxHashSet::default();
            let is_new = |tuple: &Slots| {
                seen.insert(layer.ranks.of(tuple.iter().copied())) && !problem.ignores(layer, tuple)
            };
            let tuples: Vec<Slots> = rows.iter().filter_map(tuple_in).filter(is_new).collect();
            if tuples.len() > fullest.len() {
                fullest = tuples.iter().map(|tuple| layer.choices(tuple)).collect();
            }
        }
    }
    fullest
}

/// Does the same for the wide parameters that rules hide among many switches.
pub fn fullest_alternatives(
    problem: &Problem,
    rows: &[Row],
    oracle: &mut Oracle,
) -> Result<Vec<Choices>, Stopped> {
    let Some(layer) = alternatives::layer(problem).filter(|layer| !problem.ignores_some(layer))
    else {
        return Ok(Vec::new());
    };
    let mut pairs = alternatives::most_pairs(problem, layer, oracle)?;
    let holders = problem.layout().holders(rows);
    pairs.retain(|pair| bits::overlap(&holders[pair[0].index()], &holders[pair[1].index()]));
    Ok(pairs)
}

/// A bound by [`Argument::Theorem`](super::Argument::Theorem).
pub struct Independence {
    pub tests: usize,
    pub free: Vec<ParamId>,
    pub independent: Vec<ParamId>,
}

/// Seeks a bound above `to_beat` by the theorem. The tests with one combination of all but two of a
/// tuple's values are a pairwise array on the other columns. The least size of that is known for
/// two values a column, and is no less for more.
pub fn independence(problem: &Problem, rows: &[Row], to_beat: usize) -> Option<Independence> {
    let bound = |layer: &Layer| {
        let is_free =
            |&column: &usize| problem.encoding.component(layer.params()[column]).is_none();
        let (free, tied): (Vec<usize>, Vec<usize>) =
            (0..layer.column_count()).filter(|&column| layer.width(column) > 1).partition(is_free);
        let (widest, others) = free.split_at_checked(layer.strength.checked_sub(2)?)?;
        let copies: usize = widest.iter().map(|&column| layer.width(column)).product();
        let tests = |columns: usize| {
            (columns > 1)
                .then(|| copies * binary_pairwise_size(columns))
                .filter(|&tests| tests > to_beat)
        };
        // The columns are compared only if all of them together would give a better bound.
        tests(others.len() + tied.len())?;
        let independent = [others, &independent_columns(problem, layer, rows, tied)].concat();
        let params =
            |columns: &[usize]| columns.iter().map(|&column| layer.params()[column]).collect();
        Some(Independence {
            tests: tests(independent.len())?,
            free: params(widest),
            independent: params(&independent),
        })
    };
    let whole = problem
        .layers
        .iter()
        .filter(|layer| layer.purpose == Purpose::Tuples && !problem.ignores_some(layer));
    whole.filter_map(bound).max_by_key(|independence| independence.tests)
}

/// Picks columns greedily, so that the suite has all four pairs of the first two values of any two.
fn independent_columns(
    problem: &Problem,
    layer: &Layer,
    rows: &[Row],
    mut columns: Vec<usize>,
) -> Vec<usize> {
    let holders = problem.layout().holders(rows);
    let halves = |column: usize| {
        [0, 1].map(|value| &holders[layer.choice(layer.start(column) + value).index()])
    };
    columns.sort_by_cached_key(|&column| {
        std::cmp::Reverse(halves(column).map(bits::count).into_iter().min())
    });
    columns.truncate((MOST_COMPARISONS / holders.width()).isqrt());
    let mut kept: Vec<usize> = Vec::new();
    for column in columns {
        let meets = |&other: &usize| {
            halves(column)
                .iter()
                .all(|half| halves(other).iter().all(|other_half| bits::overlap(half, other_half)))
        };
        if kept.iter().all(meets) {
            kept.push(column);
        }
    }
    kept
}
