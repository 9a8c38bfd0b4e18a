//! A suite as the jobs of a GitHub Actions matrix.

use rustc_hash::FxHashMap;
use serde_json::{Map, Value as Json, json};
use tcsat_model::Number;

use super::case::Case;
use crate::table::json::{ADDED_KEYS, KEY_PREFIX};

/// GitHub refuses a larger matrix.
pub const MOST_JOBS: usize = 256;
/// GitHub holds numbers as doubles, and prints this many digits.
const MOST_DIGITS: usize = 15;

pub fn check_keys(header: &[&str]) -> Result<(), String> {
    let mut seen = FxHashMap::default();
    for name in header {
        if let Some(other) = seen.insert(name.to_lowercase(), name) {
            return Err(format!("GitHub does not tell `{other}` from `{name}`; rename one"));
        }
    }
    Ok(())
}

pub fn text(header: &[&str], cases: &[Case]) -> String {
    let is_free = |key: &String| !header.iter().any(|name| name.eq_ignore_ascii_case(key));
    let free_key = |key: &str| {
        let mut keys =
            std::iter::successors(Some(key.to_owned()), |key| Some(format!("{KEY_PREFIX}{key}")));
        keys.find(is_free).unwrap_or_default()
    };
    let [invalid_key, forced_key] = ADDED_KEYS.map(free_key);
    let value = |(column, cell): (usize, &Option<String>)| {
        let text = cell.as_deref().unwrap_or_default();
        // Beside `true`, `TRUE` is another value and must stay one.
        let mut others = cases.iter().filter_map(|case| case.cells[column].as_deref());
        let has_namesake = others.any(|other| other != text && other.eq_ignore_ascii_case(text));
        let truth =
            crate::infix::truth_of(text).filter(|truth| !has_namesake || text == truth.to_string());
        (
            header[column].to_owned(),
            truth.map(Json::Bool).or_else(|| number(text)).unwrap_or_else(|| text.into()),
        )
    };
    let job = |case: &Case| {
        let mut job: Map<String, Json> = case.cells.iter().enumerate().map(value).collect();
        if let Some(name) = &case.invalid {
            job.insert(invalid_key.clone(), name.as_str().into());
        }
        if !case.forced.is_empty() {
            job.insert(forced_key.clone(), case.forced.join(", ").into());
        }
        job
    };
    format!("{}\n", json!({ "include": cases.iter().map(job).collect::<Vec<_>>() }))
}

/// The text as a JSON number, if GitHub would print that back as it was typed.
fn number(text: &str) -> Option<Json> {
    let is_as_typed = Number::parse(text)?.to_string() == text;
    let is_short = text.bytes().filter(u8::is_ascii_digit).count() <= MOST_DIGITS;
    let needs_exponent = text.trim_start_matches('-').starts_with("0.0000");
    (is_as_typed && is_short && !needs_exponent).then(|| serde_json::from_str(text).ok())?
}
