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
        let (printer, lacking) = (Printer::new(model), || {
            ReadError::new("choose from the model's values and parameters")
        });
        let statement = |values: &Values| {
            let mut lists: BTreeMap<usize, Vec<ValueId>> = BTreeMap::new();
            for &(param, value) in values {
                model
                    .parameters
                    .get(param)
                    .and_then(|own| own.values.get(value))
                    .ok_or_else(lacking)?;
                lists.entry(param).or_default().push(ValueId::new(value));
            }
            lists.values_mut().for_each(|list| list.sort_unstable());
            let tests: Vec<String> = lists
                .iter()
                .map(|(&param, list)| printer.test(ParamId::new(param), list))
                .collect();
            Some(tests.join(" and ")).filter(|text| !text.is_empty()).ok_or_else(lacking)
        };
        let names = |params: &[usize]| {
            let names: Option<Vec<_>> = params
                .iter()
                .map(|&at| (at < model.parameters.len()).then(|| printer.name(ParamId::new(at))))
                .collect();
            names
                .filter(|names| !names.is_empty())
                .map(|names| names.join(", "))
                .ok_or_else(lacking)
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
