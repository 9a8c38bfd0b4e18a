//! Signals end a job neatly, or not at all.

use std::sync::Arc;

use tcsat_generator::{Options, Progress, Stop, solve};

use crate::support::command::Folder;
use crate::support::parse;

fn endless_model() -> String {
    (0..30).map(|at| format!("P{at}: 1..6\n")).collect()
}

/// Starts a run whose one test records its process ID and waits for the file `go`.
fn with_waiting_run(prefix: &str, then: &str) -> String {
    format!(
        "{prefix} tcsat run m.tcsat --fresh -- sh -c 'echo $$ > pid; until [ -e go ]; do sleep 0.02; done' > out 2>&1 &
        until [ -s pid ]; do sleep 0.02; done
        {then}"
    )
}

#[test]
fn nohup_protects_a_run() {
    let folder = Folder::with(&[("m.tcsat", "A: a\n")]);
    folder
        .shell(&with_waiting_run("nohup", "kill -HUP $!; sleep 0.2; touch go; wait $!; cat out"))
        .exits(0)
        .says("1 passed");
}

#[test]
fn no_test_command_outlives_a_run() {
    for signals in ["INT", "TERM", "HUP", "QUIT", "USR1", "ALRM", "TERM TERM"] {
        let folder = Folder::with(&[("m.tcsat", "A: a\n")]);
        let then = format!(
            "for signal in {signals}; do kill -$signal $! || true; done; wait $! || true
            for _ in $(seq 100); do ps -o stat= -p $(cat pid) | grep -qv Z || exit 0; sleep 0.05; done
            touch go; exit 1"
        );
        folder.shell(&with_waiting_run("", &then)).exits(0);
    }
}

#[test]
fn a_repeated_request_to_terminate_still_leaves_the_best_suite() {
    let model = endless_model();
    let files = [("m.tcsat", &*model)];
    let (folder, run) =
        Folder::during_search(&files, "m.tcsat -o s.csv", "pause; kill $!; kill $! || true");
    run.exits(0).says("interrupted");
    folder.tcsat("verify m.tcsat s.csv").exits(0);
}

#[test]
fn a_stop_never_discards_a_complete_suite() {
    let model = parse(&(endless_model() + "[rules]\nP0[1] -> P1[1]\n"));
    let is_whole = |progress| matches!(progress, Progress::Covering { done, .. } if done >= 1.0);
    let moments: [fn(Progress) -> bool; 2] = [is_whole, |progress| progress == Progress::Verifying];
    for is_the_moment in moments {
        let stop = Stop::default();
        let handle = stop.clone();
        let observer = move |progress| {
            if is_the_moment(progress) {
                handle.request();
            }
        };
        let options = Options { stop, observer: Some(Arc::new(observer)), ..Options::default() };
        assert!(solve(&model, &[], &options).unwrap().coverage.is_complete());
        assert!(options.stop.was_requested());
    }
}

#[test]
fn commands_that_are_interrupted_with_the_run_are_no_failures() {
    // Each ends the command before `run` itself gets the signal.
    for ending in ["kill -INT $$", "kill -TERM $$", "exit 130", "exit 1"] {
        let script = format!(
            "if [ ! -e resumed ] && [ $TCSAT_TEST -gt 2 ]; then
                if [ $TCSAT_TEST = 4 ]; then
                    (while kill -0 $$; do sleep 0.01; done; kill -INT $PPID) &
                fi
                {ending}
            fi"
        );
        let folder = Folder::with(&[("m.tcsat", "A: 1, 2\nB: x, y\n"), ("test.sh", &script)]);
        folder.tcsat("run m.tcsat -j2 -- sh test.sh").exits(1).says("Interrupted");
        let results = folder.read("m.results.csv");
        assert!(results.lines().skip(1).all(|row| row.contains(",passed,")), "{results}");
        folder.write("resumed", "");
        folder.tcsat("run m.tcsat -j2 -- sh test.sh").exits(0).says("4 passed");
    }
}

#[test]
fn a_command_that_is_signalled_alone_is_no_pass() {
    let folder = Folder::with(&[("m.tcsat", "A: 1\n"), ("test.sh", "kill -TERM $$")]);
    folder.tcsat("run m.tcsat -- sh test.sh").exits(1).says("1 undefined");
}
