//! Walking through the subsets of one size.

use tcsat_verify::subsets::{Subsets, binomial};

#[test]
fn every_subset_comes_once() {
    for (count, size) in (0..7).flat_map(|count| (0..8).map(move |size| (count, size))) {
        let mut subsets = Subsets::new(size, count);
        let mut seen = std::collections::HashSet::new();
        while let Some(subset) = subsets.advance() {
            assert!(subset.is_sorted_by(|a, b| a < b) && subset.iter().all(|&index| index < count));
            assert!(seen.insert(subset.to_vec()));
        }
        assert_eq!(seen.len() as u64, binomial(count, size));
    }
}
