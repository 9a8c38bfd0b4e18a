//! PICT and ACTS text. Arithmetic is written out as the cases in which it holds.

use tcsat_model::{
    Arithmetic, Comparison, Expansion, Expr, Model, Number, ParamId, Parameter, Rule, Scalar, Term,
    Value, ValueId,
};
use tcsat_syntax::parse::StatementReader;
use tcsat_syntax::print::{Comments, Place, tabulate};

use super::{Feature, WriteError, refuse};
use crate::Source;
use crate::infix::truth_of;
use crate::pict::{c_number, is_numeric, looks_like_constraint, split_weight};

/// One rule may grow to this many characters, since `<->` is written with each side twice.
const LONGEST_RULE: usize = 10_000_000;

struct Dialect {
    not: &'static str,
    and: &'static str,
    or: &'static str,
    /// Says that the parameter has one of these values, of which there is at least one.
    test: fn(&Parameter, &[ValueId]) -> String,
    not_equal: &'static str,
    name: fn(&Parameter) -> String,
    /// Whether the format compares a number that is written so just as tcsat does.
    has_number: fn(&str) -> bool,
}

/// Each rule as it was meant. A reader may have worked a comparison out for today's values.
fn as_meant(model: &Model) -> Vec<Expr> {
    let mut reader = StatementReader::new(model, |_| true);
    let meant = |rule: &Rule| {
        let wording = rule.origin.wording.as_ref();
        let read = wording.and_then(|text| reader.statement(&Source::new("wording", text)).ok());
        read.unwrap_or_else(|| rule.expr().clone())
    };
    model.rules.iter().map(meant).collect()
}

/// `P + 0` is how the model language compares P with a number that is none of its values.
fn without_zero(term: &Term) -> &Term {
    match term {
        Term::Chain(first, rest) if rest[..] == [(Arithmetic::Add, Term::Number(0.into()))] => {
            first
        }
        _ => term,
    }
}

/// The comments on a place, each on a line of its own.
fn comment_lines(comments: &Comments, place: Place, marker: &str) -> String {
    comments.above(place, marker).into_iter().map(|line| line + "\n").collect()
}

/// Whether both hold only text, and no two of their values differ only in letter case.
fn have_plain_texts(first: &Parameter, second: &Parameter) -> bool {
    let mut spellings = rustc_hash::FxHashMap::default();
    first.values.iter().chain(&second.values).all(|value| {
        let name = value.name();
        let is_text = matches!(value.scalar(), Scalar::Text(_))
            && c_number(name).is_none()
            && truth_of(name).is_none();
        is_text && *spellings.entry(name.to_uppercase()).or_insert(name) == name
    })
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

    /// A parameter against a number or another parameter, where the format means the same by it.
    fn comparison(
        &self,
        model: &Model,
        left: &Term,
        comparison: Comparison,
        right: &Term,
    ) -> Option<String> {
        // Tools differ on how they compare an invalid value.
        let plain = |param: &ParamId| {
            let parameter = model.parameter(*param);
            parameter.values.iter().all(|value| !value.invalid).then_some(parameter)
        };
        let is_numeric = |parameter: &Parameter| {
            parameter.values.iter().all(|value| (self.has_number)(value.name()))
        };
        let (first, second) = match (without_zero(left), without_zero(right)) {
            (Term::Number(_), Term::Param(_)) => {
                return self.comparison(model, right, comparison.mirrored(), left);
            }
            (Term::Param(param), Term::Number(number)) => {
                let parameter = plain(param)?;
                let number = number.to_string();
                (is_numeric(parameter) && (self.has_number)(&number))
                    .then_some((parameter, number))?
            }
            (Term::Param(first), Term::Param(second)) if first != second => {
                let first = plain(first)?;
                let second = plain(second)?;
                let is_comparable = (is_numeric(first) && is_numeric(second))
                    || (!comparison.needs_order() && have_plain_texts(first, second));
                is_comparable.then(|| (first, (self.name)(second)))?
            }
            _ => return None,
        };
        let symbol =
            if comparison == Comparison::NotEqual { self.not_equal } else { comparison.symbol() };
        Some(format!("{} {symbol} {second}", (self.name)(first)))
    }

    fn expr(&self, model: &Model, expr: &Expr) -> Option<String> {
        let Self { not, and, or, test, .. } = self;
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
            Expr::Compare(left, comparison, right) => {
                match self.comparison(model, left, *comparison, right) {
                    Some(text) => text,
                    None => self.expr(model, &tabulate(model, expr)?)?,
                }
            }
            Expr::Not(inner) => format!("{not}({})", self.expr(model, inner)?),
            Expr::Holds(inner) => self.expr(model, inner)?,
            Expr::All(parts) => joined(parts, and)?,
            Expr::Any(parts) => joined(parts, or)?,
            Expr::Implies(left, right) => {
                format!("({not}({}){or}{})", self.expr(model, left)?, self.expr(model, right)?)
            }
            Expr::Iff(left, right) => {
                let left = self.expr(model, left)?;
                let right = self.expr(model, right)?;
                format!("(({left}{and}{right}){or}({not}({left}){and}{not}({right})))")
            }
        };
        (text.len() <= LONGEST_RULE).then_some(text)
    }
}

/// Refuses two values that have the same key.
fn refuse_alike(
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

fn pict_name(parameter: &Parameter) -> String {
    format!("[{}]", parameter.name.replace('\\', "\\\\").replace(']', "\\]"))
}

/// PICT computes in floating point, which keeps fifteen digits apart.
fn is_pict_number(text: &str) -> bool {
    text.len() <= 15 && Number::parse(text).is_some()
}

fn is_acts_number(text: &str) -> bool {
    Number::parse(text)
        .and_then(Number::as_integer)
        .is_some_and(|integer| integer.to_string() == text)
}

/// The line that declares a parameter to PICT.
fn pict_declaration(parameter: &Parameter) -> Result<String, WriteError> {
    let is_numeric = is_numeric(parameter);
    let number = |value: &Value| c_number(value.name()).filter(|_| is_numeric);
    let key = |value: &Value| match number(value) {
        Some(number) => number.to_string(),
        None => value.name().to_uppercase(),
    };
    refuse_alike(parameter, key, "that PICT takes for the same")?;
    let named =
        |what: &str, value: &Value| format!("{what} `{}` of `{}`", value.name(), parameter.name);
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
    Ok(line)
}

pub fn pict(model: &Model, comments: &Comments) -> Result<String, WriteError> {
    refuse(model, &[Feature::Skips, Feature::Groups])?;
    let mut text = String::new();
    for (param, parameter) in model.param_ids().zip(&model.parameters) {
        text += &comment_lines(comments, Place::Parameter(param), "#");
        text += &pict_declaration(parameter)?;
    }

    let test = |parameter: &Parameter, values: &[ValueId]| {
        let literal = |&value: &ValueId| match parameter.value(value).name() {
            name if is_numeric(parameter) => name.to_owned(),
            name => format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\"")),
        };
        let name = pict_name(parameter);
        match values {
            [only] => format!("{name} = {}", literal(only)),
            _ => format!(
                "{name} IN {{{}}}",
                values.iter().map(literal).collect::<Vec<_>>().join(", ")
            ),
        }
    };
    let dialect = Dialect {
        not: "NOT ",
        and: " AND ",
        or: " OR ",
        test,
        not_equal: "<>",
        name: pict_name,
        has_number: is_pict_number,
    };
    text += "\n";
    for (position, (rule, meant)) in model.rules.iter().zip(as_meant(model)).enumerate() {
        text += &comment_lines(comments, Place::Rule(position), "#");
        // PICT misreads a first constraint that begins with NOT, so each begins with IF or a bracket.
        text += &match &meant {
            Expr::Implies(condition, then) => format!(
                "IF {} THEN {};\n",
                dialect.rule(model, rule, condition)?,
                dialect.rule(model, rule, then)?
            ),
            expr => format!("({});\n", dialect.rule(model, rule, expr)?),
        };
    }
    text += &comment_lines(comments, Place::End, "#");
    Ok(text.trim_end().to_owned() + "\n")
}

fn acts_type(parameter: &Parameter) -> &'static str {
    let truths: Vec<_> =
        parameter.values.iter().take(3).map(|value| truth_of(value.name())).collect();
    if parameter.values.iter().all(|value| is_acts_number(value.name())) {
        "int"
    } else if matches!(truths[..], [Some(first), Some(second)] if first != second) {
        "boolean"
    } else {
        "enum"
    }
}

pub fn acts(model: &Model, comments: &Comments) -> Result<String, WriteError> {
    refuse(model, &[Feature::Skips, Feature::Expansions, Feature::Weights])?;
    let mut text = "[System]\nName: model\n\n[Parameter]\n".to_owned();
    for (param, parameter) in model.param_ids().zip(&model.parameters) {
        text += &comment_lines(comments, Place::Parameter(param), "--");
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
                .filter(|value| value.invalid == invalid)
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
    let name = |parameter: &Parameter| parameter.name.clone();
    let dialect = Dialect {
        not: "!",
        and: " && ",
        or: " || ",
        test,
        not_equal: "!=",
        name,
        has_number: is_acts_number,
    };
    if !model.rules.is_empty() {
        text += "\n[Constraint]\n";
    }
    for (position, (rule, meant)) in model.rules.iter().zip(as_meant(model)).enumerate() {
        text += &comment_lines(comments, Place::Rule(position), "--");
        if let Some(caveat) = comments.caveat(Place::Rule(position), "--") {
            text += &(caveat + "\n");
        }
        text += &(dialect.rule(model, rule, &meant)? + "\n");
    }
    Ok(text + &comment_lines(comments, Place::End, "--"))
}
