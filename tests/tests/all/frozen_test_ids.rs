//! A test that was run never changes under its name.

use crate::support::command::Folder;

#[test]
fn numbers_stay_inside_their_ranges() {
    let folder = Folder::of_inputs("frozen");
    let run = folder.tcsat("solve out-of-range.tcsat --freeze out-of-range.csv").exits(0);
    assert!(
        run.rows().iter().all(|row| ["-1", "0", "1"].contains(&row.split(',').nth(2).unwrap()))
    );
}

#[test]
fn an_output_never_rests_on_a_number_that_is_not_there() {
    let model = "Age: any {2..99}\n[outputs]\nFee: 9\nif Age < 200 then Fee = 0\n";
    let folder = Folder::with(&[("m.tcsat", model), ("s.csv", "Age,Fee\nany,9\n")]);
    folder.tcsat("verify m.tcsat s.csv").exits(1).says("without the number inside Age");
    assert_eq!(folder.tcsat("solve m.tcsat --freeze s.csv").exits(0).rows(), ["2,0"]);
}

#[test]
fn a_renamed_parameter_stops_until_it_is_confirmed() {
    let folder = Folder::of_inputs("frozen");
    let solve = |more: &str| {
        folder.tcsat(&format!("solve rename-param.tcsat --freeze rename-param.csv{more}"))
    };
    solve("")
        .exits(2)
        .says("`Pay` seems to have become `Method`")
        .says("--rename Pay=Method")
        .says("--removed Pay");
    assert_eq!(
        solve(" --rename Pay=Method").exits(0).stdout,
        folder.read("rename-param.csv").replace("Pay", "Method")
    );
    solve(" --removed Pay").exits(0).says("carried along");
    for command in [
        "verify rename-param.tcsat rename-param.csv",
        "report rename-param.tcsat rename-param.csv -o r.html",
    ] {
        folder.tcsat(command).exits(2).says("--rename Pay=Method");
        folder.tcsat(&format!("{command} --rename Pay=Method")).exits(0);
    }
    let review = "review rename-param.tcsat rename-param.csv rename-param.csv --rename Pay=Method";
    folder.tcsat(review).exits(1).says("3 passed, 1 discrepancy");
}

#[test]
fn a_new_parameter_beside_ids_and_notes_is_no_rename() {
    let suite = "ID,A,Owner,Status,Notes\n1,a,Ann,passed,x\n2,b,Bob,failed,y\n";
    let folder = Folder::with(&[("m.tcsat", "A: a, b\nCount: 1, 2\n"), ("s.csv", suite)]);
    folder.tcsat("solve m.tcsat --freeze s.csv").exits(0).says("2 kept");
}

#[test]
fn a_renamed_value_stops_until_it_is_confirmed() {
    let folder = Folder::of_inputs("frozen");
    folder.tcsat("solve no-to-y.tcsat --freeze no-to-y.csv").exits(0).never_says("--rename");
    folder.write("no-to-y.csv", folder.read("no-to-y.csv").replace(",N,", ",Y,"));
    folder.tcsat("solve no-to-y.tcsat --freeze no-to-y.csv").exits(2).says("--rename No=N");
    let run = folder.tcsat("solve no-to-y.tcsat --freeze no-to-y.csv --rename No=N").exits(0);
    assert_eq!(run.rows()[1], "T2,N,A,Pass");

    folder.write("s.csv", "A,B\nold one,x\nb,old one\n");
    folder
        .tcsat("solve two.tcsat --freeze s.csv")
        .exits(2)
        .says("--rename 'A[old one]=a' --rename 'B[old one]=y'");
    let renamed = folder.run(&[
        "solve",
        "two.tcsat",
        "--freeze",
        "s.csv",
        "--rename",
        "A[old one]=a",
        "--removed",
        "old one",
    ]);
    assert_eq!(renamed.exits(0).says("1 kept").rows()[0], "a,x");
}

#[test]
fn a_changed_test_is_a_new_test() {
    let folder = Folder::of_inputs("frozen");
    let run = folder
        .tcsat("solve stale.tcsat --freeze stale.csv --stats s.json")
        .exits(0)
        .says("2 kept")
        .says("ID T2");
    assert!(!run.stdout.contains("\nT2,") && run.stdout.matches("passed").count() == 2);
    assert_eq!(folder.json("s.json")["frozen"], 2);

    folder.write("m.tcsat", "A: a\n[outputs]\nFee: 5\n");
    folder.write("s.csv", "ID,A,Fee,Status\nT1,a,4,passed\n");
    assert_eq!(
        folder.tcsat("solve m.tcsat --freeze s.csv").exits(0).says("0 kept").rows(),
        ["T2,a,5,,T1"]
    );
}

#[test]
fn what_a_spreadsheet_respelt_is_the_same_value() {
    let folder = Folder::of_inputs("frozen");
    assert_eq!(
        folder.tcsat("solve dates.tcsat --freeze dates.csv").exits(0).rows(),
        ["2030/03/04,x", "2030/01/02,x"]
    );
    let merged = folder.tcsat("solve two.tcsat --freeze merged.xlsx").exits(0);
    assert_eq!(merged.rows()[1..4], ["T2,b,y", "T3,b,x", "T4,b,y"]);

    folder.write("m.tcsat", "Day: 2030-03-04, 2030-04-03\nRate: 5%\nCity: New York\n");
    folder.write("s.csv", "Day;Rate;City\n4-Mar-30;5,00%;New\u{a0}York\n2030/4/3;5.0%;New York\n");
    folder.tcsat("verify m.tcsat s.csv").exits(0);
    folder.write("s.csv", "Day,Rate,City\n3/4/2030,5%,New York\n");
    folder.tcsat("verify m.tcsat s.csv").exits(2).says("more than one value");
}

#[test]
fn a_cell_that_lost_its_text_says_so() {
    let folder = Folder::of_inputs("frozen");
    folder
        .tcsat("verify libreoffice.tcsat libreoffice.xlsx")
        .exits(2)
        .says("`In` has lost its text")
        .says("=1+1");
    let model = folder.read("libreoffice.tcsat");
    folder.write("m.tcsat", model.replace("=1+1", "2"));
    folder.tcsat("verify m.tcsat libreoffice.xlsx").exits(2).says("rounded");
    folder.write("m.tcsat", &model[..model.find("In:").unwrap()]);
    folder.tcsat("verify m.tcsat libreoffice.xlsx").exits(0);
}

#[test]
fn a_file_that_is_written_again_keeps_its_encoding_mark_and_line_ends() {
    let folder = Folder::with(&[("m.tcsat", "Price: £1, £2\n")]);
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    for (before, after) in [
        ("\u{feff}Price\r\n£1\r\n".into(), "\u{feff}Price\r\n£1\r\n£2\r\n".into()),
        (utf16("\u{feff}Price\n£1\n"), utf16("\u{feff}Price\n£1\n£2\n")),
        (b"Price\r\n\xa31\r\n".to_vec(), b"Price\r\n\xa31\r\n\xa32\r\n".to_vec()),
    ] {
        folder.write("s.csv", before);
        folder.tcsat("solve m.tcsat --freeze s.csv -o s.csv --encoding windows-1252").exits(0);
        assert_eq!(std::fs::read(folder.path("s.csv")).unwrap(), after);
    }
    folder.write("m.tcsat", "Price: £1, £2, ₹3\n");
    folder
        .tcsat("solve m.tcsat --freeze s.csv -o s.csv --encoding windows-1252")
        .exits(2)
        .says("lacks a character");
    assert_eq!(folder.file_names(), ["m.tcsat", "s.csv"]);
}
