//! `[outputs]` sections: expected results and the assignments that set them.

use tcsat_model::{Assignment, Expectation, Expr, Output};

use super::scope::Scope;
use super::sections::Document;
use super::statement::Parser;
use crate::ReadError;
use crate::names::{self, NameIndex};
use crate::source::Span;

const HELP: &str = "declare an output as `Fee: 0`, and assign it with `if … then Fee = 40`";

/// An output is named before it is known to exist, because declarations may come later.
struct Setting {
    output: String,
    span: Span,
    value: Expectation,
}

pub fn parse(
    document: &Document,
    scope: &mut Scope,
) -> Result<(Vec<Output>, Vec<Assignment>), ReadError> {
    let (mut outputs, mut index) = (Vec::new(), NameIndex::default());
    let mut written: Vec<(Expr, Vec<Setting>, Span)> = Vec::new();
    for section in &document.outputs {
        let mut parser = Parser::new(document.cursor(section), scope, "");
        while parser.next_line() {
            let start = parser.cursor.at;
            if parser.eat_keyword("if") {
                let condition = parser.condition()?;
                let settings = parser.list(|parser| parser.setting('='))?;
                let span = parser.cursor.since(start);
                parser.spend(&condition, &span)?;
                written.push((condition, settings, span));
            } else {
                let Setting { output: name, span, value: default } = parser.setting(':')?;
                let is_parameter =
                    parser.scope.parameters.iter().any(|parameter| parameter.name == name);
                if is_parameter || !index.insert(&name, outputs.len()) {
                    return Err(parser
                        .cursor
                        .error(span, format!("`{name}` is declared twice"))
                        .help("rename the output"));
                }
                outputs.push(Output { name, default });
            }
            if !parser.cursor.at_line_end() {
                let help = "an output has one default; put a value with a comma in double quotes";
                return Err(parser.cursor.expected("the end of the line").help(help));
            }
        }
    }

    let resolve = |Setting { output, span, value }| match index.get(&output) {
        Some(position) => Ok((position, value)),
        None => {
            let known = outputs.iter().map(|output: &Output| output.name.as_str());
            let help = names::suggestion(&output, known).unwrap_or_else(|| HELP.to_owned());
            Err(document.source.error(span, format!("unknown output `{output}`")).help(help))
        }
    };
    let mut assignments = Vec::new();
    for (condition, settings, span) in written {
        let values = settings.into_iter().map(resolve).collect::<Result<_, _>>()?;
        assignments.push(Assignment { condition, values, origin: document.origin(span) });
    }
    Ok((outputs, assignments))
}

impl Parser<'_, '_, '_> {
    /// A name, the separator and a value.
    fn setting(&mut self, separator: char) -> Result<Setting, ReadError> {
        let (output, span) = self.label(separator)?;
        if output.is_empty() || !self.cursor.eat(&separator.to_string()) {
            return Err(self
                .cursor
                .error(span, format!("expected a name and `{separator}`"))
                .help(HELP));
        }
        let mut behaviours = vec![self.behaviour(separator)?];
        while self.cursor.eat("|") {
            behaviours.push(self.behaviour(separator)?);
        }
        Ok(Setting { output, span, value: Expectation::any_of(behaviours) })
    }

    fn behaviour(&mut self, separator: char) -> Result<String, ReadError> {
        if let Some((text, _)) = self.cursor.quoted()? {
            return Ok(text);
        }
        let (text, span) = self.cursor.take_while(|c| !",|\n".contains(c));
        if text.is_empty() {
            return Err(self.cursor.expected("a value").help("write the empty value as `\"\"`"));
        }
        super::declarations::refuse_curly_quote(&self.cursor, &span)?;
        // Otherwise `Fee = 40 else Fee = 0` would assign all of that text.
        if separator == '=' && text.contains('=') {
            let help = "separate assignments with commas, use the default in place of `else`, and quote a value that holds `=`";
            return Err(self.cursor.error(span, "this value holds another `=`").help(help));
        }
        Ok(text.to_owned())
    }
}
