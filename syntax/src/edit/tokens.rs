//! The tokens of a document, for highlighting.

use super::Document;
use crate::source::Span;
use crate::tree::Kind;

/// A token, placed as a [`Diagnostic`](crate::Diagnostic) is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lexeme {
    pub kind: Kind,
    /// Its bytes in [`Source::text`](crate::Source::text), where every line ends in `\n`.
    pub span: Span,
}

impl Document {
    /// Every token in order. Together they cover the text, whether or not it can be read.
    pub fn tokens(&self) -> Vec<Lexeme> {
        let mut lexemes = Vec::new();
        let mut start = 0;
        for token in self.tree().descendants_with_tokens().filter_map(|part| part.into_token()) {
            let length = if token.kind() == Kind::LineEnd { 1 } else { token.text().len() };
            lexemes.push(Lexeme { kind: token.kind(), span: start..start + length });
            start += length;
        }
        lexemes
    }
}
