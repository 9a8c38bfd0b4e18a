//! How the covering loop keeps to the rules. The three rewrites are those of Grindal, Offutt and
//! Mellin, "Managing conflicts when using combination strategies to test software".

mod cubes;
mod merge;

use tcsat_encoder::Row;

use self::cubes::{Domains, Forbidden};
use crate::build::greedy::{self, Covering};
use crate::error::Error;
use crate::problem::Choices;
use crate::task::Task;

/// Splitting may compare this many conflicts and domains for each sub-model that is allowed.
const COMPARISONS_PER_SUBMODEL: usize = 5_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Handling {
    /// Avoid conflicts with the solver.
    #[default]
    Solver,
    /// Avoid them with all the minimal forbidden tuples, derived beforehand.
    Tuples,
    /// Merge the parameters that conflict into abstract ones, whose values are their valid
    /// combinations.
    Abstract,
    /// Split the model into sub-models without conflicts, and cover each.
    Submodels,
    /// Cover without the rules, then replace each invalid test with valid ones.
    Replace,
}

impl Handling {
    pub const ALL: [Self; 5] =
        [Self::Solver, Self::Tuples, Self::Abstract, Self::Submodels, Self::Replace];

    pub fn name(self) -> &'static str {
        match self {
            Self::Solver => "solver",
            Self::Tuples => "tuples",
            Self::Abstract => "abstract",
            Self::Submodels => "submodels",
            Self::Replace => "replace",
        }
    }

    pub(super) fn refusal(self, reason: impl Into<String>) -> Error {
        Error::Unsuited { method: self.name().to_owned(), reason: reason.into() }
    }

    pub(crate) fn cover(self, task: &mut Task) -> Result<(), Error> {
        // This refuses a model whose tables are too large, before any other work.
        task.covering()?;
        match self {
            Self::Solver => task.cover_the_rest()?,
            Self::Tuples => avoid_forbidden_tuples(task)?,
            Self::Abstract => merge::cover(task)?,
            Self::Submodels => cover_submodels(task)?,
            Self::Replace => replace_invalid_tests(task)?,
        }
        task.remove_redundant()
    }

    fn conflicts(self, task: &mut Task) -> Result<Vec<Forbidden>, Error> {
        cubes::forbidden(task)?
            .ok_or_else(|| self.refusal("its rules forbid too many tuples to list"))
    }
}

fn avoid_forbidden_tuples(task: &mut Task) -> Result<(), Error> {
    let given = Handling::Tuples.conflicts(task)?;
    let primes = cubes::primes(task, given)?;
    let primes = primes.ok_or_else(|| {
        Handling::Tuples.refusal("its rules imply too many forbidden tuples to derive")
    })?;
    let mut listed = cubes::oracle(task, &task.choices(), &primes)?;
    let run = task.run;
    let (covering, _, random) = task.covering_and_tools()?;
    covering.build_with(&listed, random);
    Ok(covering.finish(&mut listed, run)?)
}

/// Builds a suite for these domains, as if there were no rules.
fn unconstrained_suite(task: &mut Task, domains: &Domains) -> Result<Vec<Row>, Error> {
    let mut free = cubes::oracle(task, domains, &[])?;
    let mut covering = Covering::empty(task.problem, &mut free, task.random)?;
    covering.finish(&mut free, task.run)?;
    Ok(covering.rows)
}

fn cover_submodels(task: &mut Task) -> Result<(), Error> {
    let conflicts = Handling::Submodels.conflicts(task)?;
    let submodels = split(task, conflicts)?;
    let thresholds = &task.run.thresholds.baselines;
    let mut tests = 0;
    for (position, domains) in submodels.iter().enumerate() {
        let rows = unconstrained_suite(task, domains)?;
        tests += rows.len();
        let count = submodels.len();
        let size = tests / (position + 1);
        if count * size > thresholds.most_submodel_tests
            || greedy::work(task.problem, count * size) > thresholds.most_work
        {
            return Err(Handling::Submodels
                .refusal(format!("it splits into {count} sub-models of about {size} tests each, which is past `baselines.most_submodel_tests` or `baselines.most_work`")));
        }
        for row in rows {
            task.add(row)?;
        }
    }
    Ok(())
}

/// Splits one parameter of the shortest conflict, until no part has any.
fn split(task: &Task, conflicts: Vec<Forbidden>) -> Result<Vec<Domains>, Error> {
    let mut waiting = vec![(task.choices(), conflicts)];
    let mut submodels = Vec::new();
    let most_submodels = task.run.thresholds.baselines.most_submodels;
    let mut comparisons = 0;
    while let Some((domains, conflicts)) = waiting.pop() {
        task.run.context.stop.check()?;
        comparisons += conflicts.len() + domains.len();
        if submodels.len() == most_submodels
            || comparisons > COMPARISONS_PER_SUBMODEL * most_submodels
        {
            return Err(Handling::Submodels.refusal(format!(
                "it splits into too many sub-models; `baselines.most_submodels` is {most_submodels}"
            )));
        }
        let Some(shortest) = conflicts.iter().min_by_key(|cube| cube.len()) else {
            submodels.push(domains);
            continue;
        };
        // A conflict without conditions forbids the whole part.
        let Some((param, set)) = shortest.first_key_value() else { continue };
        for is_inside in [true, false] {
            let mut part = domains.clone();
            part[param.index()].retain(|choice| set.contains(choice) == is_inside);
            let remaining =
                conflicts.iter().filter_map(|cube| cubes::restricted(cube, &part)).collect();
            waiting.push((part, remaining));
        }
    }
    Ok(submodels)
}

fn replace_invalid_tests(task: &mut Task) -> Result<(), Error> {
    let mut invalid = Vec::new();
    for row in unconstrained_suite(task, &task.choices())? {
        if task.complete(&row, &[])?.is_some() { task.add(row)? } else { invalid.push(row) }
    }
    for row in invalid {
        for index in 0..task.problem.layers.len() {
            let mut stranded = Vec::new();
            task.covering()?.tables[index]
                .for_each_within(&row, |lowest, rest| stranded.push((lowest, rest.to_vec())));
            for (lowest, rest) in stranded {
                task.run.context.stop.check()?;
                let table = &task.covering()?.tables[index];
                if !tcsat_encoder::bits::contains(table.completions(&rest), lowest as usize) {
                    continue;
                }
                let tuple: Choices = table.layer.choices(&[&rest[..], &[lowest]].concat());
                if let Some(replacement) = task.complete(&tuple, &row)? {
                    task.add(replacement)?;
                }
            }
        }
    }
    Ok(())
}
