//! A SAT solver that also knows linear arithmetic.
//!
//! It solves the [abstract encoding](Encoding::abstracted), and asks whether numbers exist for the
//! switches and values of that solution. Where none do, it learns a clause of the few to blame and
//! solves again. This is the lazy approach to SMT (Sebastiani, 2007).

mod lattice;
mod simplex;

use std::sync::Arc;

use tcsat_encoder::{ClauseSink, Encoding, Lit, Subject};
use tcsat_model::ParamId;

use self::lattice::{Found, Search};
use self::simplex::{Bounds, Check, Simplex};
use crate::Stop;
use crate::clausal::{Interval, NumberBounds};
use crate::sat::{SatResult, SatSolver, is_true};

/// Ordinary rules need fewer solutions than this before one has numbers.
const USUAL_ROUNDS: usize = 1_000;

/// Where all the literals of `when` are true, the variable lies between `low` and `high`.
struct Fact {
    when: Vec<Lit>,
    variable: usize,
    low: Option<i128>,
    high: Option<i128>,
}

/// A SAT solver whose solutions all have numbers.
pub struct Linear<S> {
    solver: S,
    encoding: Arc<Encoding>,
    stop: Stop,
    simplex: Simplex,
    /// The value of each variable in the last solution.
    point: Vec<i128>,
    facts: Vec<Fact>,
    /// The number of the theory's own facts. Each later one has a single literal, and is kept only
    /// while that is assumed.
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

    /// Whether whole numbers lie within the bounds, or `None` if that stays undecided. The tableau
    /// that is kept between calls settles most cases, and the lattice search takes the rest.
    fn check(&mut self, bounds: Vec<Bounds>) -> Option<Check> {
        let theory = &self.encoding.theory;
        match self.simplex.relax(&bounds) {
            Some(Check::Feasible) if self.simplex.fraction().is_none() => {
                self.point = self.simplex.point();
                return Some(Check::Feasible);
            }
            Some(Check::Feasible) => {}
            Some(conflict @ Check::Infeasible(_)) => return Some(conflict),
            // An overflow has spoilt the tableau.
            None => self.simplex = Simplex::new(theory.limits.len(), &theory.sums),
        }
        let mut search = Search::new(&self.stop);
        match search.solve(theory.limits.len(), &theory.sums, bounds)? {
            Found::Point(point) => {
                self.point = point;
                Some(Check::Feasible)
            }
            Found::Nothing => Some(Check::Infeasible(search.blamed)),
        }
    }

    /// Adds the clause that these facts never all apply.
    fn learn(&mut self, blamed: &[usize]) {
        let conditions = blamed.iter().flat_map(|&fact| &self.facts[fact].when);
        let mut clause: Vec<Lit> = conditions.map(|&lit| !lit).collect();
        clause.sort_unstable();
        clause.dedup();
        self.solver.clause(&clause);
    }

    /// The bounds that this solution puts on each variable. Their reasons are positions of facts.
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
        let is_over = |fact: &mut Fact| !assumptions.contains(&fact.when[0]);
        for fact in self.facts.extract_if(self.lasting_facts.., is_over) {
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
                Some(Check::Infeasible(blamed)) => self.learn(&blamed),
                None => break,
            }
        }
        SatResult::Undecided
    }
}

/// Bounds a number by a passing fact of the theory.
pub struct TheoryFacts;

impl<S: SatSolver> NumberBounds<Linear<S>> for TheoryFacts {
    fn within(
        &mut self,
        solver: &mut Linear<S>,
        encoding: &Encoding,
        interval: Interval,
        lits: &mut Vec<Lit>,
    ) {
        let variable = encoding.theory.variables[&encoding.layout.param(interval.range)];
        let low = Some(interval.low.into());
        let high = Some(interval.high.into());
        let is_same = |fact: &&Fact| (fact.variable, fact.low, fact.high) == (variable, low, high);
        if let Some(known) = solver.facts[solver.lasting_facts..].iter().find(is_same) {
            lits.push(known.when[0]);
            return;
        }
        let lit = solver.fresh();
        solver.facts.push(Fact { when: vec![lit], variable, low, high });
        lits.push(lit);
    }

    fn number(&self, solver: &Linear<S>, param: ParamId) -> Option<i64> {
        let variable = *solver.encoding.theory.variables.get(&param)?;
        let ticks = *solver.point.get(variable)?;
        ticks.try_into().ok()
    }
}
