//! Expected results, and the steps of a test in which they are seen.

use crate::{Cells, Expr, Model, Origin, ParamId};

crate::index_type! {
    /// An output's position in its model.
    OutputId(u32)
}

/// An expected result. It takes no part in coverage.
#[derive(Clone, Debug, PartialEq)]
pub struct Output {
    pub name: String,
    pub default: Expectation,
}

/// One behaviour, or several of which any is right.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expectation {
    behaviours: Vec<String>,
    text: String,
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
        Self { text: behaviours.join(" | "), behaviours }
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
    pub fn expectations(&self, test: &impl Cells) -> Vec<&Expectation> {
        let mut values: Vec<_> = self.outputs.iter().map(|output| &output.default).collect();
        for assignment in self.assignments.iter().filter(|a| self.is_true(&a.condition, test)) {
            for (output, value) in &assignment.values {
                values[output.index()] = value;
            }
        }
        values
    }

    /// The same as text.
    pub fn expected_outputs(&self, test: &impl Cells) -> Vec<&str> {
        self.expectations(test).into_iter().map(Expectation::text).collect()
    }

    /// Every behaviour that the model names for an output, once.
    pub fn known_behaviours(&self, output: OutputId) -> Vec<&str> {
        let assigned = self.assignments.iter().filter_map(|a| a.value_of(output));
        let all = [&self.output(output).default].into_iter().chain(assigned);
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
