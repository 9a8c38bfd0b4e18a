//! After any sequence of changes, the running books equal books drawn up afresh.

use std::collections::BTreeMap;
use std::sync::Arc;

use tcsat_encoder::Encoding;
use tcsat_model::{Expr, Group, Model, ParamId, Parameter, Rule, RuleKind, ValueId};
use tcsat_solver::{Oracle, SolverKind};

use super::*;
use crate::first::first_suite;
use crate::problem::{Part, Slots, split};
use crate::random::Random;
use crate::required::{Ignored, Required};
use crate::subsets::Subsets;
use crate::{Effort, Options};

/// With a rule, a skip, an ignored pair and a stronger group.
fn random_model(sizes: &[usize], random: &mut Random) -> Model {
    let parameter = |(index, &size): (usize, &usize)| {
        Parameter::new(format!("p{index}"), (0..size).map(|v| v.to_string()))
    };
    let mut value =
        |param: usize| (ParamId::new(param), vec![ValueId::new(random.below(sizes[param]))]);
    let mut test = |param| {
        let (param, values) = value(param);
        Expr::Is(param, values)
    };
    let kinds = [
        RuleKind::Require(!test(0).and(test(1))),
        RuleKind::Skip { condition: test(2), parameters: vec![ParamId::new(4)] },
    ];
    let mut model = Model {
        parameters: sizes.iter().enumerate().map(parameter).collect(),
        rules: kinds.map(|kind| Rule { kind, origin: Default::default() }).into(),
        ..Model::default()
    };
    model.cover.ignored.push(vec![value(1), value(3)]);
    model.cover.groups.push(Group {
        strength: 3,
        parameters: (2..5).map(ParamId::new).collect(),
        only_adds: true,
    });
    model
}

/// By layer and tuple: the tests that cover it.
fn coverage<'r>(
    problem: &Problem,
    rows: impl Iterator<Item = (usize, &'r Row)>,
) -> BTreeMap<(usize, Slots), Vec<usize>> {
    let mut coverage: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (test, row) in rows {
        for (index, layer) in problem.layers.iter().enumerate() {
            let slots: Vec<Slot> = layer.slots_of(row).collect();
            let mut subsets = Subsets::new(layer.strength, slots.len());
            while let Some(subset) = subsets.advance() {
                let tuple: Slots = subset.iter().map(|&at| slots[at]).collect();
                if !problem.ignores(layer, &tuple) {
                    coverage.entry((index, tuple)).or_default().push(test);
                }
            }
        }
    }
    coverage
}

fn assert_books_are_right(ledger: &Ledger, complete: &[Row]) {
    let problem = ledger.problem;
    let covered =
        coverage(problem, bits::members(ledger.kept()).map(|test| (test, &ledger.rows[test])));
    let (mut losses, mut missing) = (vec![0; ledger.books.losses.len()], Vec::new());
    for key in coverage(problem, complete.iter().enumerate()).into_keys() {
        let layer = &problem.layers[key.0];
        let rank = layer.ranks.of(key.1.iter().copied());
        let weight = ledger.tallies[key.0].weight(rank);
        match covered.get(&key).map(Vec::as_slice) {
            None => missing.push(((key.0, rank), weight)),
            Some(&[test]) => key.1.iter().for_each(|&slot| {
                losses[layer.param(slot).index() * ledger.capacity() + test] += weight
            }),
            Some(_) => {}
        }
    }
    let mut listed: Vec<_> = ledger
        .missing()
        .iter()
        .map(|missing| ((missing.key.layer.index(), missing.key.rank), missing.weight))
        .collect();
    listed.sort_unstable();
    missing.sort_unstable();
    assert_eq!(listed, missing);
    assert_eq!(ledger.books.losses, losses);
}

fn exercise(sizes: &[usize], strength: usize, seed: u64) {
    let mut random = Random::new(seed);
    let model = Arc::new(random_model(sizes, &mut random));
    let encoding = Arc::new(Encoding::new(Arc::clone(&model), &[]).unwrap());
    let (stop, layout) = (Stop::default(), &encoding.layout);
    let mut whole = Oracle::new(&encoding, SolverKind::BatSat, &stop);
    whole.exclude_dead_choices().unwrap();
    let required = Required::new(&model, Some(strength)).unwrap();
    let Part { problem, mut oracle } =
        split(&mut whole, &required, &Ignored::new(&model, layout)).unwrap().remove(0);
    let options = Options { effort: Effort::Fast, ..Options::default() };
    let complete = first_suite(&problem, &mut oracle, &options, &mut random).unwrap();

    for method in [Method::Counters, Method::Fold] {
        let mut ledger = Ledger::new(&problem, complete.clone(), |_, _| method, &stop).unwrap();
        assert_books_are_right(&ledger, &complete);
        for _ in 0..60 {
            let kept: Vec<usize> = bits::members(ledger.kept()).collect();
            let test = kept[random.below(kept.len())];
            let wanted = Choice::new(random.below(layout.choice_count()));
            if random.one_in(15) && kept.len() > 1 {
                ledger.drop_test(tcsat_model::TestId::new(test));
            } else if let Some(mut new) = oracle.complete(&[wanted], &ledger.rows[test]).unwrap() {
                new.retain(|choice| !ledger.rows[test].contains(choice));
                ledger.rewrite(tcsat_model::TestId::new(test), &new);
            }
            if !ledger.missing().is_empty() {
                ledger.raise(random.below(ledger.missing().len()), 1);
            }
        }
        assert_books_are_right(&ledger, &complete);
    }
}

#[test]
fn small_models_at_every_strength() {
    for seed in 0..30 {
        exercise(&[3, 2, 4, 2, 3, 2], 1 + seed as usize % 6, seed);
    }
}

#[test]
fn models_wider_than_one_block_of_the_fold() {
    exercise(&[3; 100], 2, 1);
    exercise(&[2, 2, 2, 2, 2, 260], 3, 2);
}
