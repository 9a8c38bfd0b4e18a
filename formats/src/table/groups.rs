//! A header of two rows, whose upper row says `Expected` or `Actual` above a group of columns.
//!
//! Each heading of such a group gets that word, as if the table had said `Expected Fee`.

use super::{Record, Wanted};
use crate::headings::{Role, expected_subject, observed_subject, role};

/// A label may have one of these words beside `Expected` or `Actual`.
const PLAIN_SUBJECTS: [&str; 9] =
    ["", "result", "results", "output", "outputs", "value", "values", "outcome", "outcomes"];

/// What a cell such as `Expected results` says of the columns below it, and the word for that.
fn meaning_of(label: &str) -> Option<(Role, &'static str)> {
    let is_plain = |subject: Vec<String>| PLAIN_SUBJECTS.contains(&subject.concat().as_str());
    if expected_subject(label).is_some_and(is_plain) {
        Some((Role::Expected, "Expected"))
    } else if observed_subject(label).is_some_and(is_plain) {
        Some((Role::Observed, "Actual"))
    } else {
        None
    }
}

/// Puts the labels of the row `above` into the headings. A group reaches to the next label, or to
/// a heading that has a meaning of its own, such as `Status`.
pub fn label_headings(header: &mut Record, above: &Record, wanted: Wanted) {
    let left = header.cells.iter().position(|cell| !cell.trim().is_empty()).unwrap_or(0);
    let is_title = above.cells.iter().skip(left + 1).all(|cell| cell.trim().is_empty());
    if is_title || above.line + 1 != header.line {
        return;
    }
    let mut group = None;
    for (column, heading) in header.cells.iter_mut().enumerate() {
        let label = above.cell(column);
        if !label.is_empty() {
            group = meaning_of(label);
        }
        let Some((label_role, word)) = group else { continue };
        let heading_role = role(heading);
        let says_so_itself = matches!(heading_role, Role::Expected | Role::Observed);
        let is_member = match wanted {
            Wanted::Named(names) => names.takes_label(heading, label_role),
            Wanted::Tests => !label.is_empty() || heading_role == Role::Other,
            Wanted::Values => false,
        };
        if !is_member || says_so_itself || heading.trim().is_empty() {
            group = None;
        } else {
            *heading = format!("{word} {}", heading.trim());
        }
    }
}
