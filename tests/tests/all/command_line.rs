//! Output, files, limits on time, and signals.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::json;

use crate::support::command::{Folder, Run};
use crate::support::example;

/// No search proves this one minimal, so it ends only when told to.
fn open_ended() -> String {
    (0..30).map(|index| format!("P{index}: 1..6\n")).collect::<String>() + "[rules]\nP0 != P1\n"
}

/// One pigeon more than there are holes: far too hard for a SAT solver to refute.
fn pigeons(prefix: &str) -> String {
    let declarations = (0..16).map(|index| format!("P{index}: 1..15\n"));
    let rules = (0..16).flat_map(|a| (0..a).map(move |b| format!("{prefix}P{a} != P{b}\n")));
    declarations.chain(["Hard: no, yes\n[rules]\n".to_owned()]).chain(rules).collect()
}

#[test]
fn the_same_seed_gives_the_same_bytes_on_any_number_of_threads() {
    let folder = Folder::with(&[("m.tcsat", &open_ended())]);
    for (model, strength) in [("m.tcsat".to_owned(), "2"), (example("checkout.tcsat"), "3")] {
        let solve = |threads, seed| {
            folder
                .run(&["solve", &model, "-t", strength, "--threads", threads, "--seed", seed])
                .exits(0)
                .stdout
        };
        assert_eq!(solve("1", "7"), solve("4", "7"));
    }
    let seeded = |seed| folder.run(&["solve", &example("checkout.tcsat"), "--seed", seed]).stdout;
    assert_ne!(seeded("1"), seeded("2"));
}

#[test]
fn more_effort_gives_no_more_tests() {
    let size = |effort| {
        Folder::new()
            .run(&["solve", &example("checkout.tcsat"), "--effort", effort])
            .exits(0)
            .rows()
            .len()
    };
    assert!(size("fast") > size("normal") && size("normal") >= size("best"));
}

#[test]
fn json_marks_skips_invalid_values_outputs_and_forced_tests() {
    let model = "A: ~-1, 1\nB: x\n[rules]\nA[1] >> B\n[outputs]\nR: ok\nif A[-1] then R = refused\n[cover]\nforce Low: A < 0";
    let folder = Folder::with(&[("m.tcsat", model)]);
    let expected = json!({ "version": 1, "parameters": ["A", "B"], "outputs": ["R"], "tests": [
        { "values": { "A": "-1", "B": "x" }, "invalid": "A", "outputs": { "R": "refused" }, "forced": ["Low"] },
        { "values": { "A": "1", "B": null }, "outputs": { "R": "ok" } },
    ]});
    assert_eq!(folder.run(&["solve", "m.tcsat", "--format", "json"]).exits(0).json(), expected);
    assert_eq!(folder.run(&["solve", "m.tcsat"]).stdout, "A,B,R\n~-1,x,refused\n1,,ok\n");
}

#[test]
fn the_table_aligns_wide_characters_and_disarms_control_codes() {
    let folder = Folder::with(&[("m.tcsat", "言語: 日本語, \u{1b}[2J\nN: 1")]);
    let table =
        folder.run(&["solve", "m.tcsat", "--exhaustive", "--format", "table"]).exits(0).stdout;
    assert_eq!(table, "言語       N\n---------  -\n日本語     1\n\\u{1b}[2J  1\n");
}

#[test]
fn stats_hold_the_promised_figures() {
    let folder = Folder::new();
    folder.run(&["solve", &example("hotel.tcsat"), "--stats", "stats.json"]).exits(0);
    let stats = folder.json("stats.json");
    assert_eq!([&stats["tests"], &stats["tuples"], &stats["lower_bound"]], [16, 85, 16]);
    assert!(stats["seconds"].is_f64());
}

#[test]
fn a_failed_run_leaves_files_as_they_were() {
    let folder = Folder::with(&[("old.csv", "precious"), ("m.tcsat", "A: x, y")]);
    folder.run(&["solve", &example("contradiction.tcsat"), "-o", "old.csv"]).exits(1);
    folder.run(&["solve", "m.tcsat", "-o", "m.tcsat"]).exits(2).says("would overwrite");
    folder
        .run(&["solve", "m.tcsat", "-o", "new.csv", "--stats", "./new.csv"])
        .exits(2)
        .says("would overwrite");
    folder.run(&["solve", "m.tcsat", "-o", "nowhere/new.csv"]).exits(2).says("cannot write");
    folder.run(&["solve", "m.tcsat", "-t", "2"]).exits(2).says("from 1 to 1");
    folder.run(&["solve", "m.tcsat", "--time-limit", "nan"]).exits(2);
    assert_eq!(folder.file_names(), ["m.tcsat", "old.csv"]);
    assert_eq!(folder.read("old.csv"), "precious");
}

#[cfg(unix)]
#[test]
fn writing_follows_a_link_and_keeps_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::with(&[("real.csv", ""), ("m.tcsat", "A: x")]);
    std::fs::set_permissions(folder.path("real.csv"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("real.csv", folder.path("link.csv")).unwrap();
    folder.run(&["solve", "m.tcsat", "-o", "link.csv"]).exits(0);
    assert_eq!(folder.read("real.csv"), "A\nx\n");
    assert_eq!(folder.path("real.csv").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn exhaustive_streams_and_a_closed_pipe_ends_it_quietly() {
    let folder = Folder::with(&[("m.tcsat", &open_ended())]);
    let mut child = folder
        .command(&["solve", "m.tcsat", "--exhaustive"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    assert_eq!(BufReader::new(child.stdout.take().unwrap()).lines().take(1000).count(), 1000);
    assert_eq!(Run::from(child.wait_with_output().unwrap()).exits(0).stderr, "");
}

#[test]
fn the_time_limit_ends_with_a_complete_suite() {
    let folder = Folder::with(&[("m.tcsat", &open_ended())]);
    folder.run(&["solve", "m.tcsat", "--time-limit", "3", "-o", "s.csv"]).exits(0).says("at least");
    folder.run(&["verify", "m.tcsat", "s.csv"]).exits(0);
}

#[test]
fn an_undecided_tuple_is_never_excused() {
    for (model, solver) in [
        (pigeons(""), "batsat"),
        (pigeons("Hard[yes] -> "), "batsat"),
        (pigeons("Hard[yes] -> "), "varisat"),
    ] {
        let folder = Folder::with(&[("m.tcsat", &model)]);
        let run =
            folder.run(&["solve", "m.tcsat", "--time-limit", "0.5", "--solver", solver]).exits(3);
        assert_eq!(run.says("The time limit passed before there was a complete suite").stdout, "");
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_during_a_hard_call_says_that_there_is_no_suite() {
    // The model comes through a pipe, which is opened only after the signal handler is in place.
    let folder = Folder::new();
    let system = |program: &str, arguments: &[&str]| {
        assert!(std::process::Command::new(program).args(arguments).status().unwrap().success())
    };
    system("mkfifo", &[folder.path("m.tcsat").to_str().unwrap()]);
    let child = folder
        .command(&["solve", "m.tcsat", "-o", "s.csv"])
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    folder.write("m.tcsat", pigeons(""));
    std::thread::sleep(std::time::Duration::from_millis(300));
    system("sh", &["-c", &format!("kill -INT {}", child.id())]);
    Run::from(child.wait_with_output().unwrap())
        .exits(3)
        .says("Interrupted before there was a complete suite");
    assert_eq!(folder.file_names(), ["m.tcsat"]);
}

#[test]
fn completions_offer_the_commands_and_their_options() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let run =
            Folder::new().run(&["completions", shell]).exits(0).says("review").says("max-tests");
        assert!(!run.stdout.contains("measure"));
    }
}
