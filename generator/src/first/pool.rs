//! Completing any suite from a pool of its [gaps](super::gaps). Memory does not grow with the number
//! of tuples, so this serves where the covering loop's table would not fit.
//!
//! A test starts from the oldest tuple in the pool, and takes each further one that propagation
//! allows.

use rustc_hash::FxHashSet;
use tcsat_encoder::{Choice, Row, bits};
use tcsat_solver::{Oracle, Propagator, Stopped};

use super::gaps::Gaps;
use crate::problem::{Choices, Layer, Problem};
use crate::random::Random;
use crate::sample::wishes;
use crate::settings::pool::POOL_PER_COLUMN;
use crate::{Options, Progress};

/// `rows` are valid, and begin with the frozen tests.
pub fn complete(
    problem: &Problem,
    mut rows: Vec<Row>,
    oracle: &mut Oracle,
    options: &Options,
    random: &mut Random,
) -> Result<Vec<Row>, Stopped> {
    // Goals come first, as they are hardest to fit in late.
    let mut layers: Vec<&Layer> = problem.layers.iter().collect();
    layers.sort_by_key(|layer| layer.tuple_count() > 1);
    for layer in layers {
        let mut gaps = Gaps::new(problem, layer, oracle)?;
        rows.iter().for_each(|row| gaps.add_test(row));
        let mut pool = Pool { problem, strength: layer.strength, values: Vec::new(), first: 0 };
        loop {
            gaps.find(&mut pool.values, POOL_PER_COLUMN * layer.column_count(), oracle)?;
            if pool.values.is_empty() {
                break;
            }
            if let Some(row) = pool.next_test(oracle, random)? {
                gaps.add_test(&row);
                rows.push(row);
                options.report(Progress::Covering {
                    tests: rows.len(),
                    done: gaps.share_seen().min(0.99),
                });
            }
        }
    }
    Ok(rows)
}

struct Pool<'p> {
    problem: &'p Problem,
    strength: usize,
    /// Tuple after tuple. Some may be infeasible.
    values: Vec<Choice>,
    /// Where the tuples start that are not yet known to be infeasible.
    first: usize,
}

impl Pool<'_> {
    /// Takes out the tuples that the test covers. `None` when all were infeasible.
    fn next_test(
        &mut self,
        oracle: &mut Oracle,
        random: &mut Random,
    ) -> Result<Option<Row>, Stopped> {
        let layout = self.problem.layout();
        while let Some(seed) = self.values.get(self.first..self.first + self.strength) {
            oracle.stop().check()?;
            if oracle.witness(seed)?.is_some() {
                break;
            }
            learn_refuted_pair(seed, oracle.propagator_mut());
            self.first += self.strength;
        }
        self.values.drain(..std::mem::take(&mut self.first));
        let Some(seed) = self.values.get(..self.strength) else { return Ok(None) };

        let mut preferred = self.gather(oracle.propagator_mut());
        preferred.extend(wishes(layout, random));
        let Some(row) = oracle.complete(seed, &preferred)? else { return Ok(None) };
        let held =
            bits::from_members(layout.choice_count(), row.iter().map(|choice| choice.index()));
        let mut kept = 0;
        for start in (0..self.values.len()).step_by(self.strength) {
            let tuple = start..start + self.strength;
            if !self.values[tuple.clone()]
                .iter()
                .all(|choice| bits::contains(&held, choice.index()))
            {
                self.values.copy_within(tuple, kept);
                kept += self.strength;
            }
        }
        self.values.truncate(kept);
        Ok(Some(row))
    }

    /// The choices of as many tuples as propagation allows together.
    fn gather(&self, propagator: &mut Propagator) -> Vec<Choice> {
        propagator.keep(0);
        // A refusal is as dear as any propagation, so none is sought twice.
        let mut refused = bits::empty(self.problem.layout().choice_count());
        let mut refused_pairs = FxHashSet::default();
        for tuple in self.values.chunks_exact(self.strength) {
            let is_open = |&choice: &Choice| {
                propagator.is_possible(choice) && !bits::contains(&refused, choice.index())
            };
            if !tuple.iter().all(is_open) {
                continue;
            }
            let new: Choices =
                tuple.iter().copied().filter(|&choice| !propagator.is_taken(choice)).collect();
            if new.len() > 1 && refused_pairs.contains(&(new[0], new[1])) {
                continue;
            }
            let depth = propagator.depth();
            let Some(misfit) = new.iter().position(|&choice| !propagator.assume(choice)) else {
                continue;
            };
            propagator.keep(depth);
            if misfit == 0 || !propagator.assume(new[misfit]) {
                bits::insert(&mut refused, new[misfit].index());
            } else if misfit == 1 {
                refused_pairs.insert((new[0], new[1]));
            }
            propagator.keep(depth);
        }
        propagator.assumptions().collect()
    }
}

/// An infeasible tuple mostly owes that to two of its values. Once they have a clause of their own,
/// the many other tuples with them are refuted at a glance.
fn learn_refuted_pair(tuple: &[Choice], propagator: &mut Propagator) {
    for (position, &first) in tuple.iter().enumerate() {
        for &second in &tuple[position + 1..] {
            let is_plain = !propagator.assume_only(&[first]) || !propagator.is_possible(second);
            if !is_plain && !propagator.assume_only(&[first, second]) {
                propagator.forbid(&[first, second]);
            }
        }
    }
}
