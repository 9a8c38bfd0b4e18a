//! Making room, within a budget, for the outcomes and boundaries that it has cut off.

use tcsat_model::{Demand, Test};
use tcsat_verify::coverage::Gauge;
use tcsat_verify::goals;

use crate::error::Error;
use crate::finish::Finisher;

/// Lists the goals that none of the tests meets, by their positions among the forced interactions.
pub fn unmet_goals(finisher: &Finisher, tests: &[Test]) -> impl Iterator<Item = usize> {
    let model = &finisher.encoding.model;
    let all = goals::written(model)..model.cover.forced.len();
    all.filter(move |&goal| !tests.iter().any(|test| finisher.forcing.meets(model, goal, test)))
}

pub fn is_outcome(finisher: &Finisher, goal: usize) -> bool {
    finisher.encoding.model.cover.forced[goal].demand == Demand::Outcome
}

/// Finds, for each goal, the first test of the suites that meets it. Outcomes come before
/// boundaries.
pub fn meeting_goals(finisher: &Finisher, suites: &[Vec<Test>]) -> Vec<(usize, Test)> {
    let model = &finisher.encoding.model;
    let meeting = |goal: usize| {
        let test = suites.iter().flatten().find(|&test| finisher.forcing.meets(model, goal, test));
        Some((goal, test?.clone()))
    };
    unmet_goals(finisher, &[]).filter_map(meeting).collect()
}

/// Puts a test for an unmet goal in the place of each test without which nothing is lost. An
/// outcome is worth more than boundaries, and more than combinations unless the budget asks for a
/// share of those.
pub fn give_to_goals(
    finisher: &Finisher,
    gauge: &Gauge,
    tests: &mut Vec<Test>,
    meeting_goals: &[(usize, Test)],
) -> Result<(), Error> {
    let model = &finisher.encoding.model;
    let meets = |goal: usize, test: &Test| finisher.forcing.meets(model, goal, test);
    let counts_tuples = finisher.run.budget.is_some_and(|budget| budget.percent().is_some());
    let mut recounted = 0;
    // The least useful tests come last, so they are tried first.
    for position in (finisher.frozen.len()..tests.len()).rev() {
        let is_unmet = |(goal, _): &&(usize, Test)| !tests.iter().any(|test| meets(*goal, test));
        let Some((goal, wanted)) = meeting_goals.iter().find(is_unmet) else { break };
        if recounted > finisher.run.thresholds.budget.most_recounted_tuples {
            break;
        }
        let before = gauge.read(tests)?;
        recounted += before.tuples();

        let candidate = tests.remove(position);
        tests.push(wanted.clone());
        let wants_outcome = is_outcome(finisher, *goal);
        let is_lost = |goal| meets(goal, &candidate) && !tests.iter().any(|test| meets(goal, test));
        let must_stay =
            |goal: usize| !wants_outcome || model.cover.forced[goal].demand != Demand::Boundary;
        let loses_a_goal =
            (0..model.cover.forced.len()).any(|goal| must_stay(goal) && is_lost(goal));
        let loses_a_value = !super::values(finisher, std::slice::from_ref(&candidate))
            .is_subset(&super::values(finisher, tests));
        let after = gauge.read(tests)?;
        let loses_tuples = after
            .counts
            .iter()
            .zip(&before.counts)
            .any(|(now, earlier)| now.covered < earlier.covered);
        let outweighs_tuples = wants_outcome && !counts_tuples;
        if loses_a_goal || loses_a_value || (loses_tuples && !outweighs_tuples) {
            tests.pop();
            tests.insert(position, candidate);
        }
    }
    Ok(())
}
