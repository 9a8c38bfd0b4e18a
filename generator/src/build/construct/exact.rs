//! Arrays that no other can beat.

use tcsat_verify::subsets::{Subsets, binomial};

/// Lists every combination of symbols below these widths. The first symbol changes fastest.
pub(super) fn product(widths: &[usize]) -> impl Iterator<Item = Vec<usize>> {
    (0..widths.iter().product()).map(move |mut number: usize| {
        let digit = |width: &usize| {
            let digit = number % width;
            number /= width;
            digit
        };
        widths.iter().map(digit).collect()
    })
}

/// Builds the product of the widest columns, and gives each other column their sum. Modulo a
/// narrower column, that sum meets every tuple of all but one of them.
pub fn product_with_checksum(widths: &[usize], strength: usize) -> Vec<Vec<usize>> {
    let with_checksum = |mut values: Vec<usize>| {
        values.resize(widths.len(), values.iter().sum());
        values
    };
    product(&widths[..strength]).map(with_checksum).collect()
}

/// Counts the fewest tests that cover the pairs of this many binary columns (Kleitman and Spencer;
/// Katona).
pub fn binary_pairwise_size(columns: usize) -> usize {
    (4..)
        .find(|tests: &usize| binomial(tests - 1, tests.div_ceil(2)) >= columns as u64)
        .expect("binomials grow")
}

/// Builds such an array. The first test is all zeros, and each column has its ones in a different
/// half of the others.
pub fn binary_pairwise(columns: usize) -> Vec<Vec<usize>> {
    let tests = binary_pairwise_size(columns);
    let mut halves = Subsets::within(tests.div_ceil(2), 1, tests);
    let ones: Vec<Vec<usize>> =
        std::iter::from_fn(|| halves.advance().map(<[_]>::to_vec)).take(columns).collect();
    (0..tests)
        .map(|test| ones.iter().map(|half| usize::from(half.contains(&test))).collect())
        .collect()
}
