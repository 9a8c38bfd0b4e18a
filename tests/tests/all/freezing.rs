//! `--freeze`.

use rayon::prelude::*;
use tcsat_api::{Design, Input};
use tcsat_formats::Source;
use tcsat_generator::{Effort, Error, Options, RepairReason, solve};
use tcsat_model::{Entry, Test, ValueId, WrittenTest};

use crate::support::brute::Demands;
use crate::support::command::Folder;
use crate::support::random::{Maker, seeds};
use crate::support::spec::{Cells, Spec};
use crate::support::{cells, example, parse};

fn random_test(maker: &mut Maker, spec: &Spec) -> WrittenTest {
    let entry = |values: &Vec<bool>| match maker.below(12) {
        0 => Entry::Unknown("gone".to_owned()),
        1..4 => Entry::Empty,
        _ => Entry::Value(ValueId::new(maker.below(values.len())), None),
    };
    WrittenTest { entries: spec.invalid.iter().map(entry).collect() }
}

fn changed_cells(written: &WrittenTest, cells: &Cells) -> Vec<usize> {
    let differs = |&param: &usize| {
        written.entries[param] != Entry::Empty
            && written.entries[param]
                .value()
                .map(ValueId::index)
                .is_none_or(|v| cells[param] != Some(v))
    };
    (0..cells.len()).filter(differs).collect()
}

/// The valid tests that hold no invalid value but the written one.
fn allowed<'a>(spec: &Spec, valid: &'a [Cells], written: &WrittenTest) -> Vec<&'a Cells> {
    let is_written =
        |param: usize, value| written.entries[param].value() == Some(ValueId::new(value));
    let is_fine = |cells: &&Cells| {
        (0..cells.len()).all(|p| cells[p].is_none_or(|v| !spec.invalid[p][v] || is_written(p, v)))
    };
    valid.iter().filter(is_fine).collect()
}

#[test]
fn frozen_tests_stay_first_change_least_and_are_topped_up_within_a_sound_bound() {
    let repairs = seeds(900).into_par_iter().map(|seed| {
        let mut maker = Maker::new(seed);
        let spec = maker.spec(5, 3);
        let demands = Demands::new(&spec);
        let written: Vec<_> =
            (0..1 + maker.below(4)).map(|_| random_test(&mut maker, &spec)).collect();
        let options = Options {
            effort: [Effort::Normal, Effort::Normal, Effort::Fast][seed as usize % 3],
            ..Options::default()
        };
        let solution = match solve(&parse(&spec.to_string()), &written, &options) {
            Ok(solution) => solution,
            Err(_) if !demands.can_be_met() => return 0,
            Err(Error::Unrepairable(test))
                if allowed(&spec, &demands.valid, &written[test]).is_empty() =>
            {
                return 0;
            }
            Err(error) => panic!("{error}\n{written:?}\n{spec}"),
        };
        let suite: Vec<Cells> = solution.tests.iter().map(cells).collect();
        demands.assert_met_by(&suite);

        let mut completions = Vec::new();
        for (test, written) in written.iter().enumerate() {
            let options = allowed(&spec, &demands.valid, written);
            assert!(
                options.contains(&&suite[test]),
                "an invalid value was filled in\n{written:?}\n{spec}"
            );
            let changed = changed_cells(written, &suite[test]);
            let fewest = options.iter().map(|cells| changed_cells(written, cells).len()).min();
            assert_eq!(Some(changed.len()), fewest, "{written:?}\n{spec}");

            let repair = solution.repairs.iter().find(|repair| repair.test == test);
            assert_eq!(
                repair.iter().flat_map(|r| &r.changed).map(|p| p.index()).collect::<Vec<_>>(),
                changed
            );
            for reason in repair.iter().flat_map(|repair| &repair.reasons) {
                let RepairReason::Forbidden(why) = reason else { continue };
                let under_rules = spec
                    .tests_under(&why.rules.iter().map(|rule| rule.index()).collect::<Vec<_>>());
                let unknown = written
                    .entries
                    .iter()
                    .filter(|entry| matches!(entry, Entry::Unknown(_)))
                    .count();
                assert!(
                    allowed(&spec, &under_rules, written).iter().all(|cells| changed_cells(
                        written, cells
                    )
                    .len()
                        > unknown)
                );
            }
            completions.push(
                options
                    .into_iter()
                    .filter(|cells| changed_cells(written, cells) == changed)
                    .cloned()
                    .collect(),
            );
        }
        assert_ne!(
            demands.fit_in(solution.lower_bound - 1, &completions),
            Some(true),
            "{written:?}\n{spec}"
        );
        solution.repairs.len()
    });
    assert!(repairs.sum::<usize>() > 300);
}

#[test]
fn freezing_a_complete_suite_changes_no_byte() {
    let folder = Folder::new();
    for name in ["checkout", "invalid_values", "travellers", "mixed_strength"] {
        let model = example(&format!("{name}.tcsat"));
        folder.run(&["solve", &model, "--effort", "fast", "-o", "suite.csv"]).exits(0);
        let before = folder.read("suite.csv");
        folder
            .run(&["solve", &model, "--freeze", "suite.csv", "-o", "suite.csv", "--seed", "9"])
            .exits(0)
            .says("0 added");
        assert_eq!(folder.read("suite.csv"), before);
        folder.run(&["solve", &model, "--freeze", "suite.csv", "-o", "suite.json"]).exits(0);
        assert_eq!(
            folder.run(&["solve", &model, "--freeze", "suite.json"]).exits(0).stdout,
            before
        );
    }
}

#[test]
fn a_new_parameter_is_filled_in_to_cover_most() {
    let folder = Folder::with(&[("m.tcsat", "A: 1..3\nB: 1..3\n")]);
    folder.run(&["solve", "m.tcsat", "-o", "old.csv"]).exits(0);
    folder.write("m.tcsat", "A: 1..3\nB: 1..3\nC: 1..3\n");
    let run = folder
        .run(&["solve", "m.tcsat", "--freeze", "old.csv"])
        .exits(0)
        .says("9 kept, 0 added")
        .says("`C` has no column");
    assert!(
        run.rows()
            .iter()
            .zip(folder.read("old.csv").lines().skip(1))
            .all(|(new, old)| new.starts_with(old))
    );
}

#[test]
fn extra_columns_the_title_the_delimiter_and_written_numbers_survive_in_place() {
    let model = "Age: ~-1, Child {2..17}, Adult {18..99}\nPay: Card {Visa, Amex}, Cash\n";
    let suite = "Sprint 4\nID;Age;Pay;Notes\nT1;42;Amex;\"ran; fine\"\nT2;*;Cash;\n";
    let folder = Folder::with(&[("m.tcsat", model), ("s.csv", suite)]);
    folder
        .run(&["solve", "m.tcsat", "--freeze", "s.csv", "-o", "s.csv"])
        .exits(0)
        .says("6 tests (2 kept, 4 added), proved minimal");
    let written = folder.read("s.csv");
    assert!(
        written.starts_with("Sprint 4\nID;Age;Pay;Notes;Change\nT1;42;Amex;\"ran; fine\";\nT2;"),
        "{written}"
    );
    assert!(!written.contains("T2;~") && written.contains("Visa"));
    folder.run(&["verify", "m.tcsat", "s.csv"]).exits(0);
}

#[test]
fn a_change_is_reported_and_never_made_in_place() {
    let model = "OS: Windows, macOS\nBrowser: Chrome, Safari\n[rules]\nBrowser[Safari] -> OS[macOS]\n[outputs]\nFee: 1\n";
    for (suite, report) in [
        ("OS,Browser\nmacOS,Chrome\nWindows,Safari\n", "line 4: Browser[Safari] -> OS[macOS]"),
        ("OS,Browser\nmacOS,Chrome\nWindows,Opera\n", "Browser: Opera -> Chrome"),
        ("OS,Browser,Fee\nmacOS,Chrome,1\nmacOS,Safari,2\n", "expected Fee: 2 -> 1"),
    ] {
        let folder = Folder::with(&[("m.tcsat", model), ("s.csv", suite)]);
        folder
            .run(&["solve", "m.tcsat", "--freeze", "s.csv", "--removed", "Opera"])
            .exits(0)
            .says("changed test 2 (line 3)")
            .says(report);
        folder
            .run(&["solve", "m.tcsat", "--freeze", "s.csv", "-o", "./s.csv", "--removed", "Opera"])
            .exits(2)
            .says("left as it is");
        assert_eq!(folder.read("s.csv"), suite);
    }
}

#[test]
fn of_equally_small_changes_the_one_that_keeps_a_skip_wins() {
    let rules = "[rules]\nPay[Invoice] >> Card\nnever Pay[Invoice] and OS[Linux]\n";
    let (os, pay) = ("OS: Linux, macOS\n", "Pay: Card, Invoice\n");
    for params in [[os, pay], [pay, os]] {
        let model = format!("{}Card: Visa, Amex\n{rules}", params.concat());
        let folder =
            Folder::with(&[("m.tcsat", &model), ("s.csv", "OS,Pay,Card\nLinux,Invoice,\n")]);
        folder.run(&["solve", "m.tcsat", "--freeze", "s.csv"]).exits(0).says("OS: Linux -> macOS");
    }
}

#[test]
fn a_removed_parameter_is_carried_along_and_repeats_are_kept() {
    let folder = Folder::with(&[("m.tcsat", "A: x, y\n"), ("s.csv", "A,Old\nx,1\nx,2\n")]);
    let run = folder.run(&["solve", "m.tcsat", "--freeze", "s.csv"]).exits(0).says("`Old`");
    assert_eq!(run.stdout, "A,Old\nx,1\nx,2\ny,\n");
}

#[test]
fn a_test_keeps_its_expected_result_wherever_some_new_values_do_that() {
    let replaced = seeds(200).into_par_iter().map(|seed| {
        let mut maker = Maker::new(seed);
        let mut statement = || {
            let [first, second] = [(); 2].map(|()| {
                format!("{}[{}]", ["A", "B", "New", "Other"][maker.below(4)], maker.below(3))
            });
            format!("{first} {} {second}", ["and", "or", "and not"][maker.below(3)])
        };
        let text = format!(
            "A: 0..2\nB: 0..2\nNew: 0..2\nOther: 0..2\n[rules]\n{} -> {}\n\
             [outputs]\nFee: A + 1\nif {} then Fee = 1\nif {} then Fee = New * B\n",
            statement(),
            statement(),
            statement(),
            statement()
        );
        let (design, options) = (Design::parse("m", &text).unwrap(), Options::default());
        let Ok((valid, _)) = design.all_tests(&options) else { return 0 };
        let row = |test: &Test| {
            let [a, b, ..] = cells(test)[..] else { unreachable!() };
            format!("{},{},{}", a.unwrap(), b.unwrap(), design.model().expected_outputs(test)[0])
        };
        let possible: Vec<String> = valid.map(|test| row(&test.unwrap())).collect();
        let rows: Vec<String> = (0..6)
            .map(|_| format!("{},{},{}", maker.below(3), maker.below(3), maker.below(4)))
            .collect();
        let suite = Source::new("s", &format!("A,B,Fee\n{}\n", rows.join("\n")));
        let frozen = design
            .frozen(Some(&Input::of_text(suite.name(), suite.text())), &Default::default())
            .unwrap();
        let Ok(solved) = design.solve(frozen, &options) else {
            assert!(possible.is_empty(), "{text}");
            return 0;
        };
        for (before, test) in rows.iter().zip(&solved.solution.tests) {
            assert_eq!(row(test) == *before, possible.contains(before), "{before}\n{text}");
        }
        rows.len() - solved.stats().frozen
    });
    assert!((100..1100).contains(&replaced.sum::<usize>()));
}
