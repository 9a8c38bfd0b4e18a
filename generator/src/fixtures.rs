//! Problems for the tests of the methods, and a plain count of what a suite covers.

use std::collections::BTreeMap;
use std::sync::Arc;

use tcsat_encoder::{Encoding, Row};
use tcsat_model::{Expr, Group, Model, ParamId, Parameter, Rule, RuleKind, ValueId};
use tcsat_solver::{Oracle, SolverKind, Stop};
use tcsat_verify::random::Random;
use tcsat_verify::required::{Ignored, Required};
use tcsat_verify::subsets::Subsets;

use crate::problem::{Part, Problem, Slot, Slots, split};

pub fn random_part(sizes: &[usize], strength: usize, random: &mut Random) -> Part {
    let model = Arc::new(random_model(sizes, random));
    let encoding = Arc::new(Encoding::new(Arc::clone(&model), &[]).unwrap());
    let mut whole = Oracle::new(&encoding, SolverKind::BatSat, &Stop::default());
    whole.exclude_dead_choices().unwrap();
    let required = Required::new(&model, Some(strength)).unwrap();
    split(&mut whole, &required, &Ignored::new(&model, &encoding.layout), &Arc::default())
        .unwrap()
        .remove(0)
}

/// Draws a model with a rule, a skip, an ignored pair and a stronger group.
fn random_model(sizes: &[usize], random: &mut Random) -> Model {
    let parameter = |(index, &size): (usize, &usize)| {
        Parameter::new(format!("p{index}"), (0..size).map(|value| value.to_string()))
    };
    let mut value =
        |param: usize| (ParamId::new(param), vec![ValueId::new(random.below(sizes[param]))]);
    let mut test = |param| {
        let (param, values) = value(param);
        Expr::Is(param, values)
    };
    let kinds = [
        RuleKind::Require(!test(0).and(test(1))),
        RuleKind::Skip { condition: test(2), parameters: vec![ParamId::new(4)] },
    ];
    let mut model = Model {
        parameters: sizes.iter().enumerate().map(parameter).collect(),
        rules: kinds.map(|kind| Rule { kind, origin: Default::default() }).into(),
        ..Model::default()
    };
    model.cover.ignored.push(vec![value(1), value(3)]);
    model.cover.groups.push(Group {
        strength: 3,
        parameters: (2..5).map(ParamId::new).collect(),
        only_adds: true,
    });
    model
}

/// Lists, for each layer and tuple, the tests that cover it.
pub fn coverage<'r>(
    problem: &Problem,
    rows: impl Iterator<Item = (usize, &'r Row)>,
) -> BTreeMap<(usize, Slots), Vec<usize>> {
    let mut coverage: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (test, row) in rows {
        for (index, layer) in problem.layers.iter().enumerate() {
            let slots: Vec<Slot> = layer.slots_of(row).collect();
            let mut subsets = Subsets::new(layer.strength, slots.len());
            while let Some(subset) = subsets.advance() {
                let tuple: Slots = subset.iter().map(|&position| slots[position]).collect();
                if !problem.ignores(layer, &tuple) {
                    coverage.entry((index, tuple)).or_default().push(test);
                }
            }
        }
    }
    coverage
}

pub fn tuples(problem: &Problem, rows: &[Row]) -> Vec<(usize, Slots)> {
    coverage(problem, rows.iter().enumerate()).into_keys().collect()
}
