//! The solver trait. It speaks of values and rules, so a back end need not work on CNF.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use tcsat_encoder::{Choice, ConstraintId, Encoding, Lit, Row};

use crate::sat::{self, BatSat, SatResult, SatSolver, Varisat};
use crate::{Stop, Stopped};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Assumption {
    Takes(Choice),
    Avoids(Choice),
    /// One of the encoding's statements is true, or is not.
    Statement(usize, bool),
    /// An optional constraint applies.
    Obeys(ConstraintId),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Test(Row),
    /// Assumptions that cannot all hold, in the order given. Not always minimal.
    Impossible(Vec<Assumption>),
}

pub trait Backend: Send {
    fn solve(&mut self, assumptions: &[Assumption]) -> Result<Answer, Stopped>;

    /// A test that meets `required` and gives up as few of `wanted` as any does.
    fn nearest(
        &mut self,
        required: &[Assumption],
        wanted: &[Choice],
    ) -> Result<Option<Row>, Stopped>;

    /// From now on, no test takes this choice.
    fn exclude(&mut self, choice: Choice);
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SolverKind {
    #[default]
    BatSat,
    Varisat,
}

impl SolverKind {
    /// Constraints for which `is_optional` holds apply only while they are assumed.
    pub fn backend(
        self,
        encoding: &Arc<Encoding>,
        stop: &Stop,
        is_optional: impl Fn(ConstraintId) -> bool,
    ) -> Box<dyn Backend> {
        let (encoding, stop) = (Arc::clone(encoding), stop.clone());
        match self {
            Self::BatSat => Box::new(CnfBackend::new(BatSat::new(stop), encoding, is_optional)),
            Self::Varisat => Box::new(CnfBackend::new(Varisat::new(stop), encoding, is_optional)),
        }
    }
}

struct CnfBackend<S> {
    solver: S,
    encoding: Arc<Encoding>,
    switches: HashMap<ConstraintId, Lit>,
}

impl<S: SatSolver> CnfBackend<S> {
    fn new(
        mut solver: S,
        encoding: Arc<Encoding>,
        is_optional: impl Fn(ConstraintId) -> bool,
    ) -> Self {
        for _ in 0..encoding.cnf.variable_count() {
            solver.fresh();
        }
        let optional = encoding.constraint_ids().filter(|&id| is_optional(id));
        let switches: HashMap<_, _> = optional.map(|id| (id, solver.fresh())).collect();
        for (clause, constraint) in encoding.cnf.clauses() {
            match constraint.and_then(|id| switches.get(&id)) {
                Some(&switch) => solver.clause(&[clause, &[!switch]].concat()),
                None => solver.clause(clause),
            }
        }
        Self { solver, encoding, switches }
    }

    /// `None` for a constraint that always applies.
    fn lit(&self, assumption: Assumption) -> Option<Lit> {
        match assumption {
            Assumption::Takes(choice) => Some(self.encoding.lit(choice)),
            Assumption::Avoids(choice) => Some(!self.encoding.lit(choice)),
            Assumption::Statement(index, true) => Some(self.encoding.statement_lit(index)),
            Assumption::Statement(index, false) => Some(!self.encoding.statement_lit(index)),
            Assumption::Obeys(constraint) => self.switches.get(&constraint).copied(),
        }
    }

    fn lits(&self, assumptions: &[Assumption]) -> Vec<Lit> {
        assumptions.iter().filter_map(|&assumption| self.lit(assumption)).collect()
    }

    /// A row, or else a core.
    fn solve_lits(&mut self, lits: &[Lit]) -> Result<Result<Row, HashSet<Lit>>, Stopped> {
        match self.solver.solve(lits) {
            SatResult::Satisfiable(values) => {
                Ok(Ok(self.encoding.decode(|lit| sat::is_true(&values, lit))))
            }
            SatResult::Unsatisfiable(core) => Ok(Err(core.into_iter().collect())),
            SatResult::Undecided => Err(Stopped),
        }
    }
}

impl<S: SatSolver> Backend for CnfBackend<S> {
    fn solve(&mut self, assumptions: &[Assumption]) -> Result<Answer, Stopped> {
        Ok(match self.solve_lits(&self.lits(assumptions))? {
            Ok(row) => Answer::Test(row),
            Err(core) => {
                let in_core = |a: &Assumption| self.lit(*a).is_some_and(|lit| core.contains(&lit));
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
        let mut losses: Vec<Lit> = Vec::new();
        let mut allowed = 0;
        loop {
            let few_enough = sat::at_most(&mut self.solver, &losses, allowed);
            match self.solve_lits(&[&required, &kept, &[few_enough][..]].concat())? {
                Ok(row) => return Ok(Some(row)),
                Err(core) => {
                    losses.extend(kept.extract_if(.., |lit| core.contains(lit)).map(|lit| !lit));
                    allowed += 1;
                }
            }
        }
    }

    fn exclude(&mut self, choice: Choice) {
        self.solver.clause(&[!self.encoding.lit(choice)]);
    }
}
