//! Finding where the next line begins after one that could not be read. What continues a bad line
//! is passed over with it, as it would only fail in turn.

use crate::cursor::{Cursor, is_word_character};

const JOINING_WORDS: [&str; 7] = ["and", "or", "not", "if", "then", "else", "never"];

pub fn indent_at(text: &str, at: usize) -> usize {
    let line_start = text[..at].rfind('\n').map_or(0, |line_break| line_break + 1);
    text[line_start..at].chars().map(|c| if c == '\t' { 4 } else { 1 }).sum()
}

/// Moves to the end of the declaration that begins at `start`.
pub fn past_declaration(cursor: &mut Cursor, start: usize) {
    past(cursor, start, |line, next, is_indented| {
        is_indented && (line.ends_with([',', '{', '[', ':']) || next.starts_with('}'))
    });
}

/// Moves to the end of the statement that begins at `start`.
pub fn past_statement(cursor: &mut Cursor, start: usize) {
    let is_among = |word: Option<&str>, words: &[&str]| {
        word.is_some_and(|word| words.iter().any(|listed| word.eq_ignore_ascii_case(listed)))
    };
    let mut open_brackets = 0;
    past(cursor, start, |line, next, is_indented| {
        open_brackets += line.matches(['(', '[']).count() as i64;
        open_brackets -= line.matches([')', ']']).count() as i64;
        let ends_open = line.ends_with([',', '(', '[', '>', '<', '+', '-', '*', '/'])
            || is_among(line.rsplit(|c| !is_word_character(c)).next(), &JOINING_WORDS);
        let goes_on = next.starts_with([')', ']'])
            || is_among(
                next.split(|c| !is_word_character(c)).next(),
                &["and", "or", "then", "else"],
            );
        ends_open || goes_on || (open_brackets > 0 && is_indented)
    });
}

/// `continues` is given a line, the next one, and whether that is indented beyond the first.
fn past(cursor: &mut Cursor, start: usize, mut continues: impl FnMut(&str, &str, bool) -> bool) {
    cursor.at = start;
    cursor.open_brackets = 0;
    cursor.nesting = 0;
    let indent = indent_at(cursor.text, start);
    loop {
        let (line, _) = cursor.take_while(|c| c != '\n');
        let mut ahead = cursor.clone();
        ahead.skip_line_breaks();
        if ahead.at_end()
            || !continues(line, ahead.rest_of_line(), indent_at(ahead.text, ahead.at) > indent)
        {
            return;
        }
        *cursor = ahead;
    }
}
