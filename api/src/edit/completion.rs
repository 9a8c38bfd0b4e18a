//! The words to offer while someone types in the model's text.

use serde::Serialize;
use tcsat_syntax::tree::Kind;
use tcsat_syntax::{Completion, Document, Source};

use super::utf16_span;

const MOST_OFFERED: usize = 8;

#[derive(Clone, Debug, Serialize)]
pub struct Offered {
    /// The word as it must be typed.
    pub text: String,
    /// The part of the text that the word replaces, in UTF-16 units.
    pub span: [usize; 2],
}

/// The text is cut in two at the caret. Each of its lines ends in `\n`, as in a browser.
pub fn completions(before_caret: &str, after_caret: &str) -> Vec<Offered> {
    let document = Document::parse(Source::new("", &format!("{before_caret}{after_caret}")));
    let text = document.source().text();
    let caret = before_caret.len();
    // Nobody has asked for the list, so it opens only for a word that is begun, or for a value.
    let is_welcome = |word: &Completion| {
        let is_begun = word.span.start < caret;
        let is_typed_already = text.get(word.span.clone()) == Some(&word.text);
        (is_begun || word.kind == Kind::ValueName) && !is_typed_already
    };
    let offered =
        |word: Completion| Offered { span: utf16_span(text, &word.span), text: word.text };
    document
        .completions(caret)
        .into_iter()
        .filter(is_welcome)
        .take(MOST_OFFERED)
        .map(offered)
        .collect()
}
