//! The names of choices on the command line.

use std::sync::Arc;

use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use tcsat_formats::suite::SuiteFormat;
use tcsat_generator::algorithm::{Algorithm, Greedy, Handling, built_in};
use tcsat_generator::{Effort, SolverKind};

use crate::failure::Failure;

#[derive(Clone, Copy, ValueEnum)]
pub enum EffortName {
    /// The first complete suite
    Fast,
    /// Shrink for about a second
    Normal,
    /// Shrink about 50 times as long
    Best,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum FormatName {
    Table,
    Csv,
    Tsv,
    Json,
    Jsonl,
    Markdown,
    Xlsx,
    Gherkin,
    GithubMatrix,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum SolverName {
    Auto,
    Batsat,
    Varisat,
    Z3,
}

pub fn name_of(choice: &impl ValueEnum) -> String {
    choice.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

pub fn algorithm_names() -> PossibleValuesParser {
    PossibleValuesParser::new(built_in().map(|algorithm| algorithm.name().to_owned()))
}

pub fn handlings() -> impl TypedValueParser<Value = Handling> {
    let named =
        |name: String| Handling::ALL.into_iter().find(|way| way.name() == name).ok_or("unknown");
    PossibleValuesParser::new(Handling::ALL.map(Handling::name)).try_map(named)
}

/// A way of handling constraints implies the greedy algorithm.
pub fn algorithm_named(
    name: Option<&str>,
    handling: Option<Handling>,
) -> Result<Option<Arc<dyn Algorithm>>, Failure> {
    match (name, handling) {
        (None | Some("greedy"), Some(handling)) => Ok(Some(Arc::new(Greedy(handling)))),
        (_, None | Some(Handling::Solver)) => {
            Ok(built_in().into_iter().find(|own| Some(own.name()) == name))
        }
        (Some(name), Some(_)) => Err(Failure::usage(format!(
            "`--constraints` is for `--algorithm greedy`, not for `{name}`"
        ))),
    }
}

impl From<SolverName> for SolverKind {
    fn from(name: SolverName) -> Self {
        match name {
            SolverName::Auto => Self::Auto,
            SolverName::Batsat => Self::BatSat,
            SolverName::Varisat => Self::Varisat,
            SolverName::Z3 => Self::Z3,
        }
    }
}

impl From<EffortName> for Effort {
    fn from(name: EffortName) -> Self {
        match name {
            EffortName::Fast => Self::Fast,
            EffortName::Normal => Self::Normal,
            EffortName::Best => Self::Best,
        }
    }
}

impl From<FormatName> for SuiteFormat {
    fn from(name: FormatName) -> Self {
        match name {
            FormatName::Table => Self::Table,
            FormatName::Csv => Self::CSV,
            FormatName::Tsv => Self::TSV,
            FormatName::Json => Self::Json,
            FormatName::Jsonl => Self::JsonLines,
            FormatName::Markdown => Self::Markdown,
            FormatName::Xlsx => Self::Xlsx,
            FormatName::Gherkin => Self::Gherkin,
            FormatName::GithubMatrix => Self::GithubMatrix,
        }
    }
}
