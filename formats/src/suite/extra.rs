//! The columns of a suite or of results that the model does not know.

use crate::headings::{ID_HEADINGS, holds_ids};
use crate::loose;

/// A column such as an ID or notes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExtraColumn {
    pub name: String,
    /// Whether the column stands before the model's columns, not after them.
    pub leads: bool,
    pub cells: Vec<String>,
}

impl ExtraColumn {
    /// The cells that hold something, trimmed.
    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty())
    }
}

/// The position of the column with the tests' IDs.
pub fn id_column(extra: &[ExtraColumn]) -> Option<usize> {
    let headed = |heading: &&str| extra.iter().position(|column| loose(&column.name) == *heading);
    let first = extra.first().filter(|column| column.leads);
    let by_cells = || first.filter(|column| holds_ids(&column.name, column.filled())).map(|_| 0);
    ID_HEADINGS.iter().find_map(headed).or_else(by_cells)
}
