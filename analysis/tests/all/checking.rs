//! `check` and `explain`, against brute force. Every explanation must suffice and be minimal.

use std::collections::BTreeSet;

use tcsat_analysis::check::{Possibility, check, explain};
use tcsat_solver::Explanation;
use tcsat_syntax::{Source, parse_statement};
use tcsat_test_support::brute::{Tuple, holds, tuples_of};
use tcsat_test_support::random::{Maker, seeds};
use tcsat_test_support::spec::{Cells, Rule, Spec};
use tcsat_test_support::{back_ends, cells, parse};
use tcsat_verify::{Context, Error};

#[track_caller]
fn assert_explains(spec: &Spec, explanation: &Explanation, forbidden: impl Fn(&Cells) -> bool) {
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

fn context(seed: u64) -> Context {
    Context { solver: back_ends()[seed as usize % back_ends().len()], ..Context::default() }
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
            &Context { strength: Some(largest), ..context(seed) },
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
        match explain(&model, &expr, context(seed)).unwrap() {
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
