//! A suite that is read without a model.

use std::path::Path;

use super::{json, plan};
use crate::columns::{filled_rows, header_position, is_named};
use crate::delimited::{Record, Table};
use crate::{ReadError, ReadOptions, Source, workbook};

/// Each row has a cell for each heading, and none is blank.
#[derive(Clone, Debug, Default)]
pub struct PlainTable {
    /// What messages call it.
    pub name: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// By row, where rows have lines.
    pub lines: Vec<Option<usize>>,
    pub is_plan: bool,
}

fn header(source: &Source, rows: &[Record], line: Option<usize>) -> Result<usize, ReadError> {
    let position = Some(header_position(source, rows, line)?).filter(|&at| at < rows.len());
    position.ok_or_else(|| {
        source
            .file_error("there is no header")
            .help("a suite begins with a row that names its columns")
    })
}

impl PlainTable {
    pub fn read(path: &Path, options: &ReadOptions) -> Result<Self, ReadError> {
        if !workbook::is_workbook(path) {
            return Self::parse(&Source::read(path, options.encoding)?, options.header_row);
        }
        let mut sheets = workbook::read(path)?;
        let is_wanted = |sheet: &workbook::Sheet| {
            !options.ignored_sheets.iter().any(|name| is_named(sheet, name))
        };
        sheets.retain(|sheet| !sheet.rows.is_empty() && is_wanted(sheet));
        let own = sheets
            .iter()
            .position(|sheet| is_named(sheet, plan::SHEET) || is_named(sheet, "Tests"));
        let Some(position) = own.or((sheets.len() == 1).then_some(0)) else {
            let error = ReadError::new(format!(
                "{} has {} sheets that could be the suite",
                path.display(),
                sheets.len()
            ));
            return Err(
                error.help("name that one `Tests`, or pass `--ignore-sheet NAME` for the others")
            );
        };
        let sheet = sheets.swap_remove(position);
        let is_plan = is_named(&sheet, plan::SHEET);
        Ok(Self {
            is_plan,
            name: path.display().to_string(),
            ..Self::of_sheet(sheet, options.header_row)?
        })
    }

    pub(super) fn of_sheet(
        mut sheet: workbook::Sheet,
        header_row: Option<usize>,
    ) -> Result<Self, ReadError> {
        sheet.check()?;
        let position = header(&sheet.source, &sheet.rows, header_row)?;
        sheet.spread_merged_cells(position);
        Self::new(&sheet.source, Table::split(sheet.rows, position, b','))
    }

    /// Delimited text or JSON.
    pub fn parse(source: &Source, header_row: Option<usize>) -> Result<Self, ReadError> {
        if json::recognises(source) {
            return Self::new(source, json::read_table(source, |_| false)?.0);
        }
        let rows = filled_rows(source)?;
        let position = header(source, &rows, header_row)?;
        Self::new(source, Table::split(rows, position, b','))
    }

    fn new(source: &Source, Table { header, mut rows, .. }: Table) -> Result<Self, ReadError> {
        let width = header.cells.len();
        rows.retain(|row| !row.is_blank());
        let is_too_long =
            |row: &&Record| row.cells.iter().skip(width).any(|cell| !cell.trim().is_empty());
        if let Some(row) = rows.iter().find(is_too_long) {
            let error = source.line_error(
                row.line,
                format!("this row has {} cells, and the header has {width}", row.cells.len()),
            );
            return Err(error.help("put a cell that holds the delimiter in double quotes, or name the header with `--header-row`"));
        }
        rows.iter_mut().for_each(|row| row.cells.resize(width, String::new()));
        Ok(Self {
            name: source.name().to_owned(),
            header: header.cells.iter().map(|heading| heading.trim().to_owned()).collect(),
            lines: rows.iter().map(|row| (row.line > 0).then_some(row.line)).collect(),
            rows: rows.into_iter().map(|row| row.cells).collect(),
            is_plan: false,
        })
    }

    /// Trimmed.
    pub fn column(&self, position: usize) -> impl Iterator<Item = &str> + Clone {
        self.rows.iter().map(move |row| row[position].trim())
    }

    /// Headings that are new get columns.
    pub fn add_row(&mut self, cells: impl IntoIterator<Item = (String, String)>) {
        let mut row = vec![String::new(); self.header.len()];
        for (heading, cell) in cells {
            match (0..row.len()).find(|&at| self.header[at] == heading && row[at].is_empty()) {
                Some(position) => row[position] = cell,
                None => {
                    self.header.push(heading);
                    row.push(cell);
                }
            }
        }
        self.rows.push(row);
        self.lines.push(None);
        self.rows.iter_mut().for_each(|row| row.resize(self.header.len(), String::new()));
    }
}
