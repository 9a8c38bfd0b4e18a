//! Expected results, and the steps of a test in which they are seen.

use std::borrow::Cow;

use crate::{
    Arithmetic, CALENDAR, Cells, Comparison, Expr, Magnitudes, Model, Number, Origin, ParamId,
    Term, Unit,
};

crate::index_type! {
    /// An output's position in its model.
    OutputId(u32)
}

/// An expected result.
#[derive(Clone, Debug, PartialEq)]
pub struct Output {
    pub name: String,
    pub default: Expectation,
}

/// Arithmetic on a test's numbers and dates.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Formula {
    pub term: Term,
    /// Of its result, which has more places only where it needs them.
    pub unit: Unit,
}

impl Formula {
    /// True where it has a result.
    pub fn is_defined(&self) -> Expr {
        let compared =
            |comparison| Expr::compare(self.term.clone(), comparison, Term::Number(0.into()));
        compared(Comparison::GreaterOrEqual).or(compared(Comparison::Less))
    }

    fn is_not_zero(&self) -> Expr {
        let compared =
            |comparison| Expr::compare(self.term.clone(), comparison, Term::Number(0.into()));
        compared(Comparison::Greater).or(compared(Comparison::Less))
    }

    /// For a date: true where the result is no day of the calendar. `None` where it is sure to be one.
    fn leaves_calendar(&self, magnitudes: &mut Magnitudes) -> Option<Expr> {
        if self.unit != Unit::Day {
            return None;
        }
        let magnitude = magnitudes.of(&self.term).ok()?;
        if magnitude.is_whole_within(-CALENDAR.start()) {
            return None;
        }
        let compared =
            |comparison, day| Expr::compare(self.term.clone(), comparison, Term::Date(day));
        let mut ways = vec![
            compared(Comparison::Less, *CALENDAR.start()),
            compared(Comparison::Greater, *CALENDAR.end()),
        ];
        if !magnitude.is_whole_within(i64::MAX) {
            let fraction = without_whole_summands(&self.term, magnitudes)
                .then(Arithmetic::Remainder, Term::Number(1.into()));
            let has_fraction = Formula { term: fraction, unit: Unit::WHOLE }.is_not_zero();
            ways.push(self.is_defined().and(has_fraction));
        }
        Some(Expr::Any(ways))
    }

    /// Empty where it has no result.
    pub fn text(&self, model: &Model, test: &impl Cells) -> String {
        let Some(result) = model.compute(&self.term, test) else { return String::new() };
        match self.unit {
            Unit::Place(places) => result.with_places(places.into()),
            Unit::Day => match result.short().and_then(Number::as_integer) {
                Some(day) if CALENDAR.contains(&day) => Unit::Day.text(day),
                // Only a test that breaks a rule gets here: see `Model::beyond_calendar`.
                _ => "no date".to_owned(),
            },
        }
    }
}

/// A term with the same fractional part. Leaving out the dates spares the solver their ranges.
fn without_whole_summands(term: &Term, magnitudes: &mut Magnitudes) -> Term {
    let mut is_whole =
        |term: &Term| magnitudes.of(term).is_ok_and(|size| size.is_whole_within(i64::MAX));
    let Term::Chain(first, rest) = term else { return term.clone() };
    let adds = |operator: &Arithmetic| matches!(operator, Arithmetic::Add | Arithmetic::Subtract);
    let sum_start = rest.iter().rposition(|(operator, _)| !adds(operator)).map_or(0, |at| at + 1);
    let first =
        if sum_start == 0 && is_whole(first) { Term::Number(0.into()) } else { Term::clone(first) };
    let summands = rest[sum_start..].iter().filter(|(_, summand)| !is_whole(summand));
    let kept = rest[..sum_start].iter().chain(summands).cloned();
    kept.fold(first, |sum, (operator, operand)| sum.then(operator, operand))
}

/// One behaviour, several of which any is right, or a formula.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expectation {
    behaviours: Vec<String>,
    text: String,
    formula: Option<Formula>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Assignment {
    pub condition: Expr,
    pub values: Vec<(OutputId, Expectation)>,
    pub origin: Origin,
}

/// A part of a test that enters some parameters and shows some outputs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub name: String,
    pub parameters: Vec<ParamId>,
    pub outputs: Vec<OutputId>,
}

impl Expectation {
    pub fn any_of(behaviours: Vec<String>) -> Self {
        Self { text: behaviours.join(" | "), behaviours, formula: None }
    }

    /// It has no behaviour and no text until it is [computed](Model::expectations).
    pub fn computed(formula: Formula) -> Self {
        Self { behaviours: Vec::new(), text: String::new(), formula: Some(formula) }
    }

    pub fn formula(&self) -> Option<&Formula> {
        self.formula.as_ref()
    }

    pub fn behaviours(&self) -> &[String] {
        &self.behaviours
    }

    /// As a suite shows it.
    pub fn text(&self) -> &str {
        &self.text
    }
}

impl From<String> for Expectation {
    fn from(behaviour: String) -> Self {
        Self::any_of(vec![behaviour])
    }
}

impl Assignment {
    pub fn value_of(&self, output: OutputId) -> Option<&Expectation> {
        self.values.iter().rfind(|(set, _)| *set == output).map(|(_, value)| value)
    }
}

impl Model {
    pub fn output(&self, id: OutputId) -> &Output {
        &self.outputs[id.index()]
    }

    pub fn output_named(&self, name: &str) -> Option<OutputId> {
        self.output_ids().find(|&id| self.output(id).name == name)
    }

    pub fn output_ids(&self) -> impl Iterator<Item = OutputId> + use<> {
        (0..self.outputs.len()).map(OutputId::new)
    }

    /// For each output, what the last matching assignment says, or else its default.
    pub fn expectations(&self, test: &impl Cells) -> Vec<Cow<'_, Expectation>> {
        let mut values: Vec<_> = self.outputs.iter().map(|output| &output.default).collect();
        for assignment in self.assignments.iter().filter(|a| self.is_true(&a.condition, test)) {
            for (output, value) in &assignment.values {
                values[output.index()] = value;
            }
        }
        let computed = |expected: &Expectation| {
            expected.formula().map(|formula| Cow::Owned(formula.text(self, test).into()))
        };
        values
            .into_iter()
            .map(|expected| computed(expected).unwrap_or(Cow::Borrowed(expected)))
            .collect()
    }

    /// The same as text.
    pub fn expected_outputs(&self, test: &impl Cells) -> Vec<Cow<'_, str>> {
        let texts = self.expectations(test).into_iter().map(|expected| match expected {
            Cow::Borrowed(expected) => Cow::Borrowed(expected.text()),
            Cow::Owned(expected) => Cow::Owned(expected.text),
        });
        texts.collect()
    }

    /// The default, and what each assignment says.
    pub fn possible_expectations(&self, output: OutputId) -> impl Iterator<Item = &Expectation> {
        let assigned =
            self.assignments.iter().filter_map(move |assignment| assignment.value_of(output));
        [&self.output(output).default].into_iter().chain(assigned)
    }

    pub fn is_computed(&self, output: OutputId) -> bool {
        self.possible_expectations(output).any(|expected| expected.formula.is_some())
    }

    /// True where the expectation that wins makes `wanted` of it true. Never unknown.
    pub fn output_where(
        &self,
        output: OutputId,
        mut wanted: impl FnMut(&Expectation) -> Option<Expr>,
    ) -> Expr {
        let (mut ways, mut overruling) = (Vec::new(), Vec::new());
        let assigned = self.assignments.iter().rev().filter_map(|assignment| {
            Some((Some(&assignment.condition), assignment.value_of(output)?))
        });
        for (condition, expected) in assigned.chain([(None, &self.output(output).default)]) {
            let wanted = wanted(expected);
            // Where a later one that is simply wanted wins, this one need not.
            let is_plain = wanted == Some(Expr::constant(true));
            if let Some(wanted) = wanted {
                let later = overruling
                    .iter()
                    .map(|&later_condition: &&Expr| !later_condition.clone().holds());
                let conditions =
                    condition.cloned().into_iter().chain(Some(wanted).filter(|_| !is_plain));
                ways.push(Expr::All(conditions.map(Expr::holds).chain(later).collect()));
            }
            overruling.extend(condition.filter(|_| !is_plain));
        }
        Expr::Any(ways)
    }

    /// For each output that might be computed as a date which the calendar lacks, the statement
    /// that it is. A model is refused where a valid test makes one of these true.
    pub fn beyond_calendar(&self) -> Vec<(OutputId, Expr)> {
        let mut magnitudes = Magnitudes::new(&self.parameters);
        let mut leaves =
            |expected: &Expectation| expected.formula()?.leaves_calendar(&mut magnitudes);
        let mut statements = Vec::new();
        for output in self.output_ids() {
            if self.possible_expectations(output).any(|expected| leaves(expected).is_some()) {
                statements.push((output, self.output_where(output, &mut leaves)));
            }
        }
        statements
    }

    /// Every behaviour that the model names for an output, once.
    pub fn known_behaviours(&self, output: OutputId) -> Vec<&str> {
        let all = self.possible_expectations(output);
        let mut seen = std::collections::HashSet::new();
        let behaviours = all.flat_map(Expectation::behaviours).map(String::as_str);
        behaviours.filter(|behaviour| seen.insert(*behaviour)).collect()
    }

    /// At least one step, with each parameter and output in one. Parameters that the model lists
    /// in none go to the first, and such outputs to the last.
    pub fn full_steps(&self) -> Vec<Step> {
        let only = || Step { name: "test".to_owned(), parameters: Vec::new(), outputs: Vec::new() };
        let mut steps = if self.steps.is_empty() { vec![only()] } else { self.steps.clone() };
        let is_listed = |param: &ParamId| self.steps.iter().any(|s| s.parameters.contains(param));
        steps[0].parameters.extend(self.param_ids().filter(|param| !is_listed(param)));
        steps[0].parameters.sort_unstable();
        let is_listed = |output: &OutputId| self.steps.iter().any(|s| s.outputs.contains(output));
        let last = steps.len() - 1;
        steps[last].outputs.extend(self.output_ids().filter(|output| !is_listed(output)));
        steps
    }
}
