//! Everything that makes a test valid, as statements that must not be false.

use std::borrow::Cow;

use crate::{Cells, Comparison, Expr, Model, ParamId, RuleId, RuleKind, Term};

/// Why a constraint exists: a rule, or one of the two laws of the language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cause {
    Rule(RuleId),
    /// The parameter is skipped only where one of its skip rules says so.
    NoOtherSkip(ParamId),
    /// A test holds at most one invalid value.
    OneInvalidValue,
}

/// A statement that no valid test makes false.
pub struct Constraint<'a> {
    pub cause: Cause,
    pub expr: Cow<'a, Expr>,
}

impl Model {
    /// One constraint for each rule, in order, then those of the language. They take for granted
    /// that a parameter with no skip rule has a value.
    pub fn constraints(&self) -> Vec<Constraint<'_>> {
        let mut constraints: Vec<_> = self
            .rule_ids()
            .map(|id| Constraint { cause: Cause::Rule(id), expr: self.rule_constraint(id) })
            .collect();

        if self.is_lawless {
            return constraints;
        }
        for (param, rules) in self.param_ids().zip(self.skip_rules()) {
            if !rules.is_empty() {
                let conditions = rules.iter().map(|&id| self.rule(id).expr().clone().holds());
                let expr = Expr::Skipped(param).implies(Expr::Any(conditions.collect()));
                constraints
                    .push(Constraint { cause: Cause::NoOtherSkip(param), expr: Cow::Owned(expr) });
            }
        }

        let invalid: Vec<Expr> = self
            .param_ids()
            .map(|param| (param, self.parameter(param).values_where(|value| value.invalid)))
            .filter(|(_, values)| !values.is_empty())
            .map(|(param, values)| Expr::Is(param, values))
            .collect();
        if invalid.len() > 1 {
            let one = Term::Number(1.into());
            let expr = Expr::compare(Term::Count(invalid), Comparison::LessOrEqual, one);
            constraints.push(Constraint { cause: Cause::OneInvalidValue, expr: Cow::Owned(expr) });
        }
        constraints
    }

    /// Those of the constraints that the test breaks.
    pub fn broken<'c>(
        &self,
        constraints: impl IntoIterator<Item = &'c Constraint<'c>>,
        test: &impl Cells,
    ) -> impl Iterator<Item = Cause> {
        let is_broken = move |constraint: &&Constraint| self.is_false(&constraint.expr, test);
        constraints.into_iter().filter(is_broken).map(|constraint| constraint.cause)
    }

    fn rule_constraint(&self, id: RuleId) -> Cow<'_, Expr> {
        match &self.rule(id).kind {
            RuleKind::Require(expr) => Cow::Borrowed(expr),
            RuleKind::Skip { condition, parameters } => {
                let skipped = parameters.iter().copied().map(Expr::Skipped).collect();
                Cow::Owned(condition.clone().implies(Expr::All(skipped)))
            }
        }
    }
}
