//! From the text of a cell to a value, as typed or as a spreadsheet rewrote it.

use rustc_hash::{FxHashMap, FxHashSet};
use tcsat_model::{Arithmetic, Entry, Expansion, Expectation, Number, Parameter, ValueId};
use unicode_normalization::UnicodeNormalization;

use crate::names::{Lookup, NameIndex, loose};

pub struct CellReader<'m> {
    parameter: &'m Parameter,
    /// Every name and expansion, with its value.
    texts: Vec<(&'m str, ValueId)>,
    by_name: NameIndex<usize>,
    /// Texts that more than one value shows, as other tools' models allow.
    shared: FxHashSet<&'m str>,
    by_number: FxHashMap<Number, Vec<usize>>,
    ranges: Vec<(&'m Expansion, ValueId)>,
}

/// A cell that could be either of two values.
pub struct Ambiguity;

impl<'m> CellReader<'m> {
    pub fn new(parameter: &'m Parameter) -> Self {
        let (mut texts, mut ranges) = (Vec::new(), Vec::new());
        for id in parameter.value_ids() {
            texts.push((parameter.value(id).name(), id));
            for expansion in &parameter.value(id).expansions {
                match expansion {
                    Expansion::Text(text) => texts.push((text.as_str(), id)),
                    Expansion::Range { .. } => ranges.push((expansion, id)),
                }
            }
        }
        let mut by_number: FxHashMap<Number, Vec<usize>> = FxHashMap::default();
        for (position, (text, _)) in texts.iter().enumerate() {
            if let Some(number) = scientific(text) {
                by_number.entry(number).or_default().push(position);
            }
        }
        let by_name =
            texts.iter().enumerate().map(|(position, (text, _))| (*text, position)).collect();
        let mut owners = FxHashMap::default();
        let shared = texts
            .iter()
            .filter(|&&(text, id)| *owners.entry(text).or_insert(id) != id)
            .map(|&(text, _)| text)
            .collect();
        Self { parameter, texts, by_name, shared, by_number, ranges }
    }

    pub fn read(&self, cell: &str) -> Result<Entry, Ambiguity> {
        let trimmed = cell.trim();
        let unmarked = [cell, trimmed].map(|text| text.strip_prefix('~').unwrap_or(text));
        let exact =
            [cell, trimmed].into_iter().chain(unmarked).find_map(|text| self.by_name.exact(text));
        if let Some(position) = exact {
            return if self.shared.contains(self.texts[position].0) {
                Err(Ambiguity)
            } else {
                Ok(self.entry(position))
            };
        }
        if trimmed.is_empty() {
            return Ok(Entry::Empty);
        }
        match self.by_name.lookup(unmarked[1]) {
            Lookup::Found(position) => Ok(self.entry(position)),
            Lookup::Ambiguous => Err(Ambiguity),
            Lookup::Missing => Ok(self
                .read_number(unmarked[1])?
                .unwrap_or_else(|| Entry::Unknown(trimmed.to_owned()))),
        }
    }

    fn entry(&self, position: usize) -> Entry {
        let (text, value) = self.texts[position];
        let has_expansions = !self.parameter.value(value).expansions.is_empty();
        Entry::Value(value, has_expansions.then(|| text.to_owned()))
    }

    fn read_number(&self, text: &str) -> Result<Option<Entry>, Ambiguity> {
        let mut entries = Vec::new();
        for number in readings(text) {
            entries.extend(
                self.by_number.get(&number).into_iter().flatten().map(|&at| self.entry(at)),
            );
            let Some(integer) = number.as_integer() else { continue };
            let written =
                if Number::parse(text).is_some() { text.to_owned() } else { integer.to_string() };
            let holders = self.ranges.iter().filter(|(range, _)| range.holds_integer(integer));
            entries.extend(holders.map(|&(_, value)| Entry::Value(value, Some(written.clone()))));
        }
        entries.dedup_by_key(|entry| entry.value());
        if entries.len() > 1 { Err(Ambiguity) } else { Ok(entries.pop()) }
    }
}

/// Whether a cell is `text`, allowing for what a spreadsheet does to it.
pub fn reads_as(cell: &str, text: &str) -> bool {
    loose(cell) == loose(text)
        || scientific(text).is_some_and(|number| readings(cell.trim()).contains(&number))
}

/// Whether saving a table could have turned `text` into this cell: another spelling of a number or
/// a truth value, or another Unicode composition. Other changes of case or spacing do not count.
pub fn is_respelling(cell: &str, text: &str) -> bool {
    let is_truth = ["true", "false"].iter().any(|truth| text.eq_ignore_ascii_case(truth));
    cell.nfc().eq(text.nfc()) || (reads_as(cell, text) && (is_truth || loose(cell) != loose(text)))
}

/// Whether a cell of expected results gives the expectation, or one of its behaviours.
pub fn agrees_with(cell: &str, expected: &Expectation) -> bool {
    reads_as(cell, expected.text()) || expected.behaviours().iter().any(|one| reads_as(cell, one))
}

/// The numbers that a spreadsheet could mean: `1,500` is 1.5 in some countries and 1500 in others.
fn readings(text: &str) -> Vec<Number> {
    if let Some(number) = scientific(text) {
        return vec![number];
    }
    if !text.contains(|c: char| c.is_ascii_digit()) {
        return Vec::new();
    }
    let reading = |(decimal_mark, separators): (char, &str)| {
        let (whole, fraction) = text.split_once(decimal_mark).unwrap_or((text, "0"));
        let groups: Vec<&str> = whole.split(|c| separators.contains(c)).collect();
        let in_thousands = groups[1..].iter().all(|group| group.len() == 3);
        in_thousands.then(|| scientific(&format!("{}.{fraction}", groups.concat()))).flatten()
    };
    [('.', ", '\u{a0}\u{202f}"), (',', ". '\u{a0}\u{202f}")]
        .into_iter()
        .filter_map(reading)
        .collect()
}

/// A decimal with an optional exponent.
fn scientific(text: &str) -> Option<Number> {
    let Some((mantissa, exponent)) = text.split_once(['e', 'E']) else {
        return Number::parse(text);
    };
    let exponent: i8 = exponent.parse().ok()?;
    let scale = Number::parse(&format!("1{}", "0".repeat(exponent.unsigned_abs().into())))?;
    let operator = if exponent < 0 { Arithmetic::Divide } else { Arithmetic::Multiply };
    Number::parse(mantissa)?.apply(operator, scale).ok()
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_digits_make_a_number() {
        assert!(["", " ", "-", "+", ",", "-."].iter().all(|cell| !super::reads_as(cell, "0")));
        assert!(["0,0", "-0", "0E0"].iter().all(|cell| super::reads_as(cell, "0")));
    }
}
