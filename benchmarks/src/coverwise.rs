//! The input and output of coverwise. Names become `p0` and `v0`, which need no quoting.

use std::sync::Arc;

use serde_json::{Value as Json, json};
use tcsat_encoder::{Condition, Encoding};
use tcsat_formats::write::{Feature, refuse};
use tcsat_model::{Entry, Model, ValueId, WrittenTest};

/// Writes the model as coverwise's JSON, or says why it cannot be written.
pub fn input(model: &Model, strength: usize, seed: u64) -> Result<String, String> {
    refuse(model, &[Feature::Skips, Feature::InvalidValues, Feature::Groups])
        .map_err(|error| error.to_string())?;
    let encoding =
        Encoding::new(Arc::new(model.clone()), &[]).map_err(|error| error.to_string())?;
    if !encoding.formulas.is_empty() {
        return Err("a rule is too large to be written as forbidden combinations".to_owned());
    }
    let Encoding { layout, nogoods, .. } = &encoding;
    let met = |&condition: &Condition| {
        let choices = layout.choices(condition.param).enumerate();
        let values = choices.filter(|&(_, choice)| nogoods.meets(condition, choice));
        let tests: Vec<_> =
            values.map(|(value, _)| format!("p{} = v{value}", condition.param.index())).collect();
        format!("({})", tests.join(" OR "))
    };
    let never = |nogood: &[Condition]| {
        format!("NOT ({})", nogood.iter().map(met).collect::<Vec<_>>().join(" AND "))
    };
    let parameters = model.parameters.iter().enumerate().map(|(index, parameter)| {
        let values: Json = (0..parameter.values.len()).map(|value| format!("v{value}")).collect();
        json!({ "name": format!("p{index}"), "values": values })
    });
    let constraints: Json = nogoods.all().into_iter().map(never).collect();
    let input = json!({
        "parameters": parameters.collect::<Json>(),
        "constraints": constraints,
        "strength": strength,
        "seed": seed,
    });
    Ok(input.to_string())
}

/// Reads the tests from coverwise's output, unless it is malformed.
pub fn suite(model: &Model, output: &str) -> Option<Vec<WrittenTest>> {
    let output: Json = serde_json::from_str(output).ok()?;
    let entry = |test: &Json, param: usize| {
        let value = test[format!("p{param}")].as_str()?.strip_prefix('v')?.parse().ok()?;
        (value < model.parameters[param].values.len())
            .then(|| Entry::Value(ValueId::new(value), None))
    };
    let test = |test: &Json| {
        let entries = (0..model.parameters.len()).map(|param| entry(test, param));
        Some(WrittenTest { entries: entries.collect::<Option<_>>()? })
    };
    output["tests"].as_array()?.iter().map(test).collect()
}
