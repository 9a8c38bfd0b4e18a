//! A file of any kind → a table whose columns are known and whose cells are spelt as the model now
//! spells them. Suites and results both start here.

use std::borrow::Cow;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use tcsat_model::{Expansion, Model, Parameter, Value};

use super::cells::CellReader;
use super::columns::{Column, ColumnNames, Purpose};
use super::formula::unescaped;
use super::headings::LOG_HEADING;
use super::renames::{Renames, behaviours_of};
use super::{PlainTable, SuiteFormat, configuration, json, plan};
use crate::columns::is_named;
use crate::delimited::{self, Record, Table};
use crate::workbook::{self, Stored};
use crate::{ReadError, Source, TextEncoding};

#[derive(Clone, Debug, Default)]
pub struct SuiteOptions {
    /// Of a file that is not UTF-8.
    pub encoding: Option<TextEncoding>,
    pub renames: Renames,
}

/// A column that the model does not know, such as an ID or notes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExtraColumn {
    pub name: String,
    /// It stands before the model's columns, not after them.
    pub leads: bool,
    pub cells: Vec<String>,
}

impl ExtraColumn {
    /// The cells that hold something, trimmed.
    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty())
    }
}

pub struct Grid<'s> {
    pub source: Cow<'s, Source>,
    pub table: Table,
    /// By position in the header.
    pub columns: Vec<Option<Column>>,
    /// Those of the model's columns that come under a heading such as `Actual Fee`.
    pub observed: FxHashSet<Column>,
    /// `None` where tcsat cannot write the file again without loss.
    pub format: Option<SuiteFormat>,
    /// The positions of the rows that a JSON suite marks as frozen.
    pub frozen: Vec<usize>,
    /// Of a plan, and only of that.
    pub replaced: Option<PlainTable>,
    stored: FxHashMap<(usize, usize), Stored>,
}

impl<'s> Grid<'s> {
    pub fn read(
        path: &Path,
        model: &Model,
        options: &SuiteOptions,
        purpose: Purpose,
    ) -> Result<Self, ReadError> {
        let names = ColumnNames::new(model, &options.renames, purpose);
        let grid = if workbook::is_workbook(path) {
            Self::of_workbook(path, &names)?
        } else if configuration::is_at(path) {
            let source = Source::new(path.display().to_string(), "");
            Self::new(Cow::Owned(source), configuration::read(path, model, options.encoding)?)
        } else {
            Self::of_text(Cow::Owned(Source::read(path, options.encoding)?), model, &names)?
        };
        grid.fitted(model, &names, &options.renames)
    }

    pub fn parse(
        source: &'s Source,
        model: &Model,
        renames: &Renames,
        purpose: Purpose,
    ) -> Result<Self, ReadError> {
        let names = ColumnNames::new(model, renames, purpose);
        Self::of_text(Cow::Borrowed(source), model, &names)?.fitted(model, &names, renames)
    }

    pub fn of_table(source: &'s Source, model: &Model, table: Table) -> Result<Self, ReadError> {
        let renames = Renames::default();
        Self::new(Cow::Borrowed(source), table).fitted(
            model,
            &ColumnNames::new(model, &renames, Purpose::Suite),
            &renames,
        )
    }

    fn new(source: Cow<'s, Source>, table: Table) -> Self {
        let (observed, stored) = Default::default();
        Self {
            source,
            table,
            columns: Vec::new(),
            observed,
            format: None,
            frozen: Vec::new(),
            replaced: None,
            stored,
        }
    }

    fn of_workbook(path: &Path, names: &ColumnNames) -> Result<Self, ReadError> {
        let mut sheets = workbook::read(path)?;
        let earlier = sheets
            .iter()
            .position(|sheet| sheets.len() > 1 && is_named(sheet, plan::REPLACED_SHEET));
        let earlier = earlier.map(|at| sheets.remove(at)).filter(|sheet| !sheet.rows.is_empty());
        let earlier = earlier.map(|sheet| PlainTable::of_sheet(sheet, None)).transpose()?;
        let header = |sheet: &workbook::Sheet| {
            delimited::best_header(sheet.rows.iter(), |cells| names.score(cells))
        };
        let most = sheets.iter().map(|sheet| header(sheet).0).max().unwrap_or(0);
        if most == 0 {
            sheets.iter().try_for_each(workbook::Sheet::check)?;
        }
        sheets.retain(|sheet| most > 0 && header(sheet).0 == most);
        if sheets.len() != 1 {
            let found: String = sheets.iter().map(|sheet| format!(" `{}`", sheet.name)).collect();
            let message = format!(
                "{} has {} sheets that name the model's parameters{found}",
                path.display(),
                sheets.len()
            );
            return Err(ReadError::new(message)
                .help("a suite is one sheet, with the parameters as its header"));
        }
        let mut sheet = sheets.remove(0);
        let position = header(&sheet).1;
        sheet.check()?;
        sheet.spread_merged_cells(position);
        Ok(Self {
            replaced: earlier.or_else(|| is_named(&sheet, plan::SHEET).then(PlainTable::default)),
            stored: sheet.stored,
            ..Self::new(Cow::Owned(sheet.source), Table::split(sheet.rows, position, b','))
        })
    }

    fn of_text(
        source: Cow<'s, Source>,
        model: &Model,
        names: &ColumnNames,
    ) -> Result<Self, ReadError> {
        if json::recognises(&source) {
            let (table, format, frozen) =
                json::read_table(&source, |key| model.column_names().any(|name| name == key))?;
            return Ok(Self { format: Some(format), frozen, ..Self::new(source, table) });
        }
        let Some(mut table) = delimited_table(&source, model, names)? else {
            let first: Vec<_> = model.column_names().take(3).collect();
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
        Ok(Self {
            format: Some(SuiteFormat::Delimited(table.delimiter)),
            ..Self::new(source, table)
        })
    }

    pub fn error(&self, row: &Record, message: String) -> ReadError {
        match row.line {
            0 => self.source.file_error(message),
            line => self.source.line_error(line, message),
        }
    }

    fn fitted(
        mut self,
        model: &Model,
        names: &ColumnNames,
        renames: &Renames,
    ) -> Result<Self, ReadError> {
        self.square_rows()?;
        self.identify_columns(names)?;
        // A run escapes every formula, so in its results there is no doubt about a `'`.
        let is_escaped = self.table.header.cells.iter().any(|heading| heading == LOG_HEADING);
        for cell in self.table.rows.iter_mut().filter(|_| is_escaped).flat_map(|row| &mut row.cells)
        {
            cell.drain(..cell.len() - unescaped(cell).len());
        }
        for (position, column) in self.columns.clone().into_iter().enumerate() {
            match column {
                Some(Column::Param(param)) => {
                    self.respell(position, model.parameter(param), renames)?
                }
                Some(Column::Output(output)) => {
                    self.respell(position, &behaviours_of(model, output), renames)?
                }
                None => {}
            }
        }
        Ok(self)
    }

    /// Gives each row as many cells as the header.
    fn square_rows(&mut self) -> Result<(), ReadError> {
        let width = self.table.header.cells.len();
        let is_too_long =
            |row: &&Record| row.cells.iter().skip(width).any(|cell| !cell.trim().is_empty());
        if let Some(row) = self.table.rows.iter().find(is_too_long) {
            let error = self.error(
                row,
                format!("this row has {} cells, and the header has {width}", row.cells.len()),
            );
            return Err(error.help(format!(
                "put a cell that holds {:?} in double quotes",
                char::from(self.table.delimiter)
            )));
        }
        self.table.rows.iter_mut().for_each(|row| row.cells.resize(width, String::new()));
        Ok(())
    }

    fn identify_columns(&mut self, names: &ColumnNames) -> Result<(), ReadError> {
        let header = &self.table.header;
        let named = names.identify(&header.cells);
        let unnamed =
            header.cells.iter().zip(&named).map(|(heading, own)| own.is_none().then_some(heading));
        let observed: Vec<Option<Column>> =
            unnamed.map(|heading| names.observed(heading?)).collect();
        self.observed = observed.iter().flatten().copied().collect();
        // Beside `Actual Fee`, the column `Fee` is what was planned.
        let meaning = |(named, observed): (&Option<Column>, Option<Column>)| {
            observed.or(named.filter(|column| !self.observed.contains(column)))
        };
        self.columns = named.iter().zip(observed).map(meaning).collect();
        let mut seen = FxHashSet::default();
        for (column, heading) in self.columns.iter().zip(&header.cells) {
            if column.is_some_and(|column| !seen.insert(column)) {
                return Err(self
                    .error(header, format!("two columns are headed `{heading}`"))
                    .help("remove or rename one"));
            }
        }
        for ((heading, named), column) in
            self.table.header.cells.iter_mut().zip(named).zip(&self.columns)
        {
            let prefix = if named.is_some() && column.is_none() { "Expected " } else { "" };
            *heading = format!("{prefix}{}", names.current(heading));
        }
        Ok(())
    }

    /// Follows renames, and looks behind a workbook's cell where what it shows is no value.
    fn respell(
        &mut self,
        position: usize,
        parameter: &Parameter,
        renames: &Renames,
    ) -> Result<(), ReadError> {
        let reader = CellReader::new(parameter);
        for index in 0..self.table.rows.len() {
            let row = &self.table.rows[index];
            let (cell, stored) =
                (row.cells[position].as_str(), self.stored.get(&(row.line, position)));
            let text = match (renames.new_value(&parameter.name, &reader, cell), stored) {
                (Some(new), _) => new,
                (None, Some(stored)) => behind(cell, stored, &reader).map_err(|cause| {
                    let error = self.error(row, format!("the cell of `{}` has lost its text: {cause}", parameter.name));
                    error.help("format the column as text and type the value again, or have tcsat write the workbook")
                })?,
                (None, None) if cell != unescaped(cell) && !reader.has_exactly(cell) && reader.has_exactly(unescaped(cell)) => unescaped(cell),
                (None, None) => continue,
            };
            self.table.rows[index].cells[position] = text.to_owned();
        }
        Ok(())
    }

    /// Takes the cells out of the table.
    pub fn take_column(&mut self, position: usize) -> Vec<String> {
        self.table.rows.iter_mut().map(|row| std::mem::take(&mut row.cells[position])).collect()
    }

    /// Takes out those that have a heading or a cell.
    pub fn take_extra_columns(&mut self) -> Vec<ExtraColumn> {
        let first_own = self.columns.iter().position(Option::is_some).unwrap_or(usize::MAX);
        let positions: Vec<usize> =
            (0..self.columns.len()).filter(|&at| self.columns[at].is_none()).collect();
        let column = |at: usize| ExtraColumn {
            name: self.table.header.cells[at].clone(),
            leads: at < first_own,
            cells: self.take_column(at),
        };
        let columns = positions.into_iter().map(column);
        columns
            .filter(|column| !column.name.trim().is_empty() || column.filled().next().is_some())
            .collect()
    }
}

/// The text that stands for a workbook's cell, or else why there is none.
fn behind<'c>(shown: &'c str, stored: &'c Stored, reader: &CellReader) -> Result<&'c str, String> {
    let is_value = |text: &str| !stored.is_rounded && reader.knows(text);
    match &stored.formula {
        Some(formula) if reader.has_exactly(formula) => {
            Err(format!("the spreadsheet ran `{formula}` as a formula, and shows `{shown}`"))
        }
        _ if reader.has_exactly(shown) => Ok(shown),
        _ if stored.is_rounded && !reader.has_exactly(&stored.plain) => {
            Err(format!("the spreadsheet rounded it to the number `{shown}`"))
        }
        // What a date shows may be read in two ways, and what it holds only in one.
        _ if stored.is_date
            || stored.is_rounded
            || (!is_value(shown) && is_value(&stored.plain)) =>
        {
            Ok(&stored.plain)
        }
        _ => Ok(shown),
    }
}

/// PICT writes quotes as they are, so where values hold one, the reading that knows more cells wins.
fn delimited_table(
    source: &Source,
    model: &Model,
    names: &ColumnNames,
) -> Result<Option<Table>, ReadError> {
    let quoted = delimited::read_table(source, |cells| names.score(cells));
    let has_quote = |value: &Value| {
        value.name().contains('"')
            || value
                .expansions
                .iter()
                .any(|own| matches!(own, Expansion::Text(text) if text.contains('"')))
    };
    let could_differ = model.values().any(|(.., value)| has_quote(value));
    let Some(unquoted) = could_differ
        .then(|| delimited::read_unquoted_table(source, |cells| names.score(cells)))
        .flatten()
    else {
        return quoted;
    };
    let known_cells = |table: &Table| -> usize {
        let count = |(position, column)| {
            let Some(Column::Param(param)) = column else { return 0 };
            let reader = CellReader::new(model.parameter(param));
            table
                .rows
                .iter()
                .filter(|row| {
                    row.cells.get(position).is_some_and(|cell: &String| reader.knows(cell))
                })
                .count()
        };
        names.identify(&table.header.cells).into_iter().enumerate().map(count).sum()
    };
    match quoted {
        Ok(Some(table)) if known_cells(&table) > known_cells(&unquoted) => Ok(Some(table)),
        _ => Ok(Some(unquoted)),
    }
}
