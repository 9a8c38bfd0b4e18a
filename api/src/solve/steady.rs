//! Keeping a suite as it was through an edit that does not call for another.

use tcsat_model::{Model, ParamId, Rotation, Test, ValueId, WrittenTest};

use super::Solved;
use crate::Options;

/// For each old name, its position among the new: the same name, or else a new name in its place.
fn positions<'a>(
    old: impl Iterator<Item = &'a str> + Clone,
    new: impl Iterator<Item = &'a str>,
) -> Option<Vec<usize>> {
    let new: Vec<&str> = new.collect();
    let position = |(at, name): (usize, &str)| {
        new.iter().position(|own| *own == name).or_else(|| {
            new.get(at).filter(|own| !old.clone().any(|name| name == **own)).map(|_| at)
        })
    };
    old.clone()
        .enumerate()
        .map(position)
        .collect::<Option<Vec<_>>>()
        .filter(|own| own.len() == new.len())
}

/// The same tests in a model whose names or order have changed.
fn translated(tests: &[Test], old: &Model, new: &Model) -> Option<Vec<Test>> {
    let mut moved = vec![Test::new(vec![None; new.parameters.len()]); tests.len()];
    let params = positions(
        old.parameters.iter().map(|own| own.name.as_str()),
        new.parameters.iter().map(|own| own.name.as_str()),
    )?;
    for (from, to) in old.param_ids().zip(params.into_iter().map(ParamId::new)) {
        let (before, after) = (&old.parameter(from).values, &new.parameter(to).values);
        let values =
            positions(before.iter().map(|own| own.name()), after.iter().map(|own| own.name()))?;
        for (test, moved) in tests.iter().zip(&mut moved) {
            let Some(value) = test.cells[from.index()].map(ValueId::index) else { continue };
            let (was, is) = (&before[value], &after[values[value]]);
            (was.weight == is.weight).then_some(())?;
            moved.cells[to.index()] = Some(ValueId::new(values[value]));
            moved.texts.extend(
                test.texts
                    .get(&from)
                    .filter(|_| was.expansions == is.expansions)
                    .map(|text| (to, text.clone())),
            );
        }
    }
    let mut rotation = Rotation::new(new, &moved);
    moved.iter_mut().for_each(|test| rotation.fill(test));
    Some(moved)
}

impl Solved {
    /// Takes the earlier suite's tests in place of its own if they are complete and valid here too,
    /// and no worse. With `is_steady` they may be worse, so long as the same is to be covered.
    pub fn keep_to(&mut self, earlier: &Self, is_steady: bool, options: &Options) {
        let model = self.design.model();
        let Some(tests) = translated(&earlier.solution.tests, earlier.design.model(), model) else {
            return;
        };
        let cost = |tests: &[Test]| tests.iter().map(|test| model.cost(test)).sum::<u64>();
        let has_same_demands = self.solution.coverage.counts == earlier.solution.coverage.counts
            && earlier.solution.cost.map(|(own, _)| own)
                == self.solution.cost.map(|_| cost(&tests));
        let is_wanted =
            cost(&tests) <= cost(&self.solution.tests) || (is_steady && has_same_demands);

        let frozen = self.frozen.as_ref().map_or(&[][..], |frozen| &frozen.suite.tests);
        let written: Vec<WrittenTest> = tests.iter().map(WrittenTest::from).collect();
        let begins_alike = written.starts_with(frozen) && self.fate.kept.len() == frozen.len();
        if is_wanted
            && begins_alike
            && tcsat_verify::verify(&self.design.prepared, &written, 0, options)
                .is_ok_and(|verdict| verdict.passes())
        {
            self.solution.cost = self.solution.cost.map(|(_, least)| (cost(&tests), least));
            self.solution.unshown = Rotation::new(model, &tests)
                .unshown()
                .into_iter()
                .filter(|own| {
                    self.solution.unshown.iter().any(|other| (own.0, own.1) == (other.0, other.1))
                })
                .collect();
            self.solution.tests = tests;
        }
    }
}
