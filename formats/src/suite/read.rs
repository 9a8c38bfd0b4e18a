//! A table of cells → tests of a model.

use std::path::Path;

use tcsat_model::{Entry, Model, ParamId, Parameter, WrittenTest};

use super::cells::CellReader;
use super::columns::{Column, ColumnNames};

use super::{SuiteFormat, json};
use crate::delimited::{self, Record, Table};
use crate::{ReadError, Source, names, workbook};

#[derive(Clone, Debug)]
pub struct SuiteFile {
    pub tests: Vec<WrittenTest>,
    /// For each test, its line in the file, where tests have lines.
    pub lines: Vec<Option<usize>>,
    /// The positions of the tests that a JSON suite marks as frozen.
    pub frozen: Vec<usize>,
    /// Parameters that have no column. Their entries are empty.
    pub absent: Vec<ParamId>,
    /// For each output of the model, its column, if it has one.
    pub outputs: Vec<Option<Vec<String>>>,
    pub extra: Vec<ExtraColumn>,
    /// The rows above the header.
    pub title: Vec<Vec<String>>,
    pub format: SuiteFormat,
}

/// A column that the model does not know, such as an ID or notes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExtraColumn {
    pub name: String,
    /// It stands before the model's columns, not after them.
    pub leads: bool,
    pub cells: Vec<String>,
}

pub fn read_suite(path: &Path, model: &Model) -> Result<SuiteFile, ReadError> {
    if !workbook::is_workbook(path) {
        return SuiteFile::parse(&Source::read(path)?, model);
    }
    let names = ColumnNames::new(model);
    let scored = workbook::read(path)?.into_iter().map(|sheet| {
        (delimited::best_header(sheet.rows.iter(), |cells| names.count_in(cells)), sheet)
    });
    let mut sheets: Vec<_> = scored.filter(|((points, _), _)| *points > 0).collect();
    let most = sheets.iter().map(|((points, _), _)| *points).max();
    sheets.retain(|((points, _), _)| Some(*points) == most);
    if sheets.len() != 1 {
        let found: Vec<_> = sheets.iter().map(|(_, sheet)| format!(" `{}`", sheet.name)).collect();
        let message = format!(
            "{} has {} sheets that name the model's parameters{}",
            path.display(),
            found.len(),
            found.concat()
        );
        return Err(
            ReadError::new(message).help("a suite is one sheet, with the parameters as its header")
        );
    }
    let ((_, position), sheet) = sheets.remove(0);
    let suite = SuiteFile::from_table(
        &sheet.source,
        model,
        &names,
        Table::split(sheet.rows, position, b','),
    )?;
    Ok(SuiteFile { format: SuiteFormat::Xlsx, ..suite })
}

impl SuiteFile {
    pub fn parse(source: &Source, model: &Model) -> Result<Self, ReadError> {
        let names = ColumnNames::new(model);
        let after_brace = source.text().trim_start().strip_prefix('{');
        if after_brace.is_some_and(|rest| rest.trim_start().starts_with('"')) {
            let (table, format, frozen) = json::read_table(source)?;
            return Ok(Self { format, frozen, ..Self::from_table(source, model, &names, table)? });
        }
        let Some(mut table) = delimited::read_table(source, |cells| names.count_in(cells))? else {
            let outputs = model.outputs.iter().map(|output| output.name.as_str());
            let first: Vec<_> =
                model.parameters.iter().map(|p| p.name.as_str()).chain(outputs).take(3).collect();
            let error = source.line_error(1, "no row names the model's parameters");
            return Err(error.help(format!(
                "a suite is CSV, xlsx or JSON; CSV begins with a header such as `{}`",
                first.join(",")
            )));
        };
        // A blank row is padding, except in the rare model where a whole test can look like that.
        let can_be_blank = |(parameter, skips): (&Parameter, Vec<_>)| {
            !skips.is_empty() || parameter.values.iter().any(|value| value.name().trim().is_empty())
        };
        if !model.parameters.iter().zip(model.skip_rules()).all(can_be_blank) {
            table.rows.retain(|row| !row.is_blank());
        }
        Self::from_table(source, model, &names, table)
    }

    pub(crate) fn from_rows(
        source: &Source,
        model: &Model,
        header: Record,
        rows: Vec<Record>,
    ) -> Result<Self, ReadError> {
        Self::from_table(
            source,
            model,
            &ColumnNames::new(model),
            Table { delimiter: b',', title: Vec::new(), header, rows },
        )
    }

    fn from_table(
        source: &Source,
        model: &Model,
        names: &ColumnNames,
        table: Table,
    ) -> Result<Self, ReadError> {
        let Table { delimiter, title, header, rows } = table;
        let row_error = |row: &Record, message: String| match row.line {
            0 => source.file_error(message),
            line => source.line_error(line, message),
        };
        let width = header.cells.len();
        if let Some(row) =
            rows.iter().find(|row| row.cells.iter().skip(width).any(|cell| !cell.trim().is_empty()))
        {
            let error = row_error(
                row,
                format!("this row has {} cells, and the header has {width}", row.cells.len()),
            );
            return Err(error.help(format!(
                "put a cell that holds {:?} in double quotes",
                char::from(delimiter)
            )));
        }

        let columns = names.identify(&header.cells);
        let cell =
            |row: &'_ Record, position: usize| row.cells.get(position).cloned().unwrap_or_default();
        let column_cells =
            |position| rows.iter().map(|row| cell(row, position)).collect::<Vec<_>>();
        let mut suite = Self {
            tests: vec![
                WrittenTest { entries: vec![Entry::Empty; model.parameters.len()] };
                rows.len()
            ],
            lines: rows.iter().map(|row| (row.line > 0).then_some(row.line)).collect(),
            frozen: Vec::new(),
            absent: Vec::new(),
            outputs: vec![None; model.outputs.len()],
            extra: Vec::new(),
            title: title.into_iter().map(|record| record.cells).collect(),
            format: SuiteFormat::Delimited(delimiter),
        };
        let mut seen = rustc_hash::FxHashSet::default();
        for (position, (column, heading)) in columns.iter().zip(&header.cells).enumerate() {
            match *column {
                Some(column) if !seen.insert(column) => {
                    return Err(row_error(&header, format!("two columns are headed `{heading}`"))
                        .help("remove or rename one"));
                }
                Some(Column::Param(param)) => {
                    let reader = CellReader::new(model.parameter(param));
                    for (test, row) in suite.tests.iter_mut().zip(&rows) {
                        let text = row.cells.get(position).map_or("", String::as_str);
                        test.entries[param.index()] = reader.read(text).map_err(|_| {
                            let error = row_error(row, format!("`{text}` could be more than one value of `{heading}`"));
                            error.help("give each value its own text, written as in the model; in a spreadsheet, format the column as text")
                        })?;
                    }
                }
                Some(Column::Output(output)) => {
                    suite.outputs[output] = Some(column_cells(position))
                }
                None => {
                    let cells = column_cells(position);
                    if cells.iter().chain([heading]).any(|text| !text.trim().is_empty()) {
                        suite.extra.push(ExtraColumn {
                            name: heading.clone(),
                            leads: seen.is_empty(),
                            cells,
                        });
                    }
                }
            }
        }
        suite.absent =
            model.param_ids().filter(|&param| !seen.contains(&Column::Param(param))).collect();
        Ok(suite)
    }

    /// "did you mean …?" for a parameter without a column, where an extra column has a like name.
    pub fn likely_column(&self, name: &str) -> Option<String> {
        names::suggestion(name, self.extra.iter().map(|column| column.name.as_str()))
    }
}
