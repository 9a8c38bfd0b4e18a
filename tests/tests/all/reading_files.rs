//! Other tools' models, and files as people really save them.

use crate::support::command::Folder;

fn every_test(files: &[(&str, &str)]) -> String {
    Folder::with(files).run(&["solve", files[0].0, "--exhaustive"]).exits(0).stdout
}

#[test]
fn casa_clauses_are_disjunctions_over_globally_numbered_values() {
    let files = [("m.model", "2\n2\n3 2\n"), ("m.constraints", "2\n2\n- 0 - 3\n2\n+ 0 +3\n")];
    assert_eq!(every_test(&files), "p0,p1\n0,1\n1,0\n2,0\n");
}

#[test]
fn dimacs_clauses_ignore_line_breaks_and_the_first_name_wins() {
    let text = "c 1 Root node\nc 1 Other\nc 3 Root node\np cnf 3 3\n1 0 -2\n-3 0\nc 2 Late\n2 3";
    assert_eq!(
        every_test(&[("m.cnf", text)]),
        "Root node,2,Root node (3)\ntrue,false,true\ntrue,true,false\n"
    );
}

#[test]
fn acts_divides_whole_numbers_and_a_zero_divisor_fails_the_constraint() {
    let model = |rule| {
        format!("[Parameter]\na (int) : -7, 7\nb (int) : 0, 2,\n[Constraint]\n-- note\n{rule}\n")
    };
    assert_eq!(every_test(&[("m.txt", &model("a / b == -3 && a % b = -1"))]), "a,b\n-7,2\n");
    assert_eq!(every_test(&[("m.txt", &model("a > 0 || !(a / b > 0)"))]), "a,b\n-7,2\n7,2\n");
}

#[test]
fn acts_booleans_stand_alone_and_implication_groups_from_the_left() {
    let text = "[Parameter]\np (boolean) : TRUE, FALSE\nq (bool) : true, false\ne (enum) : [x], y; z\n\
                [Constraint]\np => q => e = \"x\"\n~q == true && e != \"y\"\n";
    assert_eq!(
        every_test(&[("m.txt", text)]),
        "p,q,e\nTRUE,false,x\nTRUE,false,~z\nFALSE,false,x\n"
    );
}

#[test]
fn acts_relations_only_add() {
    let text = "[Parameter]\na (int) : 1, 2\nb (int) : 1, 2\nc (int) : 1, 2\nd (int) : [1..5]\n[Relation]\nR1 : (a, b, c, 3)\nR2 : (d, 1)\n";
    Folder::with(&[("m.txt", text)])
        .run(&["solve", "m.txt"])
        .exits(0)
        .says("42 pairs and 8 triples");
}

fn savings(text: &str) -> Vec<Vec<u8>> {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
    };
    vec![
        format!("\u{feff}{text}").into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.replace('\n', " \n\n").into(),
        text.trim_end().into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        text.chars().map(|c| u8::try_from(c).unwrap()).collect(),
    ]
}

const MODEL: &str = "Größe: klein, groß\nPreis: 0.50, 1500, 007\nGeschenk: true, false\n[rules]\nGröße[groß] <-> Preis > 1\nGeschenk[true] <-> Preis = 7\n";
const SUITE: &str = "Größe,Preis,Geschenk\nklein,0.50,false\ngroß,1500,false\ngroß,007,true\n";

#[test]
fn encodings_and_line_ends_make_no_difference() {
    let folder = Folder::with(&[("clean.tcsat", MODEL)]);
    for (model, suite) in savings(MODEL).into_iter().zip(savings(SUITE)) {
        folder.write("m.tcsat", model);
        folder.write("s.csv", suite);
        assert_eq!(
            folder.tcsat("solve m.tcsat --exhaustive --encoding latin1").exits(0).stdout,
            SUITE
        );
        assert_eq!(
            (folder.tcsat("solve clean.tcsat --freeze s.csv --encoding latin1").exits(0).stdout)
                .replace(' ', ""),
            SUITE
        );
    }
}

#[test]
fn a_suite_that_went_through_a_spreadsheet_reads_the_same() {
    let folder = Folder::with(&[("m.tcsat", MODEL)]);
    for suite in [
        "sep=;\nGröße;Preis;Geschenk\nklein;0,5;FALSE\ngroß;1.500,00;FALSE\ngroß;7;TRUE\n",
        "Plan for May,,,\n,,,\nGESCHENK,preis,größe,\nFalse,.5,Klein,\n,,,\nFalse,\"1,500\",Groß,\nTrue,7.0,groß,\n",
        " Größe \t Preis\tGeschenk\n klein \t5E-1\tfalse\ngroß\t1.5E+03\tfalse\ngroß\t+7\ttrue\n",
    ] {
        folder.write("s.csv", suite);
        // A matrix has the model's own spellings.
        let matrix =
            |freeze| folder.tcsat(&format!("solve m.tcsat {freeze} --format github-matrix"));
        assert_eq!(matrix("--freeze s.csv").exits(0).stdout, matrix("--exhaustive").stdout);
    }
}

#[test]
fn an_unclear_suite_gets_a_message_that_names_the_cause() {
    let folder = Folder::with(&[("m.tcsat", "Version: 1.10, 1.100\nOS: a, b\n")]);
    for (suite, cause) in [
        ("Version,OS\n1.1,a\n", "more than one value"),
        ("Version,OS\n1.10,a,b\n", "3 cells, and the header has 2"),
        ("Version,OS,Notes\n1.10,a,\"oops\n1.10,b,\n", "never closed"),
        ("Version,OS,OS\n", "two columns"),
        ("Verson,OS\n1.10,a\n", "did you mean `Verson`?"),
        ("1.10,a\n", "no row names the model's parameters"),
        ("", "no row names the model's parameters"),
        ("{\"version\": 1, \"tests\": [", "not a suite in JSON"),
        ("{\"version\": 2, \"tests\": []}", "newer tcsat"),
    ] {
        folder.write("s.csv", suite);
        folder.run(&["verify", "m.tcsat", "s.csv"]).exits(2).says(cause);
    }
}

#[test]
fn awkward_values_survive_every_format_that_is_read_back() {
    let model = "A: \"\", \" a\", a, \"a,b\", \"\"\"\", =1+1, \"~x\", ~y, a|b, x;y\n\"B, \"\"2\"\"\": \"\", 1, 01\n";
    let folder = Folder::with(&[("m.tcsat", model)]);
    let clean = folder.run(&["solve", "m.tcsat"]).exits(0).stdout;
    for name in ["s.csv", "s.tsv", "s.json"] {
        folder.run(&["solve", "m.tcsat", "-o", name, "--format", &name[2..]]).exits(0);
        assert_eq!(
            folder.run(&["solve", "m.tcsat", "--freeze", name]).exits(0).says("0 added").stdout,
            clean,
            "{name}"
        );
    }
}

#[test]
fn version_1_of_the_json_suite_opens_whole() {
    let saved = r#"{"version": 1, "parameters": ["A", "B"], "outputs": ["R"], "tests": [
        {"values": {"A": "x", "B": null}, "outputs": {"R": "ok"}, "extra": {"ID": "T1"}, "frozen": true},
        {"values": {"A": "bad", "B": "7"}, "invalid": "A", "outputs": {"R": "ok"}, "forced": ["f"]}]}"#;
    let folder = Folder::with(&[
        ("m.tcsat", "A: x, ~bad\nB: n {1..9}\n[rules]\nA[x] >> B\n[outputs]\nR: ok"),
        ("s.json", saved),
    ]);
    assert_eq!(
        folder.run(&["solve", "m.tcsat", "--freeze", "s.json"]).exits(0).stdout,
        "ID,A,B,R\nT1,x,,ok\nT2,~bad,7,ok\n"
    );
}
