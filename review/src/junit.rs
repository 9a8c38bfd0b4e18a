//! Verdicts as JUnit XML, with a test case for each step.

use tcsat_formats::escape_xml;
use tcsat_model::Model;

use crate::{Judged, JudgedStep, TestVerdict};

fn element(step: &JudgedStep) -> Option<&'static str> {
    let counts = step.anomalies.iter().any(|anomaly| anomaly.consequence_of.is_none());
    match step.verdict {
        TestVerdict::Passed => None,
        TestVerdict::NotRun | TestVerdict::Outdated => Some("skipped"),
        TestVerdict::Undefined => Some("error"),
        TestVerdict::Discrepancy | TestVerdict::Modified | TestVerdict::Blocked if counts => {
            Some("failure")
        }
        TestVerdict::Discrepancy | TestVerdict::Modified | TestVerdict::Blocked => Some("skipped"),
    }
}

fn test_case(model: &Model, suite: &str, test: &Judged, step: &JudgedStep) -> String {
    let name =
        if test.steps.len() > 1 { format!("{}: {}", test.id, step.name) } else { test.id.clone() };
    let mut xml = format!(
        r#"    <testcase classname="{suite}" name="{}" time="{:.3}">"#,
        escape_xml(&name),
        step.seconds.unwrap_or(0.0)
    );
    let values = model.param_ids().filter_map(|param| {
        Some(format!("{}: {}\n", model.parameter(param).name, test.planned.text(model, param)?))
    });
    let inputs = escape_xml(&values.collect::<String>());
    if let Some(element) = element(step) {
        let mut messages: Vec<String> =
            step.anomalies.iter().map(|anomaly| anomaly.fact.message()).collect();
        messages.extend_from_slice(&step.notes);
        if step.verdict == TestVerdict::NotRun {
            messages.push(step.verdict.name().to_owned());
        }
        let message = escape_xml(&messages.join("; "));
        let kind = if element == "skipped" {
            String::new()
        } else {
            format!(r#" type="{}""#, step.verdict.name())
        };
        // GitLab shows this text and not `system-out`, so it has the inputs too.
        xml += &format!("<{element}{kind} message=\"{message}\">{message}\n\n{inputs}</{element}>");
    }
    xml + &format!("<system-out>{inputs}</system-out></testcase>\n")
}

pub fn junit(model: &Model, name: &str, tests: &[Judged]) -> String {
    let name = escape_xml(name);
    let steps = || tests.iter().flat_map(|test| test.steps.iter().map(move |step| (test, step)));
    let [failures, errors, skipped] = ["failure", "error", "skipped"]
        .map(|kind| steps().filter(|(_, step)| element(step) == Some(kind)).count());
    let seconds =
        steps().filter_map(|(_, step)| step.seconds).fold(0.0, |sum, seconds| sum + seconds);
    let totals = format!(
        r#"name="{name}" tests="{}" failures="{failures}" errors="{errors}" time="{seconds:.3}""#,
        steps().count()
    );
    let cases: String = steps().map(|(test, step)| test_case(model, &name, test, step)).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {totals}>\n  \
         <testsuite {totals} skipped=\"{skipped}\">\n{cases}  </testsuite>\n</testsuites>\n"
    )
}
