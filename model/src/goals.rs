//! What a complete suite holds besides its combinations: each outcome, and each boundary.

use std::collections::BTreeSet;

use num_traits::ToPrimitive;

use crate::{
    Arithmetic, Comparison, Demand, Exact, Expansion, Expectation, Expr, Forced, Model, Node,
    Origin, OutputId, ParamId, Stride, Term, Test, Unit,
};

/// The outcomes of one output, times the terms in its conditions. Each outcome repeats them all.
pub const MOST_OUTCOME_TERMS: usize = 200_000;

impl Model {
    /// Some may be impossible. Those of an output that is [too large](Model::has_too_many_outcomes) are left out.
    pub fn goals(&self) -> Vec<Forced> {
        let outputs = self.output_ids().filter(|&output| !self.has_too_many_outcomes(output));
        outputs.flat_map(|output| self.outcomes(output)).chain(self.boundaries()).collect()
    }

    pub fn has_too_many_outcomes(&self, output: OutputId) -> bool {
        let assignments =
            self.assignments.iter().filter(|assignment| assignment.value_of(output).is_some());
        let terms: usize =
            assignments.map(|assignment| assignment.condition.size_and_depth().0).sum();
        let computed = self
            .possible_expectations(output)
            .filter(|expected| expected.formula().is_some())
            .count();
        terms.saturating_mul(self.known_behaviours(output).len() + computed) > MOST_OUTCOME_TERMS
    }

    /// One for each value, and one for each formula.
    fn outcomes(&self, output: OutputId) -> Vec<Forced> {
        let assigned = self.assignments.iter().filter_map(|assignment| {
            Some((assignment.value_of(output)?, assignment.origin.clone()))
        });
        let all: Vec<_> = [(&self.output(output).default, Origin::default())]
            .into_iter()
            .chain(assigned)
            .collect();
        let mut seen = BTreeSet::new();
        let outcome = |(expected, origin): &(&Expectation, Origin)| {
            let (name, is_computed) = (&self.output(output).name, expected.formula().is_some());
            let text = expected
                .formula()
                .map_or_else(|| expected.text().to_owned(), |formula| self.term(&formula.term));
            let is_same = |other: &Expectation| {
                if is_computed { std::ptr::eq(other, *expected) } else { other == *expected }
            };
            (is_computed || seen.insert(text.clone())).then(|| Forced {
                demand: Demand::Outcome,
                name: Some(format!("{name} = {}", if text.is_empty() { "\"\"" } else { &text })),
                statement: self
                    .output_where(output, |other| is_same(other).then(|| Expr::constant(true))),
                origin: origin.clone(),
            })
        };
        all.iter().filter(|_| all.len() > 1).filter_map(outcome).collect()
    }

    fn boundaries(&self) -> Vec<Forced> {
        if !self.parameters.iter().any(|parameter| parameter.has_ranges()) {
            return Vec::new();
        }
        let rules = self.rules.iter().map(|rule| (rule.expr(), &rule.origin));
        let conditions =
            self.assignments.iter().map(|assignment| (&assignment.condition, &assignment.origin));
        let (mut goals, mut seen) = (Vec::new(), BTreeSet::new());
        for (expr, origin) in rules.chain(conditions) {
            let mut found = Vec::new();
            expr.walk(&mut |node, _| {
                if let Node::Expr(Expr::Compare(left, comparison, right)) = node {
                    found.extend(self.sides(left, *comparison, right));
                    found.extend(self.sides(right, comparison.mirrored(), left));
                }
            });
            found.sort_unstable();
            for (param, ticks) in found.into_iter().filter(|&boundary| seen.insert(boundary)) {
                let (parameter, unit) = (self.parameter(param), self.parameter(param).unit());
                let constant = if unit == Unit::Day {
                    Term::Date(ticks)
                } else {
                    Term::Number(unit.number(ticks))
                };
                goals.push(Forced {
                    demand: Demand::Boundary,
                    name: Some(format!("{} = {}", parameter.name, parameter.text_of_ticks(ticks))),
                    statement: Expr::compare(Term::Param(param), Comparison::Equal, constant),
                    origin: origin.clone(),
                });
            }
        }
        goals
    }

    /// The ticks next to where a comparison of a range with a constant inside it changes.
    fn sides(&self, term: &Term, comparison: Comparison, other: &Term) -> Vec<(ParamId, i64)> {
        let &Term::Param(param) = term else { return Vec::new() };
        let (parameter, nothing) = (self.parameter(param), Test::new(Vec::new()));
        let is_constant =
            || Expr::compare(other.clone(), comparison, other.clone()).scope().is_empty();
        let Some(constant) =
            self.compute(other, &nothing).filter(|_| parameter.has_ranges() && is_constant())
        else {
            return Vec::new();
        };
        let unit = parameter.unit();
        let Some(point) = constant.apply(Arithmetic::Multiply, &unit.scale().into()) else {
            return Vec::new();
        };
        let ranges = parameter
            .values
            .iter()
            .flat_map(|value| &value.expansions)
            .filter(|expansion| matches!(expansion, Expansion::Range { .. }));
        let spans =
            |stride: Stride| (Exact::from(stride.low)..=stride.high.into()).contains(&point);
        if !ranges.filter_map(|expansion| expansion.stride(unit)).any(spans) {
            return Vec::new();
        }

        let named = parameter.values.iter().filter_map(|value| {
            Expansion::Text(value.name().to_owned())
                .stride(unit)
                .filter(|_| !value.expands_to_numbers())
        });
        let strides: Vec<Stride> =
            parameter.value_ids().flat_map(|value| parameter.strides(value)).chain(named).collect();
        let point = point.fraction();
        let [floor, ceiling] = [point.floor(), point.ceil()]
            .map(|whole| whole.to_integer().to_i128().expect("the point lies inside a range"));
        let at_most =
            |limit: i128| strides.iter().filter_map(|stride| stride.greatest_up_to(limit)).max();
        let at_least =
            |limit: i128| strides.iter().filter_map(|stride| stride.least_from(limit)).min();
        let sides = match comparison {
            Comparison::Greater | Comparison::LessOrEqual => {
                [at_most(floor), at_least(floor + 1), None]
            }
            Comparison::Less | Comparison::GreaterOrEqual => {
                [at_most(ceiling - 1), at_least(ceiling), None]
            }
            Comparison::Equal | Comparison::NotEqual => {
                [at_most(ceiling - 1), at_least(ceiling), at_least(floor + 1)]
            }
        };
        sides.into_iter().flatten().map(|ticks| (param, ticks)).collect()
    }
}

impl Stride {
    fn greatest_up_to(self, limit: i128) -> Option<i64> {
        let (low, step) = (i128::from(self.low), i128::from(self.step));
        (low <= limit).then(|| (low + (limit.min(self.high.into()) - low) / step * step) as i64)
    }

    fn least_from(self, limit: i128) -> Option<i64> {
        let (high, step) = (i128::from(self.high), i128::from(self.step));
        (limit <= high).then(|| (high - (high - limit.max(self.low.into())) / step * step) as i64)
    }
}
