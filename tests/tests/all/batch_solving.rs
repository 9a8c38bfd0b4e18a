//! `solve` on many models.

use serde_json::Value as Json;

use crate::support::command::{Folder, Run};

const GOOD: &str = "A: 1..3\nB: 1..3\nC: x, y\n";
const CLASHING: &str = "A: x, y\n[rules]\nA[x]\nA[y]\n";

/// Each model with its status, sorted.
fn statuses(run: &Run) -> Vec<String> {
    let lines = run.stdout.lines().map(|line| serde_json::from_str::<Json>(line).unwrap());
    let mut statuses: Vec<_> = lines
        .map(|line| {
            format!("{} {}", line["model"], line["status"]).replace('"', "").replace("\\\\", "/")
        })
        .collect();
    statuses.sort();
    statuses
}

#[test]
fn one_bad_model_does_not_stop_the_rest_and_the_exit_status_tells() {
    let folder = Folder::with(&[
        ("m/good.tcsat", GOOD),
        ("m/deep/good.tcsat", GOOD),
        ("m/clash.tcsat", CLASHING),
        ("m/bad.tcsat", "A: 3..1"),
        ("m/notes.md", ""),
    ]);
    let run = folder
        .run(&["solve", "m", "-o", "out"])
        .exits(2)
        .says("4 models: 2 solved, 1 without a suite, 1 with an error")
        .says("left out 1 file");
    assert_eq!(
        statuses(&run),
        [
            "m/bad.tcsat error",
            "m/clash.tcsat no_suite",
            "m/deep/good.tcsat solved",
            "m/good.tcsat solved"
        ]
    );
    assert_eq!(folder.read("out/deep/good.csv"), folder.run(&["solve", "m/good.tcsat"]).stdout);
    folder.run(&["solve", "m/good.tcsat", "m/clash.tcsat", "-o", "out"]).exits(1);
    folder.run(&["solve", "m/good.tcsat", "-o", "new/", "--format", "json"]).exits(0);
    assert_eq!(folder.json("new/good.json")["tests"].as_array().unwrap().len(), 9);
    folder.run(&["solve", "m"]).exits(2).says("-o DIR");
}

#[test]
fn a_rerun_skips_only_what_is_finished_and_unchanged() {
    let casa = [("m/d.model", "2\n2\n2 2\n"), ("m/d.constraints", "0\n")];
    let folder = Folder::with(&[
        ("m/a.tcsat", GOOD),
        ("m/b.tcsat", GOOD),
        ("m/c.tcsat", GOOD),
        casa[0],
        casa[1],
    ]);
    let solved = |options: &[&str]| {
        let run = folder.run(&[&["solve", "m", "-o", "out"], options].concat()).exits(0);
        statuses(&run)
            .iter()
            .filter(|line| line.ends_with("solved"))
            .map(|line| &line[2..3])
            .collect::<String>()
    };
    assert_eq!((solved(&[]), solved(&["--threads", "1"])), ("abcd".into(), "".into()));
    folder.write("m/a.tcsat", format!("{GOOD}[rules]\nA < B"));
    folder.write("out/b.csv", "A,B,C\n");
    folder.write("m/d.model", "2\n2\n2 3\n");
    assert_eq!(solved(&[]), "abd");
    std::fs::remove_file(folder.path("out/c.csv")).unwrap();
    folder.write("m/d.constraints", "1\n2\n- 0 - 2\n");
    assert_eq!(solved(&[]), "cd");
    let changes: [&[&str]; 7] = [
        &["-t", "1"],
        &["--seed", "1"],
        &["--effort", "fast"],
        &["--max-tests", "4"],
        &["--algorithm", "greedy"],
        &["--constraints", "replace"],
        &["--solver", "varisat"],
    ];
    changes.iter().for_each(|options| assert_eq!(solved(options), "abcd", "{options:?}"));
}

#[test]
fn suites_overwrite_neither_each_other_nor_a_model() {
    let folder = Folder::with(&[
        ("x/m.tcsat", GOOD),
        ("y/m.tcsat", GOOD),
        ("x/m.txt", GOOD),
        ("x/t.csv", "A,B\n1,1\n2,2\n"),
    ]);
    folder
        .run(&["solve", "x/m.tcsat", "y/m.tcsat", "x/m.txt", "x/m.txt", "-o", "out"])
        .exits(0)
        .says("3 models");
    assert!(
        ["out/x/m.tcsat.csv", "out/y/m.tcsat.csv", "out/m.txt.csv"]
            .iter()
            .all(|name| folder.path(name).exists())
    );
    folder.run(&["solve", "x/t.csv", "y/m.tcsat", "-o", "x"]).exits(2).says("would overwrite");
    assert_eq!(folder.read("x/t.csv"), "A,B\n1,1\n2,2\n");
    for _ in 0..2 {
        folder.run(&["solve", "y", "-o", "y", "--format", "json"]).exits(0).says("1 model:");
    }
}

#[test]
fn a_killed_batch_leaves_whole_suites_and_is_finished_by_the_next() {
    let folder = Folder::new();
    (0..30).for_each(|index| {
        folder.write(&format!("m/{index}.tcsat"), "A: 1..40\nB: 1..40\nC: 1..9\n[rules]\nA != B")
    });
    let arguments = ["solve", "m", "-o", "out", "--effort", "fast"];
    let mut child = folder
        .command(&arguments)
        .stdout(std::process::Stdio::piped())
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0]).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    let suites = || {
        (0..30)
            .filter_map(|index| std::fs::read(folder.path(format!("out/{index}.csv"))).ok())
            .collect::<Vec<_>>()
    };
    let left = suites();
    folder.run(&arguments).exits(0).says("skipped as unchanged");
    assert_eq!(suites().len(), 30);
    assert!(left.iter().all(|suite| *suite == suites()[0]));
}

#[test]
#[cfg(unix)]
fn gnu_parallel_drives_a_batch_as_the_page_shows() {
    if !crate::support::has_program("parallel") {
        return;
    }
    let folder = Folder::with(&[("models/a b.tcsat", GOOD), ("models/$c.tcsat", GOOD)]);
    let script = crate::docs::fence_with("batch.md", "parallel ");
    for status in ["solved", "skipped"] {
        folder.shell(&script).exits(0);
        assert_eq!(
            folder.read("results.jsonl").matches(&format!(r#""status":"{status}""#)).count(),
            2
        );
    }
    folder.run(&["verify", "models/a b.tcsat", "suites/a b.csv"]).exits(0);
}
