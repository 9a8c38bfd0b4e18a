//! Terms as sums of parameters with constant factors.
//!
//! A product or quotient with a parameter that lists its values is linear for each of those, so a
//! term becomes several *cases*.

use std::collections::BTreeMap;

use tcsat_model::{Arithmetic, Comparison, Exact, Expr, Model, Number, ParamId, Scalar, Term};

/// For one term.
const MOST_CASES: usize = 5_000;
/// Of cases, for one operator. Many of them may contradict each other.
const MOST_PAIRS: usize = 100_000;

#[derive(Clone, Debug)]
pub struct Sum {
    pub factors: BTreeMap<ParamId, Exact>,
    pub constant: Exact,
}

/// What a term is where all of some statements, its guards, are true. A guard on a parameter
/// gives it one value.
pub type Case = (Vec<Expr>, Sum);

pub struct Lineariser<'m> {
    pub model: &'m Model,
    /// Where the terms so far divide by zero.
    pub undefined: Vec<Expr>,
}

impl Sum {
    fn constant(constant: impl Into<Exact>) -> Self {
        Self { factors: BTreeMap::new(), constant: constant.into() }
    }

    /// Adds or subtracts.
    pub fn joined(mut self, operator: Arithmetic, other: &Self) -> Option<Self> {
        for (&param, change) in &other.factors {
            let factor = self.factors.entry(param).or_insert(0.into());
            *factor = factor.apply(operator, change)?;
        }
        self.factors.retain(|_, factor| !factor.is_zero());
        Some(Self { constant: self.constant.apply(operator, &other.constant)?, ..self })
    }

    /// `None` where the result is not linear.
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
    /// `None` for a term that is not linear. No case holds where it reads anything but numbers.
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
                    (
                        vec![Expr::compare(term.clone(), Comparison::Equal, Term::Number(count))],
                        Sum::constant(count),
                    )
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

    pub fn combined(
        &mut self,
        left: Vec<Case>,
        operator: Arithmetic,
        right: Vec<Case>,
    ) -> Option<Vec<Case>> {
        if matches!(operator, Arithmetic::Add | Arithmetic::Subtract) {
            return product(&left, &right, |a, b| a.clone().joined(operator, b));
        }
        let (mut left, mut right) = (left, right);
        if operator == Arithmetic::Multiply && self.reads_ranges(&right) {
            (left, right) = (right, left);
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

    /// Split further, until no case reads a parameter.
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
                waiting.push((
                    [&guards[..], &[Expr::is(param, value)]].concat(),
                    sum.clone().joined(Arithmetic::Add, &share)?,
                ));
            }
            if constants.len() + waiting.len() > MOST_CASES {
                return None;
            }
        }
        Some(constants)
    }
}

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
