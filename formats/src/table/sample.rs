//! The signs that the first row of a table is not its header.

use super::Record;
use crate::headings::{holds_notes, words};
use crate::pattern::{are_names, is_quantity, is_series, pattern};

/// The shape of a table is judged by this many of its rows, and of its columns.
const SIZE: usize = 60;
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

/// These end the names of parameters far more often than they end values.
const USUAL_NAMES: &str = "age amount browser category channel color colour country currency \
                           database device format language level locale method mode network os \
                           password payment plan platform protocol quantity region resolution role \
                           screen shipping size speed status system theme type username version";

fn is_usual_name(cell: &str) -> bool {
    words(cell).last().is_some_and(|last| USUAL_NAMES.split_whitespace().any(|name| name == last))
}

/// Whether a heading such as `Parameter name` announces the names of parameters.
pub fn announces_names(heading: &str) -> bool {
    let mut words = words(heading);
    words.retain(|word| word != "name");
    matches!(&words[..], [word] if WORDS_FOR_NAMES.contains(&word.as_str()))
}

/// The row that seems to be the header, and some of those below it.
pub struct Sample<'r> {
    first: &'r Record,
    body: Vec<&'r Record>,
    /// The first column that holds something.
    pub left: usize,
    /// The column after the last that is looked at.
    right: usize,
}

impl<'r> Sample<'r> {
    /// There is at least one row.
    pub fn new(rows: &'r [Record]) -> Self {
        let first = &rows[0];
        let repeats_first = |row: &Record| first.filled().count() > 1 && row.cells == first.cells;
        let body = rows[1..].iter().filter(|row| !row.is_blank() && !repeats_first(row));
        let mut sample = Self { first, body: body.take(SIZE).collect(), left: 0, right: 0 };
        let width = sample.rows().map(|row| row.cells.len()).max().unwrap_or(0);
        let is_filled = |&column: &usize| sample.rows().any(|row| !row.cell(column).is_empty());
        let left = (0..width).find(is_filled).unwrap_or(0);
        let right = (left..width.min(left + SIZE)).rfind(is_filled).map_or(left, |last| last + 1);
        sample.left = left;
        sample.right = right;
        sample
    }

    fn rows(&self) -> impl Iterator<Item = &'r Record> + Clone {
        [self.first].into_iter().chain(self.body.iter().copied())
    }

    /// The filled cells below the first row.
    fn below(&self, column: usize) -> impl Iterator<Item = &'r str> + Clone {
        self.body.iter().map(move |row| row.cell(column)).filter(|cell| !cell.is_empty())
    }

    fn has_names_in(&self, column: usize) -> bool {
        let cells = self.below(column);
        let is_numbering = is_series(cells.clone()) && !announces_names(self.first.cell(column));
        cells.clone().next().is_some() && are_names(cells) && !is_numbering
    }

    /// The column of names just before a series of headings such as `R1`, `R2`, `R3`.
    fn column_before_a_series(&self) -> Option<usize> {
        (self.left..self.left + 3).find(|&column| {
            let headings = (column + 1..self.right).map(|later| self.first.cell(later));
            let headings = headings.filter(|heading| !heading.is_empty() && !holds_notes(heading));
            // The further right it begins, the likelier it is that these are just some parameters.
            headings.clone().count() > column - self.left + 1
                && is_series(headings)
                && pattern(self.first.cell(column)) != pattern(self.first.cell(column + 1))
                && self.has_names_in(column)
        })
    }

    /// Whether the first row is like `Parameter`, `Value 1`, `Value 2`, which leaves no doubt.
    pub fn lists_parameters(&self) -> bool {
        announces_names(self.first.cell(self.left))
            && self.column_before_a_series() == Some(self.left)
    }

    /// Whether a good part of the first row looks like what stands below it.
    pub fn begins_with_a_test(&self) -> bool {
        let is_like_its_column = |&column: &usize| {
            let cell = self.first.cell(column);
            let cell_pattern = pattern(cell);
            self.below(column).any(|other| pattern(other) == cell_pattern)
                || is_quantity(cell) && self.below(column).any(is_quantity)
        };
        let alike = (self.left..self.right).filter(is_like_its_column).count();
        alike > 0 && 3 * alike >= self.right - self.left && self.column_before_a_series().is_none()
    }

    /// The line of the first full row of names, where the rows above it are more like a title.
    pub fn line_below_a_title(&self) -> Option<usize> {
        let is_no_name = |cell: &&str| is_quantity(cell) || cell.ends_with(':');
        let width = |row: &Record| row.filled().count();
        let full_width = self.rows().map(width).max()?;
        let is_sparse = |row: &Record| width(row) < full_width && 2 * width(row) <= full_width + 1;
        let position = self.body.iter().position(|row| !is_sparse(row))?;
        let header = self.body[position];
        let below = &self.body[position + 1..];

        let is_mixed =
            (1..width(self.first)).contains(&self.first.filled().filter(is_no_name).count());
        // A row of groups, such as `Inputs` above three columns, has gaps or repeats itself.
        let has_groups = position == 0 && self.first.cells != header.cells && {
            let mut columns = self.left + 1..self.right;
            columns
                .any(|column| ["", self.first.cell(column - 1)].contains(&self.first.cell(column)))
        };
        let recurs = |column: usize| {
            let cell = header.cell(column);
            !cell.is_empty() && below.iter().any(|row| pattern(row.cell(column)) == pattern(cell))
        };
        let is_header = are_names(header.filled())
            && !header.filled().any(|cell| is_no_name(&cell))
            && !(self.left..self.right).any(recurs)
            && width(header) >= width(self.first);
        let is_title = is_mixed || has_groups || is_sparse(self.first);
        (is_title && is_header && !below.is_empty()).then_some(header.line)
    }

    /// The column that may hold the names, where what belongs together seems to stand in rows.
    pub fn column_of_names(&self, holds_values: bool) -> Option<usize> {
        let corner = self.first.cell(self.left);
        let runs_sideways = || {
            corner.is_empty()
                || announces_names(corner)
                || self.has_usual_names_at_the_left()
                || self.has_numbers_by_row()
                || if holds_values { self.has_gaps_in_columns() } else { self.repeats_by_row() }
        };
        let has_names = self.right > self.left + 1 && self.has_names_in(self.left);
        self.column_before_a_series().or((has_names && runs_sideways()).then_some(self.left))
    }

    fn has_usual_names_at_the_left(&self) -> bool {
        let at_the_left = self.below(self.left).filter(|cell| is_usual_name(cell)).count();
        let on_top = self.first.filled().skip(1).filter(|cell| is_usual_name(cell)).count();
        on_top == 0 && 2 * at_the_left >= self.below(self.left).count()
    }

    /// Whether some rows hold only numbers and the others none, so that every column is mixed.
    fn has_numbers_by_row(&self) -> bool {
        let mut number_rows = 0;
        let mut text_rows = 0;
        for row in &self.body {
            let values = row.filled().skip(1);
            let has_invalid_value = row.filled().any(|cell| cell.starts_with('~'));
            match (values.clone().filter(|cell| is_quantity(cell)).count(), values.count()) {
                (0, _) => text_rows += usize::from(!has_invalid_value),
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
        let columns = || self.left..self.right;
        let column_has_gap = |column| has_gap(self.rows().map(|row| row.cell(column)).collect());
        let row_has_gap =
            |row: &Record| has_gap(columns().map(|column| row.cell(column)).collect());
        self.body.len() > 1 && columns().any(column_has_gap) && !self.rows().any(row_has_gap)
    }

    /// Whether cells recur along the rows far more than down the columns. Values recur in a suite.
    fn repeats_by_row(&self) -> bool {
        let mut cells = 0;
        let mut in_row = 0;
        let mut in_column = 0;
        for row in self.rows() {
            for column in (self.left + 1..self.right).filter(|&column| !row.cell(column).is_empty())
            {
                let cell = row.cell(column);
                let twins_in_row = row.filled().take(SIZE).filter(|other| *other == cell);
                let twins_in_column = self.rows().filter(|other| other.cell(column) == cell);
                cells += 1;
                in_row += usize::from(twins_in_row.count() > 1);
                in_column += usize::from(twins_in_column.count() > 1);
            }
        }
        in_row > 2 * in_column && 2 * in_row >= cells
    }
}
