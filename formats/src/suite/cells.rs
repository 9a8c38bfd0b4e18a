//! From the text of a cell to a value, as typed or as a spreadsheet rewrote it.

use rustc_hash::{FxHashMap, FxHashSet};
use tcsat_model::{Entry, Expansion, Expectation, Number, Parameter, Unit, ValueId, quantity};
use unicode_normalization::UnicodeNormalization;

use crate::meaning::{Meaning, Reading, model_readings, readings};
use crate::names::{Lookup, NameIndex, loose};

pub struct CellReader<'m> {
    parameter: &'m Parameter,
    /// Every name and expansion, with its value.
    texts: Vec<(&'m str, ValueId)>,
    by_name: NameIndex<usize>,
    /// Texts that more than one value shows, as other tools' models allow.
    shared: FxHashSet<&'m str>,
    by_meaning: FxHashMap<Meaning, Vec<(Reading, usize)>>,
    ranges: Vec<(&'m Expansion, ValueId)>,
}

/// A cell that could be either of two values.
pub struct Ambiguity;

impl<'m> CellReader<'m> {
    pub fn new(parameter: &'m Parameter) -> Self {
        let mut texts = Vec::new();
        let mut ranges = Vec::new();
        for id in parameter.value_ids() {
            texts.push((parameter.value(id).name(), id));
            for expansion in &parameter.value(id).expansions {
                match expansion {
                    Expansion::Text(text) => texts.push((text.as_str(), id)),
                    Expansion::Range { .. } => ranges.push((expansion, id)),
                }
            }
        }
        let mut by_meaning: FxHashMap<Meaning, Vec<_>> = FxHashMap::default();
        for (position, (text, _)) in texts.iter().enumerate() {
            for reading in model_readings(text) {
                by_meaning.entry(reading.meaning).or_default().push((reading, position));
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
        Self { parameter, texts, by_name, shared, by_meaning, ranges }
    }

    pub fn read(&self, cell: &str) -> Result<Entry, Ambiguity> {
        let trimmed = cell.trim();
        let unmarked = [cell, trimmed].map(|text| text.strip_prefix('~').unwrap_or(text));
        let exact =
            [cell, trimmed].into_iter().chain(unmarked).find_map(|text| self.by_name.exact(text));
        if let Some(position) = exact {
            let is_shared = self.shared.contains(self.texts[position].0);
            return if is_shared { Err(Ambiguity) } else { Ok(self.entry(position)) };
        }
        match (trimmed, self.by_name.lookup(unmarked[1])) {
            ("", _) => Ok(Entry::Empty),
            ("*", _) => Ok(Entry::Any),
            (_, Lookup::Found(position)) => Ok(self.entry(position)),
            (_, Lookup::Ambiguous) => Err(Ambiguity),
            (_, Lookup::Missing) => Ok(self
                .read_meaning(unmarked[1])?
                .unwrap_or_else(|| Entry::Unknown(trimmed.to_owned()))),
        }
    }

    pub(crate) fn has_exactly(&self, cell: &str) -> bool {
        self.by_name.exact(cell).is_some()
    }

    /// Whether the cell is one value.
    pub(crate) fn knows(&self, cell: &str) -> bool {
        matches!(self.read(cell), Ok(Entry::Value(..)))
    }

    fn entry(&self, position: usize) -> Entry {
        let (text, value) = self.texts[position];
        let has_expansions = !self.parameter.value(value).expansions.is_empty();
        Entry::Value(value, has_expansions.then(|| text.to_owned()))
    }

    /// `1.500` is 1500 in many countries. It is not where a range of this parameter prints so.
    fn reading_in_thousands(&self, text: &str) -> Option<Reading> {
        let (thousands, rest) = text.split_once('.')?;
        let digits = thousands.trim_start_matches('-');
        let is_grouped =
            (1..=3).contains(&digits.len()) && !digits.starts_with('0') && rest.len() == 3;
        let has_three_places =
            self.parameter.has_ranges() && self.parameter.unit() >= Unit::Place(3);
        let number = Number::parse(&format!("{thousands}{rest}"))
            .filter(|_| is_grouped && !has_three_places)?;
        Some(Reading { meaning: Meaning::Number(number), order: None })
    }

    fn read_meaning(&self, text: &str) -> Result<Option<Entry>, Ambiguity> {
        let mut entries = Vec::new();
        for reading in readings(text).into_iter().chain(self.reading_in_thousands(text)) {
            for &(meant, position) in self.by_meaning.get(&reading.meaning).into_iter().flatten() {
                if meant.agrees_with(reading) {
                    entries.push(self.entry(position));
                }
            }
            let (number, is_date) = match reading.meaning {
                Meaning::Number(number) => (Some(number), false),
                Meaning::Date([year, month, day], 0) => {
                    (quantity(&format!("{year:04}-{month:02}-{day:02}")), true)
                }
                _ => continue,
            };
            for &(range, value) in &self.ranges {
                let Some(shown) = number.and_then(|number| range.text_of(number, is_date)) else {
                    continue;
                };
                let stays_as_typed =
                    Number::parse(text) == number && !shown.contains('.') && !is_date;
                let spelling = if stays_as_typed { text.to_owned() } else { shown };
                entries.push(Entry::Value(value, Some(spelling)));
            }
        }
        // `1,000` is in doubt even where one range holds both 1 and 1000.
        let text = |entry: &Entry| entry.text(self.parameter).unwrap_or_default().to_owned();
        entries.dedup_by(|a, b| a.value() == b.value() && reads_as(&text(a), &text(b)));
        if entries.len() > 1 { Err(Ambiguity) } else { Ok(entries.pop()) }
    }
}

/// Whether a cell is a number, a date or a time, in any spelling.
pub fn has_meaning(cell: &str) -> bool {
    !readings(cell).is_empty() || long_decimal(cell).is_some()
}

/// A computed result that has too many digits to be read as a number, without its trailing zeros.
fn long_decimal(text: &str) -> Option<&str> {
    let text = Some(text.trim()).filter(|text| Number::is_too_long(text))?;
    Some(if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text })
}

/// Whether a cell is `text`, allowing for what a spreadsheet does to it.
pub fn reads_as(cell: &str, text: &str) -> bool {
    let is_meant =
        |meant: Reading| readings(cell).into_iter().any(|other| meant.agrees_with(other));
    cell == text || loose(cell) == loose(text) || model_readings(text).into_iter().any(is_meant)
}

/// Whether what was observed can only be the amount or the date `text`. `03/04/2030` can be two days.
pub fn is_same_amount(observed: &str, text: &str) -> bool {
    let [observed, text] = [observed, text].map(|side| long_decimal(side).unwrap_or(side));
    let seen = model_readings(observed);
    let meant = model_readings(text);
    let is_local = |readings: &[Reading]| readings.iter().any(|reading| reading.order.is_some());
    let agrees = seen.iter().any(|&seen| meant.iter().any(|meant| meant.agrees_with(seen)));
    loose(observed) == loose(text) || agrees && (!is_local(&seen) || is_local(&meant))
}

/// Whether what was observed can only be `text`, which may be a version or a code. `3.1` is not
/// `3.10`, and `7` is not `007`.
pub fn is_same_text(observed: &str, text: &str) -> bool {
    /// The whole part, and the places after the point as a number of their own.
    fn parts(number: &str) -> Option<(&str, &str)> {
        Number::parse(number)?;
        let (whole, places) = number.split_once('.').unwrap_or((number, ""));
        let whole = whole.trim_start_matches(['+', '-']);
        Some((if whole == "0" { "" } else { whole }, places.trim_start_matches('0')))
    }
    let spellings = parts(observed.trim()).zip(parts(text.trim()));
    is_same_amount(observed, text) && spellings.is_none_or(|(seen, meant)| seen == meant)
}

/// Whether saving a table could have turned `text` into this cell: another spelling of a number, a
/// date or a truth value, another kind of space, or another Unicode composition. Other changes of
/// case or spacing do not count.
pub fn is_respelling(cell: &str, text: &str) -> bool {
    let is_truth = ["true", "false"].iter().any(|truth| text.eq_ignore_ascii_case(truth));
    let [typed, other] = [cell, text].map(|text| text.replace(['\u{a0}', '\u{202f}'], " "));
    typed.nfc().eq(other.nfc())
        || (reads_as(cell, text) && (is_truth || loose(cell) != loose(text)))
}

/// Whether a cell of expected results gives the expectation, or one of its behaviours.
pub fn agrees_with(cell: &str, expected: &Expectation) -> bool {
    reads_as(cell, expected.text()) || expected.behaviours().iter().any(|one| reads_as(cell, one))
}

#[cfg(test)]
mod tests {
    use super::reads_as;

    #[test]
    fn only_digits_make_a_number() {
        assert!(["", " ", "-", "+", ",", "-.", "%", "$"].iter().all(|cell| !reads_as(cell, "0")));
        assert!(["0,0", "-0", "0E0"].iter().all(|cell| reads_as(cell, "0")));
    }

    #[test]
    fn respelt_values_are_the_same_and_others_are_not() {
        for (cell, text) in [
            ("2030/03/04", "2030-03-04"),
            ("3/4/2030", "2030-03-04"),
            ("04.03.30", "2030-03-04"),
            ("4-Mar-30", "2030-03-04"),
            ("March 4, 2030", "2030-03-04"),
            ("3/4/2030 0:00", "2030-03-04"),
            ("1/2/2030", "01/02/2030"),
            ("10,00 %", "10%"),
            ("$75,000.00", "$75,000"),
            ("9:30:00 PM", "21:30"),
        ] {
            assert!(reads_as(cell, text), "{cell}");
        }
        for (cell, text) in
            [("02/01/2030", "01/02/2030"), ("€5", "$5"), ("10", "10%"), ("1.2.30", "2030-02-01")]
        {
            assert!(!reads_as(cell, text), "{cell}");
        }
    }
}
