//! Rules that read the numbers inside ranges, against brute force.

use rayon::prelude::*;
use tcsat_generator::{Effort, Error, Options, solve};
use tcsat_model::{Entry, ValueId, WrittenTest};
use tcsat_test_support::brute::Demands;
use tcsat_test_support::grouped::Grouped;
use tcsat_test_support::random::{Maker, seeds};
use tcsat_test_support::spec::Cells;
use tcsat_test_support::{back_ends, cells, parse};
use tcsat_verify::Error::{NoValidTest, Unforceable};
use tcsat_verify::verify;

use crate::algorithms::methods;

#[test]
fn suites_cover_the_ranges_and_their_numbers_obey_the_rules_on_each_back_end() {
    let numeric = seeds(400).into_par_iter().filter(|&seed| {
        let grouped = Grouped::new(&mut Maker::new(seed));
        let (text, demands, plain) =
            (grouped.text(), grouped.demands(), Demands::new(&grouped.plain));
        let model = parse(&text);
        for (turn, solver) in (seed as usize..).zip(back_ends()) {
            let effort = [Effort::Normal, Effort::Fast][turn % 2];
            let options = Options {
                solver,
                effort,
                seed,
                algorithm: Some(methods().swap_remove(turn % 9)),
                ..Options::default()
            };
            let solution = match solve(&model, &[], &options) {
                Ok(solution) => solution,
                Err(Error::Verify(NoValidTest(_) | Unforceable(_))) if !plain.can_be_met() => {
                    return false;
                }
                Err(error) => panic!("{error} with {options:?}\n{text}"),
            };
            let suite: Vec<Cells> =
                solution.tests.iter().map(|test| grouped.numbers(&model, test)).collect();
            assert!(suite.iter().all(|test| plain.valid.contains(test)), "{text}");
            assert!(
                grouped
                    .plain
                    .forced
                    .iter()
                    .all(|forced| suite.iter().any(|test| forced.is_true(test))),
                "{text}"
            );
            demands.assert_met_by(&solution.tests.iter().map(cells).collect::<Vec<_>>());
            for (test, numbers) in solution.tests.iter().zip(&suite) {
                assert_eq!(
                    model.expected_outputs(test),
                    [format!("r{}", grouped.outcome(numbers))],
                    "{text}"
                );
            }
            for possible in &plain.valid {
                // An output that nothing assigns has no outcomes, so the suite may even be empty.
                assert!(
                    model.assignments.is_empty()
                        || suite
                            .iter()
                            .any(|test| grouped.outcome(test) == grouped.outcome(possible)),
                    "{text}"
                );
                for (param, threshold) in grouped.thresholds() {
                    let is_beside = possible[param].is_some_and(|own| own.abs_diff(threshold) <= 1);
                    assert!(
                        !is_beside || suite.iter().any(|test| test[param] == possible[param]),
                        "{text}"
                    );
                }
            }
            let is_only_tuples = grouped.plain.forced.is_empty() && model.goals().is_empty();
            if let Some(fewer) = solution.lower_bound.checked_sub(1).filter(|_| is_only_tuples) {
                assert_ne!(demands.fit_in(fewer, &[]), Some(true), "{text}");
            }
            let written: Vec<_> = solution.tests.iter().map(WrittenTest::from).collect();
            assert!(verify(&model, &written, 0, &options).unwrap().passes(), "{text}");

            let kept = &written[written.len() / 2..];
            let again = solve(&model, kept, &options).unwrap();
            assert_eq!(
                (&again.tests[..kept.len()], &again.repairs[..]),
                (&solution.tests[written.len() / 2..], &[][..]),
                "{text}"
            );
        }
        model.numbers_in_rules().contains(&true)
    });
    assert!(numeric.count() > 120);
}

#[test]
fn partial_and_outdated_frozen_tests_get_numbers_that_obey_the_rules() {
    let kept = seeds(400).into_par_iter().map(|seed| {
        let mut maker = Maker::new(seed);
        let grouped = Grouped::new(&mut maker);
        let (text, valid) = (grouped.text(), grouped.plain.valid_tests());
        let model = parse(&text);
        let mut frozen: Vec<Cells> = Vec::new();
        for _ in 0..3 {
            let sizes = grouped.plain.invalid.iter().map(Vec::len);
            frozen.push(
                sizes.map(|size| Some(maker.below(size)).filter(|_| !maker.one_in(3))).collect(),
            );
        }
        let entry = |(param, (cell, &width)): (usize, (&Option<usize>, &usize))| match *cell {
            Some(number) => Entry::Value(
                ValueId::new(number / width),
                (width > 1).then(|| grouped.texts(param)[number].to_owned()),
            ),
            None => Entry::Empty,
        };
        let written = frozen.iter().map(|test| WrittenTest {
            entries: test.iter().zip(&grouped.widths).enumerate().map(entry).collect(),
        });
        let options = Options { seed, effort: Effort::Fast, ..Options::default() };
        let solution = match solve(&model, &written.collect::<Vec<_>>(), &options) {
            Ok(solution) => solution,
            Err(Error::Verify(NoValidTest(_) | Unforceable(_)) | Error::Unrepairable(_)) => {
                return 0;
            }
            Err(error) => panic!("{error}\n{text}"),
        };
        let suite: Vec<Cells> =
            solution.tests.iter().map(|test| grouped.numbers(&model, test)).collect();
        assert!(suite.iter().all(|test| valid.contains(test)), "{frozen:?}\n{text}");
        grouped.demands().assert_met_by(&solution.tests.iter().map(cells).collect::<Vec<_>>());
        for (position, (before, after)) in frozen.iter().zip(&suite).enumerate() {
            let is_kept = before.iter().zip(after).all(|(old, new)| old.is_none() || old == new);
            assert_eq!(
                is_kept,
                !solution.repairs.iter().any(|repair| repair.test == position),
                "{frozen:?}\n{text}"
            );
        }
        frozen.len() - solution.repairs.len()
    });
    assert!(kept.sum::<usize>() > 200);
}
