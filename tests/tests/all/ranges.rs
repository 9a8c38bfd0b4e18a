//! Rules that read the numbers inside ranges.

use std::collections::BTreeSet;

use rayon::prelude::*;
use tcsat_generator::check::{Possibility, explain};
use tcsat_generator::{Effort, Error, Options, SolverKind, all_tests, solve, verify};
use tcsat_model::{Entry, Model, Test, ValueId, WrittenTest};

use crate::algorithms::methods;
use crate::support::brute::Demands;
use crate::support::command::Folder;
use crate::support::random::{Maker, seeds};
use crate::support::spec::{Cells, Spec};
use crate::support::{back_ends, cells, parse};

/// A random model over plain numbers, some of whose parameters have their values grouped into
/// ranges. Its rules mean what they meant, so brute force on the plain model has the answers.
struct Grouped {
    plain: Spec,
    /// With one value for each group, and no rules.
    named: Spec,
    /// For each parameter, the numbers in each group.
    widths: Vec<usize>,
}

impl Grouped {
    fn new(maker: &mut Maker) -> Self {
        let plain = Spec { ignored: Vec::new(), ..maker.spec(4, 6) };
        let width =
            |values: &Vec<bool>| if values.contains(&true) { 1 } else { 1 + maker.below(3) };
        let widths: Vec<usize> = plain.invalid.iter().map(width).collect();
        let groups = plain
            .invalid
            .iter()
            .zip(&widths)
            .map(|(values, &width)| values.iter().copied().step_by(width).collect());
        let named = Spec {
            invalid: groups.collect(),
            rules: Vec::new(),
            forced: Vec::new(),
            ..plain.clone()
        };
        Self { plain, named, widths }
    }

    /// Turns each `P1[0, 2]` of a grouped parameter into comparisons.
    fn rewritten(&self, mut text: String) -> String {
        for param in (0..self.widths.len()).filter(|&param| self.widths[param] > 1) {
            while let Some((before, rest)) = text.split_once(&format!("P{param}[")) {
                let (values, after) = rest.split_once(']').unwrap();
                let tests: Vec<_> =
                    values.split(", ").map(|value| format!("P{param} = {value}")).collect();
                text = format!("{before}({}){after}", tests.join(" or "));
            }
        }
        text
    }

    fn text(&self) -> String {
        let text = self.rewritten(self.plain.to_string());
        let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
        for (param, &width) in self.widths.iter().enumerate().filter(|(_, width)| **width > 1) {
            let numbers: Vec<usize> = (0..self.plain.invalid[param].len()).collect();
            let ranges: Vec<_> = numbers
                .chunks(width)
                .map(|part| format!("r{} {{{0}..{}}}", part[0], part[part.len() - 1]))
                .collect();
            lines[param] = format!("P{param}: {}", ranges.join(", "));
        }
        lines.join("\n")
    }

    fn demands(&self) -> Demands<'_> {
        let named = |test: Cells| {
            test.iter()
                .zip(&self.widths)
                .map(|(cell, width)| cell.map(|number| number / width))
                .collect()
        };
        let valid: BTreeSet<Cells> = self.plain.valid_tests().into_iter().map(named).collect();
        Demands::of_tests(&self.named, valid.into_iter().collect())
    }
}

fn numbers(model: &Model, test: &Test) -> Cells {
    model
        .param_ids()
        .map(|param| test.text(model, param).map(|text| text.parse().unwrap()))
        .collect()
}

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
                solution.tests.iter().map(|test| numbers(&model, test)).collect();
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
            if let Some(fewer) =
                solution.lower_bound.checked_sub(1).filter(|_| grouped.plain.forced.is_empty())
            {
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
            (parse(&grouped.text()), grouped.plain.valid_tests(), maker.statement(2));
        let question =
            tcsat_formats::Source::new("statement", &grouped.rewritten(statement.to_string()));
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
                    let test = numbers(&model, &test);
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
        let amounts: Vec<_> =
            tests.map(|test| numbers(&model, &test.unwrap())[0].unwrap()).collect();
        assert_eq!(amounts, [1, 99, 1, 99, 100, 270]);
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
fn large_ranges_need_the_z3_back_end() {
    let model = "Amount: small {1..999}, large {1000..5000000}\nFee: none {0..0}, some {1..2500}\n\
                 Limit: low {1..1000}, high {1001..4000000}\n[rules]\nAmount + Fee <= Limit\n";
    let folder = Folder::with(&[("m.tcsat", model)]);
    folder
        .run(&["solve", "m.tcsat", "--solver", "batsat"])
        .exits(2)
        .says("4999001 numbers")
        .says("z3");
    if !SolverKind::Z3.is_available() {
        folder.run(&["solve", "m.tcsat"]).exits(2).says("--features z3");
        folder.run(&["solve", "m.tcsat", "--solver", "z3"]).exits(2).says("this build has no z3");
        return;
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
        let entry = |(cell, &width): (&Option<usize>, &usize)| match *cell {
            Some(number) => {
                Entry::Value(ValueId::new(number / width), (width > 1).then(|| number.to_string()))
            }
            None => Entry::Empty,
        };
        let written = frozen.iter().map(|test| WrittenTest {
            entries: test.iter().zip(&grouped.widths).map(entry).collect(),
        });
        let options = Options { seed, effort: Effort::Fast, ..Options::default() };
        let solution = match solve(&model, &written.collect::<Vec<_>>(), &options) {
            Ok(solution) => solution,
            Err(Error::NoValidTest(_) | Error::Unforceable(_) | Error::Unrepairable(_)) => {
                return 0;
            }
            Err(error) => panic!("{error}\n{text}"),
        };
        let suite: Vec<Cells> = solution.tests.iter().map(|test| numbers(&model, test)).collect();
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
