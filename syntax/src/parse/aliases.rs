//! Aliases. Each is read where it is first used, so that their order does not matter.

use tcsat_model::Expr;

use super::outline::Meaning;
use super::scope::{Alias, AliasState};
use super::statement::Parser;
use crate::ReadError;
use crate::cursor::Cursor;
use crate::source::{Span, one_line};

impl Parser<'_, '_, '_> {
    /// Declares an alias whose statement follows at the cursor.
    pub fn declare_alias(&mut self, name: &str, span: Span) {
        let state = AliasState::Unread(self.cursor.at..self.cursor.end);
        let alias =
            Alias { name: format!("{}{name}", self.prefix), prefix: self.prefix.to_owned(), state };
        if !self.scope.add_alias(alias) {
            self.scope.faults.add(self.repeated_alias(name, &span));
        }
    }

    fn repeated_alias(&self, name: &str, span: &Span) -> ReadError {
        self.cursor
            .error(span.clone(), format!("`{name}` is declared twice"))
            .help("rename the alias")
    }

    /// Moves past the statement of the alias that is declared here.
    pub fn pass_alias(&mut self, name: &str, span: &Span) -> Result<(), ReadError> {
        let Meaning::Alias(alias) = self.quoted_name(name, span)? else {
            return Err(self.repeated_alias(name, span));
        };
        match self.alias(alias, span)?.1 {
            end if (self.cursor.at..=self.cursor.end).contains(&end) => {
                if self.prefix.is_empty() {
                    let wording = one_line(&self.cursor.text[self.cursor.at..end]);
                    self.scope.alias_wordings.insert(name.to_owned(), wording);
                }
                self.cursor.at = end;
            }
            _ => return Err(self.repeated_alias(name, span)),
        }
        Ok(())
    }

    /// Reads `let name =`.
    pub fn alias_head(&mut self) -> Result<Option<(String, Span)>, ReadError> {
        if !self.eat_keyword("let") {
            return Ok(None);
        }
        let help = "write `let cheap = Ticket[Coach]`";
        let (name, span) = self.label('=')?;
        if name.is_empty() || !self.cursor.eat("=") {
            return Err(self.cursor.expected("a name and `=`").help(help));
        }
        Ok(Some((name, span)))
    }

    /// An alias's statement, and where its definition ends.
    pub fn alias(&mut self, index: usize, used_at: &Span) -> Result<(Expr, usize), ReadError> {
        let alias = &mut self.scope.aliases[index];
        let read = match std::mem::replace(&mut alias.state, AliasState::BeingRead) {
            AliasState::Read { expr, end } => Ok((expr, end)),
            AliasState::Faulty(error) => Err(error),
            AliasState::BeingRead => {
                let error = self
                    .cursor
                    .error(used_at.clone(), format!("`{}` is defined by itself", alias.name));
                return Err(error.help("write the alias in terms of parameters"));
            }
            AliasState::Unread(span) => {
                let prefix = alias.prefix.clone();
                let cursor = Cursor {
                    at: span.start,
                    end: span.end,
                    open_brackets: 0,
                    ..self.cursor.clone()
                };
                let mut parser = Parser::new(cursor, self.scope, &prefix);
                parser.statement().and_then(|expr| {
                    parser.spend(&expr, &parser.cursor.since(span.start))?;
                    Ok((expr, parser.cursor.at))
                })
            }
        };
        self.scope.aliases[index].state = match read.clone() {
            Ok((expr, end)) => AliasState::Read { expr, end },
            Err(error) => AliasState::Faulty(error),
        };
        read
    }
}
