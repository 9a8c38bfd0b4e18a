//! Edits of rules and aliases. Each is named by the line on which it begins.

use super::{Document, span};
use crate::ReadError;
use crate::print::name_text;
use crate::tree::{Kind, Node, Positions};

impl Document {
    fn rule(&self, line: usize) -> Result<Node, ReadError> {
        let place = Positions::new(&self.source).typed(&self.source.line_span(line));
        let is_there = |rule: &Node| {
            place.contains(&span(rule).start)
                && self.source.line_of(self.source.line_span(line).start) == line
        };
        self.nodes(Kind::Rule)
            .find(is_there)
            .ok_or_else(|| ReadError::new(format!("no rule begins on line {line}")))
    }

    /// After the others of the model, or of a structure.
    pub fn add_rule(&self, structure: Option<&str>, text: &str) -> Result<Self, ReadError> {
        let splice = match (self.sections(Kind::RuleSection, structure).last(), structure) {
            (Some(section), _) => self.appended(section, text),
            (None, Some(name)) => self.new_section(&format!("[rules {}]", name_text(name)), text),
            (None, None) => self.new_section("[rules]", text),
        };
        self.edited(vec![splice], 1)
    }

    pub fn change_rule(&self, line: usize, text: &str) -> Result<Self, ReadError> {
        self.edited(vec![(span(&self.rule(line)?), self.with_own_line_ends(text))], 0)
    }

    pub fn remove_rule(&self, line: usize) -> Result<Self, ReadError> {
        self.edited(vec![self.removal(&self.rule(line)?)], -1)
    }

    /// To before the rule on another line, or to the end of its section.
    pub fn move_rule(&self, line: usize, before: Option<usize>) -> Result<Self, ReadError> {
        let (rule, before) = (self.rule(line)?, before.map(|line| self.rule(line)).transpose()?);
        let siblings = Self::lines_in(rule.parent().as_slice(), Kind::Rule);
        self.edited(self.moved(&rule, before.as_ref(), &siblings), 0)
    }
}
