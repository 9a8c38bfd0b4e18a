//! Everyday models that a plain encoding or a single placing of statements makes hard.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use rayon::prelude::*;
use tcsat_generator::plan::Tracking;
use tcsat_generator::{Budget, Effort, Options, Progress, Solution, Stop, Thresholds, solve};
use tcsat_model::WrittenTest;
use tcsat_test_support::random::{Maker, seeds};
use tcsat_test_support::{back_ends, cells, parse};
use tcsat_verify::{all_tests, verify};

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

fn joined(count: usize, separator: &str, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(separator)
}

fn verified(text: &str, options: &Options) -> Solution {
    let model = parse(text);
    let solution = solve(&model, &[], options).unwrap();
    let written: Vec<_> = solution.tests.iter().map(WrittenTest::from).collect();
    assert!(verify(&model, &written, 0, options).unwrap().passes());
    solution
}

#[test]
fn a_cart_of_twelve_items_excludes_just_the_pairs_that_cost_too_much() {
    let items =
        lines(12, |it| format!("Q{it}: few {{0..9}}, many {{10..1000}}\nP{it}: 0.99, 4.50, 250"));
    let total = joined(12, " + ", |it| format!("Q{it} * P{it}"));
    let solution = verified(&format!("{items}[rules]\n{total} <= 2000"), &Options::default());
    // Only ten or more of the dearest price are too much.
    let all_pairs = (60 * 60 - 12 * (4 + 9)) / 2;
    assert_eq!(solution.coverage.tuples(), all_pairs - 12);
}

#[test]
fn twenty_people_share_ten_low_seats() {
    let people = lines(20, |it| format!("S{it}: low {{1..10}}, high {{11..1000}}"));
    let all = joined(20, ", ", |it| format!("S{it}"));
    let solution = verified(&format!("{people}[rules]\ndistinct({all})"), &Options::default());
    assert_eq!(solution.coverage.tuples(), 4 * 190);
}

#[test]
fn each_boundary_of_many_bands_takes_one_test() {
    let bands = lines(150, |it| format!("if Income >= {} then Band = b{it}", 4000 * (it + 1)));
    let text = format!("Income: any {{0.00..2000000.00}}\n[outputs]\nBand: none\n{bands}");
    assert_eq!(verified(&text, &Options::default()).tests.len(), 300);
}

#[test]
fn every_order_of_three_among_six_events_takes_eight_tests() {
    let mut text = lines(6, |it| format!("E{it}: 1..6"));
    text += "[rules]\ndistinct(E0, E1, E2, E3, E4, E5)\n[cover]\n";
    text += "strength 0: E1, E2, E3, E4, E5\nstrength 1\n";
    for [a, b, c] in (0..216).map(|it| [it % 6, it / 6 % 6, it / 36]) {
        if a != b && b != c && a != c {
            text += &format!("force E{a} < E{b} and E{b} < E{c}\n");
        }
    }
    assert_eq!(verified(&text, &Options::default()).tests.len(), 8);
}

#[test]
fn a_budget_holds_every_value_even_where_the_tuples_are_too_many_to_list() {
    let mut thresholds = Thresholds::default();
    thresholds.set("budget.most_missing", 0).unwrap();
    let options = Options {
        budget: Some(Budget::Tests(10)),
        effort: Effort::Fast,
        thresholds: Arc::new(thresholds),
        ..Options::default()
    };
    let solution = solve(&parse(&lines(30, |it| format!("P{it}: 1..10"))), &[], &options).unwrap();
    assert_eq!(solution.left_out, []);
}

/// Draws rules over four amounts and two rates. `amount` declares an amount's values.
fn arithmetic(seed: u64, amount: &str) -> String {
    let maker = &mut Maker::new(seed);
    let mut text = lines(4, |it| format!("A{it}: {amount}"));
    text += "R0: 0, 1.5, 2\nR1: -1, 0.5, 3\n[rules]\n";
    for _ in 0..2 {
        let term = |maker: &mut Maker| match (maker.below(4), maker.below(4), maker.below(2)) {
            (0, amount, _) => format!("A{amount}"),
            (1, amount, rate) => format!("A{amount} / R{rate}"),
            (_, amount, rate) => format!("A{amount} * R{rate}"),
        };
        let terms = [term(maker), term(maker), term(maker)];
        let comparison = ["<=", ">=", "=", "!="][maker.below(4)];
        text += &match maker.below(5) {
            0 => "distinct(A0, A1, A2, A3)\n".to_owned(),
            1 => format!("A0 + 1 != A1 and A1 != A2 and A2 + A3 = {}\n", maker.below(8)),
            2 => format!("({} + {}) * R1 {comparison} {}\n", terms[0], terms[1], terms[2]),
            _ => format!("{} {comparison} {}\n", terms.join(" + "), maker.below(12)),
        };
    }
    text
}

#[test]
fn sums_of_products_and_differences_allow_what_the_listed_numbers_allow() {
    let with_tests = seeds(150).into_par_iter().filter(|&seed| {
        let combinations = |amount: &str, per_value: usize, options: &Options| -> BTreeSet<_> {
            let model = parse(&arithmetic(seed, amount));
            let Ok(tests) = all_tests(&model, options) else { return BTreeSet::new() };
            let grouped = |(param, cell): (usize, Option<usize>)| {
                cell.map(|value| if param < 4 { value / per_value } else { value })
            };
            let cells = tests.map(|test| cells(&test.unwrap()).into_iter().enumerate());
            cells.map(|cells| cells.map(grouped).collect::<Vec<_>>()).collect()
        };
        let listed = combinations("0..5", 3, &Options::default());
        for solver in back_ends().into_iter().take(2) {
            let options = Options { solver, ..Options::default() };
            let ranged = combinations("low {0..2}, high {3..5}", 1, &options);
            assert_eq!(ranged, listed, "{}", arithmetic(seed, "0..5"));
        }
        !listed.is_empty()
    });
    assert!(with_tests.count() > 100);
}

fn mixed_widths() -> String {
    let widths = [5, 4, 4, 3].into_iter().chain([2; 16]).enumerate();
    let parameters: String = widths.map(|(it, width)| format!("P{it}: 1..{width}\n")).collect();
    parameters + "[rules]\nnever P5[1] and P6[1]\nnever P0[1] and P7[2]"
}

#[test]
fn a_suite_that_was_shrunk_under_a_coarse_sieve_is_complete() {
    let mut thresholds = Thresholds::default();
    let changes = [
        ("sieve.least_change_work", 0),
        ("sieve.percent_of_tests", 200),
        ("shrink.most_counters", 0),
        ("shrink.most_work", 100_000_000),
    ];
    for (name, value) in changes {
        thresholds.set(name, value).unwrap();
    }
    let thresholds = Arc::new(thresholds);
    let options = Options { strength: Some(4), thresholds, ..Options::default() };
    let widths = [8, 8, 8].into_iter().chain([2; 25]).enumerate();
    let text: String = widths.map(|(it, width)| format!("P{it}: 1..{width}\n")).collect();
    let solution = verified(&(text + "[rules]\nnever P5[1] and P6[1]"), &options);
    assert_eq!(solution.plan.problems[0].tracking, Some(Tracking::Sieve));
    assert!(solution.tests.len() <= solution.first_size);
}

#[test]
fn a_longer_search_goes_through_the_sizes_of_the_normal_one() {
    let model = parse(&mixed_widths());
    let mut thresholds = Thresholds::default();
    thresholds.set("shrink.most_work", 30_000_000).unwrap();
    let thresholds = Arc::new(thresholds);
    let sizes_until = |effort, most_reports: usize| {
        let sizes = Arc::new(Mutex::new(Vec::new()));
        let stop = Stop::default();
        let (seen, stopper) = (Arc::clone(&sizes), stop.clone());
        let observer = move |progress| {
            let mut seen = seen.lock().unwrap();
            if let Progress::Shrinking { tests, .. } = progress {
                seen.push(tests);
            }
            if seen.len() == most_reports {
                stopper.request();
            }
        };
        let options = Options {
            strength: Some(3),
            effort,
            stop,
            thresholds: Arc::clone(&thresholds),
            observer: Some(Arc::new(observer)),
            ..Options::default()
        };
        solve(&model, &[], &options).unwrap();
        sizes.lock().unwrap().clone()
    };
    let normal = sizes_until(Effort::Normal, usize::MAX);
    assert!(normal.first() > normal.last());
    assert!(sizes_until(Effort::UntilStopped, normal.len()).starts_with(&normal));
}
