//! Ordering tests so that costly set-ups change seldom. Earlier parameters matter more.

use std::collections::BTreeMap;

use tcsat_model::{ParamId, Test, ValueId};

type SetUp<'t> = (Option<ValueId>, Option<&'t String>);

fn set_up(test: &Test, param: ParamId) -> SetUp<'_> {
    (test.cells[param.index()], test.texts.get(&param))
}

pub fn changes(tests: &[Test], param: ParamId) -> usize {
    tests.windows(2).filter(|pair| set_up(&pair[0], param) != set_up(&pair[1], param)).count()
}

/// The first `fixed` stay where they are.
pub fn group(tests: &mut Vec<Test>, fixed: usize, params: &[ParamId]) {
    let mut order: Vec<usize> = (0..fixed).collect();
    arrange(tests, (fixed..tests.len()).collect(), params, &[], &mut order);
    *tests = order.into_iter().map(|at| std::mem::take(&mut tests[at])).collect();
}

/// Each group goes on from the set-up in hand, and ends with one that the `next` tests can use.
fn arrange(
    tests: &[Test],
    members: Vec<usize>,
    params: &[ParamId],
    next: &[usize],
    order: &mut Vec<usize>,
) {
    let Some((&param, later)) = params.split_first() else { return order.extend(members) };
    let mut groups: BTreeMap<SetUp, Vec<usize>> = BTreeMap::new();
    members
        .into_iter()
        .for_each(|at| groups.entry(set_up(&tests[at], param)).or_default().push(at));
    let first = order.last().and_then(|&last| groups.remove(&set_up(&tests[last], param)));
    let last = next.iter().find_map(|&at| groups.remove(&set_up(&tests[at], param)));
    let groups: Vec<Vec<usize>> =
        first.into_iter().chain(groups.into_values()).chain(last).collect();
    for (position, group) in groups.iter().enumerate() {
        arrange(
            tests,
            group.clone(),
            later,
            groups.get(position + 1).map_or(next, Vec::as_slice),
            order,
        );
    }
}
