//! Suites as JSON, in the layout that `docs/suites.md` describes.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};
use tcsat_model::{Model, Test};

use super::delimited::{Record, Table};
use super::write::TestNotes;
use crate::{ReadError, Source};

const VERSION: u64 = 1;

#[derive(Deserialize)]
struct Document {
    version: u64,
    tests: Vec<JsonTest>,
}

#[derive(Serialize, Deserialize)]
struct JsonTest {
    values: Map<String, Json>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    invalid: Option<String>,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    outputs: Map<String, Json>,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    extra: Map<String, Json>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    frozen: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    forced: Vec<String>,
}

pub fn write_start(out: &mut impl Write, model: &Model) -> io::Result<()> {
    let parameters: Json =
        model.parameters.iter().map(|parameter| parameter.name.as_str()).collect();
    let outputs: Json = model.outputs.iter().map(|output| output.name.as_str()).collect();
    write!(
        out,
        "{{\n  \"version\": {VERSION},\n  \"parameters\": {parameters},\n  \"outputs\": {outputs},\n  \"tests\": ["
    )
}

pub const END: &str = "\n  ]\n}\n";

pub fn write_test(
    out: &mut impl Write,
    model: &Model,
    test: &Test,
    extra_names: &[&str],
    notes: &TestNotes,
) -> io::Result<()> {
    Ok(serde_json::to_writer(out, &json_test(model, test, extra_names, notes))?)
}

/// One test, as it stands in a suite.
pub fn test_json(model: &Model, test: &Test) -> Json {
    serde_json::json!(json_test(model, test, &[], &TestNotes::default()))
}

fn json_test(model: &Model, test: &Test, extra_names: &[&str], notes: &TestNotes) -> JsonTest {
    let value = |param| (model.parameter(param).name.clone(), test.text(model, param).into());
    let outputs = model.outputs.iter().zip(model.expected_outputs(test));
    let mut extra = Map::new();
    for (position, name) in extra_names.iter().enumerate() {
        // A table may repeat a heading, and an object may not.
        let key = if extra.contains_key(*name) {
            format!("{name} ({})", position + 1)
        } else {
            (*name).to_owned()
        };
        extra.insert(key, notes.extra.get(position).copied().unwrap_or_default().into());
    }
    let forced = model.cover.forced.iter().filter(|forced| model.is_true(&forced.statement, test));
    JsonTest {
        values: model.param_ids().map(value).collect(),
        invalid: model.invalid_parameter(test).map(|param| model.parameter(param).name.clone()),
        outputs: outputs.map(|(output, value)| (output.name.clone(), value.into())).collect(),
        extra,
        frozen: notes.frozen,
        forced: forced.map(|forced| forced.label().to_owned()).collect(),
    }
}

pub fn parse<T: serde::de::DeserializeOwned>(source: &Source, what: &str) -> Result<T, ReadError> {
    serde_json::from_str(source.text()).map_err(|fault| {
        let line = source.line_span(fault.line());
        let at = (line.start + fault.column().saturating_sub(1)).min(line.end);
        source.error(at..at, format!("this is not {what} in JSON: {fault}"))
    })
}

/// JSON has no lines that belong to a test, so each row's line is 0.
pub fn read_table(source: &Source) -> Result<Table, ReadError> {
    let help = "`tcsat solve --format json` shows the layout";
    let document: Document = parse(source, "a suite").map_err(|error| error.help(help))?;
    if document.version != VERSION {
        let error = source
            .file_error(format!("version {} of the suite format is unknown", document.version));
        return Err(error.help("use a newer tcsat"));
    }
    let mut headings: Vec<String> = Vec::new();
    let mut positions = rustc_hash::FxHashMap::default();
    let mut rows = Vec::new();
    for test in document.tests {
        let mut cells = Vec::new();
        for (name, value) in test.extra.into_iter().chain(test.values).chain(test.outputs) {
            let position = *positions.entry(name).or_insert_with_key(|name| {
                headings.push(name.clone());
                headings.len() - 1
            });
            cells.resize(cells.len().max(position + 1), String::new());
            cells[position] = match value {
                Json::String(text) => text,
                Json::Null => String::new(),
                other => other.to_string(),
            };
        }
        rows.push(Record { line: 0, cells });
    }
    Ok(Table {
        delimiter: b',',
        title: Vec::new(),
        header: Record { line: 0, cells: headings },
        rows,
    })
}
