//! A counter for each tuple. Quickest for few parameters and many tests, where a fold is long.

use tcsat_encoder::Row;
use tcsat_encoder::bits::{self, Matrix};
use tcsat_solver::{Stop, Stopped};

use super::Rare;
use crate::problem::{Layer, Slot, Slots};
use crate::settings::counters::MOST_TUPLES;
use crate::subsets::{Subsets, binomial};

#[derive(Clone, Copy, Default)]
struct Counter {
    count: u16,
    /// The exclusive or of the tests that cover the tuple: with a count of 1, that test.
    tests: u16,
    weight: u16,
}

/// A tuple that is about to be reported, with its counter as it is without the changed test.
#[derive(Clone, Copy, Default)]
struct Found {
    rank: u32,
    /// Where its higher values start in [`Counters::uppers`].
    upper: u32,
    lowest: Slot,
    counter: Counter,
}

#[derive(Clone)]
pub struct Counters<'p> {
    layer: &'p Layer,
    counters: Vec<Counter>,
    /// By test: its values.
    tests: Matrix,
    others: Vec<Slot>,
    uppers: Vec<Slot>,
    found: Vec<Found>,
    change_work: u64,
}

/// Rough nanoseconds for one counter, which depend on the cache that the table fits.
fn update_work(layer: &Layer) -> u64 {
    match layer.tuple_count() {
        ..100_000 => 2,
        100_000..1_000_000 => 4,
        1_000_000..3_000_000 => 6,
        _ => 10,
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

    pub fn bytes(&self) -> usize {
        size_of_val(&self.counters[..])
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
        let found = vec![
            Found::default();
            binomial(layer.column_count() - 1, layer.strength - 1) as usize + 1
        ];
        Ok(Self {
            layer,
            counters,
            tests,
            others: Vec::new(),
            uppers: Vec::new(),
            found,
            change_work,
        })
    }

    #[inline]
    pub fn change<const ENTERS: bool>(
        &mut self,
        test: usize,
        slot: Slot,
        mut report: impl FnMut(Rare),
    ) -> u64 {
        bits::remove(&mut self.tests[test], slot as usize);
        self.others.clear();
        for (index, &word) in self.tests[test].iter().enumerate() {
            self.others.extend(bits::in_word(index, word).map(|other| other as Slot));
        }
        if ENTERS {
            bits::insert(&mut self.tests[test], slot as usize);
        }

        let found = self.update::<ENTERS>(test as u16, slot);
        let mut tuple = Slots::from_elem(slot, self.layer.strength);
        let tuple = &mut tuple[..];
        for &Found { rank, upper, lowest, counter } in &self.found[..found] {
            if let [_, second, higher @ ..] = tuple {
                *second = lowest;
                higher
                    .iter_mut()
                    .zip(&self.uppers[upper as usize..])
                    .for_each(|(to, from)| *to = *from);
            }
            let other = (counter.count == 1).then_some(counter.tests.into());
            report(Rare { tuple, rank: rank as usize, weight: counter.weight.into(), other });
        }
        self.change_work
    }

    /// Updates the counters and notes the rare tuples, whose number it returns. Nothing branches on
    /// a counter, so that many cache misses are in flight at once.
    fn update<const ENTERS: bool>(&mut self, test: u16, slot: Slot) -> usize {
        let Self { layer, counters, others, uppers, found, .. } = self;
        let (counters, found) = (&mut counters[..], &mut found[..]);
        let mut found_count = 0;
        let mut update = |rank: usize, upper: usize, lowest: Slot| {
            let before = counters[rank];
            let count = if ENTERS { before.count + 1 } else { before.count - 1 };
            let after = Counter { count, tests: before.tests ^ test, ..before };
            counters[rank] = after;
            let counter = if ENTERS { before } else { after };
            found[found_count] = Found { rank: rank as u32, upper: upper as u32, lowest, counter };
            found_count += usize::from(counter.count <= 1);
        };
        if layer.strength == 1 {
            update(slot as usize, 0, slot);
            return found_count;
        }

        // The innermost loop runs over the lowest of the other values.
        uppers.clear();
        let below = others.partition_point(|&other| other < slot);
        let seconds = layer.ranks.at(1);
        let mut subsets = Subsets::within(layer.strength - 2, 1, others.len());
        while let Some(subset) = subsets.advance() {
            let upper = uppers.len();
            uppers.extend(subset.iter().map(|&at| others[at]));
            let end = subset.first().copied().unwrap_or(others.len());
            let (before, after) = others[..end].split_at(below.min(end));
            let base = layer.ranks.with(1, uppers[upper..].iter().copied(), slot);
            for &lowest in before {
                update(base + lowest as usize, upper, lowest);
            }
            if !after.is_empty() {
                let base = slot as usize + layer.ranks.from(2, uppers[upper..].iter().copied());
                for &lowest in after {
                    update(base + seconds[lowest as usize], upper, lowest);
                }
            }
        }
        found_count
    }

    pub fn set_weight(&mut self, rank: usize, weight: u16) {
        self.counters[rank].weight = weight;
    }

    #[cfg(test)]
    pub fn weight(&self, rank: usize) -> i32 {
        self.counters[rank].weight.into()
    }
}
