//! A table whose shape is in doubt is read rightly, or refused by that name.

use crate::support::command::Folder;

/// The declarations of an inferred model, without its comments.
fn inferred(folder: &Folder, arguments: &str) -> Vec<String> {
    let text = folder.tcsat(&format!("infer {arguments}")).exits(0).stdout;
    let declarations =
        text.lines().filter(|line| !line.is_empty() && !line.starts_with(['#', '[']));
    declarations.map(str::to_owned).collect()
}

fn with_table(text: &str) -> Folder {
    Folder::with(&[("t.csv", text)])
}

#[test]
fn an_unheaded_first_column_numbers_the_rows() {
    let folder = Folder::of_inputs("tables");
    assert_eq!(inferred(&folder, "blank-corner.xlsx"), ["Crust: thin, deep", "Size: S, L"]);
    folder.tcsat("infer blank-corner.xlsx -o m.tcsat").exits(0);
    folder.tcsat("verify m.tcsat blank-corner.xlsx").exits(0);
    for header in ["", "Unnamed: 0", "Sr. No", "Test number"] {
        let folder = with_table(&format!("{header},A,B\n1,x,p\n2,y,p\n3,x,q\n"));
        assert_eq!(inferred(&folder, "t.csv"), ["A: x, y", "B: p, q"], "{header}");
    }
    with_table(",A,B\n1,x,p\n2,y,q\n").tcsat("solve t.csv").exits(0).says("4 tests");
}

#[test]
fn tests_in_columns_are_named_and_then_read() {
    let folder = Folder::of_inputs("tables");
    folder
        .tcsat("infer decision-table.csv")
        .exits(2)
        .says("tests in columns")
        .says("--header-column 1");
    assert_eq!(
        inferred(&folder, "decision-table.csv --header-column 1")[..2],
        ["Is a member: Y, N", "Has a coupon: Y, N"]
    );
    // With a model, the names themselves show where they stand.
    folder.tcsat("infer decision-table.csv --header-column 1 -o m.tcsat").exits(0);
    assert_eq!(folder.tcsat("verify m.tcsat decision-table.csv --json").json()["valid"], true);
    let frozen = folder.tcsat("solve m.tcsat --freeze decision-table.csv").exits(0);
    assert_eq!(frozen.rows()[1], "R2,Y,N,-,X");
    folder.tcsat("solve m.tcsat --freeze decision-table.csv -o decision-table.csv").exits(2);
    folder.write("frozen.csv", frozen.stdout);
    folder.tcsat("diff decision-table.csv frozen.csv --header-column 1").says("4 kept, 0 changed");

    for table in [
        ",Test 1,Test 2,Test 3\nOS,win,win,mac\nBrowser,edge,safari,edge\n",
        "ID,T1,T2,T3\nOS,win,win,mac\nBrowser,edge,safari,edge\n",
        "Case,1,2,3\nOS,win,win,mac\nBrowser,edge,safari,edge\n",
        "Conditions,Rule A,Rule B,Rule C\nOS,win,win,mac\nBrowser,edge,safari,edge\n",
        ",R1,R2,R3\nConditions\nOS,win,win,mac\nBrowser,edge,safari,edge\nActions\nWarn,,X,\n",
        "OS,win,win,mac\nBrowser,edge,safari,edge\n",
    ] {
        let folder = with_table(table);
        folder.tcsat("infer t.csv").exits(2).says("tests in columns");
        assert_eq!(
            inferred(&folder, "t.csv --header-column 1"),
            ["OS: win, mac", "Browser: edge, safari"],
            "{table}"
        );
    }
}

#[test]
fn the_names_may_stand_further_right() {
    for table in [
        ",,R1,R2,R3\nConditions,OS,win,win,mac\n,Size,S,L,S\nActions,Warn,,X,\n",
        ",,,,\n,,R1,R2,R3\n,OS,win,win,mac\n,Size,S,L,S\n",
    ] {
        let folder = with_table(table);
        folder.tcsat("infer t.csv").exits(2).says("--header-column 2");
        assert_eq!(inferred(&folder, "t.csv --header-column 2"), ["OS: win, mac", "Size: S, L"]);
    }
}

#[test]
fn parameters_in_rows_are_read_or_named() {
    let run =
        Folder::of_inputs("tables").tcsat("solve parameters-in-rows.csv --exhaustive").exits(0);
    assert!(run.stdout.starts_with("OS,Browser,Screen\nWindows,Chrome,small\n"));
    assert_eq!(run.rows().len(), 8);
    for table in [
        "OS,win,mac\nSize,S,L\nBrowser,edge,safari\n",
        "OS,win,mac\nSize,1,2\nBrowser,edge,safari\n",
        "OS,win,mac\nSize,S,M,L\nBrowser,edge,safari\n",
        "OS,win,mac,linux\nSize,S,L,\nBrowser,edge,safari,opera\n",
        "Factor,Low,High\nOS,win,mac\nSize,S,L\nBrowser,edge,safari\n",
    ] {
        let folder = with_table(table);
        folder.tcsat("solve t.csv").exits(2).says("parameters in rows");
        let run = folder.tcsat("solve t.csv --header-column 1").exits(0);
        assert!(run.stdout.starts_with("OS,Size,Browser\n"), "{table}");
    }
    with_table("Factor,Level 1,Level 2,Comment\nOS,win,mac,ask Sales\nSize,S,L,\n")
        .tcsat("solve t.csv")
        .exits(0)
        .never_says("Sales");
    with_table("Parameter,Values\nOS,\"win, mac\"\nSize,\"S, L\"\n")
        .tcsat("solve t.csv --header-column 1")
        .exits(2)
        .says("looks like a list");
}

#[test]
fn rows_above_the_header_are_named_and_then_left_out() {
    for (above, line) in [
        ("Project:,Shop,,\nDate:,2027-01-01,,\n,,,\n", 4),
        ("Project,Shop\nAuthor,Ann\n\n", 4),
        (",Inputs,,Outputs\n", 2),
        ("Test,Inputs,Inputs,Outputs\n", 2),
    ] {
        let folder = with_table(&format!("{above}ID,A,B,C\nT1,x,p,1\nT2,y,q,2\nT3,x,q,1\n"));
        let option = format!("--header-row {line}");
        folder.tcsat("infer t.csv").exits(2).says("title").says(&option);
        assert_eq!(
            inferred(&folder, &format!("t.csv {option}")),
            ["A: x, y", "B: p, q", "C: 1, 2"]
        );
    }
}

#[test]
fn a_table_without_a_header_is_named_and_then_read() {
    let folder = Folder::of_inputs("tables");
    folder.tcsat("infer no-header.csv").exits(2).says("no header").says("--no-header");
    assert_eq!(
        inferred(&folder, "no-header.csv --no-header"),
        ["Column 1: rent, lease", "Column 2: van, car", "Column 3: 1, 7"]
    );
    folder.write("m.tcsat", "Deal: rent, lease\nKind: van, car\nDays: 1, 7\n");
    folder.tcsat("verify m.tcsat no-header.csv").exits(2).says("--no-header");
    folder.tcsat("verify m.tcsat no-header.csv --no-header").exits(0).says("4 tests");
    with_table("T1,ada,17\nT2,bob,18\n").tcsat("infer t.csv").exits(2).says("no header");
    assert_eq!(
        inferred(&with_table("A,B\nA,x\nb,y\n"), "t.csv --header-row 1"),
        ["A: A, b", "B: x, y"]
    );
}

#[test]
fn totals_units_and_headings_are_named_and_then_left_out_or_kept() {
    let folder = Folder::of_inputs("tables");
    folder.tcsat("infer total-row.csv").exits(2).says("a total").says("--doubtful-rows skip");
    let clean = ["Region: north, south", "Units: 1, 2"];
    assert_eq!(inferred(&folder, "total-row.csv --doubtful-rows skip"), clean);
    assert_eq!(inferred(&folder, "total-row.csv --doubtful-rows keep")[1], "Units: 1, 2, 6");
    folder.write("m.tcsat", clean.join("\n"));
    folder.tcsat("solve m.tcsat --freeze total-row.csv").exits(2).says("a total");
    folder.tcsat("verify m.tcsat total-row.csv --doubtful-rows skip").exits(0);
    let in_place = "solve m.tcsat --freeze total-row.csv -o total-row.csv --doubtful-rows skip";
    folder.tcsat(in_place).exits(2).says("left as it is");
    folder.write("m.tcsat", "Region: north, south, Total\nUnits: 1, 2, 6");
    folder.tcsat("verify m.tcsat total-row.csv").exits(1).says("5 tests, valid");

    for (table, kind) in [
        ("A,B,C\nx,1,p\ny,2,q\n,3,\n", "a total"),
        ("A,B,C\nx,1,p\nSubtotal,1,\ny,2,q\nSubtotal,2,\nGrand total,3,\n", "a total"),
        ("A,B,C\nx,1,p\ny,2,q\n\nD,E,F\nu,3,r\n", "a second table"),
        ("A,B,C\nx,1,p\ny,2,q\nx,2,q\ny,1,p\nAll,6,\n", "a total"),
        ("A,B,C\n,(kg),\nx,1,p\ny,2,q\n", "units"),
        ("A,B,C\n-,mm,-\nx,1,p\ny,2,q\n", "units"),
        ("A,B,C\nx,1,p\nNegative tests,,\ny,2,q\n", "a heading or a remark"),
        ("A,B,C\nx,1,p\ny,2,q\n\n* prices exclude tax\n", "a heading or a remark"),
    ] {
        let folder = with_table(table);
        folder.tcsat("infer t.csv").exits(2).says(kind);
        let skipped = inferred(&folder, "t.csv --doubtful-rows skip");
        assert_eq!(skipped, ["A: x, y", "B: 1, 2", "C: p, q"], "{table}");
    }
    with_table("ID,A\n1,x\n2,y\n3,x\nReviewed by,Anna\n")
        .tcsat("infer t.csv")
        .exits(2)
        .says("remark");
    with_table("Zone,Weight\nhome,1\nabroad,5\nTotal,6\n")
        .tcsat("solve t.csv")
        .exits(2)
        .says("total");
    with_table("Weight,Zone\nkg,\n1,home\n5,abroad\n").tcsat("solve t.csv").exits(2).says("units");
    assert_eq!(inferred(&with_table("A,B\nx,p\nA,B\ny,q\n"), "t.csv"), ["A: x, y", "B: p, q"]);
}

#[test]
fn examples_in_gherkin_are_a_suite_with_each_row_once() {
    let folder = Folder::of_inputs("tables");
    assert_eq!(inferred(&folder, "examples.feature"), ["\"Weight\": 1, 5", "Zone: home, abroad"]);
    folder.tcsat("infer examples.feature -o m.tcsat").exits(0);
    let run = folder.tcsat("verify m.tcsat examples.feature").exits(1);
    run.says("3 tests, valid but incomplete").says("[5] and Zone[home]");

    folder.write("m.tcsat", "A: a|b, ~bad, \\n\nB: x, y\nC: p, q\n[rules]\nB[x] >> C\n");
    let outline =
        |name| format!("  Scenario Outline: {name}\n    Given <A> and <B>\n    When <C>\n");
    folder.write("two.feature", format!("Feature: F\n{}{}", outline("One"), outline("Two")));
    folder.tcsat("solve m.tcsat --template two.feature -o s.feature").exits(0);
    folder.tcsat("solve m.tcsat -o s.csv").exits(0);
    folder.tcsat("verify m.tcsat s.feature").exits(0);
    folder.tcsat("diff s.csv s.feature").exits(0);

    let other =
        "  Scenario Outline: Other\n    Given <X>\n    Examples:\n      | X |\n      | 1 |\n";
    folder.write("mixed.feature", folder.read("examples.feature") + other);
    folder.tcsat("infer mixed.feature").exits(2).says("--header-row 6");
    assert_eq!(inferred(&folder, "mixed.feature --header-row 6").len(), 2);
    folder.write("long.feature", folder.read("examples.feature") + "      | 5 | home | extra |\n");
    folder.tcsat("infer long.feature").exits(2).says("does not have 2 cells");
}

#[test]
fn every_command_reads_the_same_kinds_of_table() {
    let folder = Folder::with(&[("m.tcsat", "A: a_1, *b*, c|d\nB: x, y\n")]);
    folder.tcsat("solve m.tcsat -o s.csv").exits(0);
    folder.tcsat("solve m.tcsat -o s.md").exits(0);
    folder.write("semi.csv", format!("sep=;\n{}", folder.read("s.csv").replace(',', ";")));
    for name in ["s.md", "semi.csv"] {
        folder.tcsat(&format!("verify m.tcsat {name}")).exits(0);
        folder.tcsat(&format!("diff s.csv {name}")).exits(0);
        assert_eq!(inferred(&folder, name), inferred(&folder, "s.csv"));
    }
    folder.write("bold.md", "Tests:\n\n| **A** | B |\n|---|---|\n| `x` | p |\n| y | **q** |\n");
    assert_eq!(inferred(&folder, "bold.md"), ["A: x, y", "B: p, q"]);
    assert_eq!(inferred(&with_table("A|B\nx|p\ny|q\n"), "t.csv"), ["A: x, y", "B: p, q"]);
}

#[test]
fn a_workflow_is_no_model() {
    let run = Folder::of_inputs("tables").tcsat("solve workflow.yml").exits(2);
    run.says("no model that tcsat reads").never_says("there is no function");
}

#[test]
fn a_quote_in_a_value_does_not_change_how_another_file_is_split() {
    let folder = Folder::of_inputs("evidence");
    folder.tcsat("solve inches.tcsat -o s.csv").exits(0);
    folder.tcsat("review inches.tcsat s.csv status.csv").exits(1).says("3 passed, 1 discrepancy");
}

#[cfg(unix)]
#[test]
fn diff_reads_each_input_once() {
    let folder = Folder::with(&[("m.tcsat", "A: x, y\nB: p, q\n[rules]\nA[x] -> B[p]\n")]);
    folder.tcsat("solve m.tcsat -o s.xlsx").exits(0);
    folder.tcsat("solve m.tcsat -o s.csv").exits(0);
    for (piped, other) in [("m.tcsat", "m.tcsat"), ("s.csv", "s.xlsx"), ("s.xlsx", "s.csv")] {
        for name in ["-", "/dev/stdin"] {
            folder.shell(&format!("cat {piped} | tcsat diff {name} {other}")).exits(0);
            folder.shell(&format!("cat {piped} | tcsat diff {other} {name}")).exits(0);
        }
    }
}

#[test]
fn diff_follows_renames() {
    let old =
        "Pay: card, cash\nSize: 10, 20\n[rules]\nPay[cash] -> Size < 15\n[outputs]\nFee: none\n";
    let new = old.replace("Pay", "Method").replace("cash", "coins").replace("none", "free");
    let folder = Folder::with(&[("old.tcsat", old), ("new.tcsat", &new)]);
    let renames = "--rename Pay=Method --rename cash=coins --rename Fee[none]=free";
    for name in ["old", "new"] {
        folder.tcsat(&format!("solve {name}.tcsat -o {name}.csv")).exits(0);
    }
    for extension in ["tcsat", "csv"] {
        let diff = format!("diff old.{extension} new.{extension}");
        folder.tcsat(&diff).exits(1);
        folder.tcsat(&format!("{diff} {renames}")).exits(0);
        folder
            .tcsat(&format!("{diff} --rename Pay=Method --rename Method[cash]=card"))
            .exits(2)
            .says("merge");
    }
    folder.write("new.tcsat", old.replace("10,", "16,"));
    folder.tcsat("diff old.tcsat new.tcsat --rename 10=16").exits(2).says("comparison on `Size`");
}

#[test]
fn a_label_above_a_group_of_columns_says_that_they_are_expected() {
    let rows = "ID,A,B,Fee,Tax,Status\nT1,x,p,1,5,passed\nT2,y,q,2,6,passed\nT3,x,q,1,5,passed\n";
    for labels in [",Inputs,,Expected,,", ",,,Expected results,Expected results,"] {
        let folder = with_table(&format!("{labels}\n{rows}"));
        assert_eq!(inferred(&folder, "t.csv --header-row 2"), ["A: x, y", "B: p, q"], "{labels}");
        let run = folder.tcsat("infer t.csv --header-row 2");
        run.says("`Expected Tax` is left out").says("`Status` is left out");
    }
    let titled = with_table("Expected results\nA,B\nx,p\ny,q\n");
    assert_eq!(inferred(&titled, "t.csv"), ["A: x, y", "B: p, q"]);
}

#[test]
fn results_under_a_label_are_expected_or_observed_as_it_says() {
    let folder = Folder::with(&[
        ("m.tcsat", "A: x, y\n[outputs]\nFee: 1\nTax: 5\nif A[y] then Fee = 2, Tax = 6\n"),
        ("s.csv", "A\nx\ny\n"),
        ("both.csv", ",Expected,,Actual,\nA,Fee,Tax,Fee,Tax\nx,1,5,1,5\ny,2,6,2,5\n"),
        ("shifted.csv", ",,Actual,,Expected\nA,Tax,Fee,Tax,Fee\nx,5,1,5,1\ny,5,2,6,2\n"),
        ("unrun.csv", ",Expected,\nA,Fee,Tax\nx,1,5\ny,2,6\n"),
    ]);
    let review = folder.tcsat("review m.tcsat s.csv both.csv").exits(1);
    review.says("Tax is `5`; expected `6`").says("1 passed");
    folder.tcsat("review m.tcsat both.csv both.csv").exits(1).says("1 passed");
    folder.tcsat("review m.tcsat s.csv unrun.csv").exits(2).says("no column for the output");
    folder.tcsat("review m.tcsat s.csv shifted.csv").exits(2).says("two columns are headed");
    // A suite's outputs are expected anyway, so its headings stay as they are.
    let frozen = folder.tcsat("solve m.tcsat --freeze unrun.csv -o unrun.csv");
    frozen.exits(0);
    assert_eq!(folder.read("unrun.csv"), ",Expected,\nA,Fee,Tax\nx,1,5\ny,2,6\n");
}
