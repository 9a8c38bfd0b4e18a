//! Statements, by recursive descent. Arithmetic and logic share brackets, so each level returns
//! an operand and the level above says which kind it needs.

use tcsat_model::{Comparison, Expr, OutputId, Term};

use super::recovery;
use super::scope::Scope;
use crate::cursor::Cursor;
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
    /// The prefix of the structure copy whose rules are being read.
    pub prefix: &'p str,
}

pub type Parsed = Result<Operand, ReadError>;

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
            self.mark(kind, start);
        }
    }

    /// Moves to the next line that holds something. The result is false at the end of the section.
    pub fn next_line(&mut self) -> bool {
        self.cursor.skip_line_breaks();
        !self.cursor.at_end()
    }

    /// Notes that a line which was to declare a name has an error, so that uses of it are echoes.
    pub fn leave_unread(&mut self, start: usize) {
        self.scope.faults.add_unread(self.cursor.text[start..].lines().next().unwrap_or_default());
    }

    /// Reads a statement, or `never` and a statement.
    pub fn requirement(&mut self) -> Result<Expr, ReadError> {
        if let Some(negated) = self.never()? { Ok(negated) } else { self.statement() }
    }

    /// The negation of the statement after `never`, if that keyword is next.
    pub fn never(&mut self) -> Result<Option<Expr>, ReadError> {
        let start = self.cursor.mark();
        if !self.eat_keyword("never") {
            return Ok(None);
        }
        let forbidden = self.statement()?;
        self.mark(tree::Kind::Negation, start);
        Ok(Some(!forbidden))
    }

    pub fn statement(&mut self) -> Result<Expr, ReadError> {
        let operand = self.conditional()?;
        self.as_statement(operand)
    }

    /// Reads a statement that stops before `then`.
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
            .map_err(|message| self.cursor.error(span.clone(), message).past_limit())
    }

    /// Takes a keyword where a name could stand too. Declared names come first.
    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        if !self.cursor.sees(keyword) {
            return false;
        }
        let rest = self.cursor.rest();
        let is_name = self.scope.longest_match(self.prefix, rest).is_some_and(|found| {
            found.length > keyword.len()
                || rest[found.length..].trim_start().starts_with(['[', '=', '!', '<', '>'])
        });
        !is_name && self.eat_word(keyword)
    }

    /// Takes `then` or `else`, which may also begin the next line.
    fn eat_continuation(&mut self, keyword: &str) -> bool {
        if self.eat_word(keyword) {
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

    pub fn operand(&self, kind: Kind, start: usize) -> Operand {
        Operand { kind, span: self.cursor.since(start) }
    }

    /// The statement that was read since `start`, which is also a node of the tree.
    fn statement_node(&mut self, node: tree::Kind, expr: Expr, start: usize) -> Operand {
        self.mark(node, start);
        self.operand(Kind::Statement(expr), start)
    }

    pub fn begin(&mut self) -> usize {
        self.cursor.skip_line_breaks();
        self.cursor.at
    }

    pub fn conditional(&mut self) -> Parsed {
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
        Ok(self.statement_node(tree::Kind::Conditional, expr, start))
    }

    fn arrow(&mut self) -> Parsed {
        let start = self.begin();
        let left = self.disjunction()?;
        let node = if self.cursor.eat("<->") {
            tree::Kind::Equivalence
        } else if self.cursor.eat("->") || self.cursor.eat("=>") {
            tree::Kind::Implication
        } else {
            return Ok(left);
        };
        let left = self.as_statement(left)?;
        let right = self.disjunction()?;
        let right = self.as_statement(right)?;
        let expr =
            if node == tree::Kind::Equivalence { left.iff(right) } else { left.implies(right) };
        if ["->", "=>", "<->"].iter().any(|arrow| self.cursor.sees(arrow)) {
            let arrow = self.cursor.take_while(|c| "<-=>".contains(c)).1;
            let error = self.cursor.error(arrow, "a chain of arrows needs brackets");
            return Err(error.help("write `A -> (B -> C)` or `(A -> B) -> C`, or two rules"));
        }
        Ok(self.statement_node(node, expr, start))
    }

    fn disjunction(&mut self) -> Parsed {
        self.joined("or", tree::Kind::Disjunction, Expr::Any, Self::conjunction)
    }

    fn conjunction(&mut self) -> Parsed {
        self.joined("and", tree::Kind::Conjunction, Expr::All, Self::negation)
    }

    fn joined(
        &mut self,
        keyword: &str,
        node: tree::Kind,
        join: fn(Vec<Expr>) -> Expr,
        part: fn(&mut Self) -> Parsed,
    ) -> Parsed {
        let start = self.begin();
        let first = part(self)?;
        if !self.cursor.sees(keyword) {
            return Ok(first);
        }
        let mut parts = vec![self.as_statement(first)?];
        while self.eat_word(keyword) {
            let next = part(self)?;
            parts.push(self.as_statement(next)?);
        }
        Ok(self.statement_node(node, join(parts), start))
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
        Ok(self.statement_node(tree::Kind::Negation, negated, start))
    }

    fn comparison(&mut self) -> Parsed {
        let start = self.begin();
        let left = match self.value_on_the_left()? {
            Some(value) => value,
            None => self.sum()?,
        };
        if self.eat_word("like") {
            let expr = self.like(left)?;
            return Ok(self.statement_node(tree::Kind::Comparison, expr, start));
        }
        let Some(comparison) = self.eat_operator(&COMPARISONS)? else { return Ok(left) };
        let right = match self.value_on_the_right(&left)? {
            Some(value) => value,
            None => self.sum()?,
        };
        let expr = self.compare(left, comparison, right)?;
        let compared = self.statement_node(tree::Kind::Comparison, expr, start);
        if self.eat_operator(&COMPARISONS)?.is_some() {
            let error =
                self.cursor.error(self.cursor.since(start), "comparisons cannot be chained");
            return Err(error.help("join them with `and`: `1 <= X and X <= 5`"));
        }
        Ok(compared)
    }

    pub fn eat_operator<T: Copy>(
        &mut self,
        operators: &[(&str, T)],
    ) -> Result<Option<T>, ReadError> {
        if let Some((theirs, ours)) =
            FOREIGN_OPERATORS.iter().find(|(symbol, _)| self.cursor.sees(symbol))
        {
            let span = self.cursor.take_while(|c| theirs.contains(c)).1;
            let error = self.cursor.error(span, "unknown operator");
            return Err(error.help(format!("write `{ours}`")));
        }
        if ["<->", "->", "=>", ">>"].iter().any(|arrow| self.cursor.sees(arrow)) {
            return Ok(None);
        }
        Ok(operators
            .iter()
            .find(|(symbol, _)| self.cursor.eat(symbol))
            .map(|&(_, operator)| operator))
    }

    /// Reads items separated by commas.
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
}
