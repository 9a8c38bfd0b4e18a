//! Text that a spreadsheet would run when it opens a CSV file.

use std::borrow::Cow;

/// What delimited text does with such a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Formulas {
    /// The cell is written as it is, for a program to read.
    #[default]
    Keep,
    Refuse,
    /// The cell gets a `'` before it, which tcsat takes off again.
    Escape,
}

/// Whether the cell begins with `=`, or with `+`, `-` or `@` and can call a function or a program.
pub fn is_formula(cell: &str) -> bool {
    let cell = cell.trim_start();
    let calls = |(bracket, _)| {
        let name = cell[..bracket]
            .trim_end()
            .rsplit(|c: char| !c.is_alphanumeric() && !"._".contains(c))
            .next();
        name.is_some_and(|name| name.contains(char::is_alphabetic))
    };
    let can_call =
        || cell.match_indices('(').any(calls) || (cell.contains('|') && cell.contains('!'));
    cell.starts_with('=') || (cell.starts_with(['+', '-', '@']) && can_call())
}

/// A formula that has its `'` already gets another, so that [`unescaped`] is exact.
pub fn escaped(cell: &str) -> Cow<'_, str> {
    if is_formula(cell.trim_start_matches('\'')) { format!("'{cell}").into() } else { cell.into() }
}

pub fn unescaped(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| is_formula(rest.trim_start_matches('\''))).unwrap_or(cell)
}

/// The cell that [`Formulas::Refuse`] met.
#[derive(Debug)]
pub struct WouldRun(pub String);

impl std::fmt::Display for WouldRun {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "a spreadsheet would run `{}` as a formula", self.0)
    }
}

impl std::error::Error for WouldRun {}
