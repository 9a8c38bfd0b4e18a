//! Reading single statements about a finished model.

use tcsat_model::{Expr, Model, RuleKind};

use super::scope::Scope;
use super::statement::Parser;
use crate::cursor::Cursor;
use crate::quota::Quota;
use crate::{ReadError, Source};

/// Indexes the model's names once, for any number of statements.
pub struct StatementReader<'m> {
    scope: Scope<'m>,
}

impl<'m> StatementReader<'m> {
    /// Makes a reader that knows the aliases whose names pass the test.
    pub fn new(model: &'m Model, knows_alias: impl Fn(&str) -> bool) -> Self {
        let mut scope = Scope::new(&model.parameters);
        for (name, statement) in model.aliases.iter().filter(|(name, _)| knows_alias(name)) {
            scope.add_known_alias(name, statement);
        }
        scope.ordered.extend(&model.ordered);
        scope.add_outputs(model);
        Self { scope }
    }

    /// Reads a statement, or `never` and a statement.
    pub fn statement(&mut self, source: &Source) -> Result<Expr, ReadError> {
        self.read(source, |parser| parser.requirement())
    }

    /// Reads a rule of any kind, without its name.
    pub fn rule(&mut self, source: &Source) -> Result<RuleKind, ReadError> {
        let params = 0..self.scope.parameters.len();
        self.read(source, |parser| parser.rule(&params))
    }

    fn read<T>(
        &mut self,
        source: &Source,
        read: impl FnOnce(&mut Parser) -> Result<T, ReadError>,
    ) -> Result<T, ReadError> {
        self.scope.quota = Quota::default();
        let cursor = Cursor::new(source, source.text(), 0..source.text().len());
        let mut parser = Parser::new(Cursor { open_brackets: 1, ..cursor }, &mut self.scope, "");
        let result = read(&mut parser)?;
        parser.end_of_rule()?;
        Ok(result)
    }
}
