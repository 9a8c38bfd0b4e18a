//! Finding where a table has its names: in a row, in a column, or nowhere.

use super::pattern::{are_names, is_quantity, is_series, pattern};
use super::{Names, Record, Table, TableOptions, Wanted};
use crate::suite::SuiteFormat;
use crate::suite::headings::{Role, role, words};
use crate::{ReadError, Source, loose, quota};

/// A header is looked for in this many rows from the top, and this many columns from the left.
pub const SEARCHED_ROWS: usize = 30;
const SEARCHED_COLUMNS: usize = 3;
/// The shape of a table is judged by this many of its rows, and of its columns.
const SAMPLE: usize = 60;
/// A heading with one of these words says that the names of parameters stand below it.
const WORDS_FOR_NAMES: [&str; 9] = [
    "parameter",
    "parameters",
    "factor",
    "factors",
    "variable",
    "variables",
    "conditions",
    "inputs",
    "fields",
];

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
    let most_rows = names.in_order().len() + SAMPLE;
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
        let below: Vec<&Record> = rows[row + 1..].iter().take(SAMPLE).collect();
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
        Err(source.line_error(1, "no row names the model's parameters").help(format!(
            "begin with a header such as `{}`; if the table has no header, and its columns are \
             in the model's order, pass `--no-header`",
            first_names.join(",")
        )))
    }
}

/// The row at `top` is the header, unless something speaks against that.
fn guess(source: &Source, rows: &[Record], top: usize, wanted: Wanted) -> Result<Place, ReadError> {
    let first = &rows[top];
    let is_repeated_header = |row: &Record| first.filled().count() > 1 && row.cells == first.cells;
    let body = rows[top + 1..].iter().filter(|row| !row.is_blank() && !is_repeated_header(row));
    let sample = Sample { first, body: body.take(SAMPLE).collect() };
    let holds_values = matches!(wanted, Wanted::Values);
    let line = sample.first.line;
    let doubt = |message: &str, help: String| Err(source.line_error(line, message).help(help));

    if holds_values && sample.lists_parameters() && heads_a_series(sample.first) {
        Ok(Place::Column { top, column: 0 })
    } else if !holds_values && sample.begins_with_a_test() {
        doubt(
            "this row looks like a test, so the table may have no header",
            format!("if so, pass `--no-header`; if these are the names, `--header-row {line}`"),
        )
    } else if sample.runs_sideways(holds_values) {
        let shape = if holds_values { "parameters in rows" } else { "tests in columns" };
        doubt(
            &format!("the first column may hold the names, with the {shape}"),
            format!(
                "if so, pass `--header-column 1`; if this row holds the names, `--header-row {line}`"
            ),
        )
    } else if sample.begins_with_a_title() {
        doubt(
            "this row could be a title, or the header with the names",
            format!(
                "say which row is the header: `--header-row {}` or `--header-row {line}`",
                sample.body[0].line
            ),
        )
    } else {
        Ok(Place::Row(top))
    }
}

/// Whether the row is a label or two, and then a series such as `R1`, `R2`, `R3`.
fn heads_a_series(row: &Record) -> bool {
    let series_from = |start: usize| {
        let cells = row.cells.iter().skip(start).map(|cell| cell.trim());
        let cells = cells.filter(|cell| !cell.is_empty());
        cells.clone().count() > start && is_series(cells)
    };
    pattern(row.cell(0)) != pattern(row.cell(1)) && series_from(1)
        || pattern(row.cell(1)) != pattern(row.cell(2)) && series_from(2)
}

/// Whether a heading such as `Parameter name` announces the names of parameters.
fn announces_names(heading: &str) -> bool {
    let mut words = words(heading);
    words.retain(|word| word != "name");
    matches!(&words[..], [word] if WORDS_FOR_NAMES.contains(&word.as_str()))
}

/// The row that seems to be the header, and some of those below it.
struct Sample<'r> {
    first: &'r Record,
    body: Vec<&'r Record>,
}

impl<'r> Sample<'r> {
    fn width(&self) -> usize {
        self.rows().map(|row| row.cells.len()).max().unwrap_or(0).min(SAMPLE)
    }

    fn rows(&self) -> impl Iterator<Item = &'r Record> + Clone {
        [self.first].into_iter().chain(self.body.iter().copied())
    }

    /// The filled cells below the first row.
    fn below(&self, column: usize) -> impl Iterator<Item = &'r str> + Clone {
        self.body.iter().map(move |row| row.cell(column)).filter(|cell| !cell.is_empty())
    }

    fn has_names_at_the_left(&self) -> bool {
        self.below(0).count() > 0 && are_names(self.below(0)) && !is_series(self.below(0))
    }

    fn lists_parameters(&self) -> bool {
        announces_names(self.first.cell(0)) && self.has_names_at_the_left()
    }

    /// Whether a good part of the first row looks like what stands below it.
    fn begins_with_a_test(&self) -> bool {
        let is_like_its_column = |&column: &usize| {
            let cell = self.first.cell(column);
            let cell_pattern = pattern(cell);
            self.below(column).any(|other| pattern(other) == cell_pattern)
                || is_quantity(cell) && self.below(column).any(is_quantity)
        };
        let alike = (0..self.width()).filter(is_like_its_column).count();
        let is_numbered = heads_a_series(self.first) && self.has_names_at_the_left();
        alike > 0 && 3 * alike >= self.width() && !is_numbered
    }

    /// Whether the first row mixes labels and data, above a row that is all names.
    fn begins_with_a_title(&self) -> bool {
        let [second, _, ..] = self.body[..] else { return false };
        let is_no_name = |cell: &&str| is_quantity(cell) || cell.ends_with(':');
        let width = self.first.filled().count();
        let is_mixed = (1..width).contains(&self.first.filled().filter(is_no_name).count());
        let has_gaps = 2 * width <= second.filled().count() + 1 && width < second.filled().count();
        (is_mixed || has_gaps)
            && second.filled().count() >= width
            && are_names(second.filled())
            && !second.filled().any(|cell| cell.ends_with(':'))
    }

    /// Whether what belongs together seems to stand in rows, each with its name at the left.
    fn runs_sideways(&self, holds_values: bool) -> bool {
        let corner = self.first.cell(0);
        if !self.has_names_at_the_left() || self.width() < 2 {
            return false;
        }
        corner.is_empty()
            || announces_names(corner)
            || heads_a_series(self.first)
            || self.has_numbers_by_row()
            || if holds_values { self.has_gaps_in_columns() } else { self.repeats_by_row() }
    }

    /// Whether some rows hold only numbers and the others none, so that every column is mixed.
    fn has_numbers_by_row(&self) -> bool {
        let (mut number_rows, mut text_rows) = (0, 0);
        for row in &self.body {
            let values = row.filled().skip(1);
            match (values.clone().filter(|cell| is_quantity(cell)).count(), values.count()) {
                (0, _) => text_rows += usize::from(!row.filled().any(|cell| cell.starts_with('~'))),
                (numbers, all) if numbers == all && all > 1 => number_rows += 1,
                _ => return false,
            }
        }
        number_rows > 0 && text_rows >= number_rows
    }

    /// Whether the columns have gaps while the rows have none. A list of values has no gaps.
    fn has_gaps_in_columns(&self) -> bool {
        let has_gap = |cells: Vec<&str>| {
            cells.windows(2).any(|pair| pair[0].is_empty() && !pair[1].is_empty())
        };
        let width = self.width();
        let column_has_gap = |column| has_gap(self.rows().map(|row| row.cell(column)).collect());
        let row_has_gap = |row: &Record| has_gap((0..width).map(|at| row.cell(at)).collect());
        self.body.len() > 1 && (0..width).any(column_has_gap) && !self.rows().any(row_has_gap)
    }

    /// Whether cells recur along the rows far more than down the columns. Values recur in a suite.
    fn repeats_by_row(&self) -> bool {
        let (mut cells, mut in_row, mut in_column) = (0, 0, 0);
        for row in self.rows() {
            for column in (1..self.width()).filter(|&column| !row.cell(column).is_empty()) {
                let cell = row.cell(column);
                let twins_in_row = row.filled().take(SAMPLE).filter(|other| *other == cell);
                let twins_in_column = self.rows().filter(|other| other.cell(column) == cell);
                cells += 1;
                in_row += usize::from(twins_in_row.count() > 1);
                in_column += usize::from(twins_in_column.count() > 1);
            }
        }
        in_row > 2 * in_column && 2 * in_row >= cells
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
        "ID".clone_into(&mut rows[0].cells[names_column]);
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
