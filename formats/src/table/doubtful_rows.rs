//! Rows below the header that may be no tests and no values: totals, units, headings, and
//! a second table.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};
use tcsat_model::{Arithmetic, Number};

use super::{DoubtfulRows, Record, Table, Wanted};
use crate::headings::words;
use crate::pattern::{are_names, is_quantity, is_series, pattern, says_skipped};
use crate::{ReadError, Remedy, loose, phrase};

/// These label a total wherever they stand.
const WORDS_FOR_TOTALS: [&str; 12] = [
    "total",
    "totals",
    "subtotal",
    "summe",
    "zwischensumme",
    "gesamt",
    "totaal",
    "totale",
    "итого",
    "合計",
    "合计",
    "합계",
];
/// These are values as often as not, so they label a total only in the last row.
const WORDS_FOR_LAST_ROWS: [&str; 4] = ["sum", "average", "count", "mean"];
const LONGEST_LABEL: usize = 3;
const UNITS: &str = "% $ € £ usd eur gbp mm cm m km in ft mi mg g kg t lb lbs oz ml l ms s sec min \
                     h hours days weeks months years px dpi kb mb gb tb hz khz mhz ghz v w kw °c °f \
                     km/h mph rpm pcs unit units";
/// In a narrower table, a row with one cell is nothing unusual.
const NARROWEST_WITH_HEADINGS: usize = 3;
const MOST_NAMED_ROWS: usize = 10;

/// Drops the rows that repeat the header, and does with the doubtful ones what the user says.
pub fn settle(
    table: &mut Table,
    answer: Option<DoubtfulRows>,
    wanted: Wanted,
) -> Result<(), ReadError> {
    if !matches!(wanted, Wanted::Values) && table.header.filled().count() > 1 {
        let rows = std::mem::take(&mut table.rows);
        let is_header =
            |row: &Record| row.filled().eq(table.header.filled()) && !is_known(table, row, wanted);
        table.rows = rows.into_iter().filter(|row| !is_header(row)).collect();
    }
    // A table that was copied from a page may still have its fence.
    table.rows.retain(|row| !row.filled().eq(["```"]));
    if answer == Some(DoubtfulRows::Keep) {
        return Ok(());
    }
    let doubts = Search::new(table, wanted).doubts();
    let Some(&(first, kind)) = doubts.first() else { return Ok(()) };
    if answer == Some(DoubtfulRows::Skip) {
        let mut doubtful = doubts.iter().map(|&(position, _)| position).peekable();
        let rows = std::mem::take(&mut table.rows).into_iter().enumerate();
        let kept = rows.filter(|(position, _)| doubtful.next_if_eq(position).is_none());
        table.rows = kept.map(|(_, row)| row).collect();
        table.format = None;
        return Ok(());
    }

    let label = |position: usize| table.rows[position].filled().next().unwrap_or_default();
    let mut message = format!("the row with `{}` looks like {kind}", label(first));
    for &(position, kind) in doubts.iter().skip(1).take(MOST_NAMED_ROWS) {
        message += &format!(", that with `{}` like {kind}", label(position));
    }
    if let Some(unnamed @ 1..) = doubts.len().checked_sub(MOST_NAMED_ROWS + 1) {
        message += &format!(", and {unnamed} more rows are in doubt");
    }
    Err(table.error(&table.rows[first], message).advise(phrase![
        "pass ",
        Remedy::DoubtfulRows("skip".to_owned()),
        " to leave such rows out, or ",
        Remedy::DoubtfulRows("keep".to_owned()),
        " to read them like the others"
    ]))
}

/// Whether every filled cell of the row is a value of the model.
fn is_known(table: &Table, row: &Record, wanted: Wanted) -> bool {
    let Wanted::Named(names) = wanted else { return false };
    names.known_cells(&table.header.cells, &[row]).iter().sum::<usize>() == row.filled().count()
}

struct Search<'t> {
    table: &'t Table,
    wanted: Wanted<'t>,
    /// The rows that hold something, with their positions.
    rows: Vec<(usize, &'t Record)>,
    /// For each column, how many of its cells have each pattern. Few tables need this counted.
    patterns: Vec<OnceCell<FxHashMap<String, usize>>>,
}

impl<'t> Search<'t> {
    fn new(table: &'t Table, wanted: Wanted<'t>) -> Self {
        let rows = table.rows.iter().enumerate().filter(|(_, row)| !row.is_blank()).collect();
        Self { table, wanted, rows, patterns: vec![OnceCell::new(); table.header.cells.len()] }
    }

    /// The position of each doubtful row, and what it looks like.
    fn doubts(&self) -> Vec<(usize, &'static str)> {
        // The lists of a model end at different rows, so only tests can have these below them.
        let holds_tests = !matches!(self.wanted, Wanted::Values);
        let second_table = if holds_tests { self.start_of_a_second_table() } else { None };
        let footer = if holds_tests { self.start_of_the_footer() } else { None };
        let mut doubts = Vec::new();
        for (index, &(position, row)) in self.rows.iter().enumerate() {
            let is_last = index + 1 == self.rows.len();
            let has_begun = |start: Option<usize>| start.is_some_and(|start| index >= start);
            let kind = if has_begun(second_table) {
                "part of a second table"
            } else if index == 0 && self.gives_units(row) {
                "units"
            } else if index > 0 && self.is_total(row, is_last) {
                "a total"
            } else if has_begun(footer) || holds_tests && self.stands_alone(row) {
                "a heading or a remark"
            } else {
                continue;
            };
            if !is_known(self.table, row, self.wanted) {
                doubts.push((position, kind));
            }
        }
        doubts
    }

    fn filled_cells(row: &Record) -> impl Iterator<Item = (usize, &str)> + Clone {
        let cells = row.cells.iter().map(|cell| cell.trim()).enumerate();
        cells.filter(|(_, cell)| !cell.is_empty())
    }

    /// Whether no other cell of the column differs from this one just in its numbers.
    fn is_unlike_its_column(&self, column: usize, cell: &str) -> bool {
        let counts = self.patterns[column].get_or_init(|| {
            let mut counts = FxHashMap::default();
            for (_, row) in &self.rows {
                *counts.entry(pattern(row.cell(column))).or_default() += 1;
            }
            counts
        });
        counts.get(&pattern(cell)) == Some(&1)
    }

    /// Whether each cell is bracketed or a unit, above a column that is otherwise.
    fn gives_units(&self, row: &Record) -> bool {
        let is_bracketed = |cell: &str| cell.starts_with(['(', '[']) && cell.ends_with([')', ']']);
        let below = |column: usize| {
            let cells = self.rows[1..].iter().map(move |(_, row)| row.cell(column));
            cells.filter(|cell| !cell.is_empty())
        };
        let is_above_numbers = |column: usize| {
            let mut valid_cells = below(column).filter(|cell| !cell.starts_with('~')).peekable();
            valid_cells.peek().is_some() && valid_cells.all(is_quantity)
        };
        let is_unit = |cell: &str| UNITS.split_whitespace().any(|unit| unit == loose(cell));
        let mut cells = Self::filled_cells(row).filter(|(_, cell)| !says_skipped(cell));
        let is_remark = |(column, cell): (usize, &str)| {
            is_unit(cell) || is_bracketed(cell) && !below(column).any(is_bracketed)
        };
        // A list of values does not begin with a gap, so dashes beside one say that there is no unit.
        let has_gap = (0..row.cells.len())
            .any(|column| row.cell(column).is_empty() && below(column).next().is_some());
        let has_only_dashes =
            matches!(self.wanted, Wanted::Values) && has_gap && cells.clone().next().is_none();
        has_only_dashes
            || cells.clone().all(is_remark) && cells.any(|(column, _)| is_above_numbers(column))
    }

    /// A second table begins with a row of names after a gap, and has no cell like one further up.
    fn start_of_a_second_table(&self) -> Option<usize> {
        let follows_a_gap = |index: usize| {
            let (_, above) = self.rows[index - 1];
            let (_, row) = self.rows[index];
            let breaks: usize = above.cells.iter().map(|cell| cell.matches('\n').count()).sum();
            row.line > above.line + breaks + 1
        };
        let start = (2..self.rows.len().saturating_sub(1)).find(|&index| follows_a_gap(index))?;
        let (above, below) = self.rows.split_at(start);
        let patterns = |rows: &[(usize, &Record)]| -> FxHashSet<(usize, String)> {
            let cells = rows.iter().flat_map(|(_, row)| Self::filled_cells(row));
            let texts = cells.filter(|(_, cell)| !is_quantity(cell));
            texts.map(|(column, cell)| (column, pattern(cell))).collect()
        };
        let is_header = below[0].1.filled().count() > 1 && are_names(below[0].1.filled());
        (is_header && !follows_a_gap(start + 1) && patterns(above).is_disjoint(&patterns(below)))
            .then_some(start)
    }

    /// Where the first column numbers the tests, the footer is the rows at the end that have words
    /// there.
    fn start_of_the_footer(&self) -> Option<usize> {
        let has_words = |row: &Record| {
            row.cell(0).starts_with(char::is_alphabetic) && !row.cell(0).contains(char::is_numeric)
        };
        let footer = self.rows.iter().rev().take_while(|(_, row)| has_words(row)).count();
        let start = self.rows.len() - footer;
        let first_cells = self.rows[..start].iter().map(|(_, row)| row.cell(0));
        let is_numbered =
            footer > 0 && start > 2 && is_series(first_cells.filter(|cell| !cell.is_empty()));
        is_numbered.then_some(start)
    }

    fn is_total(&self, row: &Record, is_last: bool) -> bool {
        match self.wanted {
            Wanted::Values => is_last && self.ends_lists_of_values(row),
            _ => self.is_labelled_total(row, is_last) || is_last && self.adds_up(row),
        }
    }

    /// In a model `Total` may well be a value, so it labels a total only beside a figure.
    fn ends_lists_of_values(&self, row: &Record) -> bool {
        self.rows.len() > 2 && row.filled().count() > 1 && self.is_labelled_total(row, false)
    }

    /// Whether the row has a word such as `Total`, and otherwise only figures.
    fn is_labelled_total(&self, row: &Record, is_last: bool) -> bool {
        let mut cells = Self::filled_cells(row);
        let Some((column, label)) = cells.next() else { return false };
        let is_figure = |cell: &str| cell.contains(char::is_numeric) || says_skipped(cell);
        if !cells.all(|(_, cell)| is_figure(cell)) {
            return false;
        }
        let label_words = words(label);
        let has = |list: &[&str]| label_words.iter().any(|word| list.contains(&word.as_str()));
        let is_label = has(&WORDS_FOR_TOTALS) || is_last && has(&WORDS_FOR_LAST_ROWS);
        is_label
            && label_words.len() <= LONGEST_LABEL
            && (has(&["subtotal", "zwischensumme"]) || self.is_unlike_its_column(column, label))
    }

    /// Whether the row has a label or none, and otherwise only the sums of the columns above it.
    fn adds_up(&self, row: &Record) -> bool {
        let above = &self.rows[..self.rows.len() - 1];
        let sum = |column: usize| {
            let mut numbers = above.iter().filter_map(|(_, row)| Number::parse(row.cell(column)));
            numbers.try_fold(Number::from(0), |sum, number| sum.apply(Arithmetic::Add, number).ok())
        };
        let is_sum = |(column, cell): (usize, &str)| {
            Number::parse(cell)
                .is_some_and(|number| number != 0.into() && Some(number) == sum(column))
        };
        let label = row.cell(0);
        let mut figures = Self::filled_cells(row).filter(|&(column, _)| column > 0);
        // With a label, one small sum could well be chance, as in 0, 1, 2 and 3.
        let is_telling = label.is_empty() || figures.clone().count() > 1 || above.len() > 3;
        above.len() > 1
            && figures.clone().next().is_some()
            && figures.all(is_sum)
            && is_telling
            && (label.is_empty() || self.is_unlike_its_column(0, label))
    }

    /// Whether the row has one cell, and no other cell of that column is like it.
    fn stands_alone(&self, row: &Record) -> bool {
        let mut cells = Self::filled_cells(row);
        let (Some((column, cell)), None) = (cells.next(), cells.next()) else { return false };
        self.table.header.filled().count() >= NARROWEST_WITH_HEADINGS
            && self.rows.len() > 1
            && self.is_unlike_its_column(column, cell)
    }
}
