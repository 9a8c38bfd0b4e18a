//! The fewest layers, over the fewest columns, whose tuples imply all the required ones.

use rustc_hash::{FxHashMap, FxHashSet};
use tcsat_encoder::{Choice, bits};
use tcsat_model::ParamId;
use tcsat_solver::{Oracle, Propagator, Stopped};
use tcsat_verify::required::Required;

use super::{Layer, Problem, Purpose};

pub fn layers(
    problem: &Problem,
    oracle: &mut Oracle,
    required: &Required,
) -> Result<Vec<Layer>, Stopped> {
    let layout = problem.layout();
    let is_live = |choice: &Choice| bits::contains(&problem.live, choice.index());
    let values = |param| -> Vec<Choice> {
        layout
            .choices(param)
            .filter(|choice| is_live(choice) && layout.value(*choice).is_some())
            .collect()
    };
    // Such a column extends any required tuple without it to another required one.
    let is_dependable = |&param: &ParamId| {
        !layout.skip(param).is_some_and(|skip| is_live(&skip))
            && !values(param).into_iter().any(|choice| problem.ignored.mentions(choice))
    };
    let classes = equivalence_classes(problem, oracle)?;

    let mut wanted: Vec<(usize, Vec<ParamId>)> = Vec::new();
    for group in &required.groups {
        let mut strength = group.strength;
        let mut params = group.parameters.clone();
        if let Some(held) = problem.invalid.map(|held| layout.param(held)) {
            if !params.contains(&held) {
                continue;
            }
            params.retain(|&param| param != held);
            strength -= 1;
        }
        params.retain(|&param| !values(param).is_empty());
        if problem.ignored.is_empty() {
            let first = params.first().copied();
            // A column is redundant when each value is always taken, or mirrors a kept one.
            let mut kept_classes = FxHashSet::default();
            params.retain(|&param| {
                let value_classes: Vec<Choice> =
                    values(param).iter().map(|choice| classes[choice.index()]).collect();
                let is_fixed = value_classes.len() == 1 && is_dependable(&param);
                let is_kept =
                    !is_fixed && !value_classes.iter().all(|class| kept_classes.contains(class));
                kept_classes.extend(value_classes.into_iter().filter(|_| is_kept));
                is_kept
            });
            if params.is_empty() {
                params.extend(first);
            }
        }
        wanted.extend((1..=strength.min(params.len())).map(|size| (size, params.clone())));
    }

    wanted.sort_by_key(|(size, params)| std::cmp::Reverse((*size, params.len())));
    let mut layers = Vec::new();
    for (position, (size, params)) in wanted.iter().enumerate() {
        let is_implied = wanted[..position].iter().any(|(larger, others)| {
            params.iter().all(|param| others.binary_search(param).is_ok())
                && (larger == size
                    || others.iter().filter(|param| is_dependable(param)).nth(*size).is_some())
        });
        if !is_implied {
            let columns = params.iter().map(|&param| values(param)).collect();
            layers.push(Layer::new(layout, columns, *size, Purpose::Tuples));
        }
    }
    Ok(layers)
}

/// For each choice, the first one that propagation shows to be taken in exactly the same tests.
fn equivalence_classes(problem: &Problem, oracle: &mut Oracle) -> Result<Vec<Choice>, Stopped> {
    let implies = |propagator: &mut Propagator, a: Choice, b: Choice| {
        propagator.assume_only(&[a]) && propagator.taken_since(0).any(|taken| taken == b)
    };
    let mut classes: Vec<Choice> = problem.layout().all_choices().collect();
    let mut by_consequences: FxHashMap<(usize, usize), Vec<Choice>> = FxHashMap::default();
    for choice in bits::members(&problem.live).map(Choice::new) {
        if !problem.encoding.is_constrained(choice) {
            continue;
        }
        oracle.stop().check()?;
        let propagator = oracle.propagator_mut();
        propagator.assume_only(&[choice]);
        let summary = propagator
            .taken_since(0)
            .fold((0, 0), |(count, sum), taken| (count + 1, sum + taken.index()));
        if summary.0 < 2 {
            continue;
        }
        let alike = by_consequences.entry(summary).or_default();
        match alike.iter().find(|&&other| {
            implies(propagator, choice, other) && implies(propagator, other, choice)
        }) {
            Some(&first) => classes[choice.index()] = first,
            None => alike.push(choice),
        }
    }
    oracle.propagator_mut().keep(0);
    Ok(classes)
}
