//! `[rules]` sections: requirements, skips and aliases.

use std::ops::Range;

use tcsat_model::{Origin, ParamId, Rule, RuleKind};

use super::misplaced;
use super::outline::Meaning;
use super::parameters::Instance;
use super::scope::Scope;
use super::sections::Sections;
use super::statement::Parser;
use crate::ReadError;
use crate::source::Span;
use crate::tree::Kind;

/// Makes a copy's aliases known, without reading their statements yet, and what it says is ordered.
pub fn declare(sections: &Sections, copy: &Instance, scope: &mut Scope) {
    for section in &sections.block(copy.structure).rules {
        let mut parser = Parser::new(sections.cursor(section), scope, &copy.prefix);
        while parser.next_line() && !parser.scope.faults.is_full() {
            let start = parser.cursor.at;
            match parser.alias_head() {
                Ok(Some((name, span))) => {
                    parser.scope.mark_declared(Kind::AliasName, &span);
                    parser.declare_alias(&name, span);
                }
                // A fault in the list is found again with the rules.
                Ok(None) => {
                    let ordered = parser.ordered_line(copy).ok().flatten();
                    parser.scope.ordered.extend(ordered.into_iter().flatten());
                }
                Err(_) => parser.leave_unread(start),
            }
            parser.cursor.take_while(|c| c != '\n');
        }
    }
}

pub fn parse(sections: &Sections, copy: &Instance, scope: &mut Scope, rules: &mut Vec<Rule>) {
    for section in &sections.block(copy.structure).rules {
        Parser::new(sections.cursor(section), scope, &copy.prefix).each_line(
            Kind::Rule,
            |parser, start| {
                if let Some((name, span)) = parser.alias_head()? {
                    parser.pass_alias(&name, &span)?;
                    return parser.end_of_rule();
                }
                if parser.ordered_line(copy)?.is_some() {
                    return parser.end_of_rule();
                }
                let name = parser.rule_name()?;
                let line_start = start;
                let start = parser.cursor.mark();
                let kind = parser.rule(&copy.params).map_err(|error| {
                    misplaced::among_rules(sections, section, line_start)
                        .inspect(|_| parser.leave_unread(start))
                        .unwrap_or(error)
                })?;
                let span = parser.cursor.since(start);
                let copy = copy.prefix.strip_suffix('.').map(str::to_owned);
                // A structure's rule calls its parameters by other names than the model does.
                let origin = match copy {
                    Some(_) => sections.origin(span.clone()),
                    None => sections.worded_origin(parser.scope, span.clone(), span.clone()),
                };
                let rule = Rule { kind, origin: Origin { copy, name, ..origin } };
                parser.spend(rule.expr(), &span)?;
                parser.end_of_rule()?;
                rules.push(rule);
                Ok(())
            },
        );
    }
}

impl Parser<'_, '_, '_> {
    /// Reads `ordered P, Q`, which is for parameters that are not declared in this language.
    fn ordered_line(&mut self, copy: &Instance) -> Result<Option<Vec<ParamId>>, ReadError> {
        // A name that is only this word is the keyword too, where another name follows it.
        let rest = self.cursor.rest();
        let is_name = self.scope.longest_match(self.prefix, rest).is_some_and(|found| {
            let after = rest[found.length..].trim_start_matches([' ', '\t']);
            let names_more =
                after.starts_with('"') || self.scope.longest_match(self.prefix, after).is_some();
            found.length != "ordered".len() || !names_more
        });
        if is_name || !self.eat_word("ordered") {
            return Ok(None);
        }
        self.params(copy.params.end).map(Some)
    }

    /// Reads `rule Name:`.
    fn rule_name(&mut self) -> Result<Option<String>, ReadError> {
        let before = self.cursor.clone();
        if !self.eat_keyword("rule") {
            return Ok(None);
        }
        let (name, span) = self.label(':')?;
        if !name.is_empty() && self.cursor.eat(":") {
            self.scope.mark(Kind::Label, span);
            self.cursor.skip_line_breaks();
            return Ok(Some(name));
        }
        let error = self
            .cursor
            .expected("a name and `:`")
            .help("write `rule Old Macs: OS[macos] -> Python[3.9]`");
        self.cursor = before;
        if self.scope.longest_match(self.prefix, self.cursor.rest()).is_some() {
            Ok(None)
        } else {
            Err(error)
        }
    }

    /// Reads quoted text, or else the text up to `end` or the end of the line.
    pub fn label(&mut self, end: char) -> Result<(String, Span), ReadError> {
        Ok(self.cursor.quoted()?.unwrap_or_else(|| {
            let (text, span) = self.cursor.take_while(|c| c != end && c != '\n');
            (text.to_owned(), span)
        }))
    }

    pub fn rule(&mut self, block_params: &Range<usize>) -> Result<RuleKind, ReadError> {
        if let Some(negated) = self.never()? {
            return Ok(RuleKind::Require(negated));
        }
        let start = self.cursor.mark();
        let condition = self.statement()?;
        if !self.cursor.eat(">>") {
            return Ok(RuleKind::Require(condition));
        }
        let parameters = self.params(block_params.end)?;
        self.mark(Kind::Skip, start);
        Ok(RuleKind::Skip { condition, parameters })
    }

    /// Reads a list of [runs](Self::run).
    pub fn params(&mut self, end: usize) -> Result<Vec<ParamId>, ReadError> {
        let runs = self.list(|parser| parser.run(end))?;
        let mut params: Vec<ParamId> = runs.into_iter().flatten().map(ParamId::new).collect();
        params.sort_unstable();
        params.dedup();
        Ok(params)
    }

    /// Reads a name, a structure copy or `P :: Q`. `!!` stands for the one before `end`.
    pub fn run(&mut self, end: usize) -> Result<Range<usize>, ReadError> {
        let start = self.cursor.mark();
        let mut run = self.params_named()?;
        if self.cursor.eat("::") {
            self.scope.is_worked_out.set(true);
            self.cursor.skip_line_breaks();
            run.end = if self.cursor.eat("!!") { end } else { self.params_named()?.end };
            self.mark(Kind::Run, start);
        }
        let span = self.cursor.since(start);
        if run.is_empty() {
            let error = self.cursor.error(span, "this run of parameters goes backwards");
            return Err(error.help("name first the parameter that is declared first"));
        }
        self.scope
            .quota
            .add_nodes(run.len())
            .map_err(|message| self.cursor.error(span, message).past_limit())?;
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
            Meaning::Copy(copy) => Ok(self.scope.copies[copy].1.clone()),
            Meaning::Alias(_) => {
                Err(self.cursor.error(span, "this is an alias").help("name a parameter"))
            }
            Meaning::Output(_) => {
                Err(self.cursor.error(span, "this is an output").help("name a parameter"))
            }
        }
    }
}
