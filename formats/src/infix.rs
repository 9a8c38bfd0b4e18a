//! Expressions in the style of C, as other tools write them. A dialect supplies the operators and
//! gives meaning to the atoms.

use tcsat_model::{Arithmetic, Comparison, Expr, Model, Number, ParamId, Scalar, Term};

use crate::cursor::Cursor;
use crate::quota::Quota;
use crate::source::Span;
use crate::{ReadError, names, order};

#[derive(Clone, Copy)]
pub enum Operator {
    Iff,
    Implies,
    Or,
    And,
    Compare(Comparison),
    Arithmetic(Arithmetic),
}

pub enum Operand {
    Statement(Expr),
    /// `true` or `false`, which may also be the name of a value.
    Truth(bool),
    /// A value of the parameter that it is compared with, or else a parameter.
    Word(String),
    Term(Term),
}

pub trait Dialect {
    /// Each operator with its binding power. All group from the left. Longer symbols come first.
    const OPERATORS: &[(&str, Operator, u8)];
    const NEGATIONS: &[&str];

    /// Whether text that is no value is simply unequal, not a mistake.
    const TESTS_UNDECLARED_VALUES: bool = false;
    /// Whether `||`, `&&` and `=>` leave their right side alone where the left settles them.
    const SHORT_CIRCUITS: bool = false;

    fn model(&self) -> &Model;

    /// The parameter of this name, in a dialect whose atoms may be [words](Operand::Word).
    fn param(&self, _name: &str) -> Option<ParamId> {
        None
    }

    fn atom(&mut self, cursor: &mut Cursor) -> Result<Operand, ReadError>;

    /// Whether what follows is for [`Dialect::atom`], though it may begin with `(` or `-`.
    fn takes(&mut self, _: &mut Cursor) -> bool {
        false
    }

    /// Takes an operator or a negation, if it follows.
    fn eat(cursor: &mut Cursor, symbol: &str) -> bool {
        cursor.eat(symbol)
    }
}

/// Reads one constraint. Dividing by zero in a part that is evaluated makes the whole of it false.
pub fn constraint<D: Dialect>(dialect: &mut D, cursor: &mut Cursor) -> Result<Expr, ReadError> {
    let mut parser = Parser { dialect, cursor, guards: Vec::new(), quota: Quota::default() };
    let whole = parser.expression(0)?;
    let statement = parser.statement(whole)?;
    Ok(parser.guards.into_iter().fold(statement, Expr::and))
}

struct Parser<'p, 'a, D> {
    dialect: &'p mut D,
    cursor: &'p mut Cursor<'a>,
    /// For each division, that it is not by zero or is not reached.
    guards: Vec<Expr>,
    quota: Quota,
}

/// An operand, with where it lies.
type Placed = (Operand, Span);

impl<D: Dialect> Parser<'_, '_, D> {
    /// Reads operators that bind more tightly than `weakest`, by precedence climbing.
    fn expression(&mut self, weakest: u8) -> Result<Placed, ReadError> {
        let start = self.cursor.mark();
        let nesting = self.cursor.nesting;
        let mut left = self.unary()?;
        let mut previous = None;
        while let Some(&(symbol, operator, power)) =
            D::OPERATORS.iter().find(|(symbol, ..)| D::eat(&mut self.cursor.clone(), symbol))
            && power > weakest
        {
            D::eat(self.cursor, symbol);
            // Repeating one of the others only makes a list longer, and not the tree deeper.
            let is_logic = matches!(operator, Operator::And | Operator::Or);
            let alternates =
                previous.replace(symbol).is_some_and(|other| is_logic && other != symbol);
            if alternates
                || matches!(operator, Operator::Iff | Operator::Implies | Operator::Compare(_))
            {
                self.cursor.descend()?;
            }
            let earlier_guards = self.guards.len();
            let right = self.expression(power)?;
            let is_lazy = matches!(operator, Operator::Or | Operator::And | Operator::Implies);
            if D::SHORT_CIRCUITS && is_lazy && self.guards.len() > earlier_guards {
                left = self.relax_guards(earlier_guards, left, operator)?;
            }
            left = (self.combine(left, operator, right)?, self.cursor.since(start));
        }
        self.cursor.nesting = nesting;
        Ok(left)
    }

    /// The guards from `first` on hold too where `left` settles the operator.
    fn relax_guards(
        &mut self,
        first: usize,
        left: Placed,
        operator: Operator,
    ) -> Result<Placed, ReadError> {
        let span = left.1.clone();
        let left = self.statement(left)?;
        self.quota
            .add_statement(&left)
            .map_err(|message| self.cursor.error(span.clone(), message))?;
        let settles = if matches!(operator, Operator::Or) { left.clone() } else { !left.clone() };
        let guards = Expr::All(self.guards.split_off(first));
        self.guards.push(settles.or(guards));
        Ok((Operand::Statement(left), span))
    }

    fn unary(&mut self) -> Result<Placed, ReadError> {
        let start = self.cursor.mark();
        self.cursor.descend()?;
        let operand = if D::NEGATIONS.iter().any(|symbol| D::eat(self.cursor, symbol)) {
            let inner = self.unary()?;
            Operand::Statement(!self.statement(inner)?)
        } else if self.dialect.takes(self.cursor) {
            self.dialect.atom(self.cursor)?
        } else if self.cursor.eat("(") {
            let (inner, _) = self.expression(0)?;
            self.cursor.expect(")")?;
            inner
        } else if self.cursor.eat("-") {
            let zero = Number::from(0);
            let inner = self.unary()?;
            Operand::Term(match self.number(inner)? {
                Term::Number(number) => {
                    Term::Number(zero.apply(Arithmetic::Subtract, number).unwrap_or(number))
                }
                term => Term::Number(zero).then(Arithmetic::Subtract, term),
            })
        } else {
            self.dialect.atom(self.cursor)?
        };
        self.cursor.nesting -= 1;
        Ok((operand, self.cursor.since(start)))
    }

    fn combine(
        &mut self,
        left: Placed,
        operator: Operator,
        right: Placed,
    ) -> Result<Operand, ReadError> {
        let join = match operator {
            Operator::Iff => Expr::iff,
            Operator::Implies => Expr::implies,
            Operator::Or => Expr::or,
            Operator::And => Expr::and,
            Operator::Compare(comparison) => {
                return self.compare(left, comparison, right).map(Operand::Statement);
            }
            Operator::Arithmetic(arithmetic) => {
                let left = self.number(left)?;
                let right = self.number(right)?;
                if arithmetic.divides()
                    && !matches!(right, Term::Number(divisor) if divisor != 0.into())
                {
                    let zero = Term::Number(0.into());
                    self.guards.push(Expr::compare(right.clone(), Comparison::NotEqual, zero));
                }
                return Ok(Operand::Term(left.then(arithmetic, right)));
            }
        };
        Ok(Operand::Statement(join(self.statement(left)?, self.statement(right)?)))
    }

    fn compare(
        &self,
        left: Placed,
        comparison: Comparison,
        right: Placed,
    ) -> Result<Expr, ReadError> {
        if comparison.needs_order() {
            let spans = [left.1.clone(), right.1.clone()];
            let left = self.number(left)?;
            let right = self.number(right)?;
            let texts = |term: &Term, span: &Span| match term {
                Term::Param(param) => order::texts(self.dialect.model().parameter(*param)),
                Term::Number(_) => {
                    vec![self.cursor.text[span.clone()].trim_matches(['"', '\'', '(', ')'])]
                }
                _ => Vec::new(),
            };
            let doubt =
                order::doubt(&texts(&left, &spans[0]), comparison, &texts(&right, &spans[1]));
            return match doubt {
                Some(doubt) => {
                    Err(self.cursor.error(spans[0].start..spans[1].end, doubt).help(order::HELP))
                }
                None => Ok(Expr::compare(left, comparison, right)),
            };
        }
        let right = self.resolved(right, Some(&left.0))?;
        let left = self.resolved(left, Some(&right.0))?;
        let equal = match (left, right) {
            ((Operand::Term(Term::Param(param)), _), (other, span))
            | ((other, span), (Operand::Term(Term::Param(param)), _)) => {
                self.param_equals(param, (other, span))?
            }
            ((Operand::Term(left), _), (Operand::Term(right), _)) => {
                Expr::compare(left, Comparison::Equal, right)
            }
            (left, right) => self.statement(left)?.iff(self.statement(right)?),
        };
        Ok(if comparison == Comparison::Equal { equal } else { !equal })
    }

    fn param_equals(&self, param: ParamId, (other, span): Placed) -> Result<Expr, ReadError> {
        let parameter = self.dialect.model().parameter(param);
        let itself = || self.statement((Operand::Term(Term::Param(param)), span.clone()));
        let values = match other {
            Operand::Term(Term::Number(number)) => {
                parameter.values_where(|value| value.scalar() == Scalar::Number(number))
            }
            Operand::Term(Term::Text(text)) => {
                let values = parameter.values_where(|value| value.name() == text);
                if values.is_empty() && !D::TESTS_UNDECLARED_VALUES {
                    let error = self
                        .cursor
                        .error(span, format!("`{}` has no value `{text}`", parameter.name));
                    return Err(error.help(names::help_with_value(&text, parameter)));
                }
                values
            }
            Operand::Truth(truth) => {
                parameter.values_where(|value| truth_of(value.name()) == Some(truth))
            }
            Operand::Term(Term::Param(other))
                if self.is_boolean(param) && self.is_boolean(other) =>
            {
                let other = self.statement((Operand::Term(Term::Param(other)), span.clone()))?;
                return Ok(itself()?.iff(other));
            }
            Operand::Term(term) => {
                return Ok(Expr::compare(Term::Param(param), Comparison::Equal, term));
            }
            Operand::Word(word) => parameter.values_where(|value| value.name() == word),
            Operand::Statement(statement) => return Ok(itself()?.iff(statement)),
        };
        Ok(Expr::Is(param, values))
    }

    /// Leaves a word as it is only where it stands for a value of `other`.
    fn resolved(
        &self,
        (operand, span): Placed,
        other: Option<&Operand>,
    ) -> Result<Placed, ReadError> {
        let Operand::Word(word) = &operand else { return Ok((operand, span)) };
        let model = self.dialect.model();
        let compared = match other {
            Some(Operand::Term(Term::Param(param))) => Some(*param),
            Some(Operand::Word(name)) => self.dialect.param(name),
            _ => None,
        };
        let is_value = compared.is_some_and(|param| {
            model.parameter(param).values.iter().any(|value| value.name() == word)
        });
        let is_any_value =
            || compared.is_some() && model.values().any(|(.., value)| value.name() == word);
        match self.dialect.param(word) {
            Some(param) if !is_value => Ok((Operand::Term(Term::Param(param)), span)),
            _ if is_value || is_any_value() => Ok((operand, span)),
            _ => {
                let values = compared
                    .into_iter()
                    .flat_map(|param| &model.parameter(param).values)
                    .map(|value| value.name());
                let known =
                    values.chain(model.parameters.iter().map(|parameter| parameter.name.as_str()));
                let error = self.cursor.error(span, format!("unknown name `{word}`"));
                Err(error.help(names::help_with(word, known)))
            }
        }
    }

    fn is_boolean(&self, param: ParamId) -> bool {
        let values = &self.dialect.model().parameter(param).values;
        values.iter().all(|value| value.invalid || truth_of(value.name()).is_some())
    }

    fn statement(&self, placed: Placed) -> Result<Expr, ReadError> {
        let (operand, span) = self.resolved(placed, None)?;
        match operand {
            Operand::Statement(expr) => Ok(expr),
            Operand::Truth(truth) => Ok(Expr::constant(truth)),
            Operand::Term(Term::Param(param)) if self.is_boolean(param) => {
                self.param_equals(param, (Operand::Truth(true), span))
            }
            Operand::Term(_) | Operand::Word(_) => {
                let error = self.cursor.error(span, "this is neither true nor false");
                Err(error
                    .help("compare it with something, and put a negated comparison in brackets"))
            }
        }
    }

    fn number(&self, placed: Placed) -> Result<Term, ReadError> {
        let (operand, span) = self.resolved(placed, None)?;
        let is_numeric = |param| {
            let values = &self.dialect.model().parameter(param).values;
            values.iter().all(|value| value.invalid || value.number().is_some())
        };
        let term = match operand {
            Operand::Term(Term::Text(text)) => Number::parse(&text).map(Term::Number),
            Operand::Term(Term::Param(param)) if !is_numeric(param) => None,
            Operand::Term(term) => Some(term),
            Operand::Statement(_) | Operand::Truth(_) | Operand::Word(_) => None,
        };
        let help = "only numbers can be ordered or used in arithmetic";
        term.ok_or_else(|| self.cursor.error(span, "this is not a number").help(help))
    }
}

pub fn truth_of(word: &str) -> Option<bool> {
    if word.eq_ignore_ascii_case("true") {
        Some(true)
    } else if word.eq_ignore_ascii_case("false") {
        Some(false)
    } else {
        None
    }
}
