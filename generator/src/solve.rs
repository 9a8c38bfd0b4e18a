//! The whole job: analyse, cover, shrink, order and verify.

use std::sync::Arc;

use tcsat_encoder::{Choice, Encoding, Row};
use tcsat_model::{Expr, Model, ParamId, Rotation, Test, ValueId, WrittenTest};
use tcsat_solver::{Answer, Assumption, Explainer, Explanation, Finding, Oracle};

use crate::coverage::{Coverage, Listing, Meter};
use crate::first::first_suite;
use crate::freeze::{self, Repair};
use crate::problem::{self, Draft, Part, Purpose};
use crate::random::Random;
use crate::required::{Ignored, Required};
use crate::{Error, Options, Progress, limits, order, shrink, verify};

/// Explaining takes solver calls, and a feature model can have hundreds of dead values.
const EXPLAINED_DEAD_VALUES: usize = 5;

#[derive(Clone, Debug)]
pub struct Solution {
    /// Verified: each obeys the rules, and together they cover everything required. The frozen
    /// tests come first, in order, and then the most useful.
    pub tests: Vec<Test>,
    pub coverage: Coverage,
    /// No complete suite, with the same frozen cells, has fewer tests.
    pub lower_bound: usize,
    /// The size before shrinking.
    pub first_size: usize,
    pub repairs: Vec<Repair>,
    pub dead_values: Vec<DeadValue>,
    /// For some values, the expansions and ends of ranges that no test had room for.
    pub unshown: Vec<(ParamId, ValueId, Vec<String>)>,
}

/// A value that no valid test holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DeadValue {
    pub param: ParamId,
    pub value: ValueId,
    /// Given for the first few.
    pub explanation: Option<Explanation>,
}

/// A small, valid and complete suite that begins with the `frozen` tests.
pub fn solve(model: &Model, frozen: &[WrittenTest], options: &Options) -> Result<Solution, Error> {
    options.report(Progress::Analysing);
    model.validate().map_err(tcsat_encoder::EncodeError::from)?;
    let required = Required::new(model, options.strength)?;
    limits::check_tests(model, &required.groups)?;
    verify::check_shapes(model, frozen)?;
    let encoding = Arc::new(Encoding::new(Arc::new(model.clone()), &forced_statements(model))?);
    let ignored = Ignored::new(model, &encoding.layout);
    let meter = Meter { encoding: &encoding, required: &required, ignored: &ignored };

    let mut whole = analyse(&encoding, options)?;
    refuse_unforceable(&mut whole, options)?;
    let dead_values = dead_values(&mut whole, EXPLAINED_DEAD_VALUES, options)?;
    let (drafts, repairs) = freeze::drafts(&mut whole, frozen, options)?;
    let mut parts = problem::split(&mut whole, &required, &ignored)?;
    let homes = place_frozen(&mut parts, &drafts)?;
    for statement in 0..model.cover.forced.len() {
        problem::place_forced(&mut parts, statement)?;
    }

    let mut random = Random::new(options.seed);
    let first = first_suites(&mut parts, &mut whole, &meter, options, &mut random)?;
    options.report(Progress::Verifying);
    let first_rows = first.concat();
    let proof = meter.measure(&first_rows, &analyse(&encoding, options)?, Listing::Missing(0))?;
    let coverage = meter.coverage(&proof);
    ensure(coverage.is_complete(), "a feasible tuple is not covered")?;

    let (problems, oracles): (Vec<_>, Vec<_>) =
        parts.into_iter().map(|part| (part.problem, part.oracle)).unzip();
    let suites = problems
        .iter()
        .zip(oracles)
        .zip(first)
        .map(|((problem, oracle), rows)| (problem, oracle, rows));
    let shrunk = shrink::shrink(suites.collect(), options, &mut random)?;
    options.report(Progress::Verifying);
    let lower_bound = shrunk.iter().map(|part| part.lower_bound).sum();
    let mut rows: Vec<Row> =
        homes.iter().map(|&(part, position)| shrunk[part].rows[position].clone()).collect();
    for (problem, part) in problems.iter().zip(shrunk) {
        rows.extend(part.rows.into_iter().skip(problem.frozen.len()));
    }

    // Ordering keeps the same rows, so a suite that is still the first one needs no recount.
    let is_first = rows == first_rows;
    let rows = order::most_useful_first(&encoding, &required, &ignored, rows, frozen.len());
    ensure(verify::all_valid(&encoding, &rows), "a test breaks a rule")?;
    ensure(is_first || meter.recount(&rows)?.holds_as_much_as(&proof), "shrinking lost a tuple")?;
    ensure(verify::unmet_forced(&encoding, &rows).is_empty(), "a forced interaction is not met")?;
    ensure(
        drafts.iter().zip(&rows).all(|(draft, row)| freeze::keeps_locked_cells(draft, row)),
        "a frozen cell changed",
    )?;

    let mut tests: Vec<Test> = rows.iter().map(|row| encoding.layout.test(row)).collect();
    tests.iter_mut().zip(frozen).for_each(|(test, written)| freeze::restore_texts(test, written));
    let mut rotation = Rotation::new(model, &tests[..frozen.len()]);
    tests.iter_mut().for_each(|test| rotation.fill(test));
    let mut unshown = rotation.unshown();
    unshown.retain(|&(param, value, _)| {
        !dead_values.iter().any(|dead| (dead.param, dead.value) == (param, value))
    });
    Ok(Solution {
        tests,
        coverage,
        lower_bound,
        first_size: first_rows.len(),
        repairs,
        dead_values,
        unshown,
    })
}

fn ensure(holds: bool, otherwise: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Unverified(otherwise)) }
}

pub(crate) fn forced_statements(model: &Model) -> Vec<Expr> {
    model.cover.forced.iter().map(|forced| forced.statement.clone()).collect()
}

/// A new oracle, with the dead choices excluded.
pub(crate) fn analyse(encoding: &Arc<Encoding>, options: &Options) -> Result<Oracle, Error> {
    let mut oracle = Oracle::new(encoding, options.solver, &options.stop);
    if oracle.exclude_dead_choices()? {
        return Ok(oracle);
    }
    match Explainer::new(encoding, options.solver, &options.stop).explain(&[])? {
        Finding::Forbidden(explanation) => Err(Error::NoValidTest(explanation)),
        Finding::Possible(_) => Err(Error::Unverified("two solvers disagree")),
    }
}

/// The encoding's first statements are the forced ones.
pub(crate) fn unforceable(
    oracle: &mut Oracle,
    options: &Options,
) -> Result<Vec<(usize, Explanation)>, Error> {
    let encoding = Arc::clone(oracle.encoding());
    let (mut explainer, mut found) = (None, Vec::new());
    for statement in 0..encoding.model.cover.forced.len() {
        let facts = [Assumption::Statement(statement, true)];
        if let Answer::Impossible(_) = oracle.solve(&facts)? {
            let explainer = explainer
                .get_or_insert_with(|| Explainer::new(&encoding, options.solver, &options.stop));
            if let Finding::Forbidden(explanation) = explainer.explain(&facts)? {
                found.push((statement, explanation));
            }
        }
    }
    Ok(found)
}

pub(crate) fn refuse_unforceable(oracle: &mut Oracle, options: &Options) -> Result<(), Error> {
    let found = unforceable(oracle, options)?;
    if found.is_empty() { Ok(()) } else { Err(Error::Unforceable(found)) }
}

pub(crate) fn dead_values(
    oracle: &mut Oracle,
    explained: usize,
    options: &Options,
) -> Result<Vec<DeadValue>, Error> {
    let encoding = Arc::clone(oracle.encoding());
    oracle.propagator.keep(0);
    let (mut explainer, mut dead) = (None, Vec::new());
    for (param, value, _) in encoding.model.values() {
        let choice = encoding.layout.choice(param, value);
        if oracle.propagator.is_possible(choice) {
            continue;
        }
        let mut explanation = None;
        if dead.len() < explained {
            let explainer = explainer
                .get_or_insert_with(|| Explainer::new(&encoding, options.solver, &options.stop));
            explanation = explainer.explain(&[Assumption::Takes(choice)])?.forbidden();
        }
        dead.push(DeadValue { param, value, explanation });
    }
    Ok(dead)
}

/// Gives each frozen draft to the part of its invalid value. Returns the part and position of each.
fn place_frozen(parts: &mut [Part], drafts: &[Draft]) -> Result<Vec<(usize, usize)>, Error> {
    let place = |draft: &Draft| {
        let is_home =
            |part: &Part| part.problem.invalid == part.problem.encoding.invalid_in(&draft.row);
        let home =
            parts.iter().position(is_home).ok_or(Error::Unverified("a frozen test has no part"))?;
        parts[home].problem.frozen.push(draft.clone());
        Ok((home, parts[home].problem.frozen.len() - 1))
    };
    drafts.iter().map(place).collect()
}

fn first_suites(
    parts: &mut [Part],
    whole: &mut Oracle,
    meter: &Meter,
    options: &Options,
    random: &mut Random,
) -> Result<Vec<Vec<Row>>, Error> {
    let mut suites = Vec::new();
    let mut rest = parts;
    if let Some(Part { problem, oracle }) =
        rest.first_mut().filter(|part| part.problem.invalid.is_none())
    {
        suites.push(first_suite(problem, oracle, options, random)?);
        rest = &mut rest[1..];
    }
    // What the valid tests leave uncovered is possible only beside an invalid value.
    if !rest.is_empty() && (suites.is_empty() || !meter.encoding.model.rules.is_empty()) {
        for tuple in meter.measure(&suites.concat(), whole, Listing::MissingValid)?.listed {
            place_beside_invalid_value(rest, &tuple)?;
        }
    }
    for Part { problem, oracle } in rest {
        suites.push(first_suite(problem, oracle, options, random)?);
    }
    Ok(suites)
}

fn place_beside_invalid_value(parts: &mut [Part], tuple: &[Choice]) -> Result<(), Error> {
    for Part { problem, oracle } in parts {
        if oracle.witness(tuple)?.is_some() {
            problem.add_goal(tuple, Purpose::ChosenGoal);
            break;
        }
    }
    Ok(())
}
