//! Which candidate tuples may share a test.
//!
//! Two exclude each other if one rules out a choice that the other takes, which is found for 64
//! candidates at once. A closer look is taken only at the pairs that the search asks about.

use multiversion::multiversion;
use rustc_hash::FxHashSet;
use tcsat_encoder::Choice;
use tcsat_encoder::bits::{self, Matrix};
use tcsat_solver::{Oracle, Stopped};

use super::ruled_out;
use crate::problem::{Choices, Problem};
use crate::settings::graph::LARGEST_CNF_TO_SOLVE;
use crate::work;

pub struct Graph<'p> {
    problem: &'p Problem,
    pub tuples: Vec<Choices>,
    /// By tuple: the number of choices that it rules out.
    pub strengths: Vec<usize>,
    /// By choice: the tuples that take it, and those that rule it out.
    taken_by: Matrix,
    ruled_out_by: Matrix,
    /// By tuple, once asked for: those that are not known to exclude it.
    companions: Vec<Vec<u64>>,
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
            bits::members(&gone).for_each(|choice| bits::insert(&mut ruled_out_by[choice], index));
            let taken = tuple.iter().copied().chain(oracle.propagator().taken_since(0));
            taken
                .filter(|&choice| !is_switch(problem, choice))
                .for_each(|choice| bits::insert(&mut taken_by[choice.index()], index));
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

    /// Whether a closer look shows that two companions exclude each other after all.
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
        let is_impossible = if encoding.lean_cnf().literal_count() <= LARGEST_CNF_TO_SOLVE {
            self.work += work::witness(encoding.layout.param_count());
            oracle.witness(&both)?.is_none()
        } else {
            !oracle.propagator_mut().assume_only(&both)
        };
        for (candidate, other) in
            [(first, second), (second, first)].into_iter().filter(|_| is_impossible)
        {
            self.companions(candidate, oracle);
            bits::remove(&mut self.companions[candidate], other);
        }
        Ok(is_impossible)
    }
}

fn is_switch(problem: &Problem, choice: Choice) -> bool {
    problem.layout().range(problem.layout().param(choice)).len() == 2
}

#[multiversion(targets("x86_64+avx2"))]
fn subtract_all(set: &mut [u64], others: &[&[u64]]) {
    others.iter().for_each(|other| bits::subtract(set, other));
}
