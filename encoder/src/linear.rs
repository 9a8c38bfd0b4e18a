//! Terms as sums of parameters with constant factors.
//!
//! A product or quotient with a parameter that lists its values is linear for each of those, so a
//! term becomes several *cases*.

use std::collections::BTreeMap;

use tcsat_model::{Arithmetic, Comparison, Exact, Expr, Model, Number, ParamId, Scalar, Term};

/// One term may have this many cases.
const MOST_CASES: usize = 5_000;
/// One operator may combine this many pairs of cases. Many of them may contradict each other.
const MOST_PAIRS: usize = 100_000;

/// A constant, plus some parameters times their factors.
#[derive(Clone, Debug)]
pub struct Sum {
    pub factors: BTreeMap<ParamId, Exact>,
    pub constant: Exact,
}

/// What a term is where all of some statements, its guards, are true. A guard on a parameter
/// gives it one value.
pub type Case = (Vec<Expr>, Sum);

/// Splits terms into cases. `None` from a method means that a term is not linear, or has too many
/// cases.
pub struct Lineariser<'m> {
    pub model: &'m Model,
    /// The conditions under which the terms so far divide by zero.
    pub undefined: Vec<Expr>,
}

impl Sum {
    fn constant(constant: impl Into<Exact>) -> Self {
        Self { factors: BTreeMap::new(), constant: constant.into() }
    }

    /// Adds or subtracts another sum.
    pub fn joined(mut self, operator: Arithmetic, other: &Self) -> Option<Self> {
        for (&param, change) in &other.factors {
            let factor = self.factors.entry(param).or_insert(0.into());
            *factor = factor.apply(operator, change)?;
        }
        self.factors.retain(|_, factor| !factor.is_zero());
        Some(Self { constant: self.constant.apply(operator, &other.constant)?, ..self })
    }

    /// Applies an operator with a constant on its right. Returns `None` where the result is not
    /// linear.
    fn scaled(mut self, operator: Arithmetic, by: &Exact) -> Option<Self> {
        if !self.factors.is_empty()
            && !matches!(operator, Arithmetic::Multiply | Arithmetic::Divide)
        {
            return None;
        }
        for number in self.factors.values_mut().chain([&mut self.constant]) {
            *number = number.apply(operator, by)?;
        }
        Some(self)
    }
}

impl Lineariser<'_> {
    /// The cases of a term. None of them holds where the term reads anything but numbers.
    pub fn cases(&mut self, term: &Term) -> Option<Vec<Case>> {
        let plain = |sum| Some(vec![(Vec::new(), sum)]);
        match term {
            Term::Number(number) => plain(Sum::constant(*number)),
            Term::Date(day) => plain(Sum::constant(*day)),
            Term::Param(param) => {
                plain(Sum { factors: [(*param, 1.into())].into(), constant: 0.into() })
            }
            Term::Text(_) | Term::Rank(_) => None,
            Term::Count(parts) => {
                let case = |count: usize| {
                    let count = Number::from(count as i64);
                    let guard = Expr::compare(term.clone(), Comparison::Equal, Term::Number(count));
                    (vec![guard], Sum::constant(count))
                };
                (parts.len().pow(2) <= MOST_CASES).then(|| (0..=parts.len()).map(case).collect())
            }
            Term::Chain(first, rest) => {
                rest.iter().try_fold(self.cases(first)?, |left, (operator, right)| {
                    let right = self.cases(right)?;
                    self.combined(left, *operator, right)
                })
            }
        }
    }

    /// The cases of an operator's result, from those of its operands.
    pub fn combined(
        &mut self,
        mut left: Vec<Case>,
        operator: Arithmetic,
        mut right: Vec<Case>,
    ) -> Option<Vec<Case>> {
        if matches!(operator, Arithmetic::Add | Arithmetic::Subtract) {
            return product(&left, &right, |a, b| a.clone().joined(operator, b));
        }
        // The right operand must become a constant, which a range cannot.
        if operator == Arithmetic::Multiply && self.reads_ranges(&right) {
            std::mem::swap(&mut left, &mut right);
        }
        if !matches!(operator, Arithmetic::Multiply | Arithmetic::Divide) {
            left = self.constants(left)?;
        }
        let mut right = self.constants(right)?;
        let zeros = right.extract_if(.., |(_, sum)| operator.divides() && sum.constant.is_zero());
        self.undefined.extend(zeros.map(|(guards, _)| Expr::All(guards)));
        product(&left, &right, |a, b| a.clone().scaled(operator, &b.constant))
    }

    fn reads_ranges(&self, cases: &[Case]) -> bool {
        cases
            .iter()
            .flat_map(|(_, sum)| sum.factors.keys())
            .any(|&param| self.model.parameter(param).has_ranges())
    }

    /// Splits the cases by the values of the parameters that they read, until each is a constant.
    fn constants(&self, mut waiting: Vec<Case>) -> Option<Vec<Case>> {
        if self.reads_ranges(&waiting) {
            return None;
        }
        let mut constants = Vec::new();
        while let Some((guards, mut sum)) = waiting.pop() {
            let Some((param, factor)) = sum.factors.pop_first() else {
                constants.push((guards, sum));
                continue;
            };
            for value in self.model.parameter(param).value_ids() {
                let Scalar::Number(number) = self.model.value(param, value).scalar() else {
                    continue;
                };
                let share = Sum::constant(factor.apply(Arithmetic::Multiply, &number.into())?);
                let guards = [&guards[..], &[Expr::is(param, value)]].concat();
                waiting.push((guards, sum.clone().joined(Arithmetic::Add, &share)?));
            }
            if constants.len() + waiting.len() > MOST_CASES {
                return None;
            }
        }
        Some(constants)
    }
}

/// Joins each left case with each right case that can hold together with it.
fn product(
    left: &[Case],
    right: &[Case],
    join: impl Fn(&Sum, &Sum) -> Option<Sum>,
) -> Option<Vec<Case>> {
    if left.len() * right.len() > MOST_PAIRS {
        return None;
    }
    let mut cases = Vec::new();
    for (left_guards, left_sum) in left {
        for (right_guards, right_sum) in right {
            let Some(guards) = both(left_guards, right_guards) else { continue };
            cases.push((guards, join(left_sum, right_sum)?));
            if cases.len() > MOST_CASES {
                return None;
            }
        }
    }
    Some(cases)
}

/// The guards of two cases together. `None` where they give one parameter two values, as most
/// pairs do in `Amount * Rate * Rate`.
fn both(left: &[Expr], right: &[Expr]) -> Option<Vec<Expr>> {
    let clash = |a: &Expr, b: &Expr| match (a, b) {
        (Expr::Is(first, _), Expr::Is(second, _)) => first == second && a != b,
        _ => false,
    };
    if left.iter().any(|a| right.iter().any(|b| clash(a, b))) {
        return None;
    }
    let new = right.iter().filter(|guard| !left.contains(guard));
    Some(left.iter().chain(new).cloned().collect())
}
