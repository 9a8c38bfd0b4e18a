//! A SAT solver that also knows linear arithmetic.
//!
//! It solves the [abstract encoding](Encoding::abstracted), and asks whether numbers exist for the
//! switches and values of that solution. Where none do, it learns a clause of the few to blame and
//! solves again.

mod lattice;
mod simplex;

use std::sync::Arc;

use tcsat_encoder::{Choice, ClauseSink, Encoding, Lit, Subject};
use tcsat_model::ParamId;

use self::lattice::Search;
use self::simplex::{Bounds, Check, Simplex};
use crate::sat::{SatResult, SatSolver, is_true};
use crate::{Stop, clausal};

/// Ordinary rules need fewer solutions than this before one has numbers.
const USUAL_ROUNDS: usize = 1_000;

struct Fact {
    when: Vec<Lit>,
    variable: usize,
    low: Option<i128>,
    high: Option<i128>,
}

pub struct Linear<S> {
    solver: S,
    encoding: Arc<Encoding>,
    stop: Stop,
    simplex: Simplex,
    /// By variable, in the last solution.
    point: Vec<i128>,
    facts: Vec<Fact>,
    /// Those after this many hold only while they are assumed.
    lasting_facts: usize,
}

impl<S: SatSolver> Linear<S> {
    pub fn new(solver: S, encoding: &Arc<Encoding>, stop: Stop) -> Self {
        let theory = &encoding.theory;
        let fact = |fact: &tcsat_encoder::Fact| Fact {
            when: fact
                .when
                .iter()
                .map(|&(param, value)| encoding.lit(encoding.layout.choice(param, value)))
                .collect(),
            variable: match fact.subject {
                Subject::Variable(variable) => variable,
                Subject::Sum(sum) => theory.limits.len() + sum,
            },
            low: fact.low,
            high: fact.high,
        };
        Self {
            solver,
            encoding: Arc::clone(encoding),
            stop,
            simplex: Simplex::new(theory.limits.len(), &theory.sums),
            point: Vec::new(),
            facts: theory.facts.iter().map(fact).collect(),
            lasting_facts: theory.facts.len(),
        }
    }

    /// The tableau that is kept between calls settles most.
    fn check(&mut self, bounds: Vec<Bounds>) -> Option<Check> {
        let theory = &self.encoding.theory;
        match self.simplex.relax(&bounds) {
            Some(Check::Feasible) if self.simplex.fraction().is_none() => {
                self.point = self.simplex.point()
            }
            Some(conflict @ Check::Infeasible(_)) => return Some(conflict),
            relaxed => {
                if relaxed.is_none() {
                    self.simplex = Simplex::new(theory.limits.len(), &theory.sums);
                }
                let mut search = Search::new(&self.stop);
                match search.solve(theory.limits.len(), &theory.sums, bounds)? {
                    Some(point) => self.point = point,
                    None => return Some(Check::Infeasible(search.blamed)),
                }
            }
        }
        Some(Check::Feasible)
    }

    fn bounds(&self, assignment: &[bool]) -> Vec<Bounds> {
        let theory = &self.encoding.theory;
        let mut bounds = vec![Bounds::default(); theory.limits.len() + theory.sums.len()];
        for (variable_bounds, &(low, high)) in bounds.iter_mut().zip(&theory.limits) {
            variable_bounds.narrow(Some(low), Some(high), None);
        }
        for (position, fact) in self.facts.iter().enumerate() {
            if fact.when.iter().all(|&lit| is_true(assignment, lit)) {
                bounds[fact.variable].narrow(fact.low, fact.high, Some(position));
            }
        }
        bounds
    }
}

impl<S: SatSolver> ClauseSink for Linear<S> {
    fn fresh(&mut self) -> Lit {
        self.solver.fresh()
    }

    fn clause(&mut self, lits: &[Lit]) {
        self.solver.clause(lits);
    }
}

impl<S: SatSolver> SatSolver for Linear<S> {
    fn solve(&mut self, assumptions: &[Lit]) -> SatResult {
        // Denying what is no longer assumed rids the solver of the clauses about it.
        for fact in
            self.facts.extract_if(self.lasting_facts.., |fact| !assumptions.contains(&fact.when[0]))
        {
            self.solver.clause(&[!fact.when[0]]);
        }
        for round in 0.. {
            let may_go_on = if round < USUAL_ROUNDS {
                self.stop.check()
            } else {
                self.stop.check_hard_search()
            };
            if may_go_on.is_err() {
                break;
            }
            let assignment = match self.solver.solve(assumptions) {
                SatResult::Satisfiable(assignment) => assignment,
                other => return other,
            };
            match self.check(self.bounds(&assignment)) {
                Some(Check::Feasible) => return SatResult::Satisfiable(assignment),
                Some(Check::Infeasible(blamed)) => {
                    let mut clause: Vec<Lit> = blamed
                        .iter()
                        .flat_map(|&at| &self.facts[at].when)
                        .map(|&lit| !lit)
                        .collect();
                    clause.sort_unstable();
                    clause.dedup();
                    self.solver.clause(&clause);
                }
                None => break,
            }
        }
        SatResult::Undecided
    }
}

/// Bounds as facts of the theory.
pub struct Told;

impl<S: SatSolver> clausal::Bounds<Linear<S>> for Told {
    fn within(
        &mut self,
        solver: &mut Linear<S>,
        encoding: &Encoding,
        (choice, low, high): (Choice, i64, i64),
        lits: &mut Vec<Lit>,
    ) {
        let variable = encoding.theory.variables[&encoding.layout.param(choice)];
        let (low, high) = (Some(low.into()), Some(high.into()));
        let passing = &solver.facts[solver.lasting_facts..];
        let known = passing
            .iter()
            .find(|limit| (limit.variable, limit.low, limit.high) == (variable, low, high))
            .map(|limit| limit.when[0]);
        lits.push(known.unwrap_or_else(|| {
            let lit = solver.fresh();
            solver.facts.push(Fact { when: vec![lit], variable, low, high });
            lit
        }));
    }

    fn number(&self, solver: &Linear<S>, param: ParamId) -> Option<i64> {
        (*solver.point.get(*solver.encoding.theory.variables.get(&param)?)?).try_into().ok()
    }
}
