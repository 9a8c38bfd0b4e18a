//! A file's text, and errors that point into it.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use tcsat_model::Origin;

use crate::text::{self, Decoded};
use crate::{ReadError, TextEncoding, TextStyle};

/// In bytes.
pub const FILE_SIZE_LIMIT: u64 = 256 << 20;

/// Bytes of [`Source::text`].
pub(crate) type Span = Range<usize>;

#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    text: String,
    line_starts: Vec<usize>,
    style: TextStyle,
}

impl Source {
    /// `name` is what messages call the text.
    pub fn new(name: impl Into<String>, text: &str) -> Self {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1));
        Self {
            name: name.into(),
            line_starts: line_starts.collect(),
            text,
            style: TextStyle::default(),
        }
    }

    /// UTF-8, UTF-16 with a byte-order mark, or else the `encoding` that the user names.
    pub fn read(path: &Path, encoding: Option<TextEncoding>) -> Result<Self, ReadError> {
        Self::decode(path.display().to_string(), &read_bytes(path)?, encoding)
    }

    /// The same for bytes that are already at hand.
    pub fn decode(
        name: String,
        bytes: &[u8],
        encoding: Option<TextEncoding>,
    ) -> Result<Self, ReadError> {
        let Decoded { text, style, fault } = text::decode(bytes, encoding);
        let source = Self { style, ..Self::new(name, &text) };
        if let Some(fault) = fault.filter(|_| !text.contains('\0')) {
            let at = fault - text[..fault].matches("\r\n").count();
            let message =
                format!("line {} is not {} text", source.line_of(at), style.encoding_name());
            return Err(source.error(at..at + char::REPLACEMENT_CHARACTER.len_utf8(), message).help(
"save the file as UTF-8, or name its encoding, such as `--encoding windows-1252`",
));
        }
        if source.text.contains('\0') {
            let error = source.file_error("holds NUL bytes, so it is not text");
            return Err(
                error.help("save it as UTF-8, or name its encoding, such as `--encoding utf-16le`")
            );
        }
        Ok(source)
    }

    pub fn style(&self) -> TextStyle {
        self.style
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line of a byte, counted from 1.
    pub(crate) fn line_of(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    /// Without the line break.
    pub(crate) fn line_span(&self, line: usize) -> Span {
        let line = line.clamp(1, self.line_starts.len());
        self.line_starts[line - 1]
            ..self.line_starts.get(line).map_or(self.text.len(), |next| next - 1)
    }

    /// Every line that holds something, trimmed.
    pub(crate) fn lines(&self) -> impl Iterator<Item = (&str, Span)> + Clone {
        let spans =
            (1..=self.line_starts.len()).map(|line| trimmed(&self.text, self.line_span(line)));
        spans.filter(|span| !span.is_empty()).map(|span| (&self.text[span.clone()], span))
    }

    /// The span of a slice of [`Source::text`].
    pub(crate) fn span_of(&self, slice: &str) -> Span {
        let start = slice.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + slice.len()
    }

    /// An origin that quotes `span`.
    pub(crate) fn origin(&self, span: Span) -> Origin {
        Origin { text: one_line(&self.text[span.clone()]), ..self.unquoted_origin(span) }
    }

    pub(crate) fn unquoted_origin(&self, span: Span) -> Origin {
        Origin { line: self.line_of(span.start), span, ..Origin::default() }
    }

    pub fn error(&self, span: Span, message: impl Into<String>) -> ReadError {
        ReadError::new(message).at(self, span)
    }

    /// An error about a slice of [`Source::text`].
    pub(crate) fn error_at(&self, slice: &str, message: impl Into<String>) -> ReadError {
        self.error(self.span_of(slice), message)
    }

    pub fn line_error(&self, line: usize, message: impl Into<String>) -> ReadError {
        self.error(self.line_span(line), message)
    }

    pub(crate) fn file_error(&self, message: impl AsRef<str>) -> ReadError {
        ReadError::new(format!("{}: {}", self.name, message.as_ref()))
    }
}

pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>, ReadError> {
    let failed = |error| ReadError::new(format!("cannot read {}: {error}", path.display()));
    let file = File::open(path).map_err(failed)?;
    let mut bytes = Vec::new();
    let mut size = file.metadata().map_err(failed)?.len();
    if size <= FILE_SIZE_LIMIT {
        // A pipe or a device has no size until it is read.
        size = file.take(FILE_SIZE_LIMIT + 1).read_to_end(&mut bytes).map_err(failed)? as u64;
    }
    if size > FILE_SIZE_LIMIT {
        let name = path.display();
        return Err(ReadError::new(format!(
            "{name} has at least {size} bytes, and the limit is {FILE_SIZE_LIMIT}"
        )));
    }
    Ok(bytes)
}

pub(crate) fn trimmed(text: &str, span: Span) -> Span {
    let start = span.end - text[span.clone()].trim_start().len();
    start..start + text[span].trim().len()
}

pub(crate) fn one_line(text: &str) -> String {
    text.lines().map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}
