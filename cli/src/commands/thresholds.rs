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
    [format!("{name}={default} (from {least} to {most})"), format!("    {help}")]
}
