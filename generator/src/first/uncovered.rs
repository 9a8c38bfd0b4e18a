//! The covering loop's table: for each tuple one value short, the values that would complete an
//! uncovered one. Each tuple is in it once for each of its values, so that a value's gains can be
//! read a word at a time.

use multiversion::multiversion;
use tcsat_encoder::bits::{self, Matrix};
use tcsat_encoder::{Choice, Row};
use tcsat_solver::{Oracle, Stopped};

use crate::problem::{Choices, Layer, Problem, Slot, Slots};
use crate::subsets::Subsets;

pub fn table_words(layer: &Layer) -> usize {
    let prefixes = layer.ranks.count(layer.strength - 1, layer.column_count());
    prefixes.saturating_mul(bits::words_for(layer.slot_count()))
}

pub struct Uncovered<'p> {
    pub layer: &'p Layer,
    table: Matrix,
    /// By slot: the uncovered tuples that hold it.
    pub remaining: Vec<u64>,
    /// No prefix before this one starts an uncovered tuple. `None` when all are covered.
    cursor: Option<Slots>,
}

impl<'p> Uncovered<'p> {
    /// Holds every required tuple that propagation does not refute.
    pub fn new(problem: &Problem, layer: &'p Layer, oracle: &mut Oracle) -> Result<Self, Stopped> {
        let (slot_count, columns) = (layer.slot_count(), layer.column_count());
        let mut table = Matrix::new(layer.ranks.count(layer.strength - 1, columns), slot_count);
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
            // Highest value first, because that one changes least often.
            let choices: Choices = prefix.iter().rev().map(|&slot| layer.choice(slot)).collect();
            if oracle.propagator.assume_only(&choices) {
                prefixes += 1;
                let set = &mut table[rank];
                set.copy_from_slice(&all);
                let own = prefix.iter().flat_map(|&slot| layer.column_slots(layer.column(slot)));
                let tied = if oracle.propagator.depth() > 0 { &constrained[..] } else { &[] };
                let refuted = tied
                    .iter()
                    .copied()
                    .filter(|&slot| !oracle.propagator.is_possible(layer.choice(slot)));
                let candidates =
                    0..if problem.ignores_some(layer) { slot_count as Slot } else { 0 };
                let ignored = candidates
                    .filter(|&slot| problem.ignores(layer, &[&prefix[..], &[slot]].concat()));
                for slot in own.chain(refuted).chain(ignored).map(|slot| slot as usize) {
                    remaining[slot] += u64::from(bits::contains(set, slot));
                    bits::remove(set, slot);
                }
            }
            if !layer.next_tuple(&mut prefix, columns) {
                break;
            }
        }
        remaining.iter_mut().for_each(|absent| *absent = prefixes - *absent);
        Ok(Self { layer, table, remaining, cursor: Some(prefix) })
    }

    /// The first uncovered, feasible tuple, which lies in the fullest columns, with a witness.
    pub fn next_seed(&mut self, oracle: &mut Oracle) -> Result<Option<(Choices, Row)>, Stopped> {
        let layer = self.layer;
        while let Some(prefix) = &mut self.cursor {
            let set = &mut self.table[layer.ranks.of(prefix.iter().copied())];
            let below = prefix.first().map_or(layer.slot_count(), |&slot| slot as usize);
            let Some(last) = bits::members(set).next().filter(|&slot| slot < below) else {
                if !layer.next_tuple(prefix, layer.column_count()) {
                    self.cursor = None;
                }
                continue;
            };
            let slots = prefix.iter().rev().copied().chain([last as Slot]);
            let tuple: Choices = slots.map(|slot| layer.choice(slot)).collect();
            if let Some(witness) = oracle.witness(&tuple)? {
                return Ok(Some((tuple, witness)));
            }
            oracle.stop().check()?;
            bits::remove(set, last);
            self.remaining[last] -= 1;
        }
        Ok(None)
    }

    pub fn cover(&mut self, row: &[Choice]) {
        let slots: Vec<Slot> = self.layer.slots_of(row).collect();
        let held =
            bits::from_members(self.layer.slot_count(), slots.iter().map(|&slot| slot as usize));
        strike(self.layer, &mut self.table, &slots, &held, &mut self.remaining);
    }

    /// Calls `visit` with each tuple of the row that may be uncovered: its lowest value, and the rest.
    pub fn for_each_within(&self, row: &[Choice], mut visit: impl FnMut(Slot, &[Slot])) {
        let slots: Vec<Slot> = self.layer.slots_of(row).collect();
        let (mut subsets, mut rest) =
            (Subsets::within(self.layer.strength - 1, 1, slots.len()), Slots::new());
        while let Some(subset) = subsets.advance() {
            rest.clear();
            rest.extend(subset.iter().map(|&at| slots[at]));
            let set = self.completions(&rest);
            let lower = &slots[..subset.first().copied().unwrap_or(slots.len())];
            lower
                .iter()
                .filter(|&&slot| bits::contains(set, slot as usize))
                .for_each(|&slot| visit(slot, &rest));
        }
    }

    /// The values that make an uncovered tuple with these, which ascend.
    pub fn completions(&self, others: &[Slot]) -> &[u64] {
        &self.table[self.layer.ranks.of(others.iter().copied())]
    }

    /// What each value gains before any other is placed.
    pub fn initial_gains(&self, gains: &mut [u32]) {
        gains.fill(0);
        if self.layer.strength == 1 {
            bits::members(&self.table[0]).for_each(|slot| gains[slot] = 1);
        }
    }

    /// Credits each `open` value with the tuples that it would make with `new` and `placed`.
    pub fn add_gains(&self, placed: &[Slot], new: Slot, open: &[u64], gains: &mut [u32]) {
        if self.layer.strength > 1 && self.remaining[new as usize] > 0 {
            credit(self.layer, &self.table, placed, new, open, gains);
        }
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
fn strike(layer: &Layer, table: &mut Matrix, slots: &[Slot], held: &[u64], remaining: &mut [u64]) {
    let mut prefixes = Subsets::new(layer.strength - 1, slots.len());
    while let Some(prefix) = prefixes.advance() {
        let set = &mut table[layer.ranks.of(prefix.iter().map(|&at| slots[at]))];
        for (index, (word, held)) in set.iter_mut().zip(held).enumerate() {
            bits::in_word(index, *word & held).for_each(|slot| remaining[slot] -= 1);
            *word &= !held;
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
        let set = &table[layer.ranks.with(0, partners.iter().map(|&at| placed[at]), new)];
        // Late in the loop nearly every word is empty, and four can be dismissed at once.
        let ((blocks, rest), (open_blocks, open_rest)) =
            (set.as_chunks::<4>(), open.as_chunks::<4>());
        for (index, (block, open)) in blocks.iter().zip(open_blocks).enumerate() {
            let gained: [u64; 4] = std::array::from_fn(|lane| block[lane] & open[lane]);
            if gained != [0; 4] {
                (0..4).for_each(|lane| {
                    bits::in_word(4 * index + lane, gained[lane]).for_each(|slot| gains[slot] += 1)
                });
            }
        }
        for (index, (word, open)) in rest.iter().zip(open_rest).enumerate() {
            bits::in_word(4 * blocks.len() + index, word & open).for_each(|slot| gains[slot] += 1);
        }
    }
}
