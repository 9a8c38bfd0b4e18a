//! PICT's constraints, with arithmetic as an extension.

use std::cmp::Ordering;

use tcsat_model::{
    Arithmetic, Comparison, Expr, Model, Number, Origin, ParamId, Parameter, Rule, RuleKind, Term,
    Value,
};

use super::Reader;
use super::wording::{Atom, Meant, Translation, Translator};
use crate::cursor::Cursor;
use crate::infix::{self, Dialect, Operand, Operator};
use crate::source::Span;
use crate::{ReadError, names, order};

const HELP: &str = "a constraint looks like `IF [Size] = \"S\" THEN [Count] <= 2;`";
const COMPARISONS: [(&str, Comparison); 6] = [
    ("<>", Comparison::NotEqual),
    ("<=", Comparison::LessOrEqual),
    (">=", Comparison::GreaterOrEqual),
    ("=", Comparison::Equal),
    ("<", Comparison::Less),
    (">", Comparison::Greater),
];
const SUMS: [(&str, Arithmetic); 2] = [("+", Arithmetic::Add), ("-", Arithmetic::Subtract)];
const PRODUCTS: [(&str, Arithmetic); 3] =
    [("*", Arithmetic::Multiply), ("/", Arithmetic::Divide), ("%", Arithmetic::Remainder)];

/// A value as PICT compares it.
#[derive(Clone, PartialEq, PartialOrd)]
enum Key {
    Number(f64),
    Text(String),
}

/// The number that C's `strtod` makes of the whole text.
pub fn c_number(text: &str) -> Option<f64> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let hexadecimal = unsigned.strip_prefix("0x").or_else(|| unsigned.strip_prefix("0X"));
    let sign = if text.starts_with('-') { -1.0 } else { 1.0 };
    hexadecimal.map_or_else(
        || text.parse().ok(),
        |digits| Some(sign * u64::from_str_radix(digits, 16).ok()? as f64),
    )
}

pub fn is_numeric(parameter: &Parameter) -> bool {
    parameter.values.iter().all(|value| value.invalid || c_number(value.name()).is_some())
}

fn holds(comparison: Comparison, left: &Key, right: &Key) -> bool {
    let is_same_kind = matches!(left, Key::Number(_)) == matches!(right, Key::Number(_));
    let order: Option<Ordering> = left.partial_cmp(right).filter(|_| is_same_kind);
    order.map_or(comparison == Comparison::NotEqual, |order| comparison.accepts(order))
}

impl Reader<'_> {
    pub fn constraints(&mut self, start: usize) -> Result<(), ReadError> {
        let source = self.source;
        let blanked = |line: &str| {
            if line.trim_start().starts_with('#') {
                " ".repeat(line.len())
            } else {
                line.to_owned()
            }
        };
        let text = source.text().split('\n').map(blanked).collect::<Vec<_>>().join("\n");
        let cursor = Cursor { open_brackets: 1, ..Cursor::new(source, &text, start..text.len()) };
        let mut parser = Parser { reader: self, cursor, atoms: Vec::new() };
        let mut constraints = Vec::new();
        while !parser.cursor.at_end() {
            let start = parser.cursor.mark();
            let expr = parser.constraint().map_err(|error| error.or_help(HELP))?;
            let span = parser.cursor.since(start);
            let spent = parser.reader.quota.add_statement(&expr);
            spent.map_err(|message| source.error(span.clone(), message))?;
            constraints.push((expr, span, std::mem::take(&mut parser.atoms)));
        }

        let mut translator = Translator::new(&self.read.model);
        let rule = |(expr, span, atoms): (Expr, Span, Vec<Atom>)| {
            let Translation { wording, is_approximate } =
                translator.constraint(&text, span.clone(), &atoms);
            let origin = Origin { wording: Some(wording), is_approximate, ..source.origin(span) };
            Rule { kind: RuleKind::Require(expr), origin }
        };
        let rules = constraints.into_iter().map(rule).collect();
        self.read.model.rules = rules;
        Ok(())
    }

    /// The key of each of the parameter's values.
    fn keys(&self, param: ParamId) -> Vec<Key> {
        let parameter = self.read.model.parameter(param);
        let is_numeric = is_numeric(parameter);
        let key = |value: &Value| {
            c_number(value.name())
                .filter(|_| is_numeric)
                .map_or_else(|| Key::Text(self.folded(value.name())), Key::Number)
        };
        parameter.values.iter().map(key).collect()
    }
}

/// A test for today's values, and what it means for any.
type Reading = (Expr, Meant);

fn negated((today, meant): Reading) -> Reading {
    (!today, Meant::Not(Box::new(meant)))
}

impl Key {
    /// The key as a constant of the model language. A number that is no plain decimal has none.
    fn term(&self) -> Option<Term> {
        match self {
            Self::Number(number) => Number::parse(&number.to_string()).map(Term::Number),
            Self::Text(text) => Some(Term::Text(text.clone())),
        }
    }
}

struct Parser<'r, 'a, 't> {
    reader: &'r mut Reader<'a>,
    cursor: Cursor<'t>,
    /// The tests of the constraint that is being read.
    atoms: Vec<Atom>,
}

impl Dialect for Parser<'_, '_, '_> {
    const OPERATORS: &'static [(&'static str, Operator, u8)] =
        &[("OR", Operator::Or, 1), ("AND", Operator::And, 2)];
    const NEGATIONS: &'static [&'static str] = &["NOT"];

    fn model(&self) -> &Model {
        &self.reader.read.model
    }

    /// PICT needs no space after a keyword.
    fn eat(cursor: &mut Cursor, word: &str) -> bool {
        let is_there =
            cursor.rest().get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
        if is_there {
            cursor.at += word.len();
        }
        is_there
    }

    fn takes(&mut self, cursor: &mut Cursor) -> bool {
        self.cursor.at = cursor.at;
        !cursor.sees("(") || self.opens_a_number()
    }

    fn atom(&mut self, cursor: &mut Cursor) -> Result<Operand, ReadError> {
        self.cursor.at = cursor.at;
        let start = self.cursor.mark();
        let (test, meant) = self.test()?;
        self.atoms.push(Atom { span: self.cursor.since(start), meant, today: test.clone() });
        cursor.at = self.cursor.at;
        Ok(Operand::Statement(test))
    }
}

impl Parser<'_, '_, '_> {
    fn parameter(&self, param: ParamId) -> &Parameter {
        self.reader.read.model.parameter(param)
    }

    fn eat_word(&mut self, word: &str) -> bool {
        Self::eat(&mut self.cursor, word)
    }

    fn constraint(&mut self) -> Result<Expr, ReadError> {
        let expr = if self.eat_word("IF") {
            let condition = self.disjunction()?;
            if !self.eat_word("THEN") {
                return Err(self.cursor.expected("`THEN`"));
            }
            let then = self.disjunction()?;
            if self.eat_word("ELSE") {
                condition.if_else(then, self.disjunction()?)
            } else {
                condition.implies(then)
            }
        } else {
            self.disjunction()?
        };
        self.cursor.expect(";")?;
        Ok(expr)
    }

    fn disjunction(&mut self) -> Result<Expr, ReadError> {
        let mut cursor = self.cursor.clone();
        let expr = infix::constraint(self, &mut cursor)?;
        self.cursor.at = cursor.at;
        Ok(expr)
    }

    fn test(&mut self) -> Result<Reading, ReadError> {
        if self.opens_a_number() {
            self.arithmetic_comparison()
        } else if self.eat_word("IsNegative") {
            self.is_negative()
        } else if self.eat_word("IsPositive") {
            self.is_negative().map(negated)
        } else {
            self.term()
        }
    }

    /// Whether a bracket follows that holds a number, not a statement.
    fn opens_a_number(&mut self) -> bool {
        self.look_ahead(|parser| parser.cursor.sees("(") && parser.operand().is_ok())
    }

    fn arithmetic_comparison(&mut self) -> Result<Reading, ReadError> {
        let left = self.sum()?;
        let comparison = self.comparison()?;
        let test = Expr::compare(left, comparison, self.sum()?);
        Ok((test.clone(), Meant::Statement(test)))
    }

    /// Reads `(Name)`, or `()` for any input.
    fn is_negative(&mut self) -> Result<Reading, ReadError> {
        self.cursor.expect("(")?;
        // As in PICT, blanks before the bracket are part of the name.
        let start = self.cursor.take_while(|c| c != ')' && c != '\n').1.start;
        let name = &self.cursor.text[start..self.cursor.at];
        let span = start..self.cursor.at;
        self.cursor.expect(")")?;
        let read = &self.reader.read;
        let params: Vec<ParamId> = match name {
            "" => read.model.param_ids().filter(|param| !read.results.contains(param)).collect(),
            name => vec![self.reader.param(name, span)?],
        };
        let test = |&param: &ParamId| {
            let negatives = self.parameter(param).values_where(|value| value.invalid);
            (!negatives.is_empty()).then_some(Expr::Is(param, negatives))
        };
        Ok((Expr::Any(params.iter().filter_map(test).collect()), Meant::Negative(params)))
    }

    /// Reads text up to `closer`, with the escapes `\\`, `\"` and `\]`.
    fn delimited(&mut self, closer: char) -> Result<(String, Span), ReadError> {
        let start = self.cursor.mark();
        let mut text = String::new();
        let mut characters = self.cursor.rest().char_indices().skip(1);
        while let Some((offset, character)) = characters.next() {
            match character {
                _ if character == closer => {
                    self.cursor.at += offset + 1;
                    return Ok((text, start..self.cursor.at));
                }
                '\\' => match characters.next() {
                    Some((_, escaped @ ('\\' | '"' | ']'))) => text.push(escaped),
                    _ => {
                        let error =
                            self.cursor.error(start + offset..start + offset + 1, "unknown escape");
                        return Err(error.help("write a backslash as `\\\\`"));
                    }
                },
                '\n' => {}
                _ => text.push(character),
            }
        }
        let error = self.cursor.error(start..start + 1, "this is never closed");
        Err(error.help(format!("add a `{closer}`")))
    }

    fn param(&mut self) -> Result<ParamId, ReadError> {
        if !self.cursor.sees("[") {
            return Err(self.cursor.expected("a parameter in square brackets"));
        }
        let (name, span) = self.delimited(']')?;
        self.reader.param(&name, span)
    }

    fn number_text(&mut self) -> (String, Span) {
        let mut previous = ' ';
        let rest = self.cursor.rest();
        let is_hexadecimal = rest
            .trim_start_matches(['-', '+'])
            .get(..2)
            .is_some_and(|start| start.eq_ignore_ascii_case("0x"));
        let is_exponent = |offset: usize| {
            rest[offset + 1..]
                .trim_start_matches(['-', '+'])
                .starts_with(|c: char| c.is_ascii_digit())
        };
        let mut offset = 0;
        let (text, span) = self.cursor.take_while(|c| {
            let fits = match c {
                '-' | '+' => " eE".contains(previous),
                'e' | 'E' if !is_hexadecimal => is_exponent(offset),
                _ => {
                    c.is_ascii_digit()
                        || c == '.'
                        || (is_hexadecimal && (c.is_ascii_hexdigit() || "xX".contains(c)))
                }
            };
            previous = c;
            offset += c.len_utf8();
            fits
        });
        (text.to_owned(), span)
    }

    /// A literal of the parameter's type.
    fn literal(&mut self, param: ParamId) -> Result<(Key, Span), ReadError> {
        let mut before = self.cursor.clone();
        let (key, span) = if self.cursor.sees("\"") {
            let (text, span) = self.delimited('"')?;
            (Key::Text(self.reader.folded(&text)), span)
        } else {
            let (text, span) = self.number_text();
            let missing = || before.expected("a number, or text in double quotes");
            (Key::Number(c_number(&text).ok_or_else(missing)?), span)
        };
        self.same_type(param, matches!(key, Key::Number(_)), &span)?;
        Ok((key, span))
    }

    fn same_type(&self, param: ParamId, is_number: bool, span: &Span) -> Result<(), ReadError> {
        let parameter = self.parameter(param);
        if is_numeric(parameter) == is_number {
            return Ok(());
        }
        let (kind, help) = if is_number {
            ("text", "compare it with text in double quotes")
        } else {
            ("numbers", "compare it with a number")
        };
        let message = format!("`{}` holds {kind}, and this does not match", parameter.name);
        Err(self.cursor.error(span.clone(), message).help(help))
    }

    fn values_where(&self, param: ParamId, test: impl Fn(&Key) -> bool) -> Expr {
        let keys = self.reader.keys(param);
        let values = self.parameter(param).value_ids().filter(|value| test(&keys[value.index()]));
        Expr::Is(param, values.collect())
    }

    /// PICT lets a literal that is no value match nothing.
    fn warn_if_unknown(&mut self, param: ParamId, key: &Key, span: &Span) {
        if !self.reader.keys(param).contains(key) {
            let typed = &self.cursor.text[span.clone()];
            let parameter = self.parameter(param);
            let line = self.cursor.source.line_of(span.start);
            let help = names::help_with_value(typed.trim_matches('"'), parameter);
            let warning = format!(
                "line {line}: `{}` has no value {typed}, so nothing equals it; {help}",
                parameter.name
            );
            self.reader.read.warnings.push(warning);
        }
    }

    fn term(&mut self) -> Result<Reading, ReadError> {
        let whole = self.cursor.clone();
        let param = self.param()?;
        let is_negated = self.eat_word("NOT");
        let reading = if self.eat_word("IN") {
            self.cursor.expect("{")?;
            let mut members = Vec::new();
            while members.is_empty() || self.cursor.eat(",") {
                let (key, span) = self.literal(param)?;
                self.warn_if_unknown(param, &key, &span);
                members.push(key);
            }
            self.cursor.expect("}")?;
            let today = self.values_where(param, |key| members.contains(key));
            (today, self.membership(param, &members))
        } else if self.eat_word("LIKE") {
            self.same_type(param, false, &self.cursor.since(whole.at))?;
            let pattern = self.look_ahead(|parser| {
                parser.cursor.sees("\"").then(|| parser.delimited('"').ok())?
            });
            let meant =
                pattern.map_or(Meant::Unsayable, |(pattern, _)| Meant::Like(param, pattern));
            let is_like = |text: &Key, pattern: &Key| match (text, pattern) {
                (Key::Text(text), Key::Text(pattern)) => names::is_like(text, pattern),
                _ => false,
            };
            (self.relation(param, false, is_like)?, meant)
        } else if is_negated {
            return Err(self.cursor.expected("`IN` or `LIKE`"));
        } else if self.has_arithmetic() {
            self.cursor = whole;
            self.arithmetic_comparison()?
        } else {
            let comparison = self.comparison()?;
            self.warn_of_doubtful_order(param, comparison);
            let meant = self.look_ahead(|parser| parser.meant_comparison(param, comparison));
            let test = |left: &Key, right: &Key| holds(comparison, left, right);
            let today = self.relation(param, !comparison.needs_order(), test)?;
            (today, meant.unwrap_or(Meant::Unsayable))
        };
        Ok(if is_negated { negated(reading) } else { reading })
    }

    fn look_ahead<T>(&mut self, look: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.cursor.clone();
        let seen = look(self);
        self.cursor = before;
        seen
    }

    /// What it means to compare the parameter with the literal or the parameter that follows.
    fn meant_comparison(&mut self, param: ParamId, comparison: Comparison) -> Option<Meant> {
        let right = if self.cursor.sees("[") {
            Term::Param(self.param().ok()?)
        } else {
            let (key, span) = self.literal(param).ok()?;
            match (comparison, &key) {
                (Comparison::Equal, _) => return Some(self.membership(param, &[key])),
                (Comparison::NotEqual, _) => {
                    return Some(Meant::Not(Box::new(self.membership(param, &[key]))));
                }
                (_, Key::Text(_)) => {
                    Term::Text(self.cursor.text[span].trim_matches('"').to_owned())
                }
                (_, Key::Number(_)) => key.term()?,
            }
        };
        Some(Meant::Statement(Expr::compare(Term::Param(param), comparison, right)))
    }

    /// A number that is no value today can still be compared with. A text cannot.
    fn membership(&self, param: ParamId, members: &[Key]) -> Meant {
        let keys = self.reader.keys(param);
        let mut ways = Vec::new();
        if members.iter().any(|member| keys.contains(member)) {
            ways.push(self.values_where(param, |key| members.contains(key)));
        }
        for absent in members.iter().filter(|member| !keys.contains(member)) {
            let Some(number @ Term::Number(_)) = absent.term() else { return Meant::Unsayable };
            ways.push(Expr::compare(Term::Param(param), Comparison::Equal, number));
        }
        Meant::Statement(Expr::Any(ways))
    }

    /// Warns where the parameter and what follows would be ordered otherwise than people mean.
    fn warn_of_doubtful_order(&mut self, param: ParamId, comparison: Comparison) {
        if !comparison.needs_order() {
            return;
        }
        let right = self.look_ahead(|parser| match parser.param() {
            Ok(other) => parser.folded_values(other),
            Err(_) if parser.cursor.sees("\"") => {
                parser.delimited('"').iter().map(|(text, _)| parser.reader.folded(text)).collect()
            }
            Err(_) => vec![parser.number_text().0],
        });
        let sides = [self.folded_values(param), right];
        let [left, right] =
            sides.each_ref().map(|side| side.iter().map(String::as_str).collect::<Vec<_>>());
        if let Some(doubt) = order::doubt(&left, comparison, &right) {
            let line = self.cursor.source.line_of(self.cursor.at);
            self.reader.read.warnings.push(format!(
                "line {line}: {doubt}; that is PICT's meaning too, so list the values that you \
                 mean with `IN`"
            ));
        }
    }

    fn folded_values(&self, param: ParamId) -> Vec<String> {
        let texts = order::texts(self.parameter(param));
        texts.into_iter().map(|text| self.reader.folded(text)).collect()
    }

    fn comparison(&mut self) -> Result<Comparison, ReadError> {
        let found = COMPARISONS.iter().find(|(symbol, _)| self.cursor.eat(symbol));
        found.map(|&(_, comparison)| comparison).ok_or_else(|| self.cursor.expected("a comparison"))
    }

    /// Reads the literal or the parameter that follows, and lists the values that pass the test
    /// beside it.
    fn relation(
        &mut self,
        param: ParamId,
        expects_value: bool,
        test: impl Fn(&Key, &Key) -> bool,
    ) -> Result<Expr, ReadError> {
        let start = self.cursor.mark();
        if !self.cursor.sees("[") {
            let (literal, span) = self.literal(param)?;
            if expects_value {
                self.warn_if_unknown(param, &literal, &span);
            }
            return Ok(self.values_where(param, |key| test(key, &literal)));
        }
        let other = self.param()?;
        let span = self.cursor.since(start);
        if other == param {
            let error = self.cursor.error(span, "a parameter is compared with itself");
            return Err(error.help("name another one"));
        }
        self.same_type(param, is_numeric(self.parameter(other)), &span)?;
        let pairs = self.parameter(param).values.len() * self.parameter(other).values.len();
        self.reader
            .quota
            .add_nodes(pairs / 4)
            .map_err(|message| self.cursor.error(span, message))?;
        let left_keys = self.reader.keys(param);
        let partners = |key: &Key| {
            let values = self.parameter(param).value_ids();
            Expr::Is(param, values.filter(|value| test(&left_keys[value.index()], key)).collect())
        };
        let cases = self.parameter(other).value_ids().zip(self.reader.keys(other));
        Ok(Expr::All(
            cases.map(|(value, key)| Expr::is(other, value).implies(partners(&key))).collect(),
        ))
    }

    /// Whether an arithmetic operator follows the first parameter, or the first operand after the
    /// comparison.
    fn has_arithmetic(&mut self) -> bool {
        let before = self.cursor.clone();
        if self.comparison().is_ok() {
            if self.cursor.sees("[") { drop(self.delimited(']')) } else { drop(self.number_text()) }
        }
        let found = SUMS.iter().chain(&PRODUCTS).any(|(symbol, _)| self.cursor.sees(symbol))
            || self.cursor.sees("(");
        self.cursor = before;
        found
    }

    fn sum(&mut self) -> Result<Term, ReadError> {
        self.chain(&SUMS, |parser| parser.chain(&PRODUCTS, Self::operand))
    }

    fn chain(
        &mut self,
        operators: &[(&str, Arithmetic)],
        part: fn(&mut Self) -> Result<Term, ReadError>,
    ) -> Result<Term, ReadError> {
        let mut term = part(self)?;
        while let Some(&(_, operator)) =
            operators.iter().find(|(symbol, _)| self.cursor.eat(symbol))
        {
            term = term.then(operator, part(self)?);
        }
        Ok(term)
    }

    fn operand(&mut self) -> Result<Term, ReadError> {
        let mut before = self.cursor.clone();
        if self.cursor.eat("(") {
            self.cursor.descend()?;
            let inner = self.sum()?;
            self.cursor.nesting -= 1;
            return self.cursor.expect(")").map(|()| inner);
        }
        if !self.cursor.sees("[") {
            return Number::parse(&self.number_text().0)
                .map(Term::Number)
                .ok_or_else(|| before.expected("a decimal number or a parameter"));
        }
        let param = self.param()?;
        let values = &self.parameter(param).values;
        if values.iter().any(|value| !value.invalid && value.number().is_none()) {
            let span = self.cursor.since(before.at);
            return Err(self.cursor.error(span, "arithmetic needs plain decimal values"));
        }
        Ok(Term::Param(param))
    }
}
