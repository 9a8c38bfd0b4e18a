//! A person's cell stays as it was typed.

use crate::support::command::Folder;

#[test]
fn three_passwords_stay_three_values() {
    let folder = Folder::of_inputs("tables");
    let before = folder.read("letter-case.csv");
    folder.tcsat("infer letter-case.csv -o m.tcsat").exits(0);
    assert!(folder.read("m.tcsat").contains("Password: Summer42!, summer42!, SUMMER42!, x1\n"));
    assert_eq!(folder.tcsat("reduce m.tcsat letter-case.csv").exits(0).stdout, before);
    folder
        .tcsat("solve m.tcsat --freeze letter-case.csv -o letter-case.csv")
        .exits(0)
        .says("4 kept");
    assert!(folder.read("letter-case.csv").starts_with(&before));
}

#[test]
fn infer_merges_no_two_spellings() {
    let table = "A,B\n1,x\n01,x\n1.0,x\nAda,x\n Ada ,x\nＡda,x\n~z,x\nz,x\nN/A,x\nn/a,y\n";
    let folder = Folder::with(&[("t.csv", table)]);
    folder.tcsat("infer t.csv -o m.tcsat").exits(0);
    assert!(folder.read("m.tcsat").contains("`Ａda` and `Ada` may be one value"));
    assert_eq!(folder.tcsat("reduce m.tcsat t.csv -t 1").exits(0).stdout, table);

    let codes: String = (1..=150).map(|code| format!("{code:05},x\n")).collect();
    folder.write("t.csv", format!("Zip,B\n{codes}"));
    folder.tcsat("infer t.csv").exits(0).says("Zip: any {00001..00150}");
    folder.write("t.csv", format!("Zip,B\n{codes}7,x\n"));
    folder.tcsat("infer t.csv").exits(0).says("00007, 7, 00008");
}

#[test]
fn a_blank_may_be_the_input_under_test() {
    let folder = Folder::of_inputs("tables");
    folder.tcsat("infer empty-input.csv -o m.tcsat").exits(0);
    assert!(folder.read("m.tcsat").contains("Nickname: ada, grace, \"\"\n"));
    assert_eq!(folder.tcsat("verify m.tcsat empty-input.csv --json").json()["valid"], true);
    for command in ["reduce m.tcsat", "solve m.tcsat --freeze"] {
        let run = folder.tcsat(&format!("{command} empty-input.csv")).exits(0);
        assert_eq!(run.rows()[0], "N1,free,,name is required");
    }
}

#[test]
fn filling_a_blank_of_a_test_on_record_makes_a_new_test() {
    let folder = Folder::of_inputs("tables");
    folder.write("m.tcsat", "Plan: free, paid\nNickname: ada, grace\n");
    let run = folder.tcsat("solve m.tcsat --freeze empty-input.csv").exits(0).says("3 kept");
    assert!(run.rows()[0].starts_with("N5,free,") && run.rows()[0].ends_with(",,N1"));
    folder.tcsat("solve m.tcsat --freeze empty-input.csv -o empty-input.csv").exits(2);

    folder.write("s.csv", "Plan,Nickname,Status\nfree,,passed\npaid,,\n");
    folder.tcsat("solve m.tcsat --freeze s.csv").exits(0).says("1 kept").never_says("passed");
}

#[test]
fn freezing_and_reducing_write_back_what_each_cell_held() {
    let model = "Gift: true, false\nCard: Visa, ~bad\nRate: 0.5\nDay: 2030-03-04\n\
                 [rules]\nGift[false] >> Card\n[outputs]\nFee: 9.90\n";
    let suite = "GIFT;Card;Rate;Day;Expected Fee\nTRUE; visa ;0,50;4-Mar-30;9,9\n\
                 FALSE;N/A;50%;2030/3/4;9.9\nTrue;bad;.5;2030-03-04;9.90\n";
    let folder = Folder::with(&[("m.tcsat", model), ("s.csv", suite)]);
    folder.tcsat("solve m.tcsat --freeze s.csv -o s.csv").exits(0).says("0 added");
    assert_eq!(folder.read("s.csv"), suite);
    let rows: Vec<String> = suite.lines().skip(1).map(|row| row.replace(';', "\t")).collect();
    for command in ["reduce m.tcsat", "solve m.tcsat --freeze"] {
        assert_eq!(folder.tcsat(&format!("{command} s.csv --format tsv")).exits(0).rows(), rows);
    }
    let json = folder.tcsat("solve m.tcsat --freeze s.csv --format json").json();
    assert_eq!(json["tests"][0]["values"]["Gift"], "TRUE");
    assert!(json["tests"][1]["values"]["Card"].is_null());
    let matrix = folder.tcsat("solve m.tcsat --freeze s.csv --format github-matrix").json();
    assert_eq!(matrix["include"][0]["Gift"], true);

    folder.tcsat("solve m.tcsat --freeze s.csv --format plan -o p.xlsx").exits(0);
    folder.tcsat("reduce m.tcsat p.xlsx --format tsv").exits(0).says("FALSE\tN/A\t50%");
    folder.write("m.tcsat", format!("{model}[rules]\nnever Gift[true] and Card[Visa]"));
    folder.tcsat("solve m.tcsat --freeze s.csv").exits(0).says("\"0,50\",4-Mar-30");
}

#[test]
fn a_rename_never_merges_two_values_in_use() {
    let folder = Folder::of_inputs("evidence");
    let solve = ["solve", "dropped.tcsat", "--freeze", "dropped.csv"];
    folder.run(&solve).exits(0).never_says("--rename").says("2 kept").never_says(",passed");
    for rename in ["Java 17=Java 21", "JDK[Java 17]=Java 21"] {
        folder.run(&[&solve[..], &["--rename", rename]].concat()).exits(2).says("would merge");
    }
    folder.write("m.tcsat", "A: ab, Ab, c\n");
    folder.write("s.csv", "A\nab\nAb\n");
    let run = folder.tcsat("solve m.tcsat --freeze s.csv --rename A[ab]=c").exits(0);
    assert_eq!(run.rows()[..2], ["c", "Ab"]);
}

#[test]
fn a_number_that_could_be_another_covers_nothing_unasked() {
    let folder = Folder::new();
    for (values, cells, code) in [
        ("small {0.01..99.99}, big {100.00..5000.00}", "1.000\n250", 2),
        ("1, 1500", "1\n1.500", 0),
        ("any {0.001..2000.000}", "1.500", 0),
        ("3.1, 3.9", "3.10\n3.9", 1),
        ("3.1, 3.9", "3.10\n3.90", 0),
        ("7, 8", "007\n8", 1),
    ] {
        folder.write("m.tcsat", format!("N: {values}\n"));
        folder.write("s.csv", format!("N\n{cells}\n"));
        folder.tcsat("verify m.tcsat s.csv").exits(code);
    }
}

#[test]
fn ids_are_known_by_their_look_under_other_headings() {
    let folder = Folder::with(&[("m.tcsat", "A: 1, 2\n")]);
    for heading in ["Test Case #", "Key", "TC", "Nr.", "Testfall", ""] {
        folder.write("s.csv", format!("{heading},A\nTC-1,1\nTC-2,9\n"));
        folder.tcsat("infer s.csv").exits(0).never_says("TC-1");
        let run = folder.tcsat("solve m.tcsat --freeze s.csv --removed 9").exits(0);
        assert_eq!(run.rows(), ["TC-1,1,", "TC-3,2,TC-2"], "{heading}");
    }
}

#[test]
fn only_a_table_can_have_been_respelt() {
    let folder = Folder::new();
    for (old, new, csv_code) in
        [("3.9, 3.1", "3.9, 3.10", 0), ("3.20, 3.1, 4", "3.20, 3.10, 4", 1), ("get", "GET", 0)]
    {
        folder.write("old.tcsat", format!("V: {old}\n"));
        folder.write("new.tcsat", format!("V: {new}\n"));
        for (suite, code) in [("s.json", 1), ("s.csv", csv_code)] {
            folder.tcsat(&format!("solve old.tcsat -o {suite}")).exits(0);
            folder.tcsat(&format!("verify new.tcsat {suite}")).exits(code);
        }
    }
}

#[test]
fn fields_that_people_add_to_json_are_never_dropped_in_place() {
    let folder = Folder::with(&[("m.tcsat", "A: 1, 2\n")]);
    for suite in [
        r#"{"version": 1, "owner": "QA", "tests": [{"values": {"A": "1"}}]}"#,
        r#"{"values": {"A": "1"}, "note": "BUG-1"}"#,
    ] {
        folder.write("s.json", suite);
        folder.tcsat("solve m.tcsat --freeze s.json -o s.json").exits(2).says("left as it is");
        assert_eq!(folder.read("s.json"), suite);
    }
    assert_eq!(folder.tcsat("solve m.tcsat --freeze s.json").exits(0).rows()[0], "1,BUG-1");
}

#[test]
fn any_number_that_is_kept_as_typed_shows_that_no_zeros_were_dropped() {
    for kept in ["3.20", "-07", "+5"] {
        let model = format!("V: 3.10, {kept}, 12\n");
        let folder =
            Folder::with(&[("m.tcsat", &model), ("s.csv", &format!("V\n3.1\n{kept}\n12\n"))]);
        folder.tcsat("verify m.tcsat s.csv").exits(1).says("`3.1`");
    }
    let folder = Folder::with(&[("m.tcsat", "V: 3.10, +5, 12\n"), ("s.csv", "V\n3.1\n5\n12\n")]);
    folder.tcsat("verify m.tcsat s.csv").exits(0);
}
