//! A header of two rows, whose upper row says `Expected` or `Actual` above a group of columns.
//!
//! Each heading of such a group gets that word, as if the table had said `Expected Fee`.

use rustc_hash::FxHashSet;

use super::{Record, Wanted};
use crate::headings::{Role, expected_subject, observed_subject, role};

const EXPECTED: &str = "Expected";
/// A label may have one of these words beside `Expected` or `Actual`.
const PLAIN_SUBJECTS: [&str; 9] =
    ["", "result", "results", "output", "outputs", "value", "values", "outcome", "outcomes"];

/// The word that a label such as `Expected results` gives to the headings below it.
fn word_of(label: &str) -> Option<&'static str> {
    let is_plain = |subject: Vec<String>| PLAIN_SUBJECTS.contains(&subject.concat().as_str());
    if expected_subject(label).is_some_and(is_plain) {
        Some(EXPECTED)
    } else if observed_subject(label).is_some_and(is_plain) {
        Some("Actual")
    } else {
        None
    }
}

/// Puts the labels of the row `above` into the headings.
pub fn label_headings(header: &mut Record, above: &Record, wanted: Wanted) {
    let left = header.cells.iter().position(|cell| !cell.trim().is_empty()).unwrap_or(0);
    let is_title = above.cells.iter().skip(left + 1).all(|cell| cell.trim().is_empty());
    if is_title || above.line + 1 != header.line {
        return;
    }
    let words = words_by_column(header, above, wanted);
    let headings = |is_labelled: bool| -> FxHashSet<&str> {
        let columns = (0..words.len()).filter(|&column| words[column].is_some() == is_labelled);
        columns.map(|column| header.cell(column)).collect()
    };
    // A heading that also stands outside every group shows that the labels do not begin their
    // groups, as when they are centred. The repeated heading is then refused.
    if !headings(true).is_disjoint(&headings(false)) {
        return;
    }
    // A suite is written back with its headings, so those stay where the label adds nothing.
    let are_expected_anyway = matches!(wanted, Wanted::Named(names) if names.are_expected_anyway());
    for (heading, word) in header.cells.iter_mut().zip(words) {
        if let Some(word) = word.filter(|&word| word != EXPECTED || !are_expected_anyway) {
            *heading = format!("{word} {}", heading.trim());
        }
    }
}

/// For each column, the word of the group that it is in. A group reaches from its label to the
/// next, or to a heading that has a meaning of its own, such as `Status`.
fn words_by_column(header: &Record, above: &Record, wanted: Wanted) -> Vec<Option<&'static str>> {
    let mut words = Vec::new();
    let mut group = None;
    for (column, heading) in header.cells.iter().enumerate() {
        let label = above.cell(column);
        if !label.is_empty() {
            group = word_of(label);
        }
        let is_member = || match (wanted, role(heading)) {
            (Wanted::Values, _) | (_, Role::Expected | Role::Observed) => false,
            (Wanted::Named(names), _) => names.takes_label(heading),
            (Wanted::Tests, heading_role) => !label.is_empty() || heading_role == Role::Other,
        };
        group = group.filter(|_| !heading.trim().is_empty() && is_member());
        words.push(group);
    }
    words
}
