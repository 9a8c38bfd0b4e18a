//! Models out. A written model has the same valid tests; what a format cannot hold is an error.

mod foreign;
mod native;
mod numbered;
mod tabulate;

use std::fmt;

use tcsat_model::{Model, Origin};

pub(crate) use self::native::Sections;
pub use self::numbered::{casa_text, dimacs_text};
use crate::{ModelFormat, ReadOptions, Source, json, parse_model_as};

/// Something in the model that the format has no way to say.
#[derive(Clone, Debug, PartialEq)]
pub struct WriteError {
    pub what: String,
    pub origin: Option<Origin>,
    /// It has no bearing on which tests are valid, so [`Model::rules_only`] drops it.
    pub is_droppable: bool,
}

impl WriteError {
    pub fn new(what: impl Into<String>, origin: Option<&Origin>) -> Self {
        Self { what: what.into(), origin: origin.cloned(), is_droppable: false }
    }

    fn droppable(what: impl Into<String>, origin: Option<&Origin>) -> Self {
        Self { is_droppable: true, ..Self::new(what, origin) }
    }
}

impl fmt::Display for WriteError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "this format cannot express {}", self.what)
    }
}

impl std::error::Error for WriteError {}

/// `None` for a format that is not written here. CASA and DIMACS need clauses from the encoder.
pub fn write_model(model: &Model, format: ModelFormat) -> Option<Result<Vec<u8>, WriteError>> {
    let text = match format {
        ModelFormat::Tcsat => native::tcsat(model),
        ModelFormat::Json => json::write(model),
        ModelFormat::Pict => foreign::pict(model),
        ModelFormat::Acts => foreign::acts(model),
        ModelFormat::Workbook => return Some(native::workbook(model)),
        _ => return None,
    };
    Some(text.and_then(|text| reads_back(model, &text, format).map(|()| text.into_bytes())))
}

/// Formats without quoting cannot hold every name, and reading the text again finds which.
fn reads_back(model: &Model, text: &str, format: ModelFormat) -> Result<(), WriteError> {
    let read = parse_model_as(Source::new("output", text), format, &ReadOptions::default())
        .map_err(|error| {
            let line = error.line().and_then(|line| text.lines().nth(line - 1)).unwrap_or_default();
            WriteError::new(format!("`{}` ({})", line.trim(), error.message()), None)
        })?;
    for (position, parameter) in model.parameters.iter().enumerate() {
        let again =
            read.model.parameters.get(position).filter(|again| again.name == parameter.name);
        let Some(again) = again else {
            return Err(WriteError::new(format!("the name `{}`", parameter.name), None));
        };
        if let Some(value) = parameter.values.iter().find(|value| !again.values.contains(value)) {
            return Err(WriteError::new(
                format!("the value `{}` of `{}`", value.name(), parameter.name),
                None,
            ));
        }
        if again.values.len() != parameter.values.len() {
            return Err(WriteError::new(
                format!("the repeated values of `{}`", parameter.name),
                None,
            ));
        }
    }
    Ok(())
}

/// What a format may lack.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Feature {
    Skips,
    InvalidValues,
    Expansions,
    Weights,
    Groups,
}

/// Also refuses numbers in rules, outputs, steps, `force` and `ignore`, which only tcsat's own formats hold.
pub fn refuse(model: &Model, lacking: &[Feature]) -> Result<(), WriteError> {
    let lacks = |feature| lacking.contains(&feature);
    if let Some(rule) =
        model.rules.iter().find(|rule| lacks(Feature::Skips) && !rule.skips().is_empty())
    {
        return Err(WriteError::new("a skip", Some(&rule.origin)));
    }
    if let Some(rule) = model.rules.iter().find(|rule| model.reads_numbers(rule.expr())) {
        return Err(WriteError::new(
            "a rule that reads the number inside a range",
            Some(&rule.origin),
        ));
    }
    for (param, _, value) in model.values() {
        let named =
            |what| format!("{what} `{}` of `{}`", value.name(), model.parameter(param).name);
        match () {
            () if lacks(Feature::InvalidValues) && value.invalid => {
                return Err(WriteError::new(named("the invalid value"), None));
            }
            () if lacks(Feature::Expansions) && !value.expansions.is_empty() => {
                return Err(WriteError::droppable(named("the expansions of the value"), None));
            }
            () if lacks(Feature::Weights) && value.weight != 1 => {
                return Err(WriteError::droppable(named("the weight of the value"), None));
            }
            () => {}
        }
    }
    let cover = &model.cover;
    match (model.outputs.first(), cover.forced.first()) {
        (Some(output), _) => {
            Err(WriteError::droppable(format!("the output `{}`", output.name), None))
        }
        (_, Some(forced)) => {
            Err(WriteError::droppable("a forced interaction", Some(&forced.origin)))
        }
        _ if !model.steps.is_empty() || !model.essential.is_empty() => {
            Err(WriteError::droppable("the steps of a test", None))
        }
        _ if !cover.ignored.is_empty() => {
            Err(WriteError::droppable("a soft constraint (`ignore`)", None))
        }
        _ if lacks(Feature::Groups) && !cover.groups.is_empty() => {
            Err(WriteError::droppable("this mixed strength", None))
        }
        _ => Ok(()),
    }
}
