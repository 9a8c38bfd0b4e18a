//! Telling names from data by how cells look.

use rustc_hash::FxHashSet;

use crate::meaning;

/// The cell with `#` for each run of digits, so that `T7` and `T12` have the same pattern. The
/// letter in `Rule B` counts as a number too.
pub fn pattern(cell: &str) -> String {
    let is_letter = |word: &str| word.len() == 1 && word.starts_with(char::is_uppercase);
    if let Some((start, _)) = cell.rsplit_once(' ').filter(|(_, last)| is_letter(last)) {
        return format!("{start} #");
    }
    let mut pattern = String::new();
    for character in cell.chars() {
        if !character.is_ascii_digit() {
            pattern.push(character);
        } else if !pattern.ends_with('#') {
            pattern.push('#');
        }
    }
    pattern
}

/// Whether there are several cells that differ just in a number, as `R1`, `R2` and `R3` do.
pub fn is_series<'a>(mut cells: impl Iterator<Item = &'a str>) -> bool {
    let Some(first) = cells.next() else { return false };
    let shared_pattern = pattern(first);
    let mut seen = FxHashSet::from_iter([first]);
    cells.all(|cell| pattern(cell) == shared_pattern && seen.insert(cell)) && seen.len() > 1
}

/// Whether the cell is a number, a sum of money, a date or a time.
pub fn is_quantity(cell: &str) -> bool {
    !meaning::readings(cell).is_empty()
}

/// Whether the cells could be the names of parameters.
pub fn are_names<'a>(mut cells: impl Iterator<Item = &'a str>) -> bool {
    let mut seen = FxHashSet::default();
    cells.all(|cell| !is_quantity(cell) && seen.insert(cell))
}

/// Whether a cell is how people write that something does not apply.
pub fn says_skipped(cell: &str) -> bool {
    ["n/a", "n.a.", "-", "–", "—"].iter().any(|word| word.eq_ignore_ascii_case(cell.trim()))
}
