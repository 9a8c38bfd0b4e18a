//! Suites of a chosen size, against brute force.

use std::collections::BTreeSet;

use rayon::prelude::*;
use tcsat_generator::{Budget, Error, Options, solve};
use tcsat_test_support::brute::Demands;
use tcsat_test_support::random::{Maker, seeds};
use tcsat_test_support::spec::{Cells, Spec};
use tcsat_test_support::{cells, parse};

fn within(budget: Budget) -> Options {
    Options { budget: Some(budget), ..Options::default() }
}

/// The values and then the pairs that the tests lack.
fn lack(demands: &Demands, suite: &[Cells]) -> [usize; 2] {
    let missing = demands.missing(suite);
    [1, 2].map(|size| missing.iter().filter(|tuple| tuple.len() == size).count())
}

#[test]
fn three_tests_are_nearly_always_the_best_three() {
    let outcomes = seeds(250).into_par_iter().filter_map(|seed| {
        let spec = Spec {
            strength: 2,
            groups: Vec::new(),
            forced: Vec::new(),
            ..Maker::new(seed).spec(4, 3)
        };
        let demands = Demands::new(&spec);
        let valid = Some(&demands.valid).filter(|all| {
            (4..=30).contains(&all.len()) && all.iter().all(|test| spec.invalid_count(test) == 0)
        })?;
        let solution = solve(&parse(&spec.to_string()), &[], &within(Budget::Tests(3))).unwrap();
        let own = lack(&demands, &solution.tests.iter().map(cells).collect::<Vec<_>>());
        assert_eq!(solution.left_out.len(), own[0], "{spec}");
        let triples =
            (0..valid.len()).flat_map(|c| (0..c).flat_map(move |b| (0..b).map(move |a| [a, b, c])));
        Some(
            triples.map(|triple| lack(&demands, &triple.map(|at| valid[at].clone()))).min()
                == Some(own),
        )
    });
    let outcomes: Vec<bool> = outcomes.collect();
    let best = outcomes.iter().filter(|&&is_best| is_best).count();
    assert!(
        outcomes.len() > 50 && best * 100 >= outcomes.len() * 95,
        "{best} of {}",
        outcomes.len()
    );
}

#[test]
fn an_exact_number_of_tests_are_different_and_complete_once_they_can_be() {
    seeds(200).into_par_iter().for_each(|seed| {
        let mut maker = Maker::new(seed);
        let spec = Spec { forced: Vec::new(), ..maker.spec(4, 3) };
        let (demands, model) = (Demands::new(&spec), parse(&spec.to_string()));
        let Ok(complete) = solve(&model, &[], &Options::default()) else { return };
        let wanted = 1 + maker.below(demands.valid.len() + 1);
        match solve(&model, &[], &within(Budget::Exactly(wanted))) {
            Ok(solution) => {
                let suite: Vec<Cells> = solution.tests.iter().map(cells).collect();
                assert!(
                    suite.len() == wanted && BTreeSet::from_iter(&suite).len() == wanted,
                    "{spec}"
                );
                assert!(suite.iter().all(|test| demands.valid.contains(test)), "{spec}");
                assert_eq!(demands.missing(&suite).is_empty(), solution.is_complete(), "{spec}");
                assert!(solution.is_complete() || wanted < complete.tests.len(), "{spec}");
            }
            Err(Error::TooFewTests { found, .. }) => {
                assert!(found == demands.valid.len() && found < wanted, "{found}\n{spec}");
            }
            Err(error) => panic!("{error}\n{spec}"),
        }
    });
}

#[test]
fn budgets_are_kept_and_their_coverage_is_counted_exactly() {
    let cut = seeds(400).into_par_iter().filter(|&seed| {
        let mut maker = Maker::new(seed);
        let spec = maker.spec(5, 4);
        let demands = Demands::new(&spec);
        let (most, percent) = (1 + maker.below(8), 1.0 + maker.below(100) as f64);
        let budget = [Budget::Tests(most), Budget::Coverage(percent), Budget::Sample(most)]
            [seed as usize % 3];
        let solution = match solve(
            &parse(&spec.to_string()),
            &[],
            &Options { budget: Some(budget), seed, ..Options::default() },
        ) {
            Ok(solution) => solution,
            Err(Error::OverBudget { needed, .. })
                if most < needed && needed <= spec.forced.len() =>
            {
                return false;
            }
            Err(_) if !demands.can_be_met() => return false,
            Err(error) => panic!("{error}\n{spec}"),
        };
        let suite: Vec<Cells> = solution.tests.iter().map(cells).collect();
        assert!(suite.iter().all(|test| demands.valid.contains(test)), "{spec}");
        assert!(
            spec.forced.iter().all(|forced| suite.iter().any(|test| forced.is_true(test))),
            "{spec}"
        );
        let missing = demands.missing(&suite);
        for count in &solution.coverage.counts {
            let all =
                demands.tuples.iter().filter(|tuple| tuple.len() == count.size).count() as u64;
            let lacking = missing.iter().filter(|tuple| tuple.len() == count.size).count() as u64;
            assert_eq!(
                (count.covered, count.missing),
                (all - lacking, lacking),
                "{budget:?}\n{spec}"
            );
            assert!(
                budget != Budget::Coverage(percent)
                    || count.covered as f64 * 100.0 >= percent * all as f64
            );
        }
        match budget {
            Budget::Tests(_) => {
                assert!(
                    suite.len() == most || (suite.len() < most && missing.is_empty()),
                    "{spec}"
                );
            }
            Budget::Sample(_) => {
                let plain =
                    demands.valid.iter().filter(|test| spec.invalid_count(test) == 0).count();
                assert!((most.min(plain)..=most).contains(&suite.len()), "{spec}");
                assert_eq!(suite.iter().collect::<BTreeSet<_>>().len(), suite.len(), "{spec}");
            }
            _ => {}
        }
        !missing.is_empty()
    });
    assert!(cut.count() > 100);
}
