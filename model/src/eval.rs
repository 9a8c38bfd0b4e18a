//! Evaluates statements on a test, in Kleene's three-valued logic. `None` is unknown, like NULL in
//! SQL.

use crate::{Exact, Expr, Model, Number, ParamId, Parameter, Scalar, Term, Test, ValueId};

/// Anything that gives each parameter a value, or `None` where it is skipped.
pub trait Cells {
    fn cell(&self, param: ParamId) -> Option<ValueId>;

    /// The number inside a value that stands for a range. Without it, comparisons are unknown.
    fn number(&self, _: ParamId) -> Option<Number> {
        None
    }
}

impl Cells for Test {
    #[inline]
    fn cell(&self, param: ParamId) -> Option<ValueId> {
        self.cells.get(param.index()).copied().flatten()
    }

    fn number(&self, param: ParamId) -> Option<Number> {
        crate::quantity(self.texts.get(&param)?)
    }
}

/// What a term evaluates to.
enum Reading<'a> {
    Known(Scalar<'a, Exact>),
    /// The term reads a skipped parameter.
    Unknown,
    /// The term divides by zero, which makes a comparison false.
    Undefined,
}

impl Model {
    /// Whether the statement is true of the test, as opposed to false or unknown.
    pub fn is_true(&self, expr: &Expr, test: &impl Cells) -> bool {
        Evaluator(&self.parameters).is_true(expr, test)
    }

    /// The number that a term gives. Returns `None` where it reads a skipped parameter or a text,
    /// or divides by zero.
    pub fn compute(&self, term: &Term, test: &impl Cells) -> Option<Exact> {
        match Evaluator(&self.parameters).read(term, test) {
            Reading::Known(Scalar::Number(number)) => Some(number),
            _ => None,
        }
    }

    /// What a comparison sees of a term that reads no skipped parameter. Returns `None` where it
    /// divides by zero.
    pub fn result<'a>(&'a self, term: &'a Term, test: &impl Cells) -> Option<Scalar<'a, Exact>> {
        match Evaluator(&self.parameters).read(term, test) {
            Reading::Known(result) => Some(result),
            Reading::Unknown | Reading::Undefined => None,
        }
    }

    /// Whether the statement is false of the test, as opposed to true or unknown.
    pub fn is_false(&self, expr: &Expr, test: &impl Cells) -> bool {
        Evaluator(&self.parameters).evaluate(expr, test) == Some(false)
    }

    /// What the test costs by the model's `cost` lines.
    pub fn cost(&self, test: &impl Cells) -> u64 {
        let due = self.cover.costs.iter().filter(|cost| self.is_true(&cost.statement, test));
        1 + due.map(|cost| u64::from(cost.amount)).sum::<u64>()
    }

    /// The parameter that holds an invalid value in this test.
    pub fn invalid_parameter(&self, test: &impl Cells) -> Option<ParamId> {
        let is_invalid = |&param: &ParamId| {
            test.cell(param).is_some_and(|value| self.value(param, value).invalid)
        };
        self.param_ids().find(is_invalid)
    }
}

impl Expr {
    /// Whether this value makes the statement true. The statement must read only one parameter.
    pub fn is_true_of(&self, parameters: &[Parameter], value: ValueId) -> bool {
        struct Everywhere(ValueId);
        impl Cells for Everywhere {
            fn cell(&self, _: ParamId) -> Option<ValueId> {
                Some(self.0)
            }
        }
        Evaluator(parameters).is_true(self, &Everywhere(value))
    }
}

struct Evaluator<'m>(&'m [Parameter]);

impl<'m> Evaluator<'m> {
    fn evaluate(&self, expr: &Expr, test: &impl Cells) -> Option<bool> {
        match expr {
            Expr::Is(param, values) => test.cell(*param).map(|value| values.contains(&value)),
            Expr::Skipped(param) => Some(test.cell(*param).is_none()),
            Expr::Compare(left, comparison, right) => {
                match (self.read(left, test), self.read(right, test)) {
                    (Reading::Unknown, _) | (_, Reading::Unknown) => None,
                    (Reading::Known(a), Reading::Known(b)) => Some(comparison.holds(&a, &b)),
                    _ => Some(false),
                }
            }
            Expr::Not(inner) => self.evaluate(inner, test).map(|truth| !truth),
            Expr::Holds(inner) => Some(self.is_true(inner, test)),
            Expr::All(parts) => {
                settled_by(false, parts.iter().map(|part| self.evaluate(part, test)))
            }
            Expr::Any(parts) => {
                settled_by(true, parts.iter().map(|part| self.evaluate(part, test)))
            }
            Expr::Implies(condition, consequence) => match self.evaluate(condition, test) {
                Some(false) => Some(true),
                Some(true) => self.evaluate(consequence, test),
                None => self.evaluate(consequence, test).filter(|&truth| truth),
            },
            Expr::Iff(left, right) => {
                Some(self.evaluate(left, test)? == self.evaluate(right, test)?)
            }
        }
    }

    fn is_true(&self, expr: &Expr, test: &impl Cells) -> bool {
        self.evaluate(expr, test) == Some(true)
    }

    fn read<'a>(&self, term: &'a Term, test: &impl Cells) -> Reading<'a>
    where
        'm: 'a,
    {
        match term {
            Term::Param(param) => test.cell(*param).map_or(Reading::Unknown, |value| {
                let parameter = &self.0[param.index()];
                if !parameter.holds_number(value) {
                    return Reading::Known(parameter.value(value).scalar().exact());
                }
                let known = |number: Number| Reading::Known(Scalar::Number(number.into()));
                test.number(*param).map_or(Reading::Unknown, known)
            }),
            Term::Number(number) => Reading::Known(Scalar::Number((*number).into())),
            Term::Date(day) => Reading::Known(Scalar::Number((*day).into())),
            Term::Rank(param) => test.cell(*param).map_or(Reading::Unknown, |value| {
                Reading::Known(self.0[param.index()].rank(value).exact())
            }),
            Term::Text(text) => Reading::Known(Scalar::Text(text)),
            Term::Count(parts) => {
                let count = parts.iter().filter(|part| self.is_true(part, test)).count();
                Reading::Known(Scalar::Number(Exact::from(count as i64)))
            }
            Term::Chain(first, rest) => {
                rest.iter().fold(self.read(first, test), |left, (operator, right)| {
                    match (left, self.read(right, test)) {
                        (Reading::Unknown, _) | (_, Reading::Unknown) => Reading::Unknown,
                        (Reading::Known(a), Reading::Known(b)) => {
                            a.apply(*operator, &b).map_or(Reading::Undefined, Reading::Known)
                        }
                        _ => Reading::Undefined,
                    }
                })
            }
        }
    }
}

/// The truth of `and` or `or`. One part that is `decisive` settles it: a false one for `and`, and a
/// true one for `or`.
fn settled_by(decisive: bool, parts: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut result = Some(!decisive);
    for part in parts {
        match part {
            Some(truth) if truth == decisive => return part,
            Some(_) => {}
            None => result = None,
        }
    }
    result
}
