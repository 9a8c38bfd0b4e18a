//! Turning forced interactions into tuples that make them true.
//!
//! A statement that only one tuple makes true is that tuple. The others are first
//! [packed](super::forced) into few tests, so that their tuples fit together.

use std::collections::BTreeSet;

use tcsat_encoder::{Choice, Encoding, Row, StatementId};
use tcsat_model::Forcing;
use tcsat_solver::{Answer, Assumption, Oracle, Stopped};

use super::forced::{self, Bin, Demand, Limits};
use super::{Draft, Part, Purpose};
use crate::error::Error;
use crate::run::Run;

/// Gives the parts goals for the forced interactions. One that reads numbers waits for those.
pub fn place_forced(
    parts: &mut [Part],
    whole: &mut Oracle,
    drafts: &[Draft],
    forcing: &Forcing,
    run: &Run,
) -> Result<(), Error> {
    let encoding = std::sync::Arc::clone(whole.encoding());
    let mut flexible = Vec::new();
    for statement in 0..encoding.model.cover.forced.len() {
        if encoding.numbers.has_statement(StatementId::new(statement)) {
            continue;
        }
        // The first part is the one without invalid values, if there is such a part.
        let has_one_part = parts.len() == 1 || !forcing.beside_invalid.contains(&statement);
        let Part { problem, oracle } = &mut parts[0];
        match has_one_part.then(|| only_way(oracle, statement)).transpose()?.flatten() {
            Some(tuple) => problem.add_goal(&tuple, Purpose::Goal),
            None => flexible.push(statement),
        }
    }
    if flexible.is_empty() {
        return Ok(());
    }

    // The values need tests too, and must not come on top of those that the statements take.
    let values = required_values(&parts[0], &flexible);
    let demands = flexible.iter().map(|&statement| Demand::statement(statement, forcing));
    let demands: Vec<_> = demands.chain(values.iter().copied().map(Demand::valid_value)).collect();
    let frozen = drafts.iter().map(|draft| Bin::frozen(&encoding, draft)).collect();
    let enough = parts[0].problem.main_layer().map_or(1, |layer| layer.widest_product());
    let mut bins = forced::pack(whole, &demands, frozen, Limits::of(run, enough))?;
    let mut holders = vec![0; demands.len()];
    for &demand in bins.iter().flat_map(|bin| &bin.met) {
        holders[demand] += 1;
    }
    forced::keep_first_holders(&mut bins, demands.len());

    // Where the statements decide the size, each test of the packing is one goal. Otherwise the
    // search may spread their tuples as it likes.
    let is_tight = bins.len() >= enough;
    for Bin { row, met, .. } in &bins {
        let invalid = encoding.invalid_in(row);
        let part = parts.iter_mut().find(|part| part.problem.invalid == invalid);
        let Part { problem, oracle } = part.ok_or(Error::unverified("a test has no part"))?;
        let mut joined = BTreeSet::new();
        for &demand in met {
            match flexible.get(demand) {
                Some(&statement) if is_tight => joined.extend(reason(oracle, statement, row)?),
                Some(&statement) => {
                    problem.add_goal(&reason(oracle, statement, row)?, Purpose::ChosenGoal);
                }
                None if holders[demand] == 1 && !joined.is_empty() => {
                    joined.insert(values[demand - flexible.len()]);
                }
                None => {}
            }
        }
        if !joined.is_empty() {
            problem.add_goal(&Vec::from_iter(joined), Purpose::ChosenGoal);
        }
    }
    Ok(())
}

/// Lists the valid values that the part must cover, of the parameters that the statements read.
fn required_values(Part { problem, .. }: &Part, statements: &[usize]) -> Vec<Choice> {
    let forced = &problem.encoding.model.cover.forced;
    let read: BTreeSet<_> =
        statements.iter().flat_map(|&statement| forced[statement].statement.scope()).collect();
    let choices = read.into_iter().flat_map(|param| problem.live_choices(param));
    choices.filter(|&choice| problem.invalid.is_none() && problem.must_cover(choice)).collect()
}

/// Finds the tuple that every test holds in which the statement is true, if it makes it true.
fn only_way(oracle: &mut Oracle, statement: usize) -> Result<Option<Vec<Choice>>, Stopped> {
    let is_true = Assumption::Statement(StatementId::new(statement), true);
    let Answer::Test(row) = oracle.solve(&[is_true])? else { return Ok(None) };
    let tuple = reason(oracle, statement, &row)?;
    for &choice in &tuple {
        if let Answer::Test(_) = oracle.solve(&[is_true, Assumption::Avoids(choice)])? {
            return Ok(None);
        }
    }
    Ok(Some(tuple))
}

/// Finds values of the row that make the statement true, and of which none can be left out.
fn reason(oracle: &mut Oracle, statement: usize, row: &Row) -> Result<Vec<Choice>, Stopped> {
    let is_false = Assumption::Statement(StatementId::new(statement), false);
    let Encoding { model, .. } = &**oracle.encoding();
    let scope = model.cover.forced[statement].statement.scope();
    let mut tuple: Vec<Choice> = scope.iter().map(|param| row[param.index()]).collect();
    for position in (0..tuple.len()).rev() {
        let choice = tuple.remove(position);
        let facts: Vec<_> =
            tuple.iter().copied().map(Assumption::Takes).chain([is_false]).collect();
        if let Answer::Test(_) = oracle.solve(&facts)? {
            tuple.insert(position, choice);
        }
    }
    // Where every test meets it, any value will do.
    if tuple.is_empty() {
        tuple.push(row[0]);
    }
    Ok(tuple)
}
