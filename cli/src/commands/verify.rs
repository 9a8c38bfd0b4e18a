//! `tcsat verify`.

use serde_json::{Value as Json, json};
use tcsat_formats::ReadError;
use tcsat_formats::suite::{SuiteFile, WrongOutput, read_suite};
use tcsat_generator::{Fault, Verdict};
use tcsat_model::Cause;

use super::frozen::test_label;
use crate::args::VerifyArgs;
use crate::console;
use crate::failure::{Failure, Outcome};
use crate::progress::ProgressLine;
use crate::wording::{Wording, and_more, counted, coverage_lines, indented, origin_json, quoted};

pub fn run(args: &VerifyArgs) -> Result<Outcome, Failure> {
    let file = args.reading.read(&args.model, args.strength)?;
    let model = &file.model;
    let reading = args.reading.for_suites(&args.changes);
    let suite = read_suite(&args.suite, model, &reading)?;
    let likely = suite.likely_renames(model, &reading.renames);
    let skip_rules = model.skip_rules();
    if let Some(&param) = suite
        .absent
        .iter()
        .find(|param| !suite.tests.is_empty() && skip_rules[param.index()].is_empty())
    {
        let name = &model.parameter(param).name;
        let help = likely.iter().find(|own| own.new == *name).map_or_else(
            || "`tcsat solve --freeze` fills in a new parameter".to_owned(),
            |own| format!("did you mean `{}`? {}", own.old, own.advice()),
        );
        return Err(ReadError::new(format!("{} has no column for `{name}`", args.suite.display()))
            .help(help)
            .into());
    }

    let mut options = args.reading.engine(args.strength);
    let progress = ProgressLine::attach(&mut options);
    let verdict = tcsat_generator::verify(model, &suite.tests, args.listing.limit, &options);
    drop(progress);
    let verdict = verdict.map_err(|error| Failure::of_engine(error, &file))?;

    let wrong_outputs = suite.wrong_outputs(model, |test| verdict.is_valid(test));
    console::note(&likely.iter().map(|own| format!("note: {}", own.advice())).collect::<Vec<_>>());
    let report =
        Report { wording: Wording(model), suite: &suite, verdict: &verdict, wrong_outputs };
    if args.listing.json {
        console::answer_json(&report.json())?
    } else {
        console::answer(&report.text(args.listing.limit))?
    }
    Ok(Outcome::passed_if(report.passes()))
}

pub fn wrong_output_text(wording: Wording, wrong: &WrongOutput) -> String {
    let (name, written) = (&wording.0.outputs[wrong.output].name, &wrong.written);
    match &wrong.expected {
        Ok(expected) => format!("{name} is `{written}`, not `{expected}`"),
        Err(param) => {
            format!("{name} cannot be checked without the number inside {}", wording.name(*param))
        }
    }
}

struct Report<'a> {
    wording: Wording<'a>,
    suite: &'a SuiteFile,
    verdict: &'a Verdict,
    wrong_outputs: Vec<WrongOutput>,
}

impl Report<'_> {
    fn passes(&self) -> bool {
        self.verdict.passes() && self.wrong_outputs.is_empty()
    }

    fn text(&self, limit: usize) -> Vec<String> {
        let Verdict { faults, coverage, unmet_forced, .. } = self.verdict;
        let mut lines = Vec::new();
        if !faults.is_empty() {
            lines.push(format!(
                "Not valid, and left out of the coverage: {}",
                counted(faults.len(), "test")
            ));
            for (test, found) in faults.iter().take(limit) {
                lines.extend(found.iter().map(|fault| {
                    format!(
                        "  {}: {}",
                        test_label(self.suite, *test),
                        fault_text(self.wording, fault)
                    )
                }));
            }
            lines.extend(and_more(limit, faults.len()));
        }
        if !self.wrong_outputs.is_empty() {
            lines.push(format!(
                "Not what the model expects: {}",
                counted(self.wrong_outputs.len(), "output")
            ));
            lines.extend(self.wrong_outputs.iter().take(limit).map(|wrong| {
                format!(
                    "  {}: {}",
                    test_label(self.suite, wrong.test),
                    wrong_output_text(self.wording, wrong)
                )
            }));
            lines.extend(and_more(limit, self.wrong_outputs.len()));
        }
        if !coverage.is_complete() {
            lines.push(format!("Missing: {}", counted(coverage.missing_count(), "combination")));
            lines.extend(indented(coverage.missing.iter().map(|tuple| self.wording.tuple(tuple))));
            lines.extend(and_more(coverage.missing.len(), coverage.missing_count()));
        }
        for &position in unmet_forced {
            let origin = &self.wording.0.cover.forced[position].origin;
            lines.push(format!("No test meets {}", quoted(origin, &origin.text)));
        }
        lines.extend(coverage_lines(coverage));
        let judgement = match (
            faults.is_empty() && self.wrong_outputs.is_empty(),
            self.verdict.is_complete(),
        ) {
            _ if !self.verdict.model_has_tests => {
                "but the model has no valid test; `tcsat check` says why"
            }
            (true, true) => "valid and complete",
            (true, false) => "valid but incomplete",
            (false, true) => "complete but not all valid",
            (false, false) => "incomplete and not all valid",
        };
        lines.push(format!("{}, {judgement}", counted(self.suite.tests.len(), "test")));
        lines
    }

    fn json(&self) -> Json {
        let Verdict { faults, coverage, unmet_forced, .. } = self.verdict;
        let fault_json = |test: usize, fault: &Fault| {
            let rule = if let Fault::Breaks(Cause::Rule(rule)) = fault {
                Some(self.wording.rule_json(*rule))
            } else {
                None
            };
            json!({ "test": test + 1, "line": self.suite.lines[test], "message": fault_text(self.wording, fault), "rule": rule })
        };
        let faults_json = faults
            .iter()
            .flat_map(|(test, found)| found.iter().map(|fault| fault_json(*test, fault)));
        let outputs_json = self.wrong_outputs.iter().map(|wrong| {
            json!({ "test": wrong.test + 1, "output": self.wording.0.outputs[wrong.output].name, "written": wrong.written, "expected": wrong.expected.as_ref().ok() })
        });
        let counts = coverage.counts.iter().map(|count| json!({ "size": count.size, "feasible": count.feasible(), "covered": count.covered }));
        let forced =
            unmet_forced.iter().map(|&position| &self.wording.0.cover.forced[position].origin);
        json!({
            "valid": faults.is_empty() && self.wrong_outputs.is_empty(),
            "complete": self.verdict.is_complete(),
            "tests": self.suite.tests.len(),
            "strength": coverage.strength,
            "tuples": coverage.tuples(),
            "coverage": counts.collect::<Json>(),
            "faults": faults_json.collect::<Json>(),
            "wrong_outputs": outputs_json.collect::<Json>(),
            "missing_count": coverage.missing_count(),
            "missing": coverage.missing.iter().map(|tuple| self.wording.tuple_json(tuple)).collect::<Json>(),
            "unmet_forced": forced.map(|origin| origin_json(origin, &origin.text)).collect::<Json>(),
        })
    }
}

pub fn fault_text(wording: Wording, fault: &Fault) -> String {
    match fault {
        Fault::UnknownValue(param, text) => {
            let parameter = wording.0.parameter(*param);
            format!(
                "{} has no value `{text}`; {}",
                parameter.name,
                tcsat_formats::help_with_value(text, parameter)
            )
        }
        Fault::EmptyCell(param) | Fault::Breaks(Cause::NoOtherSkip(param)) => {
            format!("{} is empty, and no rule skips it here", wording.name(*param))
        }
        Fault::NoNumber(param) => {
            format!("{} names a range, and a rule needs the number inside it", wording.name(*param))
        }
        Fault::Breaks(cause @ Cause::OneInvalidValue) => wording.cause(*cause),
        Fault::Breaks(Cause::Rule(rule)) => format!("breaks {}", wording.rule(*rule)),
    }
}
