//! Finding where a table has its names: in a row, in a column, or nowhere.

use super::pattern::{are_names, is_series};
use super::sample::{Sample, announces_names};
use super::{Names, Record, Table, TableOptions, Wanted};
use crate::suite::SuiteFormat;
use crate::suite::headings::{Role, holds_notes, role};
use crate::{Phrase, ReadError, Remedy, Source, loose, phrase, quota};

/// A header is looked for in this many rows from the top, and this many columns from the left.
pub const SEARCHED_ROWS: usize = 30;
const SEARCHED_COLUMNS: usize = 3;
/// A table whose names are in a column may have this many rows besides those of the model.
const SPARE_ROWS: usize = 60;
/// In a decision table, the rows below such a label hold what is expected.
const LABELS_OF_ACTIONS: [&str; 6] =
    ["action", "actions", "expected", "outputs", "results", "then"];

/// Rows and columns are counted from 0 here.
#[derive(Clone, Copy)]
pub enum Place {
    Row(usize),
    /// The table begins at the row `top`.
    Column {
        top: usize,
        column: usize,
    },
    /// The tests begin at the row `top`.
    Nowhere {
        top: usize,
    },
}

/// The best score of an early row, with the position of the first row that has it.
pub fn best_row(rows: &[Record], score: impl Fn(&[String]) -> usize) -> (usize, usize) {
    let scores = rows.iter().take(SEARCHED_ROWS).map(|row| score(&row.cells)).zip(0..);
    scores.min_by_key(|&(points, _)| std::cmp::Reverse(points)).unwrap_or_default()
}

/// The same for the early columns. One that repeats a name holds values, and scores 0.
pub fn best_column(rows: &[Record], names: &dyn Names) -> (usize, usize) {
    let most_rows = names.in_order().len() + SPARE_ROWS;
    let score = |column: usize| {
        let cells = || rows.iter().take(most_rows).map(move |row| row.cell(column));
        let has_tests = rows.iter().take(most_rows).any(|row| !row.cell(column + 1).is_empty());
        if !has_tests || !are_names(cells().filter(|cell| !cell.is_empty())) {
            return 0;
        }
        names.score(&cells().map(str::to_owned).collect::<Vec<_>>())
    };
    let scores = (0..SEARCHED_COLUMNS).map(score).zip(0..);
    scores.min_by_key(|&(points, _)| std::cmp::Reverse(points)).unwrap_or_default()
}

pub fn find(
    source: &Source,
    rows: &[Record],
    options: &TableOptions,
    wanted: Wanted,
) -> Result<Place, ReadError> {
    let is_filled = |row: &Record| !row.is_blank() && !row.cell(0).starts_with("sep=");
    let first_filled = rows.iter().position(is_filled).unwrap_or(0);
    let below_title = rows.iter().position(|row| row.filled().count() > 1).unwrap_or(first_filled);
    // With a blank corner, the header of two columns has one name.
    let has_blank_corner = |&above: &usize| {
        let (header, first) = (&rows[above], &rows[below_title]);
        header.cell(0).is_empty()
            && !header.cell(1).is_empty()
            && first.filled().eq([first.cell(0), first.cell(1)])
    };
    let below_title = below_title.checked_sub(1).filter(has_blank_corner).unwrap_or(below_title);
    if let Wanted::Named(names) = wanted {
        return find_names(source, rows, below_title, options, names);
    }
    let named_row = options.header_row.map(|line| rows.partition_point(|row| row.line < line));
    let top = named_row.unwrap_or(below_title);
    if rows[top..].iter().all(Record::is_blank) {
        let help = "a table begins with a row that names its columns";
        return Err(source.file_error("there is no header").help(help));
    }
    if options.has_no_header && matches!(wanted, Wanted::Tests) {
        Ok(Place::Nowhere { top })
    } else if let Some(column) = options.header_column {
        Ok(Place::Column { top, column: column.saturating_sub(1) })
    } else if named_row.is_some() {
        Ok(Place::Row(top))
    } else {
        guess(source, rows, top, wanted)
    }
}

fn find_names(
    source: &Source,
    rows: &[Record],
    top: usize,
    options: &TableOptions,
    names: &dyn Names,
) -> Result<Place, ReadError> {
    let (row_score, row) = best_row(rows, |cells| names.score(cells));
    let (column_score, column) = best_column(rows, names);
    // A parameter's values may be the names of other parameters.
    let row_has_values = || {
        let below: Vec<&Record> = rows[row + 1..].iter().take(SEARCHED_ROWS).collect();
        names.known_cells(&rows[row].cells, &below).get(column).is_some_and(|&count| count > 0)
    };
    if column_score > row_score && !row_has_values() {
        Ok(Place::Column { top, column })
    } else if row_score > 0 {
        Ok(Place::Row(row))
    } else if options.has_no_header {
        Ok(Place::Nowhere { top })
    } else {
        let first_names: Vec<String> = names.in_order().into_iter().take(3).collect();
        Err(source.line_error(1, "no row names the model's parameters").advise(phrase![
            format!("begin with a header such as `{}`; ", first_names.join(",")),
            "if the table has no header, and its columns are in the model's order, pass ",
            Remedy::NoHeader
        ]))
    }
}

/// The row at `top` is the header, unless something speaks against that.
fn guess(source: &Source, rows: &[Record], top: usize, wanted: Wanted) -> Result<Place, ReadError> {
    let sample = Sample::new(&rows[top..]);
    let holds_values = matches!(wanted, Wanted::Values);
    let line = rows[top].line;
    let doubt = |message: &str, help: Phrase| Err(source.line_error(line, message).advise(help));
    let header_row = |row: usize| Remedy::HeaderRow(Some(row));

    if holds_values && sample.lists_parameters() {
        Ok(Place::Column { top, column: sample.left })
    } else if !holds_values && sample.begins_with_a_test() {
        doubt(
            "this row looks like a test, so the table may have no header",
            phrase![
                "if so, pass ",
                Remedy::NoHeader,
                "; if these are the names, ",
                header_row(line)
            ],
        )
    } else {
        let names_column = sample.column_of_names(holds_values).map(|column| column + 1);
        let shape = if holds_values { "parameters in rows" } else { "tests in columns" };
        match (names_column, sample.line_below_a_title()) {
            (None, None) => Ok(Place::Row(top)),
            (None, Some(below)) => doubt(
                "this row could be a title, or the header with the names",
                phrase![
                    "say which row is the header: ",
                    header_row(below),
                    " or ",
                    header_row(line)
                ],
            ),
            (Some(column), below) => {
                let title = below.map(|below| phrase!["; if it is a title, ", header_row(below)]);
                doubt(
                    &format!("column {column} may hold the names, with the {shape}"),
                    phrase![
                        "if so, pass ",
                        Remedy::HeaderColumn(Some(column)),
                        "; if this row holds the names, ",
                        header_row(line),
                        title.unwrap_or_default()
                    ],
                )
            }
        }
    }
}

impl Place {
    /// The table with its names on top, however the file has them.
    pub fn table(
        self,
        source: Source,
        mut rows: Vec<Record>,
        format: Option<SuiteFormat>,
        wanted: Wanted,
    ) -> Result<Table, ReadError> {
        let (Self::Row(top) | Self::Column { top, .. } | Self::Nowhere { top }) = self;
        let title = rows.drain(..top).filter(|row| !row.is_blank()).collect();
        let table = match self {
            Self::Row(_) => Table { format, ..Table::new(source, rows.remove(0), rows) },
            Self::Column { column, .. } => turned(source, rows, column, wanted)?,
            Self::Nowhere { .. } => {
                let header = Record::new(0, names_for(&source, &rows, wanted)?);
                Table::new(source, header, rows)
            }
        };
        Ok(Table { title, ..table })
    }
}

/// Each column after that of the names becomes a row.
fn turned(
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
    quota::within(width as u128 * rows.len() as u128, super::workbook::MOST_CELLS, "cells")
        .map_err(|message| source.file_error(message))?;

    // A column of notes is no test and no value.
    let notes: Vec<usize> =
        (names_column + 1..width).filter(|&at| holds_notes(rows[0].cell(at))).collect();
    for row in &mut rows {
        for &column in &notes {
            if let Some(cell) = row.cells.get_mut(column) {
                cell.clear();
            }
        }
    }

    // The first row may label the columns, and then it is no parameter.
    let corner = rows[0].cell(names_column);
    let is_named = matches!(wanted, Wanted::Named(names) if names.score(&[corner.to_owned()]) > 0);
    let labels = rows[0].cells.iter().skip(names_column + 1).map(|cell| cell.trim());
    let labels = labels.filter(|label| !label.is_empty());
    let numbers_the_columns = is_series(labels.clone())
        && labels.zip(1..).all(|(label, number): (_, usize)| {
            label.trim_start_matches(|c: char| !matches!(c, '1'..='9')) == number.to_string()
        });
    let is_label = corner.is_empty() || announces_names(corner) || role(corner) == Role::Id;
    if matches!(wanted, Wanted::Values) {
        let says_value = loose(rows[0].cell(names_column + 1)).starts_with("value");
        rows.drain(..usize::from(is_label || says_value));
    } else if !is_named && role(corner) != Role::Id && (is_label || numbers_the_columns) {
        rows[0].cells.resize(width, String::new());
        "ID".clone_into(&mut rows[0].cells[names_column]);
    }
    if matches!(wanted, Wanted::Tests) {
        mark_actions(&mut rows, names_column);
    }

    let mut records = vec![Record::default(); width - names_column];
    for (position, mut row) in rows.into_iter().enumerate() {
        row.cells.resize(width, String::new());
        for (column, cell) in row.cells.into_iter().enumerate().skip(names_column) {
            let record = &mut records[column - names_column];
            record.cells.push(cell);
            record.stored.extend(row.stored.remove(&column).map(|stored| (position, stored)));
        }
    }
    let header = records.remove(0);
    records.retain(|record| !record.is_blank());
    Ok(Table::new(source, header, records))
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

/// A table without a header has the model's columns in order, or else `Column 1`, `Column 2` and so on.
fn names_for(source: &Source, rows: &[Record], wanted: Wanted) -> Result<Vec<String>, ReadError> {
    let filled_width =
        |row: &Record| row.cells.iter().rposition(|cell| !cell.trim().is_empty()).map(|at| at + 1);
    let width = rows.iter().filter_map(filled_width).max().unwrap_or(0);
    let numbered: Vec<String> = (1..=width).map(|number| format!("Column {number}")).collect();
    let Wanted::Named(names) = wanted else { return Ok(numbered) };
    if names.score(&numbered) > 0 {
        return Ok(numbered);
    }
    let mut in_order = names.in_order();
    if width > in_order.len() {
        let message = format!("there are {width} columns, and the model has {}", in_order.len());
        return Err(source.file_error(message).help("give the table a header"));
    }
    in_order.truncate(width);
    Ok(in_order)
}
