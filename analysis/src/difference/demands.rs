//! The `force` and `cost` lines that one model has and the other lacks, however they are worded.
//!
//! Two statements mean the same where they agree on every test that both models allow.

use tcsat_encoder::StatementId;
use tcsat_model::{Arithmetic, Comparison, Expr, Model, Term};
use tcsat_solver::{Answer, Assumption, Oracle};
use tcsat_verify::{Context, Error};

use super::pairing::Pairing;

/// The positions of such lines in the old model, and in the new.
pub type Unmatched = [Vec<usize>; 2];

/// Finds the `force` lines without a match. Lines match when they have the same name and the same
/// meaning.
pub fn unmatched_forced(
    old: &Model,
    new: &Model,
    context: impl Into<Context>,
) -> Result<Unmatched, Error> {
    let context = &context.into();
    let lines = [&old.cover.forced, &new.cover.forced];
    if lines.iter().any(|lines| lines.is_empty()) {
        return Ok(lines.map(|lines| (0..lines.len()).collect()));
    }
    let pairing = Pairing::new(old, new);
    let statements = lines.map(|lines| lines.iter().map(|line| line.statement.clone()).collect());
    let mut judge = Judge::new(&pairing, statements, context);
    let mut is_matched = lines.map(|lines| vec![false; lines.len()]);
    // Most lines are unchanged, and the first round finds those without the solver.
    for asks_solver in [false, true] {
        for (first, earlier) in lines[0].iter().enumerate() {
            for (second, later) in lines[1].iter().enumerate() {
                let is_open = !is_matched[0][first] || !is_matched[1][second];
                if is_open
                    && earlier.name == later.name
                    && judge.agree(first, second, asks_solver)?
                {
                    is_matched[0][first] = true;
                    is_matched[1][second] = true;
                }
            }
        }
    }
    Ok(is_matched.map(|matched| (0..matched.len()).filter(|&line| !matched[line]).collect()))
}

/// Finds the `cost` lines without a match. Lines match one to one, but none is reported if each
/// test costs the same in both models.
pub fn unmatched_costs(
    old: &Model,
    new: &Model,
    context: impl Into<Context>,
) -> Result<Unmatched, Error> {
    let context = &context.into();
    let lines = [&old.cover.costs, &new.cover.costs];
    let mut unmatched: Unmatched = lines.map(|lines| (0..lines.len()).collect());
    if unmatched.iter().any(Vec::is_empty) {
        return Ok(unmatched);
    }
    let pairing = Pairing::new(old, new);
    let statements = lines.map(|lines| lines.iter().map(|line| line.statement.clone()).collect());
    let mut judge = Judge::new(&pairing, statements, context);
    for asks_solver in [false, true] {
        for first in unmatched[0].clone() {
            for second in unmatched[1].clone() {
                let is_as_dear = lines[0][first].amount == lines[1][second].amount;
                if is_as_dear && judge.agree(first, second, asks_solver)? {
                    unmatched[0].retain(|&line| line != first);
                    unmatched[1].retain(|&line| line != second);
                    break;
                }
            }
        }
    }
    if unmatched.iter().any(Vec::is_empty) {
        return Ok(unmatched);
    }

    // A line may have been split, or several may have been joined.
    let [old_total, mut new_total] = [0, 1].map(|side| {
        unmatched[side].iter().fold(Term::Number(0.into()), |total, &line| {
            let cost = &lines[side][line];
            let amount = Term::Number(i64::from(cost.amount).into());
            let due = Term::Count(vec![cost.statement.clone()]).then(Arithmetic::Multiply, amount);
            total.then(Arithmetic::Add, due)
        })
    });
    new_total.renumber_params(&|param| pairing.shifted(param));
    let statements =
        [Expr::compare(old_total, Comparison::NotEqual, new_total), pairing.second_is_broken()];
    let encoding = match context.encode(&pairing.joint, &statements) {
        Err(Error::Encode(_)) => return Ok(unmatched),
        encoding => encoding?,
    };
    let mut oracle = context.oracle(&encoding);
    Ok(match oracle.solve(&[fact(0, true), fact(1, false)])? {
        Answer::Test(_) => unmatched,
        Answer::Impossible(_) => Unmatched::default(),
    })
}

fn fact(statement: usize, truth: bool) -> Assumption {
    Assumption::Statement(StatementId::new(statement), truth)
}

/// Compares statements of the old model with those of the new.
struct Judge<'a> {
    pairing: &'a Pairing,
    context: &'a Context,
    statements: [Vec<Expr>; 2],
    /// The new statements as the old model would make them, where it can.
    twins: Vec<Option<Expr>>,
    /// The oracle is built on first need. Its statements are the old ones, the new ones, and last
    /// that the new model is broken.
    oracle: Option<Oracle>,
}

impl<'a> Judge<'a> {
    fn new(pairing: &'a Pairing, statements: [Vec<Expr>; 2], context: &'a Context) -> Self {
        let twins = statements[1].iter().map(|statement| pairing.twin(statement)).collect();
        Self { pairing, context, statements, twins, oracle: None }
    }

    /// Without the solver, only statements of the same form agree.
    fn agree(&mut self, old: usize, new: usize, asks_solver: bool) -> Result<bool, Error> {
        if !asks_solver {
            return Ok(self.twins[new].as_ref() == Some(&self.statements[0][old]));
        }
        let [old_count, new_count] = self.statements.each_ref().map(Vec::len);
        let oracle = match self.oracle.take() {
            Some(oracle) => oracle,
            None => self.new_oracle()?,
        };
        let oracle = self.oracle.insert(oracle);
        for truth in [true, false] {
            let facts = [
                fact(old, truth),
                fact(old_count + new, !truth),
                fact(old_count + new_count, false),
            ];
            if let Answer::Test(_) = oracle.solve(&facts)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn new_oracle(&self) -> Result<Oracle, Error> {
        let [mut statements, mut new] = self.statements.clone();
        for statement in &mut new {
            statement.renumber_params(&|param| self.pairing.shifted(param));
        }
        statements.append(&mut new);
        statements.push(self.pairing.second_is_broken());
        let encoding = self.context.encode(&self.pairing.joint, &statements)?;
        Ok(self.context.oracle(&encoding))
    }
}
