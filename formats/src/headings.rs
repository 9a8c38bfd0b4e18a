//! What the heading of a column that is not in the model says that it holds.

use crate::names::loose;
use crate::pattern::is_series;

/// The headings of a column of IDs, in order of preference.
pub const ID_HEADINGS: [&str; 14] = [
    "tcsat id",
    "id",
    "test id",
    "test_id",
    "testid",
    "test case id",
    "case id",
    "tc id",
    "test case",
    "test",
    "case",
    "#",
    "test #",
    "no.",
];
/// A heading with one of these words, or with none at all, holds IDs if its cells are a series.
const WORDS_FOR_IDS: &str =
    "id no nr num number tc test case testcase testfall cas caso key ref row index";
const EXPECTED_WORDS: [&str; 5] = ["expected", "erwartet", "erwartetes", "attendu", "esperado"];
/// The last column of the results of `tcsat run`.
pub const LOG_HEADING: &str = "tcsat log";

const REMARK_WORDS: [&str; 43] = [
    "replaces",
    "change",
    "breaks",
    "note",
    "notes",
    "comment",
    "comments",
    "remark",
    "remarks",
    "reason",
    "description",
    "details",
    "title",
    "summary",
    "date",
    "time",
    "by",
    "tester",
    "owner",
    "author",
    "assignee",
    "link",
    "ticket",
    "bug",
    "defect",
    "issue",
    "jira",
    "priority",
    "severity",
    "evidence",
    "screenshot",
    "log",
    "steps",
    "scenario",
    "requirement",
    "tags",
    "sprint",
    "build",
    "duration",
    "message",
    "id",
    "no",
    "nr",
];
const OBSERVED_WORDS: [&str; 5] = ["actual", "observed", "seen", "got", "received"];
const VERDICT_WORDS: [&str; 14] = [
    "verdict", "status", "outcome", "result", "results", "pass", "passed", "fail", "failed",
    "failure", "ok", "nok", "success", "blocked",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Id,
    Log,
    /// The heading is one such as `Actual result`.
    Observed,
    Expected,
    Remark,
    Verdict,
    Other,
}

/// The words of a heading, in lower case. `Pass/Fail`, `test_result` and `ActualFee` have two each.
pub fn words(heading: &str) -> Vec<String> {
    let mut spaced = String::with_capacity(heading.len());
    let mut previous = ' ';
    for character in heading.chars() {
        if character.is_uppercase() && previous.is_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if character.is_alphanumeric() { character } else { ' ' });
        previous = character;
    }
    spaced.split_whitespace().map(loose).collect()
}

/// For `Actual Fee` and `Fee (observed)`, the words of `Fee`.
pub fn observed_subject(heading: &str) -> Option<Vec<String>> {
    words_beside(heading, &OBSERVED_WORDS)
}

/// For `Expected Fee` and `fee_expected`, the words of `Fee`.
pub fn expected_subject(heading: &str) -> Option<Vec<String>> {
    words_beside(heading, &EXPECTED_WORDS)
}

/// The heading's other words, if it has one of these.
fn words_beside(heading: &str, marks: &[&str]) -> Option<Vec<String>> {
    let mut words = words(heading);
    let position = words.iter().position(|word| marks.contains(&word.as_str()))?;
    words.remove(position);
    Some(words)
}

/// Whether the heading is one such as `Notes` or `Tester's comment`.
pub fn holds_notes(heading: &str) -> bool {
    let words_for_notes = "note notes comment comments remark remarks bemerkung bemerkungen \
                           kommentar commentaire remarque comentario observaciones";
    words(heading).last().is_some_and(|last| words_for_notes.split(' ').any(|word| word == last))
}

/// Whether a first column holds IDs such as `TC-1` and `TC-2`, under a heading that is not the
/// usual one.
pub fn holds_ids<'a>(heading: &str, filled_cells: impl Iterator<Item = &'a str>) -> bool {
    let words = words(heading);
    let is_telling = |word: &String| WORDS_FOR_IDS.split(' ').any(|telling| telling == word);
    words.last().is_none_or(is_telling) && is_series(filled_cells)
}

pub fn role(heading: &str) -> Role {
    let whole = loose(heading);
    if ID_HEADINGS.contains(&whole.as_str()) {
        return Role::Id;
    }
    if whole == LOG_HEADING {
        return Role::Log;
    }
    let words = words(heading);
    let has = |list: &[&str]| words.iter().any(|word| list.contains(&word.as_str()));
    if has(&EXPECTED_WORDS) {
        Role::Expected
    } else if has(&OBSERVED_WORDS) {
        Role::Observed
    } else if has(&REMARK_WORDS) {
        Role::Remark
    } else if has(&VERDICT_WORDS) {
        Role::Verdict
    } else {
        Role::Other
    }
}
