//! What a comparison sees of a value or a term.

use crate::{Arithmetic, Comparison, Exact, Number};

/// A number or a text. A value has a [`Number`], and the result of a term has an [`Exact`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar<'a, N = Number> {
    Number(N),
    Text(&'a str),
    /// The result of arithmetic on text. It differs from everything, and has no order.
    NotANumber,
}

impl<'a> Scalar<'a> {
    #[inline]
    pub fn exact(self) -> Scalar<'a, Exact> {
        match self {
            Self::Number(number) => Scalar::Number(number.into()),
            Self::Text(text) => Scalar::Text(text),
            Self::NotANumber => Scalar::NotANumber,
        }
    }
}

impl Scalar<'_, Exact> {
    /// Computes with two scalars. Returns `None` for a division by zero.
    #[inline]
    pub fn apply(&self, operator: Arithmetic, other: &Self) -> Option<Self> {
        match (self, other) {
            (Self::Number(left), Self::Number(right)) => {
                left.apply(operator, right).map(Self::Number)
            }
            (_, Self::Number(right)) if operator.divides() && right.is_zero() => None,
            _ => Some(Self::NotANumber),
        }
    }
}

impl Comparison {
    /// Whether it holds between two scalars. A number and a text are unequal, and have no order.
    pub fn holds<N: Ord>(self, left: &Scalar<N>, right: &Scalar<N>) -> bool {
        match (left, right) {
            (Scalar::Number(left), Scalar::Number(right)) => self.accepts(left.cmp(right)),
            (Scalar::Text(left), Scalar::Text(right)) => self.accepts(left.cmp(right)),
            _ => self == Self::NotEqual,
        }
    }
}
