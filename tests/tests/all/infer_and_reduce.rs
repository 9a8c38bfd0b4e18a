//! `infer` and `reduce`, and suites that were written by hand.

use crate::support::command::Folder;

const LEGACY: &str = "\
No.,Kind,Paper,Sum,Shared,Priority,Comments
1,Private,Passport,100,N,high,
2,Firm,N/A,25000.5,Y,high,ask Sales
3,private,Card,20,No,low,
4,Firm,-,100,N,low,
5,Private,Card,100,Y,low,
";

#[test]
fn reducing_keeps_rows_as_they_are_and_what_only_they_meet() {
    let model = "A: x, y\nN: any {1..99}\n[rules]\nA[x] -> N < 50\n[outputs]\nO: ok\n";
    let suite = "ID,A,N,O,Notes\n1,x,7,ok,\n2,x,49,wrong,edge\n3,x,80,ok,\n4,y,50,,\n5,y,60,ok,\n";
    let run = Folder::with(&[("m.tcsat", model), ("s.csv", suite)])
        .tcsat("reduce m.tcsat s.csv")
        .exits(0);
    assert_eq!(run.says("test 3 (line 4) is not valid").rows(), ["2,x,49,wrong,edge", "4,y,50,,"]);
}

#[test]
fn an_inferred_model_fits_its_table_once_the_skip_is_accepted() {
    let folder = Folder::with(&[("old.csv", LEGACY)]);
    let text = folder.tcsat("infer old.csv").exits(0).stdout;
    insta::assert_snapshot!(text);
    folder.write("m.tcsat", text.replace("# Kind[Firm]", "Kind[Firm]"));
    assert_eq!(folder.tcsat("verify m.tcsat old.csv --json").json()["valid"], true);
    folder.write("wrong.csv", LEGACY.replace("Passport", "N/A"));
    folder.tcsat("verify m.tcsat wrong.csv").exits(1).says("no value `N/A`");
}

#[test]
fn any_text_in_a_table_stays_text_in_the_model() {
    let table = "\"a: b\",[rules],Expected\n\"1,000\",# x,ok\n1..5,\"two\nlines\",ok\n~bad,<a>,ok\nx < y,\"{\"\"}\",ok\n";
    let folder = Folder::with(&[("t.csv", table)]);
    folder.tcsat("infer t.csv -o m.tcsat").exits(0);
    assert_eq!(folder.tcsat("verify m.tcsat t.csv --json").json()["valid"], true);
}
