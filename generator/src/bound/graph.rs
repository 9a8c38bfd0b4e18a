//! Which candidate tuples may share a test.
//!
//! Two exclude each other if one rules out a choice that the other takes, which is found for 64
//! candidates at once. A closer look is taken only at the pairs that the search asks about.

use multiversion::multiversion;
use rustc_hash::FxHashSet;
use tcsat_encoder::Choice;
use tcsat_encoder::bits::{self, Matrix};
use tcsat_solver::{Oracle, Stopped};

use super::exclusion::ruled_out;
use crate::problem::{Choices, Problem};
use crate::work;

pub struct Graph<'p> {
    pub problem: &'p Problem,
    pub tuples: Vec<Choices>,
    /// The number of choices that each tuple rules out.
    pub strengths: Vec<usize>,
    /// The set of tuples that take each choice.
    taken_by: Matrix,
    /// The set of tuples that rule each choice out.
    ruled_out_by: Matrix,
    /// For each tuple, the set of those that are not known to exclude it. It is empty until it is
    /// asked for.
    companions: Vec<Vec<u64>>,
    /// The pairs of tuples that have had a closer look.
    examined: FxHashSet<(usize, usize)>,
    pub work: u64,
}

impl<'p> Graph<'p> {
    pub fn new(
        problem: &'p Problem,
        tuples: Vec<Choices>,
        oracle: &mut Oracle,
    ) -> Result<Self, Stopped> {
        let matrix = || Matrix::new(problem.layout().choice_count(), tuples.len());
        let mut taken_by = matrix();
        let mut ruled_out_by = matrix();
        let mut strengths = Vec::new();
        for (index, tuple) in tuples.iter().enumerate() {
            if index.is_multiple_of(256) {
                oracle.stop().check()?;
            }
            let gone = ruled_out(problem, tuple, oracle);
            for choice in bits::members(&gone) {
                bits::insert(&mut ruled_out_by[choice], index);
            }
            let taken = tuple.iter().copied().chain(oracle.propagator().taken_since(0));
            for choice in taken.filter(|&choice| !is_switch(problem, choice)) {
                bits::insert(&mut taken_by[choice.index()], index);
            }
            strengths.push(bits::count(&gone));
        }
        Ok(Self {
            problem,
            work: work::graph(tuples.len(), strengths.iter().sum()),
            companions: vec![Vec::new(); tuples.len()],
            examined: FxHashSet::default(),
            tuples,
            strengths,
            taken_by,
            ruled_out_by,
        })
    }

    pub fn companions(&mut self, index: usize, oracle: &mut Oracle) -> &[u64] {
        if self.companions[index].is_empty() {
            let problem = self.problem;
            let tuple = &self.tuples[index];
            let gone = ruled_out(problem, tuple, oracle);
            let taken = tuple.iter().copied().chain(oracle.propagator().taken_since(0));
            // Whoever takes a switch's other value rules out this one, and is found that way.
            let wide =
                bits::members(&gone).filter(|&choice| !is_switch(problem, Choice::new(choice)));
            let opponents: Vec<&[u64]> = taken
                .map(|choice| &self.ruled_out_by[choice.index()])
                .chain(wide.map(|choice| &self.taken_by[choice]))
                .collect();
            let mut companions = bits::from_members(self.tuples.len(), 0..self.tuples.len());
            subtract_all(&mut companions, &opponents);
            self.work += work::companions(opponents.len(), companions.len());
            self.companions[index] = companions;
        }
        &self.companions[index]
    }

    /// Says whether a closer look shows that two companions exclude each other after all.
    pub fn separate(
        &mut self,
        first: usize,
        second: usize,
        oracle: &mut Oracle,
    ) -> Result<bool, Stopped> {
        if !self.examined.insert((first.min(second), first.max(second))) {
            return Ok(false);
        }
        let both: Choices =
            self.tuples[first].iter().chain(&self.tuples[second]).copied().collect();
        let encoding = &self.problem.encoding;
        self.work += work::CLIQUE_STEP;
        let largest_cnf = self.problem.thresholds.bound.largest_cnf_to_solve;
        let is_impossible = if encoding.lean_cnf().literal_count() <= largest_cnf {
            self.work += work::witness(encoding.layout.param_count());
            oracle.witness(&both)?.is_none()
        } else {
            !oracle.propagator_mut().assume_only(&both)
        };
        if is_impossible {
            for (candidate, other) in [(first, second), (second, first)] {
                self.companions(candidate, oracle);
                bits::remove(&mut self.companions[candidate], other);
            }
        }
        Ok(is_impossible)
    }
}

fn is_switch(problem: &Problem, choice: Choice) -> bool {
    problem.layout().range(problem.layout().param(choice)).len() == 2
}

#[multiversion(targets("x86_64+avx2"))]
fn subtract_all(set: &mut [u64], others: &[&[u64]]) {
    for other in others {
        bits::subtract(set, other);
    }
}
