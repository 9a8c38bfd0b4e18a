//! The whole job: analyse, cover, shrink, order and verify.

mod cover;
mod deadline;
mod exactly;
mod solution;
pub mod wishes;

use tcsat_encoder::{EncodeError, Row};
use tcsat_model::WrittenTest;
use tcsat_verify::coverage::Meter;
use tcsat_verify::feasibility::{self, analyse};
use tcsat_verify::goals::Goals;
use tcsat_verify::random::Random;
use tcsat_verify::required::Required;
use tcsat_verify::{Prepared, limits, verdict};

use self::cover::{Found, cover};
pub use self::solution::Solution;
use crate::build::sample;
use crate::error::Error;
use crate::finish::{Finisher, budget};
use crate::options::Options;
use crate::plan::Plan;
use crate::problem::freeze;
use crate::run::{Budget, Progress, Run};

/// Explaining takes solver calls, and a feature model can have hundreds of dead values.
const EXPLAINED_DEAD_VALUES: usize = 5;

/// Builds a small, valid and complete suite that begins with the `frozen` tests.
pub fn solve(
    prepared: impl Into<Prepared>,
    frozen: &[WrittenTest],
    options: &Options,
) -> Result<Solution, Error> {
    let prepared = prepared.into();
    if let Some(Budget::Exactly(count)) = options.budget {
        return exactly::solve(&prepared, frozen, count, options);
    }
    let model = prepared.model();
    let run = &Run::from(options);
    let context = &run.context;
    run.report(Progress::Analysing);
    model.validate().map_err(EncodeError::from)?;
    let required = Required::new(model, options.strength)?;
    limits::check_tests(model, &required.groups)?;
    verdict::check_shapes(model, frozen)?;
    let goals = Goals::find(&prepared, context)?;
    let encoding = goals.prepared.encoding(context)?;
    let meter = Meter::new(&encoding, required);

    let mut whole = analyse(&encoding, context)?;
    feasibility::refuse_unforceable(&mut whole, context)?;
    let dead_values = feasibility::dead_values(&mut whole, EXPLAINED_DEAD_VALUES, context)?;
    let (drafts, repairs) = freeze::drafts(&mut whole, frozen, context)?;
    let forcing = feasibility::forcing(&mut whole)?;
    let finisher = Finisher {
        encoding: &encoding,
        meter: &meter,
        frozen,
        drafts: &drafts,
        forcing: &forcing,
        run,
    };

    let found = match options.budget {
        Some(Budget::Sample(count)) => {
            let random = &mut Random::new(options.seed);
            let rows = sample::draw(&mut whole, &drafts, &forcing, count, random)?;
            measured(&finisher, rows, count)?
        }
        Some(Budget::Everything) => {
            let rows = sample::everything(&mut whole, &drafts)?;
            measured(&finisher, rows, usize::MAX)?
        }
        _ => cover(&mut whole, &finisher, options.algorithm())?,
    };
    let Found { mut tests, coverage, evidence, first_size, least_surcharge, left_out, plans } =
        found;
    let mut unshown = finisher.complete_and_verify(&mut tests)?;
    unshown.retain(|&(param, value, _)| {
        !dead_values.iter().any(|dead| (dead.param, dead.value) == (param, value))
    });
    let solver_calls = whole.solver_calls();
    let lower_bound = if evidence.is_empty() {
        drafts.len().max(1)
    } else {
        evidence.iter().map(|part| part.tests).sum()
    };
    let cost =
        || (tests.iter().map(|test| model.cost(test)).sum(), lower_bound as u64 + least_surcharge);
    let changed = run.thresholds.changed().map(|(name, value)| (name.to_owned(), value));
    Ok(Solution {
        plan: Plan { thresholds: changed.collect(), problems: plans },
        cost: (!model.cover.costs.is_empty()).then(cost),
        left_out,
        unmet_goals: goals.unmet(&forcing, &tests),
        unexamined_goals: goals.unexamined,
        tests,
        coverage,
        lower_bound,
        evidence,
        first_size,
        solver_calls,
        repairs,
        forcing,
        dead_values,
        unshown,
    })
}

/// Measures rows that were not chosen for what they cover, and keeps at most `most` of them.
fn measured(finisher: &Finisher, rows: Vec<Row>, most: usize) -> Result<Found, Error> {
    let (tests, coverage) =
        budget::cut(finisher, vec![finisher.tests(rows)?], Budget::Tests(most), None)?;
    Ok(Found {
        first_size: tests.len(),
        evidence: Vec::new(),
        plans: Vec::new(),
        tests,
        coverage,
        least_surcharge: 0,
        left_out: Vec::new(),
    })
}
