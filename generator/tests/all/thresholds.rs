//! Thresholds decide which suite comes out, and never whether it is right. The plan says how.

use std::sync::Arc;

use rayon::prelude::*;
use tcsat_generator::plan::{Method, ProblemPlan, Reason};
use tcsat_generator::{Budget, Effort, Options, Solution, ThresholdError, Thresholds, solve};
use tcsat_test_support::brute::Demands;
use tcsat_test_support::random::{Maker, seeds};
use tcsat_test_support::{cells, parse};

use crate::covering::solve_and_judge;

/// Sets about a third of the thresholds to the least that they take, or far from their defaults.
fn drawn(maker: &mut Maker) -> Arc<Thresholds> {
    let mut thresholds = Thresholds::default();
    for threshold in Thresholds::ALL {
        let (least, most) = threshold.range.clone().into_inner();
        let values = [least, least + 1, threshold.default / 16, 2 * threshold.default];
        if let Some(value) = values.get(maker.below(3 * values.len())) {
            thresholds.set(threshold.name, *value.clamp(&least, &most)).unwrap();
        }
    }
    Arc::new(thresholds)
}

#[test]
fn any_thresholds_give_a_valid_and_complete_suite_and_a_true_bound() {
    let solved = seeds(400).into_par_iter().filter_map(|seed| {
        let mut maker = Maker::new(seed + (2 << 32));
        let spec = maker.spec(6, 4);
        let demands = Demands::new(&spec);
        let usual = solve_and_judge(&spec, &demands, &Options::default())?;
        let options = Options { thresholds: drawn(&mut maker), ..Options::default() };
        let changed = solve_and_judge(&spec, &demands, &options)?;
        assert!(changed.lower_bound <= usual.tests.len(), "{options:?}\n{spec}");

        let budget = Some(Budget::Tests(3 + spec.forced.len()));
        let cut = solve(&parse(&spec.to_string()), &[], &Options { budget, ..options }).unwrap();
        assert!(cut.tests.iter().all(|test| demands.valid.contains(&cells(test))), "{spec}");
        Some(())
    });
    assert!(solved.count() > 250);
}

#[test]
fn each_default_is_in_its_range_and_no_other_value_or_name_is_taken() {
    let mut thresholds = Thresholds::default();
    for threshold in Thresholds::ALL {
        thresholds.set(threshold.name, threshold.default).unwrap();
        let beyond = thresholds.set(threshold.name, threshold.range.end() + 1);
        assert!(matches!(beyond, Err(ThresholdError::OutOfRange(_))), "{}", threshold.name);
    }
    assert!(matches!(thresholds.set("greedy", 1), Err(ThresholdError::UnknownName)));
    assert_eq!(thresholds.changed().count(), 0);
}

const MODEL: &str = "
A: 1..4
B: 1..3
C: 1..3
D: 1..2
E: 1..2
F: 1..3
[rules]
A[1] -> B[1]
B[2] -> C[2]
";

fn solved_with(strength: usize, effort: Effort, changes: &[(&str, u64)]) -> Solution {
    let mut thresholds = Thresholds::default();
    for &(name, value) in changes {
        thresholds.set(name, value).unwrap();
    }
    let thresholds = Arc::new(thresholds);
    let options = Options { strength: Some(strength), effort, thresholds, ..Options::default() };
    solve(&parse(MODEL), &[], &options).unwrap()
}

/// Returns whether the method ran, and why.
fn decision(plan: &ProblemPlan, method: Method) -> (bool, Reason) {
    let step = plan.steps.iter().find(|step| step.method == method).unwrap();
    (step.runs, step.reason)
}

#[test]
fn the_plan_follows_the_thresholds_and_names_them() {
    let no_table = ("build.largest_greedy_table", 0);
    let all_tied = ("problem.many_tied", 2);
    let cases = [
        (&[][..], Method::Greedy, true, Reason::Quick),
        (&[], Method::Pool, false, Reason::SmallTable),
        (&[("build.most_greedy_work", 0)], Method::Greedy, false, Reason::Slow),
        (&[no_table], Method::Greedy, false, Reason::LargeTable),
        (&[all_tied], Method::Ipog, false, Reason::ManyTied),
        (&[all_tied, no_table], Method::Pool, true, Reason::ManyTied),
        (&[all_tied, no_table], Method::Greedy, false, Reason::PoolRan),
        (&[("shrink.most_bytes", 0)], Method::Shrink, false, Reason::OutOfMemory),
        (&[("effort.patience_per_tuple", 0)], Method::Shrink, false, Reason::OutOfPatience),
    ];
    for (changes, method, runs, reason) in cases {
        let solution = solved_with(3, Effort::Normal, changes);
        let [plan] = &solution.plan.problems[..] else { panic!("{:?}", solution.plan) };
        assert_eq!(decision(plan, method), (runs, reason), "{changes:?}");
        assert_eq!(plan.tied, 3);
        assert_eq!(solution.plan.thresholds.len(), changes.len());

        let step = plan.steps.iter().find(|step| step.method == method).unwrap();
        let is_named = |(name, _): &(&str, u64)| step.thresholds.contains(&(*name).to_owned());
        assert!(reason == Reason::PoolRan || changes.iter().all(is_named), "{step:?}");
        let built = plan.steps.iter().take_while(|step| step.method != Method::Shrink);
        assert_eq!(built.filter_map(|step| step.tests).min(), Some(solution.first_size));
    }
}

#[test]
fn the_plan_says_why_shrinking_ended_or_never_began() {
    let shrinking = |solution: Solution| decision(&solution.plan.problems[0], Method::Shrink);
    assert_eq!(shrinking(solved_with(3, Effort::Fast, &[])), (false, Reason::LowEffort));
    assert_eq!(shrinking(solved_with(2, Effort::Normal, &[])), (true, Reason::Minimal));
    let little_work = [("shrink.most_work", 1)];
    assert_eq!(shrinking(solved_with(3, Effort::Normal, &little_work)), (false, Reason::OutOfWork));
}

#[test]
fn the_plan_keeps_the_trial_between_the_pool_and_ipog() {
    let solution = solved_with(4, Effort::Fast, &[("build.largest_greedy_table", 0)]);
    let plan = &solution.plan.problems[0];
    let trial = plan.trial.unwrap();
    assert_eq!(decision(plan, Method::Pool).0, trial.pool < trial.ipog);
}
