//! Building the suite anew in stages, each of which shrinks it before IPOG adds narrower columns.
//!
//! The widest columns decide the size and hold few of the tuples, so on them a step of the search
//! costs a small part of what it does on the whole problem.

use tcsat_encoder::{Row, bits};
use tcsat_solver::{Oracle, Stopped};
use tcsat_verify::random::Random;
use tcsat_verify::subsets::binomial;
use web_time::Instant;

use super::Start;
use super::allowance::staffing;
use super::team::Team;
use crate::build::{choice, ipog, regular};
use crate::plan::{Decision, Method, Reason, Tracking};
use crate::problem::{Draft, Layer, Problem};
use crate::run::{Effort, Progress, Run};

/// Replaces the suite with a smaller one, if there is time to spare and the stages find one. It
/// returns whether they did. `normal_work` is the work of the normal effort.
pub fn rebuild(start: &mut Start, normal_work: u64, run: &Run, random: &Random) -> bool {
    let decision = decide(start, run, random).unwrap_or(Decision::skip(Reason::Stopped));
    let tests = start.rows.len();
    let mut smaller = None;
    if decision.runs {
        run.report(Progress::Shrinking { tests, lower_bound: 1 });
        let staged = in_stages(start.problem, &start.oracle, tests, normal_work, run, random);
        smaller = staged.unwrap_or_default();
    }
    start.plan.note(Method::Stages, decision, smaller.as_ref().map(Vec::len));
    let Some(rows) = smaller else { return false };
    start.rows = rows;
    true
}

fn decide(start: &mut Start, run: &Run, random: &Random) -> Result<Decision, Stopped> {
    let problem = start.problem;
    let thresholds = &run.thresholds.stages;
    let tests = start.rows.len();
    let Some(layer) = problem.main_layer().filter(|layer| layer.strength > 3) else {
        return Ok(Decision::skip(Reason::Unsuited));
    };
    if !matches!(run.effort, Effort::Best | Effort::UntilStopped) {
        return Ok(Decision::skip(Reason::LowEffort));
    }
    if tests < thresholds.least_tests {
        return Ok(Decision::skip(Reason::FewTests));
    }
    let change_work = Tracking::quickest(problem, layer, tests).change_work(layer, tests);
    if change_work < thresholds.least_change_work {
        return Ok(Decision::skip(Reason::QuickSteps).with_work(change_work));
    }
    // The stages are made by IPOG, so they are no use where the pool beats that.
    if choice::pool_by_trial(start.plan, problem, &start.oracle, run, random)?.runs {
        return Ok(Decision::skip(Reason::PoolWonTrial));
    }
    Ok(Decision::run(Reason::SlowSteps).with_work(change_work))
}

/// Seeks a complete suite of fewer than `tests`.
fn in_stages(
    problem: &Problem,
    oracle: &Oracle,
    tests: usize,
    normal_work: u64,
    run: &Run,
    random: &Random,
) -> Result<Option<Vec<Row>>, Stopped> {
    let layer = &problem.layers[0];
    let thresholds = &problem.thresholds.stages;
    let run = &run.unobserved();
    let oracle = &mut oracle.fork();
    let random = &mut random.clone();

    let start =
        problem.narrowed(layer, layer.column_count().min(layer.strength + 1), layer.strength);
    let mut drafts = regular::known_array(&start)
        .map_or_else(|| problem.frozen.clone(), |known| locked(&start, known.rows));
    let mut stages = stages(problem, layer, tests);
    let best_share = run.thresholds.effort.best_factor * normal_work / (2 + stages.len() as u64);
    let mut has_searched = false;
    while let Some(stage) = stages.pop() {
        let mut rows = ipog::extend(&stage, drafts, oracle, run, random)?;
        // Such a first suite came from a better method than IPOG.
        if 100 * rows.len() > thresholds.most_percent * tests {
            return Ok(None);
        }
        if 100 * rows.len() >= thresholds.least_percent * tests || has_searched {
            // The stages to come and the whole problem get as much each.
            let share = match run.context.stop.deadline().filter(|_| run.effort != Effort::Best) {
                Some(end) => (end - Instant::now()).as_nanos() as u64 / (2 + stages.len() as u64),
                None => best_share,
            };
            rows = searched(&stage, oracle, rows, share, run, random)?;
            has_searched = true;
        }
        if rows.len() >= tests {
            return Ok(None);
        }
        drafts = locked(&stage, rows);
    }
    if !has_searched {
        return Ok(None);
    }
    Ok(Some(ipog::extend(problem, drafts, oracle, run, random)?).filter(|rows| rows.len() < tests))
}

/// Lists the stages, the largest first. Only those that get counters are quick enough for the many
/// tests of such problems.
fn stages(problem: &Problem, layer: &Layer, tests: usize) -> Vec<Problem> {
    let sets = |columns: usize| binomial(columns - 1, layer.strength - 1);
    let mut stages = Vec::new();
    let mut most_sets = sets(layer.column_count()) / problem.thresholds.stages.growth;
    for columns in (layer.strength + 2..layer.column_count()).rev() {
        if sets(columns) <= most_sets {
            let stage = problem.narrowed(layer, columns, layer.strength);
            if Tracking::quickest(problem, &stage.layers[0], tests) == Tracking::Counters {
                most_sets = sets(columns) / problem.thresholds.stages.growth;
                stages.push(stage);
            }
        }
    }
    stages
}

/// Shrinks the suite of one stage.
fn searched(
    stage: &Problem,
    oracle: &Oracle,
    rows: Vec<Row>,
    most_work: u64,
    run: &Run,
    random: &mut Random,
) -> Result<Vec<Row>, Stopped> {
    let (workers, pace) = staffing(run);
    let mut team = Team::new(stage, oracle.fork(), rows, workers, random.fork());
    let mut spent = 0;
    while spent < most_work && team.reason_to_end(Some(1), u64::MAX).is_none() {
        spent += team.round(pace)?;
    }
    Ok(team.take_best())
}

/// Turns rows into drafts, with the cells of the stage and of the frozen tests locked.
fn locked(stage: &Problem, rows: Vec<Row>) -> Vec<Draft> {
    let draft = |(test, row): (usize, Row)| {
        let mut draft = match stage.frozen.get(test) {
            Some(frozen) => Draft { row, ..frozen.clone() },
            None => Draft::unlocked(row),
        };
        for param in stage.layers[0].params() {
            bits::insert(&mut draft.locked, param.index());
        }
        draft
    };
    rows.into_iter().enumerate().map(draft).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::{random_part, tuples};
    use crate::problem::Part;

    #[test]
    fn stages_give_a_smaller_complete_suite_and_keep_a_frozen_test() {
        let random = &mut Random::new(1);
        let sizes = [[2; 14].as_slice(), &[4, 4, 4, 3, 3, 3, 3]].concat();
        let Part { mut problem, mut oracle } = random_part(&sizes, 4, random);
        let mut frozen = Draft::unlocked(problem.example.clone());
        frozen.locked = bits::from_members(sizes.len(), 0..sizes.len());
        problem.frozen.push(frozen);
        let run = Run { effort: Effort::Best, ..Run::default() };
        let first = ipog::cover(&problem, &mut oracle, &run, random).unwrap();

        let staged = in_stages(&problem, &oracle, first.len(), 10_000_000, &run, random);
        let rows = staged.unwrap().expect("the suite shrinks");
        assert_eq!(rows[0], problem.example);
        assert!(rows.iter().all(|row| oracle.witness(row).unwrap().is_some()));
        assert_eq!(tuples(&problem, &rows), tuples(&problem, &first));
    }
}
