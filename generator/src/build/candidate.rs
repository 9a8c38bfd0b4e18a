//! Building one candidate test for the covering loop, in the manner of AETG (Cohen et al.).
//!
//! A candidate starts from an uncovered tuple and gives each other parameter the value that
//! completes the most uncovered tuples. Propagation keeps it valid on the way, and the solver
//! completes it where propagation runs into a dead end.

use std::cmp::Reverse;

use tcsat_encoder::{Choice, Row, bits};
use tcsat_model::ParamId;
use tcsat_solver::{Oracle, Stopped};
use tcsat_verify::random::Random;

use super::uncovered::Uncovered;
use crate::problem::{Problem, Slot};

/// A candidate's view of one layer.
struct View {
    /// The values that the candidate has so far, in ascending order.
    placed: Vec<Slot>,
    /// The values of the columns that have none yet.
    open: Vec<u64>,
    /// The number of uncovered tuples that each value would complete.
    gains: Vec<u32>,
}

pub struct Builder<'p> {
    problem: &'p Problem,
    oracle: Oracle,
    pub random: Random,
    views: Vec<View>,
    cells: Vec<Option<Choice>>,
    /// The choices that were not implied, in the order in which they were made.
    chosen: Vec<Choice>,
    gain: u64,
}

impl<'p> Builder<'p> {
    pub fn new(problem: &'p Problem, oracle: Oracle, random: Random) -> Self {
        let views = problem.layers.iter().map(|layer| View {
            placed: Vec::new(),
            open: bits::empty(layer.slot_count()),
            gains: vec![0; layer.slot_count()],
        });
        let cells = vec![None; problem.layout().param_count()];
        Self { problem, oracle, random, views: views.collect(), cells, chosen: Vec::new(), gain: 0 }
    }

    /// Builds a valid test that holds `seed`, and counts the tuples that it gains.
    pub fn build(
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
        for &choice in seed {
            self.place(tables, choice);
        }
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

    /// Orders the open parameters. Those with much left to cover come first, give or take some
    /// chance.
    fn param_order(&mut self, tables: &[Uncovered]) -> Vec<ParamId> {
        let layout = self.problem.layout();
        let open = layout.params().filter(|param| self.cells[param.index()].is_none());
        let mut keyed: Vec<(Reverse<u64>, ParamId)> = open
            .map(|param| {
                let remaining: u64 = layout
                    .choices(param)
                    .map(|choice| remaining(self.problem, tables, choice))
                    .sum();
                (Reverse(remaining * (256 + self.random.below(256) as u64)), param)
            })
            .collect();
        keyed.sort_unstable();
        keyed.into_iter().map(|(_, param)| param).collect()
    }

    /// Gives the parameter its best possible value, if that gains at least `least`. It returns
    /// whether the parameter now has a value.
    fn choose(&mut self, tables: &[Uncovered], param: ParamId, least: u32) -> bool {
        if self.cells[param.index()].is_some() {
            return true;
        }
        let mut refuted: Vec<Choice> = Vec::new();
        loop {
            let range = self.problem.layout().range(param);
            let first = range.start + self.random.below(range.len());
            let values = (first..range.end).chain(range.start..first).map(Choice::new);
            let values = values.filter(|&choice| {
                self.oracle.propagator().is_possible(choice) && !refuted.contains(&choice)
            });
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
        for choice in implied {
            self.place(tables, choice);
        }
    }

    fn place(&mut self, tables: &[Uncovered], choice: Choice) {
        if self.cells[self.problem.layout().param(choice).index()].replace(choice).is_some() {
            return;
        }
        for &(layer, slot) in self.problem.places(choice) {
            let index = layer.index();
            let View { placed, open, gains } = &mut self.views[index];
            let table = &tables[index];
            self.gain += u64::from(gains[slot as usize]);
            for sibling in table.layer.column_slots(table.layer.column(slot)) {
                bits::remove(open, sibling as usize);
            }
            table.add_gains(placed, slot, open, gains);
            // Pairs need no partners, and keeping thousands in order would cost more than the rest.
            if table.layer.strength > 2 {
                placed.insert(placed.partition_point(|&other| other < slot), slot);
            }
        }
    }
}

/// Counts the uncovered tuples that hold the choice.
fn remaining(problem: &Problem, tables: &[Uncovered], choice: Choice) -> u64 {
    problem
        .places(choice)
        .iter()
        .map(|&(layer, slot)| tables[layer.index()].remaining[slot as usize])
        .sum()
}
