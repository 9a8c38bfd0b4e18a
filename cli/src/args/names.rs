//! The names of choices on the command line.

use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use tcsat_api::export::{SUITE_FORMATS, SuiteFormat, suite_format};
use tcsat_api::{Handling, built_in};

#[derive(Clone, Copy, ValueEnum)]
pub enum EffortName {
    /// Stop at the first complete suite
    Fast,
    /// Search for a smaller one for about a second, or longer on a large model
    Normal,
    /// Search about 50 times as long
    Best,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum SolverName {
    Auto,
    Batsat,
    Varisat,
    Z3,
}

pub fn name_of(choice: &impl ValueEnum) -> String {
    choice.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

pub fn suite_formats() -> impl TypedValueParser<Value = SuiteFormat> {
    PossibleValuesParser::new(SUITE_FORMATS.map(|offer| offer.name))
        .try_map(|name| suite_format(&name))
}

pub fn algorithm_names() -> PossibleValuesParser {
    PossibleValuesParser::new(built_in().map(|algorithm| algorithm.name().to_owned()))
}

pub fn handlings() -> impl TypedValueParser<Value = Handling> {
    let named =
        |name: String| Handling::ALL.into_iter().find(|way| way.name() == name).ok_or("unknown");
    PossibleValuesParser::new(Handling::ALL.map(Handling::name)).try_map(named)
}
