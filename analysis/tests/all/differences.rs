//! Differences between models, against brute force.

use std::collections::BTreeSet;

use rayon::prelude::*;
use tcsat_analysis::difference::{changed_outputs, narrowing};
use tcsat_test_support::grouped::Grouped;
use tcsat_test_support::random::{Maker, seeds};
use tcsat_test_support::spec::{Cells, Rule, Spec};
use tcsat_test_support::{cells, parse};
use tcsat_verify::Context;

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
                narrowing(&models[side], &models[1 - side], 1000, Context::default()).unwrap();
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
        let lost = narrowing(&models[0], &models[1], 1000, Context::default()).unwrap();
        assert_eq!(
            (lost.exclusions.is_empty(), lost.is_undecided),
            (before == after, false),
            "{context}"
        );
        let outputs = changed_outputs(&models[0], &models[1], Context::default()).unwrap();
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
