//! Writers give consumers real values.

use serde_json::{Value as Json, json};

use crate::support::command::Folder;
use crate::support::has_python_module;

fn python(folder: &Folder, script: &str) -> String {
    let output = std::process::Command::new("python3")
        .args(["-c", script])
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The tags and the steps of each scenario that the official parser makes.
fn scenarios(folder: &Folder, options: &str) -> Vec<(Vec<String>, Vec<String>)> {
    folder.write("out.feature", folder.tcsat(&format!("solve {options}")).exits(0).stdout);
    let script = "
import json
from gherkin.parser import Parser
from gherkin.pickles.compiler import Compiler
document = Parser().parse(open('out.feature', encoding='utf-8').read()) | {'uri': ''}
print(json.dumps([([t['name'] for t in p['tags']], [s['text'] for s in p['steps']]) for p in Compiler().compile(document)]))";
    let scenarios: Vec<(Vec<String>, Vec<String>)> =
        serde_json::from_str(&python(folder, script)).unwrap();
    assert!(
        scenarios
            .iter()
            .all(|(_, steps)| !steps.is_empty() && !steps.concat().contains(['<', '~'])),
        "{scenarios:?}"
    );
    scenarios
}

#[test]
fn gherkin_has_real_values_no_skipped_steps_and_tagged_examples() {
    if !has_python_module("gherkin") {
        return;
    }
    let folder = Folder::of_inputs("writing");
    let found = scenarios(&folder, "gherkin.tcsat --format gherkin");
    assert_eq!(found.len(), folder.tcsat("solve gherkin.tcsat").rows().len());
    for (tags, steps) in &found {
        let has = |start: &str| steps.iter().any(|step| step.starts_with(start));
        assert_eq!(has("Count is"), has("Claims is Yes"));
        assert_eq!(tags.contains(&"@negative".into()), has("Age is -1"));
    }
    assert!(found.iter().any(|(tags, _)| tags.contains(&"@forced".into())));
    assert_eq!(scenarios(&folder, "gherkin-name.tcsat --format gherkin")[0].1[0], "Size (MB) is 1");

    folder.write("t.feature", "Given a count of <Count>\nAnd claims: <Claims>\n");
    scenarios(&folder, "gherkin.tcsat --template t.feature");
    assert!(folder.read("out.feature").contains("Combination\nGiven claims: <Claims>"));
}

#[test]
fn a_template_gives_a_scenario_for_each_test_and_outline_or_is_refused() {
    if !has_python_module("gherkin") {
        return;
    }
    let folder = Folder::of_inputs("writing");
    folder.write(
        "gherkin-ended.feature",
        folder.read("gherkin-german.feature") + "\n    Beispiele:\n",
    );
    let rules = "Feature: F\n  Background:\n    Given a shop\n  Rule: R\n    Scenario: Plain\n      When I wait\n\n    @a\n    Scenario: Filled\n      When I buy\n        | <Size> |\n      And pay by <Pay>\n  Rule: S\n    Scenario Outline: O\n      When I pay by <Pay>\n";
    folder.write("gherkin-rules.feature", rules);
    for (name, count) in
        [("description", 4), ("tag-steps", 4), ("two-outlines", 8), ("ended", 4), ("rules", 9)]
    {
        assert_eq!(
            scenarios(&folder, &format!("g.tcsat --template gherkin-{name}.feature")).len(),
            count,
            "{name}"
        );
    }
    folder
        .tcsat("solve g.tcsat --template gherkin-feature-steps.feature")
        .exits(2)
        .says("Scenario Outline");
    folder.tcsat("solve g.tcsat --template gherkin-german.feature").exits(2).says("Beispiele");
}

#[test]
fn a_matrix_has_real_booleans_and_numbers() {
    let folder = Folder::of_inputs("writing");
    let matrix = folder.tcsat("solve matrix-types.tcsat --format github-matrix").exits(0).json();
    for job in matrix["include"].as_array().unwrap() {
        assert!(job["debug"].is_boolean() && job["retries"].is_number());
        assert_eq!(job["Port"] == -1, job["invalid"] == "Port");
    }
    folder.write("m.tcsat", "V: 3.10, 3.9, 010, 1e3, 12345678901234567890\n");
    let matrix = folder.tcsat("solve m.tcsat --exhaustive --format github-matrix").json();
    let values: Json =
        matrix["include"].as_array().unwrap().iter().map(|job| job["V"].clone()).collect();
    assert_eq!(values, json!(["3.10", 3.9, "010", "1e3", "12345678901234567890"]));
    folder
        .tcsat("solve matrix-case.tcsat --format github-matrix")
        .exits(2)
        .says("does not tell `os` from `OS`");
}

#[test]
fn github_shows_an_address_without_backslashes() {
    if !has_python_module("cmarkgfm") {
        return;
    }
    let folder = Folder::of_inputs("writing");
    folder.write(
        "m.tcsat",
        folder.read("markdown-url.tcsat").replace("none", "www.example.org/a_b*c"),
    );
    folder.tcsat("solve m.tcsat -o s.md").exits(0);
    let html = python(
        &folder,
        "import cmarkgfm; print(cmarkgfm.github_flavored_markdown_to_html(open('s.md').read()))",
    );
    assert!(
        html.contains("https://example.org/my_page?a=1&amp;b=2<")
            && html.contains("www.example.org/a_b*c<")
            && !html.contains('\\'),
        "{html}"
    );
}

#[test]
fn a_csv_file_that_a_spreadsheet_would_run_is_refused() {
    let folder = Folder::of_inputs("writing");
    folder
        .tcsat("solve formula.tcsat -o s.csv")
        .exits(2)
        .says("`=1+1`")
        .says("xlsx")
        .says("--format csv");
    assert!(!folder.path("s.csv").exists());
    folder.tcsat("solve formula.tcsat -o s.csv --format csv").exits(0);
    for (value, code) in [
        ("-O2", 0),
        ("+1 (555) 0100", 0),
        ("@home", 0),
        ("-5", 0),
        ("@SUM(A1)", 2),
        ("-2+cmd|x!A0", 2),
    ] {
        folder.write("m.tcsat", format!("A: \"{value}\"\n"));
        folder.tcsat("solve m.tcsat -o t.tsv").exits(code);
    }
}

#[test]
fn a_conversion_has_the_same_valid_tests_or_is_refused() {
    let folder = Folder::of_inputs("writing");
    let all = |model: &str| folder.tcsat(&format!("solve {model} --exhaustive")).exits(0).stdout;
    for (model, written) in [
        ("value-named-like-parameter", "tcsat json xlsx"),
        ("to-pict-weight", "tcsat json xlsx pict acts"),
    ] {
        for format in ["tcsat", "json", "xlsx", "pict", "acts"] {
            let code = if written.contains(format) { 0 } else { 2 };
            folder.tcsat(&format!("convert {model}.tcsat -o copy.{format}")).exits(code);
            assert!(
                code == 2 || all(&format!("copy.{format}")) == all(&format!("{model}.tcsat")),
                "{model} {format}"
            );
        }
    }
    assert!(folder.read("copy.pict").contains("Petrol (1.6) (1)"));
    folder.tcsat("convert to-pict-if.tcsat -o copy.pict").exits(2).says("take for a constraint");
}

#[test]
fn every_rule_that_check_prints_can_be_pasted() {
    let folder = Folder::of_inputs("writing");
    let original = folder.read("needs-quotes.tcsat");
    for name in ["A", "\"not A\"", "\"#1\"", "\"never B\"", "\"(x)\"", "\"10\"", "\"count\""] {
        let model = original
            .replace("A:", &format!("{name}:"))
            .replace("A[", &format!("{name}["))
            .replace("B[", "\"B\"[");
        folder.write("m.tcsat", &model);
        let run = folder.tcsat("check m.tcsat").exits(0);
        let implied = run.stdout.lines().nth(1).unwrap();
        folder.write("m.tcsat", format!("{model}{implied}\n"));
        folder.tcsat("check m.tcsat").exits(0).says("line 8: never").never_says("Implied");
    }
}
