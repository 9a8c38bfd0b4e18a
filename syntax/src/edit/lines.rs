//! Whole lines: where they begin and end, and putting them in and taking them out.

use super::{Document, Splice, span};
use crate::source::Span;
use crate::tree::{Kind, Node, Token};

const LINE_ENDS: [char; 2] = ['\r', '\n'];

/// The token itself, or the next one if this is a blank.
fn past_blank(token: Token) -> Option<Token> {
    if token.kind() == Kind::Blank { token.next_token() } else { Some(token) }
}

/// The comment at the end of the node's last line.
pub(super) fn comment_beside(node: &Node) -> Option<Token> {
    past_blank(node.last_token()?.next_token()?).filter(|token| token.kind() == Kind::Comment)
}

impl Document {
    /// The line end that the file uses.
    pub(super) fn line_end(&self) -> &str {
        let first = self.text().find(LINE_ENDS);
        first.map_or("\n", |offset| &self.text()[offset..self.next_line_start(offset)])
    }

    fn line_start(&self, offset: usize) -> usize {
        self.text()[..offset].rfind(LINE_ENDS).map_or(0, |end| end + 1)
    }

    fn next_line_start(&self, offset: usize) -> usize {
        let Some(end) = self.text()[offset..].find(LINE_ENDS).map(|length| offset + length) else {
            return self.text().len();
        };
        end + if self.text()[end..].starts_with("\r\n") { 2 } else { 1 }
    }

    /// The whole lines on which the part lies, with the last line end.
    pub(super) fn lines_of(&self, part: &Span) -> Span {
        self.line_start(part.start)..self.next_line_start(part.end)
    }

    fn is_comment_line(&self, start: usize) -> bool {
        let first = start
            .try_into()
            .ok()
            .and_then(|start| self.tree().token_at_offset(start).right_biased());
        first.and_then(past_blank).is_some_and(|token| token.kind() == Kind::Comment)
    }

    /// The node's lines and the comments right above them, unless those head the file.
    fn commented_lines_of(&self, node: &Node) -> Span {
        let lines = self.lines_of(&span(node));
        let mut start = lines.start;
        while start > 0 {
            let end = start - if self.text()[..start].ends_with("\r\n") { 2 } else { 1 };
            if !self.is_comment_line(self.line_start(end)) {
                return start..lines.end;
            }
            start = self.line_start(end);
        }
        lines
    }

    /// Puts in `lines`, which have no last line end, at the start of a line or the end of the text.
    pub(super) fn insertion(&self, offset: usize, lines: &str) -> Splice {
        let is_open = offset > 0 && !self.text()[..offset].ends_with(LINE_ENDS);
        (
            offset..offset,
            if is_open { [self.line_end(), lines] } else { [lines, self.line_end()] }.concat(),
        )
    }

    /// Adds text below the section's last line that is no comment, indented like it.
    pub(super) fn appended(&self, section: &Node, text: &str) -> Splice {
        let Some(last) = section.last_child() else {
            return self.insertion(self.line_start(span(section).end), text);
        };
        let lines = self.lines_of(&span(&last));
        let indent = &self.text()[lines.start..span(&last).start];
        self.insertion(lines.end, &format!("{indent}{}", self.with_line_ends_of_file(text)))
    }

    pub(super) fn new_section(&self, header: &str, text: &str) -> Splice {
        let gap = if self.text().trim().is_empty() { "" } else { "\n" };
        self.insertion(
            self.text().len(),
            &self.with_line_ends_of_file(&format!("{gap}{header}\n{text}")),
        )
    }

    /// The text with the line ends that the file uses, and none after its last line.
    pub(super) fn with_line_ends_of_file(&self, text: &str) -> String {
        text.lines().collect::<Vec<_>>().join(self.line_end())
    }

    /// Removes the lines of a node. Comments above it stay, as they may speak of more.
    pub(super) fn removal(&self, node: &Node) -> Splice {
        (self.lines_of(&span(node)), String::new())
    }

    /// Moves a line to before another of its `siblings`, or to their end. Its comments go with it.
    pub(super) fn moved(
        &self,
        node: &Node,
        before: Option<&Node>,
        siblings: &[Node],
    ) -> Vec<Splice> {
        let from = self.commented_lines_of(node);
        let end = || self.lines_of(&span(siblings.last().unwrap_or(node))).end;
        let to = before.map_or_else(end, |other| self.commented_lines_of(other).start);
        if (from.start..=from.end).contains(&to) {
            return Vec::new();
        }
        vec![
            self.insertion(to, self.text()[from.clone()].trim_end_matches(LINE_ENDS)),
            (from, String::new()),
        ]
    }

    /// The lines of one kind in these sections.
    pub(super) fn lines_in(sections: &[Node], kind: Kind) -> Vec<Node> {
        sections.iter().flat_map(Node::children).filter(|line| line.kind() == kind).collect()
    }
}
