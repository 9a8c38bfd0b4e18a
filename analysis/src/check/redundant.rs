//! Rules that the others already enforce.
//!
//! Rules are judged from last to first, and a redundant one no longer counts for those judged
//! after it. So of two equal rules only the second is reported, and all reported ones can go.

use std::sync::Arc;

use tcsat_encoder::{ConstraintId, StatementId};
use tcsat_model::{Expr, Model, ParamId, RuleId, RuleKind};
use tcsat_solver::{Answer, Assumption, Explanation};
use tcsat_verify::{Context, Error};

use super::Excerpt;

/// How many rules are judged with one solver. Only these need switches, which keeps its calls
/// quick.
const BATCH: usize = 500;

/// Finds the redundant rules, apart from the `idle` skips, which are reported as idle.
pub fn find(
    model: &Arc<Model>,
    idle: &[RuleId],
    most_listed: usize,
    context: &Context,
) -> Result<Excerpt<(RuleId, Explanation)>, Error> {
    let mut is_gone = vec![false; model.rules.len()];
    for rule in idle {
        is_gone[rule.index()] = true;
    }
    let (skips, requirements): (Vec<RuleId>, Vec<RuleId>) = model
        .rule_ids()
        .rev()
        .filter(|id| !is_gone[id.index()])
        .partition(|&id| !model.rule(id).skips().is_empty());

    let mut redundant = Vec::new();
    let skip_rules = model.skip_rules();
    let skip_batches = independent_batches(model, &skips);
    for batch in requirements.chunks(BATCH).chain(skip_batches.iter().map(Vec::as_slice)) {
        let statements: Vec<Expr> = batch
            .iter()
            .map(|&rule| where_it_matters(model, rule, &skip_rules, &is_gone))
            .collect();
        let encoding = context.encode(model, &statements)?;
        let is_switched = |id: ConstraintId| {
            is_gone.get(id.index()) == Some(&true) || batch.contains(&RuleId::new(id.index()))
        };
        let mut backend = context.solver.backend(&encoding, &context.stop, is_switched);
        for (position, &rule) in batch.iter().enumerate() {
            let others = batch.iter().filter(|&&other| other != rule && !is_gone[other.index()]);
            let obeyed = others.map(|other| Assumption::Obeys(ConstraintId::new(other.index())));
            let assumptions: Vec<_> = [Assumption::Statement(StatementId::new(position), true)]
                .into_iter()
                .chain(obeyed)
                .collect();
            if let Answer::Impossible(_) = backend.solve(&assumptions)? {
                is_gone[rule.index()] = true;
                redundant.push(rule);
            }
        }
    }

    redundant.sort_unstable();
    let total = redundant.len();
    redundant.truncate(most_listed);
    let statements: Vec<Expr> = redundant
        .iter()
        .map(|&rule| where_it_matters(model, rule, &skip_rules, &is_gone))
        .collect();
    let encoding = context.encode(model, &statements)?;
    let mut explainer = context.explainer(&encoding);
    let remaining: Vec<RuleId> = model.rule_ids().filter(|id| !is_gone[id.index()]).collect();
    let mut items = Vec::new();
    for (position, &rule) in redundant.iter().enumerate() {
        let finding = explainer.explain_among(
            &[Assumption::Statement(StatementId::new(position), true)],
            &remaining,
        )?;
        items.extend(finding.forbidden().map(|explanation| (rule, explanation)));
    }
    Ok(Excerpt { items, total })
}

/// Puts the skips into batches. A skip's statement depends on which other skips of its parameters
/// remain, so it waits for a later batch than theirs.
fn independent_batches(model: &Model, skips: &[RuleId]) -> Vec<Vec<RuleId>> {
    let mut batches: Vec<Vec<RuleId>> = Vec::new();
    let mut earliest = vec![0; model.parameters.len()];
    for &rule in skips {
        let params = model.rule(rule).skips();
        let mut position = params.iter().map(|param| earliest[param.index()]).max().unwrap_or(0);
        position += batches[position..].iter().take_while(|batch| batch.len() == BATCH).count();
        batches.resize(batches.len().max(position + 1), Vec::new());
        batches[position].push(rule);
        for param in params {
            earliest[param.index()] = position + 1;
        }
    }
    batches
}

/// The statement that this rule alone decides a test. It forbids the test or, if it is a skip,
/// skips a parameter that no other remaining skip does.
fn where_it_matters(
    model: &Model,
    rule: RuleId,
    skip_rules: &[Vec<RuleId>],
    is_gone: &[bool],
) -> Expr {
    match &model.rule(rule).kind {
        RuleKind::Require(expr) => !expr.clone(),
        RuleKind::Skip { condition, parameters } => {
            let no_other_skips = |param: &ParamId| {
                let others = skip_rules[param.index()]
                    .iter()
                    .filter(|&&other| other != rule && !is_gone[other.index()]);
                !Expr::Any(others.map(|&other| model.rule(other).expr().clone().holds()).collect())
            };
            condition.clone().and(Expr::Any(parameters.iter().map(no_other_skips).collect()))
        }
    }
}
