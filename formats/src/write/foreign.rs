//! PICT and ACTS text. Arithmetic is written out as the cases in which it holds.

use tcsat_model::{Expansion, Expr, Model, Number, ParamId, Parameter, Rule, Value, ValueId};

use super::{Feature, WriteError, refuse};
use crate::infix::truth_of;
use tcsat_syntax::print::tabulate;

/// Characters that one rule may grow to, since `<->` is written with each side twice.
const LONGEST_RULE: usize = 10_000_000;

struct Dialect {
    not: &'static str,
    and: &'static str,
    or: &'static str,
    /// That the parameter has one of these values, of which there is at least one.
    test: fn(&Parameter, &[ValueId]) -> String,
}

impl Dialect {
    fn rule(&self, model: &Model, rule: &Rule, expr: &Expr) -> Result<String, WriteError> {
        self.expr(model, expr).ok_or_else(|| {
            WriteError::new(
                "a rule that would be this long when written as cases",
                Some(&rule.origin),
            )
        })
    }

    fn expr(&self, model: &Model, expr: &Expr) -> Option<String> {
        let Self { not, and, or, test } = self;
        let joined = |parts: &[Expr], word: &str| {
            let parts =
                parts.iter().map(|part| self.expr(model, part)).collect::<Option<Vec<_>>>()?;
            Some(if parts.len() == 1 { parts.concat() } else { format!("({})", parts.join(word)) })
        };
        let always = || {
            let first = model.parameter(ParamId::new(0));
            test(first, &first.value_ids().collect::<Vec<_>>())
        };
        let text = match expr {
            Expr::All(parts) if parts.is_empty() => always(),
            Expr::Any(parts) if parts.is_empty() => format!("{not}({})", always()),
            Expr::Is(_, values) if values.is_empty() => format!("{not}({})", always()),
            Expr::Skipped(_) => format!("{not}({})", always()),
            Expr::Is(param, values) => test(model.parameter(*param), values),
            Expr::Compare(..) => self.expr(model, &tabulate(model, expr)?)?,
            Expr::Not(inner) => format!("{not}({})", self.expr(model, inner)?),
            Expr::Holds(inner) => self.expr(model, inner)?,
            Expr::All(parts) => joined(parts, and)?,
            Expr::Any(parts) => joined(parts, or)?,
            Expr::Implies(left, right) => {
                format!("({not}({}){or}{})", self.expr(model, left)?, self.expr(model, right)?)
            }
            Expr::Iff(left, right) => {
                let (left, right) = (self.expr(model, left)?, self.expr(model, right)?);
                format!("(({left}{and}{right}){or}({not}({left}){and}{not}({right})))")
            }
        };
        (text.len() <= LONGEST_RULE).then_some(text)
    }
}

fn alike(
    parameter: &Parameter,
    key: impl Fn(&Value) -> String,
    what: &str,
) -> Result<(), WriteError> {
    let mut seen = rustc_hash::FxHashSet::default();
    match parameter.values.iter().find(|value| !seen.insert(key(value))) {
        Some(value) => Err(WriteError::new(
            format!("`{}` of `{}` beside a value {what}", value.name(), parameter.name),
            None,
        )),
        None => Ok(()),
    }
}

pub fn pict(model: &Model) -> Result<String, WriteError> {
    use crate::pict::{c_number, is_numeric, looks_like_constraint, split_weight};
    refuse(model, &[Feature::Skips, Feature::Groups])?;
    let mut text = String::new();
    for parameter in &model.parameters {
        let is_numeric = is_numeric(parameter);
        let number = |value: &Value| c_number(value.name()).filter(|_| is_numeric);
        alike(
            parameter,
            |value| number(value).map_or_else(|| value.name().to_uppercase(), |n| n.to_string()),
            "that PICT takes for the same",
        )?;
        let named = |what: &str, value: &Value| {
            format!("{what} `{}` of `{}`", value.name(), parameter.name)
        };
        let mut items = Vec::new();
        for value in &parameter.values {
            if is_numeric && !number(value).is_some_and(f64::is_finite) {
                return Err(WriteError::new(named("among numbers, the value", value), None));
            }
            let alias = |expansion: &Expansion| {
                if let Expansion::Text(text) = expansion { Some(text.clone()) } else { None }
            };
            let names = match value.expansions.iter().map(alias).collect::<Option<Vec<_>>>() {
                Some(names) if names.is_empty() => value.name().to_owned(),
                Some(names) if names.len() > 1 && names[0] == value.name() => names.join(" | "),
                _ => {
                    return Err(WriteError::droppable(
                        named("the expansions of the value", value),
                        None,
                    ));
                }
            };
            // Without a weight of its own, `Petrol (1.6)` would have the weight 1.6.
            let weight = if value.weight == 1 && split_weight(&names).is_none() {
                String::new()
            } else {
                format!(" ({})", value.weight)
            };
            items.push(format!("{}{names}{weight}", if value.invalid { "~" } else { "" }));
        }
        if parameter.name.starts_with('$') {
            return Err(WriteError::new(
                format!("the input `{}`, whose `$` marks a result", parameter.name),
                None,
            ));
        }
        let line = format!("{}: {}\n", parameter.name, items.join(", "));
        if looks_like_constraint(&line) {
            return Err(WriteError::new(
                format!("`{}`, which PICT would take for a constraint", line.trim()),
                None,
            ));
        }
        text += &line;
    }

    let test = |parameter: &Parameter, values: &[ValueId]| {
        let literal = |&value: &ValueId| match parameter.value(value).name() {
            name if is_numeric(parameter) => name.to_owned(),
            name => format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\"")),
        };
        let name = parameter.name.replace('\\', "\\\\").replace(']', "\\]");
        match values {
            [only] => format!("[{name}] = {}", literal(only)),
            _ => format!(
                "[{name}] IN {{{}}}",
                values.iter().map(literal).collect::<Vec<_>>().join(", ")
            ),
        }
    };
    let dialect = Dialect { not: "NOT ", and: " AND ", or: " OR ", test };
    for rule in &model.rules {
        // PICT misreads a first constraint that begins with NOT, so each begins with IF or a bracket.
        text += &match rule.expr() {
            Expr::Implies(condition, then) => format!(
                "\nIF {} THEN {};",
                dialect.rule(model, rule, condition)?,
                dialect.rule(model, rule, then)?
            ),
            expr => format!("\n({});", dialect.rule(model, rule, expr)?),
        };
    }
    Ok(text.trim_end().to_owned() + "\n")
}

fn acts_type(parameter: &Parameter) -> &'static str {
    let all = |test: fn(&str) -> bool| parameter.values.iter().all(|value| test(value.name()));
    match () {
        () if all(|name| {
            Number::parse(name).and_then(Number::as_integer).is_some_and(|n| n.to_string() == name)
        }) =>
        {
            "int"
        }
        () if parameter.values.len() == 2
            && all(|name| truth_of(name).is_some())
            && truth_of(parameter.values[0].name()) != truth_of(parameter.values[1].name()) =>
        {
            "boolean"
        }
        () => "enum",
    }
}

pub fn acts(model: &Model) -> Result<String, WriteError> {
    refuse(model, &[Feature::Skips, Feature::Expansions, Feature::Weights])?;
    let mut text = "[System]\nName: model\n\n[Parameter]\n".to_owned();
    for parameter in &model.parameters {
        let name = &parameter.name;
        let is_identifier = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && name.chars().all(crate::cursor::is_word_character);
        if !is_identifier || truth_of(name).is_some() {
            return Err(WriteError::new(format!("the name `{name}`, which is not one word"), None));
        }
        let list = |invalid: bool| {
            parameter
                .values
                .iter()
                .filter(|v| v.invalid == invalid)
                .map(Value::name)
                .collect::<Vec<_>>()
                .join(", ")
        };
        let invalid =
            if list(true).is_empty() { String::new() } else { format!("; {}", list(true)) };
        text += &format!("{name} ({}) : {}{invalid}\n", acts_type(parameter), list(false));
    }
    let groups = || model.cover.groups.iter().filter(|group| group.strength > 0);
    if groups().next().is_some() {
        text += "\n[Relation]\n";
    }
    for (number, group) in (1..).zip(groups()) {
        if !group.only_adds && group.strength < model.default_strength() {
            return Err(WriteError::droppable("a strength below the overall one", None));
        }
        let names: Vec<_> =
            group.parameters.iter().map(|&param| model.parameter(param).name.as_str()).collect();
        text +=
            &format!("R{number} : ({}, {})\n", names.join(", "), group.strength.min(names.len()));
    }

    let test = |parameter: &Parameter, values: &[ValueId]| {
        let quote = if acts_type(parameter) == "enum" { "\"" } else { "" };
        let equals = |&value: &ValueId| {
            format!(
                "{} = {quote}{}{quote}",
                parameter.name,
                parameter.value(value).name().replace('"', "\"\"")
            )
        };
        format!("({})", values.iter().map(equals).collect::<Vec<_>>().join(" || "))
    };
    let dialect = Dialect { not: "!", and: " && ", or: " || ", test };
    if !model.rules.is_empty() {
        text += "\n[Constraint]\n";
    }
    for rule in &model.rules {
        text += &(dialect.rule(model, rule, rule.expr())? + "\n");
    }
    Ok(text)
}
