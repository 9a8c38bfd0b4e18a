//! The best suite of a size that is too small to be complete.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use tcsat_encoder::{Choice, Row};
use tcsat_model::Test;
use tcsat_solver::Oracle;
use tcsat_verify::Coverage;
use tcsat_verify::coverage::Gauge;
use tcsat_verify::feasibility::analyse;
use tcsat_verify::random::Random;

use super::packing;
use crate::error::Error;
use crate::finish::Finisher;
use crate::improve::shrink::{Ledger, cover_most};
use crate::problem::{Layer, Problem, Purpose, joined, place_frozen};
use crate::settings::budget::{
    FAST_WORK, MOST_MISSING, MOST_START_WORK, NORMAL_WORK, WORK_PER_TUPLE,
};
use crate::settings::shrink::BEST_FACTOR;

/// What solving without a budget has left.
pub struct Complete<'a> {
    /// These three are by part.
    pub problems: Vec<Problem>,
    pub oracles: Vec<Oracle>,
    pub suites: Vec<Vec<Row>>,
    /// Further valid rows to start from.
    pub spare: &'a [Row],
    pub coverage: &'a Coverage,
}

pub fn tests(
    finisher: &Finisher,
    complete: Complete,
    most: usize,
    random: &mut Random,
) -> Result<Vec<Test>, Error> {
    let Complete { mut problems, oracles, suites, spare, coverage } = complete;
    let Finisher { encoding, meter, run, .. } = *finisher;
    let drafts = packing::drafts(
        &mut analyse(encoding, &run.context.unstoppable())?,
        finisher,
        most,
        random,
    )?;
    let finisher = Finisher { drafts: &drafts, ..*finisher };
    problems.iter_mut().for_each(|problem| problem.frozen.clear());
    let homes = place_frozen(&mut problems.iter_mut().collect::<Vec<_>>(), &drafts)?;
    let widest =
        if problems[0].invalid.is_none() { add_values(&mut problems[0], &suites[0]) } else { 0 };

    let pool = drafts.iter().map(|draft| &draft.row).chain(suites.iter().flatten()).chain(spare);
    let ordered = finisher.ordered(pool.cloned().collect());
    // Room for every valid value comes first, and then for each invalid one.
    let mut taken: FxHashMap<Option<Choice>, usize> = FxHashMap::default();
    let urgency = |(position, row): (usize, Row)| {
        let invalid = encoding.invalid_in(&row);
        let earlier = *taken.entry(invalid).and_modify(|count| *count += 1).or_default();
        let is_urgent =
            [position < drafts.len(), invalid.is_none() && earlier < widest, earlier == 0, true];
        (is_urgent.iter().position(|&applies| applies), row)
    };
    let mut ranked: Vec<_> = ordered.into_iter().enumerate().map(urgency).collect();
    ranked.sort_by_key(|(urgency, _)| *urgency);
    let rows: Vec<Row> = ranked.into_iter().take(most).map(|(_, row)| row).collect();

    let start: Vec<Test> = rows.iter().map(|row| encoding.layout.test(row)).collect();
    let missing = Gauge::new(meter, Some(coverage), &run.context)?.read(&start)?.missing_count();
    let of_part = |problem: &Problem| {
        rows.iter().filter(|row| encoding.invalid_in(row) == problem.invalid).cloned().collect()
    };
    let mut chosen: Vec<Vec<Row>> = problems.iter().map(of_part).collect();
    let factor = run.effort.factor().unwrap_or(BEST_FACTOR);
    let all_tuples: u64 = problems.iter().map(Problem::tuple_count).sum();
    let work_per_tuple = (factor * NORMAL_WORK).max(FAST_WORK) as f64 / all_tuples as f64;
    let work_per_tuple = work_per_tuple.min((factor.max(1) * WORK_PER_TUPLE) as f64);
    let parts = problems
        .iter()
        .zip(&suites)
        .zip(&mut chosen)
        .zip(oracles)
        .map(|part| (part, random.fork()));
    parts.collect::<Vec<_>>().into_par_iter().for_each(
        |((((problem, suite), rows), oracle), random)| {
            if !rows.is_empty()
                && missing <= MOST_MISSING
                && Ledger::start_work(problem, rows.len() + suite.len()) <= MOST_START_WORK
            {
                cover_most(
                    problem,
                    oracle,
                    rows,
                    suite,
                    (work_per_tuple * problem.tuple_count() as f64) as u64,
                    random,
                );
            }
        },
    );
    finisher.tests(finisher.ordered(joined(chosen.into_iter(), &homes)))
}

/// A layer of the values that the complete suite must have. Returns the most that a parameter has.
fn add_values(problem: &mut Problem, suite: &[Row]) -> usize {
    let layout = problem.layout();
    let holders = layout.holders(suite);
    let is_due = |choice: &Choice| {
        let mut layers =
            problem.places(*choice).iter().map(|(layer, _)| &problem.layers[layer.index()]);
        layers.any(|layer| layer.purpose == Purpose::Tuples)
            && !tcsat_encoder::bits::is_empty(&holders[choice.index()])
    };
    let columns =
        layout.params().map(|param| layout.choices(param).filter(is_due).collect::<Vec<_>>());
    let columns: Vec<_> = columns.filter(|column| !column.is_empty()).collect();
    let Some(widest) = columns.iter().map(Vec::len).max() else { return 0 };
    problem.add_layer(Layer::new(layout, columns, 1, Purpose::Tuples));
    widest
}
