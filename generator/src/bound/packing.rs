//! Asking SAT whether a number of tests can hold all the tuples.
//!
//! The formula has a copy of the rules for each test. Tuples join it only once a solution misses
//! them, so a proof that the tests are too few stays on the tuples that matter. Tuples that
//! exclude each other are pinned to tests of their own, which breaks most of the symmetry.

use rustc_hash::FxHashMap;
use tcsat_encoder::{Choice, ClauseSink, Lit, Row, bits};
use tcsat_solver::sat::{BatSat, SatResult, SatSolver, is_true};
use tcsat_solver::{Stop, Stopped};

use crate::problem::{Choices, Problem, Purpose, Slot, Slots};
use crate::subsets::{Subsets, binomial};

const MOST_TESTS: usize = 150;
/// Tuples in the suite, counting repeats; and literals in all the copies of the rules.
const MOST_TUPLES: u64 = 300_000;
const MOST_LITERALS: usize = 500_000;
const TUPLES_PER_ROUND: usize = 12;
/// In rough nanoseconds.
const PROPAGATION_WORK: u64 = 60;
const CONFLICTS_PER_CALL: u64 = 100;

pub enum Packed {
    Impossible,
    /// With the tests, where they are a whole suite.
    Fits(Option<Vec<Row>>),
    Undecided,
}

pub struct Packing<'p> {
    problem: &'p Problem,
    stop: Stop,
    solver: BatSat,
    test_count: usize,
    /// Not yet in the formula. The rarest come first.
    waiting: Vec<Choices>,
    /// Whether tests that hold every tuple here are a suite for the problem.
    is_whole_problem: bool,
    unpaid_work: u64,
}

impl<'p> Packing<'p> {
    pub fn is_small(problem: &Problem, tests: usize) -> bool {
        let per_test =
            problem.layers.iter().map(|layer| binomial(layer.column_count(), layer.strength));
        problem.encoding.numbers.is_empty()
            && tests <= MOST_TESTS
            && per_test.fold(0, u64::saturating_add) <= MOST_TUPLES / tests as u64
            && tests * problem.encoding.cnf.literal_count() <= MOST_LITERALS
    }

    /// Asks for `test_count` tests, the frozen ones included. `suite` shows which tuples are feasible.
    pub fn new(
        problem: &'p Problem,
        suite: &[Row],
        test_count: usize,
        exclusive: &[Choices],

        stop: &Stop,
    ) -> Self {
        let encoding = &problem.encoding;
        let waiting = tuples_by_rarity(problem, suite);
        let frozen = problem.frozen.iter().map(|draft| draft.locked_choices().collect());
        let pinned: Vec<Choices> = frozen.chain(exclusive.iter().cloned()).collect();
        let has_chosen_goals =
            problem.layers.iter().any(|layer| layer.purpose == Purpose::ChosenGoal);
        let mut packing = Self {
            problem,
            stop: stop.clone(),
            solver: BatSat::new(stop.clone()),
            test_count,
            unpaid_work: (200 * waiting.len() + 40 * test_count * encoding.cnf.literal_count())
                as u64,
            waiting,
            is_whole_problem: !has_chosen_goals,
        };
        for test in 0..test_count {
            let offset = test * encoding.cnf.variable_count();
            for _ in 0..encoding.cnf.variable_count() {
                packing.solver.fresh();
            }
            for (clause, _) in encoding.cnf.clauses() {
                packing
                    .solver
                    .clause(&clause.iter().map(|lit| lit.shifted(offset)).collect::<Vec<_>>());
            }
            let dead =
                encoding.layout.all_choices().filter(|c| !bits::contains(&problem.live, c.index()));
            let pinned = pinned.get(test).into_iter().flatten().map(|&choice| encoding.lit(choice));
            for lit in dead.map(|choice| !encoding.lit(choice)).chain(pinned) {
                packing.solver.clause(&[lit.shifted(offset)]);
            }
        }
        packing
    }

    fn lit(&self, test: usize, choice: Choice) -> Lit {
        self.problem.encoding.lit(choice).shifted(test * self.problem.encoding.cnf.variable_count())
    }

    /// Takes its work out of `budget`, and can be run again when undecided.
    pub fn run(&mut self, budget: &mut u64) -> Result<Packed, Stopped> {
        loop {
            let paid = self.unpaid_work.min(*budget);
            (self.unpaid_work, *budget) = (self.unpaid_work - paid, *budget - paid);
            if *budget == 0 {
                return Ok(Packed::Undecided);
            }
            let before = self.solver.propagations();
            self.solver.limit_conflicts(CONFLICTS_PER_CALL.max(*budget / 20_000));
            let result = self.solver.solve(&[]);
            self.unpaid_work += 10_000 + PROPAGATION_WORK * (self.solver.propagations() - before);
            match result {
                SatResult::Unsatisfiable(_) => return Ok(Packed::Impossible),
                SatResult::Undecided => self.stop.check()?,
                SatResult::Satisfiable(values) => {
                    if !self.demand_missed_tuples(&values) {
                        return Ok(Packed::Fits(self.is_whole_problem.then(|| self.rows(&values))));
                    }
                }
            }
        }
    }

    fn rows(&self, values: &[bool]) -> Vec<Row> {
        let encoding = &self.problem.encoding;
        let row = |test| {
            encoding
                .decode(|lit| is_true(values, lit.shifted(test * encoding.cnf.variable_count())))
        };
        (0..self.test_count).map(row).collect()
    }

    /// False when none is missed.
    fn demand_missed_tuples(&mut self, values: &[bool]) -> bool {
        let (layout, rows) = (self.problem.layout(), self.rows(values));
        let mut looked_at = 0;
        let is_missed = |tuple: &mut Choices| {
            looked_at += 1;
            !rows.iter().any(|row| layout.row_holds(row, tuple))
        };
        let missed: Vec<Choices> =
            self.waiting.extract_if(.., is_missed).take(TUPLES_PER_ROUND).collect();
        self.unpaid_work +=
            (2 * looked_at * rows.len() + 10 * values.len() + 5 * self.waiting.len()) as u64;
        for tuple in &missed {
            let holders: Vec<Lit> = (0..self.test_count).map(|_| self.solver.fresh()).collect();
            for (test, &holds) in holders.iter().enumerate() {
                for &choice in tuple {
                    self.solver.clause(&[!holds, self.lit(test, choice)]);
                }
            }
            self.solver.clause(&holders);
        }
        !missed.is_empty()
    }
}

fn tuples_by_rarity(problem: &Problem, suite: &[Row]) -> Vec<Choices> {
    let mut counted: Vec<(usize, usize, Choices)> = Vec::new();
    for layer in problem.layers.iter().filter(|layer| layer.purpose != Purpose::ChosenGoal) {
        let mut positions = FxHashMap::default();
        for row in suite {
            let slots: Vec<Slot> = layer.slots_of(row).collect();
            let mut subsets = Subsets::new(layer.strength, slots.len());
            while let Some(subset) = subsets.advance() {
                let tuple: Slots = subset.iter().map(|&at| slots[at]).collect();
                if !problem.ignores(layer, &tuple) {
                    let rank = layer.ranks.of(tuple.iter().copied());
                    let position = *positions.entry(rank).or_insert_with(|| {
                        counted.push((0, rank, layer.choices(&tuple)));
                        counted.len() - 1
                    });
                    counted[position].0 += 1;
                }
            }
        }
    }
    counted.sort();
    counted.into_iter().map(|(.., tuple)| tuple).collect()
}
