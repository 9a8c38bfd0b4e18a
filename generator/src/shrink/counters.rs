//! A counter for each tuple. Quickest for few parameters and many tests, where a fold is long.

use tcsat_encoder::Row;
use tcsat_encoder::bits::{self, Matrix};
use tcsat_solver::{Stop, Stopped};

use super::tally::Rare;
use crate::problem::{Layer, Slot, Slots};
use crate::subsets::{Subsets, binomial};

const MOST_TUPLES: usize = 16 << 20;

#[derive(Clone, Copy)]
struct Counter {
    count: u16,
    /// The exclusive or of the tests that cover the tuple: with a count of 1, that test.
    tests: u16,
    weight: u16,
}

#[derive(Clone)]
pub struct Counters<'p> {
    layer: &'p Layer,
    counters: Vec<Counter>,
    /// By test: its values.
    tests: Matrix,
    others: Vec<Slot>,
    change_work: u64,
}

/// Rough nanoseconds for one counter, which depend on the cache that the table fits.
fn update_work(layer: &Layer) -> u64 {
    match layer.tuple_count() {
        ..200_000 => 2,
        200_000..3_000_000 => 3,
        _ => 5,
    }
}

impl<'p> Counters<'p> {
    /// `None` where the counters would not fit.
    pub fn change_work(layer: &Layer, tests: usize) -> Option<u64> {
        let fits = layer.tuple_count() <= MOST_TUPLES && tests <= u16::MAX.into();
        fits.then(|| {
            30 + binomial(layer.column_count() - 1, layer.strength - 1) * update_work(layer)
        })
    }

    pub fn start_work(layer: &Layer, tests: usize) -> u64 {
        let updates = binomial(layer.column_count(), layer.strength) * tests as u64;
        (updates + layer.tuple_count() as u64) * update_work(layer)
    }

    pub fn new(
        layer: &'p Layer,
        rows: &[Row],
        stop: &Stop,
        mut sole: impl FnMut(&[Slot], usize),
    ) -> Result<Self, Stopped> {
        let mut counters = vec![Counter { count: 0, tests: 0, weight: 1 }; layer.tuple_count()];
        let mut tests = Matrix::new(rows.len(), layer.slot_count());
        for (test, row) in rows.iter().enumerate() {
            stop.check()?;
            let slots: Vec<Slot> = layer.slots_of(row).collect();
            slots.iter().for_each(|&slot| bits::insert(&mut tests[test], slot as usize));
            let mut uppers = Subsets::new(layer.strength - 1, slots.len());
            while let Some(upper) = uppers.advance() {
                let run = &mut counters[layer.ranks.from(1, upper.iter().map(|&at| slots[at]))..];
                for &lowest in &slots[..upper.first().copied().unwrap_or(slots.len())] {
                    run[lowest as usize].count += 1;
                    run[lowest as usize].tests ^= test as u16;
                }
            }
        }
        let mut tuple = layer.first_tuple(layer.strength);
        for counter in &counters {
            if counter.count == 1 {
                sole(&tuple, counter.tests.into());
            }
            layer.next_tuple(&mut tuple, layer.column_count());
        }
        let change_work = Self::change_work(layer, rows.len()).unwrap_or(1);
        Ok(Self { layer, counters, tests, others: Vec::new(), change_work })
    }

    #[inline]
    pub fn change<const ENTERS: bool>(
        &mut self,
        test: usize,
        slot: Slot,
        mut report: impl FnMut(Rare),
    ) -> u64 {
        let Self { layer, counters, tests, others, .. } = self;
        bits::remove(&mut tests[test], slot as usize);
        others.clear();
        others.extend(bits::members(&tests[test]).map(|other| other as Slot));
        if ENTERS {
            bits::insert(&mut tests[test], slot as usize);
        }

        let mut tuple = Slots::from_elem(slot, layer.strength);
        let tuple = &mut tuple[..];
        let mut update = |rank: usize, tuple: &[Slot]| {
            let counter = &mut counters[rank];
            let (others, other) = if ENTERS {
                (counter.count, counter.tests)
            } else {
                (counter.count - 1, counter.tests ^ test as u16)
            };
            counter.count = others + u16::from(ENTERS);
            counter.tests ^= test as u16;
            if others <= 1 {
                let other = (others == 1).then_some(other.into());
                report(Rare { tuple, rank, weight: counter.weight.into(), other });
            }
        };
        if layer.strength == 1 {
            update(slot as usize, tuple);
            return self.change_work;
        }

        // The innermost loop runs over the lowest of the other values.
        let below = others.partition_point(|&other| other < slot);
        let seconds = layer.ranks.at(1);
        let mut uppers = Subsets::within(layer.strength - 2, 1, others.len());
        while let Some(upper) = uppers.advance() {
            tuple[2..].iter_mut().zip(upper).for_each(|(value, &at)| *value = others[at]);
            let end = upper.first().copied().unwrap_or(others.len());
            let (before, after) = others[..end].split_at(below.min(end));
            let base = layer.ranks.with(1, tuple[2..].iter().copied(), slot);
            for &lowest in before {
                tuple[1] = lowest;
                update(base + lowest as usize, tuple);
            }
            if !after.is_empty() {
                let base = slot as usize + layer.ranks.from(2, tuple[2..].iter().copied());
                for &second in after {
                    tuple[1] = second;
                    update(base + seconds[second as usize], tuple);
                }
            }
        }
        self.change_work
    }

    pub fn set_weight(&mut self, rank: usize, weight: u16) {
        self.counters[rank].weight = weight;
    }

    #[cfg(test)]
    pub fn weight(&self, rank: usize) -> i32 {
        self.counters[rank].weight.into()
    }
}
