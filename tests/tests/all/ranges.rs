//! Rules that read the numbers inside ranges.

use rayon::prelude::*;
use tcsat_analysis::check::{Possibility, explain};
use tcsat_generator::{Effort, Error, Options, SolverKind, solve};
use tcsat_model::{Entry, ParamId, Test, ValueId, WrittenTest};
use tcsat_verify::{all_tests, verify};

use crate::algorithms::methods;
use crate::support::brute::Demands;
use crate::support::command::Folder;
use crate::support::grouped::Grouped;
use crate::support::random::{Maker, seeds};
use crate::support::spec::Cells;
use crate::support::{back_ends, cells, parse};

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
                Err(Error::NoValidTest(_) | Error::Unforceable(_)) if !plain.can_be_met() => {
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
                assert!(
                    suite.iter().any(|test| grouped.outcome(test) == grouped.outcome(possible)),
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
fn listings_and_explanations_agree_with_brute_force_on_each_back_end() {
    seeds(200).into_par_iter().for_each(|seed| {
        let mut maker = Maker::new(seed);
        let mut grouped = Grouped::new(&mut maker);
        grouped.plain.forced.clear();
        let (model, valid, statement) =
            (parse(&grouped.text()), grouped.plain.valid_tests(), &grouped.question);
        let question =
            tcsat_formats::Source::new("statement", &grouped.rewritten(&statement.to_string()));
        let question = tcsat_formats::parse_statement(&model, &question).unwrap();
        for solver in back_ends() {
            let options = Options { solver, ..Options::default() };
            let listed: Vec<Test> =
                all_tests(&model, &options).into_iter().flatten().map(Result::unwrap).collect();
            let mut listed: Vec<Cells> = listed.iter().map(cells).collect();
            listed.sort();
            assert_eq!(listed, grouped.demands().valid, "{}", grouped.text());
            match explain(&model, &question, &options).unwrap() {
                Possibility::Example(test) => {
                    let test = grouped.numbers(&model, &test);
                    assert!(
                        valid.contains(&test) && statement.is_true(&test),
                        "{statement}\n{}",
                        grouped.text()
                    );
                }
                Possibility::Forbidden(why) => {
                    let rules: Vec<usize> = why.rules.iter().map(|rule| rule.index()).collect();
                    assert!(
                        !grouped
                            .plain
                            .tests_under(&rules)
                            .iter()
                            .any(|test| statement.is_true(test)),
                        "{statement}\n{}",
                        grouped.text()
                    );
                }
            }
        }
    });
}

const SMALL: &str = "Amount: small {1..99}, large {100..500 step 10}\nFee: 0, 25\nLimit: 60, 300\n[rules]\nAmount + Fee <= Limit\n";

#[test]
fn numbers_lie_on_a_boundary_on_each_back_end() {
    let model = parse(SMALL);
    for solver in back_ends() {
        let tests = all_tests(&model, &Options { solver, ..Options::default() }).unwrap();
        let amounts: Vec<_> = tests
            .map(|test| test.unwrap().text(&model, ParamId::new(0)).unwrap().to_owned())
            .collect();
        assert_eq!(amounts, ["1", "99", "1", "99", "100", "270"]);
    }
}

#[test]
fn written_numbers_are_checked_and_repaired() {
    let folder = Folder::with(&[
        ("m.tcsat", SMALL),
        ("s.csv", "Amount,Fee,Limit\n050,0,60\n50,25,60\nlarge,0,300\n290,,300\n"),
    ]);
    folder
        .run(&["verify", "m.tcsat", "s.csv"])
        .exits(1)
        .says("test 2 (line 3): breaks line 5")
        .says("test 3 (line 4): Amount names a range");
    let run = folder.run(&["solve", "m.tcsat", "--freeze", "s.csv"]).exits(0);
    assert_eq!(run.rows()[..4], ["050,0,60", "35,25,60", "100,0,300", "290,0,300"]);
    run.says("changed test 2 (line 3): Amount: 50 -> 35").says("Amount: large -> 100");
}

#[test]
fn formats_without_ranges_refuse_such_rules_and_our_own_keep_them() {
    let folder = Folder::with(&[("m.tcsat", SMALL)]);
    for target in ["m.pict", "m.acts", "m.model", "m.dimacs"] {
        folder
            .run(&["convert", "m.tcsat", "--rules-only", "-o", target])
            .exits(2)
            .says("the number inside a range");
    }
    let suite = folder.run(&["solve", "m.tcsat"]).stdout;
    for target in ["n.tcsat", "n.json", "n.xlsx"] {
        folder.run(&["convert", "m.tcsat", "--rules-only", "-o", target]).exits(0);
        assert_eq!(folder.run(&["solve", target]).stdout, suite);
    }
}

#[test]
fn only_products_of_wide_ranges_need_the_z3_back_end() {
    let model = "Amount: small {1..999}, large {1000..5000000}\nFee: none {0..0}, some {1..2500}\n\
                 Limit: low {1..1000}, high {1001..4000000}\n[rules]\nAmount + Fee <= Limit\n";
    let folder = Folder::with(&[("m.tcsat", model), ("product.tcsat", &model.replace('+', "*"))]);
    folder.tcsat("solve product.tcsat --solver batsat").exits(2).says("4999001 numbers").says("z3");
    if SolverKind::Z3.is_available() {
        folder.tcsat("solve product.tcsat").exits(0);
    } else {
        folder.tcsat("solve product.tcsat").exits(2).says("--features z3");
        folder.tcsat("solve m.tcsat --solver z3").exits(2).says("this build has no z3");
    }
    let run = folder.run(&["solve", "m.tcsat"]).exits(0).says("12 pairs");
    for row in run.rows() {
        let numbers: Vec<u64> = row.split(',').map(|cell| cell.parse().unwrap()).collect();
        assert!(numbers[0] + numbers[1] <= numbers[2], "{row}");
    }
    assert_eq!(folder.run(&["solve", "m.tcsat", "--threads", "4"]).stdout, run.stdout);
    folder
        .run(&["explain", "m.tcsat", "Amount[large] and Fee[some] and Limit[low]"])
        .exits(1)
        .says("line 5");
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
            Err(Error::NoValidTest(_) | Error::Unforceable(_) | Error::Unrepairable(_)) => {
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
