//! Assignments that give one output different values in the same test.

use std::sync::Arc;

use tcsat_encoder::bits::{self, Matrix};
use tcsat_encoder::{Choice, Encoding, RowCells, StatementId};
use tcsat_model::{OutputId, Test};
use tcsat_solver::{Answer, Assumption, Oracle};
use tcsat_verify::numbers::Numberer;
use tcsat_verify::random::{Random, wishes};
use tcsat_verify::{Context, Error};

use super::Excerpt;

/// Two assignments that fire in one test and disagree. The later one wins.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Overlap {
    /// This and `later` are positions among the model's assignments.
    pub earlier: usize,
    pub later: usize,
    pub outputs: Vec<OutputId>,
    pub example: Test,
}

/// Finds the overlaps among the `examined` assignments, whose conditions are the encoding's
/// statements from `first_statement` on.
pub fn find(
    oracle: &mut Oracle,
    examined: &[usize],
    first_statement: usize,
    most_listed: usize,
    context: &Context,
) -> Result<Excerpt<Overlap>, Error> {
    let encoding = Arc::clone(oracle.encoding());
    let Encoding { model, layout, .. } = &*encoding;
    let assignment = |position: usize| &model.assignments[examined[position]];
    let mut found = Excerpt { items: Vec::new(), total: 0 };
    // One varied test shows many pairs of conditions true together, which spares most solver calls.
    let mut together = Matrix::new(examined.len(), examined.len());
    let mut random = Random::new(0);
    let pairs =
        (0..examined.len()).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
    for (earlier, later) in pairs {
        let first = assignment(earlier);
        let second = assignment(later);
        let differs = |&output: &OutputId| {
            first.value_of(output).is_some_and(|value| Some(value) != second.value_of(output))
        };
        let differing = second.values.iter().map(|(output, _)| *output).filter(differs);
        if differing.clone().next().is_none() {
            continue;
        }
        let both = [earlier, later].map(|position| {
            Assumption::Statement(StatementId::new(first_statement + position), true)
        });
        if !bits::contains(&together[later], earlier) {
            let Answer::Test(row) = oracle.solve(&both)? else { continue };
            let scope =
                [first, second].into_iter().flat_map(|assignment| assignment.condition.scope());
            let kept: Vec<Choice> = scope.map(|param| row[param.index()]).collect();
            let row = oracle.complete(&kept, &wishes(layout, &mut random))?.unwrap_or(row);
            let fires = |&position: &usize| {
                model.is_true(&assignment(position).condition, &RowCells(layout, &row))
            };
            let firing = bits::from_members(examined.len(), (0..examined.len()).filter(fires));
            for position in bits::members(&firing) {
                bits::unite(&mut together[position], &firing);
            }
        }
        found.total += 1;
        if found.items.len() < most_listed
            && let Some(example) = Numberer::new(&encoding, context).example(oracle, &both)?
        {
            let mut outputs: Vec<OutputId> = differing.collect();
            outputs.sort_unstable();
            outputs.dedup();
            found.items.push(Overlap {
                earlier: examined[earlier],
                later: examined[later],
                outputs,
                example,
            });
        }
    }
    Ok(found)
}
