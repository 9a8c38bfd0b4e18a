//! Each output format keeps a value as the text that it is.

use calamine::{Data, Reader, Xlsx, open_workbook};
use serde_json::json;

use crate::support::command::Folder;

const MODEL: &str = "A: =1+1, a|b, \"\"\"\", <b>\\*, 010\n[outputs]\nR: ok";

fn written(format: &str) -> String {
    Folder::with(&[("m.tcsat", MODEL)])
        .run(&["solve", "m.tcsat", "--exhaustive", "--format", format])
        .exits(0)
        .stdout
}

#[test]
fn markdown_and_gherkin_escape_their_own_characters() {
    assert_eq!(
        written("markdown"),
        "| A | R |\n|---|---|\n| =1+1 | ok |\n| a\\|b | ok |\n| \" | ok |\n| \\<b\\>\\\\\\* | ok |\n| 010 | ok |\n"
    );
    assert!(written("gherkin").contains("Given A is <A>\n    Then R is <R>\n\n    Examples:\n      | A | R |\n      | =1+1 | ok |\n      | a\\|b | ok |\n      | \" | ok |\n      | <b>\\\\* | ok |\n"));
}

#[test]
fn a_matrix_is_one_line_of_at_most_256_jobs() {
    let matrix: serde_json::Value = serde_json::from_str(&written("github-matrix")).unwrap();
    assert_eq!(matrix["include"][2], json!({ "A": "\"", "R": "ok" }));
    let run = Folder::with(&[("m.tcsat", "A: 1..257")]).run(&[
        "solve",
        "m.tcsat",
        "--format",
        "github-matrix",
    ]);
    assert_eq!(run.exits(2).says("at most 256 jobs").stdout, "");
}

#[test]
fn workbook_cells_are_text_and_read_back() {
    let folder = Folder::with(&[("m.tcsat", MODEL)]);
    for name in ["s.xlsx", "s.jsonl"] {
        folder.run(&["solve", "m.tcsat", "--exhaustive", "-o", name]).exits(0);
        assert_eq!(
            folder.run(&["solve", "m.tcsat", "--freeze", name]).exits(0).stdout,
            written("csv")
        );
    }
    let mut workbook: Xlsx<_> = open_workbook(folder.path("s.xlsx")).unwrap();
    assert!(workbook.worksheet_formula("Tests").unwrap().is_empty());
    let cells = workbook.worksheet_range("Tests").unwrap();
    assert_eq!(
        [&cells[(1, 0)], &cells[(5, 0)]],
        [&Data::String("=1+1".into()), &Data::String("010".into())]
    );
    folder
        .run(&["solve", "m.tcsat", "--freeze", "s.xlsx", "-o", "s.xlsx"])
        .exits(2)
        .says("left as it is");
}

#[test]
fn a_template_is_checked_against_the_model() {
    let template = "Feature: Pay\n  Scenario Outline: Buy\n    When I pay by <Means>\n    Then 1 < 2 and 3 > 2\n";
    let folder = Folder::with(&[
        ("m.tcsat", "Means: card"),
        ("t.feature", template),
        ("typo.feature", &template.replace("Means", "Mean")),
    ]);
    let run = folder.run(&["solve", "m.tcsat", "--template", "t.feature"]).exits(0);
    assert_eq!(run.stdout, format!("{template}\n    Examples:\n      | Means |\n      | card |\n"));
    folder
        .run(&["solve", "m.tcsat", "--template", "typo.feature"])
        .exits(2)
        .says("typo.feature:3")
        .says("did you mean `Means`?");
    folder
        .run(&["solve", "m.tcsat", "--template", "t.feature", "-o", "t.feature"])
        .exits(2)
        .says("would overwrite");
    folder.write("m.tcsat", "Means: \" card\"");
    folder
        .run(&["solve", "m.tcsat", "--format", "gherkin", "-o", "out.feature"])
        .exits(2)
        .says("would trim");
}
