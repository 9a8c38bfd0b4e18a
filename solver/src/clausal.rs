//! A back end on any solver that takes clauses and assumed literals.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use tcsat_encoder::{Choice, ConstraintId, Counter, Encoding, Lit, Row, StatementId};
use tcsat_model::{ParamId, ValueId};

use crate::sat::{self, SatResult, SatSolver};
use crate::{Answer, Assumption, Backend, Stopped};

/// How a solver is told the bounds of a number.
pub trait Bounds<S>: Send {
    /// Adds the literals that keep the number inside `choice` between two others.
    fn within(
        &mut self,
        solver: &mut S,
        encoding: &Encoding,
        bounds: (Choice, i64, i64),
        lits: &mut Vec<Lit>,
    );

    /// See [`Backend::number`].
    fn number(&self, _solver: &S, _param: ParamId) -> Option<i64> {
        None
    }
}

/// Through the hidden columns of a spelled-out encoding.
pub struct Spelled;

impl<S> Bounds<S> for Spelled {
    fn within(
        &mut self,
        _: &mut S,
        encoding: &Encoding,
        (choice, low, high): (Choice, i64, i64),
        lits: &mut Vec<Lit>,
    ) {
        let layout = &encoding.layout;
        let spelling = &encoding.spellings[&layout.param(choice)];
        let numbers = &spelling.numbers[layout.value(choice).map_or(0, ValueId::index)];
        let is_within = |at: usize| numbers.get(at).is_some_and(|n| (low..=high).contains(n));
        let outside = layout.choices(spelling.column).enumerate().filter(|&(at, _)| !is_within(at));
        lits.extend(outside.map(|(_, position)| !encoding.lit(position)));
    }
}

pub struct Clausal<S, B> {
    pub solver: S,
    bounds: B,
    encoding: Arc<Encoding>,
    pub switches: HashMap<ConstraintId, Lit>,
    /// For the statements that the CNF leaves out.
    pub statements: HashMap<StatementId, Lit>,
}

impl<S: SatSolver, B: Bounds<S>> Clausal<S, B> {
    pub fn new(
        mut solver: S,
        bounds: B,
        encoding: &Arc<Encoding>,
        is_optional: impl Fn(ConstraintId) -> bool,
    ) -> Self {
        for _ in 0..encoding.cnf.variable_count() {
            solver.fresh();
        }
        let optional = encoding.constraint_ids().filter(|&id| is_optional(id));
        let switches: HashMap<_, _> = optional.map(|id| (id, solver.fresh())).collect();
        let cnf = if switches.is_empty() { encoding.lean_cnf() } else { &encoding.cnf };
        for (clause, constraint) in cnf.clauses() {
            match constraint.and_then(|id| switches.get(&id)) {
                Some(&switch) => solver.clause(&[clause, &[!switch]].concat()),
                None => solver.clause(clause),
            }
        }
        let statements =
            encoding.numbers.statements.iter().map(|(at, _)| (*at, solver.fresh())).collect();
        Self { solver, bounds, encoding: Arc::clone(encoding), switches, statements }
    }

    fn add_lits(&mut self, assumption: Assumption, lits: &mut Vec<Lit>) {
        match assumption {
            Assumption::Takes(choice) => lits.push(self.encoding.lit(choice)),
            Assumption::Avoids(choice) => lits.push(!self.encoding.lit(choice)),
            Assumption::Statement(index, truth) => {
                let redefined = self.statements.get(&index).copied();
                let lit = redefined.unwrap_or_else(|| self.encoding.statement_lit(index));
                lits.push(if truth { lit } else { !lit });
            }
            // A constraint without a switch always applies.
            Assumption::Obeys(constraint) => lits.extend(self.switches.get(&constraint)),
            Assumption::Within(choice, low, high) => {
                lits.push(self.encoding.lit(choice));
                self.bounds.within(&mut self.solver, &self.encoding, (choice, low, high), lits);
            }
        }
    }

    fn lits(&mut self, assumptions: &[Assumption]) -> Vec<Lit> {
        let mut lits = Vec::with_capacity(assumptions.len());
        assumptions.iter().for_each(|&assumption| self.add_lits(assumption, &mut lits));
        lits
    }

    /// A row, or else a core.
    fn solve_lits(&mut self, lits: &[Lit]) -> Result<Result<Row, HashSet<Lit>>, Stopped> {
        match self.solver.solve(lits) {
            SatResult::Satisfiable(values) => {
                let mut row = self.encoding.decode(|lit| sat::is_true(&values, lit));
                row.truncate(row.len() - self.encoding.hidden_columns);
                Ok(Ok(row))
            }
            SatResult::Unsatisfiable(core) => Ok(Err(core.into_iter().collect())),
            SatResult::Undecided => Err(Stopped),
        }
    }
}

impl<S: SatSolver, B: Bounds<S>> Backend for Clausal<S, B> {
    fn solve(&mut self, assumptions: &[Assumption]) -> Result<Answer, Stopped> {
        let mut lits = self.lits(assumptions);
        Ok(match self.solve_lits(&lits)? {
            Ok(row) => Answer::Test(row),
            Err(core) => {
                let in_core = |assumption: &Assumption| {
                    lits.clear();
                    self.add_lits(*assumption, &mut lits);
                    lits.iter().any(|lit| core.contains(lit))
                };
                Answer::Impossible(assumptions.iter().copied().filter(in_core).collect())
            }
        })
    }

    /// MSU3: each core lets its members go, and raises by one how many of those may be lost.
    fn nearest(
        &mut self,
        required: &[Assumption],
        wanted: &[Choice],
    ) -> Result<Option<Row>, Stopped> {
        let required = self.lits(required);
        if self.solve_lits(&required)?.is_err() {
            return Ok(None);
        }
        let mut kept: Vec<Lit> = wanted.iter().map(|&choice| self.encoding.lit(choice)).collect();
        let mut losses = Counter::default();
        let mut allowed = 0;
        loop {
            let few_enough = losses.at_most(allowed, &mut self.solver);
            match self.solve_lits(&[&required[..], &kept, &few_enough].concat())? {
                Ok(row) => return Ok(Some(row)),
                Err(core) => {
                    losses.extend(kept.extract_if(.., |lit| core.contains(lit)).map(|lit| !lit));
                    allowed += 1;
                }
            }
        }
    }

    fn number(&self, param: ParamId) -> Option<i64> {
        self.bounds.number(&self.solver, param)
    }

    fn exclude(&mut self, choice: Choice) {
        self.solver.clause(&[!self.encoding.lit(choice)]);
    }
}
