//! A first model from a table of tests that was written by hand. What is in doubt becomes a comment.

use std::collections::{BTreeSet, HashMap};

use tcsat_formats::suite::headings::{Role, role};
use tcsat_formats::suite::{PlainTable, printable, says_skipped};
use tcsat_formats::{ReadError, loose};
use tcsat_model::{Unit, Value, limits, quantity};
use tcsat_syntax::print::{name_text, plain_text, value_list};

use crate::Design;
use crate::purpose::{Purpose, are_different, purposes};
use crate::wording::counted;

/// More numbers than this become a range, and more texts are not searched for likenesses.
const MOST_LISTED_NUMBERS: usize = 100;
const MOST_COMPARED: usize = 300;
/// So many rows without a repeated text are titles or names of tests.
const FEWEST_TITLES: usize = 20;

struct Column<'t> {
    name: &'t str,
    /// Each value's spellings, with their counts. The commonest is first.
    values: Vec<Vec<(&'t str, usize)>>,
    /// By row: its value, unless the cell is empty or says `N/A`.
    cells: Vec<Option<usize>>,
    /// How cells say that, where they are not empty.
    gaps: BTreeSet<&'t str>,
}

/// The text of a `.tcsat` file, which reads without error.
pub fn infer(table: &PlainTable) -> Result<String, ReadError> {
    let (mut columns, mut lines) = (Vec::new(), Vec::new());
    for (position, purpose) in purposes(table)?.into_iter().enumerate() {
        let heading = &table.header[position];
        let reason = match purpose {
            Purpose::Id | Purpose::Replaces => "it holds IDs",
            Purpose::Record => "it holds notes or results",
            Purpose::Expected => "it holds expected results, which belong below [outputs]",
            Purpose::Value => match Column::read(table, position) {
                Ok(column) => {
                    columns.push(column);
                    continue;
                }
                Err(reason) => reason,
            },
        };
        lines.extend(
            (!heading.is_empty()).then(|| comment(&format!("`{heading}` is left out: {reason}."))),
        );
    }
    if columns.is_empty() {
        return Err(ReadError::new(format!("{} has no column with values", table.name))
            .help("give it a header, and a row for each test"));
    }
    lines.extend((!lines.is_empty()).then(String::new));

    let skips: Vec<Option<String>> =
        columns.iter().map(|column| column.likely_skip(&columns)).collect();
    for (column, skip) in columns.iter().zip(&skips) {
        lines.extend(column.remarks(skip.is_some()).iter().map(|remark| comment(remark)));
        lines.push(format!("{}: {}", name_text(column.name), column.declared(skip.is_some())));
    }
    if skips.iter().any(Option::is_some) {
        lines.extend(
            [
                "",
                "[rules]",
                "# The table suggests these skips. Remove the # of each that is right.",
            ]
            .map(str::to_owned),
        );
        lines.extend(skips.iter().flatten().map(|skip| comment(skip)));
    }
    // A cell may hold line breaks, which read as spaces.
    let text: String = lines.iter().map(|line| line.replace(['\r', '\n'], " ") + "\n").collect();
    Design::parse("the inferred model", &text).map(|_| text)
}

fn comment(text: &str) -> String {
    format!("# {}", printable(text))
}

impl<'t> Column<'t> {
    /// Spellings that differ only in letter case or spacing are one value. The error is why it is no parameter.
    fn read(table: &'t PlainTable, position: usize) -> Result<Self, &'static str> {
        let mut column = Self {
            name: &table.header[position],
            values: Vec::new(),
            cells: Vec::new(),
            gaps: BTreeSet::new(),
        };
        let (mut spellings, mut values) = (HashMap::new(), HashMap::new());
        for cell in table.column(position) {
            if cell.is_empty() || cell == "*" || says_skipped(cell) {
                column.gaps.extend(says_skipped(cell).then_some(cell));
                column.cells.push(None);
                continue;
            }
            let (value, spelling) = *spellings.entry(cell).or_insert_with(|| {
                let value = *values
                    .entry(loose(cell.strip_prefix('~').unwrap_or(cell)))
                    .or_insert(column.values.len());
                column.values.resize(column.values.len().max(value + 1), Vec::new());
                column.values[value].push((cell, 0));
                (value, column.values[value].len() - 1)
            });
            column.values[value][spelling].1 += 1;
            column.cells.push(Some(value));
        }
        column
            .values
            .iter_mut()
            .for_each(|spellings| spellings.sort_by_key(|(_, count)| std::cmp::Reverse(*count)));

        let filled = || table.column(position).filter(|cell| !cell.is_empty());
        let least_titles = if role(column.name) == Role::Remark { 3 } else { FEWEST_TITLES };
        match column.values.len() {
            0 => Err("it holds no values"),
            _ if column.unit().is_some() => Ok(column),
            count if count >= least_titles && are_different(filled()) => {
                Err("no text in it occurs twice")
            }
            count if count > limits::VALUES_PER_PARAMETER => {
                Err("it holds too many different texts")
            }
            _ => Ok(column),
        }
    }

    fn names(&self) -> impl Iterator<Item = &'t str> + Clone {
        self.values.iter().map(|spellings| spellings[0].0)
    }

    /// Where all values are numbers, or all are dates.
    fn unit(&self) -> Option<Unit> {
        let units: BTreeSet<Unit> = self.names().map(Unit::of_text).collect::<Option<_>>()?;
        units.last().copied().filter(|&last| last != Unit::Day || units.len() == 1)
    }

    fn range(&self) -> Option<String> {
        let unit = self.unit().filter(|_| self.values.len() > MOST_LISTED_NUMBERS)?;
        let ticks: Vec<i64> =
            self.names().map(|name| unit.ticks(quantity(name)?)).collect::<Option<_>>()?;
        Some(format!(
            "any {{{}..{}}}",
            unit.text(*ticks.iter().min()?),
            unit.text(*ticks.iter().max()?)
        ))
    }

    /// `N/A` is a value unless a skip explains it.
    fn declared(&self, is_skipped: bool) -> String {
        let mut names: Vec<&str> = self.names().collect();
        // Texts come after the numbers, and keep their order.
        names.sort_by_cached_key(|name| {
            quantity(name).map_or((true, None), |number| (false, Some(number)))
        });
        let gaps = self.gaps.iter().filter(|_| !is_skipped).map(|&gap| Value::new(gap));
        let value = |name: &str| {
            name.strip_prefix('~')
                .filter(|rest| !rest.is_empty())
                .map_or(Value::new(name), |rest| Value::new(rest).invalid_if(true))
        };
        match self.range() {
            Some(range) => [range]
                .into_iter()
                .chain(gaps.map(|gap| plain_text(gap.name())))
                .collect::<Vec<_>>()
                .join(", "),
            None => value_list(&names.into_iter().map(value).chain(gaps).collect::<Vec<_>>()),
        }
    }

    fn remarks(&self, is_skipped: bool) -> Vec<String> {
        let mut remarks = Vec::new();
        for spellings in &self.values {
            remarks.extend(
                spellings[1..]
                    .iter()
                    .map(|(other, _)| format!("`{other}` is read as `{}`.", spellings[0].0)),
            );
        }
        let names: Vec<&str> =
            self.names().filter(|_| self.values.len() <= MOST_COMPARED).collect();
        for (position, later) in names.iter().enumerate() {
            let alike = names[..position].iter().filter(|earlier| are_alike(earlier, later));
            remarks.extend(
                alike.map(|earlier| format!("`{later}` and `{earlier}` are probably one value.")),
            );
        }
        if self.range().is_some() {
            remarks.push(format!(
                "It has {} values. Split this range where the behaviour changes.",
                self.values.len()
            ));
        }
        let gaps = self.cells.iter().filter(|cell| cell.is_none()).count();
        if gaps > 0 && !is_skipped {
            remarks.push(format!(
                "It has no value in {}, and no other column says why.",
                counted(gaps, "row")
            ));
        }
        remarks
    }

    /// The fewest values of one other column that are in just the rows where this one is empty.
    fn likely_skip(&self, columns: &[Self]) -> Option<String> {
        let gaps = self.cells.iter().filter(|cell| cell.is_none()).count();
        let explains = |other: &'_ Self| {
            let rows = || self.cells.iter().zip(&other.cells);
            let values: BTreeSet<usize> = rows()
                .filter(|(own, _)| own.is_none())
                .map(|(_, cell)| *cell)
                .collect::<Option<_>>()?;
            // A value for each gap would explain anything.
            let is_cause = values.len() < gaps
                && rows().all(|(own, cell)| {
                    own.is_none() || cell.is_none_or(|cell| !values.contains(&cell))
                });
            let names = values
                .iter()
                .map(|&value| plain_text(other.values[value][0].0.trim_start_matches('~')));
            (is_cause && other.range().is_none()).then(|| {
                (
                    values.len(),
                    format!("{}[{}]", name_text(other.name), names.collect::<Vec<_>>().join(", ")),
                )
            })
        };
        let (_, condition) = columns
            .iter()
            .filter(|_| gaps > 0)
            .filter_map(explains)
            .min_by_key(|(size, _)| *size)?;
        Some(format!("{condition} >> {}", name_text(self.name)))
    }
}

/// One number written twice, a word and its initial, the same letters, or a slip of the pen.
fn are_alike(a: &str, b: &str) -> bool {
    if let (Some(a), Some(b)) = (quantity(a), quantity(b)) {
        return a == b;
    }
    let [a, b] = [a, b].map(|text| loose(text).replace([' ', '-', '_', '.', '\''], ""));
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    let is_initial = short.chars().count() == 1 && long.starts_with(&short);
    let is_slip = short.chars().count() > 4 && strsim::damerau_levenshtein(&short, &long) == 1;
    short == long || ((is_initial || is_slip) && !long.contains(|c: char| !c.is_alphabetic()))
}
