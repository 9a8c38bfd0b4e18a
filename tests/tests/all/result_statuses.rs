//! A pass needs evidence.

use crate::support::command::{Folder, Run};

const SUITE: &str =
    "ID,Age,Plan,Decision\nT1,17,A,Decline\nT2,30,A,Quote\nT3,17,B,Decline\nT4,30,B,Quote\n";

/// The suite as its own results, with more columns.
fn review_with(headings: &str, cells: [&str; 4]) -> Run {
    let rows = SUITE.lines().zip([headings].into_iter().chain(cells));
    review(&rows.map(|(row, more)| format!("{row},{more}\n")).collect::<String>())
}

fn review(results: &str) -> Run {
    let folder = Folder::of_inputs("results");
    folder.write("s.csv", SUITE);
    folder.write("r.csv", results);
    folder.tcsat("review blank-status.tcsat s.csv r.csv")
}

#[test]
fn a_blank_status_is_not_run() {
    let folder = Folder::of_inputs("results");
    let run =
        folder.tcsat("review blank-status.tcsat blank-status.csv blank-status.csv --junit j.xml");
    run.exits(1).says("4 tests (1 passed, 3 not run)").says("Covered: 1 of 4");
    assert_eq!(folder.read("j.xml").matches("<skipped").count(), 3);
    review_with("Status,Actual Decision", [",Quote", "ok,Quote", ",Decline", ","])
        .exits(1)
        .says("(1 passed, 1 discrepancy, 2 not run)");
}

#[test]
fn a_copy_of_the_suite_is_no_evidence() {
    review(SUITE)
        .exits(2)
        .says("nothing in r.csv shows that a test was run")
        .says("Actual Decision");
    let folder = Folder::of_inputs("results");
    folder.tcsat("solve two.tcsat -o s.csv").exits(0);
    folder.tcsat("review two.tcsat s.csv s.csv").exits(2).says("`Status`");
}

#[test]
fn every_column_that_looks_like_a_verdict_is_read_or_refused() {
    let folder = Folder::of_inputs("results");
    folder
        .tcsat("review blank-status.tcsat blank-status.csv passfail.csv")
        .exits(1)
        .says("4 discrepancy");
    for (heading, good, bad) in [
        ("Test Result", "Pass", "Fail"),
        ("execution_status", "OK", "failed: timeout"),
        ("Passed?", "yes", "no"),
        ("Failed", "FALSE", "TRUE"),
        ("Ergebnis", "pass", "fail"),
        ("Actual Decision", "Decline", "Quote"),
        ("Decision (observed)", "Decline", "Quote"),
        ("Status,Notes", "passed,fine", "passed,FAIL"),
        ("Status,Second run", "passed,passed", "passed,failed"),
    ] {
        let other = good.replace("Decline", "Quote");
        review_with(heading, [good, &other, good, &other]).exits(0);
        review_with(heading, [good, &other, bad, &other]).exits(1).says("3 passed, 1 discrepancy");
    }
    review_with("Status", ["passed", "passed", "Done", "passed"]).exits(1).says("1 undefined");
    for heading in ["Actual Result", "QA verdict"] {
        review_with(&format!("Status,{heading}"), ["ok,fine", "ok,crash", "ok,fine", "ok,fine"])
            .exits(2)
            .says(heading);
    }
}

#[test]
fn a_table_of_ids_and_statuses_is_read() {
    review("ID,Status\nT4,failed\nT1,passed\nT2,passed\nT3,passed\n")
        .exits(1)
        .says("test T4: discrepancy")
        .says("3 passed");
    review("Status\npassed\n\nfailed\n").exits(2).says("2 rows");
}

#[cfg(unix)]
#[test]
fn an_edited_verdict_counts() {
    let folder = Folder::of_inputs("results");
    folder.tcsat("run two.tcsat -- true").exits(0);
    let results = folder.read("two.results.csv");
    for (verdict, expected) in
        [("failed", "1 discrepancy"), ("", "1 not run"), ("blocked", "1 blocked")]
    {
        folder.write("two.results.csv", results.replacen(",passed,", &format!(",{verdict},"), 1));
        folder
            .tcsat("review two.tcsat two.results.suite.csv two.results.csv")
            .exits(1)
            .says(expected);
    }
}

#[cfg(unix)]
#[test]
fn results_are_judged_only_against_the_suite_that_was_run() {
    let folder = Folder::of_inputs("results");
    folder.tcsat("run two.tcsat -- true").exits(0);
    folder.write("two.tcsat", "A: c, a, b\nB: x, y\n");
    folder.tcsat("report two.tcsat --results two.results.csv -o r.html").exits(0);
    assert_eq!(folder.read("r.html").matches(r#""verdict":"passed""#).count(), 4);
    folder.tcsat("solve two.tcsat -o new.csv").exits(0);
    folder.tcsat("review two.tcsat new.csv two.results.csv").exits(2).says("another suite");
    std::fs::remove_file(folder.path("two.results.suite.csv")).unwrap();
    folder
        .tcsat("report two.tcsat --results two.results.csv -o r.html")
        .exits(2)
        .says("name the suite");
}

#[cfg(unix)]
#[test]
fn a_formula_from_the_system_under_test_is_escaped_and_read_back() {
    let folder = Folder::with(&[("m.tcsat", "In: =1+1, a\n[outputs]\nOut: ok\n")]);
    let command = ["run", "m.tcsat", "--junit", "j.xml", "--", "echo", r#"{"Out": "@SUM(A1)"}"#];
    folder.run(&command).exits(1);
    assert!(folder.read("m.results.csv").contains(",'=1+1,'@SUM(A1),"));
    assert!(folder.read("m.results.suite.csv").contains("'=1+1"));
    folder
        .tcsat("review m.tcsat m.results.suite.csv m.results.csv")
        .exits(1)
        .says("Out is `@SUM(A1)`")
        .says("(2 undefined)");
    let junit = folder.read("j.xml");
    let junit = roxmltree::Document::parse(&junit).unwrap();
    let mut errors = junit.descendants().filter(|node| node.has_tag_name("error"));
    assert!(errors.any(|error| error.text().unwrap().contains("In: =1+1")));
}
