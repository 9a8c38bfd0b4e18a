//! What a complete suite holds besides its combinations: each outcome, and each boundary.

use std::collections::BTreeSet;

use num_traits::ToPrimitive;

use crate::{
    Arithmetic, Comparison, Demand, Exact, Expansion, Expectation, Expr, Forced, Model, Node,
    Origin, OutputId, ParamId, Stride, Term, Test, Unit,
};

/// The limit on the outcomes of one output, times the terms in its conditions. Each outcome repeats
/// all those terms.
const MOST_OUTCOME_TERMS: usize = 200_000;

impl Model {
    /// The outcomes and boundaries that a suite should hold. Some may be impossible. The outcomes
    /// of an output that has [too many](Model::has_too_many_outcomes) are left out.
    pub fn goals(&self) -> Vec<Forced> {
        let outputs = self.output_ids().filter(|&output| !self.has_too_many_outcomes(output));
        outputs.flat_map(|output| self.outcomes(output)).chain(self.boundaries()).collect()
    }

    /// Whether the statements for this output's outcomes would be too large for the solver.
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

    /// One goal for each different value of the output, and one for each formula. An output that
    /// nothing assigns has none.
    fn outcomes(&self, output: OutputId) -> Vec<Forced> {
        let mut all = vec![(&self.output(output).default, Origin::default())];
        for assignment in &self.assignments {
            all.extend(
                assignment.value_of(output).map(|expected| (expected, assignment.origin.clone())),
            );
        }
        if all.len() == 1 {
            return Vec::new();
        }
        let mut goals = Vec::new();
        let mut seen = BTreeSet::new();
        for (expected, origin) in all {
            let text = match expected.formula() {
                Some(formula) => self.term(&formula.term),
                None if seen.insert(expected.text()) => expected.text().to_owned(),
                None => continue,
            };
            // Two lines with the same formula are two outcomes.
            let is_same = |other: &Expectation| match expected.formula() {
                Some(_) => std::ptr::eq(other, expected),
                None => other == expected,
            };
            let shown = if text.is_empty() { "\"\"" } else { &text };
            goals.push(Forced {
                demand: Demand::Outcome,
                name: Some(format!("{} = {shown}", self.output(output).name)),
                statement: self
                    .output_where(output, |other| is_same(other).then(|| Expr::constant(true))),
                origin,
            });
        }
        goals
    }

    /// One goal for each number that lies next to a constant which a rule or condition compares
    /// with a range.
    fn boundaries(&self) -> Vec<Forced> {
        if !self.parameters.iter().any(|parameter| parameter.has_ranges()) {
            return Vec::new();
        }
        let rules = self.rules.iter().map(|rule| (rule.expr(), &rule.origin));
        let conditions =
            self.assignments.iter().map(|assignment| (&assignment.condition, &assignment.origin));
        let mut goals = Vec::new();
        let mut seen = BTreeSet::new();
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
                let parameter = self.parameter(param);
                let constant = match parameter.unit() {
                    Unit::Day => Term::Date(ticks),
                    unit => Term::Number(unit.number(ticks)),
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

    /// The ticks on each side of where a comparison changes its truth. There are none unless `term`
    /// is a parameter with ranges, and `other` is a constant inside one of them.
    fn sides(&self, term: &Term, comparison: Comparison, other: &Term) -> Vec<(ParamId, i64)> {
        let &Term::Param(param) = term else { return Vec::new() };
        let parameter = self.parameter(param);
        let Some(constant) = self.compute(other, &Test::default()) else { return Vec::new() };
        // A count has a result even in a test without cells.
        let is_constant =
            || Expr::compare(other.clone(), comparison, other.clone()).scope().is_empty();
        if !parameter.has_ranges() || !is_constant() {
            return Vec::new();
        }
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

        // A value that is named by a number is a neighbour too.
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
