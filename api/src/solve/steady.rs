//! Keeping a suite as it was through an edit that does not call for another.

use tcsat_model::{Model, ParamId, Parameter, Rotation, Test, Value, ValueId, WrittenTest};

use super::Solved;
use crate::Options;

/// For each old name, its position among the new ones: that of the same name, or else its old
/// position, if a name that is new stands there. There are none if anything was added or removed.
fn positions(old: &[&str], new: &[&str]) -> Option<Vec<usize>> {
    if old.len() != new.len() {
        return None;
    }
    let new_position = |(old_position, name): (usize, &&str)| {
        let renamed_in_place = || (!old.contains(&new[old_position])).then_some(old_position);
        new.iter().position(|other| other == name).or_else(renamed_in_place)
    };
    old.iter().enumerate().map(new_position).collect()
}

fn parameter_names(model: &Model) -> Vec<&str> {
    model.parameters.iter().map(|parameter| parameter.name.as_str()).collect()
}

fn value_names(parameter: &Parameter) -> Vec<&str> {
    parameter.values.iter().map(Value::name).collect()
}

/// The same tests in a model whose names or order have changed.
fn translated(tests: &[Test], old: &Model, new: &Model) -> Option<Vec<Test>> {
    let mut new_tests = vec![Test::new(vec![None; new.parameters.len()]); tests.len()];
    let param_positions = positions(&parameter_names(old), &parameter_names(new))?;
    for (old_param, position) in old.param_ids().zip(param_positions) {
        let new_param = ParamId::new(position);
        let value_positions = positions(
            &value_names(old.parameter(old_param)),
            &value_names(new.parameter(new_param)),
        )?;
        for (old_test, new_test) in tests.iter().zip(&mut new_tests) {
            let Some(old_value) = old_test.cells[old_param.index()] else { continue };
            let new_value = ValueId::new(value_positions[old_value.index()]);
            let before = old.value(old_param, old_value);
            let after = new.value(new_param, new_value);
            if before.weight != after.weight {
                return None;
            }
            new_test.cells[new_param.index()] = Some(new_value);
            if before.expansions == after.expansions
                && let Some(text) = old_test.texts.get(&old_param)
            {
                new_test.texts.insert(new_param, text.clone());
            }
        }
    }
    let mut rotation = Rotation::new(new, &new_tests);
    for test in &mut new_tests {
        rotation.fill(test);
    }
    Some(new_tests)
}

impl Solved {
    /// Takes the earlier suite's tests in place of its own if they are complete and valid here too,
    /// and no worse. With `is_steady` they may be worse, so long as the same is to be covered.
    pub fn keep_to(&mut self, earlier: &Self, is_steady: bool, options: &Options) {
        let model = self.design.model();
        let Some(tests) = translated(&earlier.solution.tests, earlier.design.model(), model) else {
            return;
        };
        let cost_of = |tests: &[Test]| tests.iter().map(|test| model.cost(test)).sum::<u64>();
        let cost = cost_of(&tests);
        let earlier_cost = earlier.solution.cost.map(|(cost, _)| cost);
        let has_same_demands = self.solution.coverage.counts == earlier.solution.coverage.counts
            && earlier_cost == self.solution.cost.map(|_| cost);
        let is_wanted = cost <= cost_of(&self.solution.tests) || (is_steady && has_same_demands);
        if !is_wanted || !self.could_be(&tests, options) {
            return;
        }

        let mut unshown = Rotation::new(model, &tests).unshown();
        unshown.retain(|(param, value, _)| {
            let mut unshown_here = self.solution.unshown.iter();
            unshown_here
                .any(|(other_param, other_value, _)| (param, value) == (other_param, other_value))
        });
        self.solution.unshown = unshown;
        self.solution.cost = self.solution.cost.map(|(_, least)| (cost, least));
        self.solution.tests = tests;
    }

    /// Whether the tests begin with the frozen ones, and are valid and complete.
    fn could_be(&self, tests: &[Test], options: &Options) -> bool {
        let frozen = self.frozen.as_ref().map_or(&[][..], |frozen| &frozen.suite.tests);
        let written: Vec<WrittenTest> = tests.iter().map(WrittenTest::from).collect();
        written.starts_with(frozen)
            && self.fate.kept.len() == frozen.len()
            && tcsat_verify::verify(&self.design.prepared, &written, 0, options)
                .is_ok_and(|verdict| verdict.passes())
    }
}
