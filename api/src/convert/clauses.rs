//! CASA and DIMACS, which join the encoder to a writer.

use tcsat_encoder::{Condition, Encoding, Lit};
use tcsat_formats::write::{self, Feature, Variable, WriteError, Written};
use tcsat_model::Cause;

pub fn casa(encoding: &Encoding) -> Result<Written, WriteError> {
    let Encoding { model, layout, nogoods, .. } = encoding;
    write::refuse(
        model,
        &[
            Feature::Helpers,
            Feature::Skips,
            Feature::InvalidValues,
            Feature::Expansions,
            Feature::Weights,
            Feature::Groups,
        ],
    )?;
    if let Some(formula) = encoding.formulas.first() {
        let origin = if let Cause::Rule(rule) = formula.cause {
            Some(&model.rule(rule).origin)
        } else {
            None
        };
        return Err(WriteError::new("a rule that is too large for clauses over values", origin));
    }
    // Many tools read only negated values, so a condition that is one value is written that way.
    let unmet = |&condition: &Condition| {
        let (inside, outside): (Vec<_>, Vec<_>) =
            layout.choices(condition.param).partition(|&choice| nogoods.meets(condition, choice));
        let (choices, chosen) = if inside.len() == 1 { (inside, false) } else { (outside, true) };
        choices.into_iter().map(move |choice| (choice.index(), chosen))
    };
    let mut clauses: Vec<Vec<_>> =
        nogoods.all().into_iter().map(|nogood| nogood.iter().flat_map(unmet).collect()).collect();
    // A rule that is false outright has no conditions, and so is in no nogood.
    if encoding.cnf.clauses().any(|(clause, _)| clause.is_empty()) {
        clauses.extend([vec![(0, true)], vec![(0, false)]]);
    }
    write::casa(model, &clauses)
}

pub fn dimacs(encoding: &Encoding) -> Result<Written, WriteError> {
    let Encoding { model, layout, cnf, .. } = encoding;
    write::refuse(model, &[Feature::Expansions, Feature::Weights, Feature::Groups])?;
    let mut variables = vec![Variable::default(); cnf.variable_count()];
    let covered = model.cover.required_groups(model.parameters.len(), 1).remove(0).parameters;
    for choice in layout.all_choices().filter(|&choice| encoding.lit(choice).is_positive()) {
        let parameter = model.parameter(layout.param(choice));
        let is_switch = layout.range(layout.param(choice)).len() == 2
            && parameter.values.iter().map(|value| value.name()).eq(["false", "true"]);
        let name = Some(match layout.value(choice) {
            _ if is_switch => parameter.name.clone(),
            Some(value) => format!("{}={}", parameter.name, parameter.value(value).name()),
            None => format!("skipped({})", parameter.name),
        });
        let needs_coverage = covered.binary_search(&layout.param(choice)).is_ok();
        variables[encoding.lit(choice).variable()] = Variable { name, needs_coverage };
    }
    let literal = |lit: &Lit| (lit.variable(), lit.is_positive());
    let mut clauses: Vec<Vec<_>> =
        cnf.clauses().map(|(clause, _)| clause.iter().map(literal).collect()).collect();
    // Some readers refuse an empty clause.
    if clauses.iter().any(Vec::is_empty) {
        clauses.retain(|clause| !clause.is_empty());
        clauses.extend([vec![(0, true)], vec![(0, false)]]);
    }
    write::dimacs(&variables, &clauses)
}
