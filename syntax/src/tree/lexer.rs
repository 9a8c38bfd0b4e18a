//! The tokens that can be told without the declared names.

use super::Kind;
use crate::cursor::quoted_length;

/// A symbol comes before any shorter one that it begins with.
const SYMBOLS: [(&str, Kind); 27] = [
    ("<->", Kind::Operator),
    ("->", Kind::Operator),
    ("=>", Kind::Operator),
    ("::", Kind::Operator),
    (">>", Kind::SkipArrow),
    ("!!", Kind::LastParameter),
    ("!=", Kind::Relation),
    ("<=", Kind::Relation),
    (">=", Kind::Relation),
    ("=", Kind::Relation),
    (">", Kind::Relation),
    ("<", Kind::Less),
    ("+", Kind::Operator),
    ("-", Kind::Operator),
    ("*", Kind::Operator),
    ("/", Kind::Operator),
    ("%", Kind::Operator),
    ("|", Kind::Operator),
    (",", Kind::Comma),
    (":", Kind::Colon),
    ("~", Kind::Tilde),
    ("(", Kind::OpenRound),
    (")", Kind::CloseRound),
    ("[", Kind::OpenSquare),
    ("]", Kind::CloseSquare),
    ("{", Kind::OpenCurly),
    ("}", Kind::CloseCurly),
];

/// The kind and the length of the token that begins `text`, which is not empty and is no comment.
pub fn first_token(text: &str) -> (Kind, usize) {
    if text.starts_with('\n') {
        return (Kind::LineEnd, 1);
    }
    let after_blanks = text.trim_start_matches(|c: char| c.is_whitespace() && c != '\n');
    if after_blanks.len() < text.len() {
        return (Kind::Blank, text.len() - after_blanks.len());
    }
    if text.starts_with('"') {
        return quoted_length(text).map_or((Kind::Quote, 1), |length| (Kind::Unread, length));
    }
    if let Some((symbol, kind)) = first_symbol(text) {
        return (kind, symbol.len());
    }
    let word_end = text.char_indices().find(|&(offset, character)| {
        character.is_whitespace() || first_symbol(&text[offset..]).is_some()
    });
    (Kind::Unread, word_end.map_or(text.len(), |(offset, _)| offset))
}

fn first_symbol(text: &str) -> Option<(&'static str, Kind)> {
    SYMBOLS.into_iter().find(|(symbol, _)| text.starts_with(symbol))
}
