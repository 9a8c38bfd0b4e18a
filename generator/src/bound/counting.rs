//! Bounds that need no search.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;
use tcsat_encoder::Row;
use tcsat_encoder::bits::{self, Matrix};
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
    let holders = problem.layout().holders(rows);
    let bound = |layer: &Layer| {
        let is_untied =
            |&column: &usize| problem.encoding.component(layer.params()[column]).is_none();
        let (untied, mut tied): (Vec<usize>, Vec<usize>) = (0..layer.column_count())
            .filter(|&column| layer.width(column) > 1)
            .partition(is_untied);
        // The most evenly split columns are the likeliest to be independent.
        tied.sort_by_cached_key(|&column| {
            Reverse(halves(layer, &holders, column).map(bits::count).into_iter().min())
        });
        let mut columns = [&untied[..], &tied].concat();
        let others =
            columns.split_off(layer.strength.checked_sub(2).filter(|&it| it <= columns.len())?);
        let free = columns;
        let copies: usize = free.iter().map(|&column| layer.width(column)).product();
        let tests = |columns: usize| {
            (columns > 1)
                .then(|| copies * binary_pairwise_size(columns))
                .filter(|&tests| tests > to_beat)
        };
        // The columns are compared only if all of them together would give a better bound.
        tests(others.len())?;
        let (mut independent, doubtful): (Vec<usize>, Vec<usize>) =
            others.into_iter().partition(is_untied);
        let tied_free: Vec<usize> = free.iter().copied().filter(|it| !is_untied(it)).collect();
        let groups = tests_by_combination(layer, &holders, rows.len(), &tied_free)?;
        independent.extend(independent_columns(layer, &holders, &groups, doubtful));
        let params =
            |columns: &[usize]| columns.iter().map(|&column| layer.params()[column]).collect();
        Some(Independence {
            tests: tests(independent.len())?,
            free: params(&free),
            independent: params(&independent),
        })
    };
    let whole = problem
        .layers
        .iter()
        .filter(|layer| layer.purpose == Purpose::Tuples && !problem.ignores_some(layer));
    whole.filter_map(bound).max_by_key(|independence| independence.tests)
}

/// Returns the tests that hold the column's first value, and those that hold its second.
fn halves<'h>(layer: &Layer, holders: &'h Matrix, column: usize) -> [&'h [u64]; 2] {
    [0, 1].map(|value| &holders[layer.choice(layer.start(column) + value).index()])
}

/// Finds the tests of each combination of these columns' values, unless some combination has none.
fn tests_by_combination(
    layer: &Layer,
    holders: &Matrix,
    test_count: usize,
    columns: &[usize],
) -> Option<Vec<Vec<u64>>> {
    let mut groups = vec![bits::from_members(test_count, 0..test_count)];
    for &column in columns {
        let mut smaller_groups = Vec::new();
        for choice in layer.column_choices(column) {
            for mut group in groups.iter().cloned() {
                bits::intersect(&mut group, &holders[choice.index()]);
                smaller_groups.push(Some(group).filter(|group| !bits::is_empty(group))?);
            }
        }
        groups = smaller_groups;
    }
    Some(groups)
}

/// Picks columns greedily, so that each group of tests has all four pairs of the first two values of
/// any two.
fn independent_columns(
    layer: &Layer,
    holders: &Matrix,
    groups: &[Vec<u64>],
    mut columns: Vec<usize>,
) -> Vec<usize> {
    columns.truncate((MOST_COMPARISONS / (holders.width() * groups.len())).isqrt());
    let meet = |first: &[u64], second: &[u64]| {
        groups.iter().all(|group| {
            group.iter().zip(first).zip(second).any(|((group, a), b)| group & a & b != 0)
        })
    };
    let mut kept: Vec<usize> = Vec::new();
    for column in columns {
        let its_halves = halves(layer, holders, column);
        // A column meets itself if each group has both its values.
        let meets_all = |half: &&[u64]| {
            meet(half, half)
                && kept.iter().flat_map(|&it| halves(layer, holders, it)).all(|it| meet(half, it))
        };
        if its_halves.iter().all(meets_all) {
            kept.push(column);
        }
    }
    kept
}
