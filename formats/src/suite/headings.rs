//! What the heading of a column that is not in the model says that it holds.

use crate::names::loose;

/// In order of preference.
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
    /// Such as `Actual result`.
    Observed,
    Expected,
    Remark,
    Verdict,
    Other,
}

/// In lower case. `Pass/Fail`, `test_result` and `ActualFee` have two each.
pub fn words(heading: &str) -> Vec<String> {
    let (mut spaced, mut previous) = (String::new(), ' ');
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

/// The same for `Expected Fee` and `fee_expected`.
pub fn expected_subject(heading: &str) -> Option<Vec<String>> {
    words_beside(heading, &["expected"])
}

/// The heading's other words, if it has one of these.
fn words_beside(heading: &str, marks: &[&str]) -> Option<Vec<String>> {
    let mut words = words(heading);
    let position = words.iter().position(|word| marks.contains(&word.as_str()))?;
    words.remove(position);
    Some(words)
}

pub fn role(heading: &str) -> Role {
    let (whole, words) = (loose(heading), words(heading));
    let has = |list: &[&str]| words.iter().any(|word| list.contains(&word.as_str()));
    match () {
        () if ID_HEADINGS.contains(&whole.as_str()) => Role::Id,
        () if whole == LOG_HEADING => Role::Log,
        () if has(&["expected"]) => Role::Expected,
        () if has(&OBSERVED_WORDS) => Role::Observed,
        () if has(&REMARK_WORDS) => Role::Remark,
        () if has(&VERDICT_WORDS) => Role::Verdict,
        () => Role::Other,
    }
}
