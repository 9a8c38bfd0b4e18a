//! One column of a table as a parameter: its values, and what is in doubt about them.

use std::collections::{BTreeSet, HashMap, HashSet};

use tcsat_formats::headings::{Role, role};
use tcsat_formats::loose;
use tcsat_formats::suite::{PlainTable, says_skipped};
use tcsat_model::{Unit, Value, limits, quantity};
use tcsat_syntax::print::{name_text, plain_text, value_list};
use unicode_normalization::UnicodeNormalization;

use crate::purpose::are_different;
use crate::wording::counted;

/// More numbers than this become a range.
const MOST_LISTED_NUMBERS: usize = 100;
/// More values than this are not searched for likenesses.
const MOST_COMPARED: usize = 300;
/// So many rows without a repeated text are titles or names of tests.
const FEWEST_TITLES: usize = 20;

pub struct Column<'t> {
    pub name: &'t str,
    /// Each spelling is a value of its own.
    values: Vec<&'t str>,
    /// There is one for each row.
    cells: Vec<Cell>,
    /// The texts of the gaps, such as `N/A` and the empty one.
    gap_texts: BTreeSet<&'t str>,
    /// The range that stands for all the values, where they are many numbers or dates.
    range: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Cell {
    /// It holds the value at this position.
    Value(usize),
    /// It is blank or says `N/A`, which may be a skip or the input itself.
    Gap,
    /// It is `*`.
    Any,
}

/// The cells without their padding. Spaces stay where the same text also comes with other spaces,
/// as they may then be the input under test.
fn texts_of(table: &PlainTable, position: usize) -> impl Iterator<Item = &str> {
    // The rows lie far apart in memory, so the column is gathered once.
    let cells: Vec<&str> = table.rows.iter().map(|row| row[position].as_str()).collect();
    let spellings: HashSet<&str> = cells.iter().copied().collect();
    let mut texts = HashSet::new();
    let varied: HashSet<&str> =
        spellings.into_iter().map(str::trim).filter(|text| !texts.insert(*text)).collect();
    cells.into_iter().map(move |cell| if varied.contains(cell.trim()) { cell } else { cell.trim() })
}

impl<'t> Column<'t> {
    /// The error says why the column is no parameter.
    pub fn read(table: &'t PlainTable, position: usize) -> Result<Self, &'static str> {
        let mut column = Self {
            name: &table.header[position],
            values: Vec::new(),
            cells: Vec::new(),
            gap_texts: BTreeSet::new(),
            range: None,
        };
        let mut positions = HashMap::new();
        for text in texts_of(table, position) {
            let cell = if text.trim() == "*" {
                Cell::Any
            } else if text.is_empty() || says_skipped(text) {
                column.gap_texts.insert(text);
                Cell::Gap
            } else {
                Cell::Value(*positions.entry(text).or_insert_with(|| {
                    column.values.push(text);
                    column.values.len() - 1
                }))
            };
            column.cells.push(cell);
        }
        column.range = column.range_of_values();

        let filled = table.column(position).filter(|cell| !cell.is_empty());
        let fewest_titles = if role(column.name) == Role::Remark { 3 } else { FEWEST_TITLES };
        match column.values.len() {
            0 => Err("it holds no values"),
            _ if column.range.is_some() => Ok(column),
            count if count > limits::VALUES_PER_PARAMETER => {
                Err("it holds too many different texts")
            }
            count if count >= fewest_titles && column.unit().is_none() && are_different(filled) => {
                Err("no text in it occurs twice")
            }
            _ => Ok(column),
        }
    }

    /// There is a unit only where all values are numbers, or all are dates.
    fn unit(&self) -> Option<Unit> {
        let units = self.values.iter().map(|text| Unit::of_text(text));
        let units: BTreeSet<Unit> = units.collect::<Option<_>>()?;
        units.last().copied().filter(|&last| last != Unit::Day || units.len() == 1)
    }

    /// There is none where a number has two spellings, as a range would merge them.
    fn range_of_values(&self) -> Option<String> {
        let unit = self.unit().filter(|_| self.values.len() > MOST_LISTED_NUMBERS)?;
        let ticks = self.values.iter().map(|text| unit.ticks(quantity(text)?));
        let ticks: BTreeSet<i64> = ticks.collect::<Option<_>>()?;
        let shortest = self.values.iter().map(|text| text.len()).min()?;
        let is_padded =
            |text: &&str| unit == Unit::WHOLE && text.len() > 1 && text.starts_with('0');
        let width = if self.values.iter().any(is_padded) { shortest } else { 0 };
        let [low, high] = [ticks.first()?, ticks.last()?].map(|&end| unit.text(end));
        (ticks.len() == self.values.len())
            .then(|| format!("any {{{low:0>width$}..{high:0>width$}}}"))
    }

    /// The list of values. A gap is one of them, unless a skip explains it.
    pub fn declared(&self, is_skipped: bool) -> String {
        let gaps = self.gap_texts.iter().copied().filter(|_| !is_skipped);
        if let Some(range) = &self.range {
            return [range.clone()]
                .into_iter()
                .chain(gaps.map(plain_text))
                .collect::<Vec<_>>()
                .join(", ");
        }
        let mut texts = self.values.clone();
        // Texts come after the numbers, and keep their order.
        texts.sort_by_cached_key(|text| (quantity(text).is_none(), quantity(text)));
        // The language has no line breaks in a value, so those read as spaces.
        let mut seen = HashSet::new();
        let one_line = |text: &&str| text.replace(['\r', '\n'], " ");
        texts.retain(|text| seen.insert(one_line(text)));
        let values = texts.into_iter().chain(gaps).map(|text| self.value(text));
        value_list(&values.collect::<Vec<_>>())
    }

    /// `~` marks an invalid value, unless the same text also comes without it.
    fn value(&self, text: &str) -> Value {
        match text.strip_prefix('~') {
            Some(rest)
                if !rest.is_empty()
                    && !rest.starts_with('~')
                    && !self.values.contains(&rest)
                    && !says_skipped(rest) =>
            {
                Value::new(rest).invalid_if(true)
            }
            _ => Value::new(text),
        }
    }

    pub fn remarks(&self, is_skipped: bool) -> Vec<String> {
        let mut remarks = Vec::new();
        let compared = if self.values.len() <= MOST_COMPARED { &self.values[..] } else { &[] };
        for (position, later) in compared.iter().enumerate() {
            let alike = compared[..position].iter().find(|earlier| are_alike(earlier, later));
            remarks.extend(
                alike.map(|earlier| format!("`{later}` and `{earlier}` may be one value.")),
            );
        }
        if self.range.is_some() {
            let count = self.values.len();
            remarks.push(format!(
                "It has {count} values. Split this range where the behaviour changes."
            ));
        }
        let gaps = self.cells.iter().filter(|&&cell| cell == Cell::Gap).count();
        let rows = counted(gaps, "row");
        let gap_values: Vec<String> = self.gap_texts.iter().copied().map(plain_text).collect();
        let gap_values = gap_values.join(", ");
        if gaps > 0 && is_skipped {
            remarks.push(format!(
                "It has no value in {rows}. Accept the skip below or, if that is the input, add: {gap_values}"
            ));
        } else if gaps > 0 {
            remarks.push(format!(
                "It has no value in {rows}, so {gap_values} is taken for the input. Remove it if it is not."
            ));
        }
        if self.gap_texts.contains("-") {
            remarks.push("If - means that any value will do, write * in those cells.".to_owned());
        }
        if self.is_ticked() {
            remarks
                .push("If this mark is an action, the column belongs below [outputs].".to_owned());
        }
        remarks
    }

    /// Whether it has a mark in some rows, so that a gap there means "no" and is not a skip.
    fn is_ticked(&self) -> bool {
        matches!(self.values[..], ["X" | "x" | "✓"]) && !self.gap_texts.is_empty()
    }

    /// The fewest values of one other column that are in just the rows where this one has a gap.
    pub fn likely_skip(&self, columns: &[Self]) -> Option<String> {
        if self.gap_texts.is_empty() || self.is_ticked() {
            return None;
        }
        let causes = columns.iter().filter_map(|other| Some((other, self.causes_in(other)?)));
        let (other, values) = causes.min_by_key(|(_, values)| values.len())?;
        let names: Vec<String> = values
            .iter()
            .map(|&value| plain_text(other.value(other.values[value]).name()))
            .collect();
        Some(format!("{}[{}] >> {}", name_text(other.name), names.join(", "), name_text(self.name)))
    }

    /// The values of the other column that stand beside this one's gaps, if they stand nowhere else.
    fn causes_in(&self, other: &Self) -> Option<BTreeSet<usize>> {
        let rows = || self.cells.iter().zip(&other.cells);
        let beside_gaps =
            || rows().filter(|(cell, _)| **cell == Cell::Gap).map(|(_, beside)| beside);
        let value = |cell: &Cell| if let Cell::Value(value) = cell { Some(*value) } else { None };
        let values: BTreeSet<usize> = beside_gaps().map(value).collect::<Option<_>>()?;
        let is_counterexample = |(cell, beside): (&Cell, &Cell)| {
            *cell != Cell::Gap && value(beside).is_some_and(|value| values.contains(&value))
        };
        // A value for each gap would explain anything.
        let is_cause = values.len() < beside_gaps().count() && !rows().any(is_counterexample);
        (is_cause && other.range.is_none()).then_some(values)
    }
}

/// Whether the texts are one number written twice, a word and its initial, the same letters, or one
/// slip of the pen apart (by the Damerau–Levenshtein distance).
fn are_alike(a: &str, b: &str) -> bool {
    if let (Some(a), Some(b)) = (quantity(a), quantity(b)) {
        return a == b;
    }
    // The compatibility form makes full-width letters the usual ones.
    let letters = |text: &str| {
        loose(&text.nfkc().collect::<String>()).replace([' ', '-', '_', '.', '\''], "")
    };
    let [a, b] = [a, b].map(letters);
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    let is_initial = ["y", "n", "t", "f"].contains(&short.as_str())
        && long.starts_with(&short)
        && long.len() <= 5;
    let is_slip = short.chars().count() > 4 && strsim::damerau_levenshtein(&short, &long) == 1;
    short == long || ((is_initial || is_slip) && !long.contains(|c: char| !c.is_alphabetic()))
}
