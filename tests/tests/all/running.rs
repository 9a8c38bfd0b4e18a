//! `tcsat run`, with shell scripts as the system under test.

use std::process::Stdio;

use serde_json::{Value as Json, json};

use crate::support::command::{Folder, Run};

const ONE_OUTPUT: &str = "A: 1..6\n[outputs]\nR: ok\nif A[6] then R = refused\n";
const STEPS: &str = "A: 1..4\nB: b\n[outputs]\nForm: ok\nSent: yes\nif A[4] then Form = bad\n[steps]\nFill: A, B, Form\nSend: Sent\nessential: A\n";

/// The suite has each value of A, in order.
fn prepared(model: &str, tests: usize, script: &str) -> Folder {
    let b = if model.contains("B:") { ",b" } else { "" };
    let suite: String = (1..=tests).map(|value| format!("{value}{b}\n")).collect();
    Folder::with(&[
        ("m.tcsat", model),
        ("s.csv", &format!("A{}\n{suite}", b.to_uppercase())),
        ("test.sh", script),
    ])
}

fn run(folder: &Folder, options: &[&str]) -> Run {
    folder
        .run(&[&["run", "m.tcsat", "s.csv", "--json"], options, &["--", "sh", "test.sh"]].concat())
}

fn verdicts(run: &Run) -> String {
    let json = run.json();
    json["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(|test| test["verdict"].as_str().unwrap())
        .collect::<Vec<_>>()
        .join(" ")
}

#[track_caller]
fn assert_review_agrees(folder: &Folder, run: &Run) {
    assert_eq!(
        folder
            .run(&["review", "m.tcsat", "s.csv", "m.results.csv", "--json"])
            .exits(run.code)
            .json(),
        run.json()
    );
}

#[test]
fn values_arrive_as_text_on_stdin_and_in_the_environment() {
    let hostile = "$(touch x); `touch x` '\"";
    let model = format!(
        "a b: \"{}\"\nA-B: ~-1\nSkipped: s\n[rules]\nA-B[-1] >> Skipped",
        hostile.replace('"', "\"\"")
    );
    let script = r#"cat > in.json; printf '%s|%s|%s|%s' "$TCSAT_VALUE_A_B" "$TCSAT_VALUE_A_B_2" "${TCSAT_VALUE_SKIPPED-unset}" "$TCSAT_TEST" > env.txt"#;
    let folder = Folder::with(&[("m.tcsat", &model), ("test.sh", script)]);
    let mut command = folder.command(&["run", "m.tcsat", "--", "sh", "test.sh"]);
    Run::from(command.env("TCSAT_VALUE_SKIPPED", "stale").output().unwrap()).exits(0);
    assert_eq!(folder.read("env.txt"), format!("{hostile}|-1|unset|1"));
    let values = json!({ "a b": hostile, "A-B": "-1", "Skipped": null });
    assert_eq!(
        folder.json("in.json"),
        json!({ "test": "1", "step": "test", "values": values, "invalid": "A-B", "observed": {} })
    );
    assert!(!folder.path("x").exists());
    folder.run(&["review", "m.tcsat", "m.results.suite.csv", "m.results.csv"]).exits(0);
}

#[test]
fn without_outputs_the_exit_status_is_enough_and_a_hang_is_ended() {
    let script = "echo noise; case $TCSAT_VALUE_A in 2) echo why >&2; exit 3;; 3) kill -9 $$;; 4) sh -c 'echo $$ > pid; exec sleep 100' & wait;; esac";
    let folder = prepared("A: 1..4", 4, script);
    let run = run(&folder, &["--time-limit", "6"])
        .exits(1)
        .says("exit status 3: why")
        .says("over the time limit");
    assert_eq!(verdicts(&run), "passed discrepancy undefined undefined");
    assert_review_agrees(&folder, &run);
    folder.shell("case $(ps -o stat= -p $(cat pid)) in ''|Z*) ;; *) exit 1;; esac").exits(0);
}

#[test]
fn reports_are_read_in_either_layout_and_nothing_else_passes() {
    let script = r#"case $TCSAT_VALUE_A in
        1) echo starting; echo '{"values": {"A": 1.0}, "outputs": {"R": "ok"}}';;
        2) echo '{"A": 6, "R": "refused", "took": 3}'; exit 1;;
        3) echo '{"outputs": {"R": "refused"}}';;
        4) echo '{"values": {"a": "9"}, "outputs": {"R": "ok"}}';;
        5) printf '%s' '{"values": {"A": "5\u0000\r\n,\""}, "outputs": {"R": "ok"}}';;
        6) echo 'refused';;
    esac"#;
    let folder = prepared(ONE_OUTPUT, 6, script);
    let run = run(&folder, &[]).exits(1);
    assert_eq!(verdicts(&run), "passed modified discrepancy undefined modified undefined");
    assert_review_agrees(&folder, &run);

    folder.write(
        "m.results.csv",
        folder.read("m.results.csv").replace("3,3,refused,discrepancy", "3,3,ok,discrepancy"),
    );
    let edited = folder.run(&["review", "m.tcsat", "s.csv", "m.results.csv", "--json"]);
    assert_eq!(edited.json()["tests"][2]["verdict"], "passed");
}

const STEP_SCRIPT: &str = r#"cat > "$TCSAT_TEST-$TCSAT_STEP.json"
    case $TCSAT_TEST-$TCSAT_STEP in
        1-Fill) echo '{"B": "c", "Form": "ok"}';;
        2-Fill) echo '{"A": "1", "Form": "ok"}';;
        3-Fill) echo '{"Form": "Okay!"}';;
        4-Fill) echo '{"Form": "ok"}';;
        4-Send) echo '{"Sent": "lost"}';;
        *) echo '{"Sent": "yes"}';;
    esac"#;

#[test]
fn later_steps_get_the_reported_values_or_are_blocked() {
    let folder = prepared(STEPS, 4, STEP_SCRIPT);
    let run = run(&folder, &[]).exits(1);
    assert_eq!(verdicts(&run), "modified blocked undefined discrepancy");
    assert_eq!(run.json()["anomalies"], 4);
    let request = folder.json("1-Send.json");
    assert_eq!(
        (&request["values"]["B"], &request["observed"]),
        (&json!("c"), &json!({ "Form": "ok" }))
    );
    assert!((2..=4).all(|test| !folder.path(format!("{test}-Send.json")).exists()));
    assert_review_agrees(&folder, &run);
}

#[test]
fn a_reviewer_may_name_a_behaviour_blame_an_earlier_anomaly_or_go_on() {
    let reviewer = r#"question=$(cat); echo "$question" >> questions.jsonl
        case ${question%%\"earlier*} in
            *'"1/Fill/B"'*) echo '{"continue": false}';;
            *'"2/Fill/A"'*) echo '{"consequence_of": "nothing"}';;
            *'"3/Fill/Form"'*) echo '{"behaviour": "ok"}';;
            *'"4/Fill/Form"'*) echo '{"continue": true}';;
            *) echo '{"consequence_of": "4/Fill/Form"}';;
        esac"#;
    let folder = prepared(STEPS, 4, STEP_SCRIPT);
    folder.write("reviewer.sh", reviewer);
    let run = run(&folder, &["--reviewer", "sh reviewer.sh", "-j", "1"])
        .exits(1)
        .says("answer on 2/Fill/A is ignored");
    assert_eq!(verdicts(&run), "blocked blocked passed discrepancy");
    assert_eq!(
        (&run.json()["anomalies"], &run.json()["tests"][3]["anomalies"][1]["consequence_of"]),
        (&json!(3), &json!("4/Fill/Form"))
    );
    let last: Json =
        serde_json::from_str(folder.read("questions.jsonl").lines().nth(4).unwrap()).unwrap();
    assert_eq!(
        (&last["behaviours"], last["earlier"].as_array().unwrap().len()),
        (&json!(["yes"]), 3)
    );
    assert_review_agrees(&folder, &run);

    let stopped = self::run(&folder, &["--reviewer", r#"echo '{"stop": true}'"#, "-j", "1"])
        .exits(1)
        .says("stopped the run");
    assert_eq!(verdicts(&stopped), "modified blocked blocked blocked");
}

#[test]
fn tests_run_at_the_same_time() {
    let folder = prepared(
        "A: 1..3",
        3,
        "touch $TCSAT_TEST; until [ -e 1 ] && [ -e 2 ] && [ -e 3 ]; do sleep 0.05; done",
    );
    run(&folder, &["-j", "3"]).exits(0);
}

#[test]
fn an_interrupted_run_resumes_and_a_finished_one_starts_again() {
    for signal in ["INT", "KILL"] {
        let script = format!(
            "echo $TCSAT_TEST >> ran; if [ $TCSAT_TEST = 3 ] && mkdir once; then kill -{signal} $PPID; sleep 3; fi"
        );
        let folder = prepared("A: 1..4", 4, &script);
        let mut first =
            folder.command(&["run", "m.tcsat", "s.csv", "-j", "1", "--", "sh", "test.sh"]);
        assert!(!first.stderr(Stdio::null()).status().unwrap().success());
        folder.write("m.results.csv", folder.read("m.results.csv") + "3,3,passed,\"{\"\"vers");
        run(&folder, &["-j", "1"]).exits(0).says("Resuming after 2 of 4 tests");
        assert_eq!(folder.read("ran").replace('\n', ""), "12334");
        let finished = folder.read("m.results.csv");
        run(&folder, &["-j", "1"]).exits(0);
        assert_eq!(
            (folder.read("ran").replace('\n', ""), folder.read("m.results.previous.csv")),
            ("123341234".to_owned(), finished)
        );
    }
}

#[test]
fn a_run_harms_no_other_file() {
    let folder = prepared("A: 1..2", 2, "true");
    folder.write("notes.csv", "mine");
    folder.write("old.suite.csv", "A\n2\n");
    run(&folder, &["-o", "notes.csv"]).exits(0).says("kept as notes.previous.csv");
    run(&folder, &["-o", "s.csv"]).exits(2).says("would overwrite");
    folder
        .run(&["run", "m.tcsat", "-o", "old.csv", "--", "true"])
        .exits(0)
        .says("kept as old.suite.previous.csv");
    assert_eq!(
        (folder.read("notes.previous.csv"), folder.read("old.suite.previous.csv")),
        ("mine".into(), "A\n2\n".into())
    );

    run(&folder, &[]).exits(0);
    let results = folder.read("m.results.csv");
    for (program, why) in [("./absent", "no such program"), ("./s.csv", "not executable")] {
        folder.run(&["run", "m.tcsat", "s.csv", "--", program]).exits(2).says(why);
    }
    folder.shell("cp s.csv here.sh; chmod +x here.sh").exits(0);
    folder.run(&["run", "m.tcsat", "s.csv", "--", "here.sh"]).exits(2).says("write ./here.sh");
    assert_eq!(folder.read("m.results.csv"), results);
}

#[test]
fn the_worked_example_names_its_planted_fault() {
    if !crate::support::has_program("python3") {
        return;
    }
    let folder = Folder::new();
    folder.copy_from(&crate::support::repository().join("examples/order_form"));
    let found =
        folder.run(&["run", "order.tcsat", "--json", "--", "python3", "form.py"]).exits(1).json();
    assert_eq!(found["suspects"][0]["tuple"], json!({ "Delivery": "express", "Gift wrap": "yes" }));
}

#[cfg(target_os = "linux")]
#[test]
fn a_program_of_the_system_is_found_without_a_path() {
    let folder = Folder::with(&[("m.tcsat", "A: 1, 2")]);
    let output = folder.command(&["run", "m.tcsat", "--", "true"]).env_remove("PATH").output();
    assert!(output.unwrap().status.success());
}
