//! Parameters that rules tie together, merged into one whose values are their valid combinations.

use std::collections::BTreeMap;
use std::sync::Arc;

use tcsat_encoder::{Choice, Encoding};
use tcsat_model::{Cover, Group, Model, ParamId, Parameter, limits};
use tcsat_verify::required::{Ignored, Required};

use super::{Handling, cubes};
use crate::build::greedy;
use crate::build::uncovered::table_words;
use crate::error::Error;
use crate::problem::{self, Part, Purpose};
use crate::task::Task;

/// Each value is one choice for each of the merged parameters.
struct Merged {
    params: Vec<ParamId>,
    values: Vec<Vec<Choice>>,
}

pub fn cover(task: &mut Task) -> Result<(), Error> {
    let merged = merge(task)?;
    let model = abstract_model(task, &merged);
    let required = Required::new(&model, None)
        .map_err(|error| Handling::Abstract.refusal(format!("once merged, {error}")))?;
    let encoding = Arc::new(Encoding::new(Arc::new(model), &[])?);
    let mut whole = task.run.context.oracle(&encoding);
    for Part { problem, mut oracle } in
        problem::split(&mut whole, &required, &Ignored::default(), &task.run.thresholds)?
    {
        let least = problem.layers.iter().map(|layer| layer.widest_product());
        let least = least.max().unwrap_or(1).min(u32::MAX as usize);
        if table_words(&problem) > problem.thresholds.build.largest_tied_table
            || greedy::work(&problem, least) > problem.thresholds.baselines.most_work
        {
            return Err(Handling::Abstract.refusal(format!(
                "covering the merged parameters could take {least} tests, which is past `build.largest_tied_table` or `baselines.most_work`"
            )));
        }
        for abstract_row in greedy::cover(&problem, &mut oracle, task.run, task.random)? {
            let values = encoding.layout.values(&abstract_row).into_iter();
            let mut row: Vec<Choice> = values
                .flat_map(|(param, value)| &merged[param.index()].values[value.index()])
                .copied()
                .collect();
            row.sort_unstable();
            task.add(row)?;
        }
    }
    // Only goals can be left, as one may span more parameters than the strength.
    task.cover_the_rest()
}

fn merge(task: &mut Task) -> Result<Vec<Merged>, Error> {
    let encoding = &task.problem.encoding;
    let domains = task.choices();
    let mut components: BTreeMap<ParamId, Vec<ParamId>> = BTreeMap::new();
    for param in encoding.layout.params() {
        components.entry(encoding.component(param).unwrap_or(param)).or_default().push(param);
    }
    let mut merged = Vec::new();
    let limit = limits::VALUES_PER_PARAMETER;
    for params in components.into_values() {
        let columns: Vec<&[Choice]> =
            params.iter().map(|param| &domains[param.index()][..]).collect();
        // Each combination takes solver calls in proportion to its length.
        let most = limit.min(100 * limit / params.len());
        let mut values = Vec::new();
        let is_whole = cubes::walk(task.oracle, &columns, |tuple, is_possible| {
            if is_possible {
                values.push(tuple.to_vec());
            }
            values.len() <= most
        })?;
        if !is_whole {
            let reason = format!(
                "{} parameters that rules tie together have more than {most} valid combinations",
                params.len()
            );
            return Err(Handling::Abstract.refusal(reason));
        }
        merged.push(Merged { params, values });
    }
    Ok(merged)
}

fn abstract_model(task: &Task, merged: &[Merged]) -> Model {
    let layers = task.problem.layers.iter().filter(|layer| layer.purpose == Purpose::Tuples);
    let groups = layers.map(|layer| {
        let is_involved = |&position: &usize| {
            merged[position].params.iter().any(|param| layer.params().contains(param))
        };
        let parameters = (0..merged.len()).filter(is_involved).map(ParamId::new).collect();
        Group { strength: layer.strength, parameters, only_adds: true }
    });
    let parameter = |merged: &Merged| {
        Parameter::new("", (0..merged.values.len()).map(|position| position.to_string()))
    };
    Model {
        parameters: merged.iter().map(parameter).collect(),
        cover: Cover { strength: Some(1), groups: groups.collect(), ..Cover::default() },
        ..Model::default()
    }
}
