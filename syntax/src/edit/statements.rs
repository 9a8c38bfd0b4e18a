//! Edits of the lines that hold statements. Each is named by the line on which it begins.

use super::lines::comment_beside;
use super::{Document, span, token_span};
use crate::ReadError;
use crate::print::name_text;
use crate::tree::{Kind, Node};

#[derive(Clone, Copy, Debug)]
pub enum Section<'a> {
    /// The rules of the model, or of the named structure.
    Rules(Option<&'a str>),
    Outputs,
    Cover,
}

impl Document {
    /// The declaration or statement that begins on this line.
    pub(super) fn line(&self, line: usize) -> Result<Node, ReadError> {
        let place = self.positions.typed(&self.source.line_span(line));
        // The span of a line that does not exist is that of the nearest one.
        let exists = self.source.line_of(self.source.line_span(line).start) == line;
        let found = self.line_nodes().find(|node| exists && place.contains(&span(node).start));
        found.ok_or_else(|| ReadError::new(format!("no rule begins on line {line}")))
    }

    /// Adds a line after the others of its section, which may be new.
    pub fn add_line(&self, section: Section, text: &str) -> Result<Self, ReadError> {
        let (kind, header, sections) = match section {
            Section::Rules(None) => {
                (Kind::Rule, "[rules]".to_owned(), self.sections(Kind::RuleSection, None))
            }
            Section::Rules(Some(name)) => {
                let header = format!("[rules {}]", name_text(name));
                (Kind::Rule, header, self.sections(Kind::RuleSection, Some(name)))
            }
            Section::Outputs => {
                (Kind::Output, "[outputs]".to_owned(), self.sections(Kind::OutputSection, None))
            }
            Section::Cover => {
                (Kind::Cover, "[cover]".to_owned(), self.sections(Kind::CoverSection, None))
            }
        };
        let splice = sections.last().map_or_else(
            || self.new_section(&header, text),
            |section| self.appended(section, text),
        );
        self.edited_among(kind, vec![splice], 1)
    }

    pub fn add_rule(&self, structure: Option<&str>, text: &str) -> Result<Self, ReadError> {
        self.add_line(Section::Rules(structure), text)
    }

    /// Replaces a declaration, or any line that holds a statement.
    pub fn change_rule(&self, line: usize, text: &str) -> Result<Self, ReadError> {
        self.edited(vec![(span(&self.line(line)?), self.with_line_ends_of_file(text))], 0)
    }

    /// Moves a statement to before the one on another line, or to the end of its section.
    pub fn move_rule(&self, line: usize, before: Option<usize>) -> Result<Self, ReadError> {
        let rule = self.line(line)?;
        let before = before.map(|line| self.line(line)).transpose()?;
        let siblings = Self::lines_in(rule.parent().as_slice(), rule.kind());
        self.edited(self.moved(&rule, before.as_ref(), &siblings), 0)
    }

    /// Names a rule. An empty name takes its name away.
    pub fn name_rule(&self, line: usize, name: &str) -> Result<Self, ReadError> {
        let whole = span(&self.line(line)?);
        let mut bodies =
            self.model.rules.iter().map(|rule| self.positions.typed(&rule.origin.span));
        let body = bodies
            .find(|body| whole.contains(&body.start))
            .ok_or_else(|| ReadError::new("only a rule that can be read has a name"))?;
        let head = if name.trim().is_empty() {
            String::new()
        } else {
            format!("rule {}: ", name_text(name.trim()))
        };
        self.edited(vec![(whole.start..body.start, head)], 0)
    }

    /// Sets the comment beside the end of a line of any kind. An empty note removes it.
    pub fn set_note(&self, line: usize, note: &str) -> Result<Self, ReadError> {
        let node = self.line(line)?;
        let end = span(&node).end;
        let line_end =
            self.text()[..self.lines_of(&span(&node)).end].trim_end_matches(['\r', '\n']).len();
        let note = note.split_whitespace().collect::<Vec<_>>().join(" ");
        let splice = match comment_beside(&node) {
            _ if note.is_empty() => (end..line_end, String::new()),
            Some(comment) => (token_span(&comment), format!("# {note}")),
            None => (end..line_end, format!("  # {note}")),
        };
        self.edited(vec![splice], 0)
    }
}
