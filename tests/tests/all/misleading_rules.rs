//! Models that do not say what their writer meant.

use crate::support::command::{Folder, Run};

fn check(model: &str) -> Run {
    Folder::with(&[("m.tcsat", model)]).tcsat("solve m.tcsat")
}

#[test]
fn a_doubtful_order_is_an_error() {
    let folder = Folder::of_inputs("rules");
    folder.tcsat("solve version.tcsat").exits(2).says("as numbers 3.10 < 3.9");
    folder.tcsat("solve us-dates.tcsat").exits(2).says("compared as text");
    let compared = |values: &str, test: &str| {
        check(&format!("V: {values}\nW: a, b\n[rules]\nW[a] -> V {test}\n"))
    };
    for (values, test) in [
        ("3.8, 3.9", "< 3.10"),
        ("3.10, 3.11", ">= 3.9"),
        ("3.12, 3.10, 3.9", "> 3.9"),
        ("3.9, 3.11", "> 3.9"),
        ("2.7, 3.8, 3.9", ">= 3.10"),
        ("v10, v9", "> v9"),
        ("1.10.0, 1.9.0", "> \"1.9.0\""),
        ("01.03.2027, 15.01.2027", "> \"15.01.2027\""),
        ("10:00, 9:00", "> \"9:00\""),
    ] {
        compared(values, test).exits(2).says("declare their order");
    }
    for (values, test) in [
        ("0.1, 0.25, 0.5", "> 0.2"),
        ("0.5, 0.25", "> 0.3"),
        ("1.10, 1.20, 1.50", "> 1.3"),
        ("1.5, 2.25, 10", "> 2.5"),
        ("3.8, 3.9, 3.10", ">= 3"),
        ("1, 2, 10", "> 2"),
        ("2026-12-01, 2027-01-15", "> \"2026-12-01\""),
    ] {
        compared(values, test).exits(0);
    }
}

#[test]
fn a_doubtful_order_keeps_its_meaning_in_pict_with_a_warning() {
    let folder = Folder::with(&[("m.pict", "V: 3.8, 3.9, 3.10\nW: a, b\n[V] >= 3.9;\n")]);
    assert_eq!(
        folder
            .tcsat("pict m.pict")
            .exits(0)
            .says("warning: line 3: as numbers 3.10 < 3.9")
            .rows()
            .len(),
        2
    );
}

#[test]
fn a_number_with_commas_is_never_several_values() {
    Folder::of_inputs("rules").tcsat("solve thousands.tcsat").exits(2).says("\"$4,999.99\"");
    for values in ["1,000", "$4,999", "500, 1,500", "0,5, 1,25", "big {1..10,000}", "1,500..2,500"]
    {
        check(&format!("A: {values}\n")).exits(2).says("one number or several");
    }
    for (values, count) in [
        ("1,2,3", 3),
        ("100,200,300", 3),
        ("001,002", 2),
        ("1,2, 3", 3),
        ("\"1,000\", 5", 2),
        ("1.5,100, 7", 3),
    ] {
        assert_eq!(check(&format!("A: {values}\n")).exits(0).rows().len(), count, "{values}");
    }
}

#[test]
fn what_a_word_processor_typed_is_read_or_refused() {
    Folder::of_inputs("rules").tcsat("solve word-processor.tcsat").exits(2).says("curly quote");
    assert_eq!(check("N: 1…5\n").exits(0).rows().len(), 5);
    assert_eq!(check("N: \"“a”\", it’s\n").exits(0).rows(), ["“a”", "it’s"]);
}

#[test]
fn a_test_with_an_invalid_value_meets_a_force_only_if_no_other_could() {
    let folder = Folder::of_inputs("rules");
    folder
        .tcsat("verify force-invalid.tcsat force-invalid.csv")
        .exits(1)
        .says("No test meets line 6");
    let suite = folder
        .tcsat("solve force-invalid.tcsat --freeze force-invalid.csv --format json")
        .exits(0)
        .json();
    let forced: Vec<_> = suite["tests"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|test| test.get("forced").is_some())
        .collect();
    assert!(forced.len() == 1 && forced[0].get("invalid").is_none());

    folder.write(
        "m.tcsat",
        folder.read("force-invalid.tcsat") + "[rules]\nA[1] and B[1] and C[1] -> Zip[abc]\n",
    );
    folder.tcsat("verify m.tcsat force-invalid.csv").exits(0);
}

#[test]
fn a_value_that_is_no_number_differs_from_every_number() {
    let folder = Folder::of_inputs("rules");
    for left in ["N", "N + 0", "2 * N - N"] {
        for right in ["3", "M", "M + 0"] {
            for (symbol, code) in [("!=", 0), ("=", 1), ("<", 1), (">=", 1)] {
                folder
                    .run(&[
                        "explain",
                        "not-a-number.tcsat",
                        &format!("N[bad] and {left} {symbol} {right}"),
                    ])
                    .exits(code);
            }
        }
    }
}

#[test]
fn check_and_report_take_what_solve_takes() {
    let folder = Folder::of_inputs("rules");
    folder.write(
        "wide.tcsat",
        "A: any {1..999999}\nB: x, y\n[outputs]\nO: no\nif A > 5 then O = yes\n",
    );
    for model in ["sum-of-ranges.tcsat", "wide.tcsat"] {
        folder.tcsat(&format!("check {model}")).exits(0);
        folder.tcsat(&format!("report {model} -o r.html")).exits(0);
    }
}

#[test]
fn an_output_that_looks_computed_is_never_taken_for_text() {
    let folder = Folder::new();
    let solve = |outputs: &str| {
        folder.write("m.tcsat", format!("Claim: 900\nCap: 500\n[outputs]\n{outputs}\n"));
        folder.tcsat("solve m.tcsat")
    };
    for outputs in ["Pay: Claim", "Pay: (Claim)", "Pay: 0\nif Claim > Cap then Pay = Cap"] {
        solve(outputs).exits(2).says(" + 0` for the number");
    }
    for outputs in ["Net: Claim * 2\nGross: Net * 1.19", "Gross: Net\nNet: Claim * 2"] {
        solve(outputs).exits(2).says("from another output");
    }
    for (outputs, cells) in [
        ("Pay: Claim + 0", "900"),
        ("Field: \"Claim\"", "Claim"),
        ("Field: none\nif Claim > Cap then Field = Claim", "Claim"),
        ("Tier: Tier-2", "Tier-2"),
    ] {
        assert_eq!(solve(outputs).exits(0).rows(), [format!("900,500,{cells}")]);
        folder.tcsat("convert m.tcsat -o m.xlsx").exits(0);
    }
}
