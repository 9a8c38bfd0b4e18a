//! Whether one test is valid. `verify` and the last check before a suite is given out both ask here.
//!
//! Tests are held against the model's own statements, not the CNF.

use std::sync::Arc;

use rayon::prelude::*;
use tcsat_encoder::Encoding;
use tcsat_encoder::bits::{self, Matrix};
use tcsat_model::{Cause, Cells, Constraint, Entry, Model, ParamId, Test, WrittenTest};

/// Combinations of values in a rule's scope, up to which tests are checked by their combination.
const MOST_COMBINATIONS: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The cell holds text that is no value of the parameter.
    UnknownValue(ParamId, String),
    /// The cell is empty, and the parameter is never skipped.
    EmptyCell(ParamId),
    /// The cell names a range, and a rule needs the number inside it.
    NoNumber(ParamId),
    Breaks(Cause),
}

pub struct Inspector<'a> {
    model: &'a Model,
    encoding: Arc<Encoding>,
    constraints: Vec<Constraint<'a>>,
}

impl<'a> Inspector<'a> {
    pub fn new(model: &'a Model, encoding: &Arc<Encoding>) -> Self {
        Self { model, encoding: Arc::clone(encoding), constraints: model.constraints() }
    }

    /// What is wrong with the cells or, failing that, the rules that they break. What a helper or a
    /// `*` leaves open is for a solver.
    pub fn faults(&self, written: &WrittenTest) -> Vec<Fault> {
        let test = written.to_test();
        let faults = self.cell_faults(&test, written);
        if !faults.is_empty() || written.entries.contains(&Entry::Any) {
            return faults;
        }
        self.broken(&test).map(Fault::Breaks).collect()
    }

    /// Whether no test has a [fault](Self::faults).
    pub fn all_pass(&self, tests: &[Test]) -> bool {
        tests.par_iter().all(|test| self.cell_faults(test, &test.into()).is_empty())
            && self.all_obey(tests)
    }

    /// Whether no test [breaks](Self::broken) a rule. Tests that agree on what a rule reads are
    /// judged together, so a short rule costs little however many there are.
    pub fn all_obey(&self, tests: &[impl Cells + Sync]) -> bool {
        let layout = &self.encoding.layout;
        let read = || layout.params().filter(|&param| self.encoding.component(param).is_some());
        // By choice, and then by parameter for an empty cell: the tests that have it.
        let empty = |param: ParamId| layout.choice_count() + param.index();
        let cells = |position: usize| {
            let test = &tests[position];
            read().map(move |param| {
                test.cell(param).map_or(empty(param), |value| layout.choice(param, value).index())
            })
        };
        let holders =
            Matrix::holders(layout.choice_count() + layout.param_count(), tests.len(), cells);
        let kinds = |param: ParamId| {
            layout
                .range(param)
                .chain([empty(param)])
                .map(|cell| &holders[cell])
                .filter(|tests| !bits::is_empty(tests))
        };
        let is_short = |constraint: &&Constraint| {
            let scope = constraint.expr.scope();
            let has_kinds = |&param: &ParamId| {
                self.encoding.component(param).is_some()
                    && !self.encoding.numbers.params.contains(&param)
            };
            scope.iter().all(has_kinds)
                && scope
                    .iter()
                    .map(|&param| layout.range(param).len())
                    .fold(1, usize::saturating_mul)
                    <= MOST_COMBINATIONS.min(tests.len())
        };
        let (short, long): (Vec<_>, Vec<_>) = self.constraints.iter().partition(is_short);
        let everyone = bits::from_members(tests.len(), 0..tests.len());
        let holds_for_all = |constraint: &&Constraint| {
            let mut groups = vec![everyone.clone()];
            for param in constraint.expr.scope() {
                let narrowed = |group: &Vec<u64>, kind: &[u64]| {
                    group.iter().zip(kind).map(|(a, b)| a & b).collect()
                };
                groups = kinds(param)
                    .flat_map(|kind| groups.iter().map(move |group| narrowed(group, kind)))
                    .collect();
            }
            let mut examples = groups.iter().filter_map(|group| bits::members(group).next());
            examples.all(|example| !self.model.is_false(&constraint.expr, &tests[example]))
        };
        short.par_iter().all(holds_for_all)
            && tests
                .par_iter()
                .all(|test| self.model.broken(long.iter().copied(), test).next().is_none())
    }

    fn cell_faults(&self, test: &Test, written: &WrittenTest) -> Vec<Fault> {
        let cells = self.model.param_ids().zip(&written.entries);
        cells.filter_map(|(param, entry)| self.cell_fault(test, param, entry)).collect()
    }

    pub fn broken(&self, test: &impl Cells) -> impl Iterator<Item = Cause> {
        self.model.broken(&self.constraints, test)
    }

    fn cell_fault(&self, test: &Test, param: ParamId, entry: &Entry) -> Option<Fault> {
        let Encoding { model, layout, numbers, .. } = &*self.encoding;
        match entry {
            Entry::Unknown(text) => Some(Fault::UnknownValue(param, text.clone())),
            Entry::Empty if layout.skip(param).is_none() => Some(Fault::EmptyCell(param)),
            Entry::Value(value, Some(text)) if !model.value(param, *value).is_shown_by(text) => {
                Some(Fault::UnknownValue(param, text.clone()))
            }
            Entry::Value(..)
                if numbers.params.contains(&param) && test.lacks_number(model, param) =>
            {
                Some(Fault::NoNumber(param))
            }
            Entry::Empty | Entry::Any | Entry::Value(..) => None,
        }
    }
}
