//! ACTS XML, CTWedge, feature models, tables and JSON.

use rust_xlsxwriter::Workbook;

use crate::support::command::Folder;

fn every_test(name: &str, text: &str) -> Vec<String> {
    let run = Folder::with(&[(name, text)]).run(&["solve", name, "--exhaustive"]).exits(0);
    run.stdout.lines().map(|line| line.replace("false", "0").replace("true", "1")).collect()
}

fn refused(name: &str, text: &str, message: &str) {
    Folder::with(&[(name, text)]).run(&["solve", name]).exits(2).says(name).says(message);
}

pub const ACTS_XML: &str = r#"<System name="s"><Parameters>
<Parameter id="0" name="n" type="0"><values><value>1</value><value>2</value></values><basechoices/><invalidValues><value>-1</value></invalidValues></Parameter>
<Parameter id="7" name="e" type="1"><values><value>a</value><value>b</value></values></Parameter></Parameters>
<OutputParameters/><Relations><Relation Strength="2" Default="false"><Parameter name="n"/><Parameter name="e"/></Relation></Relations>
<Constraints><Constraint text="n &lt; 2 || e = &quot;b&quot;"><Parameters/></Constraint></Constraints>
<Testset doi="2"><Testcase><Value>0</Value><Value>2</Value><Value>*</Value></Testcase></Testset></System>"#;

#[test]
fn acts_xml_and_test_sets() {
    assert_eq!(every_test("m.txt", ACTS_XML), ["n,e", "1,a", "1,b", "2,b", "~-1,a", "~-1,b"]);
    let text = "[Parameter]\nn (int) : 1, 2\ne (enum) : a, b\n[Test Set]\ne, n\nb, 2\n";
    for (name, text) in [("m.xml", ACTS_XML), ("m.acts", text)] {
        assert_eq!(
            Folder::with(&[(name, text)]).run(&["solve", name]).exits(0).says("1 kept").rows()[0],
            "2,b"
        );
    }
    refused(
        "m.xml",
        &ACTS_XML.replace("<OutputParameters/>", "<OutputParameters><X/></OutputParameters>"),
        "`OutputParameters` is not supported",
    );
    refused("m.xml", &ACTS_XML.replace("|| e", "|| f"), "m.xml:5");
}

pub const CTWEDGE: &str = "/* a */ Model m Parameters: p: {q r, \"s\"}; q: Boolean // b\n n: [1 .. 6] step 4\n\
Constraints: # p == q <=> !q = true # # n / 2 > 2 -> p != \"gone\" AND p = r #";

#[test]
fn ctwedge_prefers_a_value_to_a_parameter() {
    assert_eq!(every_test("m.txt", CTWEDGE), ["p,q,n", "q,0,1", "r,1,1", "r,1,5", "s,1,1"]);
    refused("m.ctw", &CTWEDGE.replace("p = r", "p = rr"), "unknown name `rr`");
}

pub const FEATUREIDE: &str = r#"<featureModel><struct><and name="R" abstract="true"><description>x</description>
<alt name="A" mandatory="true"><feature name="X" mandatory="true"/><feature name="Y"/></alt>
<or name="O"><feature name="P"/></or></and></struct>
<constraints><rule><atmost1><var>Y</var><not><var>P</var></not></atmost1></rule></constraints></featureModel>"#;

pub const UVL: &str = "namespace N\nfeatures\n\tR {abstract, note 'a, }'}\n\t\tmandatory\n\t\t\t\"A\"\n\t\t\t\t[1..1]\n\t\t\t\t\tX\n\t\t\t\t\tBoolean Y {constraints [Y => P,\n R]}\n\
\t\toptional // c\n\t\t\tO\n\t\t\t\tor\n\t\t\t\t\tP\nconstraints\n\t!X | X & A <=> R\n";

#[test]
fn feature_models() {
    let expected = ["R,A,X,Y,O,P", "1,1,0,1,1,1", "1,1,1,0,0,0", "1,1,1,0,1,1"];
    assert_eq!(every_test("m.xml", FEATUREIDE), expected);
    assert_eq!(every_test("m.uvl", UVL), expected);
    refused("m.xml", &FEATUREIDE.replace("atmost1", "choose"), "`choose` is not supported");
    refused(
        "m.uvl",
        &UVL.replace("Boolean Y", "Integer Y"),
        "`Integer` features are not supported",
    );
    refused("m.uvl", &UVL.replace("\tX\n", "\tX cardinality [1..3]\n"), "`cardinality`");
    refused("m.uvl", &format!("imports\n\tother as o\n{UVL}"), "`imports` is not supported");
    refused("m.uvl", &format!("{UVL}\tX > Y\n"), "Boolean level");
}

pub const CSV: &str = "Size,Pay,N\nS,\"Card {Visa, Amex}\",1..2\n\"a, b\",,~-1\n";

#[test]
fn a_table_has_one_column_for_each_parameter() {
    let expected = every_test("m.tcsat", "Size: S, \"a, b\"\nPay: Card {Visa, Amex}\nN: 1..2, ~-1");
    assert_eq!(every_test("m.csv", CSV), expected);
    assert_eq!(
        every_test(
            "m.csv",
            "My plan;;\n;;\n Size ;Pay;N\nS;Card {Visa, Amex};1\n;;\na, b;;2\n;;~-1\n"
        ),
        expected
    );
    assert_eq!(
        every_test("m.csv", "Time of day\n10:30 am\n11:00 am\n"),
        ["Time of day", "10:30 am", "11:00 am"]
    );
    refused("m.csv", "A,B\nx,1\nx,2\n", "`A` has `x` twice");
    refused("m.csv", "A,B\nx,1,2\n", "3 cells, and the header has 2");
}

fn workbook(folder: &Folder, rules: &[&str], other_sheet: Option<&str>) {
    let mut workbook = Workbook::new();
    let inputs = workbook.add_worksheet().set_name("Inputs").unwrap();
    inputs
        .write_row(1, 1, ["Rate", "Gift"])
        .unwrap()
        .write_column(2, 1, [0.1 + 0.2, 7.0])
        .unwrap()
        .write_column(2, 2, [true, false])
        .unwrap();
    workbook
        .add_worksheet()
        .set_name("rules")
        .unwrap()
        .write_column(0, 0, rules.iter().copied())
        .unwrap();
    workbook.add_worksheet().set_name("Empty").unwrap();
    if let Some(name) = other_sheet {
        workbook.add_worksheet().set_name(name).unwrap().write(1_000_000, 16_000, "x").unwrap();
    }
    workbook.save(folder.path("m.xlsx")).unwrap();
}

#[test]
fn a_workbook_has_inputs_rules_and_nothing_unread() {
    let folder = Folder::new();
    workbook(&folder, &["Rule", "Gift[true] <-> Rate > 1"], Some("Constraints"));
    folder.run(&["solve", "m.xlsx"]).exits(2).says("the sheet `Constraints` is not read");
    let run =
        folder.run(&["solve", "m.xlsx", "--exhaustive", "--ignore-sheet", "Constraints"]).exits(0);
    assert_eq!(run.stdout, "Rate,Gift\n0.3,FALSE\n7,TRUE\n");
    workbook(&folder, &["Rate > 1", "", "Gift[ture]"], None);
    folder
        .run(&["solve", "m.xlsx"])
        .exits(2)
        .says("m.xlsx (sheet rules):3")
        .says("did you mean `TRUE`?");
    folder.write("m.xlsx", "not a zip");
    folder.run(&["solve", "m.xlsx"]).exits(2).says("not a readable workbook");
}

pub const JSON: &str = r#"{"version": 1, "parameters": [
  {"name": "A", "values": ["x", 1.10, {"name": "-1", "invalid": true}]},
  {"name": "B", "values": [{"name": "n", "expansions": ["a", {"low": 1, "high": 9, "step": 4}]}]}],
  "rules": ["A[x] >> B"],
  "outputs": ["R: ok", "if A[-1] then R = no"],
  "cover": ["strength 1", "weight 2: A[x]"]}"#;

#[test]
fn version_1_of_the_json_model_opens_whole() {
    assert_eq!(every_test("m.json", JSON), ["A,B,R", "x,,ok", "1.10,a,ok", "~-1,1,no"]);
    refused("m.json", &JSON.replace("A[x] >>", "A[y] >>"), "m.json:4");
    refused("m.json", &JSON.replace("\"rules\"", "\"constraints\""), "unknown field `constraints`");
    refused("m.json", &JSON.replace("\"version\": 1", "\"version\": 2"), "newer tcsat");
}

#[test]
fn a_txt_file_is_known_by_its_content() {
    assert_eq!(every_test("m.txt", "A: a | b, c\nB: 1\n[A] <> \"c\";"), ["A,B", "a,1"]);
    assert_eq!(every_test("m.txt", "A: a | b, c\n[rules]\nnever A[c]"), ["A", "a | b"]);
    assert_eq!(every_test("m.txt", "A: 1..2"), ["A", "1", "2"]);
}
