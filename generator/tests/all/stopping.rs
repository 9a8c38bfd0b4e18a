//! A request to stop the search.

use tcsat_generator::{Effort, Options, Progress, Stop, solve};
use tcsat_test_support::parse;

/// No search proves this one minimal, so it ends only when told to.
fn open_ended() -> String {
    (0..30).map(|index| format!("P{index}: 1..6\n")).collect::<String>() + "[rules]\nP0 != P1\n"
}

#[test]
fn a_stop_while_shrinking_gives_the_best_suite_so_far() {
    let stop = Stop::default();
    let handle = stop.clone();
    let observer = move |progress| {
        if matches!(progress, Progress::Shrinking { tests: ..90, .. }) {
            handle.request();
        }
    };
    let options = Options {
        effort: Effort::UntilStopped,
        stop,
        observer: Some(std::sync::Arc::new(observer)),
        ..Options::default()
    };
    let solution = solve(&parse(&open_ended()), &[], &options).unwrap();
    assert!(solution.tests.len() < 90 && solution.coverage.is_complete());
}
