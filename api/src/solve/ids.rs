//! Naming new tests in the style of the old ones. No ID is ever given out twice.

use std::collections::{BTreeMap, BTreeSet};

use tcsat_formats::loose;
use tcsat_formats::suite::plan::Own;
use tcsat_formats::suite::{self, ExtraColumn};
use tcsat_review::id_key;

use crate::{Frozen, Table};

/// What stands before the last number of an ID, that number, and what follows.
fn parts(id: &str) -> Option<(&str, &str, &str)> {
    let is_digit = |c: char| c.is_ascii_digit();
    let (start, after) = id.split_at(id.rfind(is_digit)? + 1);
    let (before, digits) = start.split_at(start.trim_end_matches(is_digit).len());
    // A longer number might not fit into 64 bits.
    (digits.len() < 19).then_some((before, digits, after))
}

/// The IDs that go on from the used ones, in their commonest style.
fn fresh_ids<'a>(used: &[&'a str]) -> impl Iterator<Item = String> + use<'a> {
    let mut styles: BTreeMap<(&str, &str), Vec<&str>> = BTreeMap::new();
    for (before, digits, after) in used.iter().filter_map(|id| parts(id)) {
        styles.entry((before, after)).or_default().push(digits);
    }
    let ((before, after), numbers) = styles
        .into_iter()
        .max_by_key(|(_, numbers)| numbers.len())
        .unwrap_or((("T", ""), Vec::new()));
    let width = numbers.iter().map(|digits| digits.len()).min().unwrap_or(0);
    let last = numbers.iter().filter_map(|digits| digits.parse::<u64>().ok()).max().unwrap_or(0);
    let taken: BTreeSet<String> = used.iter().map(|id| id_key(id)).collect();
    (last + 1..)
        .map(move |number| format!("{before}{number:0width$}{after}"))
        .filter(move |id| !taken.contains(&id_key(id)))
}

/// A column headed `Test` may as well hold titles.
fn id_column(extra: &[ExtraColumn]) -> Option<usize> {
    let holds_ids = |column: &ExtraColumn| {
        loose(&column.name).ends_with("id") || column.filled().all(|id| parts(id).is_some())
    };
    suite::id_column(extra).filter(|&position| holds_ids(&extra[position]))
}

/// Gives each test without an ID a new one, if the frozen suite has IDs or they are wanted. Returns
/// the IDs of the tests, or none.
pub fn give(table: &mut Table, frozen: Option<&Frozen>, is_wanted: bool) -> Vec<String> {
    let old_extra = frozen.map_or(&[][..], |frozen| &frozen.suite.extra);
    let found = id_column(old_extra)
        .filter(|&column| is_wanted || old_extra[column].filled().next().is_some());
    if found.is_none() && !is_wanted {
        return Vec::new();
    }
    let old = found.map(|column| &old_extra[column]);
    let retired = frozen.into_iter().flat_map(|frozen| frozen.suite.retired_ids());
    let used: Vec<&str> = old.into_iter().flat_map(ExtraColumn::filled).chain(retired).collect();

    let position = found.unwrap_or_else(|| {
        let cells = vec![String::new(); table.tests.len()];
        table.extra.insert(
            0,
            ExtraColumn { name: Own::Id.heading(&table.model).to_owned(), leads: true, cells },
        );
        0
    });
    let blank = table.extra[position].cells.iter_mut().filter(|cell| cell.trim().is_empty());
    for (cell, id) in blank.zip(fresh_ids(&used)) {
        *cell = id;
    }
    let ids = table.extra[position].cells.clone();

    for (test, id) in old.into_iter().flat_map(|old| &old.cells).enumerate() {
        if !table.kept.contains(&test) && !id.trim().is_empty() {
            let column = table.column(Own::Replaces.heading(&table.model), false, |heading| {
                Own::Replaces.is_headed(heading)
            });
            id.trim().clone_into(&mut table.extra[column].cells[test]);
        }
    }
    ids
}

#[cfg(test)]
mod tests {
    #[test]
    fn new_ids_follow_the_commonest_style() {
        let cases: [(&[&str], &str); 6] = [
            (&[], "T1"),
            (&["TC-007", "TC-002", "smoke 1"], "TC-008"),
            (&["9", "10"], "11"),
            (&["v2.099a"], "v2.100a"),
            (&["login", "t1"], "t2"),
            (&["login", "logout"], "T1"),
        ];
        for (used, next) in cases {
            assert_eq!(super::fresh_ids(used).next().unwrap(), next);
        }
    }
}
