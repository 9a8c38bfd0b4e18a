//! Tests that two models both allow, and of which they expect different things.

use std::collections::BTreeSet;

use tcsat_encoder::StatementId;
use tcsat_model::{Comparison, Expectation, Expr, Formula, Model, OutputId, Term, Test, quantity};
use tcsat_solver::Assumption;
use tcsat_verify::numbers::Numberer;
use tcsat_verify::{Context, Error};

use super::pairing::Pairing;

/// Each in the old model, and then in the new.
#[derive(Clone, Debug)]
pub struct ChangedOutput {
    pub outputs: [OutputId; 2],
    pub example: [Test; 2],
}

/// One example for each output that both have.
pub fn changed_outputs(
    old: &Model,
    new: &Model,
    context: impl Into<Context>,
) -> Result<Vec<ChangedOutput>, Error> {
    let context = &context.into();
    let pairing = Pairing::new(old, new);
    let namesake = |other: OutputId| {
        Some([old.output_ids().find(|&own| old.output(own).name == new.output(other).name)?, other])
    };
    let mut pairs: Vec<[OutputId; 2]> = new.output_ids().filter_map(namesake).collect();
    pairs.retain(|&[own, other]| {
        definition(old, own, |expr| Some(expr.clone()))
            != definition(new, other, |expr| pairing.twin(expr))
    });
    if pairs.is_empty() {
        return Ok(Vec::new());
    }

    let mut shifted = Model {
        outputs: new.outputs.clone(),
        assignments: new.assignments.clone(),
        ..Model::default()
    };
    shifted
        .assignments
        .iter_mut()
        .for_each(|own| own.condition.renumber_params(&|param| pairing.shifted(param)));
    let differs = |&[own, other]: &[OutputId; 2]| {
        let mut expected: Vec<&Expectation> = Vec::new();
        old.possible_expectations(own)
            .for_each(|own| expected.extend((!expected.contains(&own)).then_some(own)));
        let way = |before: &Expectation| {
            let was = old.output_where(own, |own| (own == before).then(|| Expr::constant(true)));
            was.and(shifted.output_where(other, |after| unlike(before, after, &pairing)))
        };
        Expr::Any(expected.into_iter().map(way).collect())
    };
    let mut statements: Vec<Expr> = pairs.iter().map(differs).collect();
    statements.push(pairing.second_is_broken());

    let encoding = context.encode(&pairing.joint, &statements)?;
    let (mut oracle, mut numberer) = (context.oracle(&encoding), Numberer::new(&encoding, context));
    let mut changed = Vec::new();
    for (position, &outputs) in pairs.iter().enumerate() {
        let facts = [
            Assumption::Statement(StatementId::new(position), true),
            Assumption::Statement(StatementId::new(pairs.len()), false),
        ];
        let witness = numberer.example(&mut oracle, &facts)?;
        changed.extend(witness.map(|witness| ChangedOutput {
            outputs,
            example: [0, 1].map(|side| pairing.part(&witness, side)),
        }));
    }
    Ok(changed)
}

/// The default and the assignments, with their statements and formulas translated.
fn definition(
    model: &Model,
    output: OutputId,
    translate: impl Fn(&Expr) -> Option<Expr>,
) -> (Vec<Option<Expr>>, Vec<&[String]>) {
    let conditions = model
        .assignments
        .iter()
        .filter(|own| own.value_of(output).is_some())
        .map(|own| translate(&own.condition));
    let formulas = model
        .possible_expectations(output)
        .filter_map(|own| own.formula())
        .map(|own| translate(&own.is_defined()));
    (
        conditions.chain(formulas).collect(),
        model.possible_expectations(output).map(Expectation::behaviours).collect(),
    )
}

/// Where the two differ, if anywhere.
fn unlike(before: &Expectation, after: &Expectation, pairing: &Pairing) -> Option<Expr> {
    let as_formula = |expected: &Expectation| {
        let constant = || {
            Some(Formula {
                term: Term::Number(quantity(expected.text())?),
                unit: tcsat_model::Unit::WHOLE,
            })
        };
        expected.formula().cloned().or_else(constant)
    };
    if before.formula().is_none() && after.formula().is_none() {
        let [before, after] =
            [before, after].map(|own| own.behaviours().iter().collect::<BTreeSet<_>>());
        return (before != after).then(|| Expr::constant(true));
    }
    let (Some(before), Some(mut after)) = (as_formula(before), as_formula(after)) else {
        return Some(Expr::constant(true));
    };
    after.term.renumber_params(&|param| pairing.shifted(param));
    let [was_defined, is_defined] = [&before, &after].map(|own| own.is_defined().holds());
    let is_same = Expr::compare(before.term, Comparison::Equal, after.term).holds();
    Some(was_defined.or(is_defined).and(!is_same))
}
