//! Edits within one parameter's list. A value inside a range or a copy has no text to edit.

use rowan::Direction;
use tcsat_model::Value;

use super::{Declared, Document, Splice, child_tokens, named, span, token_span, within_a_line};
use crate::ReadError;
use crate::print::value_text;
use crate::tree::{Kind, Node, Token};

const BLANKS: [char; 2] = [' ', '\t'];

pub(super) fn is_invalid(item: &Node) -> bool {
    item.first_token().is_some_and(|token| token.kind() == Kind::Tilde)
}

/// The comma or the `<` on one side of an item.
fn separator(item: &Node, side: Direction) -> Option<Token> {
    let neighbours = item.siblings_with_tokens(side).skip(1);
    let mut between = neighbours.map_while(|part| part.into_token());
    between.find(|token| matches!(token.kind(), Kind::Comma | Kind::Less))
}

impl Document {
    /// A declaration's values, ranges and copies. There is at least one.
    pub(super) fn items(declaration: &Node) -> Vec<Node> {
        declaration.children().filter(|item| item.kind() != Kind::Name).collect()
    }

    pub(super) fn value(&self, parameter: Declared, value: &str) -> Result<Node, ReadError> {
        named(Self::items(&self.declaration(parameter)?), value, "value")
    }

    /// Adds values, ranges or a copy as they are typed.
    pub fn add_items(&self, parameter: Declared, list: &str) -> Result<Self, ReadError> {
        let declaration = self.declaration(parameter)?;
        let list = within_a_line(list)?;
        let items = Self::items(&declaration);
        let is_linked = Self::is_ordered(&declaration) && !list.starts_with('~');
        let last = items.iter().rfind(|item| !is_linked || !is_invalid(item));
        let end = span(last.unwrap_or(&declaration)).end;
        let joint = if is_linked { " <" } else { "," };
        self.edited(vec![(end..end, format!("{joint} {list}"))], 0)?.keeping_order_of(self)
    }

    /// Replaces a range or a copy, which goes by its text.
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
            let separator = token_span(&separator(&pair[0], Direction::Next)?);
            let is_link = is_ordered && !pair.iter().any(is_invalid);
            let symbol = if is_link { " <" } else { "," };
            let gap = if separator.end == span(&pair[1]).start { " " } else { "" };
            Some((span(&pair[0]).end..separator.end, format!("{symbol}{gap}")))
        };
        let edited = self.edited(items.windows(2).filter_map(joint).collect(), 0)?;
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
        child_tokens(declaration).any(|token| token.kind() == Kind::Less)
    }

    /// Changes a value's expansions, and whether it is invalid. A new name reaches its uses too.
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

    pub(super) fn value_removal(
        &self,
        parameter: Declared,
        value: &str,
    ) -> Result<Vec<Splice>, ReadError> {
        let item = self.value(parameter, value)?;
        let before = separator(&item, Direction::Prev);
        let after = separator(&item, Direction::Next);
        let mut splices: Vec<Splice> = Vec::new();
        // A comma takes the place of the `<` before the last valid value, if invalid ones follow.
        if let (Some(link), Some(comma), Some(previous)) = (&before, &after, item.prev_sibling())
            && link.kind() == Kind::Less
            && comma.kind() == Kind::Comma
        {
            splices.push((span(&previous).end..token_span(link).end, ",".to_owned()));
        }
        let is_last = item.next_sibling().is_none();
        let Some(separator) = (if is_last { before } else { after }) else {
            let error =
                ReadError::new(format!("`{value}` is the only value of `{}`", parameter.name));
            return Err(error.help("remove the parameter"));
        };

        let text = self.text();
        let separator = token_span(&separator);
        let mut removed = span(&item);
        let between = removed.end.min(separator.end)..removed.start.max(separator.start);
        if text[between].trim_matches(BLANKS).is_empty() {
            removed = removed.start.min(separator.start)..removed.end.max(separator.end);
        } else {
            // A line end or a comment lies between the two, and stays.
            splices.push((separator, String::new()));
        }
        let kept_before = text[..removed.start].trim_end_matches(BLANKS);
        if !is_last {
            removed.end = text.len() - text[removed.end..].trim_start_matches(BLANKS).len();
        } else if !kept_before.ends_with(['\r', '\n']) {
            removed.start = kept_before.len();
        }
        let lines = self.lines_of(&removed);
        let is_alone = text[lines.start..removed.start].trim().is_empty()
            && text[removed.end..lines.end].trim().is_empty();
        splices.push((if is_alone { lines } else { removed }, String::new()));
        Ok(splices)
    }

    /// Moves a value to before another, or to the end. The list keeps its line breaks.
    pub fn move_value(
        &self,
        parameter: Declared,
        value: &str,
        before: Option<&str>,
    ) -> Result<Self, ReadError> {
        let places = Self::items(&self.declaration(parameter)?);
        let position = |name: &str| {
            let place = span(&self.value(parameter, name)?);
            Ok::<_, ReadError>(places.iter().take_while(|item| span(item) != place).count())
        };
        let from = position(value)?;
        let to = before.map_or(Ok(places.len()), position)?;
        let mut texts: Vec<String> = places.iter().map(Node::to_string).collect();
        let text = texts.remove(from);
        texts.insert(to - usize::from(from < to), text);
        self.edited(places.iter().map(span).zip(texts).collect(), 0)?.keeping_order_of(self)
    }
}
