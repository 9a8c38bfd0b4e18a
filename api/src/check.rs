//! What a model's rules really say.

use serde::Serialize;
use tcsat_analysis::check::{Excerpt, Overlap, Report};
use tcsat_formats::suite::JsonTest;
use tcsat_generator::Explanation;
use tcsat_model::{Expr, Model, Node};

use crate::wording::{
    Cited, Combination, Explained, Reasons, Wording, and_more, counted, indented, quoted,
};
use crate::{Answer, Design, Error, Options};

pub struct Check {
    design: Design,
    limit: usize,
    /// The error is the rules that clash.
    pub report: Result<Report, Explanation>,
    /// Whether the answer also says each rule in words.
    pub has_sentences: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct CheckData {
    pub has_tests: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contradiction: Option<Reasons>,
    #[serde(flatten)]
    pub findings: Option<Findings>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sentences: Option<Vec<Cited>>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Findings {
    pub dead_values: List<Explained<NamedValue>>,
    pub core_features: List<String>,
    pub unexamined_assignments: List<Cited>,
    pub unforceable: List<Explained<Cited>>,
    pub implied: List<Explained<Forbidden>>,
    pub redundant: List<Explained<Cited>>,
    pub idle_skips: List<Explained<Cited>>,
    pub idle_assignments: List<Explained<Cited>>,
    pub overlaps: List<OverlapData>,
    pub unreachable_outcomes: List<Explained<Outcome>>,
}

/// The first `items` of `count`.
#[derive(Clone, Debug, Serialize)]
pub struct List<T> {
    pub count: usize,
    pub items: Vec<T>,
}

#[derive(Clone, Debug, Serialize)]
pub struct NamedValue {
    pub parameter: String,
    pub value: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct Outcome {
    pub outcome: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct Forbidden {
    pub tuple: Combination,
}

#[derive(Clone, Debug, Serialize)]
pub struct OverlapData {
    pub earlier: Cited,
    pub later: Cited,
    pub outputs: Vec<String>,
    pub example: JsonTest,
}

impl Design {
    /// Lists up to `limit` of each kind of finding.
    pub fn check(&self, limit: usize, options: &Options) -> Result<Check, Error> {
        let report = match tcsat_analysis::check::check(&self.prepared, limit, options) {
            Ok(report) => Ok(report),
            Err(tcsat_verify::Error::NoValidTest(clash)) => Err(clash),
            Err(error) => return Err(self.failure(error)),
        };
        Ok(Check { design: self.clone(), limit, report, has_sentences: false })
    }
}

/// One kind of finding, in words.
#[derive(Clone, Debug, Serialize)]
pub struct Topic {
    pub heading: &'static str,
    pub count: usize,
    /// Otherwise it is advice.
    pub is_fault: bool,
    /// Each is some lines, of which the indented ones give its causes.
    pub items: Vec<Vec<String>>,
}

impl Check {
    pub fn topics(&self) -> Vec<Topic> {
        let wording = self.design.wording();
        match &self.report {
            Ok(report) => topics(wording, report, self.limit),
            Err(clash) => vec![Topic {
                heading: "No test obeys all of these rules",
                count: 1,
                is_fault: true,
                items: vec![wording.reasons(clash)],
            }],
        }
    }
}

impl Answer for Check {
    type Data = CheckData;

    fn data(&self) -> CheckData {
        let wording = self.design.wording();
        let sentences =
            || sentences(wording.0).map(|(origin, text)| Cited::new(origin, &text)).collect();
        CheckData {
            has_tests: self.report.is_ok(),
            contradiction: self.report.as_ref().err().map(|clash| wording.reasons_data(clash)),
            findings: self.report.as_ref().ok().map(|report| findings(wording, report)),
            sentences: self.has_sentences.then(sentences),
        }
    }

    fn lines(&self) -> Vec<String> {
        let (wording, mut lines) = (self.design.wording(), Vec::new());
        if self.has_sentences {
            lines.extend(sentences(wording.0).map(|(origin, text)| quoted(origin, &text)));
            lines.push(String::new());
        }
        lines.extend(match &self.report {
            Ok(report) => report_text(wording, report, self.limit),
            Err(clash) => wording.contradiction(clash),
        });
        lines
    }

    fn passes(&self) -> bool {
        self.report.as_ref().is_ok_and(|report| !report.has_faults())
    }
}

pub(crate) fn sentences(model: &Model) -> impl Iterator<Item = (&tcsat_model::Origin, String)> {
    let rules = model.rules.iter().map(|rule| (&rule.origin, model.sentence(rule)));
    let assignments = model.assignments.iter().map(|assignment| {
        let settings = assignment.values.iter().map(|(output, value)| {
            let expected = value
                .formula()
                .map_or_else(|| value.behaviours().join(" or "), |own| model.term(&own.term));
            format!("{} to be {expected}", model.output(*output).name)
        });
        let expected = settings.collect::<Vec<_>>().join(" AND ");
        (
            &assignment.origin,
            format!("WHEN {} THEN EXPECT {expected}", model.phrase(&assignment.condition)),
        )
    });
    let forced = model.cover.forced.iter().map(|forced| {
        // An output in it has become all the conditions that set it, which nobody would want to read.
        let mut reads_output = false;
        forced
            .statement
            .walk(&mut |node, _| reads_output |= matches!(node, Node::Expr(Expr::Holds(_))));
        let text = &forced.origin.text;
        let as_written = forced
            .name
            .as_ref()
            .and_then(|name| text.split_once(name.as_str())?.1.split_once(':'))
            .or(text.split_once(' '));
        let statement = as_written
            .filter(|_| reads_output)
            .map_or_else(|| model.phrase(&forced.statement), |(_, rest)| rest.trim().to_owned());
        (&forced.origin, format!("IN SOME TEST {statement}"))
    });
    rules.chain(assignments).chain(forced)
}

fn section<T>(
    heading: &'static str,
    items: &[T],
    count: usize,
    describe: impl Fn(&T) -> Vec<String>,
) -> Topic {
    Topic { heading, count, is_fault: false, items: items.iter().map(describe).collect() }
}

fn topics(wording: Wording, report: &Report, limit: usize) -> Vec<Topic> {
    let model = wording.0;
    let explained = |subject: String, why: &Explanation| -> Vec<String> {
        [subject].into_iter().chain(indented(wording.reasons(why))).collect()
    };
    let assignment = |position: usize| {
        quoted(&model.assignments[position].origin, &model.assignments[position].origin.text)
    };
    let Report {
        dead_values,
        core_features,
        unexamined_assignments,
        unforceable,
        implied,
        redundant,
        idle_skips,
        idle_assignments,
        overlaps,
        unreachable_outcomes,
    } = report;

    let mut topics = vec![
        section(
            "Dead values, which no valid test has",
            &dead_values.items,
            dead_values.total,
            |dead| {
                explained(
                    wording.tuple(&[(dead.param, dead.value)]),
                    &dead.explanation.clone().unwrap_or_default(),
                )
            },
        ),
        section(
            "Features that every product has",
            &core_features[..core_features.len().min(limit)],
            core_features.len(),
            |&feature| vec![wording.name(feature).to_owned()],
        ),
        section(
            "Forced interactions that cannot hold",
            unforceable,
            unforceable.len(),
            |(position, why)| {
                let origin = &model.cover.forced[*position].origin;
                explained(quoted(origin, &origin.text), why)
            },
        ),
        section(
            "Implied constraints, which no single rule states",
            &implied.items,
            implied.total,
            |implied| {
                vec![format!(
                    "never {}  # {}",
                    wording.tuple(&implied.tuple),
                    wording.lines(&implied.explanation)
                )]
            },
        ),
        section(
            "Redundant rules, which can all be removed",
            &redundant.items,
            redundant.total,
            |(rule, why)| {
                let reason = if why.rules.is_empty() {
                    "changes nothing, whatever the other rules say".to_owned()
                } else {
                    format!("follows from {}", wording.lines(why))
                };
                vec![wording.rule(*rule), format!("  {reason}")]
            },
        ),
        section("Skips that never fire", idle_skips, idle_skips.len(), |(rule, why)| {
            explained(wording.rule(*rule), why)
        }),
        section(
            "Assignments that never fire",
            idle_assignments,
            idle_assignments.len(),
            |(position, why)| explained(assignment(*position), why),
        ),
        section(
            "Outcomes that no test can reach",
            &unreachable_outcomes[..unreachable_outcomes.len().min(limit)],
            unreachable_outcomes.len(),
            |(goal, why)| explained(goal.label().to_owned(), why),
        ),
        section(
            "Assignments that were not examined, as their arithmetic is too large for the solver",
            &unexamined_assignments[..unexamined_assignments.len().min(limit)],
            unexamined_assignments.len(),
            |&position| vec![assignment(position)],
        ),
        section(
            "Assignments that overlap, where the later one wins",
            &overlaps.items,
            overlaps.total,
            |overlap| {
                let cells: Vec<_> = wording
                    .cells(&overlap.example)
                    .iter()
                    .map(|(name, cell)| format!("{name} = {cell}"))
                    .collect();
                let outputs = output_names(model, overlap).join(", ");
                vec![
                    assignment(overlap.earlier),
                    assignment(overlap.later),
                    format!("  both set {outputs}, as in: {}", cells.join(", ")),
                ]
            },
        ),
    ];
    (topics[0].is_fault, topics[2].is_fault) = (true, true);
    topics.retain(|topic| topic.count > 0);
    topics
}

fn report_text(wording: Wording, report: &Report, limit: usize) -> Vec<String> {
    let model = wording.0;
    let text = |Topic { heading, count, items, .. }| {
        let more = and_more(items.len(), count);
        [format!("{heading}: {count}")]
            .into_iter()
            .chain(indented(items.concat()))
            .chain(more)
            .chain([String::new()])
    };
    let verdict = match (report.dead_values.total, report.unforceable.len()) {
        (0, 0) => "every value can be tested".to_owned(),
        (0, forced) => format!("{} cannot hold", counted(forced, "forced interaction")),
        (dead, _) => format!("{} cannot be tested", counted(dead, "value")),
    };
    let summary = format!(
        "{}, {}: {verdict}",
        counted(model.parameters.len(), "parameter"),
        counted(model.rules.len(), "rule")
    );
    topics(wording, report, limit).into_iter().flat_map(text).chain([summary]).collect()
}

fn output_names(model: &Model, overlap: &Overlap) -> Vec<String> {
    overlap.outputs.iter().map(|&output| model.output(output).name.clone()).collect()
}

fn whole<T, U>(items: &[T], describe: impl Fn(&T) -> U) -> List<U> {
    List { count: items.len(), items: items.iter().map(describe).collect() }
}

fn cut<T, U>(excerpt: &Excerpt<T>, describe: impl Fn(&T) -> U) -> List<U> {
    List { count: excerpt.total, ..whole(&excerpt.items, describe) }
}

fn findings(wording: Wording, report: &Report) -> Findings {
    let model = wording.0;
    let assignment = |position: usize| Cited::from(&model.assignments[position].origin);
    Findings {
        dead_values: cut(&report.dead_values, |dead| {
            let value = model.value(dead.param, dead.value).name().to_owned();
            let subject = NamedValue { parameter: wording.name(dead.param).to_owned(), value };
            wording.explained(subject, &dead.explanation.clone().unwrap_or_default())
        }),
        core_features: whole(&report.core_features, |&feature| wording.name(feature).to_owned()),
        unexamined_assignments: whole(&report.unexamined_assignments, |&at| assignment(at)),
        unforceable: whole(&report.unforceable, |(at, why)| {
            wording.explained(Cited::from(&model.cover.forced[*at].origin), why)
        }),
        implied: cut(&report.implied, |implied| {
            wording.explained(
                Forbidden { tuple: wording.combination(&implied.tuple) },
                &implied.explanation,
            )
        }),
        redundant: cut(&report.redundant, |(rule, why)| {
            wording.explained(wording.cited(*rule), why)
        }),
        idle_skips: whole(&report.idle_skips, |(rule, why)| {
            wording.explained(wording.cited(*rule), why)
        }),
        idle_assignments: whole(&report.idle_assignments, |(at, why)| {
            wording.explained(assignment(*at), why)
        }),
        unreachable_outcomes: whole(&report.unreachable_outcomes, |(goal, why)| {
            wording.explained(Outcome { outcome: goal.label().to_owned() }, why)
        }),
        overlaps: cut(&report.overlaps, |overlap| OverlapData {
            earlier: assignment(overlap.earlier),
            later: assignment(overlap.later),
            outputs: output_names(model, overlap),
            example: wording.test(&overlap.example),
        }),
    }
}
