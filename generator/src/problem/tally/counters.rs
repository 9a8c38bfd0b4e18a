//! A counter for each tuple. This is quickest for few parameters and many tests, where a fold is
//! long.

use tcsat_encoder::Row;
use tcsat_encoder::bits::{self, Matrix};
use tcsat_solver::{Stop, Stopped};
use tcsat_verify::subsets::{Subsets, binomial};

use super::Rare;
use crate::problem::{Layer, Slot, Slots};

/// From its highest bits down, a counter holds the number of tests that cover a tuple, the tuple's
/// weight, and the exclusive or of those tests. With a count of 1, that is the test.
#[derive(Clone, Copy, Default)]
struct Counter(u64);

impl Counter {
    const TEST_BITS: u32 = 24;
    const MOST_TESTS: usize = (1 << Self::TEST_BITS) - 1;
    const ONE_TEST: u64 = 1 << (Self::TEST_BITS + u16::BITS);

    #[inline(always)]
    fn changed<const ENTERS: bool>(self, test: usize) -> Self {
        let counted = if ENTERS { self.0 + Self::ONE_TEST } else { self.0 - Self::ONE_TEST };
        Self(counted ^ test as u64)
    }

    #[inline(always)]
    fn is_rare(self) -> bool {
        self.0 < 2 * Self::ONE_TEST
    }

    #[inline(always)]
    fn sole_test(self) -> Option<usize> {
        (self.0 / Self::ONE_TEST == 1).then_some(self.0 as usize & Self::MOST_TESTS)
    }

    #[inline(always)]
    fn weight(self) -> u16 {
        (self.0 >> Self::TEST_BITS) as u16
    }

    fn with_weight(self, weight: u16) -> Self {
        Self(self.0 ^ u64::from(self.weight() ^ weight) << Self::TEST_BITS)
    }
}

/// A tuple that is about to be reported, with its counter as it is without the changed test.
#[derive(Clone, Copy, Default)]
struct Found {
    rank: u32,
    /// Its higher values start at this position of [`Counters::uppers`].
    upper: u32,
    lowest: Slot,
    counter: Counter,
}

#[derive(Clone)]
pub struct Counters<'p> {
    layer: &'p Layer,
    counters: Vec<Counter>,
    /// The set of values of each test.
    tests: Matrix,
    /// During a change: the test's other values.
    others: Vec<Slot>,
    /// During a change: the higher values of each run of tuples that differ only in the lowest.
    uppers: Vec<Slot>,
    found: Vec<Found>,
    change_work: u64,
}

/// Estimates the work for one counter, which depends on the cache that the table fits.
fn update_work(layer: &Layer) -> u64 {
    match layer.tuple_count() {
        ..100_000 => 2,
        100_000..1_000_000 => 4,
        1_000_000..3_000_000 => 6,
        _ => 10,
    }
}

impl<'p> Counters<'p> {
    /// A counter has room to name one of this many tests.
    pub const MOST_TESTS: usize = Counter::MOST_TESTS;

    pub fn change_work(layer: &Layer) -> u64 {
        30 + binomial(layer.column_count() - 1, layer.strength - 1) * update_work(layer)
    }

    pub fn bytes(layer: &Layer) -> usize {
        layer.tuple_count() * size_of::<Counter>()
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
        let mut counters = vec![Counter::default().with_weight(1); layer.tuple_count()];
        let mut tests = Matrix::new(rows.len(), layer.slot_count());
        let slots: Vec<Vec<Slot>> = rows.iter().map(|row| layer.slots_of(row).collect()).collect();
        for (test, slots) in slots.iter().enumerate() {
            for &slot in slots {
                bits::insert(&mut tests[test], slot as usize);
            }
        }
        // Positions are mostly columns, so each pass over the tests stays in a small part of the table.
        let mut uppers = Subsets::within(layer.strength - 1, 1, layer.column_count());
        while let Some(upper) = uppers.advance() {
            stop.check()?;
            let is_long = |(_, slots): &(_, &Vec<Slot>)| {
                upper.last().is_none_or(|&highest| highest < slots.len())
            };
            for (test, slots) in slots.iter().enumerate().filter(is_long) {
                let base = layer.ranks.from(1, upper.iter().map(|&position| slots[position]));
                let run = &mut counters[base..];
                for &lowest in &slots[..upper.first().copied().unwrap_or(slots.len())] {
                    run[lowest as usize] = run[lowest as usize].changed::<true>(test);
                }
            }
        }
        let mut tuple = layer.first_tuple(layer.strength);
        for counter in &counters {
            if let Some(test) = counter.sole_test() {
                sole(&tuple, test);
            }
            layer.next_tuple(&mut tuple, layer.column_count());
        }
        let change_work = Self::change_work(layer);
        let tuples_per_cell = binomial(layer.column_count() - 1, layer.strength - 1) as usize;
        let found = vec![Found::default(); tuples_per_cell + 1];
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

        let found = self.update::<ENTERS>(test, slot);
        let mut tuple = Slots::from_elem(slot, self.layer.strength);
        let tuple = &mut tuple[..];
        for &Found { rank, upper, lowest, counter } in &self.found[..found] {
            if let [_, second, higher @ ..] = tuple {
                *second = lowest;
                for (to, from) in higher.iter_mut().zip(&self.uppers[upper as usize..]) {
                    *to = *from;
                }
            }
            let weight = counter.weight().into();
            let other = counter.sole_test();
            report(Rare { tuple, rank: rank as usize, weight, other });
        }
        self.change_work
    }

    /// Updates the counters and notes the rare tuples, whose number it returns. Nothing branches on
    /// a counter, so that many cache misses are in flight at once.
    fn update<const ENTERS: bool>(&mut self, test: usize, slot: Slot) -> usize {
        let Self { layer, counters, others, uppers, found, .. } = self;
        let counters = &mut counters[..];
        let found = &mut found[..];
        let mut found_count = 0;
        let mut update = |rank: usize, upper: usize, lowest: Slot| {
            let before = counters[rank];
            let after = before.changed::<ENTERS>(test);
            counters[rank] = after;
            let counter = if ENTERS { before } else { after };
            found[found_count] = Found { rank: rank as u32, upper: upper as u32, lowest, counter };
            found_count += usize::from(counter.is_rare());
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
            uppers.extend(subset.iter().map(|&position| others[position]));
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
        self.counters[rank] = self.counters[rank].with_weight(weight);
    }

    #[cfg(test)]
    pub fn weight(&self, rank: usize) -> i32 {
        self.counters[rank].weight().into()
    }
}
