//! A file's text, and errors that point into it.

use std::ops::Range;

use tcsat_model::{Model, Origin, RuleId};

use crate::error::{EXCERPT_REACH, floor_boundary};
use crate::text::{self, Decoded};
use crate::{ReadError, Remedy, TextEncoding, TextStyle, phrase};

/// Bytes of [`Source::text`].
pub type Span = Range<usize>;

#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    text: String,
    /// The text with its own line ends, where those are not all `\n`.
    typed: Option<String>,
    line_starts: Vec<usize>,
    style: TextStyle,
}

impl Source {
    /// Holds a text, which messages call by `name`.
    pub fn new(name: impl Into<String>, text: &str) -> Self {
        let typed = text.contains('\r').then(|| text.to_owned());
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1));
        Self {
            name: name.into(),
            line_starts: line_starts.collect(),
            text,
            typed,
            style: TextStyle::default(),
        }
    }

    /// Decodes UTF-8, UTF-16 with a byte-order mark, or else the `encoding` that the user names.
    pub fn decode(
        name: String,
        bytes: &[u8],
        encoding: Option<TextEncoding>,
    ) -> Result<Self, ReadError> {
        let Decoded { text, style, fault } = text::decode(bytes, encoding);
        let source = Self { style, ..Self::new(name, &text) };
        if let Some(fault) = fault.filter(|_| !text.contains('\0')) {
            let offset = fault - text[..fault].matches("\r\n").count();
            let message =
                format!("line {} is not {} text", source.line_of(offset), style.encoding_name());
            let error =
                source.error(offset..offset + char::REPLACEMENT_CHARACTER.len_utf8(), message);
            return Err(error.advise(phrase![
                "save the file as UTF-8, or name its encoding, such as ",
                Remedy::Encoding("windows-1252".to_owned()),
            ]));
        }
        if source.text.contains('\0') {
            let error = source.file_error("holds NUL bytes, so it is not text");
            return Err(error.advise(phrase![
                "save it as UTF-8, or name its encoding, such as ",
                Remedy::Encoding("utf-16le".to_owned()),
            ]));
        }
        Ok(source)
    }

    pub fn style(&self) -> TextStyle {
        self.style
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Every line ends in `\n` here, whatever the file has.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text with the file's own line ends.
    pub fn typed_text(&self) -> &str {
        self.typed.as_deref().unwrap_or(&self.text)
    }

    /// The file as it was read.
    pub fn to_bytes(&self) -> Result<Vec<u8>, ReadError> {
        let lack = || {
            self.file_error(format!("{} lacks one of its characters", self.style.encoding_name()))
        };
        self.style.encode(self.typed_text()).ok_or_else(lack)
    }

    /// The same file with another text.
    pub fn with_text(&self, text: &str) -> Self {
        Self { style: self.style, ..Self::new(&self.name, text) }
    }

    /// The line of a byte, counted from 1.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    /// Where a line lies, without its line break.
    pub fn line_span(&self, line: usize) -> Span {
        let line = line.clamp(1, self.line_starts.len());
        self.line_starts[line - 1]
            ..self.line_starts.get(line).map_or(self.text.len(), |next| next - 1)
    }

    /// Every line that holds something, trimmed.
    pub fn lines(&self) -> impl Iterator<Item = (&str, Span)> + Clone {
        let spans =
            (1..=self.line_starts.len()).map(|line| trimmed(&self.text, self.line_span(line)));
        spans.filter(|span| !span.is_empty()).map(|span| (&self.text[span.clone()], span))
    }

    /// The span of a slice of [`Source::text`].
    pub fn span_of(&self, slice: &str) -> Span {
        let start = slice.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + slice.len()
    }

    /// An origin that quotes `span`.
    pub fn origin(&self, span: Span) -> Origin {
        Origin { text: one_line(&self.text[span.clone()]), ..self.unquoted_origin(span) }
    }

    pub fn unquoted_origin(&self, span: Span) -> Origin {
        Origin { line: self.line_of(span.start), span, ..Origin::default() }
    }

    pub fn error(&self, span: Span, message: impl Into<String>) -> ReadError {
        self.place(ReadError::new(message), span)
    }

    /// Makes the error point at this span.
    pub fn place(&self, mut error: ReadError, span: Span) -> ReadError {
        let text = self.text();
        let start = floor_boundary(text, span.start);
        let end = floor_boundary(text, span.end.clamp(start, start + EXCERPT_REACH));
        let line = self.line_of(start);
        let line_start = self.line_span(line).start;
        let first = floor_boundary(text, line_start.max(start.saturating_sub(EXCERPT_REACH)));
        let last =
            floor_boundary(text, self.line_span(self.line_of(end)).end.min(end + EXCERPT_REACH));
        let fault = error.first_mut();
        fault.file = Some(self.name.clone());
        fault.line = Some(line);
        fault.column = Some(text[line_start..start].chars().count() + 1);
        fault.excerpt = (text[first..last].to_owned(), start - first..end - first);
        fault.span = span;
        error
    }

    /// An error that underlines a rule, where there is one to blame.
    pub fn rule_error(&self, model: &Model, rule: Option<RuleId>, message: String) -> ReadError {
        match rule {
            Some(rule) => self.error(model.rule(rule).origin.span.clone(), message),
            None => self.file_error(message),
        }
    }

    /// An error about a slice of [`Source::text`].
    pub fn error_at(&self, slice: &str, message: impl Into<String>) -> ReadError {
        self.error(self.span_of(slice), message)
    }

    pub fn line_error(&self, line: usize, message: impl Into<String>) -> ReadError {
        self.error(self.line_span(line), message)
    }

    pub fn file_error(&self, message: impl AsRef<str>) -> ReadError {
        ReadError::new(format!("{}: {}", self.name, message.as_ref()))
    }
}

pub fn trimmed(text: &str, span: Span) -> Span {
    let start = span.end - text[span.clone()].trim_start().len();
    start..start + text[span].trim().len()
}

pub fn one_line(text: &str) -> String {
    text.lines().map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}
