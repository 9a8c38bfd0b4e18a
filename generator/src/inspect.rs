//! Whether one test is valid. `verify` and the last check before a suite is given out both ask here.
//!
//! Tests are held against the model's own statements, not the CNF.

use std::sync::Arc;

use tcsat_encoder::Encoding;
use tcsat_model::{Cause, Cells, Constraint, Entry, Model, ParamId, Test, WrittenTest};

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
        let cells = self.model.param_ids().zip(&written.entries);
        let faults: Vec<Fault> =
            cells.filter_map(|(param, entry)| self.cell_fault(&test, param, entry)).collect();
        if !faults.is_empty() || written.entries.contains(&Entry::Any) {
            return faults;
        }
        self.broken(&test).map(Fault::Breaks).collect()
    }

    pub fn passes(&self, test: &Test) -> bool {
        self.faults(&test.into()).is_empty()
    }

    pub fn broken(&self, test: &impl Cells) -> impl Iterator<Item = Cause> {
        let is_broken = |constraint: &&Constraint| self.model.is_false(&constraint.expr, test);
        self.constraints.iter().filter(is_broken).map(|constraint| constraint.cause)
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
