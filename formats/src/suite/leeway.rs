//! How far a column's cells may differ from the model's spelling, and still be its values.
//!
//! `3.1` may be what a spreadsheet made of `3.10`, or it may be another version. The rest of the
//! column shows which: no spreadsheet has been at work where a cell that it [would have
//! respelt](would_be_respelt) is still as the model has it. A review knows what each cell was given
//! as, so it takes such a cell anywhere in the results as that proof.

use tcsat_model::{Entry, Number, Parameter};

use super::cells::{CellReader, is_same_text};

/// Whether the text is a number that a spreadsheet saves otherwise, as it does `007` and `1.50`.
pub fn would_be_respelt(text: &str) -> bool {
    Number::parse(text).is_some_and(|number| number.to_string() != text)
}

pub struct Leeway {
    /// All numbers of the column have as many places or digits, as a cell's format gives them.
    may_add_zeros: bool,
    /// No number of the column has kept a spelling that a spreadsheet would change.
    may_drop_zeros: bool,
    may_change_case: bool,
}

impl Leeway {
    /// The leeway that these cells show. In a file that `is_exact`, no spreadsheet has been at
    /// work.
    pub fn of_column<'a>(
        mut cells: impl Iterator<Item = &'a str> + Clone,
        reader: &CellReader,
        is_exact: bool,
    ) -> Self {
        let shape = |number: &str| match number.split_once('.') {
            Some((_, places)) => (true, places.len()),
            None => (false, number.len()),
        };
        let mut shapes = cells.clone().filter(|cell| Number::parse(cell).is_some()).map(shape);
        let has_one_format = shapes.next().is_none_or(|first| shapes.all(|shape| shape == first));
        // A format that gives every number its zeros proves nothing.
        let is_kept = |cell: &str| would_be_respelt(cell) && reader.has_exactly(cell);
        let keeps_zeros = !has_one_format && cells.any(is_kept);
        Self {
            may_add_zeros: !is_exact && has_one_format,
            may_drop_zeros: !is_exact && !keeps_zeros,
            may_change_case: !is_exact,
        }
    }

    /// The entry that the cell was read as, or an unknown one if it is too far from that.
    pub fn checked(&self, cell: &str, entry: Entry, parameter: &Parameter) -> Entry {
        let Entry::Value(value, None) = entry else { return entry };
        let name = parameter.value(value).name();
        let typed = cell.trim().trim_start_matches('~');
        let is_within = if typed == name.trim().trim_start_matches('~') {
            true
        } else if Number::parse(typed).is_some() && Number::parse(typed) == Number::parse(name) {
            let may_differ =
                if typed.len() > name.len() { self.may_add_zeros } else { self.may_drop_zeros };
            may_differ || is_same_text(typed, name)
        } else {
            let is_truth = ["true", "false"].iter().any(|truth| name.eq_ignore_ascii_case(truth));
            self.may_change_case || is_truth || typed.to_lowercase() != name.to_lowercase()
        };
        if is_within { entry } else { Entry::Unknown(cell.trim().to_owned()) }
    }
}
