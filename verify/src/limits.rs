//! Problems past these sizes are refused at once. `docs/limits.md` lists them for users.

use tcsat_model::{Group, Model};

use crate::error::Error;

/// The most tuples to cover, counted before the rules exclude any.
pub const TUPLES: u64 = 1_000_000_000_000;
/// The most combinations of the largest parameters in one tuple. Each may need its own test.
pub const TESTS: u64 = 10_000_000;
/// The most cells in a suite, which is those tests times the parameters.
pub const CELLS: u64 = 200_000_000;

fn within(count: f64, limit: u64, strength: usize, what: &'static str) -> Result<(), Error> {
    if count <= limit as f64 {
        return Ok(());
    }
    Err(Error::TooLarge { strength, count, what, limit })
}

/// The number of values of each of the group's parameters, largest first.
fn sizes(model: &Model, group: &Group) -> Vec<f64> {
    let size = |&param| model.parameter(param).values.len() as f64;
    let mut sizes: Vec<f64> = group.parameters.iter().map(size).collect();
    sizes.sort_by(|a, b| b.total_cmp(a));
    sizes
}

/// Fails if there are too many tuples, counting every size from `smallest` up.
pub(crate) fn check_tuples(model: &Model, groups: &[Group], smallest: usize) -> Result<(), Error> {
    let mut total = 0.0;
    for group in groups {
        let sizes = sizes(model, group);
        // The number of tuples of each size is an elementary symmetric polynomial of the sizes.
        let mut by_size = vec![0.0; group.strength + 1];
        by_size[0] = 1.0;
        for (seen, size) in sizes.iter().enumerate() {
            // Sizes that the remaining parameters cannot bring up to `smallest` do not matter.
            let lowest = smallest.saturating_sub(sizes.len() - seen - 1).max(1);
            for length in (lowest..=group.strength.min(seen + 1)).rev() {
                by_size[length] += by_size[length - 1] * size;
            }
            if by_size[lowest.min(group.strength)] == f64::INFINITY {
                return within(f64::INFINITY, TUPLES, group.strength, "tuples");
            }
        }
        total += by_size.iter().skip(smallest).sum::<f64>();
        within(total, TUPLES, group.strength, "tuples")?;
    }
    Ok(())
}

/// Fails if a complete suite could need too many tests or cells.
pub fn check_tests(model: &Model, groups: &[Group]) -> Result<(), Error> {
    for group in groups {
        let tests: f64 = sizes(model, group).iter().take(group.strength).product();
        within(tests, TESTS, group.strength, "combinations of the largest parameters")?;
        within(tests * model.parameters.len() as f64, CELLS, group.strength, "cells in the suite")?;
    }
    Ok(())
}

/// The most tests of this model that may be kept in memory.
pub fn most_tests(model: &Model) -> u64 {
    TESTS.min(CELLS / model.parameters.len() as u64)
}
