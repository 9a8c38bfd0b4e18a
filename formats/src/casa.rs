//! CASA: a file of domain sizes, and a file of clauses over values numbered across all parameters.

use tcsat_model::{Expr, Model, Parameter, Rule, RuleKind};

use crate::cursor::Cursor;
use crate::quota::Quota;
use crate::source::Span;
use crate::{ReadError, Source};

fn words(source: &Source) -> Cursor<'_> {
    Cursor { open_brackets: 1, ..Cursor::new(source, source.text(), 0..source.text().len()) }
}

fn number(cursor: &mut Cursor, what: &str) -> Result<(usize, Span), ReadError> {
    let mut before = cursor.clone();
    let (digits, span) = cursor.take_while(|c| c.is_ascii_digit());
    digits.parse().map(|number| (number, span)).map_err(|_| before.expected(what))
}

fn expect_end(cursor: &mut Cursor, count: usize, things: &str) -> Result<(), ReadError> {
    if cursor.at_end() {
        return Ok(());
    }
    let error = cursor.expected("the end of the file");
    Err(error.help(format!("the file announces {count} {things}; correct that number")))
}

pub fn parse_parameters(source: &Source) -> Result<Model, ReadError> {
    let layout = "a CASA model is the strength, the number of parameters, and each one's size";
    parameters(&mut words(source)).map_err(|error| error.or_help(layout))
}

fn parameters(cursor: &mut Cursor) -> Result<Model, ReadError> {
    let (strength, strength_span) = number(cursor, "the strength")?;
    let (count, _) = number(cursor, "the number of parameters")?;
    let mut model = Model::default();
    let mut quota = Quota::default();
    for index in 0..count {
        let (size, span) =
            number(cursor, &format!("the size of parameter {} of {count}", index + 1))?;
        if size == 0 {
            return Err(cursor.error(span, "a parameter needs at least one value"));
        }
        quota.add_parameter(size).map_err(|message| cursor.error(span, message))?;
        let values = (0..size).map(|value| value.to_string());
        model.parameters.push(Parameter::new(format!("p{index}"), values));
    }
    expect_end(cursor, count, "parameters")?;
    if !(1..=count).contains(&strength) {
        return Err(cursor.error(strength_span, format!("the strength must be from 1 to {count}")));
    }
    model.cover.strength = Some(strength);
    Ok(model)
}

pub fn add_rules(mut model: Model, source: &Source) -> Result<Model, ReadError> {
    let layout =
        "the file is the number of clauses, then for each its length and terms such as `- 3`";
    model.rules = clauses(&model, &mut words(source)).map_err(|error| error.or_help(layout))?;
    Ok(model)
}

fn clauses(model: &Model, cursor: &mut Cursor) -> Result<Vec<Rule>, ReadError> {
    let values: Vec<_> = model.values().map(|(param, value, _)| (param, value)).collect();
    let count = if cursor.at_end() { 0 } else { number(cursor, "the number of clauses")?.0 };
    let mut rules = Vec::new();
    let mut quota = Quota::default();
    for index in 0..count {
        let (length, _) =
            number(cursor, &format!("the length of clause {} of {count}", index + 1))?;
        let start = cursor.mark();
        let mut terms = Vec::new();
        for _ in 0..length {
            let chosen = cursor.eat("+");
            if !chosen && !cursor.eat("-") {
                return Err(cursor.expected("`+` or `-`"));
            }
            let (value, span) = number(cursor, "the number of a value")?;
            let Some(&(param, value)) = values.get(value) else {
                let error = cursor.error(span, format!("there is no value {value}"));
                return Err(
                    error.help(format!("values are numbered from 0 to {}", values.len() - 1))
                );
            };
            quota.add_nodes(2).map_err(|message| cursor.error(span, message))?;
            terms.push(if chosen { Expr::is(param, value) } else { !Expr::is(param, value) });
        }
        let origin = cursor.source.unquoted_origin(cursor.since(start));
        rules.push(Rule { kind: RuleKind::Require(Expr::Any(terms)), origin });
    }
    expect_end(cursor, count, "clauses")?;
    Ok(rules)
}
