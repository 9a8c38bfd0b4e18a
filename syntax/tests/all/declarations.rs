//! How the values of a parameter are read.

use tcsat_test_support::parse;

fn values(text: &str) -> Vec<Vec<String>> {
    let names = |parameter: &tcsat_model::Parameter| {
        parameter.values.iter().map(|value| value.name().to_owned()).collect()
    };
    parse(text).parameters.iter().map(names).collect()
}

#[test]
fn values_stay_as_typed() {
    assert_eq!(
        values("A: 010, 1.10, no, N/A, C#, #fff, 13\", <18, 10:30, a..b, ü # comment"),
        [["010", "1.10", "no", "N/A", "C#", "#fff", "13\"", "<18", "10:30", "a..b", "ü"]]
    );
    assert_eq!(
        values("A: \"a, b\", \"\", \" # \", \"say \"\"hi\"\"\", \"1..3\", \"~x\", \"C:\\t\""),
        [["a, b", "", " # ", "say \"hi\"", "1..3", "~x", "C:\\t"]]
    );
}

#[test]
fn ranges_copies_and_continued_lists() {
    assert_eq!(
        values("A: -1..1, 10..35 step 10, 08..09"),
        [["-1", "0", "1", "10", "20", "30", "08", "09"]]
    );
    assert_eq!(values("B: <A>, z\nA[x,\n  y]"), [&["x", "y", "z"][..], &["x", "y"]]);
    assert_eq!(values("A: x,\n\n  # between\n  y,\nB:\n\tz"), [&["x", "y"][..], &["z"]]);
    assert_eq!(parse("Size [cm]: 1, 2").parameters[0].name, "Size [cm]");
}
