//! ACTS models, as text and as XML.

mod xml;

use rustc_hash::FxHashSet;
use tcsat_model::Arithmetic::{Add, DivideWhole, Multiply, Remainder, Subtract};
use tcsat_model::Comparison::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
use tcsat_model::{Group, Model, Number, Origin, ParamId, Parameter, Rule, RuleKind, Term, Value};

pub use self::xml::parse as parse_xml;
use crate::cursor::{Cursor, is_word_character};
use crate::infix::{self, Dialect, Operand, Operator, truth_of};
use crate::names::{self, NameIndex};
use crate::quota::{self, Quota};
use crate::source::{Span, one_line};
use crate::suite::SuiteFile;
use crate::table::Record;
use crate::{ReadError, Source};

const SECTIONS: [&str; 5] = ["[System]", "[Parameter]", "[Relation]", "[Constraint]", "[Test Set]"];

pub fn recognises(source: &Source) -> bool {
    source.lines().any(|(line, _)| SECTIONS[..2].iter().any(|name| line.eq_ignore_ascii_case(name)))
}

pub fn parse(
    source: &Source,
    tests: &mut Option<SuiteFile>,
    warnings: &mut Vec<String>,
) -> Result<Model, ReadError> {
    let [_, parameters, relations, constraints, test_set] = sections(source)?;
    for line in &parameters {
        if let Some(at) = line.find(" -- ") {
            warnings.push(format!(
                "line {}: `{}` is part of a value; in ACTS, a comment needs a line of its own",
                source.line_of(source.span_of(line).start),
                line[at..].trim()
            ));
        }
    }
    let mut reader = Reader::default();
    for line in parameters {
        reader.parameter(source, line)?;
    }
    for line in relations {
        reader.relation(source, line)?;
    }
    for line in constraints {
        reader.constraint(source, line, source.span_of(line))?;
    }
    let row = |line: &str| {
        let cells = line.split(',').map(|cell| cell.trim().to_owned());
        Record::new(source.line_of(source.span_of(line).start), cells.collect())
    };
    *tests = reader.test_set(source, test_set.into_iter().map(row).collect())?;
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
    quota: Quota,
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
        let (valid, invalid) = list.split_once(';').unwrap_or((list, ""));
        let items = [(valid, false), (invalid, true)].into_iter().flat_map(|(list, invalid)| {
            list.split(',')
                .map(str::trim)
                .filter(|item| !item.is_empty())
                .map(move |item| (item, invalid, source.span_of(item)))
        });
        self.add_parameter(source, name, kind, items.collect(), source.span_of(line))
    }

    /// Each item is a value or a range, with whether it is invalid.
    fn add_parameter(
        &mut self,
        source: &Source,
        name: &str,
        kind: &str,
        items: Vec<(&str, bool, Span)>,
        span: Span,
    ) -> Result<(), ReadError> {
        let failed = |message| source.error(span.clone(), message);
        let fits: fn(&str) -> bool = match kind.to_lowercase().as_str() {
            "int" => |text| Number::parse(text).and_then(Number::as_integer).is_some(),
            "boolean" | "bool" => |text| truth_of(text).is_some(),
            "enum" => |_| true,
            _ => {
                return Err(failed(format!("`{kind}` is not a type"))
                    .help("choose from `int`, `enum` and `boolean`"));
            }
        };
        let mut values = Vec::new();
        let mut seen = FxHashSet::default();
        for (item, invalid, span) in items {
            let failed = |message| source.error(span.clone(), message);
            for text in item_values(item).map_err(failed)? {
                if !invalid && !fits(&text) {
                    return Err(failed(format!("`{text}` is not of type `{kind}`"))
                        .help("declare the parameter as `enum`"));
                }
                if !seen.insert(text.clone()) {
                    return Err(failed(format!("`{text}` is listed twice")).help("remove one"));
                }
                values.push(Value::new(text).invalid_if(invalid));
            }
            quota::values_in_parameter(values.len() as u128).map_err(failed)?;
        }
        if values.is_empty() {
            return Err(failed(format!("`{name}` has no values")).help("list some"));
        }
        self.quota.add_parameter(values.len()).map_err(failed)?;
        if !self.params.insert(name, ParamId::new(self.model.parameters.len())) {
            return Err(failed(format!("`{name}` is declared twice")).help("rename one"));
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
        let failed =
            |message| source.error_at(line, message).help("write it as `R1 : (p, q, r, 3)`");
        let (names, strength) = parts.ok_or_else(|| failed("expected a relation".to_owned()))?;
        let members = names
            .split(',')
            .map(str::trim)
            .map(|name| self.param(source, name, source.span_of(name)));
        self.add_relation(members.collect::<Result<_, _>>()?, strength).map_err(failed)
    }

    fn add_relation(
        &mut self,
        mut parameters: Vec<ParamId>,
        strength: usize,
    ) -> Result<(), String> {
        parameters.sort_unstable();
        parameters.dedup();
        if !(1..=parameters.len()).contains(&strength) {
            return Err(format!(
                "the strength of this relation must be from 1 to {}",
                parameters.len()
            ));
        }
        self.model.cover.groups.push(Group { strength, parameters, only_adds: true });
        Ok(())
    }

    /// In XML the text has had its entities replaced, so errors underline all of `span`.
    fn constraint(&mut self, source: &Source, text: &str, span: Span) -> Result<(), ReadError> {
        let copy = (source.text()[span.clone()] != *text)
            .then(|| Source::new(source.name(), &one_line(text)));
        let mut cursor = match &copy {
            Some(copy) => Cursor::new(copy, copy.text(), 0..copy.text().len()),
            None => Cursor::new(source, source.text(), span.clone()),
        };
        let expr = infix::constraint(self, &mut cursor).and_then(|expr| {
            if cursor.at_end() {
                Ok(expr)
            } else {
                Err(cursor.expected("an operator").help("ACTS joins with `&&`, `||` and `=>`"))
            }
        });
        let placed = |error| if copy.is_some() { source.place(error, span.clone()) } else { error };
        let expr = expr.map_err(placed)?;
        self.quota.add_statement(&expr).map_err(|message| source.error(span.clone(), message))?;
        let origin = Origin { text: one_line(text), ..source.unquoted_origin(span) };
        self.model.rules.push(Rule { kind: RuleKind::Require(expr), origin });
        Ok(())
    }

    /// Reads the tests. Their cells are in the order of the parameters, unless the first row is a
    /// header.
    fn test_set(
        &self,
        source: &Source,
        mut rows: Vec<Record>,
    ) -> Result<Option<SuiteFile>, ReadError> {
        let Some(first) = rows.first() else { return Ok(None) };
        let header = if first.cells.iter().all(|cell| self.params.exact(cell).is_some()) {
            rows.remove(0)
        } else {
            let names = self.model.parameters.iter().map(|parameter| parameter.name.clone());
            Record::new(first.line, names.collect())
        };

        SuiteFile::from_rows(source, &self.model, header, rows).map(Some)
    }

    fn param(&self, source: &Source, name: &str, span: Span) -> Result<ParamId, ReadError> {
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
            quota::values_in_parameter(u128::from(high.abs_diff(low)) + 1)?;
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

    fn param(&self, name: &str) -> Option<ParamId> {
        self.params.exact(name)
    }

    fn atom(&mut self, cursor: &mut Cursor) -> Result<Operand, ReadError> {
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
            _ => Operand::Term(Term::Param(self.param(cursor.source, word, span)?)),
        })
    }
}
