//! Terms as sums of parameters with constant factors.
//!
//! A product or quotient with a parameter that lists its values is linear for each of those, so a
//! term becomes several *cases*. A sum of such terms would have a case for each combination of
//! theirs, so each of them becomes a *part* instead: a variable of its own, which its cases define.

use std::collections::{BTreeMap, BTreeSet};

use num_bigint::BigInt;
use num_integer::Integer;

use tcsat_model::{
    Arithmetic, Comparison, Exact, Expr, Model, Number, ParamId, Scalar, Term, ValueId,
};

/// One term may have this many cases.
const MOST_CASES: usize = 5_000;
/// One operator may combine this many pairs of cases. Many of them may contradict each other.
const MOST_PAIRS: usize = 100_000;

/// A term whose factors have no common denominator up to this is not made a part.
const LARGEST_DENOMINATOR: u64 = 1_000_000_000;

/// A number that a sum reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unknown {
    Param(ParamId),
    /// This is a position in [`Lineariser::parts`].
    Part(usize),
}

/// A constant, plus some unknowns times their factors.
#[derive(Clone, Debug)]
pub struct Sum {
    pub factors: BTreeMap<Unknown, Exact>,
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
    /// The cases of each part. A part reads only earlier ones.
    pub parts: Vec<Vec<Case>>,
}

impl Sum {
    fn constant(constant: impl Into<Exact>) -> Self {
        Self { factors: BTreeMap::new(), constant: constant.into() }
    }

    fn of(unknown: Unknown) -> Self {
        Self { factors: [(unknown, 1.into())].into(), constant: 0.into() }
    }

    /// Adds or subtracts another sum.
    pub fn joined(mut self, operator: Arithmetic, other: &Self) -> Option<Self> {
        for (&unknown, change) in &other.factors {
            let factor = self.factors.entry(unknown).or_insert(0.into());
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
            Term::Param(param) => plain(Sum::of(Unknown::Param(*param))),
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
            let [left_splits, right_splits] = [&left, &right].map(|cases| splitting_params(cases));
            let would_multiply =
                !left_splits.is_subset(&right_splits) && !right_splits.is_subset(&left_splits);
            if would_multiply || reads_a_part(&left) || reads_a_part(&right) {
                left = self.as_part(left);
                right = self.as_part(right);
            }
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

    /// Turns several cases into one, which reads a new part. Cases that do not suit stay as they are.
    fn as_part(&mut self, cases: Vec<Case>) -> Vec<Case> {
        let mut guards = cases.iter().flat_map(|(guards, _)| guards);
        let has_count = guards.any(|guard| matches!(guard, Expr::Compare(..)));
        let numbers = cases.iter().flat_map(|(_, sum)| sum.factors.values().chain([&sum.constant]));
        let denominator =
            numbers.fold(BigInt::from(1), |common, number| common.lcm(number.fraction().denom()));
        if cases.len() < 2 || has_count || denominator > LARGEST_DENOMINATOR.into() {
            return cases;
        }
        let some_case_holds =
            Expr::Any(cases.iter().map(|(guards, _)| Expr::All(guards.clone())).collect());
        self.parts.push(cases);
        vec![(vec![some_case_holds], Sum::of(Unknown::Part(self.parts.len() - 1)))]
    }

    fn reads_ranges(&self, cases: &[Case]) -> bool {
        cases.iter().flat_map(|(_, sum)| sum.factors.keys()).any(|&unknown| match unknown {
            Unknown::Param(param) => self.model.parameter(param).has_ranges(),
            Unknown::Part(part) => self.reads_ranges(&self.parts[part]),
        })
    }

    /// The cases of an unknown that reads no range. Those of a parameter are constants.
    fn cases_of(&self, unknown: Unknown) -> Vec<Case> {
        let param = match unknown {
            Unknown::Param(param) => param,
            Unknown::Part(part) => return self.parts[part].clone(),
        };
        let case = |value| match self.model.value(param, value).scalar() {
            Scalar::Number(number) => Some((vec![Expr::is(param, value)], Sum::constant(number))),
            _ => None,
        };
        self.model.parameter(param).value_ids().filter_map(case).collect()
    }

    /// Splits the cases by the values of the parameters that they read, until each is a constant.
    fn constants(&self, mut waiting: Vec<Case>) -> Option<Vec<Case>> {
        if self.reads_ranges(&waiting) {
            return None;
        }
        let mut constants = Vec::new();
        while let Some((guards, mut sum)) = waiting.pop() {
            let Some((unknown, factor)) = sum.factors.pop_first() else {
                constants.push((guards, sum));
                continue;
            };
            for (its_guards, its_sum) in self.cases_of(unknown) {
                let Some(guards) = both(&guards, &its_guards) else { continue };
                let share = its_sum.scaled(Arithmetic::Multiply, &factor)?;
                waiting.push((guards, sum.clone().joined(Arithmetic::Add, &share)?));
            }
            if constants.len() + waiting.len() > MOST_CASES {
                return None;
            }
        }
        Some(constants)
    }
}

/// Finds the parameters whose values tell the cases apart.
fn splitting_params(cases: &[Case]) -> BTreeSet<ParamId> {
    cases.iter().flat_map(|(guards, _)| given_values(guards)).map(|(param, _)| param).collect()
}

/// Lists the values that the guards give to parameters.
pub fn given_values(guards: &[Expr]) -> impl Iterator<Item = (ParamId, ValueId)> {
    guards.iter().filter_map(|guard| match guard {
        Expr::Is(param, values) => Some((*param, values[0])),
        _ => None,
    })
}

fn reads_a_part(cases: &[Case]) -> bool {
    let mut unknowns = cases.iter().flat_map(|(_, sum)| sum.factors.keys());
    unknowns.any(|unknown| matches!(unknown, Unknown::Part(_)))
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
