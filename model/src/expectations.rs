//! Which results a test should have.

use std::borrow::Cow;
use std::collections::HashSet;

use crate::{CALENDAR, Cells, Expectation, Expr, Formula, Model, Number, OutputId, Unit};

impl Formula {
    /// The result for this test, or an empty text where there is none.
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

impl Model {
    /// For each output, what the last matching assignment says, or else its default.
    pub fn expectations(&self, test: &impl Cells) -> Vec<Cow<'_, Expectation>> {
        let mut values: Vec<_> = self.outputs.iter().map(|output| &output.default).collect();
        for assignment in
            self.assignments.iter().filter(|assignment| self.is_true(&assignment.condition, test))
        {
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

    /// The [expectations](Self::expectations) as texts.
    pub fn expected_outputs(&self, test: &impl Cells) -> Vec<Cow<'_, str>> {
        let texts = self.expectations(test).into_iter().map(|expected| match expected {
            Cow::Borrowed(expected) => Cow::Borrowed(expected.text()),
            Cow::Owned(expected) => Cow::Owned(expected.text),
        });
        texts.collect()
    }

    /// The output's default, and then what each assignment says of it.
    pub fn possible_expectations(&self, output: OutputId) -> impl Iterator<Item = &Expectation> {
        let assigned =
            self.assignments.iter().filter_map(move |assignment| assignment.value_of(output));
        [&self.output(output).default].into_iter().chain(assigned)
    }

    /// Whether some expectation of the output is a formula.
    pub fn is_computed(&self, output: OutputId) -> bool {
        self.possible_expectations(output).any(|expected| expected.formula().is_some())
    }

    /// The statement that the output's winning expectation is a wanted one. `wanted` gives the
    /// condition under which an expectation is wanted, or `None` if it never is. The statement is
    /// never unknown.
    pub fn output_where(
        &self,
        output: OutputId,
        mut wanted: impl FnMut(&Expectation) -> Option<Expr>,
    ) -> Expr {
        let mut ways = Vec::new();
        // The last assignment wins, so these are the conditions of later ones, which must not hold.
        let mut overruling: Vec<&Expr> = Vec::new();
        let assigned = self.assignments.iter().rev().filter_map(|assignment| {
            Some((Some(&assignment.condition), assignment.value_of(output)?))
        });
        for (condition, expected) in assigned.chain([(None, &self.output(output).default)]) {
            let Some(wanted) = wanted(expected) else {
                overruling.extend(condition);
                continue;
            };
            // An assignment that is wanted outright may as well win over the earlier ones.
            let is_outright = wanted == Expr::constant(true);
            let mut parts: Vec<Expr> = condition.cloned().map(Expr::holds).into_iter().collect();
            if !is_outright {
                parts.push(wanted.holds());
            }
            parts.extend(overruling.iter().map(|&later| !later.clone().holds()));
            ways.push(Expr::All(parts));
            if !is_outright {
                overruling.extend(condition);
            }
        }
        Expr::Any(ways)
    }

    /// Every behaviour that the model names for an output, once.
    pub fn known_behaviours(&self, output: OutputId) -> Vec<&str> {
        let all = self.possible_expectations(output);
        let mut seen = HashSet::new();
        let behaviours = all.flat_map(Expectation::behaviours).map(String::as_str);
        behaviours.filter(|behaviour| seen.insert(*behaviour)).collect()
    }
}
