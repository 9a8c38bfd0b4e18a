//! Edits within one parameter's list. A value inside a range or a copy has no text to edit.

use tcsat_model::Value;

use super::{Declared, Document, Splice, named, span, within_a_line};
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
        self.add_items(parameter, &value_text(value))
    }

    /// The same for values, ranges or a copy as they are typed.
    pub fn add_items(&self, parameter: Declared, list: &str) -> Result<Self, ReadError> {
        let (declaration, list) = (self.declaration(parameter)?, within_a_line(list)?);
        let items = Self::items(&declaration);
        let is_linked = Self::is_ordered(&declaration) && !list.starts_with('~');
        let last = items.iter().rfind(|item| !is_linked || !item.to_string().starts_with('~'));
        let end = span(last.unwrap_or(&declaration)).end;
        self.edited(vec![(end..end, format!("{} {list}", if is_linked { " <" } else { "," }))], 0)?
            .keeping_order_of(self)
    }

    /// A range or a copy, which goes by its text.
    pub fn change_item(
        &self,
        parameter: Declared,
        item: &str,
        text: &str,
    ) -> Result<Self, ReadError> {
        self.edited(vec![(span(&self.value(parameter, item)?), within_a_line(text)?.to_owned())], 0)
    }

    /// Puts `<` between its valid values, or commas.
    pub fn set_ordered(&self, parameter: Declared, is_ordered: bool) -> Result<Self, ReadError> {
        let items = Self::items(&self.declaration(parameter)?);
        let joint = |pair: &[Node]| {
            let between = span(&pair[0]).end..span(&pair[1]).start;
            let is_link = is_ordered && pair.iter().all(|item| !item.to_string().starts_with('~'));
            let after = self.text()[between.clone()].trim_start().trim_start_matches([',', '<']);
            (
                between,
                format!(
                    "{}{}",
                    if is_link { " <" } else { "," },
                    if after.is_empty() { " " } else { after }
                ),
            )
        };
        let edited = self.edited(items.windows(2).map(joint).collect(), 0)?;
        let declaration = edited.declaration(parameter)?;
        if Self::is_ordered(&declaration) != is_ordered
            || Self::items(&declaration).len() != items.len()
        {
            return Err(ReadError::new(
                "only a list of two or more valid values, without ranges among them, has an order",
            )
            .help("keep invalid values before or after the others"));
        }
        Ok(edited)
    }

    /// With a comma among them, the values of an ordered list would run together.
    fn keeping_order_of(self, before: &Self) -> Result<Self, ReadError> {
        if self.model.ordered.len() < before.model.ordered.len() {
            return Err(ReadError::new("this would break the order of the values")
                .help("put `<` between valid values, and keep invalid ones before or after them"));
        }
        Ok(self)
    }

    pub(super) fn is_ordered(declaration: &Node) -> bool {
        declaration
            .children_with_tokens()
            .any(|part| part.as_token().is_some_and(|token| token.text() == "<"))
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
        self.edited(vec![(span(&self.value(parameter, value)?), value_text(new))], 0)?
            .keeping_order_of(self)
    }

    pub fn remove_value(&self, parameter: Declared, value: &str) -> Result<Self, ReadError> {
        self.edited(self.value_removal(parameter, value)?, 0)
    }

    pub(super) fn value_removal(
        &self,
        parameter: Declared,
        value: &str,
    ) -> Result<Vec<Splice>, ReadError> {
        let item = self.value(parameter, value)?;
        let is_last = item.next_sibling().is_none();
        let separator = |direction| {
            let mut between =
                item.siblings_with_tokens(direction).skip(1).map_while(|part| part.into_token());
            between.find(|token| token.kind() == Kind::Comma || token.text() == "<")
        };
        let (before, after) =
            (separator(rowan::Direction::Prev), separator(rowan::Direction::Next));
        // A valid value of an ordered list goes with a `<`.
        let is_last = is_last
            || (before.as_ref().is_some_and(|own| own.text() == "<")
                && after.as_ref().is_some_and(|own| own.text() == ","));
        let Some(comma) = (if is_last { before } else { after }) else {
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
        if is_last
            && !self.text()[..own.start].trim_end_matches([' ', '\t']).ends_with(['\r', '\n'])
        {
            own.start = self.text()[..own.start].trim_end_matches([' ', '\t']).len();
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
        Ok(splices)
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
        self.edited(places.iter().map(span).zip(texts).collect(), 0)?.keeping_order_of(self)
    }
}
