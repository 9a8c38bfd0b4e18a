//! ACTS text models.

use rustc_hash::FxHashSet;
use tcsat_model::Arithmetic::{Add, DivideWhole, Multiply, Remainder, Subtract};
use tcsat_model::Comparison::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
use tcsat_model::{Group, Model, Number, ParamId, Parameter, Rule, RuleKind, Term, Value};

use crate::budget::{self, Budget};
use crate::cursor::{Cursor, is_word_character};
use crate::infix::{self, Dialect, Operand, Operator, truth_of};
use crate::names::{self, NameIndex};
use crate::source::Span;
use crate::{ReadError, Source};

const SECTIONS: [&str; 5] = ["[System]", "[Parameter]", "[Relation]", "[Constraint]", "[Test Set]"];

pub fn recognises(source: &Source) -> bool {
    source.lines().any(|(line, _)| SECTIONS[..2].iter().any(|name| line.eq_ignore_ascii_case(name)))
}

pub fn parse(source: &Source) -> Result<Model, ReadError> {
    let [_, parameters, relations, constraints, tests] = sections(source)?;
    let mut reader = Reader::default();
    parameters.into_iter().try_for_each(|line| reader.parameter(source, line))?;
    relations.into_iter().try_for_each(|line| reader.relation(source, line))?;
    constraints.into_iter().try_for_each(|line| reader.constraint(source, source.span_of(line)))?;
    if let Some(line) = tests.first() {
        let error = source.error_at(line, "a `[Test Set]` inside the model is not supported");
        return Err(error.help("save these rows as CSV with a header, and pass that to `--freeze`"));
    }
    Ok(reader.model)
}

/// The lines of each of [`SECTIONS`].
fn sections(source: &Source) -> Result<[Vec<&str>; 5], ReadError> {
    let mut sections: [Vec<&str>; 5] = Default::default();
    let mut current = None;
    for (line, span) in source.lines().filter(|(line, _)| !line.starts_with("--")) {
        if let Some(header) = SECTIONS.iter().position(|name| line.eq_ignore_ascii_case(name)) {
            current = Some(header);
        } else if let (Some(section), false) = (current, line.starts_with('[')) {
            sections[section].push(line);
        } else {
            let error = source.error(span, "expected the header of an ACTS section");
            return Err(error.help(names::help_with(line, SECTIONS.into_iter())));
        }
    }
    Ok(sections)
}

#[derive(Default)]
struct Reader {
    model: Model,
    params: NameIndex<ParamId>,
    budget: Budget,
}

impl Reader {
    fn parameter(&mut self, source: &Source, line: &str) -> Result<(), ReadError> {
        let parts = line.split_once(':').and_then(|(head, values)| {
            let (name, kind) = head.trim_end().strip_suffix(')')?.rsplit_once('(')?;
            Some((name.trim(), kind.trim(), values)).filter(|(name, ..)| !name.is_empty())
        });
        let Some((name, kind, list)) = parts else {
            let error = source.error_at(line, "expected a parameter");
            return Err(error.help("write it as `name (enum) : a, b`"));
        };
        let fits: fn(&str) -> bool = match kind.to_lowercase().as_str() {
            "int" => |text| Number::parse(text).and_then(Number::as_integer).is_some(),
            "boolean" | "bool" => |text| truth_of(text).is_some(),
            "enum" => |_| true,
            _ => {
                let error = source.error_at(kind, format!("`{kind}` is not a type"));
                return Err(error.help("choose from `int`, `enum` and `boolean`"));
            }
        };

        let (valid, invalid) = list.split_once(';').unwrap_or((list, ""));
        let (mut values, mut seen) = (Vec::new(), FxHashSet::default());
        for (list, invalid) in [(valid, false), (invalid, true)] {
            for item in list.split(',').map(str::trim).filter(|item| !item.is_empty()) {
                let failed = |message| source.error_at(item, message);
                for text in item_values(item).map_err(failed)? {
                    if !invalid && !fits(&text) {
                        let error = failed(format!("`{text}` is not of type `{kind}`"));
                        return Err(error.help("declare the parameter as `enum`"));
                    }
                    if !seen.insert(text.clone()) {
                        return Err(failed(format!("`{text}` is listed twice")).help("remove one"));
                    }
                    values.push(Value::new(text).invalid_if(invalid));
                }
                budget::values_in_parameter(values.len() as u128).map_err(failed)?;
            }
        }
        if values.is_empty() {
            return Err(source.error_at(line, format!("`{name}` has no values")).help("list some"));
        }
        self.budget
            .add_parameter(values.len())
            .map_err(|message| source.error_at(line, message))?;
        if !self.params.insert(name, ParamId::new(self.model.parameters.len())) {
            return Err(source
                .error_at(name, format!("`{name}` is declared twice"))
                .help("rename one"));
        }
        self.model.parameters.push(Parameter { name: name.to_owned(), values });
        Ok(())
    }

    fn relation(&mut self, source: &Source, line: &str) -> Result<(), ReadError> {
        let parts = line.split_once(':').and_then(|(_, body)| {
            let inside = body.trim().strip_prefix('(')?.strip_suffix(')')?;
            let (names, strength) = inside.rsplit_once(',')?;
            Some((names, strength.trim().parse::<usize>().ok()?))
        });
        let help = "write it as `R1 : (p, q, r, 3)`, with a strength from 1 to the number of names";
        let malformed = || source.error_at(line, "expected a relation").help(help);
        let (names, strength) = parts.ok_or_else(malformed)?;
        let param = |name: &str| self.param(source, source.span_of(name.trim()));
        let mut parameters = names.split(',').map(param).collect::<Result<Vec<_>, _>>()?;
        parameters.sort_unstable();
        parameters.dedup();
        if !(1..=parameters.len()).contains(&strength) {
            return Err(malformed());
        }
        self.model.cover.groups.push(Group { strength, parameters, only_adds: true });
        Ok(())
    }

    fn constraint(&mut self, source: &Source, span: Span) -> Result<(), ReadError> {
        let mut cursor = Cursor::new(source, source.text(), span.clone());
        let expr = infix::constraint(self, &mut cursor)?;
        if !cursor.at_end() {
            return Err(cursor.expected("an operator").help("ACTS joins with `&&`, `||` and `=>`"));
        }
        self.budget.add_statement(&expr).map_err(|message| source.error(span.clone(), message))?;
        self.model.rules.push(Rule { kind: RuleKind::Require(expr), origin: source.origin(span) });
        Ok(())
    }

    fn param(&self, source: &Source, span: Span) -> Result<ParamId, ReadError> {
        let name = &source.text()[span.clone()];
        self.params.exact(name).ok_or_else(|| {
            let declared = self.model.parameters.iter().map(|parameter| parameter.name.as_str());
            let help = if self.model.values().any(|(.., value)| value.name() == name) {
                format!("a value needs quotes: `\"{name}\"`")
            } else {
                names::help_with(name, declared)
            };
            source.error(span, format!("unknown parameter `{name}`")).help(help)
        })
    }
}

/// Square brackets mark a base choice, which means nothing for n-way coverage, or a range.
fn item_values(item: &str) -> Result<Vec<String>, String> {
    let Some(inside) = item.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) else {
        return Ok(vec![item.to_owned()]);
    };
    let bound = |text: &str| text.trim().parse::<i64>().ok();
    match inside.split_once("..").and_then(|(low, high)| bound(low).zip(bound(high))) {
        Some((low, high)) if low <= high => {
            budget::values_in_parameter(u128::from(high.abs_diff(low)) + 1)?;
            Ok((low..=high).map(|number| number.to_string()).collect())
        }
        Some(_) => Err("this range runs backwards".to_owned()),
        None => Ok(vec![inside.trim().to_owned()]),
    }
}

impl Dialect for Reader {
    const OPERATORS: &[(&str, Operator, u8)] = &[
        ("=>", Operator::Implies, 1),
        ("||", Operator::Or, 2),
        ("&&", Operator::And, 3),
        ("==", Operator::Compare(Equal), 4),
        ("!=", Operator::Compare(NotEqual), 4),
        ("<=", Operator::Compare(LessOrEqual), 4),
        (">=", Operator::Compare(GreaterOrEqual), 4),
        ("=", Operator::Compare(Equal), 4),
        ("<", Operator::Compare(Less), 4),
        (">", Operator::Compare(Greater), 4),
        ("+", Operator::Arithmetic(Add), 5),
        ("-", Operator::Arithmetic(Subtract), 5),
        ("*", Operator::Arithmetic(Multiply), 6),
        ("/", Operator::Arithmetic(DivideWhole), 6),
        ("%", Operator::Arithmetic(Remainder), 6),
    ];
    const NEGATIONS: &[&str] = &["!", "~"];

    fn model(&self) -> &Model {
        &self.model
    }

    fn atom(&self, cursor: &mut Cursor) -> Result<Operand, ReadError> {
        if let Some((text, _)) = cursor.quoted()? {
            return Ok(Operand::Term(Term::Text(text)));
        }
        let (word, span) = cursor.take_while(|c| is_word_character(c) || c == '.');
        if word.is_empty() {
            return Err(cursor.expected("a parameter or a value"));
        }
        Ok(match (truth_of(word), Number::parse(word)) {
            (Some(truth), _) => Operand::Truth(truth),
            (_, Some(number)) => Operand::Term(Term::Number(number)),
            _ => Operand::Term(Term::Param(self.param(cursor.source, span)?)),
        })
    }
}
