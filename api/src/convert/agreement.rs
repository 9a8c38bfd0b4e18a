//! Whether a written model reads back with the same meaning.

use tcsat_analysis::check::first_difference;
use tcsat_formats::write::WriteError;
use tcsat_generator::Options;
use tcsat_model::{Expr, Model, Origin, ParamId, Rule, ValueId};
use tcsat_verify::Error;

/// The first thing that `again` does not say as `model` does. Their parameters and values have the
/// same names, and their statements correspond one to one.
pub fn disagreement(
    model: &Model,
    again: &Model,
    options: &Options,
) -> Result<Option<WriteError>, Error> {
    if let Some(what) = differing_part(model, again) {
        return Ok(Some(WriteError::new(what, None)));
    }
    let same_value = |param: ParamId, value: ValueId| {
        let own = again.value(param, value);
        let is_kept = model.value(param, value) == own;
        if is_kept { value } else { model.parameter(param).values_where(|other| other == own)[0] }
    };
    let (mut pairs, mut origins) = (Vec::new(), Vec::new());
    for ((statement, origin), (mut read, _)) in statements(model).zip(statements(again)) {
        read.renumber_values(&same_value);
        if statement != read {
            pairs.push((statement, read));
            origins.push(origin);
        }
    }
    if pairs.is_empty() {
        return Ok(None);
    }
    let differing = first_difference(model, &pairs, options)?;
    Ok(differing.map(|at| {
        WriteError::new("this so that it reads back with the same meaning", Some(origins[at]))
    }))
}

/// The same for a format that has only clauses, over values that keep their positions.
pub fn disagreement_as_a_whole(
    model: &Model,
    again: &Model,
    options: &Options,
) -> Result<Option<WriteError>, Error> {
    let whole =
        |model: &Model| Expr::All(model.rules.iter().map(|rule| rule.expr().clone()).collect());
    let differing = first_difference(model, &[(whole(model), whole(again))], options)?;
    Ok(differing
        .map(|_| WriteError::new("these rules so that they read back with the same meaning", None)))
}

/// Each as the statement whose being true has an effect.
fn statements(model: &Model) -> impl Iterator<Item = (Expr, &Origin)> {
    let effect = |rule: &Rule| {
        if rule.skips().is_empty() { !rule.expr().clone() } else { rule.expr().clone() }
    };
    let rules = model.rules.iter().map(move |rule| (effect(rule), &rule.origin));
    let conditions = model.assignments.iter().map(|own| (own.condition.clone(), &own.origin));
    rules
        .chain(conditions)
        .chain(model.cover.forced.iter().map(|own| (own.statement.clone(), &own.origin)))
        .chain(model.cover.costs.iter().map(|own| (own.statement.clone(), &own.origin)))
}

fn differing_part(model: &Model, again: &Model) -> Option<&'static str> {
    fn same<'m, T: PartialEq>(models: [&'m Model; 2], part: impl Fn(&'m Model) -> T) -> bool {
        part(models[0]) == part(models[1])
    }
    let both = [model, again];
    let parts = [
        ("these parameters", same(both, |own| own.parameters.len())),
        ("these rules", same(both, |own| own.rules.iter().map(Rule::skips).collect::<Vec<_>>())),
        ("these outputs", same(both, |own| &own.outputs)),
        (
            "these assignments",
            same(both, |own| own.assignments.iter().map(|own| &own.values).collect::<Vec<_>>()),
        ),
        ("these steps", same(both, |own| (&own.steps, &own.essential))),
        (
            "these forced interactions",
            same(both, |own| own.cover.forced.iter().map(|own| &own.name).collect::<Vec<_>>()),
        ),
        (
            "these costs",
            same(both, |own| own.cover.costs.iter().map(|own| own.amount).collect::<Vec<_>>()),
        ),
        ("what is ignored", same(both, |own| &own.cover.ignored)),
    ];
    parts.into_iter().find(|(_, is_same)| !is_same).map(|(what, _)| what)
}
