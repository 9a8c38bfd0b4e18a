//! After any sequence of changes, the running books equal books drawn up afresh.

use tcsat_verify::random::Random;

use super::*;
use crate::build::{choice, first_suite};
use crate::fixtures::{coverage, random_part};
use crate::problem::Part;
use crate::run::{Effort, Run};

fn assert_books_are_right(ledger: &Ledger, complete: &[Row]) {
    let problem = ledger.problem;
    let covered =
        coverage(problem, bits::members(ledger.kept()).map(|test| (test, &ledger.rows[test])));
    let mut losses = vec![0; ledger.books.losses.len()];
    let mut missing = Vec::new();
    for key in coverage(problem, complete.iter().enumerate()).into_keys() {
        if !ledger.tallies[key.0].follows(&key.1) {
            continue;
        }
        let layer = &problem.layers[key.0];
        let rank = layer.ranks.of(key.1.iter().copied());
        let weight = ledger.tallies[key.0].weight(rank);
        match covered.get(&key).map(Vec::as_slice) {
            None => missing.push(((key.0, rank), weight)),
            Some(&[test]) => {
                for &slot in &key.1 {
                    losses[layer.param(slot).index() * ledger.capacity() + test] += weight;
                }
            }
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
    let Part { problem, mut oracle } = random_part(sizes, strength, &mut random);
    let stop = Stop::default();
    let layout = problem.layout();
    let run = Run { effort: Effort::Fast, ..Run::default() };
    let plan = &mut choice::measure(&problem);
    let complete = first_suite(plan, &problem, &mut oracle, &run, &mut random).unwrap();

    let trackings: [ChooseTracking; 3] =
        [|_, _, _| Tracking::Counters, |_, _, _| Tracking::Fold, |_, _, _| Tracking::Sieve];
    for tracking in trackings {
        let mut ledger = Ledger::new(&problem, complete.clone(), tracking, &stop).unwrap();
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
fn long_suites_in_which_the_sieve_leaves_tuples_out() {
    exercise(&[9, 8, 7, 2, 2, 2, 2, 2], 3, 1);
    exercise(&[6, 5, 5, 4, 2, 2, 2, 2], 4, 2);
}

#[test]
fn models_wider_than_one_block_of_the_fold() {
    exercise(&[3; 100], 2, 1);
    exercise(&[2, 2, 2, 2, 2, 260], 3, 2);
}
