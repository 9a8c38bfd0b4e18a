//! The covering loop's table: for each tuple one value short, the values that would complete an
//! uncovered one. Each tuple is in it once for each of its values, so that a value's gains can be
//! read a word at a time.

use std::ops::Range;

use multiversion::multiversion;
use rayon::prelude::*;
use tcsat_encoder::Choice;
use tcsat_encoder::bits::{self, Matrix};
use tcsat_solver::{Oracle, Stopped};
use tcsat_verify::subsets::{Subsets, binomial};

use crate::problem::{Choices, Layer, Problem, Slot, Slots};

/// A set of more words than this is cut into 64 parts, and followed by a word that says which parts
/// hold any member.
const LONGEST_PLAIN_SET: usize = 16;

/// Counts the words in the tables of all the problem's layers.
pub fn table_words(problem: &Problem) -> usize {
    let words =
        |layer: &Layer| layer.prefix_count().saturating_mul(bits::words_for(layer.slot_count()));
    problem.layers.iter().map(words).fold(0, usize::saturating_add)
}

pub struct Uncovered<'p> {
    pub layer: &'p Layer,
    table: Matrix,
    /// The number of uncovered tuples that hold each slot.
    pub remaining: Vec<u64>,
    /// No prefix before this one starts an uncovered tuple. It is `None` when all are covered.
    cursor: Option<Slots>,
    work_per_thread: u64,
}

impl<'p> Uncovered<'p> {
    /// Makes a table of every required tuple that propagation does not refute.
    pub fn new(problem: &Problem, layer: &'p Layer, oracle: &mut Oracle) -> Result<Self, Stopped> {
        let slot_count = layer.slot_count();
        let columns = layer.column_count();
        let width = bits::words_for(slot_count);
        let mut table = Matrix::new(layer.prefix_count(), 64 * stride(width));
        let mut remaining = vec![0; slot_count];
        let all = bits::from_members(slot_count, 0..slot_count);
        let is_constrained = |&slot: &Slot| problem.encoding.is_constrained(layer.choice(slot));
        let constrained: Vec<Slot> = (0..slot_count as Slot).filter(is_constrained).collect();

        // Counting what is absent is quicker than counting what is there.
        let mut prefixes = 0;
        let mut prefix = layer.first_tuple(layer.strength - 1);
        for rank in 0usize.. {
            if rank.is_multiple_of(256) {
                oracle.stop().check()?;
            }
            // The highest value is assumed first, because that one changes least often.
            let choices: Choices = prefix.iter().rev().map(|&slot| layer.choice(slot)).collect();
            if oracle.propagator_mut().assume_only(&choices) {
                prefixes += 1;
                let (set, filled_parts) = table[rank].split_at_mut(width);
                set.copy_from_slice(&all);
                filled_parts.fill(!0 >> (64 - width.div_ceil(part_words(width))));
                let same_columns =
                    prefix.iter().flat_map(|&slot| layer.column_slots(layer.column(slot)));
                let tied = if oracle.propagator().depth() > 0 { &constrained[..] } else { &[] };
                let refuted = tied
                    .iter()
                    .copied()
                    .filter(|&slot| !oracle.propagator().is_possible(layer.choice(slot)));
                let candidates =
                    0..if problem.ignores_some(layer) { slot_count as Slot } else { 0 };
                let ignored = candidates
                    .filter(|&slot| problem.ignores(layer, &[&prefix[..], &[slot]].concat()));
                for slot in same_columns.chain(refuted).chain(ignored).map(|slot| slot as usize) {
                    remaining[slot] += u64::from(bits::contains(set, slot));
                    bits::remove(set, slot);
                }
            }
            if !layer.next_tuple(&mut prefix, columns) {
                break;
            }
        }
        for absent in &mut remaining {
            *absent = prefixes - *absent;
        }
        Ok(Self {
            layer,
            table,
            remaining,
            cursor: Some(prefix),
            work_per_thread: problem.thresholds.greedy.least_parallel_work,
        })
    }

    /// Finds the first uncovered tuple, which lies in the widest columns. It may be infeasible.
    pub fn first(&mut self) -> Option<Choices> {
        let (prefix, last) = self.seek()?;
        Some(prefix.iter().rev().chain([&last]).map(|&slot| self.layer.choice(slot)).collect())
    }

    /// Drops the first uncovered tuple, once it has proved infeasible.
    pub fn drop_first(&mut self) {
        if let Some((prefix, last)) = self.seek() {
            bits::remove(&mut self.table[self.layer.ranks.of(prefix)], last as usize);
            self.remaining[last as usize] -= 1;
        }
    }

    fn seek(&mut self) -> Option<(Slots, Slot)> {
        let layer = self.layer;
        while let Some(prefix) = &mut self.cursor {
            let set = &self.table[layer.ranks.of(prefix.iter().copied())]
                [..bits::words_for(layer.slot_count())];
            let below = prefix.first().map_or(layer.slot_count(), |&slot| slot as usize);
            if let Some(last) = bits::members(set).next().filter(|&slot| slot < below) {
                return Some((prefix.clone(), last as Slot));
            }
            if !layer.next_tuple(prefix, layer.column_count()) {
                self.cursor = None;
            }
        }
        None
    }

    /// Strikes the tuples of a row from the table.
    pub fn cover(&mut self, row: &[Choice]) {
        self.cover_slots(self.layer.slots_of(row).collect());
    }

    /// Strikes the tuples of some choices of a test, which may come in any order.
    pub fn cover_part(&mut self, choices: &[Choice]) {
        let mut slots: Vec<Slot> =
            choices.iter().filter_map(|&choice| self.layer.slot(choice)).collect();
        slots.sort_unstable();
        self.cover_slots(slots);
    }

    fn cover_slots(&mut self, mut slots: Vec<Slot>) {
        // Late in a long suite, few values are in any uncovered tuple.
        slots.retain(|&slot| self.remaining[slot as usize] > 0);
        let held =
            bits::from_members(self.layer.slot_count(), slots.iter().map(|&slot| slot as usize));
        let layer = self.layer;
        let size = self.layer.strength - 1;
        let work = binomial(slots.len(), size).saturating_mul(8 + self.table.width() as u64);
        let parts =
            (work / self.work_per_thread).clamp(1, rayon::current_num_threads() as u64) as usize;
        if size == 0 {
            return strike_set(&mut self.table[0], &held, &mut self.remaining);
        }
        let whole = Stretch { words: self.table.words_mut(), first_rank: 0, tops: 0..slots.len() };
        if parts == 1 {
            return strike(layer, whole, &slots, &held, &mut self.remaining);
        }
        let changes: Vec<Vec<u64>> = whole
            .split(layer, &slots, parts)
            .into_par_iter()
            .map(|stretch| {
                let mut changes = vec![0; layer.slot_count()];
                strike(layer, stretch, &slots, &held, &mut changes);
                changes
            })
            .collect();
        for changes in changes {
            for (count, change) in self.remaining.iter_mut().zip(changes) {
                *count = count.wrapping_add(change);
            }
        }
    }

    /// Calls `visit` with each tuple of the row that may be uncovered: its lowest value, and the rest.
    pub fn for_each_within(&self, row: &[Choice], mut visit: impl FnMut(Slot, &[Slot])) {
        let slots: Vec<Slot> = self.layer.slots_of(row).collect();
        let mut subsets = Subsets::within(self.layer.strength - 1, 1, slots.len());
        let mut rest = Slots::new();
        while let Some(subset) = subsets.advance() {
            rest.clear();
            rest.extend(subset.iter().map(|&position| slots[position]));
            let set = self.completions(&rest);
            let lower = &slots[..subset.first().copied().unwrap_or(slots.len())];
            for &slot in lower.iter().filter(|&&slot| bits::contains(set, slot as usize)) {
                visit(slot, &rest);
            }
        }
    }

    /// Returns the set of values that make an uncovered tuple with these others, which must ascend.
    pub fn completions(&self, others: &[Slot]) -> &[u64] {
        &self.table[self.layer.ranks.of(others.iter().copied())]
            [..bits::words_for(self.layer.slot_count())]
    }

    /// Counts what each value gains before any other is placed.
    pub fn initial_gains(&self, gains: &mut [u32]) {
        gains.fill(0);
        if self.layer.strength == 1 {
            for slot in bits::members(self.completions(&[])) {
                gains[slot] = 1;
            }
        }
    }

    /// Credits each `open` value with the tuples that it would make with `new` and `placed`.
    pub fn add_gains(&self, placed: &[Slot], new: Slot, open: &[u64], gains: &mut [u32]) {
        if self.layer.strength > 1 && self.remaining[new as usize] > 0 {
            credit(self.layer, &self.table, placed, new, open, gains);
        }
    }
}

/// The sets of a row's prefixes whose highest value is at one of some positions. Ranks grow with
/// that value, so they lie together in the table.
struct Stretch<'t> {
    words: &'t mut [u64],
    first_rank: usize,
    tops: Range<usize>,
}

impl Stretch<'_> {
    /// Splits the stretch into parts with about as many prefixes each.
    fn split(mut self, layer: &Layer, slots: &[Slot], parts: usize) -> Vec<Self> {
        let size = layer.strength - 1;
        let mut stretches = Vec::new();
        let share = binomial(slots.len(), size) / parts as u64;
        for part in 1..parts as u64 {
            let Some(top) = self.tops.clone().find(|&top| binomial(top, size) >= part * share)
            else {
                break;
            };
            let first_rank = layer.ranks.count(size, layer.column(slots[top]));
            let lower_words =
                (first_rank - self.first_rank) * stride(bits::words_for(layer.slot_count()));
            let (lower, higher) = self.words.split_at_mut(lower_words);
            stretches.push(Self {
                words: lower,
                first_rank: self.first_rank,
                tops: self.tops.start..top,
            });
            self = Self { words: higher, first_rank, tops: top..self.tops.end };
        }
        stretches.push(self);
        stretches
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
fn strike(layer: &Layer, stretch: Stretch, slots: &[Slot], held: &[u64], remaining: &mut [u64]) {
    let lower_size = layer.strength - 2;
    let stride = stride(held.len());
    for top in stretch.tops {
        let base = layer.ranks.at(lower_size)[slots[top] as usize] - stretch.first_rank;
        let mut lower_parts = Subsets::new(lower_size, top);
        while let Some(lower) = lower_parts.advance() {
            let rank = base + layer.ranks.of(lower.iter().map(|&position| slots[position]));
            strike_set(&mut stretch.words[rank * stride..][..stride], held, remaining);
        }
    }
}

/// Counts the words that the table keeps for a set of `width` words.
#[inline(always)]
fn stride(width: usize) -> usize {
    width + usize::from(width > LONGEST_PLAIN_SET)
}

#[inline(always)]
fn part_words(width: usize) -> usize {
    width.div_ceil(64).next_multiple_of(4)
}

#[inline(always)]
fn part_range(part: usize, width: usize) -> Range<usize> {
    part * part_words(width)..width.min((part + 1) * part_words(width))
}

/// Takes the `held` values out of a set, and lowers their counts. The counts may wrap, so that they
/// can be changes to be added later.
#[inline(always)]
fn strike_set(set: &mut [u64], held: &[u64], remaining: &mut [u64]) {
    let (set, filled_parts) = set.split_at_mut(held.len());
    let mut strike_words = |words: Range<usize>| {
        let mut left = 0;
        for ((word, held), index) in
            set[words.clone()].iter_mut().zip(&held[words.clone()]).zip(words)
        {
            for slot in bits::in_word(index, *word & held) {
                remaining[slot] = remaining[slot].wrapping_sub(1);
            }
            *word &= !held;
            left |= *word;
        }
        left
    };
    let [filled_parts] = filled_parts else {
        strike_words(0..held.len());
        return;
    };
    for part in bits::in_word(0, *filled_parts) {
        if strike_words(part_range(part, held.len())) == 0 {
            *filled_parts &= !(1 << part);
        }
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
fn credit(
    layer: &Layer,
    table: &Matrix,
    placed: &[Slot],
    new: Slot,
    open: &[u64],
    gains: &mut [u32],
) {
    let mut partners = Subsets::new(layer.strength - 2, placed.len());
    while let Some(partners) = partners.advance() {
        let set =
            &table[layer.ranks.with(0, partners.iter().map(|&position| placed[position]), new)];
        match set.get(open.len()) {
            None => credit_words(&set[..open.len()], open, gains),
            Some(&filled_parts) => {
                for words in bits::in_word(0, filled_parts).map(|part| part_range(part, open.len()))
                {
                    credit_words(
                        &set[words.clone()],
                        &open[words.clone()],
                        &mut gains[64 * words.start..],
                    );
                }
            }
        }
    }
}

#[inline(always)]
fn credit_words(set: &[u64], open: &[u64], gains: &mut [u32]) {
    // Late in the loop nearly every word is empty, and four can be dismissed at once.
    let (blocks, rest) = set.as_chunks::<4>();
    let (open_blocks, open_rest) = open.as_chunks::<4>();
    for (index, (block, open)) in blocks.iter().zip(open_blocks).enumerate() {
        let gained: [u64; 4] = std::array::from_fn(|lane| block[lane] & open[lane]);
        if gained != [0; 4] {
            for (lane, &word) in gained.iter().enumerate() {
                for slot in bits::in_word(4 * index + lane, word) {
                    gains[slot] += 1;
                }
            }
        }
    }
    for (index, (word, open)) in rest.iter().zip(open_rest).enumerate() {
        for slot in bits::in_word(4 * blocks.len() + index, word & open) {
            gains[slot] += 1;
        }
    }
}
