//! What changed in the meaning of a model.

mod demands;

use std::collections::{BTreeSet, HashMap};

use serde::Serialize;
use tcsat_analysis::difference::{Cell, ChangedOutput, Exclusion, changed_outputs, narrowing};
use tcsat_formats::suite::JsonTest;
use tcsat_model::{Model, Parameter};
use tcsat_syntax::print::{name_text, plain_text, value_list};

use super::listing;
use crate::wording::{Combination, Reasons, indented};
use crate::{Design, Error, Options};

#[derive(Clone, Debug, Default, Serialize)]
pub struct ModelDifference {
    pub same: bool,
    pub parameters_added: Vec<String>,
    pub parameters_removed: Vec<String>,
    /// Of the parameters that both have.
    pub values_added: Vec<NamedValue>,
    pub values_removed: Vec<NamedValue>,
    /// In their expansions, their weight, or their being invalid.
    pub values_changed: Vec<NamedValue>,
    /// With the new model's rules and an old test.
    pub forbidden: Combinations,
    /// With the old model's rules and a new test.
    pub allowed: Combinations,
    pub outputs_added: Vec<String>,
    pub outputs_removed: Vec<String>,
    pub outputs_changed: Vec<OutputChange>,
    /// Lines below `[cover]` and `[steps]`.
    pub lines_added: Vec<String>,
    pub lines_removed: Vec<String>,
    /// They read the same, but an alias or an output in them has changed.
    pub lines_changed: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct NamedValue {
    pub parameter: String,
    pub value: String,
    #[serde(skip)]
    text: String,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Combinations {
    pub items: Vec<CombinationChange>,
    /// False where the list was cut, or the search gave up.
    pub is_whole: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct CombinationChange {
    /// A skip is `null`. No part of it would do.
    pub combination: Combination,
    #[serde(flatten)]
    pub reasons: Reasons,
    pub example: JsonTest,
    /// The combination as a statement, and then its reasons and example.
    #[serde(skip)]
    pub(crate) lines: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct OutputChange {
    pub output: String,
    pub old: String,
    pub new: String,
    /// A test of the new model.
    pub example: JsonTest,
    #[serde(skip)]
    pub(crate) shown: String,
}

fn lacking<'a>(
    all: impl Iterator<Item = &'a String>,
    others: impl Iterator<Item = &'a String>,
) -> Vec<String> {
    let others: BTreeSet<&String> = others.collect();
    all.filter(|own| !others.contains(own)).cloned().collect()
}

/// The values of `own` that `others` lacks, and those that it has otherwise.
fn other_values(own: &Model, others: &Model) -> (Vec<NamedValue>, Vec<NamedValue>) {
    let namesakes: HashMap<&str, &Parameter> =
        others.parameters.iter().map(|other| (other.name.as_str(), other)).collect();
    let (mut lacking, mut changed) = (Vec::new(), Vec::new());
    for (parameter, other) in
        own.parameters.iter().filter_map(|own| Some((own, namesakes.get(own.name.as_str())?)))
    {
        let values: HashMap<&str, _> =
            other.values.iter().map(|value| (value.name(), value)).collect();
        for value in &parameter.values {
            let text = format!("{}[{}]", name_text(&parameter.name), plain_text(value.name()));
            let named = |text| NamedValue {
                parameter: parameter.name.clone(),
                value: value.name().to_owned(),
                text,
            };
            match values.get(value.name()) {
                None => lacking.push(named(text)),
                Some(&other) if other != value => {
                    let [now, before] =
                        [value, other].map(|own| value_list(std::slice::from_ref(own)));
                    changed.push(named(if now == before {
                        format!("{text} (its weight)")
                    } else {
                        format!("{text} (was {before}, is {now})")
                    }));
                }
                Some(_) => {}
            }
        }
    }
    (lacking, changed)
}

impl Design {
    /// From this model to the new one. Rules that are only reworded make no difference.
    pub fn diff(
        &self,
        new: &Self,
        limit: usize,
        options: &Options,
    ) -> Result<ModelDifference, Error> {
        let models = [self.model(), new.model()];
        for design in [self, new] {
            design.prepared.check_dates(options).map_err(|error| design.failure(error))?;
        }
        let [parameters_removed, parameters_added] = [0, 1].map(|side| {
            lacking(
                models[side].parameters.iter().map(|own| &own.name),
                models[1 - side].parameters.iter().map(|own| &own.name),
            )
        });
        let [outputs_removed, outputs_added] = [0, 1].map(|side| {
            lacking(
                models[side].outputs.iter().map(|own| &own.name),
                models[1 - side].outputs.iter().map(|own| &own.name),
            )
        });
        let [mut lines_removed, mut lines_added] =
            demands::unmatched_lines(models, options).map_err(|error| new.failure_beside(error))?;
        let lines_changed: Vec<String> =
            lines_added.extract_if(.., |line| lines_removed.contains(line)).collect();
        lines_removed.retain(|line| !lines_changed.contains(line));
        let (values_added, values_changed) = other_values(models[1], models[0]);
        let (forbidden, allowed) =
            rayon::join(|| self.lost_to(new, limit, options), || new.lost_to(self, limit, options));
        let changed = changed_outputs(models[0], models[1], options)
            .map_err(|error| new.failure_beside(error))?;
        let output_change = |ChangedOutput { outputs, example }: ChangedOutput| {
            let [old, now] = [0, 1].map(|side| {
                models[side].expected_outputs(&example[side])[outputs[side].index()].to_string()
            });
            let output = models[1].output(outputs[1]).name.clone();
            OutputChange {
                output,
                old,
                new: now,
                example: new.wording().test(&example[1]),
                shown: new.wording().inputs(&example[1]),
            }
        };
        let mut difference = ModelDifference {
            same: false,
            parameters_added,
            parameters_removed,
            values_added,
            values_removed: other_values(models[0], models[1]).0,
            values_changed,
            forbidden: forbidden?,
            allowed: allowed?,
            outputs_added,
            outputs_removed,
            outputs_changed: changed.into_iter().map(output_change).collect(),
            lines_added,
            lines_removed,
            lines_changed,
        };
        difference.same = difference.findings().is_empty();
        if difference.same && !(difference.forbidden.is_whole && difference.allowed.is_whole) {
            return Err(Error::undecided(
                "error: no difference was found, but the search through the helper variables gave up, so there may be one",
            ));
        }
        Ok(difference)
    }

    /// The places of rules in a joint model mean nothing in a file.
    fn failure_beside(&self, error: tcsat_verify::Error) -> Error {
        match error {
            tcsat_verify::Error::Encode(error) => {
                Error::usage(format!("these models cannot be compared: {error}"))
            }
            error => self.failure(error),
        }
    }

    pub(crate) fn lost_to(
        &self,
        other: &Self,
        limit: usize,
        options: &Options,
    ) -> Result<Combinations, Error> {
        let found = narrowing(self.model(), other.model(), limit.max(1), options)
            .map_err(|error| other.failure_beside(error))?;
        let (model, wording) = (self.model(), self.wording());
        let change = |Exclusion { cells, example, why }: Exclusion| {
            let cell = |&Cell { param, value, is_number }: &Cell| {
                let (name, number) =
                    (wording.name(param), example.text(model, param).filter(|_| is_number));
                let text = match (value, number) {
                    (None, _) => format!("skipped({})", name_text(name)),
                    (_, Some(number)) => format!("{} = {number}", name_text(name)),
                    (Some(value), None) => wording.tuple(&[(param, value)]),
                };
                (
                    (
                        name.to_owned(),
                        number.or(value.map(|value| model.value(param, value).name())).into(),
                    ),
                    text,
                )
            };
            let (combination, texts): (Combination, Vec<String>) = cells.iter().map(cell).unzip();
            let details = other
                .wording()
                .reasons(&why)
                .into_iter()
                .chain([format!("as in: {}", wording.inputs(&example))]);
            let subject =
                if texts.is_empty() { "every test".to_owned() } else { texts.join(" and ") };
            let lines = [subject].into_iter().chain(indented(details)).collect();
            CombinationChange {
                combination,
                reasons: other.wording().reasons_data(&why),
                example: wording.test(&example),
                lines,
            }
        };
        Ok(Combinations {
            is_whole: !found.has_more && !found.is_undecided,
            items: found.exclusions.into_iter().map(change).collect(),
        })
    }
}

impl ModelDifference {
    fn findings(&self) -> Vec<String> {
        let texts =
            |values: &[NamedValue]| values.iter().map(|own| own.text.clone()).collect::<Vec<_>>();
        let names = [
            listing("Parameters added", &self.parameters_added),
            listing("Parameters removed", &self.parameters_removed),
            listing("Values added", &texts(&self.values_added)),
            listing("Values removed", &texts(&self.values_removed)),
            listing("Values changed", &texts(&self.values_changed)),
            listing("Outputs added", &self.outputs_added),
            listing("Outputs removed", &self.outputs_removed),
        ];
        let mut lines: Vec<String> = names.into_iter().flatten().collect();
        for (heading, own) in [
            ("Newly forbidden, by the new rules:", &self.forbidden),
            ("Newly allowed, which the old rules forbade:", &self.allowed),
        ] {
            lines.extend((!own.items.is_empty()).then(|| heading.to_owned()));
            lines.extend(indented(own.items.iter().flat_map(|item| item.lines.clone())));
            lines.extend(
                (!own.is_whole && !own.items.is_empty())
                    .then(|| "  … and perhaps more (--limit shows more)".to_owned()),
            );
        }
        for OutputChange { output, old, new, shown, .. } in &self.outputs_changed {
            lines.extend([
                format!("{output} was `{old}` and is `{new}`"),
                format!("  as in: {shown}"),
            ]);
        }
        lines.extend(self.lines_added.iter().map(|line| format!("Added: {line}")));
        lines.extend(self.lines_removed.iter().map(|line| format!("Removed: {line}")));
        lines.extend(self.lines_changed.iter().map(|line| format!("Changed in meaning: {line}")));
        lines
    }

    pub fn lines(&self) -> Vec<String> {
        let is_doubtful = [&self.forbidden, &self.allowed]
            .iter()
            .any(|own| !own.is_whole && own.items.is_empty());
        let doubt = is_doubtful.then(|| {
            "The search gave up on some rules, so other combinations may have changed too"
                .to_owned()
        });
        let verdict = self.same.then(|| "No difference in meaning".to_owned());
        self.findings().into_iter().chain(doubt).chain(verdict).collect()
    }
}
