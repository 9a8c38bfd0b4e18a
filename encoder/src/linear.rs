//! Terms as sums of parameters with constant factors.
//!
//! A product or quotient with a parameter that lists its values is linear for each of those, so a
//! term becomes several *cases*.

use std::collections::BTreeMap;

use tcsat_model::{Arithmetic, Comparison, Expr, Model, Number, ParamId, Scalar, Term};

/// For one term.
const MOST_CASES: usize = 5_000;

#[derive(Clone, Debug)]
pub struct Sum {
    pub factors: BTreeMap<ParamId, Number>,
    pub constant: Number,
}

/// What a term is where all of some statements are true.
pub type Case = (Vec<Expr>, Sum);

pub struct Lineariser<'m> {
    pub model: &'m Model,
    /// Where the terms so far divide by zero.
    pub undefined: Vec<Expr>,
}

impl Sum {
    fn constant(constant: Number) -> Self {
        Self { factors: BTreeMap::new(), constant }
    }

    /// Adds or subtracts. `None` on overflow, here and below.
    pub fn joined(mut self, operator: Arithmetic, other: &Self) -> Option<Self> {
        for (&param, &factor) in &other.factors {
            let own = self.factors.entry(param).or_insert(0.into());
            *own = own.apply(operator, factor).ok()?;
        }
        self.factors.retain(|_, factor| *factor != 0.into());
        Some(Self { constant: self.constant.apply(operator, other.constant).ok()?, ..self })
    }

    fn scaled(mut self, operator: Arithmetic, by: Number) -> Option<Self> {
        if !self.factors.is_empty()
            && !matches!(operator, Arithmetic::Multiply | Arithmetic::Divide)
        {
            return None;
        }
        for number in self.factors.values_mut().chain([&mut self.constant]) {
            *number = number.apply(operator, by).ok()?;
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
            Term::Date(day) => plain(Sum::constant((*day).into())),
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
        let zeros = right.extract_if(.., |(_, sum)| operator.divides() && sum.constant == 0.into());
        self.undefined.extend(zeros.map(|(guards, _)| Expr::All(guards)));
        product(&left, &right, |a, b| a.clone().scaled(operator, b.constant))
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
                let share = Sum::constant(number.apply(Arithmetic::Multiply, factor).ok()?);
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
    let pairs = left.iter().flat_map(|a| right.iter().map(move |b| (a, b)));
    let joined =
        pairs.map(|((own, a), (other, b))| Some(([&own[..], other].concat(), join(a, b)?)));
    (left.len() * right.len() <= MOST_CASES).then(|| joined.collect())?
}
