//! What is wrong with a file, where, and how to mend it.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::source::{Source, Span};

/// Bytes shown around the fault, and at most of the fault itself. Lines can be megabytes long.
const EXCERPT_REACH: usize = 400;

#[derive(Clone, Debug)]
pub struct ReadError {
    message: String,
    help: Option<String>,
    place: Option<Box<Place>>,
}

#[derive(Clone, Debug)]
struct Place {
    file: String,
    line: usize,
    excerpt: String,
    underlined: Span,
}

impl ReadError {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: shortened(message.into()), help: None, place: None }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(shortened(help.into())), ..self }
    }

    /// Adds help unless there is some already.
    pub(crate) fn or_help(self, help: impl Into<String>) -> Self {
        if self.help.is_some() { self } else { self.help(help) }
    }

    pub(crate) fn at(self, source: &Source, span: Span) -> Self {
        let text = source.text();
        let start = floor_boundary(text, span.start);
        let end = floor_boundary(text, span.end.clamp(start, start + EXCERPT_REACH));
        let line = source.line_of(start);
        let first = source.line_span(line).start.max(start.saturating_sub(EXCERPT_REACH));
        let last = source.line_span(source.line_of(end)).end.min(end + EXCERPT_REACH);
        let (first, last) = (floor_boundary(text, first), floor_boundary(text, last));
        let place = Place {
            file: source.name().to_owned(),
            line,
            excerpt: text[first..last].to_owned(),
            underlined: start - first..end - first,
        };
        Self { place: Some(Box::new(place)), ..self }
    }

    pub fn message(&self) -> &str {
        &self.message
    }

    /// The file, the line and the message, on one line.
    pub fn summary(&self) -> String {
        match &self.place {
            Some(place) => format!("{}:{}: {}", place.file, place.line, self.message),
            None => self.message.clone(),
        }
    }

    pub fn line(&self) -> Option<usize> {
        self.place.as_ref().map(|place| place.line)
    }

    /// The message with the file, the line, the underlined text and the help.
    pub fn render(&self, coloured: bool) -> String {
        let mut group = Group::with_title(Level::ERROR.primary_title(&self.message));
        if let Some(place) = &self.place {
            let snippet = Snippet::source(&place.excerpt).line_start(place.line).path(&place.file);
            let underline = AnnotationKind::Primary.span(place.underlined.clone());
            group = group.element(snippet.annotation(underline));
        }
        if let Some(help) = &self.help {
            let printable = help.replace(char::is_control, "\u{fffd}");
            group = group.element(Level::HELP.message(printable));
        }
        let renderer = if coloured { Renderer::styled() } else { Renderer::plain() };
        renderer.render(&[group])
    }
}

fn floor_boundary(text: &str, offset: usize) -> usize {
    (0..=offset.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0)
}

/// Messages quote the user's text, which has no bound on its length.
fn shortened(mut text: String) -> String {
    if text.len() > 2 * EXCERPT_REACH {
        let tail = floor_boundary(&text, text.len() - EXCERPT_REACH / 2);
        text.replace_range(floor_boundary(&text, EXCERPT_REACH / 2)..tail, "…");
    }
    text
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl std::error::Error for ReadError {}
