//! YAML as a tree of scalars as typed, each with its place in the file.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use saphyr_parser::{Event, Parser, ScalarStyle};

use crate::source::Span;
use crate::{ReadError, Source, quota};

pub struct Node {
    pub content: Content,
    /// The node's text, up to the end of its first line.
    pub span: Span,
}

pub enum Content {
    Scalar {
        text: String,
        is_plain: bool,
    },
    List(Vec<Rc<Node>>),
    /// Keys are scalars, and unique.
    Map(Vec<(Rc<Node>, Rc<Node>)>),
}

impl Node {
    pub fn text(&self) -> Option<&str> {
        if let Content::Scalar { text, .. } = &self.content { Some(text) } else { None }
    }

    pub fn entries(&self) -> &[(Rc<Node>, Rc<Node>)] {
        if let Content::Map(entries) = &self.content { entries } else { &[] }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries()
            .iter()
            .find(|(name, _)| name.text() == Some(key))
            .map(|(_, value)| value.as_ref())
    }

    /// How tomato spells the scalar, having resolved it as YAML 1.1 and printed it in Python.
    pub fn converted(&self) -> String {
        match &self.content {
            Content::Scalar { text, is_plain: true } => {
                resolved(text).unwrap_or_else(|| text.clone())
            }
            _ => self.text().unwrap_or_default().to_owned(),
        }
    }
}

fn resolved(text: &str) -> Option<String> {
    let is = |words: &[&str]| {
        words.iter().any(|word| {
            [word.to_lowercase(), (*word).to_owned(), word.to_uppercase()]
                .iter()
                .any(|form| form == text)
        })
    };
    let digits = text.trim_start_matches(['-', '+']).replace('_', "");
    let sign = if text.starts_with('-') { -1 } else { 1 };
    let integer = |digits: &str, radix| {
        Some((sign * i128::from(u64::from_str_radix(digits, radix).ok()?)).to_string())
    };
    match digits.as_bytes() {
        _ if is(&["Yes", "On", "True"]) => Some("True".to_owned()),
        _ if is(&["No", "Off", "False"]) => Some("False".to_owned()),
        _ if is(&["Null", "~", ""]) => Some("None".to_owned()),
        _ if digits.eq_ignore_ascii_case(".inf") => {
            Some(if sign < 0 { "-inf" } else { "inf" }.to_owned())
        }
        [b'0', b'x', ..] => integer(&digits[2..], 16),
        [b'0', b'b', ..] => integer(&digits[2..], 2),
        _ if digits.contains('.') => {
            let has_signed_exponent = digits
                .split_once(['e', 'E'])
                .is_none_or(|(_, exponent)| exponent.starts_with(['-', '+']));
            digits
                .parse::<f64>()
                .ok()
                .filter(|_| has_signed_exponent)
                .map(|number| python_float(sign as f64 * number))
        }
        [b'0', ..] => integer(&digits, 8),
        _ => {
            let sexagesimal =
                |total: u64, part: &str| total.checked_mul(60)?.checked_add(part.parse().ok()?);
            integer(&digits.split(':').try_fold(0, sexagesimal)?.to_string(), 10)
        }
    }
}

fn python_float(number: f64) -> String {
    let text = format!("{number:?}");
    match text
        .split_once('e')
        .and_then(|(mantissa, exponent)| Some((mantissa, exponent.parse::<i32>().ok()?)))
    {
        Some((mantissa, exponent)) => format!("{mantissa}e{exponent:+03}"),
        None => text,
    }
}

/// A list or a map whose end has not come yet.
struct OpenCollection {
    is_map: bool,
    anchor: usize,
    span: Span,
    /// In a map, keys and values take turns.
    items: Vec<Rc<Node>>,
}

pub fn parse(source: &Source) -> Result<Rc<Node>, ReadError> {
    let mut places = Places { source, line: 0, column: 0, offset: 0 };
    let mut anchors: FxHashMap<usize, Rc<Node>> = FxHashMap::default();
    let mut open: Vec<OpenCollection> = Vec::new();
    let mut root = None;
    for event in Parser::new_from_str(source.text()) {
        let (event, place) = event.map_err(|fault| {
            let error = source
                .line_error(fault.marker().line(), format!("this is not YAML: {}", fault.info()));
            error.help("indent with spaces, and put an expression in double quotes")
        })?;
        let span = places.span(place);
        let (node, anchor) = match event {
            Event::Scalar(text, style, anchor, _) => {
                let content = Content::Scalar {
                    text: text.into_owned(),
                    is_plain: style == ScalarStyle::Plain,
                };
                (Rc::new(Node { content, span }), anchor)
            }
            Event::Alias(anchor) => match anchors.get(&anchor) {
                Some(node) => (Rc::clone(node), 0),
                None => return Err(source.error(span, "this alias is inside its own anchor")),
            },
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                quota::nesting(open.len() + 1)
                    .map_err(|message| source.error(span.clone(), message))?;
                let is_map = matches!(event, Event::MappingStart(..));
                open.push(OpenCollection { is_map, anchor, span, items: Vec::new() });
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let Some(OpenCollection { is_map, anchor, span, items }) = open.pop() else {
                    continue;
                };
                let span = items.first().map_or(span, |first| first.span.clone());
                let content = if is_map {
                    Content::Map(entries(source, &items)?)
                } else {
                    Content::List(items)
                };
                (Rc::new(Node { content, span }), anchor)
            }
            _ => continue,
        };
        if anchor != 0 {
            anchors.insert(anchor, Rc::clone(&node));
        }
        match open.last_mut() {
            Some(parent) => parent.items.push(node),
            None if root.is_none() => root = Some(node),
            None => {
                let error = source.error(node.span.clone(), "a model is one YAML document");
                return Err(error.help("remove the second"));
            }
        }
    }
    root.ok_or_else(|| {
        source.file_error("the file is empty").help("a model begins with `functions:`")
    })
}

type Entries = Vec<(Rc<Node>, Rc<Node>)>;

fn entries(source: &Source, items: &[Rc<Node>]) -> Result<Entries, ReadError> {
    let mut entries = Vec::new();
    let mut merged = Vec::new();
    let mut seen = FxHashSet::default();
    for [key, value] in items.as_chunks().0 {
        match (key.text(), &value.content) {
            (Some("<<"), Content::List(maps)) => {
                merged.extend(maps.iter().flat_map(|map| map.entries()))
            }
            (Some("<<"), _) => merged.extend(value.entries()),
            (Some(name), _) if seen.insert(name) => {
                entries.push((Rc::clone(key), Rc::clone(value)))
            }
            (Some(name), _) => {
                let error =
                    source.error(key.span.clone(), format!("the key `{name}` is given twice"));
                return Err(error.help("remove one"));
            }
            (None, _) => return Err(source.error(key.span.clone(), "a key must be text")),
        }
    }
    entries.extend(
        merged.into_iter().filter(|(key, _)| seen.insert(key.text().unwrap_or_default())).cloned(),
    );
    Ok(entries)
}

/// Turns lines and columns into bytes. Events come in order, so one long line is walked only once.
struct Places<'s> {
    source: &'s Source,
    line: usize,
    column: usize,
    offset: usize,
}

impl Places<'_> {
    fn span(&mut self, place: saphyr_parser::Span) -> Span {
        let line = self.source.line_span(place.start.line());
        if place.start.line() != self.line || place.start.col() < self.column {
            self.line = place.start.line();
            self.column = 0;
            self.offset = line.start;
        }
        let after = |from: usize, characters: usize| {
            self.source.text()[from..line.end]
                .char_indices()
                .nth(characters)
                .map_or(line.end, |(distance, _)| from + distance)
        };
        self.offset = after(self.offset, place.start.col() - self.column);
        self.column = place.start.col();
        let is_one_line = place.end.line() == place.start.line();
        let length = place.end.col().saturating_sub(self.column);
        let end = if is_one_line { after(self.offset, length) } else { line.end };
        self.offset..end
    }
}
