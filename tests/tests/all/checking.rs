//! `check` and `explain`, against brute force. Every explanation must suffice and be minimal.

use std::collections::BTreeSet;

use tcsat_analysis::check::{Possibility, check, explain};
use tcsat_formats::{Source, parse_statement};
use tcsat_generator::{Error, Explanation, Options};

use crate::support::back_ends;
use crate::support::brute::{Tuple, holds, tuples_of};
use crate::support::command::Folder;
use crate::support::random::{Maker, seeds};
use crate::support::spec::{Cells, Rule, Spec};
use crate::support::{cells, example, parse};

#[track_caller]
pub fn assert_explains(spec: &Spec, explanation: &Explanation, forbidden: impl Fn(&Cells) -> bool) {
    let rules: Vec<usize> = explanation.rules.iter().map(|rule| rule.index()).collect();
    assert!(!spec.tests_under(&rules).iter().any(&forbidden), "{rules:?} do not suffice\n{spec}");
    for innocent in &rules {
        let others: Vec<usize> = rules.iter().copied().filter(|rule| rule != innocent).collect();
        assert!(
            spec.tests_under(&others).iter().any(&forbidden),
            "{innocent} of {rules:?} is not needed\n{spec}"
        );
    }
}

fn options(seed: u64) -> Options {
    Options { solver: back_ends()[seed as usize % back_ends().len()], ..Options::default() }
}

/// The minimal forbidden tuples of two or more values that neither the language nor one rule states.
fn implied_tuples(spec: &Spec, largest: usize) -> BTreeSet<Tuple> {
    let small = |tests: Vec<Cells>| -> BTreeSet<Tuple> {
        tests.iter().flat_map(tuples_of).filter(|t| t.len() <= largest).collect()
    };
    let feasible = small(spec.valid_tests());
    let under_one: Vec<_> =
        (0..spec.rules.len()).map(|rule| small(spec.tests_under(&[rule]))).collect();
    let is_minimal = |tuple: &Tuple| {
        (0..tuple.len()).all(|at| feasible.contains(&[&tuple[..at], &tuple[at + 1..]].concat()))
    };
    let mut tuples = small(spec.tests_under(&[]));
    tuples.retain(|t| {
        t.len() > 1
            && !feasible.contains(t)
            && is_minimal(t)
            && under_one.iter().all(|set| set.contains(t))
    });
    tuples
}

#[test]
fn every_finding_is_right_and_none_is_missed() {
    let mut seen = [0; 5];
    for seed in seeds(700) {
        let spec = Maker::new(seed).spec(5, 3);
        let valid = spec.valid_tests();
        let largest = spec.invalid.len().min(3);
        let report = match check(
            &parse(&spec.to_string()),
            usize::MAX,
            &Options { strength: Some(largest), ..options(seed) },
        ) {
            Ok(report) => report,
            Err(Error::NoValidTest(clash)) => {
                seen[0] += 1;
                assert_explains(&spec, &clash, |_| true);
                continue;
            }
            Err(error) => panic!("{error}\n{spec}"),
        };
        assert!(!valid.is_empty());
        for dead in &report.dead_values.items {
            assert_explains(&spec, dead.explanation.as_ref().unwrap(), |cells| {
                cells[dead.param.index()] == Some(dead.value.index())
            });
        }
        for (position, why) in &report.unforceable {
            assert_explains(&spec, why, |cells| spec.forced[*position].is_true(cells));
        }

        let mut implied = BTreeSet::new();
        for found in &report.implied.items {
            let tuple: Tuple =
                found.tuple.iter().map(|(param, value)| (param.index(), value.index())).collect();
            assert_explains(&spec, &found.explanation, |cells| holds(cells, &tuple));
            implied.insert(tuple);
        }
        let is_plain = spec.rules.iter().all(|rule| !matches!(rule, Rule::Skip(..)))
            && spec.invalid.iter().flatten().all(|invalid| !invalid);
        let expected = implied_tuples(&spec, largest);
        assert!(
            if is_plain { implied == expected } else { implied.is_superset(&expected) },
            "{implied:?} {expected:?}\n{spec}"
        );

        let is_idle = |rule: &usize| matches!(&spec.rules[*rule], Rule::Skip(condition, _) if !valid.iter().any(|cells| condition.is_true(cells)));
        let idle: Vec<usize> = report.idle_skips.iter().map(|(rule, _)| rule.index()).collect();
        assert_eq!(idle, (0..spec.rules.len()).filter(is_idle).collect::<Vec<_>>(), "{spec}");

        let redundant: Vec<usize> =
            report.redundant.items.iter().map(|(rule, _)| rule.index()).collect();
        let without = |gone: &[usize]| {
            let rules = (0..spec.rules.len())
                .filter(|rule| !gone.contains(rule))
                .map(|rule| spec.rules[rule].clone());
            Spec { rules: rules.collect(), ..spec.clone() }.valid_tests()
        };
        assert_eq!(without(&redundant), valid, "removing {redundant:?}\n{spec}");
        for needed in (0..spec.rules.len()).filter(|rule| is_plain && !redundant.contains(rule)) {
            assert_ne!(
                without(&[&redundant[..], &[needed]].concat()),
                valid,
                "{needed} is redundant too\n{spec}"
            );
        }
        for (rule, why) in report
            .redundant
            .items
            .iter()
            .filter(|(rule, _)| !matches!(spec.rules[rule.index()], Rule::Skip(..)))
        {
            assert_explains(&spec, why, |cells| spec.rules[rule.index()].is_broken(cells));
        }
        let counts = [report.dead_values.total, implied.len(), idle.len(), redundant.len()];
        seen[1..].iter_mut().zip(counts).for_each(|(seen, count)| *seen += count);
    }
    assert!(seen.iter().all(|&count| count >= 20), "{seen:?}");
}

#[test]
fn a_statement_gets_a_valid_example_or_minimal_rules() {
    let mut seen = [0; 2];
    for seed in seeds(700) {
        let mut maker = Maker::new(seed);
        let (spec, statement) = (maker.spec(5, 3), maker.statement(2));
        let model = parse(&spec.to_string());
        let expr =
            parse_statement(&model, &Source::new("statement", &statement.to_string())).unwrap();
        match explain(&model, &expr, &options(seed)).unwrap() {
            Possibility::Example(test) => {
                seen[0] += 1;
                assert!(
                    spec.valid_tests().contains(&cells(&test)) && statement.is_true(&cells(&test)),
                    "{statement}\n{spec}"
                );
            }
            Possibility::Forbidden(why) => {
                seen[1] += 1;
                assert_explains(&spec, &why, |cells| statement.is_true(cells));
            }
        }
    }
    assert!(seen.iter().all(|&count| count >= 100), "{seen:?}");
}

const UNTIDY: &str = "\
Plan: Free, Pro, Team
Seats: 1, 5, 50
Support: Mail, Phone, Visit
Region: EU, US

[rules]
let paid = Plan[Pro, Team]
Plan[Free] -> Seats = 1
Support[Phone, Visit] -> Seats > 1
never Plan[Free] and Seats[50]
never Support[Visit]
Plan[Free] and Seats[5] >> Region
if paid then Seats * 2 + 1 >= 3 else not Region[US]

[outputs]
Price: 0
if paid then Price = 10
if Seats > 5 then Price = 8
if Support[Visit] then Price = 99

[cover]
force Upsell: Plan[Free] and Support[Phone]
";

#[test]
fn the_report_reads_well() {
    let folder = Folder::with(&[("m.tcsat", UNTIDY)]);
    insta::assert_snapshot!(folder.run(&["check", "m.tcsat", "--sentences"]).exits(1).stdout);
    let json = folder.run(&["check", "m.tcsat", "--json"]).exits(1).json();
    for kind in [
        "dead_values",
        "unforceable",
        "implied",
        "redundant",
        "idle_skips",
        "idle_assignments",
        "overlaps",
    ] {
        assert_eq!(json[kind]["count"], 1, "{kind}");
    }
    folder
        .run(&["solve", "m.tcsat"])
        .exits(1)
        .says("line 22: force Upsell")
        .says("line 8: Plan[Free] -> Seats = 1");
}

#[test]
fn long_lists_are_cut_with_their_count() {
    let folder = Folder::with(&[("m.tcsat", "A: 1..9\nB: 1..9\nC: 1..9\n[rules]\nA = B\nB = C")]);
    let run = folder
        .run(&["check", "m.tcsat", "--limit", "2"])
        .exits(0)
        .says("states: 72")
        .says("and 70 more");
    assert_eq!(run.stdout.matches("never ").count(), 2);
}

#[test]
fn the_examples_are_diagnosed_as_their_comments_say() {
    let folder = Folder::new();
    let clash = folder
        .run(&["check", &example("contradiction.tcsat")])
        .exits(1)
        .says("line 7")
        .says("line 9")
        .says("line 10");
    assert!(!clash.stdout.contains("line 8"));
    folder.run(&["check", &example("dead_value.tcsat")]).exits(1).says("Breed[Persian]");
    folder
        .run(&["solve", &example("dead_value.tcsat")])
        .exits(0)
        .says("no valid test has Breed[Persian] (lines 6, 9)");
    folder
        .run(&["check", &example("implied.tcsat")])
        .exits(0)
        .says("never Device[Server] and Input[Touch]  # lines 7, 8");
}

#[test]
fn explain_knows_aliases_and_says_which_copy_a_rule_is_for() {
    let (folder, model) = (Folder::new(), example("travellers.tcsat"));
    folder
        .run(&["explain", &model, "Companion.minor"])
        .exits(0)
        .says("Lead.Age: adult")
        .says("Boarding: early");
    folder
        .run(&["explain", &model, "Lead.minor and Lead.Seat[exit row]"])
        .exits(1)
        .says("line 7 (for Lead): if minor then");
    folder.run(&["explain", &model, "Fare[savr]"]).exits(2).says("did you mean `saver`?");
}
