//! CTWedge models.

use rustc_hash::FxHashSet;
use tcsat_model::Arithmetic::{Add, Divide, Multiply, Remainder, Subtract};
use tcsat_model::Comparison::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
use tcsat_model::{Model, Number, ParamId, Parameter, Rule, RuleKind, Term};

use crate::cursor::{Cursor, escaped_string, is_word_character, without_c_comments};
use crate::infix::{self, Dialect, Operand, Operator, truth_of};
use crate::names::NameIndex;
use crate::quota::{self, Quota};
use crate::source::Span;
use crate::{ReadError, Source};

const LAYOUT: &str =
    "write `Model name`, `Parameters:`, lines such as `p: {a, b}`, and `Constraints:`";

fn words<'a>(source: &'a Source, text: &'a str) -> Cursor<'a> {
    Cursor { open_brackets: 1, minds_case: true, ..Cursor::new(source, text, 0..text.len()) }
}

fn without_comments(source: &Source) -> String {
    without_c_comments(source.text(), string_length)
}

pub fn string_length(_before: &str, string: &str) -> Option<usize> {
    Some(escaped_string(string)?.1)
}

/// Reads a word, which may also hold these characters. A `^` keeps it from being a keyword.
fn word<'a>(cursor: &mut Cursor<'a>, also: &str) -> (&'a str, Span) {
    cursor.eat("^");
    cursor.take_while(|c| is_word_character(c) || also.contains(c))
}

pub fn recognises(source: &Source) -> bool {
    let text = without_comments(source);
    let mut cursor = words(source, &text);
    cursor.eat("Model") && !word(&mut cursor, "").0.is_empty() && cursor.eat("Parameters")
}

pub fn parse(source: &Source) -> Result<Model, ReadError> {
    let text = without_comments(source);
    let mut reader = Reader::default();
    reader.read(&mut words(source, &text)).map_err(|error| error.or_help(LAYOUT))?;
    Ok(reader.model)
}

#[derive(Default)]
struct Reader {
    model: Model,
    params: NameIndex<ParamId>,
    quota: Quota,
}

impl Reader {
    fn read(&mut self, cursor: &mut Cursor) -> Result<(), ReadError> {
        cursor.expect("Model")?;
        word(cursor, "");
        cursor.expect("Parameters")?;
        cursor.expect(":")?;
        while !cursor.at_end() {
            let is_escaped = cursor.sees("^");
            let (name, span) = word(cursor, "");
            if name.is_empty() {
                return Err(cursor.expected("a parameter"));
            }
            cursor.expect(":")?;
            if name == "Constraints" && !is_escaped {
                break;
            }
            let values = domain(cursor)?;
            cursor.eat(";");
            self.quota
                .add_parameter(values.len())
                .map_err(|message| cursor.error(span.clone(), message))?;
            if !self.params.insert(name, ParamId::new(self.model.parameters.len())) {
                let error = cursor.error(span, format!("`{name}` is declared twice"));
                return Err(error.help("rename one"));
            }
            self.model.parameters.push(Parameter::new(name, values));
        }
        while !cursor.at_end() {
            cursor.expect("#")?;
            let start = cursor.mark();
            let expr = infix::constraint(self, cursor)?;
            let span = cursor.since(start);
            cursor.expect("#")?;
            self.quota
                .add_statement(&expr)
                .map_err(|message| cursor.error(span.clone(), message))?;
            let origin = cursor.source.origin(span);
            self.model.rules.push(Rule { kind: RuleKind::Require(expr), origin });
        }
        Ok(())
    }
}

fn integer(cursor: &mut Cursor) -> Result<i64, ReadError> {
    let mut before = cursor.clone();
    let (digits, _) = cursor.take_while(|c| c == '-' || c.is_ascii_digit());
    digits.parse().map_err(|_| before.expected("a whole number"))
}

fn domain(cursor: &mut Cursor) -> Result<Vec<String>, ReadError> {
    let start = cursor.mark();
    if cursor.eat("Boolean") {
        return Ok(vec!["true".to_owned(), "false".to_owned()]);
    }
    if cursor.eat("[") {
        let low = integer(cursor)?;
        cursor.expect("..")?;
        let high = integer(cursor)?;
        cursor.expect("]")?;
        // A parameter that is called `step` may follow.
        let has_step = cursor.clone().eat("step")
            && !cursor.rest()["step".len()..].trim_start().starts_with(':');
        let step = if has_step && cursor.eat("step") { integer(cursor)?.max(1) } else { 1 };
        let failed = |message| cursor.error(cursor.since(start), message);
        if low > high {
            return Err(failed("this range runs backwards".to_owned()));
        }
        let count =
            quota::values_in_parameter(u128::from(high.abs_diff(low) / step.unsigned_abs()) + 1)
                .map_err(failed)?;
        let value = |steps: i128| (i128::from(low) + steps * i128::from(step)).to_string();
        return Ok((0..count as i128).map(value).collect());
    }
    cursor.expect("{")?;
    let mut values = Vec::new();
    let mut seen = FxHashSet::default();
    while values.is_empty() || !cursor.eat("}") {
        let (value, span) = cursor.escaped_string()?.unwrap_or_else(|| {
            let (word, span) = word(cursor, "-.");
            (word.to_owned(), span)
        });
        if span.is_empty() {
            return Err(cursor.expected("a value"));
        }
        if !seen.insert(value.clone()) {
            let error = cursor.error(span, format!("`{value}` is listed twice"));
            return Err(error.help("remove one"));
        }
        values.push(value);
        cursor.eat(",");
    }
    Ok(values)
}

impl Dialect for Reader {
    const OPERATORS: &[(&str, Operator, u8)] = &[
        ("<=>", Operator::Iff, 1),
        ("<->", Operator::Iff, 1),
        ("=>", Operator::Implies, 1),
        ("->", Operator::Implies, 1),
        ("||", Operator::Or, 2),
        ("|", Operator::Or, 2),
        ("or", Operator::Or, 2),
        ("OR", Operator::Or, 2),
        ("&&", Operator::And, 3),
        ("&", Operator::And, 3),
        ("and", Operator::And, 3),
        ("AND", Operator::And, 3),
        ("==", Operator::Compare(Equal), 4),
        ("!=", Operator::Compare(NotEqual), 4),
        ("=", Operator::Compare(Equal), 4),
        ("<=", Operator::Compare(LessOrEqual), 5),
        (">=", Operator::Compare(GreaterOrEqual), 5),
        ("<", Operator::Compare(Less), 5),
        (">", Operator::Compare(Greater), 5),
        ("+", Operator::Arithmetic(Add), 6),
        ("-", Operator::Arithmetic(Subtract), 6),
        ("*", Operator::Arithmetic(Multiply), 7),
        ("/", Operator::Arithmetic(Divide), 7),
        ("%", Operator::Arithmetic(Remainder), 7),
    ];
    const NEGATIONS: &[&str] = &["!", "not", "NOT"];
    const SHORT_CIRCUITS: bool = true;
    const TESTS_UNDECLARED_VALUES: bool = true;

    fn model(&self) -> &Model {
        &self.model
    }

    fn param(&self, name: &str) -> Option<ParamId> {
        self.params.exact(name)
    }

    fn atom(&mut self, cursor: &mut Cursor) -> Result<Operand, ReadError> {
        if let Some((text, _)) = cursor.escaped_string()? {
            return Ok(Operand::Term(Term::Text(text)));
        }
        let is_escaped = cursor.sees("^");
        let (word, _) = word(cursor, ".");
        let is_truth = |_: &bool| !is_escaped && self.params.exact(word).is_none();
        Ok(match (truth_of(word).filter(is_truth), Number::parse(word)) {
            _ if word.is_empty() => return Err(cursor.expected("a parameter or a value")),
            (Some(truth), _) => Operand::Truth(truth),
            (_, Some(number)) => Operand::Term(Term::Number(number)),
            _ => Operand::Word(word.to_owned()),
        })
    }
}
