//! What changed in the meaning of a model.

use std::collections::{BTreeSet, HashMap};

use serde::Serialize;
use tcsat_formats::suite::JsonTest;
use tcsat_generator::difference::{Cell, ChangedOutput, Exclusion, changed_outputs, narrowing};
use tcsat_model::{Model, Parameter, Test};
use tcsat_syntax::print::{Sections, name_text, plain_text, value_list};

use super::listing;
use crate::wording::{Combination, Reasons, Wording, indented};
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

/// What is to be covered, and the steps. Strengths are given for the parameters that `other` has too.
fn demands(model: &Model, other: &Model) -> Vec<String> {
    let Sections { mut cover, steps, .. } =
        Sections::of(&Model { rules: Vec::new(), ..model.clone() });
    cover.retain(|line| !line.starts_with("strength") && !line.starts_with("weight"));
    let others: BTreeSet<&str> = other.parameters.iter().map(|own| own.name.as_str()).collect();
    let shared = model.parameters.iter().filter(|own| others.contains(own.name.as_str())).count();
    for group in
        model.cover.required_groups(model.parameters.len(), model.cover.strength.unwrap_or(2))
    {
        let names = group.parameters.iter().map(|&param| model.parameter(param).name.as_str());
        let names: BTreeSet<String> =
            names.filter(|name| others.contains(name)).map(name_text).collect();
        let members = if names.len() == shared {
            String::new()
        } else {
            format!(": {}", Vec::from_iter(names).join(", "))
        };
        cover.push(format!("strength {}{members}", group.strength));
    }
    cover.into_iter().chain(steps).collect()
}

fn shown(wording: Wording, test: &Test) -> String {
    let cells = wording.cells(test).into_iter().take(wording.0.parameters.len());
    cells.map(|(name, cell)| format!("{name} = {cell}")).collect::<Vec<_>>().join(", ")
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
        let lines = [0, 1].map(|side| demands(models[side], models[1 - side]));
        let [lines_removed, lines_added] =
            [0, 1].map(|side| lacking(lines[side].iter(), lines[1 - side].iter()));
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
                shown: shown(new.wording(), &example[1]),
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
        };
        difference.same = difference.findings().is_empty();
        if difference.same && !(difference.forbidden.is_whole && difference.allowed.is_whole) {
            return Err(Error::usage(
                "no difference was found, but the search through the helper variables gave up, so there may be one",
            ));
        }
        Ok(difference)
    }

    /// The places of rules in a joint model mean nothing in a file.
    fn failure_beside(&self, error: tcsat_generator::Error) -> Error {
        match error {
            tcsat_generator::Error::Encode(error) => {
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
                .chain([format!("as in: {}", shown(wording, &example))]);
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
