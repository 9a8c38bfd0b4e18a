//! How often every complete suite incurs each cost.
//!
//! The tuples of one set of columns need a test each. Those of them that make a costly statement
//! true, whatever else their test holds, are so many tests that pay for it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use tcsat_encoder::{Row, RowCells};
use tcsat_solver::{Answer, Assumption, Oracle, Stopped};
use tcsat_verify::subsets::Subsets;

use crate::problem::{Choices, Layer, Problem, Slots};

/// The solver examines this many sets of parameters for each cost line.
const SETS_PROVED: usize = 8;

/// Proves what every complete suite costs beyond one for each test. `suite` must be complete.
pub fn least_surcharge(
    problem: &Problem,
    suite: &[Row],
    oracle: &mut Oracle,
) -> Result<u64, Stopped> {
    let model = &problem.encoding.model;
    let mut total = 0;
    for (line, cost) in model.cover.costs.iter().enumerate() {
        let pays: Vec<bool> = suite
            .iter()
            .map(|row| model.is_true(&cost.statement, &RowCells(problem.layout(), row)))
            .collect();
        let mut sets: Vec<Vec<Choices>> = problem
            .binding_layers()
            .flat_map(|layer| likeliest_sets(problem, layer, suite, &pays, &cost.statement.scope()))
            .collect();
        sets.sort_by_key(|set| Reverse(set.len()));

        let spared = Assumption::Statement(super::statement(&problem.encoding, line), false);
        let mut most = 0;
        for set in sets.iter().take(SETS_PROVED) {
            let mut proved = 0;
            for tuple in set.iter().filter(|_| set.len() > most) {
                let facts: Vec<_> =
                    tuple.iter().map(|&choice| Assumption::Takes(choice)).chain([spared]).collect();
                proved += usize::from(matches!(oracle.solve(&facts)?, Answer::Impossible(_)));
            }
            most = most.max(proved);
        }
        total += u64::from(cost.amount) * most as u64;
    }
    Ok(total)
}

/// Finds, for some sets of columns, the required tuples that the suite has only in tests that pay.
/// Sets with columns that the statement reads come first, as chance can make any other look good.
fn likeliest_sets(
    problem: &Problem,
    layer: &Layer,
    suite: &[Row],
    pays: &[bool],
    scope: &[tcsat_model::ParamId],
) -> Vec<Vec<Choices>> {
    let mut subsets = Subsets::new(layer.strength, layer.column_count());
    let mut reads = 0;
    let mut sets = Vec::new();
    while let Some(columns) =
        subsets.advance().filter(|_| reads < problem.thresholds.bound.most_reads)
    {
        reads += columns.len();
        let params = || columns.iter().map(|&column| layer.params()[column]);
        let columns_read = params().filter(|param| scope.contains(param)).count();
        if columns_read == 0
            && params().all(|param| problem.encoding.component(param).is_none())
            && problem.invalid.is_none()
        {
            continue;
        }
        reads += suite.len() * columns.len();
        let mut always_pays: BTreeMap<Slots, bool> = BTreeMap::new();
        for (row, &pays) in suite.iter().zip(pays) {
            if let Some(tuple) = params().map(|param| layer.slot(row[param.index()])).collect() {
                *always_pays.entry(tuple).or_insert(true) &= pays;
            }
        }
        let tuples =
            always_pays.iter().filter(|(tuple, pays)| **pays && !problem.ignores(layer, tuple));
        sets.push((
            columns_read,
            tuples.map(|(tuple, _)| layer.choices(tuple)).collect::<Vec<_>>(),
        ));
    }
    sets.sort_by_key(|(columns_read, set)| Reverse((*columns_read, set.len())));
    sets.into_iter().take(SETS_PROVED).map(|(_, set)| set).collect()
}
