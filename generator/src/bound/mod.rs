//! Lower bounds: counting, then tuples that exclude each other, then SAT on small problems.
//!
//! Each uses only required, feasible tuples, so each holds for every correct suite.

mod clique;
mod counting;
mod packing;

use tcsat_encoder::{Choice, Row, bits};
use tcsat_solver::{Oracle, Stopped};

use self::clique::CliqueSearch;
use self::packing::{Packed, Packing};
use crate::problem::{Choices, Problem};
use crate::random::Random;

/// Work without a better bound that is always worth spending, in rough nanoseconds.
const LEAST_PATIENCE: u64 = 30_000_000;

pub struct Bounder<'p> {
    problem: &'p Problem,
    oracle: Oracle,
    random: Random,
    frozen: FrozenReach,
    /// From counting and from SAT.
    overall: usize,

    /// No test holds two of these, and no frozen test holds one.
    exclusive: Vec<Choices>,
    cliques: Option<CliqueSearch<'p>>,
    packing: Option<Packing<'p>>,
    clique_searches: usize,
    fruitless_work: u64,
    fruitless_clique_work: u64,
}

/// For each frozen test, the choices that it could come to hold.
pub struct FrozenReach(Vec<Vec<u64>>);

impl FrozenReach {
    fn new(problem: &Problem, oracle: &mut Oracle) -> Self {
        let layout = problem.layout();
        let reach = problem.frozen.iter().map(|draft| {
            // Such a cell may be locked only for the sake of a number, and another suite could differ.
            let is_written = |&choice: &Choice| {
                draft.numbers.is_empty()
                    || !problem.encoding.numbers.is_in_group(layout.param(choice))
            };
            let locked: Vec<Choice> = draft.locked_choices().filter(is_written).collect();
            oracle.propagator.assume_only(&locked);
            let mut possible = oracle.propagator.possible().to_vec();
            for choice in locked {
                let others = layout.choices(layout.param(choice)).filter(|&other| other != choice);
                others.for_each(|other| bits::remove(&mut possible, other.index()));
            }
            possible
        });
        Self(reach.collect())
    }

    pub fn could_hold(&self, tuple: &[Choice]) -> bool {
        self.0
            .iter()
            .any(|possible| tuple.iter().all(|choice| bits::contains(possible, choice.index())))
    }
}

impl<'p> Bounder<'p> {
    /// `rows` is a complete suite.
    pub fn new(problem: &'p Problem, mut oracle: Oracle, rows: &[Row], random: Random) -> Self {
        let frozen = FrozenReach::new(problem, &mut oracle);
        let mut exclusive = counting::fullest_columns(problem, rows);
        let overall = exclusive.len().max(counting::free_columns(problem));
        exclusive.retain(|tuple| !frozen.could_hold(tuple));
        Self {
            problem,
            oracle,
            random,
            frozen,
            overall,

            exclusive,
            cliques: None,
            packing: None,
            clique_searches: 0,
            fruitless_work: 0,
            fruitless_clique_work: 0,
        }
    }

    pub fn lower_bound(&self) -> usize {
        self.overall.max(self.problem.frozen.len() + self.exclusive.len())
    }

    /// Whether to go on, when the search for a suite of `size` has had `searched` work. A bound
    /// that is far off is unlikely to be met, and gets less.
    pub fn is_worth_more(&self, searched: u64, size: usize) -> bool {
        let share = if 4 * self.lower_bound() >= 3 * size { 4 } else { 32 };
        self.fruitless_work < LEAST_PATIENCE.max(searched / share)
    }

    /// Tries to raise the bound towards the size of `best`. May instead find a suite that meets it.
    pub fn run(&mut self, best: &[Row], budget: u64) -> Result<Option<Vec<Row>>, Stopped> {
        let before = self.lower_bound();
        let is_packings_turn = self.fruitless_clique_work > self.fruitless_work / 4
            && Packing::is_small(self.problem, best.len());
        let smaller = if is_packings_turn {
            self.pack(best, budget)?
        } else {
            self.grow_clique(best, budget).map(|()| None)?
        };
        self.fruitless_work += budget;
        if self.lower_bound() > before {
            self.fruitless_work /= 2;
        }
        Ok(smaller)
    }

    fn grow_clique(&mut self, best: &[Row], budget: u64) -> Result<(), Stopped> {
        self.fruitless_clique_work += budget;
        if self.cliques.as_ref().is_none_or(CliqueSearch::is_stale) {
            // Every other search starts afresh, in case the best set so far is a dead end.
            self.clique_searches += 1;
            let members = if self.clique_searches.is_multiple_of(2) {
                self.exclusive.clone()
            } else {
                Vec::new()
            };
            self.cliques = CliqueSearch::new(
                self.problem,
                best,
                members,
                &self.frozen,
                &mut self.oracle,
                &mut self.random,
            )?;
        }
        let Some(cliques) = &mut self.cliques else { return Ok(()) };
        let enough = best.len() - self.problem.frozen.len();
        if let Some(larger) =
            cliques.run(self.exclusive.len(), enough, budget, &mut self.oracle, &mut self.random)?
        {
            self.exclusive = larger;
            (self.packing, self.fruitless_clique_work) = (None, 0);
        }
        Ok(())
    }

    fn pack(&mut self, best: &[Row], budget: u64) -> Result<Option<Vec<Row>>, Stopped> {
        let mut left = budget;
        while left > 0 && self.lower_bound() < best.len() {
            let rows = self.lower_bound();
            let packing = self.packing.get_or_insert_with(|| {
                Packing::new(self.problem, best, rows, &self.exclusive, self.oracle.stop())
            });
            match packing.run(&mut left)? {
                Packed::Undecided => break,
                Packed::Fits(rows) => return Ok(rows),
                Packed::Impossible => {
                    self.overall = rows + 1;
                    self.packing = None;
                }
            }
        }
        Ok(None)
    }
}
