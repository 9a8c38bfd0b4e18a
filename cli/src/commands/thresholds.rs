//! `tcsat thresholds`, which lists what `--set` can change.

use tcsat_api::thresholds::{self, Threshold};

use crate::console;
use crate::failure::{Failure, Outcome};

pub fn list(is_json: bool) -> Result<Outcome, Failure> {
    let all = thresholds::all();
    if is_json {
        console::answer_json(&serde_json::json!(all))?;
    } else {
        console::answer(&all.iter().flat_map(lines).collect::<Vec<_>>())?;
    }
    Ok(Outcome::Success)
}

/// The first line begins with what `--set` takes, so that it can be copied.
fn lines(threshold: &Threshold) -> [String; 2] {
    let Threshold { name, default, least, most, help } = threshold;
    let [default, least, most] = [*default, *least, *most].map(short);
    [format!("{name}={default} (from {least} to {most})"), format!("    {help}")]
}

/// Writes a long, round number with an exponent, such as `6e8`.
fn short(number: u64) -> String {
    if number > 0 && number.is_multiple_of(1_000_000) {
        format!("{number:e}")
    } else {
        number.to_string()
    }
}
