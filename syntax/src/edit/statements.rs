//! Edits of the lines that hold statements. Each is named by the line on which it begins.

use super::{Document, child, span, within_a_line};
use crate::ReadError;
use crate::print::name_text;
use crate::tree::{Kind, Node, Positions};

pub(super) const LINE_KINDS: [Kind; 5] =
    [Kind::Declaration, Kind::Rule, Kind::Output, Kind::Cover, Kind::Step];

#[derive(Clone, Copy, Debug)]
pub enum Section<'a> {
    /// Of the model, or of a structure.
    Rules(Option<&'a str>),
    Outputs,
    Cover,
}

impl Document {
    /// Of any kind, declarations too.
    pub(super) fn line(&self, line: usize) -> Result<Node, ReadError> {
        let place = Positions::new(&self.source).typed(&self.source.line_span(line));
        let is_there =
            |node: &Node| LINE_KINDS.contains(&node.kind()) && place.contains(&span(node).start);
        let found = self
            .tree()
            .descendants()
            .find(is_there)
            .filter(|_| self.source.line_of(self.source.line_span(line).start) == line);
        found.ok_or_else(|| ReadError::new(format!("no rule begins on line {line}")))
    }

    /// After the others of that section, which may be new.
    pub fn add_line(&self, section: Section, text: &str) -> Result<Self, ReadError> {
        let headed = |header: &str| {
            let is_own = |own: &Node| {
                child(own, Kind::Header).is_some_and(|own| {
                    own.to_string().replace(' ', "").eq_ignore_ascii_case(header)
                })
            };
            (header.to_owned(), self.nodes(Kind::OtherSection).filter(is_own).collect())
        };
        let (kind, (header, sections)): (_, (_, Vec<Node>)) = match section {
            Section::Rules(structure) => {
                let header = structure.map_or_else(
                    || "[rules]".to_owned(),
                    |name| format!("[rules {}]", name_text(name)),
                );
                (Kind::Rule, (header, self.sections(Kind::RuleSection, structure)))
            }
            Section::Outputs => (Kind::Output, headed("[outputs]")),
            Section::Cover => (Kind::Cover, headed("[cover]")),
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

    /// This and the next two take any line that holds a statement.
    pub fn change_rule(&self, line: usize, text: &str) -> Result<Self, ReadError> {
        self.edited(vec![(span(&self.line(line)?), self.with_own_line_ends(text))], 0)
    }

    pub fn remove_rule(&self, line: usize) -> Result<Self, ReadError> {
        let node = self.line(line)?;
        self.edited_among(node.kind(), vec![self.removal(&node)], -1)
    }

    /// To before the one on another line, or to the end of its section.
    pub fn move_rule(&self, line: usize, before: Option<usize>) -> Result<Self, ReadError> {
        let (rule, before) = (self.line(line)?, before.map(|line| self.line(line)).transpose()?);
        let siblings = Self::lines_in(rule.parent().as_slice(), rule.kind());
        self.edited(self.moved(&rule, before.as_ref(), &siblings), 0)
    }

    /// An empty name takes its name away.
    pub fn name_rule(&self, line: usize, name: &str) -> Result<Self, ReadError> {
        let whole = span(&self.line(line)?);
        let mut bodies = self
            .model
            .rules
            .iter()
            .map(|rule| Positions::new(&self.source).typed(&rule.origin.span));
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

    /// The comment beside the end of a line of any kind. An empty one is removed.
    pub fn set_note(&self, line: usize, note: &str) -> Result<Self, ReadError> {
        let end = span(&self.line(line)?).end;
        let beside =
            end..end + self.text()[end..].find(['\r', '\n']).unwrap_or(self.text().len() - end);
        let note = note.split_whitespace().collect::<Vec<_>>().join(" ");
        let (before, gap) = self.text()[beside.clone()]
            .split_once('#')
            .map_or((self.text()[beside.clone()].trim_end(), "  "), |(before, _)| (before, ""));
        let text = if note.is_empty() {
            before.trim_end().to_owned()
        } else {
            format!("{before}{gap}# {note}")
        };
        within_a_line(before).and_then(|_| self.edited(vec![(beside, text)], 0))
    }
}
