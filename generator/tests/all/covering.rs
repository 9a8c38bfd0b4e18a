//! `solve`, against brute force.

use rayon::prelude::*;
use tcsat_generator::{Effort, Error, Options, Solution, solve};
use tcsat_test_support::brute::{Demands, holds, tuples_of};
use tcsat_test_support::random::{Maker, seeds};
use tcsat_test_support::spec::{Cells, Spec};
use tcsat_test_support::{back_ends, cells, parse};
use tcsat_verify::Error::{NoValidTest, Unforceable};

pub fn solve_and_judge(spec: &Spec, demands: &Demands, options: &Options) -> Option<Solution> {
    let solution = match solve(&parse(&spec.to_string()), &[], options) {
        Ok(solution) => solution,
        Err(Error::Verify(NoValidTest(_))) if demands.valid.is_empty() => return None,
        Err(Error::Verify(Unforceable(_))) if !demands.can_be_met() => return None,
        Err(error) => panic!("{error} with {options:?}\n{spec}"),
    };
    demands.assert_met_by(&solution.tests.iter().map(cells).collect::<Vec<_>>());
    for count in &solution.coverage.counts {
        let expected = demands.tuples.iter().filter(|tuple| tuple.len() == count.size).count();
        assert_eq!(count.covered, expected as u64, "tuples of size {}\n{spec}", count.size);
    }
    let is_dead =
        |param: usize, value| !demands.valid.iter().any(|cells| cells[param] == Some(value));
    let values = spec
        .invalid
        .iter()
        .enumerate()
        .flat_map(|(param, values)| (0..values.len()).map(move |value| (param, value)));
    let dead = solution.dead_values.iter().map(|dead| (dead.param.index(), dead.value.index()));
    assert!(dead.eq(values.filter(|&(param, value)| is_dead(param, value))), "{spec}");
    assert!(solution.lower_bound <= solution.tests.len(), "{spec}");
    Some(solution)
}

#[test]
fn suites_are_valid_and_complete_at_each_effort_on_each_back_end() {
    let solved = seeds(600).into_par_iter().filter(|&seed| {
        let spec = Maker::new(seed).spec(6, 4);
        let demands = Demands::new(&spec);
        let all = back_ends();
        let shrunk = (Effort::Normal, all[seed as usize % all.len()]);
        let runs = all.into_iter().map(|solver| (Effort::Fast, solver)).chain([shrunk]);
        let run = |(effort, solver)| {
            solve_and_judge(
                &spec,
                &demands,
                &Options { effort, solver, seed, ..Options::default() },
            )
        };
        runs.map(run).collect::<Vec<_>>().iter().all(Option::is_some)
    });
    assert!(solved.count() > 400);
}

#[test]
fn rules_too_large_for_clauses_are_covered_and_shrunk() {
    for seed in seeds(4) {
        let spec = Maker::new(seed).spec_with_large_sum();
        let solution = solve_and_judge(&spec, &Demands::new(&spec), &Options::default()).unwrap();
        assert!(solution.tests.len() < solution.first_size, "{spec}");
    }
}

#[test]
fn no_suite_is_smaller_than_the_bound() {
    let outcomes = seeds(700).into_par_iter().filter_map(|seed| {
        let spec = Maker::new(seed + (1 << 32)).spec(5, 3);
        let demands = Demands::new(&spec);
        let solution = solve_and_judge(&spec, &demands, &Options::default())?;
        let fits = demands.fit_in(solution.lower_bound.checked_sub(1)?, &[])?;
        assert!(!fits, "fewer than {} tests suffice\n{spec}", solution.lower_bound);
        Some(solution.tests.len() == solution.lower_bound)
    });
    let outcomes: Vec<bool> = outcomes.collect();
    let proved = outcomes.iter().filter(|&&is_minimal| is_minimal).count();
    assert!(
        outcomes.len() > 400 && proved * 10 > outcomes.len() * 9,
        "{proved} of {}",
        outcomes.len()
    );
}

#[test]
fn each_test_adds_at_least_as_much_as_any_later_one_would() {
    let model = parse("A: 1..4\nB: 1..3\nC: 1..3\nD: 1..2\nE: 1..5\n[rules]\nA[1] >> C\nB < E");
    let suite: Vec<Cells> =
        solve(&model, &[], &Options::default()).unwrap().tests.iter().map(cells).collect();
    let mut covered = std::collections::BTreeSet::new();
    for (position, test) in suite.iter().enumerate() {
        let gain = |test| {
            tuples_of(test).filter(|tuple| tuple.len() == 2 && !covered.contains(tuple)).count()
        };
        assert!(suite[position..].iter().all(|later| gain(later) <= gain(test)));
        covered.extend(tuples_of(test));
    }
}

fn unconstrained(sizes: &[usize], strength: usize) -> Solution {
    let text: String =
        sizes.iter().enumerate().map(|(index, size)| format!("P{index}: 1..{size}\n")).collect();
    solve(
        &parse(&text),
        &[],
        &Options { strength: Some(strength), effort: Effort::Fast, ..Options::default() },
    )
    .unwrap()
}

#[test]
fn known_constructions_give_minimal_suites_at_once() {
    let cases: [(&[usize], usize, usize); 10] = [
        (&[7; 8], 2, 49),
        (&[9; 10], 2, 81),
        (&[8; 10], 3, 512),
        (&[5; 6], 4, 625),
        (&[5, 5, 5, 4, 3, 2], 3, 125),
        (&[6, 10, 4, 6], 3, 360),
        (&[2; 10], 2, 6),
        (&[2; 11], 2, 7),
        (&[2; 126], 2, 10),
        (&[3, 9, 4], 1, 9),
    ];
    for (sizes, strength, least) in cases {
        let solution = unconstrained(sizes, strength);
        assert_eq!((solution.tests.len(), solution.lower_bound), (least, least), "{sizes:?}");
    }
}

#[test]
fn more_columns_than_an_orthogonal_array_holds_take_two_of_them() {
    assert!(unconstrained(&[7; 16], 3).tests.len() <= 2 * 343 - 7);
}

#[test]
fn the_strength_may_be_the_number_of_parameters() {
    assert_eq!(unconstrained(&[2; 12], 12).tests.len(), 4096);
    let text: String = (0..10).map(|index| format!("P{index}: 0, 1\n")).collect();
    let model = parse(&format!("{text}[rules]\nP0 + P1 + P2 + P9 = 2"));
    let solution =
        solve(&model, &[], &Options { strength: Some(10), ..Options::default() }).unwrap();
    assert_eq!((solution.tests.len(), solution.lower_bound), (6 * 64, 6 * 64));
}

#[test]
fn no_suite_is_below_the_bound_where_invalid_values_need_no_coverage() {
    let mut checked = 0;
    for seed in seeds(1500) {
        let spec = Spec { forced: Vec::new(), ..Maker::new(seed).spec(3, 3) };
        let demands = Demands::new(&spec);
        if !spec.groups.iter().any(|(strength, _)| *strength == 0) || demands.tuples.is_empty() {
            continue;
        }
        let solution = solve(&parse(&spec.to_string()), &[], &Options::default()).unwrap();
        demands.assert_met_by(&solution.tests.iter().map(cells).collect::<Vec<_>>());
        let fewer = solution.lower_bound.saturating_sub(1);
        assert_ne!(demands.fit_in(fewer, &[]), Some(true), "{spec}");
        checked += 1;
    }
    assert!(checked > 50, "{checked}");
}

#[test]
fn no_valid_test_holds_two_exclusive_combinations() {
    let mut compared = 0;
    for seed in seeds(300) {
        let spec = Maker::new(seed).spec(5, 4);
        let Ok(solution) = solve(&parse(&spec.to_string()), &[], &Options::default()) else {
            continue;
        };
        let valid = spec.valid_tests();
        for part in solution.evidence.iter().filter(|part| part.invalid.is_none()) {
            let indices = |tuple: &tcsat_generator::Tuple| -> Vec<_> {
                tuple.iter().map(|(param, value)| (param.index(), value.index())).collect()
            };
            let members: Vec<_> = part.exclusive.iter().map(indices).collect();
            for test in valid.iter().filter(|test| spec.invalid_count(test) == 0) {
                let held = members.iter().filter(|member| holds(test, member)).count();
                assert!(held <= 1, "seed {seed}\n{spec}");
                compared += held;
            }
        }
    }
    assert!(compared > 1000, "{compared}");
}

#[test]
fn renaming_values_or_editing_expansions_leaves_the_table_unchanged() {
    let table = |a: &str, expansions: &str| {
        let text = format!(
            "A: {a}, m, n\nB: {a}, m {expansions}, n\nC: 1..4\nD: 1..3\n[rules]\nA != B\nA[{a}] -> C > D"
        );
        solve(&parse(&text), &[], &Options::default())
            .unwrap()
            .tests
            .iter()
            .map(cells)
            .collect::<Vec<_>>()
    };
    assert_eq!(table("a", ""), table("zebra crossing", "{p, q, r}"));
}

#[test]
fn a_rule_or_a_narrow_parameter_does_not_turn_the_constructions_off() {
    let regular: String = (0..12).map(|at| format!("P{at}: 1..10\n")).collect();
    let additions = [
        "",
        "[rules]\nnever P0[1] and P1[1]",
        "Q: 1..9\nR: a, b\n[rules]\nnever P0[1] and P1[1]\nR[a] -> not P2[3]",
    ];
    let options = Options { strength: Some(3), ..Options::default() };
    let sizes = additions.map(|addition| {
        solve(&parse(&(regular.clone() + addition)), &[], &options).unwrap().tests.len()
    });
    // Built test by test, each of these has over 2,300.
    assert!(sizes[0] <= 1331 && sizes[1] <= 1450 && sizes[2] <= 2150, "{sizes:?}");
}
