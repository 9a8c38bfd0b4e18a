//! A file's text, and errors that point into it.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use tcsat_model::Origin;

use crate::ReadError;

/// In bytes.
pub const FILE_SIZE_LIMIT: u64 = 256 << 20;

/// Bytes of [`Source::text`].
pub(crate) type Span = Range<usize>;

#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    text: String,
    line_starts: Vec<usize>,
}

impl Source {
    /// `name` is what messages call the text.
    pub fn new(name: impl Into<String>, text: &str) -> Self {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1));
        Self { name: name.into(), line_starts: line_starts.collect(), text }
    }

    pub fn read(path: &Path) -> Result<Self, ReadError> {
        let bytes = read_bytes(path)?;
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&bytes, true);
        let (text, ..) = detector.guess(None, Utf8Detection::Allow).decode(&bytes);
        let source = Self::new(path.display().to_string(), &text);
        if source.text.contains('\0') {
            let error = source.file_error("holds NUL bytes, so it is not text");
            return Err(error.help("save it as UTF-8, or as UTF-16 with a byte-order mark"));
        }
        Ok(source)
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
