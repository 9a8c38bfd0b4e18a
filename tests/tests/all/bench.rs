//! `tcsat bench`.

use std::collections::HashMap;

use crate::support::command::Folder;
use crate::support::repository;

fn records(folder: &Folder) -> Vec<HashMap<String, String>> {
    csv::Reader::from_path(folder.path("out/results.csv"))
        .unwrap()
        .deserialize()
        .map(Result::unwrap)
        .collect()
}

#[test]
fn our_own_set_runs_and_gives_a_table_and_plots() {
    let (folder, set) = (Folder::new(), repository().join("benchmarks/models"));
    let options = [
        "--algorithm",
        "greedy,random",
        "--effort",
        "fast",
        "--seed",
        "1,2",
        "-t",
        "2",
        "-o",
        "out",
    ];
    let run = folder.run(&[&["bench", set.to_str().unwrap()], &options[..]].concat()).exits(0);
    let records = records(&folder);
    assert_eq!(records.len(), 4 * std::fs::read_dir(set).unwrap().count());
    for record in &records {
        let number = |column: &str| record[column].parse::<f64>().unwrap();
        assert_eq!(record["status"], "solved");
        assert!(
            number("lower_bound") <= number("tests")
                && number("seconds") > 0.0
                && number("solver_calls") >= 0.0
        );
        assert!(cfg!(not(unix)) || number("peak_mb") > 1.0);
    }
    let runs = records.len() / 2;
    let random: Vec<&str> = run.rows()[1].split_whitespace().collect();
    assert_eq!(
        random[..6],
        ["tcsat", "random", &format!("{runs}/{runs}"), "0", "0", &runs.to_string()]
    );
    for plot in ["out/cactus.svg", "out/size-over-time.svg"] {
        assert!(
            roxmltree::Document::parse(&folder.read(plot))
                .unwrap()
                .descendants()
                .any(|node| node.text() == Some("tcsat random"))
        );
    }
}

#[test]
#[cfg(unix)]
fn other_tools_suites_are_verified_and_their_time_is_limited() {
    let folder = Folder::with(&[
        ("a & $b/<m>.tcsat", "A: x, y\nB: x, y\n[rules]\nnever A[x] and B[x]"),
        ("set.tsv", "model\tstrength\treference\tsource\na & $b/<m>.tcsat\t2\t2\tnone\n"),
        ("invalid.csv", "A,B\nx,x\nx,y\ny,x\ny,y\n"),
        ("short.csv", "B\tA\nx\ty\n"),
        (
            "cw.json",
            r#"{"tests":[{"p0":"v0","p1":"v1"},{"p0":"v1","p1":"v0"},{"p0":"v1","p1":"v1"}]}"#,
        ),
    ]);
    let script = r#"tcsat bench set.tsv -o out --time-limit 6 --tool 'as <pict>=tcsat pict {pict} /o:{t} /r:{seed}' \
        --tool 'invalid=sh -c "cat invalid.csv" {model}' --tool 'short=sh -c "cat short.csv" {model}' \
        --tool 'slow=sh -c "sleep 100" {model}' --tool 'broken=false {model}' \
        --tool 'json=sh -c "grep -q NOT.*p0.=.v0 \$0 && cat cw.json" {coverwise}'"#;
    folder.shell(script).exits(1).says("size/reference").says("1.500");
    let statuses: Vec<_> = records(&folder).iter().map(|record| record["status"].clone()).collect();
    assert_eq!(
        statuses,
        ["solved", "solved", "invalid", "incomplete", "timeout", "failed", "solved"]
    );
    roxmltree::Document::parse(&folder.read("out/size-over-time.svg")).unwrap();
    folder
        .run(&["bench", "set.tsv", "--tool", "absent=./nothing {model}"])
        .exits(2)
        .says("cannot start ./nothing");
    folder.run(&["bench", "set.tsv", "--tool", "pcit"]).exits(2).says("not a known tool");
}
