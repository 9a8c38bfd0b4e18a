//! Dates, money, order, outcomes, boundaries and costs.

use crate::support::command::{Folder, Run};
use crate::support::example;
use crate::support::random::Maker;

const WHOLE_LANGUAGE: &str = "\
Python: 3.8 < 3.9 < 3.10
Size: ~none, S < M < L
Box: <Size>
Start: past {2026-12-01..2026-12-31}, soon {2027-01-01..2027-01-31}
End: <Start>
Loan: small {0.01..4999.99}, large {5000.00..250000.00}
Qty: 1..3
Spare: <Qty>
[rules]
rule Old: Size[S] => Python >= 3.9
End - Start >= 7
Loan > 10000 -> Size >= M
Size[none] or Box[none] or Size <= Box
distinct(Qty, Spare)
[outputs]
Total: Qty * Loan
Due: End + 30
Note: \"Qty * Loan\"
Decision: accept
if Loan > 100000 and Start < 2027-01-15 then Decision = refer
[cover]
force Big referral: Decision[refer] and Qty[3]
cost 9: Python[3.8]
";

fn listing(model: &str) -> Run {
    Folder::with(&[("m.tcsat", model)]).tcsat("solve m.tcsat --exhaustive")
}

#[test]
fn a_dear_value_is_used_as_seldom_as_can_be() {
    let model = "os: macos, ubuntu, windows\npy: 1..5\ndb: 1..5\nlto: on, off\n[cover]\ncost 9: os[macos]\n";
    let run = Folder::with(&[("m.tcsat", model)]).tcsat("solve m.tcsat");
    let run = run.says("25 tests at a cost of 70, proved cheapest");
    assert_eq!(run.rows().iter().filter(|row| row.starts_with("macos")).count(), 5);
}

#[test]
fn every_form_survives_our_own_formats_and_is_refused_by_name_in_others() {
    let folder = Folder::with(&[("m.tcsat", WHOLE_LANGUAGE)]);
    let suite = folder
        .tcsat("solve m.tcsat")
        .exits(0)
        .says(",10000.00,")
        .says(",10000.01,")
        .says("refer")
        .stdout;
    for target in ["n.json", "n.xlsx"] {
        folder.run(&["convert", "m.tcsat", "-o", target]).exits(0);
        folder.run(&["convert", target, "-o", "back.tcsat"]).exits(0);
        assert!(folder.read("back.tcsat").contains("rule Old: "));
        assert_eq!(folder.run(&["solve", target]).stdout, suite);
        assert_eq!(folder.tcsat("solve back.tcsat").stdout, suite);
    }
    folder.tcsat("convert m.tcsat -o n.pict").exits(2);
    for name in ["s.csv", "s.json", "s.xlsx"] {
        folder.run(&["solve", "m.tcsat", "-o", name]).exits(0);
        folder.run(&["verify", "m.tcsat", name]).exits(0).says("Cost: ");
        assert_eq!(folder.run(&["solve", "m.tcsat", "--freeze", name]).exits(0).stdout, suite);
    }
    folder.tcsat("report m.tcsat -o r.html").exits(0);
    folder.run(&["explain", "m.tcsat", "Size[S] and Python[3.8]"]).exits(1).says("line 10, Old");
    folder.run(&["explain", "m.tcsat", "Total > 750000"]).exits(1);
    folder.run(&["explain", "m.tcsat", "Total = 750000"]).exits(0).says("250000.00");
}

#[test]
fn ranges_step_by_their_last_place_or_by_days() {
    assert_eq!(listing("A: 0.9..1.1\n").rows(), ["0.9", "1.0", "1.1"]);
    assert_eq!(listing("A: -0.25..0.25 step 0.25\n").rows(), ["-0.25", "0.00", "0.25"]);
    assert_eq!(
        listing("A: 2028-02-28..2028-03-01\n").rows(),
        ["2028-02-28", "2028-02-29", "2028-03-01"]
    );
    let computed = listing(
        "Q: 1, 2\nP: 0.10\nD: 2027-12-31\n[outputs]\nT: Q * P\nE: D + Q\nS: \"Q * P\"\nU: Q-tip\n",
    );
    assert_eq!(
        computed.rows(),
        [
            "1,0.10,2027-12-31,0.10,2028-01-01,Q * P,Q-tip",
            "2,0.10,2027-12-31,0.20,2028-01-02,Q * P,Q-tip"
        ]
    );
}

#[test]
fn mistakes_are_errors_that_show_the_mend() {
    let start = "D: 2027-01-01, 2027-02-01\nN: 1..3\nS: S < M < L\nT: a, b\n";
    for (rest, said) in [
        ("E: 2027-02-30..2027-03-01", "no such date"),
        ("E: x {2027-02-01..2027-01-01}", "runs backwards"),
        ("E: 2.5..1.5", "runs backwards"),
        ("[rules]\nD > 2027-13-01", "no such date"),
        ("[rules]\nD + D > 3", "cannot be added to a date"),
        ("[rules]\nD > 3", "a date with a number"),
        ("[rules]\nS > XL", "XL"),
        ("[rules]\nT IN (a, b)", "`T[a, b]`"),
        ("[rules]\nN BETWEEN 1 AND 2", "N >= 1 and N <= 5"),
        ("[rules]\nWHEN T[a] THEN N[1]", "if … then …"),
        ("[rules]\nN == 1", "`=`"),
        ("[rules]\nT[a] && N[1]", "`and`"),
        ("[outputs]\nO: no\n[rules]\nO[no] -> T[a]", "is an output"),
        ("V: 3.8, 3.9, 3.10\n[rules]\nV > 3.8", "V: 3.8 < 3.9 < 3.10"),
    ] {
        listing(&format!("{start}{rest}\n")).exits(2).says(said);
    }
}

#[test]
fn outcomes_and_boundaries_are_covered_and_named_where_missing() {
    let folder = Folder::of_inputs("rules");
    folder.tcsat("solve outcome.tcsat").exits(0).says("refer");
    folder.tcsat("solve money-threshold.tcsat").exits(0).says("\n10000,").says("\n10001,");
    folder.write("s.csv", "A,B,C\n1,1,1\n1,2,2\n2,1,2\n2,2,1\n");
    folder.tcsat("verify outcome.tcsat s.csv").exits(1).says("No test has the outcome R = refer");
    folder.write("t.csv", "Loan,Review\n1,auto\n1,manual\n10000,auto\n20000,manual\n");
    let verdict = folder.tcsat("verify money-threshold.tcsat t.csv --json").exits(1).json();
    assert_eq!(verdict["missing_boundaries"], serde_json::json!(["Loan = 10001"]));

    folder.write("m.tcsat", folder.read("outcome.tcsat") + "[rules]\nA[1] -> C[1]\n");
    folder.tcsat("check m.tcsat").says("Outcomes that no test can reach").says("R = refer");
    folder.tcsat("solve m.tcsat").exits(0);
}

#[test]
fn wide_ranges_under_linear_rules_need_no_z3() {
    let mut maker = Maker::new(1);
    let ranges =
        (0..10).map(|at| format!("X{at}: low {{0..999999}}, high {{1000000..1000000000000}}\n"));
    let rules: Vec<[usize; 4]> = (0..20)
        .map(|at| {
            [
                at % 10,
                (at + 1 + maker.below(4)) % 10,
                (at + 5 + maker.below(4)) % 10,
                1 + maker.below(9),
            ]
        })
        .collect();
    let lines = rules
        .iter()
        .map(|[a, b, c, factor]| format!("X{a} + {factor} * X{b} - X{c} >= {factor}000\n"));
    let model: String = ranges.chain(["[rules]\n".to_owned()]).chain(lines).collect();
    let run =
        Folder::with(&[("m.tcsat", &model)]).tcsat("solve m.tcsat").exits(0).says("180 pairs");
    for row in run.rows() {
        let x: Vec<i64> = row.split(',').map(|cell| cell.parse().unwrap()).collect();
        assert!(
            rules.iter().all(
                |&[a, b, c, factor]| x[a] + factor as i64 * x[b] - x[c] >= factor as i64 * 1000
            ),
            "{row}"
        );
    }
}

#[test]
fn the_insurance_example_reaches_everything() {
    let (folder, model) = (Folder::new(), example("insurance.tcsat"));
    folder.run(&["solve", &model, "-o", "s.csv"]).exits(0).says("at a cost of");
    folder.run(&["verify", &model, "s.csv"]).exits(0);
    folder.run(&["check", &model]).exits(0).never_says("no test can reach");
}
