//! Statements, by recursive descent. Arithmetic and logic share brackets, so each level returns
//! an operand and the level above says which kind it needs.

use tcsat_model::{
    Arithmetic, Comparison, Expr, Number, OutputId, ParamId, Term, Unit, ValueId, limits,
};

use super::recovery;
use super::scope::{AliasState, Meaning, Scope};
use crate::cursor::{Cursor, is_word_character};
use crate::source::Span;
use crate::{ReadError, tree};

const COMPARISONS: [(&str, Comparison); 6] = [
    ("!=", Comparison::NotEqual),
    ("<=", Comparison::LessOrEqual),
    (">=", Comparison::GreaterOrEqual),
    ("=", Comparison::Equal),
    ("<", Comparison::Less),
    (">", Comparison::Greater),
];
const SUMS: [(&str, Arithmetic); 2] = [("+", Arithmetic::Add), ("-", Arithmetic::Subtract)];
const PRODUCTS: [(&str, Arithmetic); 3] =
    [("*", Arithmetic::Multiply), ("/", Arithmetic::Divide), ("%", Arithmetic::Remainder)];

/// Operators of other languages, each with ours.
const FOREIGN_OPERATORS: [(&str, &str); 7] = [
    ("<=>", "<->"),
    ("==", "="),
    ("<>", "!="),
    ("&", "and"),
    ("|", "or"),
    ("→", "->"),
    ("↔", "<->"),
];

pub enum Kind {
    Statement(Expr),
    Term(Term),
    /// A value, a name or plain text, depending on what it is compared with.
    Quoted(String),
    Output(OutputId),
}

pub struct Operand {
    pub kind: Kind,
    pub span: Span,
}

pub struct Parser<'p, 'a, 'm> {
    pub cursor: Cursor<'a>,
    pub scope: &'p mut Scope<'m>,
    /// Of the structure copy whose rules are being read.
    pub prefix: &'p str,
}

type Parsed = Result<Operand, ReadError>;

impl<'p, 'a, 'm> Parser<'p, 'a, 'm> {
    pub fn new(cursor: Cursor<'a>, scope: &'p mut Scope<'m>, prefix: &'p str) -> Self {
        Self { cursor, scope, prefix }
    }

    /// Gives `read` each line of the section, with its start. One that fails is noted and passed over.
    pub fn each_line(
        &mut self,
        kind: tree::Kind,
        mut read: impl FnMut(&mut Self, usize) -> Result<(), ReadError>,
    ) {
        while self.next_line() && !self.scope.faults.is_full() && !self.scope.quota.is_spent() {
            let start = self.cursor.at;
            self.scope.is_worked_out.set(false);
            if let Err(error) = read(self, start) {
                self.scope.faults.add(error);
                recovery::past_statement(&mut self.cursor, start);
            }
            self.scope.mark(kind, self.cursor.since(start));
        }
    }

    /// Moves to the next line that holds something. False at the end of the section.
    pub fn next_line(&mut self) -> bool {
        self.cursor.skip_line_breaks();
        !self.cursor.at_end()
    }

    /// For an error in a line that was to declare a name.
    pub fn leave_unread(&mut self, start: usize) {
        self.scope.faults.add_unread(self.cursor.text[start..].lines().next().unwrap_or_default());
    }

    /// A statement, or `never` and a statement.
    pub fn requirement(&mut self) -> Result<Expr, ReadError> {
        if self.eat_keyword("never") { Ok(!self.statement()?) } else { self.statement() }
    }

    pub fn statement(&mut self) -> Result<Expr, ReadError> {
        let operand = self.conditional()?;
        self.as_statement(operand)
    }

    /// A statement that stops before `then`.
    pub fn condition(&mut self) -> Result<Expr, ReadError> {
        let operand = self.arrow()?;
        let condition = self.as_statement(operand)?;
        if !self.eat_continuation("then") {
            return Err(self.cursor.expected("`then`").help("write `if … then …`"));
        }
        Ok(condition)
    }

    pub fn end_of_rule(&mut self) -> Result<(), ReadError> {
        if self.cursor.at_line_end() {
            return Ok(());
        }
        let help = if self.cursor.sees("#") {
            "a comment needs a space on both sides of its `#`"
        } else {
            "join statements with `and`, `or`, `->` or `<->`, and give each rule its own line"
        };
        Err(self.cursor.expected("the end of the rule").help(help))
    }

    /// Counts a finished statement against the model's limits.
    pub fn spend(&mut self, expr: &Expr, span: &Span) -> Result<(), ReadError> {
        self.scope
            .quota
            .add_statement(expr)
            .map_err(|message| self.cursor.error(span.clone(), message))
    }

    /// A keyword where a name could stand too. Declared names come first.
    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        if !self.cursor.sees(keyword) {
            return false;
        }
        let rest = self.cursor.rest();
        let is_name = self.scope.longest_match(self.prefix, rest).is_some_and(|found| {
            found.length > keyword.len()
                || rest[found.length..].trim_start().starts_with(['[', '=', '!', '<', '>'])
        });
        !is_name && self.cursor.eat(keyword)
    }

    /// `then` or `else`, which may also begin the next line.
    fn eat_continuation(&mut self, keyword: &str) -> bool {
        if self.cursor.eat(keyword) {
            return true;
        }
        let before = self.cursor.at;
        self.cursor.skip_line_breaks();
        let found = self.eat_keyword(keyword);
        if !found {
            self.cursor.at = before;
        }
        found
    }

    fn operand(&self, kind: Kind, start: usize) -> Operand {
        Operand { kind, span: self.cursor.since(start) }
    }

    fn begin(&mut self) -> usize {
        self.cursor.skip_line_breaks();
        self.cursor.at
    }

    fn conditional(&mut self) -> Parsed {
        let start = self.begin();
        if !self.eat_keyword("if") {
            return self.arrow();
        }
        self.cursor.descend()?;
        let condition = self.condition()?;
        self.begin();
        let consequence = self.requirement()?;
        let expr = if self.eat_continuation("else") {
            self.begin();
            self.spend(&condition, &self.cursor.since(start))?;
            condition.if_else(consequence, self.requirement()?)
        } else {
            condition.implies(consequence)
        };
        self.cursor.nesting -= 1;
        Ok(self.operand(Kind::Statement(expr), start))
    }

    fn arrow(&mut self) -> Parsed {
        let start = self.begin();
        let left = self.disjunction()?;
        let join = match () {
            () if self.cursor.eat("<->") => Expr::iff,
            () if self.cursor.eat("->") || self.cursor.eat("=>") => Expr::implies,
            () => return Ok(left),
        };
        let left = self.as_statement(left)?;
        let right = self.disjunction()?;
        let expr = join(left, self.as_statement(right)?);
        if ["->", "=>", "<->"].iter().any(|arrow| self.cursor.sees(arrow)) {
            let arrow = self.cursor.take_while(|c| "<-=>".contains(c)).1;
            let error = self.cursor.error(arrow, "a chain of arrows needs brackets");
            return Err(error.help("write `A -> (B -> C)` or `(A -> B) -> C`, or two rules"));
        }
        Ok(self.operand(Kind::Statement(expr), start))
    }

    fn disjunction(&mut self) -> Parsed {
        self.joined("or", Expr::Any, Self::conjunction)
    }

    fn conjunction(&mut self) -> Parsed {
        self.joined("and", Expr::All, Self::negation)
    }

    fn joined(
        &mut self,
        keyword: &str,
        join: fn(Vec<Expr>) -> Expr,
        part: fn(&mut Self) -> Parsed,
    ) -> Parsed {
        let start = self.begin();
        let first = part(self)?;
        if !self.cursor.sees(keyword) {
            return Ok(first);
        }
        let mut parts = vec![self.as_statement(first)?];
        while self.cursor.eat(keyword) {
            let next = part(self)?;
            parts.push(self.as_statement(next)?);
        }
        Ok(self.operand(Kind::Statement(join(parts)), start))
    }

    fn negation(&mut self) -> Parsed {
        let start = self.begin();
        if !self.eat_keyword("not") {
            return self.comparison();
        }
        self.cursor.descend()?;
        let inner = self.negation()?;
        self.cursor.nesting -= 1;
        let negated = !self.as_statement(inner)?;
        Ok(self.operand(Kind::Statement(negated), start))
    }

    fn comparison(&mut self) -> Parsed {
        let start = self.begin();
        let left = match self.value_on_the_left()? {
            Some(value) => value,
            None => self.sum()?,
        };
        if self.cursor.eat("like") {
            let expr = self.like(left)?;
            return Ok(self.operand(Kind::Statement(expr), start));
        }
        let Some(comparison) = self.eat_operator(&COMPARISONS)? else { return Ok(left) };
        let right = match self.value_on_the_right(&left)? {
            Some(value) => value,
            None => self.sum()?,
        };
        let expr = self.compare(left, comparison, right)?;
        let span = self.cursor.since(start);
        if self.eat_operator(&COMPARISONS)?.is_some() {
            let error =
                self.cursor.error(self.cursor.since(start), "comparisons cannot be chained");
            return Err(error.help("join them with `and`: `1 <= X and X <= 5`"));
        }
        Ok(Operand { kind: Kind::Statement(expr), span })
    }

    fn eat_operator<T: Copy>(&mut self, operators: &[(&str, T)]) -> Result<Option<T>, ReadError> {
        if let Some((theirs, ours)) =
            FOREIGN_OPERATORS.iter().find(|(symbol, _)| self.cursor.sees(symbol))
        {
            let span = self.cursor.take_while(|c| theirs.contains(c)).1;
            return Err(self
                .cursor
                .error(span, "unknown operator")
                .help(format!("write `{ours}`")));
        }
        if ["<->", "->", "=>", ">>"].iter().any(|arrow| self.cursor.sees(arrow)) {
            return Ok(None);
        }
        Ok(operators
            .iter()
            .find(|(symbol, _)| self.cursor.eat(symbol))
            .map(|&(_, operator)| operator))
    }

    pub fn sum(&mut self) -> Parsed {
        self.arithmetic(&SUMS, Self::product)
    }

    fn product(&mut self) -> Parsed {
        self.arithmetic(&PRODUCTS, Self::primary)
    }

    fn arithmetic(
        &mut self,
        operators: &[(&str, Arithmetic)],
        part: fn(&mut Self) -> Parsed,
    ) -> Parsed {
        let start = self.begin();
        let (mut left, mut is_date) = (part(self)?, None);
        while let Some(operator) = self.eat_operator(operators)? {
            let first = self.as_number(left)?;
            let next = part(self)?;
            let second = self.as_number(next)?;
            let sides = [
                is_date.unwrap_or_else(|| self.unit_of(&first) == Unit::Day),
                self.unit_of(&second) == Unit::Day,
            ];
            is_date = Some(self.check_arithmetic(sides, operator, self.cursor.since(start))?);
            left = self.operand(Kind::Term(first.then(operator, second)), start);
        }
        if let (Kind::Term(term), Some(_)) = (&left.kind, is_date) {
            self.scope.magnitudes.of(term).map_err(|limit| self.too_long(&left.span, limit))?;
        }
        Ok(left)
    }

    fn primary(&mut self) -> Parsed {
        let start = self.begin();
        self.cursor.descend()?;
        let kind = self.primary_kind()?;
        self.cursor.nesting -= 1;
        Ok(self.operand(kind, start))
    }

    fn primary_kind(&mut self) -> Result<Kind, ReadError> {
        let start = self.cursor.mark();
        if let Some((text, span)) = self.cursor.quoted()? {
            if !self.cursor.sees("[") {
                return Ok(Kind::Quoted(text));
            }
            let meaning = self.quoted_name(&text, &span)?;
            return self.named(meaning, span);
        }
        let rest = self.cursor.rest();
        let number = leading_number(rest);
        let name = self.scope.longest_match(self.prefix, rest).filter(|found| {
            let after = rest[found.length..].trim_start();
            let is_call = after.starts_with('(')
                && ["count", "skipped", "distinct", "invalid"]
                    .iter()
                    .any(|f| rest[..found.length].eq_ignore_ascii_case(f));
            !is_call && (found.length > number.len() || after.starts_with('['))
        });
        if name.is_some() {
            let (meaning, span) = self.name()?;
            return self.named(meaning, span);
        }
        if let Some(date) = self.date()? {
            return Ok(Kind::Term(date));
        }
        if !number.is_empty() {
            self.cursor.at += number.len();
            self.note_places(number);
            let Some(number) = Number::parse(number) else {
                let message = format!(
                    "this number is too long; the limit is {} digits",
                    limits::TYPED_DIGITS
                );
                return Err(self.cursor.error(self.cursor.since(start), message));
            };
            return Ok(Kind::Term(Term::Number(number)));
        }
        if self.cursor.sees("(") {
            return self.bracketed(|parser| {
                let inside = parser.conditional()?;
                parser.name_in_brackets(inside)
            });
        }
        if self.cursor.eat("-") {
            let inner = self.primary()?;
            let inner = self.as_number(inner)?;
            self.check_arithmetic(
                [false, self.unit_of(&inner) == Unit::Day],
                Arithmetic::Subtract,
                self.cursor.since(start),
            )?;
            return Ok(Kind::Term(Term::Number(0.into()).then(Arithmetic::Subtract, inner)));
        }
        if self.cursor.eat("skipped") {
            return self.bracketed(|parser| Ok(Kind::Statement(Expr::Skipped(parser.param()?))));
        }
        if self.cursor.eat("count") {
            // A count is whole, whatever numbers its statements hold.
            let typed_unit = self.scope.typed_unit;
            let count =
                self.bracketed(|parser| Ok(Kind::Term(Term::Count(parser.list(Self::statement)?))));
            self.scope.typed_unit = typed_unit;
            return count;
        }
        if self.sees_call("invalid") {
            self.cursor.eat("invalid");
            return self.bracketed(Self::invalid);
        }
        if self.cursor.eat("distinct") {
            return self.bracketed(Self::distinct);
        }
        Err(self.unknown_name())
    }

    fn distinct(&mut self) -> Result<Kind, ReadError> {
        let start = self.cursor.mark();
        let params = self.list(Self::param)?;
        let span = self.cursor.since(start);
        self.scope
            .quota
            .add_nodes(params.len().pow(2))
            .map_err(|message| self.cursor.error(span.clone(), message))?;
        if params.len() < 2 || (1..params.len()).any(|at| params[..at].contains(&params[at])) {
            return Err(self
                .cursor
                .error(span, "this needs two or more different parameters")
                .help("write `distinct(First, Second)`"));
        }
        let operand = |param| Operand { kind: Kind::Term(Term::Param(param)), span: span.clone() };
        let pairs =
            (0..params.len()).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
        let (tests, faults): (Vec<_>, Vec<_>) = pairs
            .map(|(a, b)| {
                self.compare(operand(params[a]), Comparison::NotEqual, operand(params[b]))
            })
            .partition(Result::is_ok);
        self.scope.is_worked_out.set(true);
        // Two that cannot be compared differ anyway. Only if no two can is it a mistake.
        if tests.is_empty() {
            faults.into_iter().collect::<Result<Vec<_>, _>>()?;
        }
        Ok(Kind::Statement(Expr::All(tests.into_iter().flatten().collect())))
    }

    fn bracketed(
        &mut self,
        inside: fn(&mut Self) -> Result<Kind, ReadError>,
    ) -> Result<Kind, ReadError> {
        let opening = self.cursor.mark();
        self.cursor.expect("(")?;
        self.cursor.open_brackets += 1;
        let kind = inside(self)?;
        if !self.cursor.eat(")") {
            return Err(self
                .cursor
                .error(opening..opening + 1, "this `(` is never closed")
                .help("add a `)`"));
        }
        self.cursor.open_brackets -= 1;
        Ok(kind)
    }

    /// Items separated by commas.
    pub fn list<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<T, ReadError>,
    ) -> Result<Vec<T>, ReadError> {
        let mut items = Vec::new();
        loop {
            self.begin();
            items.push(item(self)?);
            if !self.cursor.eat(",") {
                return Ok(items);
            }
        }
    }

    /// What a declared name stands for, with the list of values that may follow it.
    pub fn named(&mut self, meaning: Meaning, span: Span) -> Result<Kind, ReadError> {
        match meaning {
            Meaning::Param(param) if self.cursor.sees("[") => {
                Ok(Kind::Statement(Expr::Is(param, self.value_list(param)?)))
            }
            Meaning::Param(param) => Ok(Kind::Term(Term::Param(param))),
            Meaning::Output(output) if self.cursor.sees("[") => {
                Ok(Kind::Statement(self.output_among(output)?))
            }
            Meaning::Output(output) => Ok(Kind::Output(output)),
            Meaning::Alias(alias) => {
                self.scope.is_worked_out.set(true);
                let (expr, _) = self.alias(alias, &span)?;
                self.spend(&expr, &span)?;
                Ok(Kind::Statement(expr))
            }
            Meaning::Copy(_) => {
                self.cursor.at = span.start;
                Err(self.unknown_name())
            }
        }
    }

    /// An alias's statement, and where its definition ends.
    pub fn alias(&mut self, index: usize, used_at: &Span) -> Result<(Expr, usize), ReadError> {
        let alias = &mut self.scope.aliases[index];
        let read = match std::mem::replace(&mut alias.state, AliasState::BeingRead) {
            AliasState::Read { expr, end } => Ok((expr, end)),
            AliasState::Faulty(error) => Err(error),
            AliasState::BeingRead => {
                let error = self
                    .cursor
                    .error(used_at.clone(), format!("`{}` is defined by itself", alias.name));
                return Err(error.help("write the alias in terms of parameters"));
            }
            AliasState::Unread(span) => {
                let prefix = alias.prefix.clone();
                let cursor = Cursor {
                    at: span.start,
                    end: span.end,
                    open_brackets: 0,
                    ..self.cursor.clone()
                };
                let mut parser = Parser::new(cursor, self.scope, &prefix);
                parser.statement().and_then(|expr| {
                    parser.spend(&expr, &parser.cursor.since(span.start))?;
                    Ok((expr, parser.cursor.at))
                })
            }
        };
        self.scope.aliases[index].state = match read.clone() {
            Ok((expr, end)) => AliasState::Read { expr, end },
            Err(error) => AliasState::Faulty(error),
        };
        read
    }

    fn value_list(&mut self, param: ParamId) -> Result<Vec<ValueId>, ReadError> {
        let opening = self.cursor.mark();
        self.cursor.eat("[");
        self.cursor.open_brackets += 1;
        let lists = self.list(|parser| parser.listed_values(param))?;
        if !self.cursor.eat("]") {
            return Err(self
                .cursor
                .error(opening..opening + 1, "this `[` is never closed")
                .help("add a `]`"));
        }
        self.cursor.open_brackets -= 1;
        let mut values = lists.concat();
        values.sort_unstable();
        values.dedup();
        Ok(values)
    }
}

/// The decimal that `text` starts with, sign included, unless it runs on into a word.
pub fn leading_number(text: &str) -> &str {
    let digits_from =
        |start: usize| start + text[start..].bytes().take_while(u8::is_ascii_digit).count();
    let sign = usize::from(text.starts_with('-'));
    let mut end = digits_from(sign);
    if text[end..].starts_with('.') && digits_from(end + 1) > end + 1 {
        end = digits_from(end + 1);
    }
    if end == sign || text[end..].starts_with(is_word_character) { "" } else { &text[..end] }
}
