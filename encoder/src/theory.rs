//! The *abstract* encoding, whose size does not depend on how wide the ranges are.
//!
//! Each linear inequality becomes a hidden switch, which the CNF treats like any parameter. The
//! theory says what the switches and the values mean for the numbers, and the solver checks that.

use std::collections::BTreeMap;
use std::sync::Arc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};
use tcsat_model::{
    Arithmetic, Comparison, Expr, Model, Node, ParamId, Parameter, RuleKind, Scalar, Stride, Term,
    ValueId,
};

use crate::linear::{Lineariser, Sum};
use crate::{Encoding, Numbers, Spellings};

const ON: ValueId = ValueId::new(1);

/// Constraints on integer variables: a parameter's ticks, or the steps taken through a range.
#[derive(Debug, Default)]
pub struct Theory {
    /// By variable: the least and the most that it can ever be.
    pub limits: Vec<(i128, i128)>,
    pub variables: BTreeMap<ParamId, usize>,
    /// Sums of variables, each with its factor.
    pub sums: Vec<Vec<(usize, i128)>>,
    pub facts: Vec<Fact>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Variable(usize),
    Sum(usize),
}

/// Where all of some values are taken, the subject lies between two numbers.
#[derive(Debug)]
pub struct Fact {
    pub when: Vec<(ParamId, ValueId)>,
    pub subject: Subject,
    pub low: Option<i128>,
    pub high: Option<i128>,
}

impl Encoding {
    /// The same choices, constraints and statements, with the switches after the other columns.
    /// `None` where some arithmetic on ranges is not linear.
    pub fn abstracted(&self) -> Option<&Arc<Self>> {
        self.abstracted.get_or_init(|| self.abstraction().map(Arc::new)).as_ref()
    }

    fn abstraction(&self) -> Option<Self> {
        let mut builder = Builder {
            model: &self.model,
            hidden: Vec::new(),
            theory: Theory::default(),
            sums: BTreeMap::new(),
            switches: BTreeMap::new(),
        };
        self.numbers.params.iter().try_for_each(|&param| builder.variable(param).map(drop))?;
        let mut model = Model::clone(&self.model);
        for rule in &mut model.rules {
            let (RuleKind::Require(expr) | RuleKind::Skip { condition: expr, .. }) = &mut rule.kind;
            *expr = builder.rewritten(expr)?;
        }
        let statements: Vec<Expr> =
            self.statements.iter().map(|expr| builder.rewritten(expr)).collect::<Option<_>>()?;
        let hidden_columns = builder.hidden.len();
        model.helpers.append(&mut builder.hidden);
        let mut encoding =
            Self::build(Arc::new(model), &statements, Numbers::default(), Spellings::new()).ok()?;
        (encoding.theory, encoding.hidden_columns) = (builder.theory, hidden_columns);
        Some(encoding)
    }
}

struct Builder<'m> {
    model: &'m Model,
    hidden: Vec<Parameter>,
    theory: Theory,
    sums: BTreeMap<Vec<(usize, i128)>, usize>,
    /// By the subject, and the most that it is while the switch is on.
    switches: BTreeMap<(Subject, i128), ParamId>,
}

impl Builder<'_> {
    fn column(&mut self, size: usize) -> ParamId {
        self.hidden.push(Parameter::new("", (0..size).map(|at| at.to_string())));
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

    /// With the facts that keep it inside the value that its parameter takes.
    fn variable(&mut self, param: ParamId) -> Option<usize> {
        if let Some(&variable) = self.theory.variables.get(&param) {
            return Some(variable);
        }
        let (parameter, unit) = (self.model.parameter(param), self.model.parameter(param).unit());
        let strides = |value: ValueId| match parameter.value(value).scalar() {
            _ if parameter.holds_number(value) => Some(parameter.strides(value)),
            Scalar::Number(number) => {
                unit.ticks(number).map(|ticks| vec![Stride { low: ticks, high: ticks, step: 1 }])
            }
            _ => Some(Vec::new()),
        };
        let by_value: Vec<Vec<Stride>> =
            parameter.value_ids().map(strides).collect::<Option<_>>()?;
        let (low, high) = (
            by_value.iter().flatten().map(|stride| stride.low).min()?,
            by_value.iter().flatten().map(|stride| stride.high).max()?,
        );
        let variable = self.theory.limits.len();
        self.theory.limits.push((low.into(), high.into()));
        self.theory.variables.insert(param, variable);

        for (value, strides) in parameter.value_ids().zip(by_value) {
            let picker = (strides.len() > 1).then(|| self.column(strides.len()));
            for (position, stride) in strides.into_iter().enumerate() {
                let when: Vec<_> = [(param, value)]
                    .into_iter()
                    .chain(picker.map(|picker| (picker, ValueId::new(position))))
                    .collect();
                let (low, high) = (Some(stride.low.into()), Some(stride.high.into()));
                if stride.step > 1 && stride.low < stride.high {
                    self.theory.limits.push((0, stride.count() as i128 - 1));
                    let subject = self.subject(vec![
                        (variable, 1),
                        (self.theory.limits.len() - 1, -i128::from(stride.step)),
                    ]);
                    self.theory.facts.push(Fact { when: when.clone(), subject, low, high: low });
                }
                self.theory.facts.push(Fact {
                    when,
                    subject: Subject::Variable(variable),
                    low,
                    high,
                });
            }
        }
        Some(variable)
    }

    fn rewritten(&mut self, expr: &Expr) -> Option<Expr> {
        if !self.model.reads_numbers(expr) {
            return Some(expr.clone());
        }
        let mut all = |parts: &[Expr]| {
            parts.iter().map(|part| self.rewritten(part)).collect::<Option<Vec<_>>>()
        };
        Some(match expr {
            Expr::Is(..) | Expr::Skipped(_) => expr.clone(),
            Expr::Not(inner) => !self.rewritten(inner)?,
            Expr::Holds(inner) => self.rewritten(inner)?.holds(),
            Expr::All(parts) => Expr::All(all(parts)?),
            Expr::Any(parts) => Expr::Any(all(parts)?),
            Expr::Implies(left, right) => self.rewritten(left)?.implies(self.rewritten(right)?),
            Expr::Iff(left, right) => self.rewritten(left)?.iff(self.rewritten(right)?),
            Expr::Compare(left, comparison, right) => {
                let mut params = Vec::new();
                let (left, right) = (self.term(left, &mut params)?, self.term(right, &mut params)?);
                match params.iter().any(|&param| self.model.parameter(param).has_ranges()) {
                    true => self.comparison(&left, *comparison, &right, &params)?,
                    false => Expr::compare(left, *comparison, right),
                }
            }
        })
    }

    /// With the statements inside it rewritten. Adds the parameters that it reads outside those.
    fn term(&mut self, term: &Term, params: &mut Vec<ParamId>) -> Option<Term> {
        params.extend(Node::Term(term).param());
        Some(match term {
            Term::Count(parts) => {
                Term::Count(parts.iter().map(|part| self.rewritten(part)).collect::<Option<_>>()?)
            }
            Term::Chain(first, rest) => {
                let first = self.term(first, params)?;
                let rest =
                    rest.iter().map(|(operator, term)| Some((*operator, self.term(term, params)?)));
                Term::Chain(Box::new(first), rest.collect::<Option<_>>()?)
            }
            _ => term.clone(),
        })
    }

    fn comparison(
        &mut self,
        left: &Term,
        comparison: Comparison,
        right: &Term,
        params: &[ParamId],
    ) -> Option<Expr> {
        let model = self.model;
        let mut lineariser = Lineariser { model, undefined: Vec::new() };
        let (lefts, rights) = (lineariser.cases(left)?, lineariser.cases(right)?);
        let mut ways = Vec::new();
        for (mut guards, difference) in lineariser.combined(lefts, Arithmetic::Subtract, rights)? {
            guards.push(self.against_zero(&difference, comparison)?);
            ways.push(Expr::All(guards));
        }

        let values_where = |is_wanted: &dyn Fn(&Parameter, ValueId) -> bool| {
            let test = |&param: &ParamId| {
                let parameter = model.parameter(param);
                Expr::Is(
                    param,
                    parameter.value_ids().filter(|&value| is_wanted(parameter, value)).collect(),
                )
            };
            Expr::All(params.iter().map(test).collect())
        };
        let are_numbers = values_where(&|parameter, value| {
            parameter.holds_number(value)
                || matches!(parameter.value(value).scalar(), Scalar::Number(_))
        });
        // A text differs from every number, and from another parameter's text unless that is the same.
        let of_texts = match (left, right) {
            (Term::Param(a), Term::Param(b)) => {
                let (first, other) = (model.parameter(*a), model.parameter(*b));
                let texts = |parameter: &'_ Parameter| -> Vec<ValueId> {
                    parameter
                        .value_ids()
                        .filter(|&id| {
                            !parameter.holds_number(id)
                                && matches!(parameter.value(id).scalar(), Scalar::Text(_))
                        })
                        .collect()
                };
                let pairs = texts(first)
                    .into_iter()
                    .flat_map(|x| texts(other).into_iter().map(move |y| (x, y)));
                let is_unusual = |&(x, y): &(ValueId, ValueId)| {
                    comparison.holds(&first.value(x).scalar(), &other.value(y).scalar())
                        != (comparison == Comparison::NotEqual)
                };
                Expr::Any(
                    pairs
                        .filter(is_unusual)
                        .map(|(x, y)| Expr::is(*a, x).and(Expr::is(*b, y)))
                        .collect(),
                )
            }
            _ if comparison == Comparison::NotEqual => Expr::Any(lineariser.undefined),
            _ => Expr::constant(false),
        };
        let of_texts =
            if comparison == Comparison::NotEqual { !of_texts.holds() } else { of_texts };
        let where_known =
            are_numbers.clone().and(Expr::Any(ways)).or((!are_numbers).and(of_texts)).holds();
        // The left side is true, or else unknown.
        Some(values_where(&|_, _| true).iff(where_known))
    }

    fn against_zero(&mut self, sum: &Sum, comparison: Comparison) -> Option<Expr> {
        let mut fractions = Vec::new();
        for (&param, factor) in sum.factors.iter().filter(|(_, factor)| !factor.is_zero()) {
            let per_tick =
                factor.fraction() / BigInt::from(self.model.parameter(param).unit().scale());
            fractions.push((self.variable(param)?, per_tick));
        }
        fractions.sort_unstable();
        let Some((_, first_factor)) = fractions.first() else {
            return Some(Expr::constant(comparison.accepts(sum.constant.cmp(&0.into()))));
        };

        // In lowest terms, with a positive first factor, so that like sums share their subject.
        let (mut numerators, mut denominators) = (BigInt::zero(), BigInt::from(1));
        for (_, factor) in &fractions {
            numerators = numerators.gcd(factor.numer());
            denominators = denominators.lcm(factor.denom());
        }
        let scale = first_factor.signum() * denominators / numerators;
        let comparison = if scale.is_negative() { comparison.mirrored() } else { comparison };
        let mut factors = Vec::new();
        // The sum never gets this far from zero.
        let mut reach = BigInt::from(1);
        for (variable, factor) in &fractions {
            let factor = (factor * &scale).to_integer();
            let (low, high) = self.theory.limits[*variable];
            reach += factor.abs() * low.abs().max(high.abs()).max(1);
            factors.push((*variable, factor.to_i128()?));
        }
        // The solver adds such sums up, so they must leave it some room.
        let reach = reach.to_i128().filter(|&reach| reach < i128::MAX >> 4)?;
        let subject = self.subject(factors);
        let threshold = -sum.constant.fraction() * scale;
        let [floor, ceiling] = [threshold.floor(), threshold.ceil()].map(|whole| {
            let near = whole.to_integer().clamp((-reach).into(), reach.into());
            near.to_i128().expect("it lies within the reach")
        });
        let mut at_most = |most: i128| self.switch(subject, most);
        Some(match comparison {
            Comparison::LessOrEqual => at_most(floor),
            Comparison::Less => at_most(ceiling - 1),
            Comparison::Greater => !at_most(floor),
            Comparison::GreaterOrEqual => !at_most(ceiling - 1),
            Comparison::Equal => at_most(floor).and(!at_most(ceiling - 1)),
            Comparison::NotEqual => at_most(ceiling - 1).or(!at_most(floor)),
        })
    }

    fn switch(&mut self, subject: Subject, most: i128) -> Expr {
        if let Some(&switch) = self.switches.get(&(subject, most)) {
            return Expr::is(switch, ON);
        }
        let switch = self.column(2);
        self.switches.insert((subject, most), switch);
        self.theory.facts.push(Fact {
            when: vec![(switch, ON)],
            subject,
            low: None,
            high: Some(most),
        });
        self.theory.facts.push(Fact {
            when: vec![(switch, ValueId::new(0))],
            subject,
            low: Some(most + 1),
            high: None,
        });
        Expr::is(switch, ON)
    }
}
