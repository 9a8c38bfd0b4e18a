//! Putting first the tests that cover most, so that a run cut short still covers much.
//!
//! The order is greedy: each test is the one that adds most to those before it. On a large
//! problem that is judged on a random sample of the sets of parameters.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;
use tcsat_encoder::{Encoding, Row};
use tcsat_model::ParamId;
use tcsat_verify::coverage::Credit;
use tcsat_verify::random::Random;
use tcsat_verify::required::{Ignored, Required};
use tcsat_verify::subsets::{Subsets, binomial};

use crate::problem::Choices;

/// A sample has at least this many sets of parameters.
const FEWEST_SETS: usize = 8;

/// Orders the rows by lazy greedy set cover. The first `fixed` rows stay where they are.
/// `most_cells` limits the tests times the sets of parameters that it reads.
pub fn most_useful_first(
    encoding: &Encoding,
    required: &Required,
    ignored: &Ignored,
    rows: Vec<Row>,
    fixed: usize,
    most_cells: usize,
) -> Vec<Row> {
    let most_sets = most_cells / rows.len().max(1);
    let sets = parameter_sets(required, most_sets.max(FEWEST_SETS));
    let layout = &encoding.layout;

    // Number the tuples, and list those of each test.
    let invalid: Vec<_> = rows.iter().map(|row| encoding.invalid_in(row)).collect();
    let mut tuples_of: Vec<Vec<u32>> = vec![Vec::with_capacity(sets.len()); rows.len()];
    let mut numbers = FxHashMap::default();
    let mut tuple_count = 0;
    for set in &sets {
        numbers.clear();
        for (test, row) in rows.iter().enumerate() {
            let tuple: Choices = set.iter().map(|param| row[param.index()]).collect();
            let counts = tuple.iter().all(|&choice| layout.value(choice).is_some())
                && Credit::is_certain(&tuple, invalid[test])
                && !ignored.ignores(&tuple);
            if counts {
                let unused = tuple_count + numbers.len() as u32;
                tuples_of[test].push(*numbers.entry(tuple).or_insert(unused));
            }
        }
        tuple_count += numbers.len() as u32;
    }

    let mut is_covered = vec![false; tuple_count as usize];
    for &tuple in tuples_of[..fixed].iter().flatten() {
        is_covered[tuple as usize] = true;
    }
    let mut order: Vec<usize> = (0..fixed).collect();
    // Gains only fall, so a test whose gain is up to date and still the highest is the best.
    let mut waiting: BinaryHeap<_> =
        (fixed..rows.len()).map(|test| (tuples_of[test].len(), Reverse(test))).collect();
    while let Some((gain, Reverse(test))) = waiting.pop() {
        tuples_of[test].retain(|&tuple| !is_covered[tuple as usize]);
        if tuples_of[test].len() < gain {
            waiting.push((tuples_of[test].len(), Reverse(test)));
        } else {
            for &tuple in &tuples_of[test] {
                is_covered[tuple as usize] = true;
            }
            order.push(test);
        }
    }
    let mut rows = rows;
    order.into_iter().map(|test| std::mem::take(&mut rows[test])).collect()
}

/// Lists all the required sets of parameters, or a random sample of about `most` if there are more.
fn parameter_sets(required: &Required, most: usize) -> Vec<Vec<ParamId>> {
    let total: f64 = required
        .groups
        .iter()
        .map(|group| binomial(group.parameters.len(), group.strength) as f64)
        .sum();
    let mut sets = Vec::new();
    let mut random = Random::new(0);
    for group in &required.groups {
        let mut params = group.parameters.clone();
        if total <= most as f64 {
            let mut subsets = Subsets::new(group.strength, params.len());
            while let Some(subset) = subsets.advance() {
                sets.push(subset.iter().map(|&position| params[position]).collect());
            }
            continue;
        }
        let share = binomial(params.len(), group.strength) as f64 / total;
        for _ in 0..(share * most as f64).ceil() as usize {
            for position in 0..group.strength {
                let other = position + random.below(params.len() - position);
                params.swap(position, other);
            }
            sets.push(params[..group.strength].to_vec());
        }
    }
    sets
}
