//! The one expression tree that every format is read into.

use crate::{Arithmetic, Comparison, Number, ParamId, ValueId};

/// A statement about a test: true, false, or unknown where it reads a skipped parameter.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expr {
    /// The parameter has one of these values.
    Is(ParamId, Vec<ValueId>),
    /// The parameter is skipped. This is never unknown.
    Skipped(ParamId),
    Compare(Box<Term>, Comparison, Box<Term>),
    Not(Box<Expr>),
    /// The statement is true, as opposed to false or unknown. This is never unknown itself.
    Holds(Box<Expr>),
    All(Vec<Expr>),
    Any(Vec<Expr>),
    Implies(Box<Expr>, Box<Expr>),
    Iff(Box<Expr>, Box<Expr>),
}

/// One side of a comparison.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    Param(ParamId),
    Number(Number),
    /// A date, in days since 1970.
    Date(i64),
    Text(String),
    /// The position of an ordered parameter's value.
    Rank(ParamId),
    /// How many of the statements are true.
    Count(Vec<Expr>),
    /// Arithmetic from left to right. It is flat, so that a long sum is not a deep tree.
    Chain(Box<Term>, Vec<(Arithmetic, Term)>),
}

impl std::ops::Not for Expr {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Not(inner) => *inner,
            other => Self::Not(Box::new(other)),
        }
    }
}

impl Expr {
    pub fn constant(truth: bool) -> Self {
        if truth { Self::All(Vec::new()) } else { Self::Any(Vec::new()) }
    }

    pub fn is(param: ParamId, value: ValueId) -> Self {
        Self::Is(param, vec![value])
    }

    pub fn compare(left: Term, comparison: Comparison, right: Term) -> Self {
        Self::Compare(Box::new(left), comparison, Box::new(right))
    }

    pub fn holds(self) -> Self {
        Self::Holds(Box::new(self))
    }

    pub fn and(self, other: Self) -> Self {
        let mut parts = if let Self::All(parts) = self { parts } else { vec![self] };
        parts.push(other);
        Self::All(parts)
    }

    pub fn or(self, other: Self) -> Self {
        let mut parts = if let Self::Any(parts) = self { parts } else { vec![self] };
        parts.push(other);
        Self::Any(parts)
    }

    pub fn implies(self, other: Self) -> Self {
        Self::Implies(Box::new(self), Box::new(other))
    }

    pub fn iff(self, other: Self) -> Self {
        Self::Iff(Box::new(self), Box::new(other))
    }

    /// Makes a statement of this condition. `otherwise` applies wherever the condition is not true.
    pub fn if_else(self, then: Self, otherwise: Self) -> Self {
        Self::All(vec![self.clone().implies(then), (!self.holds()).implies(otherwise)])
    }

    /// The three parts of a statement that [`Expr::if_else`] made.
    pub fn as_if_else(&self) -> Option<(&Self, &Self, &Self)> {
        let Self::All(parts) = self else { return None };
        let [Self::Implies(condition, then), Self::Implies(opposite, otherwise)] = &parts[..]
        else {
            return None;
        };
        let Self::Not(negated) = opposite.as_ref() else { return None };
        matches!(negated.as_ref(), Self::Holds(inner) if inner == condition)
            .then_some((condition, then, otherwise))
    }

    /// Calls `visit` with this statement and everything inside it, each with its depth.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(Node<'a>, usize)) {
        let mut waiting = vec![(Node::Expr(self), 1)];
        while let Some((node, depth)) = waiting.pop() {
            visit(node, depth);
            node.for_each_child(|child| waiting.push((child, depth + 1)));
        }
    }

    /// Rewrites the statement for a model that lists its values in another order.
    pub fn renumber_values(&mut self, new_id: &impl Fn(ParamId, ValueId) -> ValueId) {
        self.change_names(&|param, values| {
            for value in values.iter_mut() {
                *value = new_id(*param, *value);
            }
            values.sort_unstable();
        });
    }

    /// Rewrites the statement for a model that lists its parameters in another order.
    pub fn renumber_params(&mut self, new_id: &impl Fn(ParamId) -> ParamId) {
        self.change_names(&|param, _| *param = new_id(*param));
    }

    /// Calls `change` with each use of a parameter, and the values that are listed there.
    fn change_names(&mut self, change: &impl Fn(&mut ParamId, &mut [ValueId])) {
        match self {
            Self::Is(param, values) => change(param, values),
            Self::Skipped(param) => change(param, &mut []),
            Self::Compare(left, _, right) => {
                left.change_names(change);
                right.change_names(change);
            }
            Self::Not(inner) | Self::Holds(inner) => inner.change_names(change),
            Self::All(parts) | Self::Any(parts) => {
                for part in parts {
                    part.change_names(change);
                }
            }
            Self::Implies(left, right) | Self::Iff(left, right) => {
                left.change_names(change);
                right.change_names(change);
            }
        }
    }

    pub fn has_comparison(&self) -> bool {
        let mut found = false;
        self.walk(&mut |node, _| found |= matches!(node, Node::Expr(Self::Compare(..))));
        found
    }

    /// The parameters that the statement reads, in model order.
    pub fn scope(&self) -> Vec<ParamId> {
        let mut scope = Vec::new();
        self.walk(&mut |node, _| scope.extend(node.param()));
        scope.sort_unstable();
        scope.dedup();
        scope
    }

    /// The number of nodes, each listed value included, and the depth of the deepest.
    pub fn size_and_depth(&self) -> (usize, usize) {
        let mut size = 0;
        let mut deepest = 0;
        self.walk(&mut |node, depth| {
            size += match node {
                Node::Expr(Self::Is(_, values)) => values.len().max(1),
                _ => 1,
            };
            deepest = deepest.max(depth);
        });
        (size, deepest)
    }
}

impl Term {
    pub fn renumber_params(&mut self, new_id: &impl Fn(ParamId) -> ParamId) {
        self.change_names(&|param, _| *param = new_id(*param));
    }

    fn change_names(&mut self, change: &impl Fn(&mut ParamId, &mut [ValueId])) {
        match self {
            Self::Param(param) | Self::Rank(param) => change(param, &mut []),
            Self::Number(_) | Self::Date(_) | Self::Text(_) => {}
            Self::Count(parts) => {
                for part in parts {
                    part.change_names(change);
                }
            }
            Self::Chain(first, rest) => {
                first.change_names(change);
                for (_, term) in rest {
                    term.change_names(change);
                }
            }
        }
    }

    /// Appends an operator and its right operand. There is no precedence, so it applies to the
    /// whole term.
    pub fn then(self, operator: Arithmetic, right: Self) -> Self {
        match self {
            Self::Chain(first, mut rest) => {
                rest.push((operator, right));
                Self::Chain(first, rest)
            }
            first => Self::Chain(Box::new(first), vec![(operator, right)]),
        }
    }
}

/// A statement or a term, met while walking a tree.
#[derive(Clone, Copy)]
pub enum Node<'a> {
    Expr(&'a Expr),
    Term(&'a Term),
}

impl<'a> Node<'a> {
    /// The parameter that this node itself names.
    pub fn param(self) -> Option<ParamId> {
        match self {
            Self::Expr(Expr::Is(param, _) | Expr::Skipped(param))
            | Self::Term(Term::Param(param) | Term::Rank(param)) => Some(*param),
            _ => None,
        }
    }

    pub(crate) fn for_each_child(self, mut visit: impl FnMut(Self)) {
        match self {
            Self::Expr(Expr::Is(..) | Expr::Skipped(_))
            | Self::Term(
                Term::Param(_) | Term::Rank(_) | Term::Number(_) | Term::Date(_) | Term::Text(_),
            ) => {}
            Self::Expr(Expr::Not(inner) | Expr::Holds(inner)) => visit(Self::Expr(inner)),
            Self::Expr(Expr::All(parts) | Expr::Any(parts)) | Self::Term(Term::Count(parts)) => {
                parts.iter().map(Self::Expr).for_each(visit);
            }
            Self::Expr(Expr::Implies(left, right) | Expr::Iff(left, right)) => {
                visit(Self::Expr(left));
                visit(Self::Expr(right));
            }
            Self::Expr(Expr::Compare(left, _, right)) => {
                visit(Self::Term(left));
                visit(Self::Term(right));
            }
            Self::Term(Term::Chain(first, rest)) => {
                visit(Self::Term(first));
                for (_, term) in rest {
                    visit(Self::Term(term));
                }
            }
        }
    }
}
