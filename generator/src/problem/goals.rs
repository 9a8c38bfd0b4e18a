//! Turning each forced interaction into a tuple that makes it true.

use tcsat_encoder::{Choice, Row, StatementId};
use tcsat_solver::{Answer, Assumption, Stopped};

use super::{Part, Purpose};

/// Gives one part a goal for the forced interaction at position `statement`, if some test can meet
/// it.
pub fn place_forced(parts: &mut [Part], statement: usize) -> Result<(), Stopped> {
    let is_true = Assumption::Statement(StatementId::new(statement), true);
    let is_false = Assumption::Statement(StatementId::new(statement), false);
    let Some((part, row)) = best_witness(parts, is_true)? else { return Ok(()) };
    let is_only_part = parts.len() == 1;
    let Part { problem, oracle } = &mut parts[part];
    let mut is_impossible = |takes: &[Choice], other: &[Assumption]| -> Result<bool, Stopped> {
        let takes = takes.iter().copied().map(Assumption::Takes);
        let assumptions: Vec<_> = takes.chain(other.iter().copied()).collect();
        Ok(matches!(oracle.solve(&assumptions)?, Answer::Impossible(_)))
    };

    // A value of the witness is dropped if the others still make the statement true.
    let scope = problem.encoding.model.cover.forced[statement].statement.scope();
    let mut tuple: Vec<Choice> = scope.iter().map(|param| row[param.index()]).collect();
    for position in (0..tuple.len()).rev() {
        let choice = tuple.remove(position);
        if !is_impossible(&tuple, &[is_false])? {
            tuple.insert(position, choice);
        }
    }
    // Where every test meets it, any value will do.
    if tuple.is_empty() {
        tuple.push(row[0]);
    }

    let mut is_only_way = is_only_part;
    for &choice in &tuple {
        is_only_way &= is_impossible(&[], &[is_true, Assumption::Avoids(choice)])?;
    }
    problem.add_goal(&tuple, if is_only_way { Purpose::Goal } else { Purpose::ChosenGoal });
    Ok(())
}

/// Finds a part, and a test of it in which `fact` holds. It prefers a frozen test, and then one
/// that meets an earlier goal too, so that few tests are added.
fn best_witness(parts: &mut [Part], fact: Assumption) -> Result<Option<(usize, Row)>, Stopped> {
    let mut attempts: Vec<(usize, Vec<Choice>)> = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        attempts.extend(
            part.problem.frozen.iter().map(|draft| (index, draft.locked_choices().collect())),
        );
    }
    for (index, part) in parts.iter().enumerate() {
        let goals = part.problem.layers.iter().filter(|layer| layer.purpose != Purpose::Tuples);
        attempts.extend(
            goals.map(|goal| (index, goal.choices(&goal.first_tuple(goal.strength)).to_vec())),
        );
        attempts.push((index, Vec::new()));
    }
    for (part, held) in attempts {
        let takes = held.into_iter().map(Assumption::Takes);
        let assumptions: Vec<_> = [fact].into_iter().chain(takes).collect();
        if let Answer::Test(row) = parts[part].oracle.solve(&assumptions)? {
            return Ok(Some((part, row)));
        }
    }
    Ok(None)
}
