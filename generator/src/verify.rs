//! Judging anyone's suite. Tests are checked against the model's own statements, not the CNF.

use std::sync::Arc;

use rayon::prelude::*;
use tcsat_encoder::{Encoding, Row};
use tcsat_model::{Cause, Constraint, Entry, Model, ParamId, Test, WrittenTest};
use tcsat_solver::Oracle;

use crate::analysis::encode;
use crate::coverage::{Coverage, Listing, Meter};
use crate::required::{Ignored, Required};
use crate::{Error, Options};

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

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// Positions of tests, each with what is wrong. Such a test covers nothing.
    pub faults: Vec<(usize, Vec<Fault>)>,
    pub coverage: Coverage,
    /// Positions among the model's forced interactions.
    pub unmet_forced: Vec<usize>,
    /// False when the rules contradict each other.
    pub model_has_tests: bool,
}

impl Verdict {
    pub fn passes(&self) -> bool {
        self.model_has_tests
            && self.faults.is_empty()
            && self.coverage.is_complete()
            && self.unmet_forced.is_empty()
    }
}

/// Checks each test and counts coverage, naming up to `most_listed` missing tuples.
pub fn verify(
    model: &Model,
    tests: &[WrittenTest],
    most_listed: usize,
    options: &Options,
) -> Result<Verdict, Error> {
    let encoding = encode(&Arc::new(model.clone()), &[], options)?;
    let required = Required::new(model, options.strength)?;
    check_shapes(model, tests)?;
    let (layout, constraints) = (&encoding.layout, model.constraints());

    let judged: Vec<_> =
        tests.par_iter().map(|test| judge(&encoding, &constraints, test)).collect();
    let (mut rows, mut valid, mut faults) = (Vec::new(), Vec::new(), Vec::new());
    for (position, judgement) in judged.into_iter().enumerate() {
        match judgement {
            Ok((row, test)) => {
                rows.push(row);
                valid.push(test);
            }
            Err(found) => faults.push((position, found)),
        }
    }

    let mut oracle = Oracle::new(&encoding, options.solver, &options.stop);
    let model_has_tests = oracle.exclude_dead_choices()?;
    let meter =
        Meter { encoding: &encoding, required: &required, ignored: &Ignored::new(model, layout) };
    let findings = if model_has_tests {
        meter.measure(&rows, &oracle, Listing::Missing(most_listed))?
    } else {
        meter.recount(&rows)?
    };
    Ok(Verdict {
        faults,
        coverage: meter.coverage(&findings),
        unmet_forced: unmet_forced(model, &valid),
        model_has_tests,
    })
}

/// Fails at once where the model cannot be covered at the options' strength.
pub fn check_strength(model: &Model, options: &Options) -> Result<(), Error> {
    Required::new(model, options.strength).map(drop)
}

pub(crate) fn check_shapes(model: &Model, tests: &[WrittenTest]) -> Result<(), Error> {
    let fits = |test: &WrittenTest| {
        let mut entries = test.entries.iter().zip(&model.parameters);
        test.entries.len() == model.parameters.len()
            && entries.all(|(entry, parameter)| {
                entry.value().is_none_or(|v| v.index() < parameter.values.len())
            })
    };
    if tests.iter().all(fits) { Ok(()) } else { Err(Error::MalformedTest) }
}

fn judge(
    encoding: &Encoding,
    constraints: &[Constraint],
    written: &WrittenTest,
) -> Result<(Row, Test), Vec<Fault>> {
    let Encoding { model, layout, numbers, .. } = encoding;
    let test = written.to_test();
    let lacks_number = |param, value| {
        numbers.params.contains(&param)
            && model.parameter(param).holds_number(value)
            && test.number_inside(model, param).is_none()
    };
    let cell_fault = |(param, entry): (ParamId, &Entry)| match entry {
        Entry::Unknown(text) => Some(Fault::UnknownValue(param, text.clone())),
        Entry::Empty if layout.skip(param).is_none() => Some(Fault::EmptyCell(param)),
        Entry::Value(value, _) if lacks_number(param, *value) => Some(Fault::NoNumber(param)),
        Entry::Empty | Entry::Value(..) => None,
    };
    let faults: Vec<Fault> =
        model.param_ids().zip(&written.entries).filter_map(cell_fault).collect();
    let Some(row) = layout.row(&test).filter(|_| faults.is_empty()) else { return Err(faults) };
    let broken = constraints.iter().filter(|constraint| model.is_false(&constraint.expr, &test));
    let faults: Vec<Fault> = broken.map(|constraint| Fault::Breaks(constraint.cause)).collect();
    if faults.is_empty() { Ok((row, test)) } else { Err(faults) }
}

pub(crate) fn unmet_forced(model: &Model, tests: &[Test]) -> Vec<usize> {
    let is_met = |statement| tests.iter().any(|test| model.is_true(statement, test));
    let forced = model.cover.forced.iter().enumerate();
    forced.filter(|(_, forced)| !is_met(&forced.statement)).map(|(position, _)| position).collect()
}
