//! The variables, sums and hidden switches of an [abstract](crate::Encoding::abstracted) encoding.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive, Zero};
use tcsat_model::{Comparison, Expr, Model, ParamId, Parameter, Scalar, Stride, ValueId};

use crate::linear::{Case, Sum, Unknown, given_values};
use crate::{Claim, Fact, Subject, Theory};

/// The two values of a switch.
const OFF: ValueId = ValueId::new(0);
const ON: ValueId = ValueId::new(1);

/// The solver adds sums up, so none may get this far from zero.
const FARTHEST: i128 = i128::MAX >> 4;

/// The variable of a [part](crate::linear), which is the part times `scale`.
pub struct Part {
    variable: usize,
    scale: BigInt,
}

/// One case of a part, in whole numbers.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct WholeCase {
    when: Vec<(ParamId, ValueId)>,
    factors: Vec<(usize, i128)>,
    constant: i128,
}

/// Builds a theory. `None` from a method means that the numbers are too large.
pub struct Switches<'m> {
    model: &'m Model,
    /// The hidden columns so far.
    pub hidden: Vec<Parameter>,
    pub theory: Theory,
    /// The position of each sum in the theory.
    sums: BTreeMap<Vec<(usize, i128)>, usize>,
    /// The switch for each subject and the number that it equals while the switch is on.
    equalities: BTreeMap<(Subject, i128), ParamId>,
    /// The variable of each part, so that rules with the same part share it.
    part_variables: BTreeMap<Vec<WholeCase>, usize>,
}

impl<'m> Switches<'m> {
    pub fn new(model: &'m Model) -> Self {
        Self {
            model,
            hidden: Vec::new(),
            theory: Theory::default(),
            sums: BTreeMap::new(),
            equalities: BTreeMap::new(),
            part_variables: BTreeMap::new(),
        }
    }

    /// Adds a hidden column with so many values.
    fn column(&mut self, size: usize) -> ParamId {
        self.hidden.push(Parameter::new("", (0..size).map(|position| position.to_string())));
        ParamId::new(self.model.variable_count() + self.hidden.len() - 1)
    }

    fn subject(&mut self, sum: Vec<(usize, i128)>) -> Subject {
        if let [(variable, 1)] = sum[..] {
            return Subject::Variable(variable);
        }
        Subject::Sum(*self.sums.entry(sum).or_insert_with_key(|sum| {
            self.theory.sums.push(sum.clone());
            self.theory.sums.len() - 1
        }))
    }

    /// The variable for a parameter's ticks. A new one comes with the facts that keep it inside the
    /// value that the parameter takes.
    pub fn variable(&mut self, param: ParamId) -> Option<usize> {
        if let Some(&variable) = self.theory.variables.get(&param) {
            return Some(variable);
        }
        let parameter = self.model.parameter(param);
        let unit = parameter.unit();
        let strides = |value: ValueId| match parameter.value(value).scalar() {
            _ if parameter.holds_number(value) => Some(parameter.strides(value)),
            Scalar::Number(number) => {
                unit.ticks(number).map(|ticks| vec![Stride { low: ticks, high: ticks, step: 1 }])
            }
            _ => Some(Vec::new()),
        };
        let by_value: Vec<Vec<Stride>> =
            parameter.value_ids().map(strides).collect::<Option<_>>()?;
        let low = by_value.iter().flatten().map(|stride| stride.low).min()?;
        let high = by_value.iter().flatten().map(|stride| stride.high).max()?;
        let variable = self.theory.limits.len();
        self.theory.limits.push((low.into(), high.into()));
        self.theory.variables.insert(param, variable);

        for (value, strides) in parameter.value_ids().zip(by_value) {
            // A further hidden column picks among the strides of a value that has several.
            let picker = (strides.len() > 1).then(|| self.column(strides.len()));
            for (position, stride) in strides.into_iter().enumerate() {
                let mut when = vec![(param, value)];
                when.extend(picker.map(|picker| (picker, ValueId::new(position))));
                self.keep_on_stride(variable, stride, when);
            }
        }
        Some(variable)
    }

    /// Adds the facts that the variable is one of the stride's numbers, where all of `when` is
    /// taken.
    fn keep_on_stride(&mut self, variable: usize, stride: Stride, when: Vec<(ParamId, ValueId)>) {
        if stride.step > 1 && stride.low < stride.high {
            // The variable, less a whole number of steps, is the stride's first number.
            let steps = self.theory.limits.len();
            self.theory.limits.push((0, stride.count() as i128 - 1));
            let subject = self.subject(vec![(variable, 1), (steps, -i128::from(stride.step))]);
            self.theory.facts.push(Fact {
                when: when.clone(),
                subject,
                claim: Claim::exactly(stride.low.into()),
            });
        }
        let claim = Claim::Between(Some(stride.low.into()), Some(stride.high.into()));
        self.theory.facts.push(Fact { when, subject: Subject::Variable(variable), claim });
    }

    /// The variables that the sum reads, each with its factor, in ascending order.
    fn fractions(&mut self, sum: &Sum, parts: &[Part]) -> Option<Vec<(usize, BigRational)>> {
        let mut fractions: BTreeMap<usize, BigRational> = BTreeMap::new();
        for (&unknown, factor) in &sum.factors {
            let (variable, scale) = match unknown {
                Unknown::Param(param) => {
                    (self.variable(param)?, self.model.parameter(param).unit().scale().into())
                }
                Unknown::Part(part) => (parts[part].variable, parts[part].scale.clone()),
            };
            // Two parts that are alike have one variable.
            *fractions.entry(variable).or_default() += factor.fraction() / scale;
        }
        Some(fractions.into_iter().filter(|(_, factor)| !factor.is_zero()).collect())
    }

    /// The least and the most that a sum can ever be.
    fn span(&self, factors: &[(usize, i128)], constant: i128) -> Option<(i128, i128)> {
        let mut least = constant;
        let mut most = constant;
        let mut reach = constant.checked_abs()?;
        for &(variable, factor) in factors {
            let (low, high) = self.theory.limits[variable];
            let farthest = factor.checked_abs()?.checked_mul(low.abs().max(high.abs()).max(1))?;
            reach = reach.checked_add(farthest).filter(|&reach| reach < FARTHEST)?;
            least += (factor * low).min(factor * high);
            most += (factor * low).max(factor * high);
        }
        Some((least, most))
    }

    /// Gives each part a variable, with the facts that define it.
    pub fn parts(&mut self, all_cases: &[Vec<Case>]) -> Option<Vec<Part>> {
        let mut parts = Vec::new();
        for cases in all_cases {
            let fractions = cases.iter().map(|(_, sum)| self.fractions(sum, &parts));
            let fractions: Vec<_> = fractions.collect::<Option<_>>()?;
            let constants = cases.iter().map(|(_, sum)| sum.constant.fraction());
            let numbers = fractions.iter().flatten().map(|(_, factor)| factor.clone());
            let scale =
                numbers.chain(constants).fold(BigInt::from(1), |scale, it| scale.lcm(it.denom()));
            let whole = |number: &BigRational| (number * &scale).to_integer().to_i128();

            let mut whole_cases = Vec::new();
            for ((guards, sum), fractions) in cases.iter().zip(fractions) {
                let factors =
                    fractions.iter().map(|(variable, factor)| Some((*variable, whole(factor)?)));
                whole_cases.push(WholeCase {
                    when: given_values(guards).collect(),
                    factors: factors.collect::<Option<_>>()?,
                    constant: whole(&sum.constant.fraction())?,
                });
            }
            parts.push(Part { variable: self.part_variable(whole_cases)?, scale });
        }
        Some(parts)
    }

    fn part_variable(&mut self, cases: Vec<WholeCase>) -> Option<usize> {
        if let Some(&variable) = self.part_variables.get(&cases) {
            return Some(variable);
        }
        let spans = cases.iter().map(|case| self.span(&case.factors, case.constant));
        let spans: Vec<_> = spans.collect::<Option<_>>()?;
        let low = spans.iter().map(|&(low, _)| low).min()?;
        let high = spans.iter().map(|&(_, high)| high).max()?;
        let variable = self.theory.limits.len();
        self.theory.limits.push((low, high));
        for WholeCase { when, factors, constant } in cases.iter().cloned() {
            // The variable, less what the case reads, is the case's constant.
            let read = factors.into_iter().map(|(other, factor)| (other, -factor));
            let subject = self.subject(read.chain([(variable, 1)]).collect());
            self.theory.facts.push(Fact { when, subject, claim: Claim::exactly(constant) });
        }
        self.part_variables.insert(cases, variable);
        Some(variable)
    }

    /// The statement over switches that compares the sum with zero.
    pub fn against_zero(
        &mut self,
        sum: &Sum,
        parts: &[Part],
        comparison: Comparison,
    ) -> Option<Expr> {
        let fractions = self.fractions(sum, parts)?;
        let Some((_, first_factor)) = fractions.first() else {
            return Some(Expr::constant(comparison.accepts(sum.constant.cmp(&0.into()))));
        };

        // The sum is scaled to lowest terms with a positive first factor, so that like sums share
        // their subject.
        let mut common_divisor = BigInt::zero();
        let mut common_denominator = BigInt::from(1);
        for (_, factor) in &fractions {
            common_divisor = common_divisor.gcd(factor.numer());
            common_denominator = common_denominator.lcm(factor.denom());
        }
        let scale = first_factor.signum() * common_denominator / common_divisor;
        let comparison = if scale.is_negative() { comparison.mirrored() } else { comparison };
        let whole = |(variable, factor): &(usize, BigRational)| {
            Some((*variable, (factor * &scale).to_integer().to_i128()?))
        };
        let factors: Vec<_> = fractions.iter().map(whole).collect::<Option<_>>()?;
        let (least, most) = self.span(&factors, 0)?;
        let subject = self.subject(factors);
        let threshold = -sum.constant.fraction() * scale;
        let [floor, ceiling] = [threshold.floor(), threshold.ceil()].map(|whole| {
            let near = whole.to_integer().clamp((least - 1).into(), (most + 1).into());
            near.to_i128().expect("it lies next to the span")
        });
        Some(match comparison {
            Comparison::LessOrEqual => self.at_most(subject, floor),
            Comparison::Less => self.at_most(subject, ceiling - 1),
            Comparison::Greater => !self.at_most(subject, floor),
            Comparison::GreaterOrEqual => !self.at_most(subject, ceiling - 1),
            Comparison::Equal | Comparison::NotEqual if floor != ceiling => {
                Expr::constant(comparison == Comparison::NotEqual)
            }
            Comparison::Equal => self.equal(subject, floor),
            Comparison::NotEqual => !self.equal(subject, floor),
        })
    }

    /// The statement that the subject is at most `most`.
    fn at_most(&mut self, subject: Subject, most: i128) -> Expr {
        if let Some(&(switch, state)) = self.theory.ceilings.get(&(subject, most)) {
            return Expr::is(switch, state);
        }
        let below = Claim::Between(None, Some(most));
        let above = Claim::Between(Some(most + 1), None);
        let switch = self.switch(subject, below, above);
        self.theory.ceilings.insert((subject, most), (switch, ON));
        Expr::is(switch, ON)
    }

    /// The statement that the subject is this number. For a variable, two ceilings say so, and
    /// propagation then knows that it is no other number. A sum gets a switch of its own, so that
    /// the solver need not choose an order for numbers that must only differ.
    fn equal(&mut self, subject: Subject, number: i128) -> Expr {
        if let Subject::Variable(_) = subject {
            return self.at_most(subject, number).and(!self.at_most(subject, number - 1));
        }
        if let Some(&switch) = self.equalities.get(&(subject, number)) {
            return Expr::is(switch, ON);
        }
        let switch = self.switch(subject, Claim::exactly(number), Claim::Not(number));
        self.equalities.insert((subject, number), switch);
        Expr::is(switch, ON)
    }

    /// Adds a switch, with what it claims of the subject when it is on and when it is off.
    fn switch(&mut self, subject: Subject, when_on: Claim, when_off: Claim) -> ParamId {
        let switch = self.column(2);
        for (state, claim) in [(ON, when_on), (OFF, when_off)] {
            self.theory.facts.push(Fact { when: vec![(switch, state)], subject, claim });
        }
        switch
    }
}
