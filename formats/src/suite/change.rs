//! The column `Change`, in which freezing notes what a test has that it did not always have.
//!
//! A result speaks only of the inputs that were entered and the outputs that were expected then,
//! so a review needs to know what came later.

use std::fmt;

use super::ExtraColumn;
use super::plan::Own;
use crate::loose;

/// A cell such as `new` or `gained Size, Fee; added Colour`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Change {
    /// The test was made by a freeze, and has not been run since.
    pub is_new: bool,
    /// The columns that were filled after the result in this row was entered.
    pub gained: Vec<String>,
    /// The columns that were filled after the test got its ID, while this row had no result.
    pub added: Vec<String>,
}

impl Change {
    /// Reads a cell. The result is `None` for a text that tcsat did not write.
    pub fn parse(cell: &str) -> Option<Self> {
        let names = |list: &str| list.split(", ").map(str::to_owned).collect();
        let mut change = Self::default();
        let mut rest = cell.trim();
        if rest == "new" || rest.starts_with("new; ") {
            change.is_new = true;
            rest = rest["new".len()..].trim_start_matches("; ");
        }
        if let Some(lists) = rest.strip_prefix("gained ") {
            let end = lists.find("; added ").unwrap_or(lists.len());
            change.gained = names(&lists[..end]);
            rest = lists[end..].trim_start_matches("; ");
        }
        match rest.strip_prefix("added ") {
            Some(list) => change.added = names(list),
            None if rest.is_empty() => {}
            None => return None,
        }
        Some(change)
    }

    /// Whether this is tcsat's column, and not one of that name in which people write.
    pub fn is_column(column: &ExtraColumn) -> bool {
        Own::Change.is_headed(&column.name)
            && column.filled().all(|cell| Self::parse(cell).is_some())
    }

    /// What the row says under any such heading.
    pub fn of_row(extra: &[ExtraColumn], row: usize) -> Self {
        let mut all = Self::default();
        for column in extra {
            // This is asked of every row, and a cell is quicker to rule out than a heading.
            let change =
                Self::parse(&column.cells[row]).filter(|change| *change != Self::default());
            if let Some(change) = change.filter(|_| has_heading(column, extra)) {
                all.is_new |= change.is_new;
                all.gained.extend(change.gained);
                all.added.extend(change.added);
            }
        }
        all
    }

    /// Gives each name what `current` makes of it, and drops it where that is nothing.
    pub(super) fn with_names(self, current: impl Fn(&str) -> Option<String>) -> Self {
        let renamed = |names: Vec<String>| names.iter().filter_map(|name| current(name)).collect();
        Self { is_new: self.is_new, gained: renamed(self.gained), added: renamed(self.added) }
    }
}

/// Whether the column is headed as that of changes. Beside `tcsat change`, `Change` is people's own.
fn has_heading(column: &ExtraColumn, extra: &[ExtraColumn]) -> bool {
    let [_, reserved] = Own::Change.headings();
    let is_reserved = |column: &ExtraColumn| loose(&column.name) == reserved;
    is_reserved(column) || Own::Change.is_headed(&column.name) && !extra.iter().any(is_reserved)
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |verb: &str, names: &[String]| {
            (!names.is_empty()).then(|| format!("{verb} {}", names.join(", ")))
        };
        let new = self.is_new.then(|| "new".to_owned());
        let parts = [new, list("gained", &self.gained), list("added", &self.added)];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join("; "))
    }
}

#[cfg(test)]
mod tests {
    use super::Change;

    #[test]
    fn a_cell_reads_back_as_it_was_written_and_other_text_is_not_read() {
        for cell in ["", "new", "gained A, B; C", "added A", "new; gained A; added B, C"] {
            assert_eq!(Change::parse(cell).unwrap().to_string(), cell);
        }
        assert_eq!(Change::parse("gained A; added B").unwrap().added, ["B"]);
        assert_eq!(Change::parse("newer"), None);
    }
}
