//! The *abstract* encoding, whose size does not depend on how wide the ranges are.
//!
//! It is the Boolean abstraction of lazy SMT solving. Each linear inequality becomes a hidden
//! switch, which the CNF treats like any parameter. The [`Theory`] says what the switches and the
//! values mean for the numbers, and the solver checks that.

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
use crate::{Encoding, Fact, Numbers, Spellings, Subject, Theory};

/// The two values of a switch.
const OFF: ValueId = ValueId::new(0);
const ON: ValueId = ValueId::new(1);

impl Encoding {
    /// An encoding with the same choices, constraints and statements, in which switches stand for
    /// the inequalities. They come after the other columns. Returns `None` where some arithmetic on
    /// ranges is not linear.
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
        for &param in &self.numbers.params {
            builder.variable(param)?;
        }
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
        encoding.theory = builder.theory;
        encoding.hidden_columns = hidden_columns;
        Some(encoding)
    }
}

/// Rewrites statements over switches. `None` from a method means that the arithmetic is not linear,
/// or is too large.
struct Builder<'m> {
    model: &'m Model,
    /// The hidden columns so far.
    hidden: Vec<Parameter>,
    theory: Theory,
    /// The position of each sum in the theory.
    sums: BTreeMap<Vec<(usize, i128)>, usize>,
    /// The switch for each subject and the most that it is while the switch is on.
    switches: BTreeMap<(Subject, i128), ParamId>,
}

impl Builder<'_> {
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
    fn variable(&mut self, param: ParamId) -> Option<usize> {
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
        let low = Some(stride.low.into());
        let high = Some(stride.high.into());
        if stride.step > 1 && stride.low < stride.high {
            // The variable, less a whole number of steps, is the stride's first number.
            let steps = self.theory.limits.len();
            self.theory.limits.push((0, stride.count() as i128 - 1));
            let subject = self.subject(vec![(variable, 1), (steps, -i128::from(stride.step))]);
            self.theory.facts.push(Fact { when: when.clone(), subject, low, high: low });
        }
        self.theory.facts.push(Fact { when, subject: Subject::Variable(variable), low, high });
    }

    /// The statement with switches in place of the comparisons that read ranges.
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
                let left = self.term(left, &mut params)?;
                let right = self.term(right, &mut params)?;
                if params.iter().any(|&param| self.model.parameter(param).has_ranges()) {
                    self.comparison(&left, *comparison, &right, &params)?
                } else {
                    Expr::compare(left, *comparison, right)
                }
            }
        })
    }

    /// Rewrites the statements inside a term, and adds the parameters that it reads outside those
    /// to `params`.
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

    /// Rewrites a comparison, whose sides read `params`.
    fn comparison(
        &mut self,
        left: &Term,
        comparison: Comparison,
        right: &Term,
        params: &[ParamId],
    ) -> Option<Expr> {
        let model = self.model;
        let mut lineariser = Lineariser { model, undefined: Vec::new() };
        let lefts = lineariser.cases(left)?;
        let rights = lineariser.cases(right)?;
        let mut ways = Vec::new();
        for (mut guards, difference) in lineariser.combined(lefts, Arithmetic::Subtract, rights)? {
            guards.push(self.against_zero(&difference, comparison)?);
            ways.push(Expr::All(guards));
        }

        let are_numbers = all_take(model, params, |parameter, value| {
            parameter.holds_number(value)
                || matches!(parameter.value(value).scalar(), Scalar::Number(_))
        });
        // Where a side is no number, `!=` holds and every other comparison fails, with these
        // exceptions.
        let exceptions = match (left, right) {
            (Term::Param(left), Term::Param(right)) => {
                comparable_texts(model, *left, comparison, *right)
            }
            _ if comparison == Comparison::NotEqual => Expr::Any(lineariser.undefined),
            _ => Expr::constant(false),
        };
        let otherwise =
            if comparison == Comparison::NotEqual { !exceptions.holds() } else { exceptions };
        let as_numbers = are_numbers.clone().and(Expr::Any(ways));
        let where_known = as_numbers.or((!are_numbers).and(otherwise)).holds();
        // This is unknown where a parameter is skipped, and so makes the comparison unknown there.
        let has_values = all_take(model, params, |_, _| true);
        Some(has_values.iff(where_known))
    }

    /// The statement over switches that compares the sum with zero.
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

    /// The statement that the subject is at most `most`.
    fn switch(&mut self, subject: Subject, most: i128) -> Expr {
        if let Some(&switch) = self.switches.get(&(subject, most)) {
            return Expr::is(switch, ON);
        }
        let switch = self.column(2);
        self.switches.insert((subject, most), switch);
        let fact = |state, low, high| Fact { when: vec![(switch, state)], subject, low, high };
        self.theory.facts.push(fact(ON, None, Some(most)));
        self.theory.facts.push(fact(OFF, Some(most + 1), None));
        Expr::is(switch, ON)
    }
}

/// The statement that each of the parameters takes a wanted value.
fn all_take(
    model: &Model,
    params: &[ParamId],
    is_wanted: impl Fn(&Parameter, ValueId) -> bool,
) -> Expr {
    let takes_wanted = |&param: &ParamId| {
        let parameter = model.parameter(param);
        let wanted = parameter.value_ids().filter(|&value| is_wanted(parameter, value));
        Expr::Is(param, wanted.collect())
    };
    Expr::All(params.iter().map(takes_wanted).collect())
}

/// The statement that two parameters take texts which compare otherwise than a text and a number
/// do.
fn comparable_texts(model: &Model, left: ParamId, comparison: Comparison, right: ParamId) -> Expr {
    let texts = |param: ParamId| {
        let parameter = model.parameter(param);
        let named = parameter.value_ids().filter(|&value| !parameter.holds_number(value));
        let scalars = named.map(|value| (value, parameter.value(value).scalar()));
        scalars.filter(|(_, scalar)| matches!(scalar, Scalar::Text(_))).collect::<Vec<_>>()
    };
    let right_texts = texts(right);
    let holds_usually = comparison == Comparison::NotEqual;
    let mut pairs = Vec::new();
    for (left_value, left_text) in texts(left) {
        for &(right_value, right_text) in &right_texts {
            if comparison.holds(&left_text, &right_text) != holds_usually {
                pairs.push(Expr::is(left, left_value).and(Expr::is(right, right_value)));
            }
        }
    }
    Expr::Any(pairs)
}
