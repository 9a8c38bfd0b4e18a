//! Negative tests, each of which breaks one rule and obeys the others.

use std::sync::Arc;

use tcsat_encoder::StatementId;
use tcsat_model::{Cause, Constraint, Expr, Model, Origin, ParamId, Rule, RuleId, RuleKind, Test};
use tcsat_solver::Assumption;
use tcsat_verify::feasibility::analyse;
use tcsat_verify::numbers::Numberer;
use tcsat_verify::{Context, Error, Prepared};

/// For each rule, a test that breaks it alone, if there is one. A test breaks a skip by giving
/// values to the parameters that should be skipped. The model must have no helpers.
pub fn breaking_tests(
    prepared: impl Into<Prepared>,
    context: impl Into<Context>,
) -> Result<Vec<(RuleId, Option<Test>)>, Error> {
    let context = &context.into();
    let prepared = prepared.into();
    let model = prepared.model();
    analyse(&prepared.encoding(context)?, context)?;
    let constraints = model.constraints();
    let (rules, laws) = constraints.split_at(model.rules.len());

    // The statements say that each rule is broken, and then that it skips none of its parameters.
    let breaches = rules.iter().map(|rule| (!rule.expr.clone().into_owned()).holds());
    let fills_all =
        |rule: &Rule| Expr::All(rule.skips().iter().map(|&param| !Expr::Skipped(param)).collect());
    let statements: Vec<Expr> = breaches.chain(model.rules.iter().map(fills_all)).collect();
    let encoding = context.encode(&Arc::new(without_rules(model, laws)), &statements)?;
    let mut oracle = context.oracle(&encoding);
    let mut numberer = Numberer::new(&encoding, context);

    let fact = |statement: usize, truth| Assumption::Statement(StatementId::new(statement), truth);
    let breaking = |rule: RuleId| {
        let facts: Vec<_> =
            (0..rules.len()).map(|other| fact(other, other == rule.index())).collect();
        let mut test = None;
        if model.rule(rule).skips().len() > 1 {
            let with_all_filled = [&facts[..], &[fact(rules.len() + rule.index(), true)]].concat();
            test = numberer.example(&mut oracle, &with_all_filled)?;
        }
        if test.is_none() {
            test = numberer.example(&mut oracle, &facts)?;
        }
        match test {
            Some(test) if !model.broken(&constraints, &test).eq([Cause::Rule(rule)]) => {
                Err(Error::Unverified("a test breaks another rule"))
            }
            test => Ok((rule, test)),
        }
    };
    model.rule_ids().map(breaking).collect()
}

/// A model in which only the laws of the language hold. A parameter may still be skipped wherever
/// one of the rules would skip it.
fn without_rules(model: &Model, laws: &[Constraint]) -> Model {
    let skippable: Vec<ParamId> = model.rules.iter().flat_map(Rule::skips).copied().collect();
    let idle_skip = RuleKind::Skip { condition: Expr::constant(false), parameters: skippable };
    let laws = laws.iter().map(|law| RuleKind::Require(law.expr.clone().into_owned()));
    let rules = laws.chain([idle_skip]).map(|kind| Rule { kind, origin: Origin::default() });
    Model { rules: rules.collect(), is_lawless: true, ..model.clone() }
}
