//! Outcomes and boundaries. Those that some test can meet become forced interactions of a copy of
//! the model, so that everything below treats them like any other.

use std::sync::Arc;

use tcsat_encoder::{Encoding, StatementId};
use tcsat_model::{Demand, Expr, Forced, Forcing, Model, Test};
use tcsat_solver::{Answer, Assumption, Explanation};

use crate::context::Context;
use crate::error::Error;
use crate::prepared::{Prepared, forced_statements};

/// A model's outcomes and boundaries, sorted by whether a test can meet them.
pub struct Goals {
    /// The model, whose own forced interactions are followed here by the possible goals.
    pub prepared: Prepared,
    pub impossible: Vec<Forced>,
    /// The goals that are too large for the solver to decide, in words.
    pub unexamined: Vec<String>,
}

impl Goals {
    pub fn find(plain: &Prepared, context: &Context) -> Result<Self, Error> {
        let model = plain.model();
        let large = model.output_ids().filter(|&output| model.has_too_many_outcomes(output));
        let mut unexamined: Vec<String> =
            large.map(|output| format!("the outcomes of {}", model.output(output).name)).collect();
        let mut goals = model.goals();
        if goals.is_empty() {
            return Ok(Self { prepared: plain.clone(), impossible: Vec::new(), unexamined });
        }
        plain.encoding(context)?;

        // Assignments need no solver to be computed, so they are no reason to refuse a model.
        // Ever more goals are set aside, until the solver can take the rest.
        let hard: [&dyn Fn(&Forced) -> bool; 3] = [
            &|goal| goal.demand == Demand::Outcome && model.reads_numbers(&goal.statement),
            &|goal| goal.demand == Demand::Outcome && goal.statement.has_comparison(),
            &|_| true,
        ];
        let mut encoding = with_statements(model, &goals, context);
        for is_hard in hard {
            if encoding.is_err() {
                unexamined.extend(
                    goals.extract_if(.., |goal| is_hard(goal)).map(|goal| goal.label().to_owned()),
                );
                encoding = with_statements(model, &goals, context);
            }
        }

        let mut oracle = context.oracle(&encoding?);
        let first_goal = model.cover.forced.len();
        let mut demanding = Model::clone(model);
        let mut impossible = Vec::new();
        for (position, goal) in goals.into_iter().enumerate() {
            let is_met = Assumption::Statement(StatementId::new(first_goal + position), true);
            match oracle.solve(&[is_met])? {
                Answer::Test(_) => demanding.cover.forced.push(goal),
                Answer::Impossible(_) => impossible.push(goal),
            }
        }
        Ok(Self { prepared: Prepared::new(Arc::new(demanding)), impossible, unexamined })
    }

    /// Each outcome that no test can reach, with the rules that forbid it.
    pub fn unreachable_outcomes(
        mut self,
        context: &Context,
    ) -> Result<Vec<(Forced, Explanation)>, Error> {
        self.impossible.retain(|goal| goal.demand == Demand::Outcome);
        if self.impossible.is_empty() {
            return Ok(Vec::new());
        }
        let statements: Vec<Expr> =
            self.impossible.iter().map(|goal| goal.statement.clone()).collect();
        let encoding = context.encode(self.prepared.model(), &statements)?;
        let mut explainer = context.explainer(&encoding);
        let mut found = Vec::new();
        for (position, goal) in self.impossible.into_iter().enumerate() {
            let finding =
                explainer.explain(&[Assumption::Statement(StatementId::new(position), true)])?;
            found.extend(finding.forbidden().map(|why| (goal, why)));
        }
        Ok(found)
    }

    /// The possible goals that none of the tests meets.
    pub fn unmet(&self, forcing: &Forcing, tests: &[Test]) -> Vec<Forced> {
        let model = self.prepared.model();
        let mut unmet = Vec::new();
        for (position, goal) in model.cover.forced.iter().enumerate() {
            if goal.demand != Demand::Written
                && !tests.iter().any(|test| forcing.meets(model, position, test))
            {
                unmet.push(goal.clone());
            }
        }
        unmet
    }
}

/// Encodes the model with these goals as further forced interactions.
fn with_statements(
    model: &Arc<Model>,
    goals: &[Forced],
    context: &Context,
) -> Result<Arc<Encoding>, Error> {
    let mut demanding = Model::clone(model);
    demanding.cover.forced.extend_from_slice(goals);
    let demanding = Arc::new(demanding);
    context.encode(&demanding, &forced_statements(&demanding))
}

/// How many forced interactions the model itself states. They come first.
pub fn written(model: &Model) -> usize {
    model.cover.forced.iter().take_while(|forced| forced.demand == Demand::Written).count()
}
