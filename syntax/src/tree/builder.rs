//! Making the tree from the parser's marks.

use std::cmp::Reverse;

use rowan::{GreenNode, GreenNodeBuilder, Language};

use super::{Kind, Mark, Positions, Tcsat, lexer};
use crate::Source;
use crate::cursor::comment_start;

/// The marks may come in any order and more than once, since an alias is read where it is first
/// used, and a structure's rules once for each copy. A mark that straddles an earlier one, or lies
/// inside a token, is left out.
pub fn build(source: &Source, mut marks: Vec<Mark>) -> GreenNode {
    let text = source.text();
    marks.extend(comments(source));
    marks.retain(|(_, span)| !span.is_empty());
    // A line end is always a token of its own.
    marks.retain(|(kind, span)| !kind.is_token() || !text[span.clone()].contains('\n'));
    marks.sort_by_key(|(kind, span)| (span.start, Reverse(span.end), *kind));
    marks.dedup();

    let mut writer = Writer::new(source);
    let mut open_ends = Vec::new();
    writer.builder.start_node(Tcsat::kind_to_raw(Kind::File));
    for (kind, span) in marks {
        while let Some(end) = open_ends.pop_if(|end| *end <= span.start) {
            writer.close_node(end);
        }
        let straddles = open_ends.last().is_some_and(|&end| span.end > end);
        if straddles || span.start < writer.written {
            continue;
        }
        writer.lex_until(span.start);
        if kind.is_token() {
            writer.token(kind, span.len());
        } else {
            writer.builder.start_node(Tcsat::kind_to_raw(kind));
            open_ends.push(span.end);
        }
    }
    while let Some(end) = open_ends.pop() {
        writer.close_node(end);
    }
    writer.close_node(text.len());
    writer.builder.finish()
}

fn comments(source: &Source) -> impl Iterator<Item = Mark> {
    source.text().split('\n').filter_map(|line| {
        let comment = line[comment_start(line)?..].trim_start();
        Some((Kind::Comment, source.span_of(comment)))
    })
}

struct Writer<'s> {
    source: &'s Source,
    positions: Positions,
    builder: GreenNodeBuilder<'static>,
    /// How many bytes of [`Source::text`] are in the tree.
    written: usize,
}

impl<'s> Writer<'s> {
    fn new(source: &'s Source) -> Self {
        let positions = Positions::new(source);
        Self { source, positions, builder: GreenNodeBuilder::new(), written: 0 }
    }

    fn close_node(&mut self, end: usize) {
        self.lex_until(end);
        self.builder.finish_node();
    }

    fn lex_until(&mut self, end: usize) {
        while self.written < end {
            let (kind, length) = lexer::first_token(&self.source.text()[self.written..end]);
            self.token(kind, length);
        }
    }

    fn token(&mut self, kind: Kind, length: usize) {
        let typed = self.positions.typed(&(self.written..self.written + length));
        self.builder.token(Tcsat::kind_to_raw(kind), &self.source.typed_text()[typed]);
        self.written += length;
    }
}
