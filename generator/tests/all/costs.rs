//! The cost of a suite, against brute force.

use rayon::prelude::*;
use tcsat_generator::{Options, solve};
use tcsat_test_support::brute::Demands;
use tcsat_test_support::random::{Maker, seeds};
use tcsat_test_support::spec::{Cells, Spec};
use tcsat_test_support::{cells, parse};

#[test]
fn costs_are_bounded_soundly_and_nearly_always_the_least() {
    let outcomes = seeds(300).into_par_iter().filter_map(|seed| {
        let mut maker = Maker::new(seed);
        let spec = Spec { forced: Vec::new(), ..maker.spec(4, 3) };
        let lines: Vec<_> =
            (0..1 + maker.below(3)).map(|_| (maker.below(10), maker.statement(1))).collect();
        let text = lines
            .iter()
            .fold(spec.to_string(), |text, (amount, own)| format!("{text}cost {amount}: {own}\n"));
        let cost = |test: &Cells| {
            1 + lines
                .iter()
                .filter(|(_, own)| own.is_true(test))
                .map(|(amount, _)| amount)
                .sum::<usize>()
        };
        let demands =
            Some(Demands::new(&spec)).filter(|own| own.can_be_met() && !own.tuples.is_empty())?;

        let solution = solve(&parse(&text), &[], &Options::default()).unwrap();
        let suite: Vec<Cells> = solution.tests.iter().map(cells).collect();
        demands.assert_met_by(&suite);
        let (total, bound) = solution.cost.unwrap();
        assert_eq!(total as usize, suite.iter().map(cost).sum::<usize>(), "{text}");
        assert!(
            bound <= total
                && demands.fit_in_cost((bound as usize).saturating_sub(1), &cost) != Some(true),
            "{text}"
        );
        Some(!demands.fit_in_cost(total as usize - 1, &cost)?)
    });
    let outcomes: Vec<bool> = outcomes.collect();
    let cheapest = outcomes.iter().filter(|&&is_cheapest| is_cheapest).count();
    assert!(
        outcomes.len() > 150 && cheapest * 100 >= outcomes.len() * 98,
        "{cheapest} of {}",
        outcomes.len()
    );
}
