//! Lists of values that were typed to mean something other than they say.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::Source;
use crate::cursor::comment_start;
use crate::meaning::has_currency;

/// A number that the commas of this list would cut into several values, such as `4,999.99`.
/// `1,2,3` and `100,200,300` are lists.
pub fn split_number(list: &str) -> Option<Range<usize>> {
    let mut is_quoted = false;
    let commas: Vec<usize> = list
        .match_indices([',', '"'])
        .filter_map(|(comma, mark)| {
            is_quoted ^= mark == "\"";
            (mark == "," && !is_quoted).then_some(comma)
        })
        .collect();
    let is_digit = |c: char| c.is_ascii_digit();
    let is_tight = |&comma: &usize| {
        list[..comma].ends_with(is_digit) && list[comma + 1..].starts_with(is_digit)
    };
    let is_spaced = commas.iter().any(|&comma| list[comma + 1..].starts_with(char::is_whitespace));
    // As in `0,5, 1,25`.
    let has_decimal_commas = is_spaced
        && commas.iter().filter(|comma| is_tight(comma)).count() > 1
        && !commas.windows(2).any(|pair| pair.iter().all(is_tight));
    let ends_item = |c: char| c.is_whitespace() || ",{}[]".contains(c);
    let cuts = |&comma: &usize| {
        let before = list[..comma].rsplit(ends_item).next().unwrap_or_default();
        let after = list[comma + 1..].split(ends_item).next().unwrap_or_default();
        let lead = &before[before.trim_end_matches(is_digit).len()..];
        let tail = after.trim_start_matches(is_digit);
        let is_after_fraction =
            before[..before.len() - lead.len()].ends_with('.') && !before.contains("..");
        let is_group = after.len() - tail.len() == 3
            && lead.len() <= 3
            && !lead.starts_with('0')
            && !is_after_fraction;
        let is_hinted = is_spaced
            || after.starts_with('0')
            || tail.starts_with('.')
            || before.contains("..")
            || has_currency(before) != has_currency(after);
        has_decimal_commas || (is_group && is_hinted)
    };
    let comma = commas.iter().copied().filter(is_tight).find(cuts)?;
    let ends_number = |c: char| c.is_whitespace() || "{}[]~".contains(c);
    let start = comma - list[..comma].rsplit(ends_number).next()?.len();
    Some(start..comma + list[comma..].split(ends_number).next()?.trim_end_matches(',').len())
}

/// Word processors put these in place of `"`.
pub fn begins_with_curly_quote(text: &str) -> bool {
    text.starts_with(['“', '”', '„', '‘', '«'])
}

/// The end of a value that looks like a comment, as in `cash #todo add invoice`. Colours, numbers
/// and `C#` do not.
pub fn near_comment(value: &str) -> Option<&str> {
    let looks_like_one = |&hash: &usize| {
        let before = &value[..hash];
        let after = value[hash + 1..].trim_end();
        let is_code = !after.is_empty() && after.chars().all(|c| c.is_ascii_hexdigit());
        let last_word = before.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        match before.chars().last() {
            None => after.contains(' '),
            Some(previous) if previous.is_whitespace() => !is_code,
            Some(_) => last_word.chars().count() > 1 && after.starts_with(' '),
        }
    };
    value
        .match_indices('#')
        .map(|(hash, _)| hash)
        .find(looks_like_one)
        .map(|hash| value[hash..].trim_end())
}

/// A warning for each text of a `.tcsat` file that looks like a comment, and is none.
pub fn near_comment_warnings(source: &Source) -> Vec<String> {
    let mut warnings = Vec::new();
    let mut seen = FxHashSet::default();
    for (number, line) in (1..).zip(source.text().split('\n')) {
        let code = &line[..comment_start(line).unwrap_or(line.len())];
        let unquoted = code.split('"').step_by(2);
        let items = unquoted.flat_map(|part| part.split([':', ',', '=', '|', '[', ']', '{', '}']));
        if let Some(text) =
            items.filter_map(|item| near_comment(item.trim())).find(|&text| seen.insert(text))
        {
            warnings.push(format!(
                "line {number}: `{text}` is part of a value; for a comment, put a space on both \
                 sides of `#`, and otherwise put the value in double quotes"
            ));
        }
    }
    warnings
}
