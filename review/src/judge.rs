//! From what was observed to a verdict, step by step.

use rustc_hash::FxHashMap;
use tcsat_formats::suite::{CellReader, has_meaning, is_same_amount, is_same_text, reads_as};
use tcsat_model::{Entry, Model, OutputId, ParamId, Step, Test};

use crate::dependence::Doubt;
use crate::{Anomaly, Fact, Judged, JudgedStep, Observation, StepReport, TestVerdict, Trouble};

pub struct Judge<'m> {
    pub model: &'m Model,
    pub steps: Vec<Step>,
    readers: Vec<CellReader<'m>>,
    params: FxHashMap<&'m str, ParamId>,
    skippable: Vec<bool>,
    /// By output.
    known: Vec<Vec<&'m str>>,
}

/// What is found in one step.
#[derive(Default)]
struct Findings {
    facts: Vec<Fact>,
    notes: Vec<String>,
    /// The step has an input that nobody is known to have entered.
    has_unentered_input: bool,
    /// It was judged against another expectation than the model has now.
    has_old_expectation: bool,
}

impl<'m> Judge<'m> {
    pub fn new(model: &'m Model) -> Self {
        Self {
            model,
            steps: model.full_steps(),
            readers: model.parameters.iter().map(CellReader::new).collect(),
            params: model.param_ids().map(|id| (model.parameter(id).name.as_str(), id)).collect(),
            skippable: model.skip_rules().iter().map(|rules| !rules.is_empty()).collect(),
            known: model.output_ids().map(|output| model.known_behaviours(output)).collect(),
        }
    }

    pub fn param_named(&self, name: &str) -> Option<ParamId> {
        self.params.get(name).copied()
    }

    /// The model's own spelling of a behaviour of this output.
    pub fn known_behaviour(&self, output: OutputId, observed: &str) -> Option<&'m str> {
        let known = || self.known[output.index()].iter().copied();
        let mut alike = known().filter(|behaviour| self.is_same(output, observed, behaviour));
        // A text that could be either of two behaviours is evidence for neither.
        known()
            .find(|behaviour| *behaviour == observed)
            .or_else(|| alike.next().filter(|first| alike.all(|other| reads_as(other, first))))
    }

    /// What is computed is an amount. Any other number may be a version or a code.
    fn is_same(&self, output: OutputId, observed: &str, behaviour: &str) -> bool {
        if self.model.is_computed(output) {
            is_same_amount(observed, behaviour)
        } else {
            is_same_text(observed, behaviour)
        }
    }

    /// The value that a cell is nearest to, with the model's own spelling of it.
    pub fn nearest(&self, param: ParamId, cell: &str) -> Option<(Entry, String)> {
        let entry = self.readers[param.index()].read(cell).ok()?;
        let Entry::Value(value, text) = &entry else { return None };
        let spelling =
            text.clone().unwrap_or_else(|| self.model.value(param, *value).name().to_owned());
        Some((entry, spelling))
    }

    /// Only the very text of a value is that value.
    fn entry(&self, param: ParamId, text: &str) -> Entry {
        match self.nearest(param, text) {
            Some((entry, spelling)) if spelling == text => entry,
            _ if text.is_empty() && self.skippable[param.index()] => Entry::Empty,
            _ => Entry::Unknown(text.to_owned()),
        }
    }

    pub fn judge(&self, id: &str, planned: &Test, observation: &Observation) -> Judged {
        let mut judged = Judged {
            id: id.to_owned(),
            planned: planned.clone(),
            taken: planned.into(),
            entered: vec![false; self.model.parameters.len()],
            steps: Vec::new(),
            has_unchecked: false,
            blocker: None,
        };
        let mut has_gap = false;
        let mut has_old_expectation = false;
        for (position, step) in self.steps.iter().enumerate() {
            let report = observation.steps.get(position);
            let mut findings = Findings::default();
            findings
                .facts
                .extend(report.into_iter().flat_map(|r| self.apply_changes(r, &mut judged)));
            let ran = report.filter(|_| judged.blocker.is_none());
            match ran {
                Some(report) => {
                    self.note_entered(position, observation, &mut judged, &mut findings);
                    judged.blocker =
                        self.check(step, report, observation, &mut judged, &mut findings);
                }
                None if judged.blocker.is_some() => findings.notes.extend(judged.blocker.clone()),
                None if observation.is_not_run => {}
                None if observation.is_blocked => {
                    findings.notes.push("marked as blocked".to_owned())
                }
                // One anomaly stands for all the steps that are missing.
                None if has_gap => {}
                None => {
                    has_gap = true;
                    findings.facts.push(Fact::NoResult);
                }
            }
            has_old_expectation |= findings.has_old_expectation;
            let is_outdated = findings.has_old_expectation || findings.has_unentered_input;
            let Findings { facts, notes, .. } = findings;
            let anomalies: Vec<Anomaly> =
                facts.into_iter().map(|fact| self.anomaly(id, step, report, fact)).collect();
            let verdict = |anomaly: &Anomaly| match anomaly.fact.kind() {
                kind if anomaly.consequence_of.is_none() || kind == TestVerdict::Modified => kind,
                _ => TestVerdict::Blocked,
            };
            let least = match ran {
                Some(_) if is_outdated => TestVerdict::Outdated,
                Some(_) => TestVerdict::Passed,
                None if observation.is_not_run => TestVerdict::NotRun,
                None => TestVerdict::Blocked,
            };
            judged.steps.push(JudgedStep {
                name: step.name.clone(),
                verdict: anomalies.iter().map(verdict).fold(least, TestVerdict::max),
                anomalies,
                notes,
                ran: ran.is_some(),
                seconds: report.and_then(|report| report.seconds),
            });
        }
        // A pass against another expectation says nothing of any value.
        if has_old_expectation && !judged.failed() {
            judged.entered.fill(false);
        }
        judged
    }

    /// Marks the inputs of a step that ran, but for those that its result says nothing about.
    fn note_entered(
        &self,
        position: usize,
        observation: &Observation,
        judged: &mut Judged,
        findings: &mut Findings,
    ) {
        let step = &self.steps[position];
        step.parameters.iter().for_each(|param| judged.entered[param.index()] = true);
        for (name, why) in &observation.unchecked {
            match (self.param_named(name), self.model.output_named(name)) {
                (Some(param), _) if step.parameters.contains(&param) => {
                    judged.entered[param.index()] = false;
                    findings.has_unentered_input = true;
                }
                (_, Some(output)) if step.outputs.contains(&output) => {
                    // What was observed of it can have been entered only since.
                    if observation.steps[position].outputs.contains_key(name) {
                        continue;
                    }
                    findings.has_old_expectation = true;
                }
                // The column has another name now, and nothing tells which it is.
                (None, None) if position == 0 => findings.has_old_expectation = true,
                _ => continue,
            }
            findings.notes.push(why.note(name));
        }
    }

    fn anomaly(&self, test: &str, step: &Step, report: Option<&StepReport>, fact: Fact) -> Anomaly {
        let step = if self.steps.len() > 1 { &step.name } else { "" };
        let parts: Vec<&str> =
            [test, step, fact.subject()].into_iter().filter(|part| !part.is_empty()).collect();
        let ruling = report.and_then(|report| report.rulings.get(fact.subject()));
        Anomaly {
            id: parts.join("/"),
            consequence_of: ruling.and_then(|ruling| ruling.consequence_of.clone()),
            fact,
        }
    }

    fn apply_changes(&self, report: &StepReport, judged: &mut Judged) -> Vec<Fact> {
        let mut changes: Vec<_> = report
            .changed
            .iter()
            .filter_map(|(name, text)| Some((self.param_named(name)?, name, text)))
            .collect();
        changes.sort_unstable();
        let apply = |(param, name, taken): (ParamId, &String, &String)| {
            let (given, entry) = (
                judged.text(self.model, param).unwrap_or_default().to_owned(),
                self.entry(param, taken),
            );
            let is_in_model = !matches!(entry, Entry::Unknown(_));
            judged.taken.entries[param.index()] = entry;
            Fact::Changed { parameter: name.clone(), given, taken: taken.clone(), is_in_model }
        };
        changes.into_iter().map(apply).collect()
    }

    /// Adds what is wrong with a step that ran. Returns why the later ones are blocked, if they are.
    fn check(
        &self,
        step: &Step,
        report: &StepReport,
        observation: &Observation,
        judged: &mut Judged,
        findings: &mut Findings,
    ) -> Option<String> {
        let Findings { facts, notes, has_old_expectation, .. } = findings;
        let is_essential = |name: &&String| {
            self.param_named(name).is_some_and(|param| self.model.essential.contains(&param))
        };
        let mut deviation = report
            .changed
            .keys()
            .find(is_essential)
            .map(|name| format!("changed {name}, which is essential"));
        let ruled = |subject: &str| {
            report.rulings.get(subject).and_then(|ruling| ruling.behaviour.as_deref())
        };
        // A reviewer can name the behaviour behind an unreadable report, where there is one output.
        let trouble = report.trouble.as_ref().filter(|_| ruled("").is_none());
        let has_report = matches!(trouble, None | Some(Trouble::Crashed(_)));

        let (model, test, unknown) = (self.model, judged.adapted(), judged.unknown());
        let (planned, adapted) = (model.expectations(&judged.planned), model.expectations(&test));
        for &output in step.outputs.iter().filter(|_| has_report) {
            let name = &model.output(output).name;
            let expected_then = observation.expected_then.get(name);
            let mut note_old_expectation = |notes: &mut Vec<String>, then: &str| {
                *has_old_expectation = true;
                let now = adapted[output.index()].text();
                notes.push(match then {
                    "" => {
                        format!("nothing was expected of {name} then, and now it is to be `{now}`")
                    }
                    _ => format!("{name} was to be `{then}` then, and now it is to be `{now}`"),
                });
            };
            let reported = match report.outputs.get(name) {
                None if report.is_vouched_for => {
                    expected_then.iter().for_each(|then| note_old_expectation(notes, then));
                    continue;
                }
                reported => reported.map_or("", String::as_str),
            };
            let observed = ruled(name)
                .or(ruled(""))
                .inspect(|ruled| notes.push(format!("the reviewer takes {name} to be `{ruled}`")));
            let observed = observed.unwrap_or(reported);
            let is_result =
                model.is_computed(output) && (observed.is_empty() || has_meaning(observed));
            let known = self.known_behaviour(output, observed).or(is_result.then_some(observed));
            let is_among = |behaviours: &[String]| {
                behaviours.iter().any(|behaviour| {
                    Some(behaviour.as_str()) == known
                        || (is_result && is_same_amount(observed, behaviour))
                })
            };
            let was_right = |then: &&String| {
                *then == reported || then.split(" | ").any(|b| reads_as(reported, b))
            };
            if let Some(then) = expected_then.filter(was_right)
                && !is_among(adapted[output.index()].behaviours())
                && unknown.is_empty()
            {
                note_old_expectation(notes, then);
                continue;
            }
            if !is_among(planned[output.index()].behaviours()) {
                deviation.get_or_insert_with(|| format!("did not give the planned {name}"));
            }

            let sources = Doubt { model, test: &test, unknown: &unknown }.sources(output);
            if !sources.is_empty() {
                let names: Vec<_> =
                    sources.iter().map(|&param| model.parameter(param).name.as_str()).collect();
                notes
                    .push(format!("{name} is unchecked, as it depends on {}", names.join(" and ")));
                judged.has_unchecked = true;
            } else if adapted[output.index()] != planned[output.index()] {
                let (now, before) =
                    (adapted[output.index()].text(), planned[output.index()].text());
                notes.push(format!("for the inputs as taken, {name} is expected to be `{now}`, not `{before}` as planned"));
            }
            // What the model knows for no input at all is undefined, whatever the inputs were.
            if known.is_none()
                || (sources.is_empty() && !is_among(adapted[output.index()].behaviours()))
            {
                let expected = if sources.is_empty() {
                    adapted[output.index()].text().to_owned()
                } else {
                    self.known[output.index()].join(" | ")
                };
                if known.is_none() && reads_as(observed, &expected) {
                    notes.push(format!(
                        "`{observed}` may be `{expected}` respelt, or something else; give it exactly, as text"
                    ));
                }
                let observed = known.unwrap_or(observed).to_owned();
                facts.push(Fact::Output {
                    output: name.clone(),
                    expected,
                    observed,
                    is_known: known.is_some(),
                });
            }
        }

        // One fault raises one anomaly, and a wrong output says more than the crash after it.
        let has_wrong_output = facts.iter().any(|fact| matches!(fact, Fact::Output { .. }));
        if let Some(trouble) = trouble.filter(|_| !has_wrong_output) {
            facts.push(Fact::Trouble(trouble.clone()));
            deviation = Some("failed".to_owned());
        }

        let decisions = || report.rulings.values().filter_map(|ruling| ruling.go_on);
        match decisions().min() {
            Some(true) => None,
            Some(false) => Some(format!("the reviewer ended the test after `{}`", step.name)),
            None => deviation.map(|deviation| format!("`{}` {deviation}", step.name)),
        }
    }
}
