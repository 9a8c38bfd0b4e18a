//! `diff`, on models against brute force, and on suites.

use std::collections::BTreeSet;

use rayon::prelude::*;
use tcsat_analysis::difference::{changed_outputs, narrowing};
use tcsat_generator::Options;

use crate::support::command::{Folder, Run};
use crate::support::grouped::Grouped;
use crate::support::random::{Maker, seeds};
use crate::support::spec::{Cells, Rule, Spec};
use crate::support::{cells, parse};

fn diff(extension: &str, old: &str, new: &str) -> Run {
    let names = ["old", "new"].map(|name| format!("{name}.{extension}"));
    Folder::with(&[(&names[0], old), (&names[1], new)]).run(&["diff", &names[0], &names[1]])
}

/// One rule fewer, one more, or both.
fn changed(spec: &Spec, maker: &mut Maker) -> Spec {
    let mut changed = spec.clone();
    if !changed.rules.is_empty() && maker.one_in(2) {
        changed.rules.remove(maker.below(spec.rules.len()));
    }
    changed.rules.extend(maker.one_in(2).then(|| Rule::Holds(maker.statement(2))));
    changed
}

#[test]
fn the_listed_combinations_account_for_exactly_the_tests_that_are_lost() {
    let differing = seeds(500).into_par_iter().filter(|&seed| {
        let mut maker = Maker::new(seed);
        let first = Spec {
            forced: Vec::new(),
            groups: Vec::new(),
            ignored: Vec::new(),
            strength: 1,
            ..maker.spec(4, 3)
        };
        let second = changed(&first, &mut maker);
        // Half the time, one model knows the last parameter by another name.
        let shared = first.invalid.len() - maker.below(2);
        let texts = [first.to_string(), second.to_string().replace(&format!("P{shared}"), "Q")];
        let (models, tests) =
            (texts.each_ref().map(|text| parse(text)), [first.valid_tests(), second.valid_tests()]);
        let has_lost = |side: usize| {
            let found =
                narrowing(&models[side], &models[1 - side], 1000, &Options::default()).unwrap();
            assert!(!found.has_more && !found.is_undecided);
            let holds = |test: &Cells, at: usize| {
                found.exclusions[at]
                    .cells
                    .iter()
                    .all(|cell| test[cell.param.index()] == cell.value.map(|value| value.index()))
            };
            let context = texts.join("\n");
            for (at, exclusion) in found.exclusions.iter().enumerate() {
                let example = cells(&exclusion.example);
                assert!(tests[side].contains(&example) && holds(&example, at), "{context}");
                assert!(!tests[1 - side].iter().any(|test| holds(test, at)), "{context}");
            }
            let kept: BTreeSet<&[Option<usize>]> =
                tests[1 - side].iter().map(|test| &test[..shared]).collect();
            let mut lost = tests[side].iter().filter(|test| !kept.contains(&test[..shared]));
            assert!(
                lost.all(|test| (0..found.exclusions.len()).any(|at| holds(test, at))),
                "{context}"
            );
            !found.exclusions.is_empty()
        };
        has_lost(0) | has_lost(1)
    });
    assert!(differing.count() > 100);
}

#[test]
fn changes_in_numbers_and_outputs_are_found_where_brute_force_finds_them() {
    seeds(250).into_par_iter().for_each(|seed| {
        let mut maker = Maker::new(seed);
        let (old, mut new) = (Grouped::new(&mut maker), Grouped::new(&mut Maker::new(seed)));
        match maker.below(3) {
            0 => new.plain.rules.push(Rule::Holds(new.question.clone())),
            1 => new.assignments.push(new.question.clone()),
            _ => new.assignments.reverse(),
        }
        let (models, context) =
            ([parse(&old.text()), parse(&new.text())], format!("{}\n{}", old.text(), new.text()));
        let [before, after] = [&old, &new].map(|own| own.plain.valid_tests());
        let lost = narrowing(&models[0], &models[1], 1000, &Options::default()).unwrap();
        assert_eq!(
            (lost.exclusions.is_empty(), lost.is_undecided),
            (before == after, false),
            "{context}"
        );
        let outputs = changed_outputs(&models[0], &models[1], &Options::default()).unwrap();
        assert_eq!(
            outputs.is_empty(),
            after.iter().all(|test| old.outcome(test) == new.outcome(test)),
            "{context}"
        );
        for change in outputs {
            let test = new.numbers(&models[1], &change.example[1]);
            assert!(after.contains(&test) && old.outcome(&test) != new.outcome(&test), "{context}");
        }
    });
}

#[test]
fn rewording_is_no_difference_in_any_format() {
    let old = "A: x, y\nB: p, q, r\nN: any {1..1000000}\n[rules]\nA[x] -> B[p]\nN > 10\n[outputs]\nT: N * 2\n";
    let new = "N: any {1..1000000}\nB: r, q, p\nA: y, x\n[rules]\nnever B[q, r] and A[x]\n2 * N >= 22\n[outputs]\nT: N + N\n";
    diff("tcsat", old, new).exits(0).says("No difference");
    diff("tcsat", old, &new.replace("22", "24"))
        .exits(1)
        .says("Newly forbidden")
        .says("  N = 11\n")
        .says("line 6");
    diff("tcsat", old, &new.replace("N + N", "N + 11")).exits(1).says("T was `");
    diff("tcsat", old, &format!("{new}[cover]\nstrength 3\n")).exits(1).says("Added: strength 3");
    diff("tcsat", old, &new.replace("A: y, x", "A: y, x, z\nC: 1"))
        .exits(1)
        .says("Values added: A[z]")
        .says("Parameters added: C");

    let folder = Folder::with(&[("m.tcsat", "A: x, y\nB: p, q, r\n[rules]\nA[x] -> B[p]\n")]);
    for target in ["m.pict", "m.acts", "m.json", "m.xlsx"] {
        folder.run(&["convert", "m.tcsat", "-o", target]).exits(0);
        assert_eq!(
            folder.run(&["diff", target, "m.tcsat", "--json"]).exits(0).json()["same"],
            true
        );
    }
}

#[test]
fn helper_variables_hide_no_difference_and_make_none() {
    let with_helper = "c ind 1 2 0\np cnf 3 2\n1 3 0\n2 -3 0\n";
    diff("dimacs", with_helper, "c ind 1 2 0\np cnf 3 2\n1 -3 0\n2 3 0\n").exits(0);
    diff("dimacs", with_helper, "c ind 1 2 0\np cnf 3 1\n1 3 0\n").exits(1).says("Newly allowed");
}

#[test]
fn tests_are_matched_by_cells_then_ids_then_likeness() {
    let old = "A,B,C,Status\n1,x,p,passed\n2,y,q,\n3,z,r,\n";
    diff("csv", old, "B;A;C;Notes\nz;3;r;\ny;2;q;late\nx;1;p;\n")
        .exits(0)
        .says("3 kept")
        .says("Not compared: Status, Notes");
    let run = diff("csv", old, "A,B,C\n2,y,r\n1,x,p\n4,w,s\n").exits(1);
    run.says("test 2 -> test 1: C: q -> r").says("1 kept, 1 changed, 1 dropped, 1 added");
    diff("csv", "ID,A,B\nT1,1,x\nT2,2,y\n", "ID,A,B,Replaces\nT1,9,9,\nT3,8,8,T2\n")
        .exits(1)
        .says("T2 -> T3")
        .says("0 kept, 2 changed");
    // Here the status is a parameter.
    diff("csv", "A,Status\n1,active\n", "A,Status\n1,closed\n").exits(1);
    diff("csv", old, "").exits(2).says("no header");
}
