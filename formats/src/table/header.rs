//! Finding where a table has its names: in a row, in a column, or nowhere.

use std::cmp::Reverse;

use super::sample::Sample;
use super::{Names, Record, Table, TableOptions, Wanted, groups, turned};
use crate::format::SuiteFormat;
use crate::pattern::are_names;
use crate::{Phrase, ReadError, Remedy, Source, phrase};

/// A header is looked for in this many rows from the top, and this many columns from the left.
pub const SEARCHED_ROWS: usize = 30;
const SEARCHED_COLUMNS: usize = 3;
/// A table whose names are in a column may have this many rows besides those of the model.
const SPARE_ROWS: usize = 60;

/// Where a table has its names. Rows and columns are counted from 0.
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

/// A row or a column that may hold the names.
#[derive(Clone, Copy, Default)]
pub struct Candidate {
    pub position: usize,
    score: usize,
}

/// The first of the highest scores.
fn best(scores: impl Iterator<Item = usize>) -> Candidate {
    let candidates = scores.enumerate().map(|(position, score)| Candidate { position, score });
    candidates.min_by_key(|candidate| Reverse(candidate.score)).unwrap_or_default()
}

/// The early row that looks most like the header.
pub fn best_row(rows: &[Record], names: &dyn Names) -> Candidate {
    best(rows.iter().take(SEARCHED_ROWS).map(|row| names.score(&row.cells)))
}

/// How well these rows show the names, whether in a row or in a column. With 0, they do not.
pub fn best_score(rows: &[Record], names: &dyn Names) -> usize {
    best_row(rows, names).score.max(best_column(rows, names).score)
}

/// The early column that looks most like the names. One that repeats a name holds values, and
/// scores 0.
fn best_column(rows: &[Record], names: &dyn Names) -> Candidate {
    let most_rows = names.in_order().len() + SPARE_ROWS;
    let score = |column: usize| {
        let cells = || rows.iter().take(most_rows).map(move |row| row.cell(column));
        let has_tests = rows.iter().take(most_rows).any(|row| !row.cell(column + 1).is_empty());
        if !has_tests || !are_names(cells().filter(|cell| !cell.is_empty())) {
            return 0;
        }
        names.score(&cells().map(str::to_owned).collect::<Vec<_>>())
    };
    best((0..SEARCHED_COLUMNS).map(score))
}

pub fn find(
    source: &Source,
    rows: &[Record],
    options: &TableOptions,
    wanted: Wanted,
) -> Result<Place, ReadError> {
    let below_title = first_row_below_a_title(rows);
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

/// The first row that has several cells, or else the first that has any.
fn first_row_below_a_title(rows: &[Record]) -> usize {
    let is_filled = |row: &Record| !row.is_blank() && !row.cell(0).starts_with("sep=");
    let first_filled = rows.iter().position(is_filled).unwrap_or(0);
    let top = rows.iter().position(|row| row.filled().count() > 1).unwrap_or(first_filled);
    if top == 0 {
        return top;
    }
    // With a blank corner, the header of two columns has one name.
    let above = &rows[top - 1];
    let has_blank_corner = above.cell(0).is_empty() && !above.cell(1).is_empty();
    let has_two_columns = rows[top].filled().eq([rows[top].cell(0), rows[top].cell(1)]);
    if has_blank_corner && has_two_columns { top - 1 } else { top }
}

fn find_names(
    source: &Source,
    rows: &[Record],
    top: usize,
    options: &TableOptions,
    names: &dyn Names,
) -> Result<Place, ReadError> {
    let Candidate { position: row, score: row_score } = best_row(rows, names);
    let Candidate { position: column, score: column_score } = best_column(rows, names);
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
        let title: Vec<Record> = rows.drain(..top).filter(|row| !row.is_blank()).collect();
        let table = match self {
            Self::Row(_) => {
                let mut header = rows.remove(0);
                if let Some(above) = title.last() {
                    groups::label_headings(&mut header, above, wanted);
                }
                Table { format, ..Table::new(source, header, rows) }
            }
            Self::Column { column, .. } => turned::table(source, rows, column, wanted)?,
            Self::Nowhere { .. } => {
                let header = Record::new(0, names_for(&source, &rows, wanted)?);
                Table::new(source, header, rows)
            }
        };
        Ok(Table { title, ..table })
    }
}

/// A table without a header has the model's columns in order, or else `Column 1`, `Column 2` and so on.
fn names_for(source: &Source, rows: &[Record], wanted: Wanted) -> Result<Vec<String>, ReadError> {
    let filled_width = |row: &Record| {
        row.cells.iter().rposition(|cell| !cell.trim().is_empty()).map(|last| last + 1)
    };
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
