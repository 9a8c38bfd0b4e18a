//! Suites of a chosen size, narrowed, grouped, varied, and negative.

use std::collections::BTreeSet;

use rayon::prelude::*;
use tcsat_analysis::breaking_tests;
use tcsat_generator::Options;

use crate::support::command::Folder;
use crate::support::random::{Maker, seeds};
use crate::support::spec::Spec;
use crate::support::{cells, parse};

const SMALL: &str = "A: x, y\nB: x, y\nC: x, y, z\n";

fn model(text: &str) -> Folder {
    Folder::with(&[("m.tcsat", text)])
}

#[test]
fn forced_lines_are_packed_and_every_value_comes_before_pairs() {
    let forced = "A: 1..3\nB: 1..5\nC: 1..5\nD: 1..2\n[cover]\nforce A[1]\nforce B[1]\nforce B[5]\nforce C[2]\nforce C[3] and D[1]\nforce A[2] and D[2]\n";
    model(forced)
        .tcsat("solve m.tcsat --max-tests 2")
        .exits(0)
        .says("2 tests;")
        .says("the budget leaves out A[3], B[2]");
    model(forced).tcsat("solve m.tcsat --max-tests 1").exits(2).says("take 2 tests");
    let wide = model("A: 1..6\nB: 1..6\nC: 1..6\nD: 1..3\nE: x, y\nF: x, y\nG: ~bad, good\n");
    wide.tcsat("solve m.tcsat --max-tests 7").exits(0).never_says("leaves out");
    wide.tcsat("solve m.tcsat --max-tests 6").exits(0).says("leaves out G[bad]\n");
}

#[test]
fn spare_tests_go_to_the_next_strength() {
    let folder = model("A: 1, 2\nB: 1, 2\nC: 1, 2\nD: 1, 2\nE: 1, 2\n");
    folder.tcsat("solve m.tcsat --tests 14 -o s.csv").exits(0).says("14 tests");
    folder.tcsat("verify m.tcsat s.csv -t 3").exits(0);
}

#[test]
fn tiers_nest_and_a_gate_reads_the_matrix() {
    let folder = model(&format!("{SMALL}[cover]\nforce Smoke: A[y] and C[z]\n"));
    folder.tcsat("solve m.tcsat --max-tests 3 --format github-matrix -o small.json").exits(0);
    let jobs = folder.json("small.json")["include"].clone();
    assert!(
        jobs.as_array()
            .unwrap()
            .iter()
            .all(|job| (job["forced"] == "Smoke") == (job["A"] == "y" && job["C"] == "z"))
    );
    folder.tcsat("verify m.tcsat small.json --min-coverage 50").exits(0).says("enough for 50%");
    folder.tcsat("verify m.tcsat small.json --min-coverage 60").exits(1).says("not enough");

    let small = folder.tcsat("solve m.tcsat --max-tests 3");
    let all = folder.tcsat("solve m.tcsat --freeze small.json --exhaustive").exits(0);
    assert_eq!(
        (&all.rows()[..3], all.rows().len(), BTreeSet::from_iter(all.rows()).len()),
        (&small.rows()[..], 12, 12)
    );
}

#[test]
fn a_rule_for_one_run_narrows_it() {
    let folder = model(&format!("{SMALL}[cover]\nforce C[z]\n"));
    let run =
        folder.run(&["solve", "m.tcsat", "--where", "not C[z]"]).exits(0).says("rules out line 5");
    assert!(run.rows().len() == 4 && !run.stdout.contains('z'));
    folder
        .run(&["solve", "m.tcsat", "--where", "C[x]", "--where", "C[y]"])
        .exits(1)
        .says("--where: C[y]");
    folder.run(&["solve", "m.tcsat", "--where", "D[x]"]).exits(2).says("unknown name");
}

#[test]
fn grouped_set_ups_change_least() {
    let folder = model("A: 1..3\nB: 1..4\nC: x, y\n");
    folder
        .tcsat("solve m.tcsat --group-by B,A")
        .exits(0)
        .says("B changes 3 times")
        .says("A changes 8 times");
    folder.tcsat("solve m.tcsat --group-by Z").exits(2).says("unknown parameter");
}

#[test]
fn seeds_differ_and_free_cells_are_even() {
    let folder = model("A: 1..12\nB: 1..4\nX: on, off\nY: p, q, r\nZ: on, off\n");
    let suite = |seed: u64| {
        let run = folder.tcsat(&format!("solve m.tcsat --seed {seed}"));
        for (column, value, share) in [(2, "on", 24), (3, "p", 16), (3, "q", 16), (4, "on", 24)] {
            let count =
                run.rows().iter().filter(|row| row.split(',').nth(column) == Some(value)).count();
            assert!(count.abs_diff(share) <= 1, "{}", run.stdout);
        }
        run.rows().iter().map(|row| (*row).to_owned()).collect::<BTreeSet<_>>()
    };
    assert_eq!((0..4).map(suite).collect::<BTreeSet<_>>().len(), 4);
}

#[test]
fn each_negative_test_breaks_its_rule_alone_and_none_is_overlooked() {
    let broken = seeds(300).into_par_iter().map(|seed| {
        let spec = Spec { forced: Vec::new(), ..Maker::new(seed).spec(4, 3) };
        let Ok(found) = breaking_tests(&parse(&spec.to_string()), &Options::default()) else {
            assert!(spec.valid_tests().is_empty(), "{spec}");
            return 0;
        };
        assert_eq!(found.len(), spec.rules.len());
        for (rule, test) in &found {
            let mut breaking = spec.tests_under(
                &(0..spec.rules.len()).filter(|&other| other != rule.index()).collect::<Vec<_>>(),
            );
            breaking.retain(|test| spec.rules[rule.index()].is_broken(test));
            assert!(
                test.as_ref().map_or(breaking.is_empty(), |test| breaking.contains(&cells(test))),
                "{spec}"
            );
        }
        found.iter().filter(|(_, test)| test.is_some()).count()
    });
    assert!(broken.sum::<usize>() > 100);

    let folder =
        model("N: any {1..1000}\nM: a, b\n[rules]\nN <= 500\nN <= 600\n[outputs]\nO: fine\n");
    let run =
        folder.tcsat("solve m.tcsat --break-rules").exits(0).says("cannot be broken alone: line 5");
    assert!(
        run.stdout.starts_with("N,M,Breaks\n501,") && run.stdout.ends_with(",line 4: N <= 500\n")
    );
}
