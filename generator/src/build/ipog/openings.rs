//! Where IPOG may still fit a tuple.

use multiversion::multiversion;
use smallvec::SmallVec;
use tcsat_encoder::bits;

use crate::problem::{Draft, Layer, Slot};

/// The words of a block are searched at once.
type Block = [u64; 8];
const BLOCK_BITS: usize = 512;

/// The tests that still have a free cell up to the current column.
pub struct Openings<'a> {
    layer: &'a Layer,
    column: usize,
    pub drafts: Vec<usize>,
    /// For each slot, the positions in `drafts` of the tests that hold it or could.
    room: Vec<Vec<u64>>,
}

impl<'a> Openings<'a> {
    pub fn new(layer: &'a Layer, column: usize, drafts: &[Draft]) -> Self {
        let room = vec![Vec::new(); layer.start(column + 1) as usize];
        let mut openings = Self { layer, column, drafts: Vec::new(), room };
        for (index, draft) in drafts.iter().enumerate() {
            openings.add(index, draft);
        }
        openings
    }

    /// Finds the first position from `start` on that has room for the tuple.
    pub fn first_with_room(&self, tuple: &[Slot], start: usize) -> Option<usize> {
        let sets: SmallVec<[&[Block]; 8]> =
            tuple.iter().map(|&slot| self.room[slot as usize].as_chunks().0).collect();
        first_in_all(&sets, start)
    }

    pub fn add(&mut self, index: usize, draft: &Draft) {
        let params = &self.layer.params()[..=self.column];
        if params.iter().all(|param| draft.is_locked(param.index())) {
            return;
        }
        let position = self.drafts.len();
        self.drafts.push(index);
        if position.is_multiple_of(BLOCK_BITS) {
            for set in &mut self.room {
                set.extend(Block::default());
            }
        }
        for (column, param) in params.iter().map(|param| param.index()).enumerate() {
            if !draft.is_locked(param) {
                for slot in self.layer.column_slots(column) {
                    bits::insert(&mut self.room[slot as usize], position);
                }
            } else if let Some(slot) = self.layer.slot(draft.row[param]) {
                bits::insert(&mut self.room[slot as usize], position);
            }
        }
    }

    /// Notes that the test at `position` can take only `possible` choices.
    pub fn narrow(&mut self, position: usize, possible: &[u64]) {
        for (slot, room) in self.room.iter_mut().enumerate() {
            if !bits::contains(possible, self.layer.choice(slot as Slot).index()) {
                bits::remove(room, position);
            }
        }
    }

    /// Notes that the test at `position` now has `tuple` locked.
    pub fn update(&mut self, position: usize, tuple: &[Slot]) {
        for &held in tuple {
            let others =
                self.layer.column_slots(self.layer.column(held)).filter(|&slot| slot != held);
            for slot in others {
                bits::remove(&mut self.room[slot as usize], position);
            }
        }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn first_in_all(sets: &[&[Block]], start: usize) -> Option<usize> {
    for block in start / BLOCK_BITS..sets[0].len() {
        let mut common = sets[0][block];
        for set in &sets[1..] {
            for (word, other) in common.iter_mut().zip(&set[block]) {
                *word &= other;
            }
        }
        if common.iter().fold(0, |any, word| any | word) != 0 {
            let mut positions = bits::members(&common).map(|bit| block * BLOCK_BITS + bit);
            if let Some(position) = positions.find(|&position| position >= start) {
                return Some(position);
            }
        }
    }
    None
}
