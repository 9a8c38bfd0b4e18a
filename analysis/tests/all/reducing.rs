//! `reduce`, against brute force.

use rayon::prelude::*;
use tcsat_analysis::reduce;
use tcsat_model::{Test, ValueId, WrittenTest};
use tcsat_test_support::brute::Demands;
use tcsat_test_support::parse;
use tcsat_test_support::random::{Maker, seeds};
use tcsat_test_support::spec::{Cells, Spec};
use tcsat_verify::Context;

#[test]
fn a_reduced_suite_covers_as_much_and_no_smaller_part_does() {
    let reduced = seeds(300).into_par_iter().filter(|&seed| {
        let mut maker = Maker::new(seed);
        let spec = Spec { forced: Vec::new(), ..maker.spec(4, 3) };
        let demands = Demands::new(&spec);
        let suite: Vec<Cells> = (0..9)
            .filter_map(|_| demands.valid.get(maker.below(demands.valid.len().max(1))).cloned())
            .collect();
        let written = suite.iter().map(|test| {
            WrittenTest::from(&Test::new(test.iter().map(|cell| cell.map(ValueId::new)).collect()))
        });
        let Ok(reduction) =
            reduce(&parse(&spec.to_string()), &written.collect::<Vec<_>>(), Context::default())
        else {
            assert!(suite.is_empty(), "{spec}");
            return false;
        };
        let missing = demands.missing(&suite);
        let does = |kept: &[usize]| {
            demands.missing(&kept.iter().map(|&at| suite[at].clone()).collect::<Vec<_>>())
                == missing
        };
        assert!(does(&reduction.kept) && reduction.lower_bound <= reduction.kept.len(), "{spec}");
        let mut fewer = (0..1u32 << suite.len())
            .filter(|mask| mask.count_ones() as usize + 1 == reduction.kept.len());
        assert!(
            !fewer.any(|mask| does(
                &(0..suite.len()).filter(|at| mask >> at & 1 == 1).collect::<Vec<_>>()
            )),
            "{spec}"
        );
        reduction.kept.len() < suite.len()
    });
    assert!(reduced.count() > 150);
}
