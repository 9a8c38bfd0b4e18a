//! The covering loop: build candidate tests in parallel, and add the one that covers most.

use std::cmp::Reverse;

use rayon::prelude::*;
use tcsat_encoder::{Choice, Row, bits};
use tcsat_solver::{Oracle, Stopped};
use tcsat_verify::random::Random;
use tcsat_verify::subsets::binomial;

use super::candidate::Builder;
use super::uncovered::Uncovered;
use crate::problem::{Choices, Problem};
use crate::run::{Progress, Run};

/// Estimates the work of building this many tests.
pub fn work(problem: &Problem, tests: usize) -> u64 {
    let reads = problem.layers.iter().map(|layer| {
        let prefixes = binomial(layer.column_count(), layer.strength - 1);
        prefixes.saturating_mul(8 + 2 * bits::words_for(layer.slot_count()) as u64)
    });
    let choosing =
        15 * problem.layout().choice_count() + problem.encoding.lean_cnf().literal_count() / 2;
    reads
        .fold(choosing as u64, u64::saturating_add)
        .saturating_mul((problem.thresholds.greedy.candidates * tests) as u64)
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
    remaining_at_start: f64,
}

impl<'p> Covering<'p> {
    /// Starts with no tests, not even the frozen ones. The oracle decides which tests are valid.
    pub fn empty(
        problem: &'p Problem,
        oracle: &mut Oracle,
        random: &mut Random,
    ) -> Result<Self, Stopped> {
        let tables = problem.layers.iter().map(|layer| Uncovered::new(problem, layer, oracle));
        let tables = tables.collect::<Result<_, _>>()?;
        let mut covering = Self {
            problem,
            tables,
            rows: Vec::new(),
            builders: Vec::new(),
            remaining_at_start: 0.0,
        };
        covering.build_with(oracle, random);
        covering.remaining_at_start = covering.remaining();
        Ok(covering)
    }

    /// Starts with the frozen tests, and fills their open cells so as to cover most.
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
            for table in &mut covering.tables {
                table.cover(&rows[index]);
            }
        }
        covering.rows = rows;
        Ok(covering)
    }

    /// From now on, candidates are kept valid by copies of this oracle.
    pub fn build_with(&mut self, oracle: &Oracle, random: &mut Random) {
        let thresholds = &self.problem.thresholds.greedy;
        let is_large = work(self.problem, 1) > thresholds.most_work_for_all;
        let count = thresholds.candidates.div_ceil(if is_large { 4 } else { 1 });
        let builder = |_| Builder::new(self.problem, oracle.fork(), random.fork());
        self.builders = (0..count).map(builder).collect();
    }

    fn remaining(&self) -> f64 {
        self.tables.iter().flat_map(|table| &table.remaining).sum::<u64>() as f64
    }

    /// Builds the candidates around `seed`, and returns the best. It returns `None` if no test
    /// holds `seed`.
    fn best_row(&mut self, seed: &[Choice]) -> Result<Option<Row>, Stopped> {
        let is_parallel =
            work(self.problem, 1) >= self.problem.thresholds.greedy.least_parallel_work;
        let batch = if is_parallel { 1 } else { self.builders.len() };
        let builders = self.builders.par_iter_mut().with_min_len(batch);
        let candidates = builders.map(|builder| builder.build(&self.tables, seed));
        let candidates: Vec<Option<(u64, Row)>> = candidates.collect::<Result<_, _>>()?;
        let best = candidates.into_iter().flatten().min_by_key(|(gain, _)| Reverse(*gain));
        Ok(best.map(|(_, row)| row))
    }

    /// Finds an uncovered tuple, which may be infeasible, and the position of its table. Goals come
    /// first, as they are hardest to fit in late.
    fn first_uncovered(&mut self) -> Option<(usize, Choices)> {
        let (goals, others): (Vec<_>, Vec<_>) = self
            .tables
            .iter_mut()
            .enumerate()
            .partition(|(_, table)| table.layer.tuple_count() == 1);
        goals.into_iter().chain(others).find_map(|(index, table)| Some((index, table.first()?)))
    }

    /// Finds an uncovered tuple that is feasible.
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
        for table in &mut self.tables {
            table.cover(&row);
        }
        self.rows.push(row);
        if run.observer.is_some() {
            let done = 1.0 - self.remaining() / self.remaining_at_start;
            run.report(Progress::Covering { tests: self.rows.len(), done });
        }
    }

    /// Adds a test for each seed that some test holds.
    pub fn add_from_seeds(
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
                    for table in &mut self.tables {
                        table.cover_part(seed);
                    }
                    open.push(seed);
                }
            }
        }
        // Very many tests leave room for all else, so each seed gets one candidate.
        if work(self.problem, open.len()) > self.problem.thresholds.greedy.most_work_for_rivals {
            // Once each value has been in a few tests, most are done with and cost nothing.
            self.builders[0].random.shuffle(&mut open);
            for seeds in open.chunks(self.builders.len()) {
                run.context.stop.check()?;
                let builders = self.builders.par_iter_mut().zip(seeds);
                let built = builders.map(|(builder, seed)| builder.build(&self.tables, seed));
                let built: Vec<_> = built.collect::<Result<_, _>>()?;
                for (_, row) in built.into_iter().flatten() {
                    self.add(row, run);
                }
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

    /// Adds tests until no feasible tuple is uncovered.
    pub fn finish(&mut self, oracle: &mut Oracle, run: &Run) -> Result<(), Stopped> {
        // Proving a seed feasible would keep the other threads waiting, and the candidates prove it
        // anyway. But a vain round costs more, so after an infeasible seed the next few are proved.
        let mut seeds_to_prove = 0usize;
        while let Some((table, seed)) = self.first_uncovered() {
            run.context.stop.check()?;
            let is_plausible = oracle.propagator_mut().assume_only(&seed);
            let is_tried =
                is_plausible && (seeds_to_prove == 0 || oracle.witness(&seed)?.is_some());
            let best = if is_tried { self.best_row(&seed)? } else { None };
            if let Some(row) = best {
                self.add(row, run);
                seeds_to_prove = seeds_to_prove.saturating_sub(1);
                continue;
            }
            self.tables[table].drop_first();
            if is_plausible {
                seeds_to_prove = 2 * self.problem.thresholds.greedy.candidates;
            }
        }
        Ok(())
    }
}
