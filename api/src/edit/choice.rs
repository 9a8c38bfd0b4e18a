//! A line of the model that is made by choosing values.

use std::collections::BTreeMap;

use serde::Deserialize;
use tcsat_formats::ReadError;
use tcsat_model::{Model, ParamId, ValueId};
use tcsat_syntax::print::{Printer, name_text};

use super::{Below, Edit};

/// Each is the position of a parameter and of its value. Values of one parameter are alternatives,
/// and different parameters must all hold.
type Values = Vec<(usize, usize)>;

#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "form", rename_all = "snake_case")]
pub enum Choice {
    Never { first: Values, second: Values },
    Needs { first: Values, second: Values },
    NeededBy { first: Values, second: Values },
    Mutual { first: Values, second: Values },
    Skips { first: Values, parameters: Vec<usize> },
    Expects { first: Values, output: String, value: String },
    Force { first: Values },
    Strength { strength: usize, parameters: Vec<usize> },
}

impl Choice {
    pub(super) fn line(&self, model: &Model, name: Option<String>) -> Result<Edit, ReadError> {
        let printer = Printer::new(model);
        let lacking = || ReadError::new("choose from the model's values and parameters");
        let statement = |values: &Values| {
            let mut lists: BTreeMap<usize, Vec<ValueId>> = BTreeMap::new();
            for &(param, value) in values {
                let parameter = model.parameters.get(param).ok_or_else(lacking)?;
                if value >= parameter.values.len() {
                    return Err(lacking());
                }
                lists.entry(param).or_default().push(ValueId::new(value));
            }
            let mut tests = Vec::new();
            for (param, mut list) in lists {
                list.sort_unstable();
                tests.push(printer.test(ParamId::new(param), &list));
            }
            if tests.is_empty() { Err(lacking()) } else { Ok(tests.join(" and ")) }
        };
        let names = |params: &[usize]| {
            if params.is_empty() || params.iter().any(|&param| param >= model.parameters.len()) {
                return Err(lacking());
            }
            let names: Vec<_> =
                params.iter().map(|&param| printer.name(ParamId::new(param))).collect();
            Ok(names.join(", "))
        };
        let label = name
            .as_deref()
            .map(str::trim)
            .filter(|name| !name.is_empty())
            .map(|name| format!("{}: ", name_text(name)));
        let (below, text) = match self {
            Self::Never { first, second } => {
                (Below::Rules, format!("never {} and {}", statement(first)?, statement(second)?))
            }
            Self::Needs { first, second } | Self::NeededBy { first: second, second: first } => {
                (Below::Rules, format!("{} -> {}", statement(first)?, statement(second)?))
            }
            Self::Mutual { first, second } => {
                (Below::Rules, format!("{} <-> {}", statement(first)?, statement(second)?))
            }
            Self::Skips { first, parameters } => {
                (Below::Rules, format!("{} >> {}", statement(first)?, names(parameters)?))
            }
            Self::Expects { first, output, value } => (
                Below::Outputs,
                format!(
                    "if {} then {} = {}",
                    statement(first)?,
                    name_text(output),
                    super::filled(value, "the expected value")?
                ),
            ),
            Self::Force { first } => {
                (Below::Cover, format!("force {}{}", label.unwrap_or_default(), statement(first)?))
            }
            Self::Strength { strength, parameters } => {
                (Below::Cover, format!("strength {strength}: {}", names(parameters)?))
            }
        };
        Ok(Edit::AddLine { below, text, name })
    }
}
