//! The service as a front end without files sees it: JSON goes in, and JSON comes out.

use serde_json::{Value as Json, json};
use tcsat_api::request::{Context, Request, Solve, Verify};
use tcsat_api::{Design, Input, ReadOptions, Remedy, Stop};
use web_time::Instant;

const MODEL: &str = "OS: Linux, macOS\nBrowser: Chrome, Safari, Lynx\n\
                     [rules]\nBrowser[Safari] -> OS[macOS]\nnever Browser[Lynx]";

fn in_json(remedy: &Remedy) -> String {
    json!(remedy).to_string()
}

fn reply_to<R: Request>(request: Json) -> Json {
    let design = Design::parse("web.tcsat", MODEL).unwrap();
    let request: R = serde_json::from_value(request).unwrap();
    let context = Context { terms: in_json, ..Context::new(&Stop::default(), Instant::now()) };
    json!(design.ask(&request, &context))
}

#[test]
fn notes_have_a_kind_a_severity_their_data_and_a_place() {
    let frozen = json!({ "name": "old.csv", "text": "OS,Browser\nLinux,Safari\n" });
    let reply = reply_to::<Solve>(json!({ "freeze": { "input": frozen } }));
    let notes = reply["result"]["Ok"]["notes"].as_array().unwrap();
    let of_kind = |kind: &str| notes.iter().find(|note| note["kind"] == kind).unwrap();

    assert_eq!(of_kind("changed_test")["place"], json!({ "in": "suite", "test": 1, "line": 2 }));
    let dead = of_kind("dead_values");
    assert_eq!(dead["severity"], "warning");
    assert_eq!(dead["values"], json!(["Browser[Lynx]"]));
    assert_eq!(dead["place"], json!({ "in": "model", "line": 5 }));
    assert_eq!(notes.last().unwrap()["kind"], "summary");
}

#[test]
fn a_remedy_comes_in_the_terms_of_the_front_end() {
    let suite = json!({ "name": "suite.csv", "bytes": b"OS,Browser\nLinux,Chrom\xe9\n" });
    let reply = reply_to::<Verify>(json!({ "suite": { "input": suite }, "limit": 5 }));
    let help = reply["result"]["Err"]["input"][0]["help"].as_str().unwrap();
    assert!(help.ends_with(r#"`{"setting":"encoding","value":"windows-1252"}`"#), "{help}");
}

#[test]
fn a_casa_model_brings_its_rules_with_it() {
    let mut input = Input::of_text("m.model", "2\n2\n2 2\n");
    let error = Design::read(&input, &ReadOptions::default()).unwrap_err();
    assert_eq!(error.message(), "m.constraints is missing");

    input.rules = Some(Box::new(Input::of_text("m.constraints", "1\n2\n- 0 - 2\n")));
    let design = Design::read(&input, &ReadOptions::default()).unwrap();
    assert_eq!(design.model().rules.len(), 1);
}
