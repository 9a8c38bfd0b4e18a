//! The sets of parameters that constraints link, found by union-find with path halving.

use tcsat_model::ParamId;

/// For each of so many parameters, the first parameter of its component. A parameter that is in no
/// scope has none.
pub fn components(
    count: usize,
    scopes: impl Iterator<Item = Vec<ParamId>>,
) -> Vec<Option<ParamId>> {
    let mut parents: Vec<usize> = (0..count).collect();
    let mut is_constrained = vec![false; count];
    for scope in scopes {
        for param in &scope {
            is_constrained[param.index()] = true;
            let first = root(&mut parents, scope[0].index());
            let second = root(&mut parents, param.index());
            parents[first.max(second)] = first.min(second);
        }
    }
    let component =
        |param: usize| is_constrained[param].then(|| ParamId::new(root(&mut parents, param)));
    (0..count).map(component).collect()
}

fn root(parents: &mut [usize], mut member: usize) -> usize {
    while parents[member] != member {
        parents[member] = parents[parents[member]];
        member = parents[member];
    }
    member
}
