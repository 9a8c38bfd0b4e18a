//! Whether one test is valid. `verify` and the last check before a suite is given out both ask here.
//!
//! Tests are held against the model's own statements, not the CNF.

use std::sync::Arc;

use rayon::prelude::*;
use tcsat_encoder::bits::{self, Matrix};
use tcsat_encoder::{Encoding, Layout};
use tcsat_model::{Cause, Cells, Constraint, Entry, Model, ParamId, Test, WrittenTest};

/// A rule whose parameters have at most this many combinations of values is evaluated once for each
/// combination, and not once for each test.
const MOST_COMBINATIONS: usize = 32;

/// Why a test is not valid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The cell holds text that is no value of the parameter.
    UnknownValue(ParamId, String),
    /// The cell is empty, and the parameter is never skipped.
    EmptyCell(ParamId),
    /// The cell names a range, and a rule needs the number inside it.
    NoNumber(ParamId),
    /// The test breaks a rule of the model or a law of the language.
    Breaks(Cause),
}

/// Checks tests against the model's constraints, without a solver.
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
        let holders = Holders::new(&self.encoding, tests);
        let (short, long): (Vec<_>, Vec<_>) =
            self.constraints.iter().partition(|constraint| self.is_short(constraint, tests.len()));
        let holds_for_all = |constraint: &&Constraint| {
            let examples = holders.one_of_each_combination(&constraint.expr.scope());
            examples.into_iter().all(|test| !self.model.is_false(&constraint.expr, &tests[test]))
        };
        let obeys_long_rules =
            |test| self.model.broken(long.iter().copied(), test).next().is_none();
        short.par_iter().all(holds_for_all) && tests.par_iter().all(obeys_long_rules)
    }

    /// Whether the constraint reads only values, and so few that tests share their combinations.
    fn is_short(&self, constraint: &Constraint, test_count: usize) -> bool {
        let Encoding { layout, numbers, .. } = &*self.encoding;
        let scope = constraint.expr.scope();
        let is_indexed = |param: &ParamId| {
            self.encoding.component(*param).is_some() && !numbers.params.contains(param)
        };
        let sizes = scope.iter().map(|&param| layout.range(param).len());
        scope.iter().all(is_indexed)
            && sizes.fold(1, usize::saturating_mul) <= MOST_COMBINATIONS.min(test_count)
    }

    fn cell_faults(&self, test: &Test, written: &WrittenTest) -> Vec<Fault> {
        let cells = self.model.param_ids().zip(&written.entries);
        cells.filter_map(|(param, entry)| self.cell_fault(test, param, entry)).collect()
    }

    /// The rules and laws that the test breaks.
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

/// An index of tests by their cells, for the parameters that rules read.
struct Holders<'a> {
    layout: &'a Layout,
    /// The tests that hold each choice, and then the tests that leave each parameter empty.
    by_cell: Matrix,
    all_tests: Vec<u64>,
}

impl<'a> Holders<'a> {
    fn new(encoding: &'a Encoding, tests: &[impl Cells + Sync]) -> Self {
        let layout = &encoding.layout;
        let cells = |position: usize| {
            let test = &tests[position];
            let read = layout.params().filter(|&param| encoding.component(param).is_some());
            read.map(move |param| match test.cell(param) {
                Some(value) => layout.choice(param, value).index(),
                None => empty_cell(layout, param),
            })
        };
        let cell_count = layout.choice_count() + layout.param_count();
        Self {
            layout,
            by_cell: Matrix::holders(cell_count, tests.len(), cells),
            all_tests: bits::from_members(tests.len(), 0..tests.len()),
        }
    }

    /// The position of one test for each combination of these parameters' cells that occurs.
    fn one_of_each_combination(&self, params: &[ParamId]) -> Vec<usize> {
        let mut groups = vec![self.all_tests.clone()];
        for &param in params {
            let mut smaller_groups = Vec::new();
            for cell in self.layout.range(param).chain([empty_cell(self.layout, param)]) {
                for group in groups.iter().filter(|group| bits::overlap(group, &self.by_cell[cell]))
                {
                    let mut smaller = group.clone();
                    bits::intersect(&mut smaller, &self.by_cell[cell]);
                    smaller_groups.push(smaller);
                }
            }
            groups = smaller_groups;
        }
        groups.iter().filter_map(|group| bits::members(group).next()).collect()
    }
}

/// The row of [`Holders::by_cell`] for the tests that leave this parameter empty.
fn empty_cell(layout: &Layout, param: ParamId) -> usize {
    layout.choice_count() + param.index()
}
