//! PICT's sub-models. One exists to keep its distinct rows few, so each is solved first, and the
//! whole model is then held to those rows.

use tcsat_formats::pict::PictModel;
use tcsat_generator::{Error as EngineError, Options, solve};
use tcsat_model::{Cover, Expr, Group, Model, Origin, ParamId, Rule, RuleKind, Test, Value};
use tcsat_verify::Error as VerifyError;

use crate::{Note, NoteKind};

/// The model with one more rule for each sub-model that can be held to few rows.
pub fn with_few_rows(
    read: &PictModel,
    options: &Options,
    notes: &mut Vec<Note>,
) -> Result<Model, EngineError> {
    let mut model = read.model.clone();
    for (position, (members, order)) in read.sub_models.iter().enumerate() {
        if *order == members.len() {
            continue;
        }
        if let Some(obstacle) = obstacle(read, position) {
            let parameters: Vec<String> =
                members.iter().map(|&param| model.parameter(param).name.clone()).collect();
            let text = format!(
                "the sub-model {{ {} }} is not held to few set-ups as in PICT, \
                 because {obstacle} and valid combinations could be lost",
                parameters.join(", ")
            );
            notes.push(Note::remark(NoteKind::FreeSubModel { parameters }, text));
            continue;
        }
        let row = |test: &Test| {
            let cell =
                |&param: &ParamId| Expr::Is(param, Vec::from_iter(test.cells[param.index()]));
            Expr::All(members.iter().map(cell).collect())
        };
        let rows = match solve(&alone(&read.model, members, *order), &[], options) {
            Ok(solution) => Expr::Any(solution.tests.iter().map(row).collect()),
            // Solving the whole model names the rules by their right places.
            Err(EngineError::Verify(VerifyError::NoValidTest(_))) => return Ok(read.model.clone()),
            Err(error) => return Err(error),
        };
        model.rules.push(Rule { kind: RuleKind::Require(rows), origin: Origin::default() });
    }
    Ok(model)
}

/// Says why holding this sub-model to few rows could lose valid combinations, if it could.
fn obstacle(read: &PictModel, position: usize) -> Option<&'static str> {
    let (members, _) = &read.sub_models[position];
    let is_member = |param: &ParamId| members.contains(param);
    let has_negatives =
        |&param: &ParamId| read.model.parameter(param).values.iter().any(|value| value.invalid);
    let straddles = |rule: &Rule| {
        let scope = rule.expr().scope();
        scope.iter().any(is_member) && !scope.iter().all(is_member)
    };
    let mut others = read.sub_models.iter().enumerate().filter(|&(other, _)| other != position);
    if others.any(|(_, (other_members, _))| other_members.iter().any(is_member)) {
        Some("it shares a parameter with another")
    } else if members.iter().any(has_negatives) {
        Some("it has negative values")
    } else if read.model.rules.iter().any(straddles) {
        Some("a constraint ties it to other parameters")
    } else {
        None
    }
}

/// The sub-model by itself. The other parameters shrink to one value each, and their rules go.
fn alone(model: &Model, members: &[ParamId], order: usize) -> Model {
    let mut alone = model.clone();
    alone.rules.retain(|rule| rule.expr().scope().iter().all(|param| members.contains(param)));
    for param in model.param_ids().filter(|param| !members.contains(param)) {
        alone.parameters[param.index()].values = vec![Value::new("any")];
    }
    alone.cover = Cover {
        strength: Some(1),
        groups: vec![Group { strength: order, parameters: members.to_vec(), only_adds: true }],
        ..Cover::default()
    };
    alone
}
