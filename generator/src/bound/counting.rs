//! Bounds that need no search.

use rustc_hash::FxHashSet;
use tcsat_encoder::Row;

use crate::first::binary_pairwise_size;
use crate::problem::{Choices, Layer, Problem, Purpose, Slots};
use crate::subsets::Subsets;

/// Cells read, past which the narrower sets of columns go unseen.
const MOST_READS: usize = 2_000_000;

/// The required tuples of the set of columns that has most. The suite is complete, so it shows
/// which are feasible.
pub fn fullest_columns(problem: &Problem, rows: &[Row]) -> Vec<Choices> {
    let mut fullest = Vec::new();
    for layer in problem.layers.iter().filter(|layer| layer.purpose != Purpose::ChosenGoal) {
        let (mut sets, mut reads) = (Subsets::new(layer.strength, layer.column_count()), 0);
        while let Some(columns) =
            sets.advance().filter(|_| reads < MOST_READS && fullest.len() < rows.len())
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

/// What the columns that no rule touches need by themselves. Each combination of all but two of a
/// tuple's values leaves a pairwise array on the other columns, whose least size is known for two
/// values a column and is no less for more.
pub fn free_columns(problem: &Problem) -> usize {
    let bound = |layer: &Layer| {
        let is_free =
            |&column: &usize| problem.encoding.component(layer.params()[column]).is_none();
        let widths = (0..layer.column_count()).filter(is_free).map(|column| layer.width(column));
        let widths: Vec<usize> = widths.filter(|&width| width > 1).collect();
        let (widest, others) = widths.split_at_checked(layer.strength.checked_sub(2)?)?;
        (others.len() > 1)
            .then(|| widest.iter().product::<usize>() * binary_pairwise_size(others.len()))
    };
    let whole = problem
        .layers
        .iter()
        .filter(|layer| layer.purpose == Purpose::Tuples && !problem.ignores_some(layer));
    whole.filter_map(bound).max().unwrap_or(0)
}
