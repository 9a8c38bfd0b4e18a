//! A table → one whose columns are known and whose cells use the names that the model has now.
//! Suites and results both start here.

use rustc_hash::{FxHashMap, FxHashSet};
use tcsat_model::{Model, Parameter};

use super::cells::CellReader;
use super::change::Change;
use super::columns::{Column, ColumnNames, Purpose};
use super::configuration;
use super::extra::ExtraColumn;
use super::formula::unescaped;
use super::plan::Own;
use super::renames::{Renames, behaviours_of};
use crate::headings::LOG_HEADING;
use crate::table::workbook::Stored;
use crate::table::{Record, Table, TableOptions, Wanted};
use crate::{Body, Input, ReadError, Remedy, Source, TextEncoding, phrase};

#[derive(Clone, Debug, Default)]
pub struct SuiteOptions {
    /// The encoding of a file that is not UTF-8.
    pub encoding: Option<TextEncoding>,
    pub table: TableOptions,
    pub renames: Renames,
}

pub struct Grid {
    pub table: Table,
    /// What each column of the table holds, if the model knows it.
    pub columns: Vec<Option<Column>>,
    /// Those of the model's columns that come under a heading such as `Actual Fee`.
    pub observed: FxHashSet<Column>,
}

impl Grid {
    pub fn read(
        input: &Input,
        model: &Model,
        options: &SuiteOptions,
        purpose: Purpose,
    ) -> Result<Self, ReadError> {
        let names = ColumnNames::new(model, &options.renames, purpose);
        let wanted = Wanted::Named(&names);
        let table = match &input.body {
            Body::Text(_) => {
                return Self::parse(&input.source(None)?, model, &options.renames, purpose);
            }
            Body::Bytes(bytes) if !configuration::names_configuration(&input.name) => {
                Table::of_bytes(
                    &input.name,
                    bytes.clone(),
                    options.encoding,
                    &options.table,
                    wanted,
                )?
            }
            Body::Bytes(_) | Body::Files(_) => configuration::read(input, model, options.encoding)?,
        };
        Self::new(table, &names)
    }

    pub fn parse(
        source: &Source,
        model: &Model,
        renames: &Renames,
        purpose: Purpose,
    ) -> Result<Self, ReadError> {
        let names = ColumnNames::new(model, renames, purpose);
        let table =
            Table::of_text(source.clone(), &TableOptions::as_written(), Wanted::Named(&names))?;
        Self::new(table, &names)
    }

    pub fn new(table: Table, names: &ColumnNames) -> Result<Self, ReadError> {
        let model = names.model;
        let mut grid = Self { table, columns: Vec::new(), observed: FxHashSet::default() };
        grid.drop_padding(model);
        grid.identify_columns(names)?;
        // A run escapes every formula, so in its results there is no doubt about a `'`.
        if grid.table.header.cells.iter().any(|heading| heading == LOG_HEADING) {
            for cell in grid.table.rows.iter_mut().flat_map(|row| &mut row.cells) {
                cell.drain(..cell.len() - unescaped(cell).len());
            }
        }
        // One pass along the rows is far quicker than one down each column, and few tables need those.
        let needs_respelling =
            !names.renames.renamed.is_empty() || grid.table.rows.iter().any(hides_text);
        for (position, column) in grid.columns.clone().into_iter().enumerate() {
            match column {
                Some(_) if !needs_respelling => {}
                Some(Column::Param(param)) => {
                    grid.respell(position, model.parameter(param), names)?
                }
                Some(Column::Output(output) | Column::Expected(output)) => {
                    grid.respell(position, &behaviours_of(model, output), names)?;
                }
                None => grid.rename_in_changes(position, names),
            }
        }
        Ok(grid)
    }

    /// A blank row is padding, except in the rare model where a whole test can look like that.
    fn drop_padding(&mut self, model: &Model) {
        let can_be_blank = |(parameter, skips): (&Parameter, Vec<_>)| {
            !skips.is_empty() || parameter.values.iter().any(|value| value.name().trim().is_empty())
        };
        if !self.table.is_bare && !model.parameters.iter().zip(model.skip_rules()).all(can_be_blank)
        {
            self.table.rows.retain(|row| !row.is_blank());
        }
    }

    fn identify_columns(&mut self, names: &ColumnNames) -> Result<(), ReadError> {
        for heading in &mut self.table.header.cells {
            let is_other_name = names.current(heading) != heading
                || names.model.column_names().any(|name| name == heading);
            if let Some(new) =
                names.renames.new_observed_heading(heading).filter(|_| !is_other_name)
            {
                *heading = new;
            }
        }
        let header = &self.table.header;
        let named = names.identify(&header.cells);
        let observed: Vec<Option<Column>> = (header.cells.iter().zip(&named))
            .map(|(heading, named)| names.observed(heading).filter(|_| named.is_none()))
            .collect();
        self.observed = observed.iter().flatten().copied().collect();
        // Beside `Actual Fee`, the column `Fee` is what was planned.
        let meaning = |(named, observed): (&Option<Column>, Option<Column>)| match *named {
            Some(column) if !self.observed.contains(&column) => Some(column),
            Some(Column::Output(output)) => Some(Column::Expected(output)),
            _ => observed,
        };
        self.columns = named.iter().zip(observed).map(meaning).collect();
        let mut seen = FxHashSet::default();
        for (column, heading) in self.columns.iter().zip(&header.cells) {
            let heading = names.current(heading);
            if column.is_some_and(|column| !seen.insert(column)) {
                let error = self.table.error(header, format!("two columns are headed `{heading}`"));
                return Err(error.help("remove or rename one"));
            }
        }
        let headings = self.table.header.cells.iter_mut();
        for ((heading, named), column) in headings.zip(named).zip(&self.columns) {
            let prefix = if named.is_some() && column.is_none() { "Expected " } else { "" };
            *heading = format!("{prefix}{}", names.current(heading));
        }
        Ok(())
    }

    /// Follows renames, and looks behind a workbook's cell where what it shows is not what it means.
    fn respell(
        &mut self,
        position: usize,
        parameter: &Parameter,
        names: &ColumnNames,
    ) -> Result<(), ReadError> {
        let reader = CellReader::new(parameter);
        let is_input = matches!(self.columns[position], Some(Column::Param(_)));
        self.refuse_merging(position, parameter, &reader, names.renames)?;
        for index in 0..self.table.rows.len() {
            let row = &self.table.rows[index];
            let cell = row.cells[position].as_str();
            let is_escaped = cell != unescaped(cell)
                && !reader.has_exactly(cell)
                && reader.has_exactly(unescaped(cell));
            let text = if let Some(new) = names.renames.new_value(&parameter.name, &reader, cell) {
                new
            } else if let Some(stored) = row.stored.get(&position) {
                let is_to_be_entered = is_input && names.purpose == Purpose::Suite;
                behind(cell, stored, &reader, is_to_be_entered, is_input).map_err(|cause| {
                    let name = &parameter.name;
                    let message = format!("the cell of `{name}` has lost its text: {cause}");
                    self.table.error(row, message).help(
                        "format the column as text and type the value again, or have tcsat write \
                         the workbook",
                    )
                })?
            } else if is_escaped {
                unescaped(cell)
            } else {
                continue;
            };
            self.table.rows[index].cells[position] = text.to_owned();
        }
        Ok(())
    }

    /// Fails where a rename would give two values of the column one name.
    fn refuse_merging(
        &self,
        position: usize,
        parameter: &Parameter,
        reader: &CellReader,
        renames: &Renames,
    ) -> Result<(), ReadError> {
        if renames.renamed.is_empty() {
            return Ok(());
        }
        // For each text of the model, the first cell that comes to it, and whether that is renamed.
        let mut sources: FxHashMap<String, (&str, bool)> = FxHashMap::default();
        for row in &self.table.rows {
            let cell = row.cell(position).trim_start_matches('~');
            let new = renames.new_value(&parameter.name, reader, &row.cells[position]);
            let Ok(entry) = reader.read(new.unwrap_or(&row.cells[position])) else { continue };
            let Some(text) = entry.text(parameter) else { continue };
            let (other, is_other_renamed) =
                *sources.entry(text.to_owned()).or_insert((cell, new.is_some()));
            if other != cell && (is_other_renamed || new.is_some()) {
                let name = &parameter.name;
                let message = format!(
                    "the rename would merge `{other}` and `{cell}` of `{name}`, and both are in use"
                );
                return Err(self.table.error(row, message).advise(phrase![
                    "a value that is gone is ",
                    Remedy::Removed(Vec::new()),
                    ", and its tests become new ones; a mere slip is mended in its cell"
                ]));
            }
        }
        Ok(())
    }

    /// In a column `Change`, follows renames and forgets the columns that the model has dropped.
    fn rename_in_changes(&mut self, position: usize, names: &ColumnNames) {
        let headings = &self.table.header.cells;
        if !Own::Change.is_headed(&headings[position]) {
            return;
        }
        let is_dropped = |name: &str| {
            names.model.column_names().all(|current| current != name)
                && headings.iter().any(|heading| heading.trim() == name)
        };
        for cell in self.table.rows.iter_mut().map(|row| &mut row.cells[position]) {
            if let Some(change) = Change::parse(cell) {
                let current = |name: &str| {
                    Some(names.current(name)).filter(|name| !is_dropped(name)).map(str::to_owned)
                };
                *cell = change.with_names(current).to_string();
            }
        }
    }

    /// Takes the cells out of the table.
    pub fn take_column(&mut self, position: usize) -> Vec<String> {
        self.table.rows.iter_mut().map(|row| std::mem::take(&mut row.cells[position])).collect()
    }

    /// Takes out the columns that the model does not know, unless they are wholly empty.
    pub fn take_extra_columns(&mut self) -> Vec<ExtraColumn> {
        let first_of_model = self.columns.iter().position(Option::is_some).unwrap_or(usize::MAX);
        let positions: Vec<usize> =
            (0..self.columns.len()).filter(|&position| self.columns[position].is_none()).collect();
        let column = |position: usize| ExtraColumn {
            name: self.table.header.cells[position].clone(),
            leads: position < first_of_model,
            cells: self.take_column(position),
        };
        let columns = positions.into_iter().map(column);
        columns
            .filter(|column| !column.name.trim().is_empty() || column.filled().next().is_some())
            .collect()
    }
}

/// Whether a cell of the row may stand for another text than it shows.
fn hides_text(row: &Record) -> bool {
    !row.stored.is_empty() || row.cells.iter().any(|cell| cell.starts_with('\''))
}

/// The text that stands for a workbook's cell, or else why there is none.
fn behind<'c>(
    shown: &'c str,
    stored: &'c Stored,
    reader: &CellReader,
    is_to_be_entered: bool,
    is_input: bool,
) -> Result<&'c str, String> {
    let held = stored.plain.as_str();
    if let Some(formula) = stored.formula.as_ref().filter(|formula| reader.has_exactly(formula)) {
        return Err(format!("the spreadsheet ran `{formula}` as a formula, and shows `{shown}`"));
    }
    // A tester enters what the suite shows. Anywhere else, a number that only looks right is not.
    let is_held_meant = stored.is_partly_hidden && (!is_to_be_entered || reader.knows(held));
    if is_held_meant && !stored.is_rounded {
        Ok(held)
    } else if reader.has_exactly(shown) {
        Ok(shown)
    } else if stored.is_rounded && !reader.has_exactly(held) {
        Err(format!("the spreadsheet rounded it to the number `{shown}`"))
    } else if stored.is_date || stored.is_rounded {
        // What a date shows may be read in two ways, and what it holds only in one.
        Ok(held)
    } else if !reader.knows(shown) && (reader.knows(held) || !is_input) {
        Ok(held)
    } else {
        Ok(shown)
    }
}
