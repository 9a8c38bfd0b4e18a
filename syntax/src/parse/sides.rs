//! Whether a word beside a comparison is a value of the other side, or a name.
//!
//! The longer reading wins, and then the one that is spelt exactly. Where that settles nothing, the
//! writer must: quotes make a word a value, and brackets make it a name.

use tcsat_model::{Term, Value};

use super::outline::Meaning;
use super::scope::{Match, TwoMeanings, length_of};
use super::statement::{Kind, Operand, Parser};
use super::terms::leading_number;
use crate::names::loose;
use crate::quoting::{name_text, quoted};
use crate::source::Span;
use crate::{ReadError, tree};

/// How many characters are searched for an operator. Looking further would make a long rule slow
/// to read.
const LONGEST_LEADING_VALUE: usize = 300;

/// How well a word fits one of its readings. The greater fit wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    length: usize,
    is_exact: bool,
}

/// The parameter or the output that an operand is, if it is just that.
fn column(operand: &Operand) -> Option<Meaning> {
    match operand.kind {
        Kind::Term(Term::Param(param)) => Some(Meaning::Param(param)),
        Kind::Output(output) => Some(Meaning::Output(output)),
        _ => None,
    }
}

fn begins_with_arithmetic(text: &str) -> bool {
    let text = text.trim_start_matches([' ', '\t']);
    text.starts_with(['+', '-', '*', '/', '%']) && !text.starts_with("->")
}

impl Parser<'_, '_, '_> {
    /// The values of a parameter or an output. Dates are read as quantities, and are left out.
    fn values_of(&self, column: Meaning) -> Vec<&str> {
        match column {
            Meaning::Param(param) => {
                let values = self.scope.parameter(param).values.iter();
                values.filter(|value| value.day().is_none()).map(Value::name).collect()
            }
            Meaning::Output(output) => self.scope.results.known_behaviours(output),
            Meaning::Alias(_) | Meaning::Copy(_) => Vec::new(),
        }
    }

    /// The best fit of the column's values to the start of `text`.
    fn value_fit(&self, column: Meaning, text: &str) -> Option<Fit> {
        let fit = |name: &str| {
            let length = length_of(name, text)?;
            Some(Fit { length, is_exact: text[..length] == *name })
        };
        let best = self.values_of(column).into_iter().filter_map(fit).max()?;
        (best.length > leading_number(text).len() && !text.starts_with('"')).then_some(best)
    }

    /// Whether the start of `text`, which lies at `start`, is the value that fits so, and no name.
    fn is_value(
        &self,
        column: Meaning,
        value: Fit,
        text: &str,
        start: usize,
    ) -> Result<bool, ReadError> {
        let Some(name) = self.scope.longest_match(self.prefix, text) else { return Ok(true) };
        if name.length != value.length {
            return Ok(value.length > name.length);
        }
        // An alias or a structure cannot be compared, and a value cannot be computed with.
        if matches!(name.meaning, Some(Meaning::Alias(_) | Meaning::Copy(_))) {
            return Ok(true);
        }
        if begins_with_arithmetic(&text[value.length..]) {
            return Ok(false);
        }
        // Nobody means to compare a parameter with itself, however well the name is spelt.
        let is_itself = name.meaning == Some(column);
        match (value.is_exact, name.is_exact) {
            (true, false) => Ok(true),
            (false, true) if !is_itself => Ok(false),
            _ if self.scope.two_meanings == TwoMeanings::TakeParameter && name.is_exact => {
                Ok(false)
            }
            _ => Err(self.two_meanings(column, &name, start..start + value.length)),
        }
    }

    fn two_meanings(&self, column: Meaning, name: &Match, span: Span) -> ReadError {
        let word = &self.cursor.text[span.clone()];
        let owner = match column {
            Meaning::Output(output) => &self.scope.results.output(output).name,
            Meaning::Param(param) => &self.scope.parameter(param).name,
            Meaning::Alias(_) | Meaning::Copy(_) => unreachable!("these have no values"),
        };
        let values = self.values_of(column);
        let exact = values.iter().find(|&&value| value == word);
        let value = exact.or_else(|| values.iter().find(|value| loose(value) == loose(word)));
        let value = quoted(value.unwrap_or(&word));
        let (kind, article) = match name.meaning {
            Some(Meaning::Output(_)) => ("output", "an"),
            _ => ("parameter", "a"),
        };
        let message = format!("`{word}` is both a value of `{owner}` and {article} {kind}");
        let help =
            format!("write `{value}` for the value, or `({})` for the {kind}", name_text(word));
        self.cursor.error(span, message).help(help)
    }

    fn take_value(&mut self, length: usize) -> Operand {
        let start = self.cursor.mark();
        self.cursor.at += length;
        self.mark(tree::Kind::Text, start);
        let span = start..start + length;
        Operand { kind: Kind::Quoted(self.cursor.text[span.clone()].to_owned()), span }
    }

    /// Reads the value without quotes in `Ticket = Coach`.
    pub fn value_on_the_right(&mut self, left: &Operand) -> Result<Option<Operand>, ReadError> {
        let Some(column) = column(left) else { return Ok(None) };
        self.cursor.skip_line_breaks();
        let start = self.cursor.mark();
        let rest = self.cursor.rest();
        let Some(value) = self.value_fit(column, rest) else { return Ok(None) };
        let is_value = self.is_value(column, value, rest, start)?;
        Ok(is_value.then(|| self.take_value(value.length)))
    }

    /// Reads the value without quotes in `Coach = Ticket` and `M <= Size`.
    pub fn value_on_the_left(&mut self) -> Result<Option<Operand>, ReadError> {
        let mut ahead = self.cursor.clone();
        let mut room = 0..LONGEST_LEADING_VALUE;
        let (word, span) = ahead.take_while(|c| !"=!<>[\n".contains(c) && room.next().is_some());
        let (symbol, _) = ahead.take_while(|c| "=!<>".contains(c));
        if !["=", "!=", "<", "<=", ">", ">="].contains(&symbol) {
            return Ok(None);
        }
        ahead.skip_line_breaks();
        let Some((column, right)) = self.lone_column(ahead.rest()) else { return Ok(None) };
        let Some(value) = self.value_fit(column, word).filter(|fit| fit.length == word.len())
        else {
            return Ok(None);
        };
        // In `Member != member` the right side is the value, so the left is the parameter.
        let left = self.scope.whole_match(self.prefix, word);
        let left_column = left.as_ref().and_then(|name| name.meaning);
        let right_as_value = left_column.and_then(|left| self.value_fit(left, ahead.rest()));
        let is_left_surely_a_value = value.is_exact && !left.is_some_and(|name| name.is_exact);
        if right_as_value
            .is_some_and(|fit| fit > right || (fit == right && !is_left_surely_a_value))
        {
            return Ok(None);
        }
        let is_value = self.is_value(column, value, word, span.start)?;
        Ok(is_value.then(|| self.take_value(word.len())))
    }

    /// The parameter or output that the text begins with, unless arithmetic or a list follows it.
    fn lone_column(&self, text: &str) -> Option<(Meaning, Fit)> {
        let Match { length, meaning, is_exact } = self.scope.longest_match(self.prefix, text)?;
        let after = &text[length..];
        let is_lone = !begins_with_arithmetic(after) && !after.starts_with('[');
        let is_column = matches!(meaning?, Meaning::Param(_) | Meaning::Output(_));
        (is_lone && is_column).then_some((meaning?, Fit { length, is_exact }))
    }

    /// Quoted text is a value of what it is compared with, unless only a name is spelt that way.
    pub fn unquoted(&mut self, operand: Operand, other: &Operand) -> Result<Operand, ReadError> {
        let Operand { kind: Kind::Quoted(text), span } = &operand else { return Ok(operand) };
        let Some(name) = self.scope.whole_match(self.prefix, text) else { return Ok(operand) };
        let values = column(other).map(|column| self.values_of(column)).unwrap_or_default();
        let is_other_column = matches!(name.meaning, Some(Meaning::Param(_) | Meaning::Output(_)))
            && name.meaning != column(other);
        let is_value = if name.is_exact && is_other_column {
            values.contains(&text.as_str())
        } else {
            values.iter().any(|value| loose(value) == loose(text))
        };
        if is_value {
            return Ok(operand);
        }
        let kind = self.named(self.quoted_name(text, span)?, span.clone())?;
        Ok(Operand { kind, ..operand })
    }

    /// In brackets, quoted text that is exactly a name is that name.
    pub fn name_in_brackets(&mut self, inside: Operand) -> Result<Kind, ReadError> {
        let is_name =
            |text| self.scope.whole_match(self.prefix, text).is_some_and(|name| name.is_exact);
        match &inside.kind {
            Kind::Quoted(text) if is_name(text) => {
                self.named(self.quoted_name(text, &inside.span)?, inside.span.clone())
            }
            _ => Ok(inside.kind),
        }
    }
}
