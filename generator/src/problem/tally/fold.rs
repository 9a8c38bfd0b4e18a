//! Coverage without a tuple table.
//!
//! The suite is kept twice: each test as a set of values, each value as a set of tests. For a
//! prefix one value short of a tuple, the tests that hold it are folded with
//! `twice |= once & test; once |= test`. A value missing from `once` makes an uncovered tuple, and
//! one missing only from `twice` makes a tuple that a single test covers.

use multiversion::multiversion;
use rustc_hash::FxHashMap;
use tcsat_encoder::Row;
use tcsat_encoder::bits::{self, Matrix};
use tcsat_solver::{Stop, Stopped};
use tcsat_verify::subsets::{Subsets, binomial};

use super::Rare;
use crate::problem::{Layer, Slot, Slots};

/// A block of values fits one AVX2 register.
type Block = [u64; 4];
const BLOCK_BITS: usize = 256;

#[derive(Clone)]
struct Suite {
    /// The values of each test. The first blocks of all tests come first, then the second blocks,
    /// and so on.
    blocks: Vec<Block>,
    test_count: usize,
    /// The set of tests that hold each value.
    holders: Matrix,
}

#[derive(Clone)]
pub struct Fold<'p> {
    layer: &'p Layer,
    suite: Suite,
    /// The weights that are above 1, by the rank of their tuple.
    raised_weights: FxHashMap<usize, u16>,
    /// These two are room for [`rare_tuples`] to work in, so that it allocates nothing.
    others: Vec<Slot>,
    shared: Vec<u64>,
}

impl Suite {
    #[inline(always)]
    fn block(&self, block: usize) -> &[Block] {
        &self.blocks[block * self.test_count..][..self.test_count]
    }

    fn set(&mut self, test: usize, slot: usize, is_held: bool) {
        let block = &mut self.blocks[slot / BLOCK_BITS * self.test_count + test];
        let change = if is_held { bits::insert } else { bits::remove };
        change(block, slot % BLOCK_BITS);
        change(&mut self.holders[slot], test);
    }

    /// Folds the tests that are in both sets, and calls `found` with each `wanted` value of the
    /// block that at most one of them holds. Returns the number of tests folded.
    #[inline(always)]
    fn rare_values(
        &self,
        sets: [&[u64]; 2],
        block: usize,
        wanted: &Block,
        mut found: impl FnMut(Slot, Option<usize>),
    ) -> u64 {
        let tests = self.block(block);
        let mut once = [0; 4];
        let mut not_twice = *wanted;
        let mut folded = 0;
        for (index, (first, second)) in sets[0].iter().zip(sets[1]).enumerate() {
            for test in bits::in_word(index, first & second) {
                let held = &tests[test];
                for lane in 0..4 {
                    not_twice[lane] &= !(once[lane] & held[lane]);
                    once[lane] |= held[lane];
                }
                folded += 1;
            }
            if not_twice == [0; 4] {
                return folded;
            }
        }
        for lane in 0..4 {
            for slot in bits::in_word(block * 4 + lane, not_twice[lane]) {
                let is_held = once[lane] >> (slot % 64) & 1 == 1;
                let holder = if is_held { self.first_holder(sets, slot) } else { None };
                found(slot as Slot, holder);
            }
        }
        folded
    }

    /// Finds the first test that is in both sets and holds the value.
    #[inline(always)]
    fn first_holder(&self, sets: [&[u64]; 2], slot: usize) -> Option<usize> {
        let words = sets[0].iter().zip(sets[1]).zip(&self.holders[slot]);
        let common = words.map(|((first, second), holders)| first & second & holders);
        common.enumerate().flat_map(|(index, word)| bits::in_word(index, word)).next()
    }

    /// Fills `tests` with those that hold all the values.
    #[inline(always)]
    fn common_holders(&self, values: &[Slot], tests: &mut [u64]) {
        tests.fill(!0);
        for &slot in values {
            bits::intersect(tests, &self.holders[slot as usize]);
        }
    }
}

/// Returns the values of a block that lie below `end`.
#[inline(always)]
fn below(block: usize, end: usize) -> Block {
    std::array::from_fn(|lane| {
        let count = end.saturating_sub(block * BLOCK_BITS + lane * 64);
        if count >= 64 { !0 } else { (1 << count) - 1 }
    })
}

/// Estimates the work of folding the tests of one prefix.
fn prefix_work(layer: &Layer, tests: usize) -> u64 {
    let prefixes = layer.prefix_count() as u64;
    let holding =
        tests as u64 * binomial(layer.column_count(), layer.strength - 1) / prefixes.max(1);
    let all_blocks = layer.slot_count().div_ceil(BLOCK_BITS) as u64;
    // Past pairs, only the values below the prefix are folded, which are half on average.
    let blocks = if layer.strength > 2 { all_blocks.div_ceil(2) } else { all_blocks };
    blocks * (15 + 4 * bits::words_for(tests) as u64 + holding)
}

impl<'p> Fold<'p> {
    pub fn change_work(layer: &Layer, tests: usize) -> u64 {
        let prefixes = binomial(layer.column_count() - 1, layer.strength.saturating_sub(2));
        prefixes.saturating_mul(prefix_work(layer, tests))
    }

    pub fn start_work(layer: &Layer, tests: usize) -> u64 {
        let prefixes = layer.prefix_count() as u64;
        prefixes.saturating_mul(prefix_work(layer, tests))
    }

    pub fn new(
        layer: &'p Layer,
        rows: &[Row],
        stop: &Stop,
        mut sole: impl FnMut(&[Slot], usize),
    ) -> Result<Self, Stopped> {
        let mut suite = Suite {
            blocks: vec![[0; 4]; layer.slot_count().div_ceil(BLOCK_BITS) * rows.len()],
            test_count: rows.len(),
            holders: Matrix::new(layer.slot_count(), rows.len()),
        };
        for (test, row) in rows.iter().enumerate() {
            for slot in layer.slots_of(row) {
                suite.set(test, slot as usize, true);
            }
        }
        sweep(layer, &suite, stop, &mut sole)?;
        let shared = vec![0; suite.holders.width()];
        Ok(Self { layer, suite, raised_weights: FxHashMap::default(), others: Vec::new(), shared })
    }

    #[inline]
    pub fn change<const ENTERS: bool>(
        &mut self,
        test: usize,
        slot: Slot,
        mut report: impl FnMut(Rare),
    ) -> u64 {
        self.suite.set(test, slot as usize, false);
        let work = rare_tuples(self, test, slot, &mut report);
        self.suite.set(test, slot as usize, ENTERS);
        work
    }

    pub fn set_weight(&mut self, rank: usize, weight: u16) {
        self.raised_weights.insert(rank, weight);
    }

    #[inline]
    pub fn weight(&self, rank: usize) -> i32 {
        self.raised_weights.get(&rank).map_or(1, |&weight| weight.into())
    }
}

/// Calls `sole` with every tuple that one test alone covers. This is far quicker than adding the
/// tests one at a time.
#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
fn sweep<F: FnMut(&[Slot], usize)>(
    layer: &Layer,
    suite: &Suite,
    stop: &Stop,
    sole: &mut F,
) -> Result<(), Stopped> {
    let everyone = bits::from_members(suite.holders.width() * 64, 0..suite.test_count);
    let mut tests = everyone.clone();
    let mut tuple = layer.first_tuple(layer.strength);
    for prefix in 0u64.. {
        if prefix.is_multiple_of(1024) {
            stop.check()?;
        }
        suite.common_holders(&tuple[1..], &mut tests);
        let end = layer.slots_before(&tuple[1..]);
        for block in 0..end.div_ceil(BLOCK_BITS) {
            suite.rare_values([&tests, &everyone], block, &below(block, end), |lowest, holder| {
                if let Some(holder) = holder {
                    tuple[0] = lowest;
                    sole(&tuple, holder);
                }
            });
        }
        tuple[0] = end as Slot - 1;
        if !layer.next_tuple(&mut tuple, layer.column_count()) {
            break;
        }
    }
    Ok(())
}

/// Reports the tuples of `slot` and the test's other values that at most one test covers, and
/// returns the work done. The test itself does not hold `slot` meanwhile.
#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
fn rare_tuples<F: FnMut(Rare)>(fold: &mut Fold, test: usize, slot: Slot, report: &mut F) -> u64 {
    let mut others = std::mem::take(&mut fold.others);
    let mut shared = std::mem::take(&mut fold.shared);
    let Fold { layer, suite, .. } = &*fold;
    let block_count = layer.slot_count().div_ceil(BLOCK_BITS);
    // The tuple is `slot`, then the other values in ascending order.
    let mut tuple = Slots::from_elem(slot, layer.strength);
    let tuple = &mut tuple[..];
    let mut emit = |tuple: &[Slot], other| {
        let rank = layer.ranks.with(0, tuple[1..].iter().copied(), slot);
        report(Rare { tuple, rank, weight: fold.weight(rank), other });
    };
    let slot_holders = &suite.holders[slot as usize];
    let mut folds = 0;
    let mut folded = 0;

    if layer.strength == 1 {
        if bits::count(slot_holders) <= 1 {
            emit(tuple, bits::members(slot_holders).next());
        }
    } else if layer.strength == 2 {
        for block in 0..block_count {
            folds += 1;
            let held = &suite.block(block)[test];
            folded += suite.rare_values([slot_holders; 2], block, held, |lowest, other| {
                emit(&[slot, lowest], other);
            });
        }
    } else {
        others.clear();
        for block in 0..block_count {
            let held = bits::members(&suite.block(block)[test]);
            others.extend(held.map(|bit| (block * BLOCK_BITS + bit) as Slot));
        }
        // The values above the lowest two are chosen first, then the second. The fold finds the lowest.
        let mut uppers = Subsets::within(layer.strength - 3, 2, others.len());
        while let Some(upper) = uppers.advance() {
            for (value, &position) in tuple[3..].iter_mut().zip(upper) {
                *value = others[position];
            }
            suite.common_holders(&tuple[3..], &mut shared);
            bits::intersect(&mut shared, slot_holders);
            for &second in others[..upper.first().copied().unwrap_or(others.len())].iter().skip(1) {
                tuple[2] = second;
                let sets = [&shared[..], &suite.holders[second as usize]];
                for block in 0..(second as usize).div_ceil(BLOCK_BITS) {
                    let held = &suite.block(block)[test];
                    let lower = below(block, second as usize);
                    let wanted = std::array::from_fn(|lane| held[lane] & lower[lane]);
                    folds += 1;
                    folded += suite.rare_values(sets, block, &wanted, |lowest, other| {
                        tuple[1] = lowest;
                        emit(tuple, other);
                    });
                }
            }
        }
    }
    let work = 30 + folds * (8 + 2 * shared.len() as u64) + folded;
    fold.others = others;
    fold.shared = shared;
    work
}
