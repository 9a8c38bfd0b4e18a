//! `[rules]` sections: requirements, skips and aliases.

use std::ops::Range;

use tcsat_model::{Origin, ParamId, Rule, RuleKind};

use super::misplaced;
use super::parameters::Instance;
use super::scope::{Alias, AliasState, Meaning, Scope};
use super::sections::Document;
use super::statement::Parser;
use crate::ReadError;
use crate::source::Span;

/// Makes the aliases of a copy known, without reading their statements yet.
pub fn declare_aliases(
    document: &Document,
    copy: &Instance,
    scope: &mut Scope,
) -> Result<(), ReadError> {
    for section in &document.block(copy.structure).rules {
        let mut parser = Parser::new(document.cursor(section), scope, &copy.prefix);
        while parser.next_line() {
            if let Some((name, span)) = parser.alias_head()? {
                let state = AliasState::Unread(parser.cursor.at..section.end);
                let alias = Alias {
                    name: format!("{}{name}", copy.prefix),
                    prefix: copy.prefix.clone(),
                    state,
                };
                if !parser.scope.add_alias(alias) {
                    return Err(parser
                        .cursor
                        .error(span, format!("`{name}` is declared twice"))
                        .help("rename the alias"));
                }
            }
            parser.cursor.take_while(|c| c != '\n');
        }
    }
    Ok(())
}

pub fn parse(
    document: &Document,
    copy: &Instance,
    scope: &mut Scope,
    rules: &mut Vec<Rule>,
) -> Result<(), ReadError> {
    for section in &document.block(copy.structure).rules {
        let mut parser = Parser::new(document.cursor(section), scope, &copy.prefix);
        while parser.next_line() {
            let start = parser.cursor.at;
            if let Some((name, span)) = parser.alias_head()? {
                if let Meaning::Alias(alias) = parser.quoted_name(&name, &span)? {
                    parser.cursor.at = parser.alias(alias, &span)?.1;
                }
            } else {
                let kind = parser.rule(&copy.params).map_err(|error| {
                    misplaced::among_rules(document, section, start).unwrap_or(error)
                })?;
                let span = parser.cursor.since(start);
                let copy = copy.prefix.strip_suffix('.').map(str::to_owned);
                let rule = Rule { kind, origin: Origin { copy, ..document.origin(span.clone()) } };
                parser.spend(rule.expr(), &span)?;
                rules.push(rule);
            }
            parser.end_of_rule()?;
        }
    }
    Ok(())
}

impl Parser<'_, '_, '_> {
    /// Moves to the next line that holds something. False at the end of the section.
    pub fn next_line(&mut self) -> bool {
        self.cursor.skip_line_breaks();
        !self.cursor.at_end()
    }

    /// `let name =`.
    fn alias_head(&mut self) -> Result<Option<(String, Span)>, ReadError> {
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

    /// Quoted text, or else the text up to `end` or the end of the line.
    pub fn label(&mut self, end: char) -> Result<(String, Span), ReadError> {
        Ok(self.cursor.quoted()?.unwrap_or_else(|| {
            let (text, span) = self.cursor.take_while(|c| c != end && c != '\n');
            (text.to_owned(), span)
        }))
    }

    fn rule(&mut self, own_params: &Range<usize>) -> Result<RuleKind, ReadError> {
        if self.eat_keyword("never") {
            return Ok(RuleKind::Require(!self.statement()?));
        }
        let condition = self.statement()?;
        if !self.cursor.eat(">>") {
            return Ok(RuleKind::Require(condition));
        }
        Ok(RuleKind::Skip { condition, parameters: self.params(own_params.end)? })
    }

    /// A list of [runs](Self::run).
    pub fn params(&mut self, end: usize) -> Result<Vec<ParamId>, ReadError> {
        let runs = self.list(|parser| parser.run(end))?;
        let mut params: Vec<ParamId> = runs.into_iter().flatten().map(ParamId::new).collect();
        params.sort_unstable();
        params.dedup();
        Ok(params)
    }

    /// A name, a structure copy or `P :: Q`. `!!` stands for the one before `end`.
    pub fn run(&mut self, end: usize) -> Result<Range<usize>, ReadError> {
        let start = self.cursor.mark();
        let mut run = self.params_named()?;
        if self.cursor.eat("::") {
            self.cursor.skip_line_breaks();
            run.end = if self.cursor.eat("!!") { end } else { self.params_named()?.end };
        }
        let span = self.cursor.since(start);
        if run.is_empty() {
            let error = self.cursor.error(span, "this run of parameters goes backwards");
            return Err(error.help("name first the parameter that is declared first"));
        }
        self.scope
            .budget
            .add_nodes(run.len())
            .map_err(|message| self.cursor.error(span, message))?;
        Ok(run)
    }

    fn params_named(&mut self) -> Result<Range<usize>, ReadError> {
        let (meaning, span) = self.name()?;
        let is_whole = self.cursor.at_line_end() || self.cursor.sees(",") || self.cursor.sees("::");
        match meaning {
            _ if !is_whole && self.cursor.sees("[") => Err(self
                .cursor
                .expected("a comma")
                .help("name whole parameters here, without values")),
            _ if !is_whole => {
                self.cursor.at = span.start;
                Err(self.unknown_name())
            }
            Meaning::Param(param) => Ok(param.index()..param.index() + 1),
            Meaning::Copy(params) => Ok(params),
            Meaning::Alias(_) => {
                Err(self.cursor.error(span, "this is an alias").help("name a parameter"))
            }
        }
    }
}
