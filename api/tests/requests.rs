//! The service as a front end without files sees it: JSON goes in, and JSON comes out.

use serde_json::{Value as Json, json};
use tcsat_api::convert::format_for_path;
use tcsat_api::export::MODEL_FORMATS;
use tcsat_api::pict::{Generate, Pict, Syntax};
use tcsat_api::request::{
    AllTests, Check, Context, Convert, Diff, DiffModels, Draft, Explain, Infer, Reduce, Reply,
    Report, Request, Review, Solve, Verify,
};
use tcsat_api::{Design, Input, ReadOptions, Remedy, Source, Stop};
use web_time::Instant;

const MODEL: &str = "OS: Linux, macOS\nBrowser: Chrome, Safari, Lynx\n\
                     [rules]\nBrowser[Safari] -> OS[macOS]\nnever Browser[Lynx]";

fn in_json(remedy: &Remedy) -> String {
    json!(remedy).to_string()
}

fn design() -> Design {
    Design::parse("web.tcsat", MODEL).unwrap()
}

/// The reply as JSON. Both it and the request must come back from JSON without loss.
#[track_caller]
fn reply_about<R: Request>(subject: &R::Subject, request: Json) -> Json {
    let request: R = serde_json::from_value(request).unwrap();
    let request_again: R = serde_json::from_str(&json!(request).to_string()).unwrap();
    assert_eq!(json!(request_again), json!(request));

    let context = Context { terms: in_json, ..Context::new(&Stop::default(), Instant::now()) };
    let reply = json!(context.ask(subject, &request_again));
    let reply_again: Reply<R::Response> = serde_json::from_str(&reply.to_string()).unwrap();
    assert_eq!(json!(reply_again), reply);
    reply
}

#[track_caller]
fn reply_to<R: Request<Subject = Design>>(request: Json) -> Json {
    reply_about::<R>(&design(), request)
}

#[test]
fn every_request_and_its_response_survive_a_round_trip() {
    let table = |text: &str| json!({ "name": "suite.csv", "text": text });
    let input = table("OS,Browser\nLinux,Chrome\nLinux,Chrome\nLinux,Safari\n");
    let suite = json!({ "input": input });
    let one_test = table("OS,Browser\nLinux,Chrome\n");
    let results = table("OS,Browser,Status\nLinux,Chrome,failed\n");
    let stricter = Design::parse("new.tcsat", &format!("{MODEL}\nnever OS[Linux]")).unwrap();
    let pict = Pict::parse(Source::new("m.pict", "A: 1, ~2\nB: x"), &Syntax::default()).unwrap();

    let solve = reply_to::<Solve>(json!({ "ids": true }));
    let all_tests = reply_to::<AllTests>(json!({}));
    let reduce = reply_to::<Reduce>(json!({ "suite": suite }));
    let verify = reply_to::<Verify>(json!({ "suite": suite, "limit": 1 }));
    let review = reply_to::<Review>(
        json!({ "suite": { "input": one_test }, "results": results, "limit": 1 }),
    );
    let report = reply_to::<Report>(json!({ "title": "Our web", "suite": one_test }));
    let check = reply_to::<Check>(json!({ "sentences": true, "limit": 5 }));
    let explain = reply_to::<Explain>(json!({ "statement": "Browser[Lynx]" }));
    let convert = reply_to::<Convert>(json!({ "format": "casa" }));
    let draft = reply_to::<Draft>(json!({ "sentence": "Chrome needs Linux" }));
    let diff = reply_about::<Diff>(&(), json!({ "old": input, "new": one_test, "limit": 1 }));
    let diff_models = reply_about::<DiffModels>(&[design(), stricter], json!({ "limit": 5 }));
    let infer = reply_about::<Infer>(&(), json!({ "suite": one_test }));
    let generate = reply_about::<Generate>(&pict, json!({ "seeds": table("A\tB\n~2\tx\n") }));

    assert!(report["result"]["Ok"].as_str().unwrap().contains("<title>Our web"));
    for (reply, part, expected) in [
        (solve, "/stats/tests", json!(3)),
        (all_tests, "/2/values/OS", json!("macOS")),
        (reduce, "/names", json!([["Linux", "Chrome"]])),
        (verify, "/data/faults/0/rule/line", json!(4)),
        (review, "/passes", json!(false)),
        (check, "/data/dead_values/items/0/value", json!("Lynx")),
        (explain, "/data/rules/0/line", json!(5)),
        (convert, "/notes/0/part", json!("names")),
        (draft, "/data/drafts/0/rule", json!("Browser[Chrome] -> OS[Linux]")),
        (diff, "/data/dropped/count", json!(2)),
        (diff_models, "/data/forbidden/items/0/combination", json!({ "OS": "Linux" })),
        (infer, "", json!("OS: Linux\nBrowser: Chrome\n")),
        (generate, "/Ok/tests/0/0", json!({ "text": "2", "is_negative": true })),
    ] {
        assert_eq!(reply["result"]["Ok"].pointer(part), Some(&expected), "{reply}");
    }
}

#[test]
fn the_text_of_an_answer_keeps_its_remedies_as_data() {
    let empty = json!({ "name": "suite.csv", "text": "OS,Browser\n" });
    let reply = reply_to::<Verify>(json!({ "suite": { "input": empty }, "limit": 0 }));
    assert_eq!(reply["result"]["Ok"]["text"][1][1], json!({ "setting": "limit" }));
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

#[test]
fn each_offered_format_is_written_and_known_by_its_ending() {
    for offer in MODEL_FORMATS {
        let reply = reply_to::<Convert>(json!({ "format": offer.name }));
        let files = reply["result"]["Ok"]["files"].as_array().unwrap();
        assert_eq!(files.len(), offer.endings.len());
        let file_name = format!("web.{}", offer.endings[0]);
        assert_eq!(format_for_path(file_name.as_ref()).unwrap(), offer.name);
    }
}
