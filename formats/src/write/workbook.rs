//! A model on the sheets of a workbook.

use tcsat_model::{Model, Value};
use tcsat_syntax::parse::values_of_cell;
use tcsat_syntax::print::{Comments, Sections, value_text};

use super::WriteError;
use crate::suite::xlsx;

pub fn workbook(model: &Model, comments: &Comments) -> Result<Vec<u8>, WriteError> {
    if let Some(parameter) =
        model.parameters.iter().find(|parameter| parameter.name.trim() != parameter.name)
    {
        return Err(WriteError::new(
            format!("the outer spaces of the name `{}`", parameter.name),
            None,
        ));
    }
    let cell = |value: &Value| {
        let is_literal = value.name().trim() == value.name()
            && !value.name().is_empty()
            && !value.invalid
            && value.expansions.is_empty();
        let reads_as_itself =
            values_of_cell(value.name()).is_ok_and(|read| read == [Value::new(value.name())]);
        if is_literal && reads_as_itself { value.name().to_owned() } else { value_text(value) }
    };
    let depth = model.parameters.iter().map(|parameter| parameter.values.len()).max().unwrap_or(0);
    let header = model.parameters.iter().map(|parameter| parameter.name.clone()).collect();
    let row = |row: usize| {
        model
            .parameters
            .iter()
            .map(|parameter| parameter.values.get(row).map(cell).unwrap_or_default())
            .collect()
    };
    let inputs: Vec<Vec<String>> = [header].into_iter().chain((0..depth).map(row)).collect();
    let lines = Sections::commented(model, comments)
        .lines()
        .into_iter()
        .skip_while(|line| line.is_empty() || line == "[rules]");
    let rules: Vec<Vec<String>> =
        ["Rule".to_owned()].into_iter().chain(lines).map(|line| vec![line]).collect();

    let mut workbook = xlsx::new_workbook();
    let written = xlsx::add_sheet(&mut workbook, "Inputs", &inputs)
        .and_then(|()| xlsx::add_sheet(&mut workbook, "Rules", &rules));
    written
        .and_then(|()| workbook.save_to_buffer())
        .map_err(|fault| WriteError::new(format!("a model of this size ({fault})"), None))
}
