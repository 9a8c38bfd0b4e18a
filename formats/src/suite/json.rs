//! Writing suites as JSON, in the layout that `docs/suites.md` describes.

use std::io::{self, Write};

use serde_json::{Map, Value as Json};
use tcsat_model::{Forcing, Model, Test};

use super::case::TestNotes;
use crate::table::json::{JsonTest, VERSION};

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
