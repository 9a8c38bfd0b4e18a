//! Edits within one parameter's list. A value inside a range or a copy has no text to edit.

use tcsat_model::Value;

use super::{Declared, Document, Splice, named, span};
use crate::ReadError;
use crate::print::value_text;
use crate::tree::{Kind, Node};

impl Document {
    /// Its values, ranges and copies. There is at least one.
    pub(super) fn items(declaration: &Node) -> Vec<Node> {
        declaration.children().filter(|item| item.kind() != Kind::Name).collect()
    }

    pub(super) fn value(&self, parameter: Declared, value: &str) -> Result<Node, ReadError> {
        named(Self::items(&self.declaration(parameter)?), value, "value")
    }

    /// After the others.
    pub fn add_value(&self, parameter: Declared, value: &Value) -> Result<Self, ReadError> {
        let items = Self::items(&self.declaration(parameter)?);
        let end = span(&items[items.len() - 1]).end;
        self.edited(vec![(end..end, format!(", {}", value_text(value)))], 0)
    }

    /// Its expansions, and whether it is invalid. A new name reaches its uses too.
    pub fn change_value(
        &self,
        parameter: Declared,
        value: &str,
        new: &Value,
    ) -> Result<Self, ReadError> {
        if new.name() != value {
            return self.rename_value(parameter, value, new.name())?.change_value(
                parameter,
                new.name(),
                new,
            );
        }
        self.edited(vec![(span(&self.value(parameter, value)?), value_text(new))], 0)
    }

    pub fn remove_value(&self, parameter: Declared, value: &str) -> Result<Self, ReadError> {
        let item = self.value(parameter, value)?;
        let is_last = item.next_sibling().is_none();
        let direction = if is_last { rowan::Direction::Prev } else { rowan::Direction::Next };
        let mut beside = item.siblings_with_tokens(direction);
        let Some(comma) = beside.find(|element| element.kind() == Kind::Comma) else {
            let error =
                ReadError::new(format!("`{value}` is the only value of `{}`", parameter.name));
            return Err(error.help("remove the parameter"));
        };
        let (mut own, comma) = (span(&item), std::ops::Range::<usize>::from(comma.text_range()));
        let mut splices: Vec<Splice> = Vec::new();
        let between = own.end.min(comma.end)..own.start.max(comma.start);
        if self.text()[between].chars().all(|c| c == ' ' || c == '\t') {
            own = own.start.min(comma.start)..own.end.max(comma.end);
        } else {
            splices.push((comma, String::new()));
        }
        if !is_last {
            own.end =
                self.text().len() - self.text()[own.end..].trim_start_matches([' ', '\t']).len();
        }
        let lines = self.lines_of(&own);
        let is_alone = [lines.start..own.start, own.end..lines.end]
            .into_iter()
            .all(|rest| self.text()[rest].trim().is_empty());
        splices.push((if is_alone { lines } else { own }, String::new()));
        self.edited(splices, 0)
    }

    /// To before another, or to the end. The list keeps its line breaks.
    pub fn move_value(
        &self,
        parameter: Declared,
        value: &str,
        before: Option<&str>,
    ) -> Result<Self, ReadError> {
        let places = Self::items(&self.declaration(parameter)?);
        let position = |name: &str| {
            let own = span(&self.value(parameter, name)?);
            Ok::<_, ReadError>(places.iter().take_while(|item| span(item) != own).count())
        };
        let (from, to) = (position(value)?, before.map_or(Ok(places.len()), position)?);
        let mut texts: Vec<String> = places.iter().map(Node::to_string).collect();
        let text = texts.remove(from);
        texts.insert(to - usize::from(from < to), text);
        self.edited(places.iter().map(span).zip(texts).collect(), 0)
    }
}
