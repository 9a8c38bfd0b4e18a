//! From the words of a rule to parameters and values, with a suggestion where that fails.

use tcsat_model::{Expansion, Expr, Number, ParamId, Term, Value, ValueId};

use super::outline::{Meaning, Target};
use super::ranges::TypedRange;
use super::scope::Match;
use super::statement::{Kind, Operand, Parser};
use crate::names::{self, Lookup};
use crate::source::Span;
use crate::{ReadError, tree};

const KEYWORDS: [&str; 4] = ["and", "or", "then", "else"];

impl Parser<'_, '_, '_> {
    /// Reads a declared name, bare or quoted.
    pub fn name(&mut self) -> Result<(Meaning, Span), ReadError> {
        if let Some((text, span)) = self.cursor.quoted()? {
            return Ok((self.quoted_name(&text, &span)?, span));
        }
        let start = self.cursor.mark();
        let Some(found) = self.scope.longest_match(self.prefix, self.cursor.rest()) else {
            return Err(self.unknown_name());
        };
        self.cursor.at += found.length;
        let span = start..self.cursor.at;
        Ok((self.used(&found, &self.cursor.text[span.clone()], &span)?, span))
    }

    fn used(&self, found: &Match, typed: &str, span: &Span) -> Result<Meaning, ReadError> {
        let meaning = found.meaning.ok_or_else(|| self.ambiguous(span))?;
        if !found.is_exact && self.prefix.is_empty() {
            self.scope.inexact_uses.borrow_mut().push((typed.to_owned(), span.clone()));
        }
        self.scope.note_use(self.prefix, Target::Name(meaning), span);
        Ok(meaning)
    }

    pub fn param(&mut self) -> Result<ParamId, ReadError> {
        match self.name()? {
            (Meaning::Param(param), _) => Ok(param),
            (_, span) => {
                Err(self.cursor.error(span, "this is not a parameter").help("name one parameter"))
            }
        }
    }

    pub fn quoted_name(&self, text: &str, span: &Span) -> Result<Meaning, ReadError> {
        match self.scope.whole_match(self.prefix, text) {
            Some(found) => self.used(&found, text, span),
            None => Err(self.not_declared(text, span.clone())),
        }
    }

    pub fn ambiguous(&self, span: &Span) -> ReadError {
        let error =
            self.cursor.error(span.clone(), "several names differ from this only in letter case");
        error.help("write it exactly as it is declared")
    }

    fn not_declared(&self, typed: &str, span: Span) -> ReadError {
        let is_value = |value: &Value| value.name() == typed;
        let owner =
            self.scope.parameters.iter().find(|parameter| parameter.values.iter().any(is_value));
        let help = match owner {
            Some(parameter) => format!("`{typed}` is a value; write `{}[{typed}]`", parameter.name),
            None => self.scope.help_with(self.prefix, typed),
        };
        self.cursor.error(span, format!("unknown name `{typed}`")).help(help).lacking(typed)
    }

    /// The words at the cursor that could be meant as one name.
    fn would_be_name(&mut self) -> Span {
        let (words, span) = self.cursor.clone().take_while(|c| !"[]()=!<>,+*%:\"\n".contains(c));
        let is_keyword =
            |word: &str| KEYWORDS.iter().any(|keyword| word.eq_ignore_ascii_case(keyword));
        let name = words
            .split_inclusive(' ')
            .take_while(|word| !is_keyword(word.trim()))
            .collect::<String>();
        span.start..span.start + name.trim_end_matches([' ', '-']).len()
    }

    pub fn unknown_name(&mut self) -> ReadError {
        match self.would_be_name() {
            span if span.is_empty() => {
                let help =
                    "a statement looks like `Size[S, M]` or `Bags <= 2`; negate it with `not`";
                self.cursor.expected("a name").help(help)
            }
            span => self
                .foreign_form(&span)
                .unwrap_or_else(|| self.not_declared(&self.cursor.text[span.clone()], span)),
        }
    }

    /// The error for a word that only other tools have, which says what to write here.
    fn foreign_form(&self, words: &Span) -> Option<ReadError> {
        let text = &self.cursor.text[words.clone()];
        let name =
            self.scope.longest_match(self.prefix, text).map_or("", |found| &text[..found.length]);
        let mut rest = text[name.len()..].split_whitespace().peekable();
        let not = if rest.next_if(|word| word.eq_ignore_ascii_case("not")).is_some() {
            "not "
        } else {
            ""
        };
        let word = rest.next()?.split('{').next()?;
        let help = match word.to_lowercase().as_str() {
            "when" if name.is_empty() => "write `if … then …`".to_owned(),
            "in" if !name.is_empty() => {
                format!("list the values in square brackets: `{not}{name}[a, b]`")
            }
            "between" if !name.is_empty() && not.is_empty() => {
                format!("write `{name} >= 1 and {name} <= 5`")
            }
            "between" if !name.is_empty() => format!("write `{name} < 1 or {name} > 5`"),
            _ => return None,
        };
        let start = words.start + word.as_ptr().addr() - text.as_ptr().addr();
        Some(
            self.cursor
                .error(start..start + word.len(), format!("`{word}` is no part of this language"))
                .help(help),
        )
    }

    pub fn as_statement(&mut self, operand: Operand) -> Result<Expr, ReadError> {
        let Operand { kind, span } = operand;
        match kind {
            Kind::Statement(expr) => Ok(expr),
            Kind::Quoted(text) => {
                let kind = self.named(self.quoted_name(&text, &span)?, span.clone())?;
                self.as_statement(Operand { kind, span })
            }
            Kind::Output(_) => Err(self
                .cursor
                .error(span, "this is neither true nor false")
                .help("compare the output with a value")),
            Kind::Term(term) => {
                // A misspelt name may begin with a shorter one that is declared.
                self.cursor.at = span.start;
                if self.would_be_name().end > span.end {
                    return Err(self.unknown_name());
                }
                let help = match term {
                    Term::Param(param) => {
                        let parameter = self.scope.parameter(param);
                        format!(
                            "say which values, as in `{}[{}]`",
                            parameter.name,
                            parameter.values[0].name()
                        )
                    }
                    _ => "compare it with something".to_owned(),
                };
                Err(self.cursor.error(span, "this is neither true nor false").help(help))
            }
        }
    }

    /// Reads one item between square brackets: a value, or a range of them.
    pub fn listed_values(&mut self, param: ParamId) -> Result<Vec<ValueId>, ReadError> {
        self.cursor.eat("~");
        if let Some((text, span)) = self.cursor.quoted()? {
            return Ok(vec![self.value(param, &text, &span)?]);
        }
        let mut depth = 0;
        let (text, span) = self.cursor.take_while(|c| {
            depth += i32::from(c == '[') - i32::from(c == ']');
            depth >= 0 && c != ',' && c != '\n'
        });
        if text.is_empty() {
            return Err(self.cursor.expected("a value").help("write the empty value as `\"\"`"));
        }
        let Some(Ok(range)) =
            TypedRange::parse(text).filter(|_| self.scope.value_names(param).exact(text).is_none())
        else {
            return Ok(vec![self.value(param, text, &span)?]);
        };
        self.scope.mark(tree::Kind::RangeText, span.clone());
        self.refuse_ranges(param, &span)?;
        self.scope.is_worked_out.set(true);
        let range = range.expansion();
        let within = |value: &Value| range.holds(value.name());
        let values = self.scope.parameter(param).values_where(within);
        if values.is_empty() { Err(self.unknown_value(param, text, &span)) } else { Ok(values) }
    }

    /// Finds a value by its name as typed, then in another letter case, then as an equal number.
    pub fn value(&mut self, param: ParamId, text: &str, span: &Span) -> Result<ValueId, ReadError> {
        let parameter = self.scope.parameter(param);
        let value = match self.scope.value_names(param).lookup(text) {
            Lookup::Found(value) => value,
            Lookup::Ambiguous => return Err(self.ambiguous(span)),
            Lookup::Missing => {
                let number = Number::parse(text);
                let equal =
                    parameter.values_where(|value| number.is_some() && value.number() == number);
                match equal[..] {
                    [only] => only,
                    _ => return Err(self.unknown_value(param, text, span)),
                }
            }
        };
        self.scope.note_use(self.prefix, Target::Value(param, value), span);
        Ok(value)
    }

    pub fn unknown_value(&self, param: ParamId, text: &str, span: &Span) -> ReadError {
        let parameter = self.scope.parameter(param);
        let stands_for_text = |expansion: &Expansion| {
            matches!(expansion, Expansion::Text(expanded) if expanded == text)
                || expansion.holds(text)
        };
        let has_text = |value: &&Value| value.expansions.iter().any(stands_for_text);
        let help = match parameter.values.iter().find(has_text) {
            Some(value) => format!(
                "rules see values, not their expansions; write `{}[{}]`",
                parameter.name,
                value.name()
            ),
            None => names::help_with_value(text, parameter),
        };
        self.cursor
            .error(span.clone(), format!("`{}` has no value `{text}`", parameter.name))
            .help(help)
    }
}
