//! What is wrong with a file, where, and how to mend it.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde::{Deserialize, Serialize};

use crate::{Phrase, Terms};

/// An excerpt shows this many bytes around the fault, and at most as many of the fault itself.
/// Lines can be megabytes long.
pub(crate) const EXCERPT_REACH: usize = 400;

/// One fault or several, in the order of the file. Methods that speak of one mean the first.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Vec<Diagnostic>")]
pub struct ReadError(Vec<Diagnostic>);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Diagnostic {
    pub file: Option<String>,
    /// Both are counted from 1, and columns in characters.
    pub line: Option<usize>,
    pub column: Option<usize>,
    pub message: String,
    pub help: Option<String>,
    /// Bytes of [`Source::text`](crate::Source::text).
    #[serde(skip)]
    pub span: Range<usize>,
    /// Whether the text is well formed, and only passes one of the model's limits.
    #[serde(skip)]
    pub(crate) is_past_limit: bool,
    /// The text around the fault, and the part of it to underline.
    #[serde(skip)]
    pub(crate) excerpt: (String, Range<usize>),
    /// A name that was not found, perhaps only because its own line is faulty.
    #[serde(skip)]
    pub(crate) lacking: Option<String>,
    /// The message as data, where it names a remedy.
    #[serde(skip)]
    pub(crate) statement: Option<Phrase>,
    /// The help as data, where it names a remedy.
    #[serde(skip)]
    pub advice: Option<Phrase>,
}

impl ReadError {
    pub fn new(message: impl Into<String>) -> Self {
        Self(vec![Diagnostic { message: shortened(message.into()), ..Diagnostic::default() }])
    }

    /// Joins the faults of these errors into one error, if there are any.
    pub fn all(errors: impl IntoIterator<Item = Self>) -> Option<Self> {
        let all: Vec<Diagnostic> = errors.into_iter().flat_map(|error| error.0).collect();
        (!all.is_empty()).then_some(Self(all))
    }

    /// Changes each fault by itself.
    pub fn map(self, change: impl Fn(Self) -> Self) -> Self {
        Self(self.0.into_iter().flat_map(|fault| change(Self(vec![fault])).0).collect())
    }

    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0
    }

    pub(crate) fn first_mut(&mut self) -> &mut Diagnostic {
        &mut self.0[0]
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.first_mut().help = Some(shortened(help.into()));
        self.first_mut().advice = None;
        self
    }

    /// An error whose message names a remedy.
    pub fn stating(message: Phrase) -> Self {
        let mut error = Self::new(message.to_string());
        error.first_mut().statement = Some(message);
        error
    }

    /// Adds help that names a remedy.
    pub fn advise(self, advice: Phrase) -> Self {
        let mut error = self.help(advice.to_string());
        error.first_mut().advice = Some(advice);
        error
    }

    /// Spells the remedies of every fault as a front end does.
    pub fn in_terms(mut self, terms: Terms) -> Self {
        for fault in &mut self.0 {
            if let Some(statement) = &fault.statement {
                fault.message = shortened(statement.worded(terms));
            }
            if let Some(advice) = &fault.advice {
                fault.help = Some(shortened(advice.worded(terms)));
            }
        }
        self
    }

    /// Adds help unless there is some already.
    pub fn or_help(self, help: impl Into<String>) -> Self {
        if self.0[0].help.is_some() { self } else { self.help(help) }
    }

    /// Adds help that names a remedy, unless there is some help already.
    pub fn or_advise(self, advice: Phrase) -> Self {
        if self.0[0].help.is_some() { self } else { self.advise(advice) }
    }

    pub(crate) fn lacking(mut self, name: &str) -> Self {
        self.first_mut().lacking = Some(name.to_owned());
        self
    }

    pub(crate) fn past_limit(mut self) -> Self {
        self.first_mut().is_past_limit = true;
        self
    }

    pub(crate) fn is_past_limit(&self) -> bool {
        self.0[0].is_past_limit
    }

    pub fn message(&self) -> &str {
        &self.0[0].message
    }

    pub fn line(&self) -> Option<usize> {
        self.0[0].line
    }

    /// For each fault, the file, the line and the message, on one line.
    pub fn summaries(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|fault| match (&fault.file, fault.line) {
            (Some(file), Some(line)) => format!("{file}:{line}: {}", fault.message),
            _ => fault.message.clone(),
        })
    }

    /// Each message with the file, the line, the underlined text and the help.
    pub fn render(&self, coloured: bool) -> String {
        let renderer = if coloured { Renderer::styled() } else { Renderer::plain() };
        let rendered = self.0.iter().map(|fault| renderer.render(&[fault.group()]));
        rendered.collect::<Vec<_>>().join("\n\n")
    }
}

impl Diagnostic {
    fn group(&self) -> Group<'_> {
        let mut group = Group::with_title(Level::ERROR.primary_title(&self.message));
        if let (Some(file), Some(line)) = (&self.file, self.line) {
            let (text, underlined) = &self.excerpt;
            let snippet = Snippet::source(text).line_start(line).path(file);
            group =
                group.element(snippet.annotation(AnnotationKind::Primary.span(underlined.clone())));
        }
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(help.replace(char::is_control, "\u{fffd}")));
        }
        group
    }
}

pub(crate) fn floor_boundary(text: &str, offset: usize) -> usize {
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

impl TryFrom<Vec<Diagnostic>> for ReadError {
    type Error = &'static str;

    fn try_from(faults: Vec<Diagnostic>) -> Result<Self, Self::Error> {
        if faults.is_empty() { Err("an error has at least one fault") } else { Ok(Self(faults)) }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl std::error::Error for ReadError {}
