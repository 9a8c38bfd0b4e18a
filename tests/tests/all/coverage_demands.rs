//! What a suite must hold, and what a budget is spent on.

use std::collections::BTreeSet;

use crate::support::command::Folder;

#[test]
fn solve_and_verify_agree_on_an_invalid_value_that_needs_no_coverage() {
    let folder = Folder::of_inputs("rules");
    let suite =
        folder.tcsat("solve uncovered-invalid.tcsat").exits(0).says("2 tests, proved minimal");
    assert_eq!(suite.rows(), ["a,x", "b,x"]);
    folder.tcsat("verify uncovered-invalid.tcsat uncovered-invalid.csv").exits(0);
}

#[test]
fn an_exact_number_of_tests_may_need_the_invalid_values() {
    let folder = Folder::of_inputs("rules");
    let all = folder.tcsat("solve ignored-invalid.tcsat --exhaustive").exits(0);
    let six = folder.tcsat("solve ignored-invalid.tcsat --tests 6").exits(0);
    assert_eq!(six.rows().len(), 6);
    assert_eq!(BTreeSet::from_iter(six.rows()), BTreeSet::from_iter(all.rows()));
    folder.tcsat("solve ignored-invalid.tcsat --tests 7").exits(1).says("only 6");
}

#[test]
fn no_test_is_idle_while_a_boundary_is_missing() {
    let folder = Folder::of_inputs("rules");
    // The three values take three tests, which hold two of the five boundaries.
    for (budget, missing) in
        [("--max-tests 4", 2), ("--tests 4", 2), ("--tests 5", 1), ("--tests 6", 0)]
    {
        let run =
            folder.tcsat(&format!("solve idle.tcsat {budget}")).exits(0).says("3 pairs covered");
        assert_eq!(run.stderr.matches("no test has the boundary").count(), missing, "{run:?}");
    }
}

#[test]
fn a_budget_keeps_the_outcomes_that_read_numbers() {
    let model = "A: x, y, z\nC: p, q, r\nB: any {1..20}\n[outputs]\nO: a\n\
                 if B < 5 and A[z] and C[r] then O = b\nif B > 15 and A[z] and C[q] then O = c\n";
    let run = Folder::with(&[("m.tcsat", model)]).tcsat("solve m.tcsat --max-tests 5").exits(0);
    let outcomes = run.rows().into_iter().map(|row| row.rsplit(',').next().unwrap());
    assert_eq!(BTreeSet::from_iter(outcomes), ["a", "b", "c"].into());
}

#[test]
fn a_force_that_reads_a_reworded_output_is_no_difference() {
    let folder = Folder::of_inputs("rules");
    folder.tcsat("convert force-new.tcsat -o new.json").exits(0);
    assert_eq!(folder.json("new.json")["cover"], serde_json::json!(["force Fee[25]"]));
    for pair in
        ["force-old.tcsat force-new.tcsat", "force-new.tcsat new.json", "new.json force-old.tcsat"]
    {
        folder.tcsat(&format!("diff {pair}")).exits(0).says("No difference in meaning");
    }
    folder.write("other.tcsat", folder.read("force-new.tcsat").replace("Fee[25]", "Fee[0]"));
    let run = folder.tcsat("diff force-old.tcsat other.tcsat").exits(1);
    assert_eq!(run.stdout, "Added: force Fee[0]\nRemoved: force Fee[25]\n");
}

#[test]
fn cover_lines_and_steps_are_compared_by_their_meaning() {
    let diff = |old: &str, new: &str| {
        let old = format!("A: x, y, z\nB: p, q\nN: any {{1..99}}\n{old}\n");
        let new = format!("N: any {{1..99}}\nB: q, p\nA: z, y, x\n{new}\n");
        Folder::with(&[("old.tcsat", &old), ("new.tcsat", &new)]).tcsat("diff old.tcsat new.tcsat")
    };
    for (old, new) in [
        ("[cover]\nforce A[x] and B[p]", "[cover]\nforce B != q and not A[y, z]"),
        ("[cover]\nforce N > 50", "[cover]\nforce N >= 51"),
        ("[cover]\ncost 3: A[x, y]", "[cover]\ncost 3: A[y]\ncost 1: A[x]\ncost 2: A[x]"),
        ("[cover]\nignore A[x, y] and B[p]", "[cover]\nignore B[p] and A[y]\nignore A[x] and B[p]"),
        ("", "[cover]\nstrength 2: A, B"),
        ("[steps]\nFirst: A, N\nSecond: B", "[steps]\nFirst: N\nSecond: B"),
    ] {
        diff(old, new).exits(0);
    }
    for (old, new, finding) in [
        ("[cover]\nforce N > 50", "[cover]\nforce N > 51", "Added: force N > 51"),
        ("[cover]\ncost 3: A[x]", "[cover]\ncost 3: A[x]\ncost 3: A[x]", "Added: cost 3: A[x]"),
        ("[cover]\nignore A[x] and B[p]", "[cover]\nignore A[x]", "Added: ignore A[x]"),
        (
            "[steps]\nOne: A, N\nTwo: B",
            "[steps]\nTwo: B\nOne: A, N",
            "Added: the order of the steps Two, One",
        ),
        (
            "[rules]\nlet rare = A[x]\n[cover]\nforce rare",
            "[rules]\nlet rare = A[y]\n[cover]\nforce rare",
            "Changed in meaning: force rare",
        ),
    ] {
        diff(old, new).exits(1).says(finding);
    }
}

#[test]
fn breaking_a_skip_fills_what_it_skips() {
    let model =
        "Ticket: coach, first\nFood: fish\nDrink: wine\n[rules]\nTicket[coach] >> Food, Drink\n";
    let run = Folder::with(&[("m.tcsat", model)]).tcsat("solve m.tcsat --break-rules").exits(0);
    assert_eq!(run.rows(), ["coach,fish,wine,\"line 5: Ticket[coach] >> Food, Drink\""]);
}
