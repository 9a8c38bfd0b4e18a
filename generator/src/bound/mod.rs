//! Lower bounds: counting, then tuples that exclude each other, then SAT on small problems.
//!
//! Each uses only required, feasible tuples, so each holds for every correct suite.

mod candidates;
mod clique;
mod counting;
mod demands;
mod evidence;
mod exclusion;
mod graph;
mod lifting;
mod packing;
mod symmetry;

use tcsat_encoder::Row;
use tcsat_solver::{Oracle, Stopped};
use tcsat_verify::random::Random;

use self::candidates::Picker;
use self::clique::CliqueSearch;
pub use self::evidence::{Argument, Evidence, Refutation};
use self::exclusion::{FrozenReach, learn_absent_pairs};
use self::packing::{Packed, Packing};
use crate::problem::{Choices, Problem, alternatives};

/// Candidates are picked anew after this many times the work of picking them, without a gain.
const SETUPS_OF_PATIENCE: u64 = 3;

/// Raises the lower bound of one problem, in as many turns as it is given.
pub struct Bounder<'p> {
    problem: &'p Problem,
    oracle: Oracle,
    random: Random,
    frozen: FrozenReach,
    pub evidence: Evidence,
    /// No test holds two of these, and no frozen test holds one.
    pub exclusive: Vec<Choices>,
    picker: Option<Picker<'p>>,
    cliques: Option<CliqueSearch<'p>>,
    clique_searches: usize,
    /// The work that the last clique search took to set up.
    setup_work: u64,
    /// That search gets this much more work, unless it gains.
    patience: u64,
    /// Work that overran a turn comes out of the next ones.
    unpaid_work: u64,
    packing: Option<Packing<'p>>,
    pub spent: u64,
    /// The work without a better bound. Each gain halves it.
    fruitless_work: u64,
    /// The part of that work which went to SAT.
    fruitless_packing_work: u64,
}

impl<'p> Bounder<'p> {
    /// Starts with the bounds that need no search. `rows` must be a complete suite.
    pub fn new(problem: &'p Problem, mut oracle: Oracle, rows: &[Row], random: Random) -> Self {
        let frozen = FrozenReach::new(problem, &mut oracle);
        let invalid = problem.invalid.and_then(|held| problem.layout().values(&[held]).pop());
        let alternatives =
            counting::fullest_alternatives(problem, rows, &mut oracle).unwrap_or_default();
        let mut bounder = Self {
            problem,
            oracle,
            random,
            frozen,
            evidence: Evidence {
                invalid,
                tests: 0,
                exclusive: Vec::new(),
                frozen: 0,
                argument: Argument::Exclusion,
            },
            exclusive: Vec::new(),
            picker: None,
            cliques: None,
            clique_searches: 0,
            setup_work: 0,
            patience: 0,
            unpaid_work: 0,
            packing: None,
            spent: 0,
            fruitless_work: 0,
            fruitless_packing_work: 0,
        };
        let mut fullest = if alternatives.len() < rows.len() {
            counting::fullest_columns(problem, rows)
        } else {
            Vec::new()
        };
        bounder.offer(fullest.len(), &fullest, 0, Argument::Product);
        if alternatives.len() > fullest.len() {
            fullest = alternatives;
            bounder.offer(fullest.len(), &fullest, 0, Argument::Exclusion);
        }
        fullest.retain(|tuple| !bounder.frozen.could_hold(tuple));
        bounder.adopt(fullest);
        if let Some(counting::Independence { tests, free, independent }) =
            counting::independence(problem, rows, bounder.lower_bound())
        {
            bounder.conclude(tests, Argument::Theorem { free, independent });
        }
        bounder
    }

    pub fn lower_bound(&self) -> usize {
        self.evidence.tests
    }

    /// Extends smaller tuples that exclude each other to the strength of the main layer, and takes them
    /// if they are more. No frozen test may hold one, and `rows` must be a complete suite.
    pub fn lift(&mut self, mut tuples: Vec<Choices>, rows: &[Row]) -> Result<(), Stopped> {
        let Some(layer) = self.problem.main_layer().filter(|_| !tuples.is_empty()) else {
            return Ok(());
        };
        let holders = self.problem.layout().holders(rows);
        while tuples.first().is_some_and(|tuple| tuple.len() < layer.strength) {
            tuples = lifting::lifted(self.problem, layer, &tuples, &holders, &mut self.oracle)?;
        }
        self.oracle.take_work();
        if tuples.len() > self.exclusive.len() {
            self.adopt(tuples);
        }
        Ok(())
    }

    /// Takes the evidence if it shows more, or as much by exclusion alone, which is easier to follow.
    fn offer(&mut self, tests: usize, exclusive: &[Choices], frozen: usize, argument: Argument) {
        let is_plain =
            |argument: &Argument| matches!(argument, Argument::Product | Argument::Exclusion);
        if (tests, is_plain(&argument)) > (self.evidence.tests, is_plain(&self.evidence.argument)) {
            let exclusive = exclusive.iter().map(|tuple| self.problem.values(tuple)).collect();
            self.evidence = Evidence { tests, exclusive, frozen, argument, ..self.evidence };
        }
    }

    /// Offers a bound that rests on the present exclusive tuples and the frozen tests.
    fn conclude(&mut self, tests: usize, argument: Argument) {
        self.offer(tests, &self.exclusive.clone(), self.problem.frozen.len(), argument);
    }

    /// Takes these as the exclusive tuples.
    fn adopt(&mut self, exclusive: Vec<Choices>) {
        self.exclusive = exclusive;
        self.conclude(self.problem.frozen.len() + self.exclusive.len(), Argument::Exclusion);
    }

    /// Says whether to go on, when the search for a suite of `size` has had `searched` work.
    pub fn is_worth_more(&self, searched: u64, size: usize, is_timed: bool) -> bool {
        let is_near = 4 * self.lower_bound() >= 3 * size;
        let is_tied = alternatives::layer(self.problem).is_some();
        // Time that is there anyway is best spent on closing a small gap, up to three quarters of it.
        let has_begun = self.picker.is_some();
        if is_timed && is_tied && is_near && has_begun && 4 * self.fruitless_work < 3 * searched {
            return true;
        }

        // A bound that is far off is unlikely to be met, and gets less. But the bounds of tied pairs
        // come in leaps, so those are promising however far off they are.
        let earned_patience = if is_near || is_tied {
            (searched / 4).max(6 * self.setup_work)
        } else {
            (searched / 32).max(2 * self.setup_work)
        };
        let least_patience = self.problem.thresholds.bound.least_patience;
        let can_afford = |sweep_work: u64| sweep_work <= (searched / 8).max(10 * least_patience);
        self.fruitless_work < earned_patience.max(least_patience)
            && Picker::sweep_work(self.problem, size).is_some_and(can_afford)
    }

    /// Tries to raise the bound towards the size of `best`. It may instead return a suite that
    /// meets the bound.
    pub fn run(&mut self, best: &[Row], budget: u64) -> Result<Option<Vec<Row>>, Stopped> {
        let before = self.lower_bound();
        // SAT gets three quarters of the fruitless work where it can take every tuple, and else half.
        let quarters = if Packing::takes_every_tuple(self.problem, best.len()) { 3 } else { 2 };
        let is_packings_turn = 4 * self.fruitless_packing_work < quarters * self.fruitless_work
            && self.cliques.is_some()
            && Packing::is_small(self.problem, best.len());
        let smaller = if is_packings_turn {
            self.fruitless_packing_work += budget;
            self.pack(best, budget)?
        } else {
            self.grow_clique(best, budget)?;
            None
        };
        self.spent += budget;
        self.fruitless_work += budget;
        if self.lower_bound() > before {
            self.fruitless_work /= 2;
            self.fruitless_packing_work = if is_packings_turn {
                self.fruitless_packing_work / 2
            } else {
                self.fruitless_work
            };
        }
        Ok(smaller)
    }

    fn grow_clique(&mut self, best: &[Row], budget: u64) -> Result<(), Stopped> {
        let paid = self.unpaid_work.min(budget);
        self.unpaid_work -= paid;
        if paid == budget {
            return Ok(());
        }
        let enough = best.len() - self.problem.frozen.len();
        let mut cliques = match self.cliques.take().filter(|_| self.patience > 0) {
            Some(cliques) => cliques,
            None => self.new_clique_search(best)?,
        };
        let before = cliques.best_size();
        let spent = cliques.run(enough, budget - paid, &mut self.oracle, &mut self.random)?;
        self.unpaid_work += spent.saturating_sub(budget - paid);
        self.patience = self.patience.saturating_sub(spent);
        if cliques.best_size() > before {
            self.patience = SETUPS_OF_PATIENCE * self.setup_work;
        }
        if cliques.best_size() > self.exclusive.len() {
            self.packing = None;
        }
        if cliques.best_size() >= self.exclusive.len() {
            self.adopt(cliques.best());
        }
        self.cliques = Some(cliques);
        Ok(())
    }

    fn new_clique_search(&mut self, best: &[Row]) -> Result<CliqueSearch<'p>, Stopped> {
        let picker = match &mut self.picker {
            Some(picker) => picker,
            none => {
                self.unpaid_work += learn_absent_pairs(self.problem, best, &mut self.oracle)?;
                none.insert(Picker::new(self.problem, &mut self.oracle)?)
            }
        };
        // Some searches start afresh, in case the best set so far is a dead end.
        let members =
            if self.clique_searches.is_multiple_of(3) { &[][..] } else { &self.exclusive };
        self.clique_searches += 1;
        let candidates =
            picker.pick(best, members, &self.frozen, &mut self.oracle, &mut self.random)?;
        let mut cliques = CliqueSearch::new(self.problem, members, candidates, &mut self.oracle)?;
        self.setup_work = std::mem::take(&mut picker.work)
            + self.oracle.take_work()
            + cliques.run(0, 0, &mut self.oracle, &mut self.random)?;
        self.unpaid_work += self.setup_work;
        self.patience = SETUPS_OF_PATIENCE * self.setup_work;
        Ok(cliques)
    }

    /// Asks SAT whether as many tests as the bound are enough, and raises the bound each time they
    /// are not.
    fn pack(&mut self, best: &[Row], budget: u64) -> Result<Option<Vec<Row>>, Stopped> {
        let mut left = budget;
        while left > 0 && self.lower_bound() < best.len() {
            let rows = self.lower_bound();
            let packing = self.packing.get_or_insert_with(|| {
                let likely = self.cliques.as_ref().map_or(&[][..], CliqueSearch::tuples);
                Packing::new(self.problem, best, likely, rows, &self.exclusive, &mut self.oracle)
            });
            match packing.run(best, &mut self.oracle, &mut left)? {
                Packed::Undecided => break,
                Packed::Fits(rows) => return Ok(rows),
                Packed::Impossible(pinned, refutation) => {
                    let frozen = self.problem.frozen.len();
                    self.offer(rows + 1, &pinned, frozen, Argument::Refutation(refutation));
                    self.packing = None;
                }
            }
        }
        Ok(None)
    }
}
