//! Negative tests, each of which breaks one rule and obeys the others.

use std::sync::Arc;

use tcsat_encoder::StatementId;
use tcsat_model::{Cause, Expr, Model, RuleId, Test};
use tcsat_solver::{Assumption, Oracle};

use crate::analysis::analyse;
use crate::numbers::Numberer;
use crate::prepared::encode;
use crate::{Error, Options, Prepared};

/// For each rule but the skips, such a test if there is one. The model has no helpers.
pub fn breaking_tests(
    prepared: impl Into<Prepared>,
    options: &Options,
) -> Result<Vec<(RuleId, Option<Test>)>, Error> {
    let prepared = prepared.into();
    let model = prepared.model();
    analyse(&prepared.encoding(options)?, options)?;
    let rules: Vec<RuleId> =
        model.rule_ids().filter(|&id| model.rule(id).skips().is_empty()).collect();
    let breaches: Vec<Expr> =
        rules.iter().map(|&id| (!model.rule(id).expr().clone()).holds()).collect();
    let mut unruly = Model::clone(model);
    unruly.rules.retain(|rule| !rule.skips().is_empty());
    let encoding = encode(&Arc::new(unruly), &breaches, options)?;

    let (mut oracle, mut numberer) =
        (Oracle::new(&encoding, options.solver, &options.stop), Numberer::new(&encoding, options));
    let constraints = model.constraints();
    let breaking = |(position, &rule): (usize, &RuleId)| {
        let facts: Vec<_> = (0..rules.len())
            .map(|other| Assumption::Statement(StatementId::new(other), other == position))
            .collect();
        match numberer.example(&mut oracle, &facts)? {
            Some(test) if !model.broken(&constraints, &test).eq([Cause::Rule(rule)]) => {
                Err(Error::Unverified("a test breaks another rule"))
            }
            test => Ok((rule, test)),
        }
    };
    rules.iter().enumerate().map(breaking).collect()
}
