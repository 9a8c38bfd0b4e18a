//! A table whose names stand in a column, turned so that they are on top.

use super::sample::announces_names;
use super::{MOST_CELLS, Record, Table, Wanted};
use crate::headings::{Role, holds_notes, role};
use crate::pattern::is_series;
use crate::{ReadError, Source, loose, quota};

/// In a decision table, the rows below such a label hold what is expected.
const LABELS_OF_ACTIONS: [&str; 6] =
    ["action", "actions", "expected", "outputs", "results", "then"];

/// Each column after that of the names becomes a row.
pub fn table(
    source: Source,
    mut rows: Vec<Record>,
    names_column: usize,
    wanted: Wanted,
) -> Result<Table, ReadError> {
    rows.retain(|row| !row.is_blank());
    let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    if names_column >= width {
        return Err(source.file_error(format!("there is no column {}", names_column + 1)));
    }
    quota::within(width as u128 * rows.len() as u128, MOST_CELLS, "cells")
        .map_err(|message| source.file_error(message))?;
    for row in &mut rows {
        row.cells.resize(width, String::new());
    }

    clear_notes(&mut rows, names_column);
    match wanted {
        Wanted::Values if labels_values(&rows[0], names_column) => {
            rows.remove(0);
        }
        Wanted::Values => {}
        Wanted::Tests | Wanted::Named(_) => name_row_of_ids(&mut rows[0], names_column, wanted),
    }
    if matches!(wanted, Wanted::Tests) {
        mark_actions(&mut rows, names_column);
    }

    let mut records = transposed(rows, names_column..width);
    let header = records.remove(0);
    records.retain(|record| !record.is_blank());
    Ok(Table::new(source, header, records))
}

/// Empties each column that is headed as notes, because it is no test and no value.
fn clear_notes(rows: &mut [Record], names_column: usize) {
    for column in names_column + 1..rows[0].cells.len() {
        if holds_notes(rows[0].cell(column)) {
            for row in rows.iter_mut() {
                row.cells[column].clear();
            }
        }
    }
}

/// Whether the cell above the names heads them, and is not itself the name of a parameter.
fn is_label(corner: &str) -> bool {
    corner.is_empty() || announces_names(corner) || role(corner) == Role::Id
}

/// Whether the first row of a model only labels its columns, as `Parameter`, `Value 1` does.
fn labels_values(first: &Record, names_column: usize) -> bool {
    is_label(first.cell(names_column)) || loose(first.cell(names_column + 1)).starts_with("value")
}

/// Calls the first row of a suite `ID` where it labels the tests under another name, or none.
fn name_row_of_ids(first: &mut Record, names_column: usize, wanted: Wanted) {
    let corner = first.cell(names_column);
    let is_named = matches!(wanted, Wanted::Named(names) if names.score(&[corner.to_owned()]) > 0);
    if is_named || role(corner) == Role::Id {
        return;
    }
    if is_label(corner) || count_from_one(&first.cells[names_column + 1..]) {
        "ID".clone_into(&mut first.cells[names_column]);
    }
}

/// Whether the cells are like `R1`, `R2` and `R3`, in that order.
fn count_from_one(cells: &[String]) -> bool {
    let labels = cells.iter().map(|cell| cell.trim()).filter(|label| !label.is_empty());
    let ends_in = |(label, number): (&str, usize)| {
        label.trim_start_matches(|c: char| !matches!(c, '1'..='9')) == number.to_string()
    };
    is_series(labels.clone()) && labels.zip(1..).all(ends_in)
}

/// Makes a record of each of these columns, which every row has.
fn transposed(rows: Vec<Record>, columns: std::ops::Range<usize>) -> Vec<Record> {
    let mut records = vec![Record::default(); columns.len()];
    for (position, mut row) in rows.into_iter().enumerate() {
        for (record, column) in records.iter_mut().zip(columns.clone()) {
            record.cells.push(std::mem::take(&mut row.cells[column]));
            if let Some(stored) = row.stored.remove(&column) {
                record.stored.insert(position, stored);
            }
        }
    }
    records
}

/// Puts `Expected` before the names of a decision table's actions.
fn mark_actions(rows: &mut [Record], names_column: usize) {
    let begins_actions = |row: &Record| {
        let is_label =
            |column: usize| LABELS_OF_ACTIONS.contains(&loose(row.cell(column)).as_str());
        (0..names_column).any(is_label) || is_label(names_column) && row.filled().count() == 1
    };
    let first_action = rows.iter().position(begins_actions).unwrap_or(rows.len());
    for row in rows[first_action..].iter_mut().filter(|row| row.filled().count() > 1) {
        let name = row.cell(names_column);
        if !name.is_empty() && role(name) == Role::Other {
            row.cells[names_column] = format!("Expected {name}");
        }
    }
}
