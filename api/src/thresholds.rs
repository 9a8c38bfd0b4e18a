//! Listing the thresholds of the search, and setting them by name.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tcsat_formats::ReadError;
use tcsat_generator::{ThresholdError, Thresholds};
use tcsat_syntax::names::suggestion;

/// One threshold, as a researcher needs to know it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Threshold {
    pub name: String,
    pub default: u64,
    pub least: u64,
    pub most: u64,
    pub help: String,
}

/// Every threshold, in the order of the steps that read them.
pub fn all() -> Vec<Threshold> {
    let described = |threshold: &tcsat_generator::Threshold| Threshold {
        name: threshold.name.to_owned(),
        default: threshold.default,
        least: *threshold.range.start(),
        most: *threshold.range.end(),
        help: threshold.help(),
    };
    Thresholds::ALL.iter().map(described).collect()
}

/// The default thresholds, with these values in place of some.
pub(crate) fn with_values(values: &BTreeMap<String, f64>) -> Result<Thresholds, ReadError> {
    let mut thresholds = Thresholds::default();
    for (name, &value) in values {
        // No range reaches that far, so a fraction or a negative number is refused with the range.
        let is_whole = value >= 0.0 && value.fract() == 0.0;
        let whole = if is_whole { value as u64 } else { u64::MAX };
        thresholds.set(name, whole).map_err(|error| refusal(name, value, error))?;
    }
    Ok(thresholds)
}

fn refusal(name: &str, value: f64, error: ThresholdError) -> ReadError {
    match error {
        ThresholdError::UnknownName => {
            let names = || Thresholds::ALL.iter().map(|threshold| threshold.name);
            let without_group = names().find(|whole| whole.ends_with(&format!(".{name}")));
            let help = without_group.map(|whole| format!("did you mean `{whole}`?"));
            let help = help.or_else(|| suggestion(name, names()));
            let error = ReadError::new(format!("unknown threshold `{name}`"));
            error.help(help.unwrap_or_else(|| "`tcsat thresholds` lists them".to_owned()))
        }
        ThresholdError::OutOfRange(range) => ReadError::new(format!(
            "`{name}` takes a whole number from {} to {}, and not {value}",
            range.start(),
            range.end()
        )),
    }
}
