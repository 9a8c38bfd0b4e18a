//! Arithmetic is exact or refused, and a solver that cannot decide says so.

use crate::support::command::{Folder, Run};

fn every_test(model: &str) -> Run {
    Folder::with(&[("m.tcsat", model)]).tcsat("solve m.tcsat --exhaustive")
}

fn product(factor: &str, count: usize) -> String {
    vec![factor; count].join(" * ")
}

#[test]
fn compound_interest_is_exact() {
    let folder = Folder::of_inputs("rules");
    let suite = folder.tcsat("solve interest.tcsat --exhaustive").exits(0);
    assert_eq!(
        suite.rows(),
        [
            "100,1.0037,104.5314776982551906661981571277422463344489595281,low",
            "100,1.0041,105.0324763417155172374667940529115722096779106081,low",
            "5000,1.0037,5226.573884912759533309907856387112316722447976405,high",
            "5000,1.0041,5251.623817085775861873339702645578610483895530405,high",
        ]
    );
    folder.tcsat("solve interest.tcsat -o s.csv").exits(0).never_says("warning");
    folder.tcsat("verify interest.tcsat s.csv").exits(0);
    folder.write("wrong.csv", folder.read("s.csv").replace("high", "low"));
    folder.tcsat("verify interest.tcsat wrong.csv").exits(1).says("high");
}

#[test]
fn a_long_product_is_exact_in_every_kind_of_line() {
    let grown = format!("Amount * {}", product("Rate", 12));
    let parameters = "Amount: 100, 5000\nRate: 1.0037, 1.0041\n";
    let ruled = every_test(&format!("{parameters}[rules]\n{grown} > 5230\n")).exits(0);
    assert_eq!(ruled.rows(), ["5000,1.0041"]);

    let cover =
        format!("{parameters}[cover]\nstrength 1\nforce {grown} > 5230\ncost 9: {grown} > 1000\n");
    let folder = Folder::with(&[("m.tcsat", &cover)]);
    folder.tcsat("solve m.tcsat").exits(0).says("5000,1.0041").says("2 tests at a cost of 11");
    folder.run(&["explain", "m.tcsat", &format!("{grown} > 5252")]).exits(1);
}

#[test]
fn interest_on_a_range_is_exact_to_the_cent() {
    let rates = "1.0037, 1.0041, 1.0043, 1.0047, 1.0049, 1.0051, 1.0053, 1.0057";
    let grown = format!("Amount * {}", product("Rate", 12));
    let model =
        format!("Amount: any {{1.00..900000.00}}\nRate: {rates}\n[rules]\n{grown} > 1000\n");
    let folder = Folder::with(&[("m.tcsat", &model)]);
    folder
        .run(&["explain", "m.tcsat", "Rate[1.0037] and Amount <= 956.65"])
        .exits(0)
        .says("956.65");
    folder.run(&["explain", "m.tcsat", "Rate[1.0037] and Amount < 956.65"]).exits(1);
}

#[test]
fn arithmetic_past_a_limit_is_refused_by_its_name() {
    let huge = product("N", 200);
    for line in [
        format!("[rules]\n{huge} > 1"),
        format!("[outputs]\nO: {huge}"),
        format!("[outputs]\nO: a\nif {huge} > 1 then O = b"),
        format!("[cover]\nforce {huge} > 1"),
        format!("[cover]\ncost 1: {huge} > 1"),
        format!("[cover]\nignore {huge} > 1"),
    ] {
        every_test(&format!("N: 1, 999999\n{line}\n")).exits(2).says("the limit is 1000 digits");
    }
    let acts = format!("[Parameter]\nN (int) : 1, 999999\n[Constraint]\n{huge} > 1\n");
    Folder::with(&[("m.acts", &acts)]).tcsat("solve m.acts").exits(2).says("1000 digits");

    let long = "9".repeat(40);
    for lines in [
        format!("N: 1, 2\n[outputs]\nO: N+{long}"),
        format!("N: 1, ~{long}\n[outputs]\nO: small\nif N > 100 then O = large"),
        format!("N: 1, 2\n[outputs]\nO: 1\nif N[2] then O = {long}\n[cover]\nforce O > 100"),
    ] {
        every_test(&lines).exits(2).says("the limit is 36 digits");
    }
}

#[test]
fn an_expected_date_stays_in_the_calendar() {
    let folder = Folder::of_inputs("rules");
    folder.write("s.csv", "ID,D,N,Status\nT1,9999-12-31,1,pass\n");
    for command in ["solve", "check", "verify", "review"] {
        let suite = if ["verify", "review"].contains(&command) { " s.csv" } else { "" };
        let run = folder.tcsat(&format!("{command} last-date.tcsat{suite}"));
        run.exits(2).says("D = 9999-12-31").says("the years 1 to 9999");
    }
    every_test("D: 0001-01-01\nN: 1\n[outputs]\nBack: D - N\n").exits(2).says("`Back`");
    every_test("D: 2030-01-01\nN: 2, 3\n[outputs]\nDue: D + N / 2\n").exits(2).says("N = 3");

    let wide = "D: any {2000-01-01..2090-12-31}\nHours: 24\n[outputs]\nDue: D + Hours / 24\n";
    assert_eq!(every_test(wide).exits(0).rows(), ["2000-01-01,24,2000-01-02"]);

    let guarded = "D: 2030-01-01, 9999-12-31\nN: 24\n[outputs]\nDue: D + N / 24\nif D[9999-12-31] then Due = never\n";
    assert_eq!(
        every_test(guarded).exits(0).rows(),
        ["2030-01-01,24,2030-01-02", "9999-12-31,24,never"]
    );
}

#[test]
fn numbers_keep_their_zeros_and_their_places() {
    let folder = Folder::of_inputs("rules");
    for format in ["json", "xlsx"] {
        folder.tcsat(&format!("convert zip.tcsat -o zip.{format}")).exits(0);
        folder.tcsat(&format!("convert places.tcsat -o places.{format}")).exits(0);
    }
    for format in ["tcsat", "json", "xlsx"] {
        assert_eq!(folder.tcsat(&format!("solve zip.{format}")).rows(), ["00501,a", "09999,b"]);
        let prices = folder.tcsat(&format!("solve places.{format} --exhaustive"));
        assert_eq!(prices.rows(), ["01,9.90", "02,19.80", "03,29.70"]);
    }
    folder.tcsat("solve zip.tcsat --format json").says("\"00501\"");
    folder.write("ruled.tcsat", folder.read("zip.tcsat") + "[rules]\nM[a] <-> Zip < 700\n");
    folder.tcsat("solve ruled.tcsat").exits(0).says("00699,a").says("00700,b");
}

#[test]
fn a_solver_that_cannot_decide_has_a_status_of_its_own() {
    let folder = Folder::of_inputs("rules");
    let run = folder.tcsat("solve undecided.tcsat").exits(3);
    run.says("could not decide").says("line 5: 147 * X0").says("line 7: ");
}

#[test]
fn a_time_limit_ends_a_hard_search_for_numbers() {
    let folder = Folder::of_inputs("rules");
    let run = folder.tcsat("solve unstoppable.tcsat --time-limit 0.3 -o s.csv");
    match run.code {
        0 => drop(folder.tcsat("verify unstoppable.tcsat s.csv").exits(0)),
        _ => drop(run.exits(3).says("The time limit passed")),
    }
}

#[test]
fn a_suite_is_not_called_complete_while_an_outcome_may_be_missing() {
    let model =
        "A: any {1..999999}\nB: x\n[outputs]\nO: low\nif A * A % 1000 = 444 then O = rare\n";
    let run = Folder::with(&[("m.tcsat", model)]).tcsat("solve m.tcsat --solver batsat").exits(0);
    run.says("complete but for what was too large to examine").never_says("proved minimal");
}

#[test]
fn a_long_result_is_judged_to_its_last_digit() {
    let folder = Folder::of_inputs("rules");
    folder.write(
        "m.tcsat",
        folder.read("interest.tcsat") + "[rules]\nAmount[100] and Rate[1.0037]\n",
    );
    let exact = "104.5314776982551906661981571277422463344489595281";
    for (ending, code, verdict) in
        [("", 0, "1 passed"), ("00", 0, "1 passed"), ("1", 1, "1 discrepancy")]
    {
        let heading = "Amount,Rate,Actual After a year,Actual Band";
        folder.write("results.csv", format!("{heading}\n100,1.0037,{exact}{ending},low\n"));
        folder.write("s.csv", "Amount,Rate\n100,1.0037\n");
        folder.tcsat("review m.tcsat s.csv results.csv").exits(code).says(verdict);
    }
}
