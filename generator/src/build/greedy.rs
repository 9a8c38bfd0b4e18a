//! The covering loop: build candidate tests in parallel, and add the one that covers most.
//!
//! A candidate starts from an uncovered tuple and gives each other parameter the value that
//! completes the most uncovered tuples. Propagation keeps it valid on the way, and the solver
//! completes it where propagation runs into a dead end.

use std::cmp::Reverse;

use rayon::prelude::*;
use tcsat_encoder::{Choice, Row, bits};
use tcsat_model::ParamId;
use tcsat_solver::{Oracle, Stopped};
use tcsat_verify::random::Random;
use tcsat_verify::subsets::binomial;

use super::uncovered::Uncovered;
use crate::problem::{Choices, Problem, Slot};
use crate::run::{Progress, Run};
use crate::settings::greedy::{
    CANDIDATES, FEWER_CANDIDATES, LEAST_PARALLEL_WORK, MOST_WORK_FOR_ALL, MOST_WORK_FOR_RIVALS,
};

/// Rough nanoseconds to build this many tests.
pub fn work(problem: &Problem, tests: usize) -> u64 {
    let reads = problem.layers.iter().map(|layer| {
        let prefixes = binomial(layer.column_count(), layer.strength - 1);
        prefixes.saturating_mul(8 + 2 * bits::words_for(layer.slot_count()) as u64)
    });
    let choosing =
        15 * problem.layout().choice_count() + problem.encoding.lean_cnf().literal_count() / 2;
    reads.fold(choosing as u64, u64::saturating_add).saturating_mul((CANDIDATES * tests) as u64)
}

pub fn cover(
    problem: &Problem,
    oracle: &mut Oracle,
    run: &Run,
    random: &mut Random,
) -> Result<Vec<Row>, Stopped> {
    let mut covering = Covering::start(problem, oracle, random)?;
    covering.finish(oracle, run)?;
    Ok(covering.rows)
}

/// A suite in the making, and the tuples that it has yet to cover.
pub struct Covering<'p> {
    problem: &'p Problem,
    pub tables: Vec<Uncovered<'p>>,
    pub rows: Vec<Row>,
    builders: Vec<Builder<'p>>,
    at_start: f64,
}

impl<'p> Covering<'p> {
    /// Without the frozen tests. The oracle decides which tests are valid.
    pub fn empty(
        problem: &'p Problem,
        oracle: &mut Oracle,
        random: &mut Random,
    ) -> Result<Self, Stopped> {
        let tables = problem.layers.iter().map(|layer| Uncovered::new(problem, layer, oracle));
        let tables = tables.collect::<Result<_, _>>()?;
        let mut covering =
            Self { problem, tables, rows: Vec::new(), builders: Vec::new(), at_start: 0.0 };
        covering.build_with(oracle, random);
        covering.at_start = covering.remaining();
        Ok(covering)
    }

    /// With the frozen tests, filled so as to cover most.
    pub fn start(
        problem: &'p Problem,
        oracle: &mut Oracle,
        random: &mut Random,
    ) -> Result<Self, Stopped> {
        let mut covering = Self::empty(problem, oracle, random)?;
        let mut rows: Vec<Row> = problem.frozen.iter().map(|draft| draft.row.clone()).collect();
        // Whole frozen tests are counted first, so that partial ones are filled with what is left.
        let mut by_freedom: Vec<usize> = (0..rows.len()).collect();
        by_freedom.sort_by_key(|&index| Reverse(bits::count(&problem.frozen[index].locked)));
        for index in by_freedom {
            oracle.stop().check()?;
            let locked: Vec<Choice> = problem.frozen[index].locked_choices().collect();
            if locked.len() < rows[index].len()
                && let Some(row) = covering.best_row(&locked)?
            {
                rows[index] = row;
            }
            covering.tables.iter_mut().for_each(|table| table.cover(&rows[index]));
        }
        covering.rows = rows;
        Ok(covering)
    }

    /// From now on, candidates are kept valid by copies of this oracle.
    pub fn build_with(&mut self, oracle: &Oracle, random: &mut Random) {
        let builder = |_| Builder::new(self.problem, oracle.fork(), random.fork());
        let is_large = work(self.problem, 1) > MOST_WORK_FOR_ALL;
        self.builders =
            (0..if is_large { FEWER_CANDIDATES } else { CANDIDATES }).map(builder).collect();
    }

    fn remaining(&self) -> f64 {
        self.tables.iter().flat_map(|table| &table.remaining).sum::<u64>() as f64
    }

    /// `None` where no test holds `seed`.
    fn best_row(&mut self, seed: &[Choice]) -> Result<Option<Row>, Stopped> {
        let batch = if work(self.problem, 1) < LEAST_PARALLEL_WORK { CANDIDATES } else { 1 };
        let builders = self.builders.par_iter_mut().with_min_len(batch);
        let candidates = builders.map(|builder| builder.build(&self.tables, seed));
        let candidates: Vec<Option<(u64, Row)>> = candidates.collect::<Result<_, _>>()?;
        let best = candidates.into_iter().flatten().min_by_key(|(gain, _)| Reverse(*gain));
        Ok(best.map(|(_, row)| row))
    }

    /// An uncovered tuple that may be infeasible, with its table. Goals come first, as they are
    /// hardest to fit in late.
    fn first_uncovered(&mut self) -> Option<(usize, Choices)> {
        let (goals, others): (Vec<_>, Vec<_>) = self
            .tables
            .iter_mut()
            .enumerate()
            .partition(|(_, table)| table.layer.tuple_count() == 1);
        goals.into_iter().chain(others).find_map(|(index, table)| Some((index, table.first()?)))
    }

    /// An uncovered, feasible tuple.
    pub fn next_seed(&mut self, oracle: &mut Oracle) -> Result<Option<Choices>, Stopped> {
        while let Some((table, tuple)) = self.first_uncovered() {
            if oracle.witness(&tuple)?.is_some() {
                return Ok(Some(tuple));
            }
            oracle.stop().check()?;
            self.tables[table].drop_first();
        }
        Ok(None)
    }

    pub fn add(&mut self, row: Row, run: &Run) {
        self.tables.iter_mut().for_each(|table| table.cover(&row));
        self.rows.push(row);
        if run.observer.is_some() {
            let done = 1.0 - self.remaining() / self.at_start;
            run.report(Progress::Covering { tests: self.rows.len(), done });
        }
    }

    /// Adds a test for each seed that some test holds.
    pub fn sow(
        &mut self,
        seeds: &[impl AsRef<[Choice]>],
        oracle: &mut Oracle,
        run: &Run,
    ) -> Result<(), Stopped> {
        // What long seeds cover is struck first, so that no open cell is spent on it.
        let mut open = Vec::new();
        for seed in seeds.iter().map(AsRef::as_ref) {
            run.context.stop.check()?;
            if seed.len() <= self.tables[0].layer.strength {
                open.push(seed);
            } else if let Some(row) = oracle.witness(seed)? {
                if seed.len() == row.len() {
                    self.add(row, run);
                } else {
                    self.tables.iter_mut().for_each(|table| table.cover_part(seed));
                    open.push(seed);
                }
            }
        }
        // Very many tests leave room for all else, so each seed gets one candidate.
        if work(self.problem, open.len()) > MOST_WORK_FOR_RIVALS {
            // Once each value has been in a few tests, most are done with and cost nothing.
            self.builders[0].random.shuffle(&mut open);
            for seeds in open.chunks(self.builders.len()) {
                run.context.stop.check()?;
                let builders = self.builders.par_iter_mut().zip(seeds);
                let built = builders.map(|(builder, seed)| builder.build(&self.tables, seed));
                let built: Vec<_> = built.collect::<Result<_, _>>()?;
                built.into_iter().flatten().for_each(|(_, row)| self.add(row, run));
            }
            return Ok(());
        }
        for seed in open {
            run.context.stop.check()?;
            if let Some(row) = self.best_row(seed)? {
                self.add(row, run);
            }
        }
        Ok(())
    }

    pub fn finish(&mut self, oracle: &mut Oracle, run: &Run) -> Result<(), Stopped> {
        // Proving a seed feasible would keep the other threads waiting, and the candidates prove it
        // anyway. It is done only for a while after one was not, as a vain round costs more.
        let mut doubts = 0;
        while let Some((table, seed)) = self.first_uncovered() {
            run.context.stop.check()?;
            let is_plausible = oracle.propagator_mut().assume_only(&seed);
            let is_tried = is_plausible && (doubts == 0 || oracle.witness(&seed)?.is_some());
            match if is_tried { self.best_row(&seed)? } else { None } {
                Some(row) => {
                    self.add(row, run);
                    doubts -= doubts.min(1);
                }
                None => {
                    self.tables[table].drop_first();
                    if is_plausible {
                        doubts = 2 * CANDIDATES;
                    }
                }
            }
        }
        Ok(())
    }
}

/// A candidate's view of one layer.
struct View {
    /// Ascending.
    placed: Vec<Slot>,
    /// The values of the columns that have none yet.
    open: Vec<u64>,
    gains: Vec<u32>,
}

struct Builder<'p> {
    problem: &'p Problem,
    oracle: Oracle,
    random: Random,
    views: Vec<View>,
    cells: Vec<Option<Choice>>,
    /// In the order in which they were made.
    chosen: Vec<Choice>,
    gain: u64,
}

impl<'p> Builder<'p> {
    fn new(problem: &'p Problem, oracle: Oracle, random: Random) -> Self {
        let views = problem.layers.iter().map(|layer| View {
            placed: Vec::new(),
            open: bits::empty(layer.slot_count()),
            gains: vec![0; layer.slot_count()],
        });
        let cells = vec![None; problem.layout().param_count()];
        Self { problem, oracle, random, views: views.collect(), cells, chosen: Vec::new(), gain: 0 }
    }

    /// A valid test that holds `seed`, with the number of tuples that it gains.
    fn build(
        &mut self,
        tables: &[Uncovered],
        seed: &[Choice],
    ) -> Result<Option<(u64, Row)>, Stopped> {
        self.cells.fill(None);
        self.chosen.clear();
        self.gain = 0;
        for (view, table) in self.views.iter_mut().zip(tables) {
            view.placed.clear();
            view.open.fill(!0);
            table.initial_gains(&mut view.gains);
        }
        if !self.oracle.propagator_mut().assume_only(seed) {
            return Ok(None);
        }
        seed.iter().for_each(|&choice| self.place(tables, choice));
        self.place_implied(tables, 0);

        // A parameter that gains nothing yet waits: it may once others have their values.
        let mut order = self.param_order(tables);
        order.retain(|&param| !self.choose(tables, param, 1));
        order.retain(|&param| !self.choose(tables, param, 0));

        let row = match self.cells.iter().copied().collect::<Option<Row>>() {
            Some(row) if self.oracle.number_check().allows(&row)? => Some(row),
            _ => self.oracle.complete(seed, &self.chosen)?,
        };
        Ok(row.map(|row| (self.gain, row)))
    }

    /// Parameters with much left to cover come first, give or take some chance.
    fn param_order(&mut self, tables: &[Uncovered]) -> Vec<ParamId> {
        let layout = self.problem.layout();
        let open = layout.params().filter(|param| self.cells[param.index()].is_none());
        let mut keyed: Vec<(Reverse<u64>, ParamId)> = open
            .map(|param| {
                let remaining: u64 =
                    layout.choices(param).map(|c| remaining(self.problem, tables, c)).sum();
                (Reverse(remaining * (256 + self.random.below(256) as u64)), param)
            })
            .collect();
        keyed.sort_unstable();
        keyed.into_iter().map(|(_, param)| param).collect()
    }

    /// Gives the parameter its best possible value, if that gains at least `least`.
    fn choose(&mut self, tables: &[Uncovered], param: ParamId, least: u32) -> bool {
        if self.cells[param.index()].is_some() {
            return true;
        }
        let mut refuted: Vec<Choice> = Vec::new();
        loop {
            let range = self.problem.layout().range(param);
            let first = range.start + self.random.below(range.len());
            let values = (first..range.end).chain(range.start..first).map(Choice::new);
            let values = values
                .filter(|&c| self.oracle.propagator().is_possible(c) && !refuted.contains(&c));
            let scored = values.map(|choice| {
                ((self.gain_of(choice), remaining(self.problem, tables, choice)), choice)
            });
            let best =
                scored.max_by_key(|&(score, _)| score).filter(|((gain, _), _)| *gain >= least);
            let Some((_, choice)) = best else { return false };

            let depth = self.oracle.propagator().depth();
            if !self.problem.encoding.is_constrained(choice)
                || self.oracle.propagator_mut().assume(choice)
            {
                self.place(tables, choice);
                self.chosen.push(choice);
                self.place_implied(tables, depth);
                return true;
            }
            refuted.push(choice);
        }
    }

    fn gain_of(&self, choice: Choice) -> u32 {
        self.problem
            .places(choice)
            .iter()
            .map(|&(layer, slot)| self.views[layer.index()].gains[slot as usize])
            .sum()
    }

    fn place_implied(&mut self, tables: &[Uncovered], depth: usize) {
        let implied: smallvec::SmallVec<[Choice; 16]> =
            self.oracle.propagator().taken_since(depth).collect();
        implied.into_iter().for_each(|choice| self.place(tables, choice));
    }

    fn place(&mut self, tables: &[Uncovered], choice: Choice) {
        if self.cells[self.problem.layout().param(choice).index()].replace(choice).is_some() {
            return;
        }
        for &(layer, slot) in self.problem.places(choice) {
            let index = layer.index();
            let (View { placed, open, gains }, table) = (&mut self.views[index], &tables[index]);
            self.gain += u64::from(gains[slot as usize]);
            table
                .layer
                .column_slots(table.layer.column(slot))
                .for_each(|sibling| bits::remove(open, sibling as usize));
            table.add_gains(placed, slot, open, gains);
            // Pairs need no partners, and keeping thousands in order would cost more than the rest.
            if table.layer.strength > 2 {
                placed.insert(placed.partition_point(|&other| other < slot), slot);
            }
        }
    }
}

fn remaining(problem: &Problem, tables: &[Uncovered], choice: Choice) -> u64 {
    problem
        .places(choice)
        .iter()
        .map(|&(layer, slot)| tables[layer.index()].remaining[slot as usize])
        .sum()
}
