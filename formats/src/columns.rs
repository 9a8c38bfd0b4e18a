//! Models as tables with one column for each parameter: CSV, or a workbook with its rules.

use std::path::Path;

use rustc_hash::FxHashSet;
use tcsat_model::{Model, Parameter, Value};

use crate::pattern::is_series;
use crate::quota::Quota;
use crate::table::workbook::{self, Sheet};
use crate::table::{Record, Table, TableOptions, Wanted};
use crate::{ModelFile, ModelFormat, ReadError, ReadOptions, Remedy, Source, loose, phrase};

pub fn parse_text(source: &Source, options: &TableOptions) -> Result<Model, ReadError> {
    let table = Table::of_text(source.clone(), options, Wanted::Values)?;
    Ok(Model { parameters: parameters(&table)?, ..Model::default() })
}

pub fn is_model_workbook(path: &Path, bytes: &[u8]) -> bool {
    let is_part = |sheet: &Sheet| sheet.is_named("Inputs") || sheet.is_named("Rules");
    workbook::parse(path, bytes.to_vec()).is_ok_and(|sheets| sheets.iter().any(is_part))
}

pub fn parse_workbook(
    path: &Path,
    mut sheets: Vec<Sheet>,
    options: &ReadOptions,
) -> Result<ModelFile, ReadError> {
    sheets.retain(|sheet| !options.table.ignored_sheets.iter().any(|name| sheet.is_named(name)));
    sheets.iter().try_for_each(Sheet::check)?;
    let mut take = |name| {
        let position = sheets.iter().position(|sheet| sheet.is_named(name))?;
        Some(sheets.remove(position))
    };
    let inputs = take("Inputs");
    let rules = take("Rules");
    let Some(inputs) = inputs.or_else(|| (!sheets.is_empty()).then(|| sheets.remove(0))) else {
        let help = "give the sheet `Inputs` one column for each parameter";
        return Err(
            ReadError::new(format!("{} has no sheet with parameters", path.display())).help(help)
        );
    };
    if let Some(Sheet { name, .. }) = sheets.first() {
        let error = ReadError::new(format!(
            "{}: the sheet `{name}` is not read, and may hold rules",
            path.display()
        ));
        return Err(error.advise(phrase![
            "put rules on a sheet `Rules`, one a row; if this one has none, pass ",
            Remedy::IgnoreSheet(Some(name.clone()))
        ]));
    }

    let inputs = inputs.table(&options.table, Wanted::Values)?;
    let parameters = parameters(&inputs)?;
    let Some(rules) = rules else {
        let model = Model { parameters, ..Model::default() };
        return Ok(ModelFile::new(model, inputs.source, ModelFormat::Workbook));
    };
    let source = text_of_rules(&rules)?;
    let model = tcsat_syntax::parse::parse_rules(parameters, &source)?;
    Ok(ModelFile::new(model, source, ModelFormat::Workbook))
}

/// The sheet of rules as a text, with each rule on the line of its row.
fn text_of_rules(rules: &Sheet) -> Result<Source, ReadError> {
    let mut lines = vec![String::new(); rules.rows.last().map_or(0, |row| row.line)];
    for (position, row) in rules.rows.iter().enumerate() {
        let filled: Vec<&str> = row.filled().collect();
        if filled[1..].iter().any(|cell| !cell.starts_with('#')) && !filled[0].starts_with('#') {
            let error = rules.source.line_error(row.line, "this row has more than one cell");
            return Err(
                error.help("write each rule in one cell, and begin a note beside it with `#`")
            );
        }
        if position > 0 || !["rule", "rules"].contains(&filled[0].to_lowercase().as_str()) {
            lines[row.line - 1] = filled[0].replace(['\r', '\n'], " ");
        }
    }
    Ok(Source::new(rules.source.name(), &lines.join("\n")))
}

fn parameters(table: &Table) -> Result<Vec<Parameter>, ReadError> {
    refuse_lists_in_cells(table)?;
    let mut parameters = Vec::new();
    let mut names = FxHashSet::default();
    let mut quota = Quota::default();
    let failed = |message| table.error(&table.header, message);
    for column in 0..table.header.cells.len() {
        let name = table.header.cell(column).replace(['\r', '\n'], " ");
        if name.is_empty() {
            refuse_unnamed_values(table, column)?;
            continue;
        }
        let values = values_in(table, column, &name)?;
        if values.is_empty() {
            return Err(failed(format!("`{name}` has no values")).help("list them below the name"));
        }
        if !names.insert(name.clone()) {
            return Err(failed(format!("two columns are headed `{name}`")).help("rename one"));
        }
        quota.add_parameter(values.len()).map_err(failed)?;
        parameters.push(Parameter { name, values });
    }
    Ok(parameters)
}

fn values_in(table: &Table, column: usize, name: &str) -> Result<Vec<Value>, ReadError> {
    let mut values = Vec::new();
    // The row that each value came from.
    let mut rows = Vec::new();
    for row in table.rows.iter().filter(|row| !row.cell(column).is_empty()) {
        let failed = |message| table.error(row, message);
        values.extend(tcsat_syntax::parse::values_of_cell(row.cell(column)).map_err(failed)?);
        crate::quota::values_in_parameter(values.len() as u128).map_err(failed)?;
        rows.resize(values.len(), row);
    }
    if let Some((position, text, _)) = tcsat_syntax::parse::shared_text(&values) {
        let error = table.error(rows[position], format!("`{name}` has `{text}` twice"));
        return Err(error.advise(phrase![
            "a model lists each value once; ",
            Remedy::Infer,
            " writes a model for a table of tests"
        ]));
    }
    Ok(values)
}

/// A column without a name must be empty, or number the rows.
fn refuse_unnamed_values(table: &Table, column: usize) -> Result<(), ReadError> {
    let mut rows = table.rows.iter().filter(|row| !row.cell(column).is_empty());
    let numbers_the_rows = column == 0 && is_series(rows.clone().map(|row| row.cell(0)));
    match rows.next().filter(|_| !numbers_the_rows) {
        None => Ok(()),
        Some(row) => {
            let message = format!("`{}` is in a column that has no name", row.cell(column));
            Err(table.error(row, message).advise(phrase![
                "name the column, put a cell that holds the delimiter in double quotes, ",
                "or name the header with ",
                Remedy::HeaderRow(None),
                " or ",
                Remedy::HeaderColumn(None)
            ]))
        }
    }
}

/// A table with one cell for each parameter, or a column `Values`, most likely has whole lists there.
fn refuse_lists_in_cells(table: &Table) -> Result<(), ReadError> {
    let rows: Vec<&Record> = table.rows.iter().filter(|row| !row.is_blank()).collect();
    for (column, heading) in table.header.cells.iter().enumerate() {
        let says_values = ["values", "levels", "options"].contains(&loose(heading).as_str());
        let separators = if says_values { [",", ";", "\n"] } else { [", ", "; ", "\n"] };
        let has_list = |row: &&&Record| {
            let cell = row.cell(column);
            !cell.ends_with(['}', '"']) && separators.iter().any(|mark| cell.contains(mark))
        };
        if let Some(row) = rows.iter().find(has_list).filter(|_| says_values || rows.len() == 1) {
            let message =
                format!("`{}` looks like a list, and a cell is one value", row.cell(column));
            let help = "give each value its own cell, or put the one value in double quotes";
            return Err(table.error(row, message).help(help));
        }
    }
    Ok(())
}
