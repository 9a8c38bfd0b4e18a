//! Models as tables with one column for each parameter: CSV, or a workbook with its rules.

use std::path::Path;

use rustc_hash::FxHashSet;
use tcsat_model::{Model, Parameter, Value};

use crate::delimited::{self, Record};
use crate::quota::Quota;
use crate::workbook::{self, Sheet};
use crate::{ModelFile, ModelFormat, ReadError, ReadOptions, Source, meaning};

pub fn parse_delimited(source: &Source, header_row: Option<usize>) -> Result<Model, ReadError> {
    Ok(Model {
        parameters: parameters(source, &filled_rows(source)?, header_row)?,
        ..Model::default()
    })
}

/// Of delimited text whose names are not known beforehand.
pub(crate) fn filled_rows(source: &Source) -> Result<Vec<Record>, ReadError> {
    let sniffed = csv_nose::Sniffer::new()
        .sniff_bytes(source.text().as_bytes())
        .map(|found| found.dialect.delimiter);
    // A sniffer will split one column at its spaces, colons or slashes.
    let delimiter = sniffed.ok().filter(|delimiter| b";\t".contains(delimiter)).unwrap_or(b',');
    let declared = source
        .text()
        .strip_prefix("sep=")
        .and_then(|rest| rest.bytes().next())
        .filter(u8::is_ascii);
    let mut rows = delimited::rows(source, declared.unwrap_or(delimiter))?;
    rows.retain(|row| !row.is_blank() && (declared.is_none() || row.line > 1));
    Ok(rows)
}

pub(crate) fn is_named(sheet: &Sheet, name: &str) -> bool {
    sheet.name.trim().to_lowercase() == name.trim().to_lowercase()
}

pub fn is_model_workbook(path: &Path) -> bool {
    let is_part = |sheet: &Sheet| is_named(sheet, "Inputs") || is_named(sheet, "Rules");
    workbook::read(path).is_ok_and(|sheets| sheets.iter().any(is_part))
}

pub fn parse_workbook(
    path: &Path,
    mut sheets: Vec<Sheet>,
    options: &ReadOptions,
) -> Result<ModelFile, ReadError> {
    sheets.retain(|sheet| !options.ignored_sheets.iter().any(|name| is_named(sheet, name)));
    sheets.iter().try_for_each(Sheet::check)?;
    let mut take =
        |name| sheets.iter().position(|sheet| is_named(sheet, name)).map(|at| sheets.remove(at));
    let (inputs, rules) = (take("Inputs"), take("Rules"));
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
        return Err(error.help(format!("put rules on a sheet `Rules`, one a row; if this one has none, pass `--ignore-sheet '{name}'`")));
    }

    let parameters = parameters(&inputs.source, &inputs.rows, options.header_row)?;
    let Some(rules) = rules else {
        return Ok(ModelFile::new(
            Model { parameters, ..Model::default() },
            inputs.source,
            ModelFormat::Workbook,
        ));
    };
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
    let source = Source::new(rules.source.name(), &lines.join("\n"));
    Ok(ModelFile::new(
        tcsat_syntax::parse::parse_rules(parameters, &source)?,
        source,
        ModelFormat::Workbook,
    ))
}

/// Unless its line is given, the header is the first row with two cells or more. What is above it is a title.
pub(crate) fn header_position(
    source: &Source,
    rows: &[Record],
    line: Option<usize>,
) -> Result<usize, ReadError> {
    if let Some(line) = line {
        return Ok(rows.partition_point(|row| row.line < line));
    }
    let position = rows.iter().position(|row| row.filled().count() > 1).unwrap_or(0);
    let [first, second, _, ..] = &rows[position..] else { return Ok(position) };
    let is_no_name = |cell: &&str| !meaning::readings(cell).is_empty() || cell.ends_with(':');
    let are_names = |row: &Record| {
        let mut seen = FxHashSet::default();
        row.filled().all(|cell| !is_no_name(&cell) && seen.insert(cell))
    };
    let is_mixed = (1..first.filled().count()).contains(&first.filled().filter(is_no_name).count());
    if is_mixed && second.filled().count() >= first.filled().count() && are_names(second) {
        let error = source
            .line_error(first.line, "this row could be a title, or the header with the names");
        return Err(error.help(format!(
            "say which row is the header: `--header-row {}` or `--header-row {}`",
            second.line, first.line
        )));
    }
    Ok(position)
}

fn parameters(
    source: &Source,
    rows: &[Record],
    header_row: Option<usize>,
) -> Result<Vec<Parameter>, ReadError> {
    let position = header_position(source, rows, header_row)?;
    let Some((header, rows)) = rows[position..].split_first() else { return Ok(Vec::new()) };
    let (mut parameters, mut names, mut quota) =
        (Vec::new(), FxHashSet::default(), Quota::default());
    for column in 0..rows.iter().chain([header]).map(|row| row.cells.len()).max().unwrap_or(0) {
        let cell =
            |row: &'_ Record| row.cells.get(column).map_or("", |cell| cell.trim()).to_owned();
        let name = cell(header).replace(['\r', '\n'], " ");
        let (mut values, mut lines): (Vec<Value>, _) = (Vec::new(), Vec::new());
        for row in rows.iter().filter(|row| !cell(row).is_empty()) {
            let failed = |message| source.line_error(row.line, message);
            if name.is_empty() {
                let error = failed(format!(
                    "`{}` is in a column that has no name in row {}",
                    cell(row),
                    header.line
                ));
                return Err(error.help(
                    "name the column, or put a cell that holds the delimiter in double quotes",
                ));
            }
            values.extend(tcsat_syntax::parse::values_of_cell(&cell(row)).map_err(failed)?);
            crate::quota::values_in_parameter(values.len() as u128).map_err(failed)?;
            lines.resize(values.len(), row.line);
        }
        let failed = |message| source.line_error(header.line, message);
        if let Some((position, text, _)) = tcsat_syntax::parse::shared_text(&values) {
            let error = source.line_error(lines[position], format!("`{name}` has `{text}` twice"));
            return Err(error.help(
                "a column lists each value once; to extend a table of tests, use `--freeze`",
            ));
        }
        match (name.is_empty(), values.is_empty()) {
            (true, _) => continue,
            (_, true) => {
                return Err(
                    failed(format!("`{name}` has no values")).help("list them below the name")
                );
            }
            _ if !names.insert(name.clone()) => {
                return Err(failed(format!("two columns are headed `{name}`")).help("rename one"));
            }
            _ => quota.add_parameter(values.len()).map_err(failed)?,
        }
        parameters.push(Parameter { name, values });
    }
    Ok(parameters)
}
