//! Different valid tests, drawn at random. The draw is varied, but not uniform.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use tcsat_encoder::{Row, StatementId};
use tcsat_model::{Forcing, Model};
use tcsat_solver::{AllRows, Assumption, Oracle};
use tcsat_verify::limits;
use tcsat_verify::numbers::valid_row;
use tcsat_verify::random::{Random, wishes};

use crate::error::Error;
use crate::problem::Draft;

/// After this many repeats in a row, a sample takes the remaining tests in order.
const MOST_REPEATS: usize = 200;

/// Draws `count` tests. The frozen tests and one for each forced interaction come first. The others
/// hold an invalid value only once there are no tests left without one.
pub fn draw(
    whole: &mut Oracle,
    drafts: &[Draft],
    forcing: &Forcing,
    count: usize,

    random: &mut Random,
) -> Result<Vec<Row>, Error> {
    let encoding = Arc::clone(whole.encoding());
    check_count(&encoding.model, count)?;
    let mut rows: Vec<Row> = drafts.iter().map(|draft| draft.row.clone()).collect();
    for position in 0..tcsat_verify::goals::written(&encoding.model) {
        let meets =
            |row: &Row| forcing.meets(&encoding.model, position, &encoding.layout.test(row));
        // A statement that reads numbers is placed with those.
        if !encoding.numbers.has_statement(StatementId::new(position)) && !rows.iter().any(meets) {
            rows.extend(valid_row(
                whole,
                &[Assumption::Statement(StatementId::new(position), true)],
            )?);
        }
    }

    let mut oracle = whole.fork();
    for &choice in encoding.invalid_choices() {
        oracle.exclude(choice);
    }
    if oracle.witness(&[])?.is_none() {
        oracle = whole.fork();
    }
    let cells = |row: &Row| row[..encoding.layout.column_count()].to_vec();
    let mut seen: FxHashSet<Row> = rows.iter().map(cells).collect();
    let mut repeats = 0;
    while rows.len() < count && repeats < MOST_REPEATS {
        oracle.stop().check()?;
        let row = oracle.complete(&[], &wishes(&encoding.layout, random))?;
        let new = row.filter(|row| seen.insert(cells(row)));
        repeats = if new.is_some() { 0 } else { repeats + 1 };
        rows.extend(new);
    }
    add_in_order(whole, oracle, &mut rows, count)?;
    let with_invalid_values = whole.fork();
    add_in_order(whole, with_invalid_values, &mut rows, count)?;
    Ok(rows)
}

/// Lists the frozen tests, and then every other valid one.
pub fn everything(whole: &mut Oracle, drafts: &[Draft]) -> Result<Vec<Row>, Error> {
    let mut rows = drafts.iter().map(|draft| draft.row.clone()).collect();
    let oracle = whole.fork();
    add_in_order(whole, oracle, &mut rows, usize::MAX)?;
    Ok(rows)
}

/// Adds rows that `oracle` allows, until there are `count` in all or no more.
fn add_in_order(
    whole: &mut Oracle,
    oracle: Oracle,
    rows: &mut Vec<Row>,
    count: usize,
) -> Result<(), Error> {
    let encoding = Arc::clone(whole.encoding());
    let seen: FxHashSet<Row> =
        rows.iter().map(|row| row[..encoding.layout.column_count()].to_vec()).collect();
    let mut all = AllRows::new(oracle);
    while rows.len() < count
        && let Some(row) = all.next().transpose()?
    {
        if !seen.contains(&row) {
            rows.extend(whole.witness(&row)?);
            check_count(&encoding.model, rows.len())?;
        }
    }
    Ok(())
}

/// Fails if so many tests of this model are too many to keep in memory.
pub fn check_count(model: &Model, tests: usize) -> Result<(), Error> {
    let most = limits::most_tests(model);
    if tests as u64 > most { Err(Error::TooManyTests(most)) } else { Ok(()) }
}
