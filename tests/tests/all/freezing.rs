//! `--freeze`.

use rayon::prelude::*;
use tcsat_api::{Design, Input};
use tcsat_formats::Source;
use tcsat_generator::Options;
use tcsat_model::Test;

use crate::support::command::Folder;
use crate::support::random::{Maker, seeds};
use crate::support::{cells, example};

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
