//! The findings of a review, as text and as JSON.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde_json::{Value as Json, json};
use tcsat_generator::Coverage;
use tcsat_review::{Judged, Suspect, Verdict};

use crate::args::FindingsOptions;
use crate::wording::{Wording, and_more, counted, coverage_lines, indented};

pub struct Findings<'a> {
    pub wording: Wording<'a>,
    pub args: &'a FindingsOptions,
    pub tests: &'a [Judged],
    pub coverage: &'a Coverage,
    pub suspects: &'a [Suspect],
}

/// The anomalies and notes of each step.
pub fn step_lines(test: &Judged) -> Vec<String> {
    let mut lines = Vec::new();
    for step in &test.steps {
        let anomalies = step.anomalies.iter().map(|anomaly| match &anomaly.consequence_of {
            Some(cause) => format!("{} (a consequence of {cause})", anomaly.fact.message()),
            None => anomaly.fact.message(),
        });
        let notes = step
            .notes
            .iter()
            .map(|note| if step.ran { note.clone() } else { format!("not run: {note}") });
        let prefix = if test.steps.len() > 1 { format!("{}: ", step.name) } else { String::new() };
        lines.extend(anomalies.chain(notes).map(|line| format!("{prefix}{line}")));
    }
    lines
}

pub fn suspect_line(wording: Wording, suspect: &Suspect, failures: usize) -> String {
    let remark =
        if suspect.may_be_hidden { ", and in passing tests that could hide it" } else { "" };
    format!(
        "{}: in {} of {}{remark}",
        wording.tuple(&suspect.tuple),
        suspect.failures.len(),
        counted(failures, "failure")
    )
}

pub fn verdict_counts(tests: &[Judged]) -> [(&'static str, usize); 6] {
    Verdict::ALL.map(|verdict| {
        (verdict.name(), tests.iter().filter(|test| test.verdict() == verdict).count())
    })
}

impl Findings<'_> {
    fn anomaly_count(&self) -> usize {
        self.tests.iter().flat_map(Judged::anomalies).count()
    }

    /// A test that was marked as blocked has no anomaly, but has not passed either.
    pub fn passes(&self) -> bool {
        self.tests.iter().all(|test| test.verdict() == Verdict::Passed)
    }

    pub fn text(&self) -> Vec<String> {
        let (limit, mut lines) = (self.args.listing.limit, Vec::new());
        // The worst come first, and tests with the same findings are told once.
        let mut alike: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (position, test) in
            self.tests.iter().enumerate().filter(|(_, test)| test.verdict() != Verdict::Passed)
        {
            alike.entry((test.verdict(), step_lines(test))).or_default().push(position);
        }
        let mut groups: Vec<_> = alike.into_iter().collect();
        groups.sort_by_key(|((verdict, _), tests)| (Reverse(*verdict), tests[0]));
        for ((verdict, details), tests) in groups.iter().take(limit) {
            let ids: Vec<&str> =
                tests.iter().take(limit).map(|&test| self.tests[test].id.as_str()).collect();
            let rest = if tests.len() > limit {
                format!(" and {} more", tests.len() - limit)
            } else {
                String::new()
            };
            lines.push(format!(
                "{} {}{rest}: {}",
                if tests.len() == 1 { "test" } else { "tests" },
                ids.join(", "),
                verdict.name()
            ));
            lines.extend(indented(details.iter().cloned()));
        }
        lines.extend(and_more(limit, groups.len()));
        lines.extend(self.suspect_lines());
        if !self.coverage.is_complete() {
            let offer = if self.args.top_up.is_some() {
                ""
            } else {
                " (`--top-up FILE` writes tests for them)"
            };
            lines.push(format!(
                "Did not run: {}{offer}",
                counted(self.coverage.missing_count(), "combination")
            ));
            lines.extend(indented(
                self.coverage.missing.iter().map(|tuple| self.wording.tuple(tuple)),
            ));
            lines.extend(and_more(self.coverage.missing.len(), self.coverage.missing_count()));
        }
        lines.extend(coverage_lines(self.coverage));
        let counts = verdict_counts(self.tests).into_iter().filter(|(_, count)| *count > 0);
        let counts: Vec<_> = counts.map(|(name, count)| format!("{count} {name}")).collect();
        let anomalies = match self.anomaly_count() {
            0 => "no anomaly".to_owned(),
            1 => "1 anomaly".to_owned(),
            count => format!("{count} anomalies"),
        };
        lines.push(format!(
            "{} ({}), {anomalies}",
            counted(self.tests.len(), "test"),
            counts.join(", ")
        ));
        lines
    }

    fn suspect_lines(&self) -> Vec<String> {
        let (failures, limit) =
            (self.tests.iter().filter(|test| test.failed()).count(), self.args.listing.limit);
        let heading = match self.suspects.len() {
            _ if failures == 0 => return Vec::new(),
            0 => return vec!["No small combination of values explains the failures.".to_owned()],
            1 => "Suspect:",
            _ if self.args.follow_up.is_some() => "Suspects, the likeliest first:",
            _ => {
                "Suspects, the likeliest first (`--follow-up FILE` writes tests that tell them apart):"
            }
        };
        let line = |suspect: &Suspect| suspect_line(self.wording, suspect, failures);
        let listed = indented(self.suspects.iter().take(limit).map(line));
        [heading.to_owned()]
            .into_iter()
            .chain(listed)
            .chain(and_more(limit, self.suspects.len()))
            .collect()
    }

    pub fn json(&self) -> Json {
        let suspect = |suspect: &Suspect| {
            let failures: Json =
                suspect.failures.iter().map(|&test| self.tests[test].id.as_str()).collect();
            json!({ "tuple": self.wording.tuple_json(&suspect.tuple), "failures": failures, "may_be_hidden": suspect.may_be_hidden })
        };
        let coverage = self.coverage;
        json!({
            "tests": self.tests.iter().map(|test| self.test_json(test)).collect::<Json>(),
            "verdicts": verdict_counts(self.tests).into_iter().collect::<Json>(),
            "anomalies": self.anomaly_count(),
            "coverage": {
                "strength": coverage.strength,
                "tuples": coverage.tuples(),
                "covered": coverage.covered(),
                "missing_count": coverage.missing_count(),
                "missing": coverage.missing.iter().map(|tuple| self.wording.tuple_json(tuple)).collect::<Json>(),
            },
            "suspect_count": self.suspects.len(),
            "suspects": self.suspects.iter().take(self.args.listing.limit).map(suspect).collect::<Json>(),
        })
    }

    fn test_json(&self, test: &Judged) -> Json {
        let model = self.wording.0;
        let values: Json = model
            .param_ids()
            .map(|param| (self.wording.name(param), test.text(model, param)))
            .collect();
        let anomalies = test.steps.iter().flat_map(|step| {
            step.anomalies.iter().map(move |anomaly| {
                let mut json = anomaly.json();
                json["step"] = step.name.as_str().into();
                json
            })
        });
        json!({
            "id": test.id,
            "verdict": test.verdict().name(),
            "values": values,
            "anomalies": anomalies.collect::<Json>(),
            "notes": test.steps.iter().flat_map(|step| &step.notes).map(String::as_str).collect::<Json>(),
            "steps": test.steps.iter().map(|step| json!({ "name": step.name, "verdict": step.verdict.name() })).collect::<Json>(),
        })
    }
}
