//! The lossless tree: every byte of a text, valid or not, lies in one of its tokens.

use std::cmp::Reverse;

use rowan::{GreenNode, GreenNodeBuilder, Language, SyntaxKind};

use crate::Source;
use crate::parse::comment_start;
use crate::source::Span;

/// Nodes come first, each kind before those that it may hold, and then tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    File,
    /// Of the model or of a structure, like the next.
    ParameterSection,
    RuleSection,
    OtherSection,
    Header,
    Declaration,
    /// A line below `[rules]`, with those that continue it. The next three are alike.
    Rule,
    Output,
    Cover,
    Step,
    /// In a declaration, like the next two.
    Value,
    Range,
    Copy,
    /// Where it is declared.
    Name,
    /// A name or a value in a statement.
    Use,
    Text,
    Comma,
    Blank,
    Comment,
    LineEnd,
}

const KINDS: [Kind; 20] = {
    use Kind::*;
    [
        File,
        ParameterSection,
        RuleSection,
        OtherSection,
        Header,
        Declaration,
        Rule,
        Output,
        Cover,
        Step,
        Value,
        Range,
        Copy,
        Name,
        Use,
        Text,
        Comma,
        Blank,
        Comment,
        LineEnd,
    ]
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Tcsat {}

impl Language for Tcsat {
    type Kind = Kind;

    fn kind_from_raw(raw: SyntaxKind) -> Kind {
        KINDS[usize::from(raw.0)]
    }

    fn kind_to_raw(kind: Kind) -> SyntaxKind {
        SyntaxKind(kind as u16)
    }
}

/// Its ranges are bytes of [`Source::typed_text`].
pub type Node = rowan::SyntaxNode<Tcsat>;
pub type Token = rowan::SyntaxToken<Tcsat>;

/// From positions in [`Source::text`] to those in [`Source::typed_text`].
pub(crate) struct Positions {
    /// The line ends that lost a `\r`.
    shortened: Vec<usize>,
}

impl Positions {
    pub fn new(source: &Source) -> Self {
        let ends = source.typed_text().match_indices("\r\n").enumerate();
        Self { shortened: ends.map(|(earlier, (at, _))| at - earlier).collect() }
    }

    pub fn typed(&self, span: &Span) -> Span {
        let typed = |at: usize| at + self.shortened.partition_point(|&end| end < at);
        typed(span.start)..typed(span.end)
    }
}

/// A mark that would straddle an earlier one is left out.
pub(crate) fn build(source: &Source, mut marks: Vec<(Kind, Span)>) -> GreenNode {
    marks.retain(|(_, span)| !span.is_empty());
    marks.sort_by_key(|(kind, span)| (span.start, Reverse(span.end), *kind));
    marks.dedup();
    let mut writer = Writer::new(source);
    let mut ends = vec![source.text().len()];
    writer.builder.start_node(Tcsat::kind_to_raw(Kind::File));
    for (kind, span) in marks {
        while let Some(end) = ends.pop_if(|end| *end <= span.start) {
            writer.close_at(end);
        }
        if ends.last().is_some_and(|&end| span.end <= end) {
            writer.write_until(span.start);
            writer.builder.start_node(Tcsat::kind_to_raw(kind));
            ends.push(span.end);
        }
    }
    ends.into_iter().rev().for_each(|end| writer.close_at(end));
    writer.builder.finish()
}

struct Writer<'s> {
    source: &'s Source,
    positions: Positions,
    comments: Vec<Span>,
    builder: GreenNodeBuilder<'static>,
    at: usize,
}

impl<'s> Writer<'s> {
    fn new(source: &'s Source) -> Self {
        let comment = |line: &str| {
            let start = comment_start(line)?;
            Some(source.span_of(line[start..].trim_start()))
        };
        let comments = source.text().split('\n').filter_map(comment).collect();
        Self {
            source,
            positions: Positions::new(source),
            comments,
            builder: GreenNodeBuilder::new(),
            at: 0,
        }
    }

    fn close_at(&mut self, end: usize) {
        self.write_until(end);
        self.builder.finish_node();
    }

    fn write_until(&mut self, end: usize) {
        while self.at < end {
            let (kind, length) = self.token(&self.source.text()[self.at..end]);
            let typed = self.positions.typed(&(self.at..self.at + length));
            self.builder.token(Tcsat::kind_to_raw(kind), &self.source.typed_text()[typed]);
            self.at += length;
        }
    }

    /// The kind and the length of the one that `rest` begins with.
    fn token(&self, rest: &str) -> (Kind, usize) {
        if let Ok(found) = self.comments.binary_search_by_key(&self.at, |comment| comment.start) {
            return (Kind::Comment, self.comments[found].len().min(rest.len()));
        }
        let kind_of = |character: char| match character {
            '\n' => Kind::LineEnd,
            ',' => Kind::Comma,
            _ if character.is_whitespace() => Kind::Blank,
            _ => Kind::Text,
        };
        match rest.chars().next().map_or(Kind::Text, kind_of) {
            kind @ (Kind::LineEnd | Kind::Comma) => (kind, 1),
            kind => (kind, rest.find(|other| kind_of(other) != kind).unwrap_or(rest.len())),
        }
    }
}
