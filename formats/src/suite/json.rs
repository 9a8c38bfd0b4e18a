//! Suites as JSON, in the layout that `docs/suites.md` describes.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};
use tcsat_model::{Forcing, Model, Test};

use super::write::TestNotes;
use super::{SuiteFormat, matrix};
use crate::json::{check_version, parse_part};
use crate::table::{Record, Table, Wanted};
use crate::{ReadError, Remedy, Source, phrase};

const VERSION: u64 = 1;

#[derive(Deserialize)]
struct Document {
    tests: Vec<AnnotatedTest>,
    #[serde(flatten)]
    other_fields: Map<String, Json>,
}

/// A test with the fields that someone has added to it.
#[derive(Deserialize)]
struct AnnotatedTest {
    #[serde(flatten)]
    test: JsonTest,
    #[serde(flatten)]
    other_fields: Map<String, Json>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Matrix {
    include: Vec<Map<String, Json>>,
}

/// One test, as it stands in a suite.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct JsonTest {
    pub values: Map<String, Json>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub invalid: Option<String>,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub outputs: Map<String, Json>,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub extra: Map<String, Json>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub frozen: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub forced: Vec<String>,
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
    forcing: &Forcing,
) -> io::Result<()> {
    Ok(serde_json::to_writer(out, &json_test(model, test, extra_names, notes, forcing))?)
}

pub fn json_test(
    model: &Model,
    test: &Test,
    extra_names: &[&str],
    notes: &TestNotes,
    forcing: &Forcing,
) -> JsonTest {
    let value = |param| {
        (model.parameter(param).name.clone(), notes.spellings.bare(model, test, param).into())
    };
    let outputs = model.outputs.iter().zip(notes.spellings.expected_outputs(model, test));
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

    JsonTest {
        values: model.param_ids().map(value).collect(),
        invalid: model.invalid_parameter(test).map(|param| model.parameter(param).name.clone()),
        outputs: outputs.map(|(output, value)| (output.name.clone(), value.into())).collect(),
        extra,
        frozen: notes.frozen,
        forced: forcing.labels(model, test).into_iter().map(str::to_owned).collect(),
    }
}

pub fn recognises(source: &Source) -> bool {
    let after_brace = source.text().trim_start().strip_prefix('{');
    after_brace.is_some_and(|rest| rest.trim_start().starts_with('"'))
}

/// A whole document, one test a line, or a GitHub matrix. A row's line is 0, as a test may span many.
pub(crate) fn read_table(whole: Source, wanted: Wanted) -> Result<Table, ReadError> {
    let source = &whole;
    let columns = if let Wanted::Named(names) = wanted { names.in_order() } else { Vec::new() };
    let is_column = |key: &str| columns.iter().any(|name| name == key);
    let helped =
        |error: ReadError| error.or_advise(phrase![Remedy::JsonSuite, " shows the layout"]);
    let is_lines = source
        .lines()
        .next()
        .is_some_and(|(line, _)| serde_json::from_str::<JsonTest>(line).is_ok());
    let mut has_other_fields = false;
    let (tests, format): (Vec<AnnotatedTest>, _) = if is_lines {
        let tests = source.lines().map(|(line, _)| parse_part(source, line, "a test"));
        (tests.collect::<Result<_, _>>().map_err(helped)?, SuiteFormat::JsonLines)
    } else if let Ok(Matrix { mut include }) = serde_json::from_str(source.text()) {
        matrix::remove_own_keys(&mut include, is_column);
        let test = |values| AnnotatedTest {
            test: JsonTest { values, ..JsonTest::default() },
            other_fields: Map::new(),
        };
        (include.into_iter().map(test).collect(), SuiteFormat::GithubMatrix)
    } else {
        check_version(source, "a suite", VERSION).map_err(helped)?;
        let document = parse_part::<Document>(source, source.text(), "a suite").map_err(helped)?;
        let is_ours = |name: &String| ["version", "parameters", "outputs"].contains(&name.as_str());
        has_other_fields = !document.other_fields.keys().all(is_ours);
        (document.tests, SuiteFormat::Json)
    };
    has_other_fields |= tests.iter().any(|test| !test.other_fields.is_empty());
    let frozen = (0..tests.len()).filter(|&at| tests[at].test.frozen).collect();
    let mut headings: Vec<String> = Vec::new();
    let mut positions = rustc_hash::FxHashMap::default();
    let mut rows = Vec::new();
    for AnnotatedTest { test, other_fields } in tests {
        let mut cells = Vec::new();
        let fields = test.extra.into_iter().chain(test.values).chain(test.outputs);
        for (name, value) in fields.chain(other_fields) {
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
        rows.push(Record::new(0, cells));
    }
    Ok(Table {
        format: (!has_other_fields).then_some(format),
        is_exact: true,
        is_bare: true,
        frozen,
        ..Table::new(whole, Record::new(0, headings), rows)
    })
}
