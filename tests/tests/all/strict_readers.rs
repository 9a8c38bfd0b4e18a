//! Readers do not guess.

use crate::support::command::Folder;

fn header(folder: &Folder, model: &str) -> String {
    folder.tcsat(&format!("solve {model}")).exits(0).stdout.lines().next().unwrap().to_owned()
}

#[test]
fn uvl_is_read_as_its_grammar_says() {
    let folder = Folder::of_inputs("reading");
    for model in ["url-swallows.uvl", "url-attr.uvl"] {
        assert_eq!(header(&folder, model), "Car,Radio,Nav,Air");
    }
    folder
        .tcsat("check prime.uvl --sentences")
        .says("WHEN C is true THEN B is true")
        .says("4 parameters");
    folder.tcsat("check tab-width.uvl --sentences").exits(0).says("WHEN B is true THEN A is true");
    folder.tcsat("check attr-case.uvl").exits(0);
}

#[test]
fn what_is_not_read_is_refused_by_name() {
    let folder = Folder::of_inputs("reading");
    for (model, name) in
        [("sum.uvl", "function `sum`"), ("sxfm.xml", "SXFM"), ("tcases_input.xml", "Tcases")]
    {
        folder.tcsat(&format!("check {model}")).exits(2).says(name);
    }
}

#[test]
fn a_cell_means_what_the_sheet_shows() {
    let folder = Folder::of_inputs("reading");
    folder
        .tcsat("solve formula-no-cache.xlsx")
        .exits(2)
        .says("A4: the formula `=A3+1` has no saved result");
    folder.tcsat("solve formula-rule.xlsx").exits(2).says("has no saved result");
    folder
        .tcsat("convert duration.xlsx --to tcsat -o -")
        .exits(0)
        .says("Timeout: 1:00, 24:00, 36:00");
    let converted = folder.tcsat("convert number-formats.xlsx --to tcsat -o -").exits(0);
    assert_eq!(converted.stdout, "Zip: 01234, 90210\nVAT: 7%, 19%\nVersion: 1.00, 1.10, 2.00\n");
}

#[test]
fn helper_variables_are_not_parameters() {
    let folder = Folder::of_inputs("reading");
    for (model, names) in [("helper.dimacs", "Net,Usb"), ("ind.cnf", "1,2")] {
        assert_eq!(header(&folder, model), names);
        for options in ["", " --exhaustive", " --algorithm random --max-tests 9"] {
            assert_eq!(folder.tcsat(&format!("solve {model}{options}")).exits(0).rows().len(), 3);
        }
    }
    folder.tcsat("verify helper.dimacs helper-suite.csv").exits(0);
    folder.tcsat("report helper.dimacs helper-suite.csv -o r.html").exits(0);
    folder.write("s.csv", "Net,Usb\nfalse,false\n");
    folder.tcsat("verify helper.dimacs s.csv").exits(1).says("breaks line 8");
    folder.tcsat("solve helper.dimacs --freeze s.csv").exits(0).says("0 kept");
    folder.tcsat("convert helper.dimacs -o m.tcsat").exits(2).says("helper variable `_X1`");
    folder.tcsat("convert helper.dimacs -o again.dimacs").exits(0);
    assert!(folder.read("again.dimacs").contains("c 3$ _X1\nc 4$ _X2\nc ind 1 2 0\n"));
    assert_eq!(header(&folder, "kmax.dimacs"), "CONFIG_NET,CONFIG_HZ");
}

#[test]
fn abstract_features_need_no_coverage_and_core_features_are_no_fault() {
    let folder = Folder::of_inputs("reading");
    folder.tcsat("check machine.xml").exits(0).says("Features that every product has: 2");
    folder.write("m.uvl", "features\n\tR {abstract}\n\t\toptional\n\t\t\tA {abstract true}\n\t\t\tB\n\t\t\tC {abstract false}\n");
    for (model, pairs) in [("machine.xml", "38 pairs"), ("m.uvl", "4 pairs")] {
        folder.tcsat(&format!("solve {model}")).exits(0).says(pairs).never_says("warning");
        for copy in ["copy.tcsat", "copy.dimacs"] {
            folder.tcsat(&format!("convert {model} -o {copy}")).exits(0);
            folder.tcsat(&format!("solve {copy}")).exits(0).says(pairs);
        }
    }
}

#[test]
fn featureide_configurations_are_a_suite() {
    let folder = Folder::of_inputs("reading");
    folder
        .tcsat("verify machine.xml machine_config.xml")
        .exits(1)
        .says("1 test, valid but incomplete");
    folder.write("products/a.xml", folder.read("machine_config.xml"));
    folder.write("products/b.config", "\"Gas Ring\"\nGrinder\n");
    let run = folder.tcsat("solve machine.xml --freeze products").exits(0).says("2 kept");
    assert_eq!(run.rows()[1], "b,true,true,true,false,false,true,false");
}

#[test]
fn other_encodings_are_named_and_never_guessed() {
    let folder = Folder::of_inputs("reading");
    folder
        .tcsat("verify pound.tcsat pound-suite-1252.csv")
        .exits(2)
        .says("line 2 is not UTF-8")
        .says("--encoding windows-1252");
    folder.tcsat("solve one-bad-byte.tcsat").exits(2).says("line 3 is not UTF-8");
    folder
        .tcsat("verify pound.tcsat pound-suite-1252.csv --encoding windows-1252")
        .exits(0)
        .says("4 tests, valid");
    folder.write("m.pict", b"A: \x82\xa0\n");
    assert_eq!(folder.tcsat("pict m.pict --encoding shift_jis").exits(0).rows(), ["あ"]);
}

#[test]
fn pict_is_read_as_pict_reads_it() {
    let folder = Folder::of_inputs("reading");
    folder.tcsat("pict frac-weight.pict").exits(0).says("Cup\ton").never_says("Cup\toff");
    assert_eq!(folder.tcsat("solve shells.model").exits(0).rows().len(), 6);
    folder.tcsat("verify quoted.pict quoted.tsv").exits(0);
    folder.tcsat("solve quoted.pict -o own.tsv").exits(0);
    folder.tcsat("verify quoted.pict own.tsv").exits(0);
    assert_eq!(
        folder.tcsat("solve bracket_sum.pict --exhaustive").exits(0).rows(),
        ["10,1", "10,5", "20,1"]
    );
    folder.tcsat("pict bracket_sum.pict").exits(0);
    folder
        .tcsat("pict late_parameter.pict")
        .exits(5)
        .says("`Turbo` must come before the constraints");
}

#[test]
fn ctwedge_is_read_as_its_grammar_says() {
    let folder = Folder::of_inputs("reading");
    let all = |model: &str| folder.tcsat(&format!("solve {model} --exhaustive")).exits(0);
    assert_eq!(
        all("div-guard.ctw").rows(),
        ["0,0", "0,1", "0,2", "0,3", "0,4", "1,2", "1,3", "1,4", "2,3", "2,4"]
    );
    all("single-quotes.ctw").says("Mac OS,true").never_says("Mac OS,false");
    all("escapes.ctw").says("C:\\tmp,true").says(r#""say ""hi""",true"#);
    all("caret.ctw").says("step,b").says("3 valid");
    all("keyword-case.ctw").says("5 valid").never_says("Not,false");
}

#[test]
fn casa_and_acts_files_are_read_as_published() {
    let folder = Folder::of_inputs("reading");
    folder.tcsat("check casa_2way.model").exits(0).says("1 rule");
    folder.tcsat("solve acts_saved.xml").exits(0).says("4 tests (2 kept");
    folder.tcsat("verify star.acts star.csv").exits(0).says("5 tests, valid and complete");
    folder.write("m.tcsat", "A: x, y\nB: u, v\n[rules]\nA[x] -> B[u]\nA[x] -> B[v]\n");
    folder.write("s.csv", "A,B\nx,*\ny,*\n");
    folder
        .tcsat("verify m.tcsat s.csv")
        .exits(1)
        .says("Not valid, and left out of the coverage: 1 test")
        .says("0 of 2 possible pairs");
}

#[test]
fn a_title_that_could_be_a_header_is_asked_about() {
    let folder = Folder::of_inputs("reading");
    folder.tcsat("solve two-cell-title.csv").exits(2).says("title").says("--header-row 2");
    assert_eq!(header(&folder, "two-cell-title.csv --header-row 2"), "A,B");
}
