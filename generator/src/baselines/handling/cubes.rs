//! The rules of one problem as forbidden *cubes*: some parameters, each with a set of choices.

use std::collections::BTreeMap;
use std::sync::Arc;

use tcsat_encoder::{Choice, Condition, Encoding};
use tcsat_model::{Expr, Model, Origin, ParamId, Parameter, Rule, RuleKind, ValueId};
use tcsat_solver::Oracle;

use crate::error::Error;
use crate::task::Task;

/// Each set ascends, and is neither empty nor all that its parameter can take.
pub type Forbidden = BTreeMap<ParamId, Vec<Choice>>;
/// The choices that each parameter may take, in ascending order.
pub type Domains = Vec<Vec<Choice>>;

/// Returns the part of the cube that lies within the domains, if there is any.
pub fn restricted(cube: &Forbidden, domains: &Domains) -> Option<Forbidden> {
    let mut inside = Forbidden::new();
    for (&param, set) in cube {
        let domain = &domains[param.index()];
        let set: Vec<Choice> =
            set.iter().copied().filter(|choice| domain.binary_search(choice).is_ok()).collect();
        if set.is_empty() {
            return None;
        }
        if set.len() < domain.len() {
            inside.insert(param, set);
        }
    }
    Some(inside)
}

/// Lists cubes such that a row of the task's choices is valid exactly when it lies in none. It
/// returns `None` if there would be too many.
pub fn forbidden(task: &mut Task) -> Result<Option<Vec<Forbidden>>, Error> {
    let encoding = &task.problem.encoding;
    let domains = task.choices();
    let set = |&condition: &Condition| {
        let choices = encoding.layout.choices(condition.param);
        (
            condition.param,
            choices.filter(|&choice| encoding.nogoods.meets(condition, choice)).collect(),
        )
    };
    let mut cubes: Vec<Forbidden> =
        encoding.nogoods.all().into_iter().map(|nogood| nogood.iter().map(set).collect()).collect();
    // The rules that are too large for nogoods are spelt out by the solver.
    let most_questions = task.run.thresholds.baselines.most_questions;
    let mut questions = 0;
    for scope in
        encoding.formulas.iter().map(|formula| &formula.scope).chain(&encoding.numbers.groups)
    {
        let columns: Vec<&[Choice]> =
            scope.iter().map(|param| &domains[param.index()][..]).collect();
        let is_whole = walk(task.oracle, &columns, |tuple, is_possible| {
            if !is_possible {
                cubes.push(
                    tuple
                        .iter()
                        .map(|&choice| (encoding.layout.param(choice), vec![choice]))
                        .collect(),
                );
            }
            questions += 1;
            questions < most_questions
        })?;
        if !is_whole {
            return Ok(None);
        }
    }
    Ok(Some(cubes.iter().filter_map(|cube| restricted(cube, &domains)).collect()))
}

/// Visits each possible combination of the columns, and each shortest impossible beginning of one,
/// for as long as `visit` says to go on. Returns whether it reached the end.
pub fn walk(
    oracle: &mut Oracle,
    columns: &[&[Choice]],
    mut visit: impl FnMut(&[Choice], bool) -> bool,
) -> Result<bool, Error> {
    let mut waiting = vec![Vec::new()];
    while let Some(tuple) = waiting.pop() {
        oracle.stop().check()?;
        let is_possible = oracle.witness(&tuple)?.is_some();
        match columns.get(tuple.len()).filter(|_| is_possible) {
            Some(column) => {
                waiting.extend(column.iter().rev().map(|&next| [&tuple[..], &[next]].concat()));
            }
            None if visit(&tuple, is_possible) => {}
            None => return Ok(false),
        }
    }
    Ok(true)
}

fn contains(outer: &Forbidden, inner: &Forbidden) -> bool {
    let is_within = |(param, set): (&ParamId, &Vec<Choice>)| {
        inner.get(param).is_some_and(|inner_set| {
            inner_set.iter().all(|choice| set.binary_search(choice).is_ok())
        })
    };
    outer.len() <= inner.len() && outer.iter().all(is_within)
}

/// Finds what two cubes forbid between them: on `pivot` the set of either, and elsewhere that of
/// both.
fn consensus(
    left: &Forbidden,
    right: &Forbidden,
    pivot: ParamId,
    domains: &Domains,
) -> Option<Forbidden> {
    let mut merged = left.clone();
    for (&param, set) in right {
        let merged_set = merged.entry(param).or_insert_with(|| set.clone());
        if param == pivot {
            merged_set.extend(set);
            merged_set.sort_unstable();
            merged_set.dedup();
        } else {
            merged_set.retain(|choice| set.binary_search(choice).is_ok());
        }
    }
    restricted(&merged, domains).filter(|new| !contains(left, new) && !contains(right, new))
}

/// Cubes, none of which lies within another.
#[derive(Default)]
struct Largest {
    cubes: Vec<Forbidden>,
    comparisons: usize,
}

impl Largest {
    /// Adds a cube, and drops those within it. It returns false if the cube adds nothing.
    fn insert(&mut self, cube: Forbidden) -> bool {
        self.comparisons += self.cubes.len();
        if self.cubes.iter().any(|known| contains(known, &cube)) {
            return false;
        }
        self.cubes.retain(|known| !contains(&cube, known));
        self.cubes.push(cube);
        true
    }

    fn is_too_much(&self, task: &Task) -> bool {
        let thresholds = &task.run.thresholds.baselines;
        self.cubes.len() > thresholds.most_primes || self.comparisons > thresholds.most_comparisons
    }
}

/// Finds all the largest forbidden cubes, or returns `None` if there would be too many. Each
/// minimal forbidden tuple lies in one, so a partial test that lies in none can be completed.
///
/// This is Tison's method: all consensus on one parameter, and then never again on it.
pub fn primes(task: &Task, given: Vec<Forbidden>) -> Result<Option<Vec<Forbidden>>, Error> {
    let domains = task.choices();
    let mut largest = Largest::default();
    for cube in given {
        task.run.context.stop.check()?;
        largest.insert(cube);
        if largest.is_too_much(task) {
            return Ok(None);
        }
    }
    // Parameters in few cubes come first, as they add few.
    let mut pivots: Vec<ParamId> = task.problem.layout().params().collect();
    pivots.sort_by_cached_key(|pivot| {
        largest.cubes.iter().filter(|cube| cube.contains_key(pivot)).count()
    });
    for pivot in pivots {
        let mut waiting: Vec<Forbidden> =
            largest.cubes.iter().filter(|cube| cube.contains_key(&pivot)).cloned().collect();
        let mut paired: Vec<Forbidden> = Vec::new();
        while let Some(cube) = waiting.pop() {
            if !largest.cubes.contains(&cube) {
                continue;
            }
            paired.retain(|other| !contains(&cube, other));
            for new in paired.iter().filter_map(|other| consensus(&cube, other, pivot, &domains)) {
                task.run.context.stop.check()?;
                if largest.insert(new.clone()) && new.contains_key(&pivot) {
                    waiting.push(new);
                }
                if largest.is_too_much(task) {
                    return Ok(None);
                }
            }
            largest.comparisons += largest.cubes.len() + 20 * paired.len();
            paired.push(cube);
        }
    }
    Ok(Some(largest.cubes))
}

/// Makes an oracle for the task's choices that knows no rules but these.
pub fn oracle(task: &Task, domains: &Domains, cubes: &[Forbidden]) -> Result<Oracle, Error> {
    let layout = task.problem.layout();
    let parameter = |param| Parameter::new("", layout.range(param).map(|index| index.to_string()));
    let is = |param: ParamId, set: &[Choice]| {
        let start = layout.range(param).start;
        Expr::Is(param, set.iter().map(|choice| ValueId::new(choice.index() - start)).collect())
    };
    let narrowed =
        layout.params().zip(domains).filter(|(param, set)| set.len() < layout.range(*param).len());
    let nevers = cubes
        .iter()
        .map(|cube| !Expr::All(cube.iter().map(|(&param, set)| is(param, set)).collect()));
    let statements = narrowed.map(|(param, set)| is(param, set)).chain(nevers);
    let model = Model {
        parameters: layout.params().map(parameter).collect(),
        rules: statements
            .map(|expr| Rule { kind: RuleKind::Require(expr), origin: Origin::default() })
            .collect(),
        ..Model::default()
    };
    let encoding = Arc::new(Encoding::new(Arc::new(model), &[])?);
    Ok(task.run.context.oracle(&encoding))
}
