//! IPOG's table of the covered tuples that end in the current column.

use multiversion::multiversion;
use tcsat_encoder::bits;
use tcsat_verify::subsets::Subsets;

use crate::problem::{Draft, Layer, Ranks, Slot};

/// The covered tuples that end in one column. For each *stem* (a tuple without its lowest and its
/// last value) and each last value, it holds the set of lowest values.
pub struct Covered<'a> {
    pub layer: &'a Layer,
    pub ranks: &'a Ranks,
    pub column: usize,
    pub words: &'a mut [u64],
    /// The locked values that the loaded test has in earlier columns, in ascending order.
    slots: Vec<Slot>,
    /// The set of those values that lie below the current stem.
    lower: Vec<u64>,
}

impl<'a> Covered<'a> {
    pub fn new(layer: &'a Layer, ranks: &'a Ranks, column: usize, words: &'a mut Vec<u64>) -> Self {
        words.clear();
        let words_per_value = ranks.count(layer.strength.saturating_sub(2), column);
        words.resize(words_per_value * layer.width(column), 0);
        let lower = vec![0; bits::words_for(layer.slot_count())];
        Self { layer, ranks, column, words, slots: Vec::new(), lower }
    }

    /// Takes this test as the one that [`gains_of_loaded`] and [`mark_loaded`] speak of.
    pub fn load(&mut self, draft: &Draft) {
        let params = self.layer.params()[..self.column].iter().map(|param| param.index());
        let locked = params.filter(|&param| draft.is_locked(param));
        self.slots.clear();
        self.slots.extend(locked.filter_map(|param| self.layer.slot(draft.row[param])));
    }

    /// Returns which of the column's values the test holds, if that cell is locked.
    fn last_value(&self, draft: &Draft) -> Option<usize> {
        let param = self.layer.params()[self.column].index();
        let slot = self.layer.slot(draft.row[param]).filter(|_| draft.is_locked(param))?;
        Some((slot - self.layer.start(self.column)) as usize)
    }

    /// Marks the tuples of the test's locked cells as covered.
    pub fn mark(&mut self, draft: &Draft) {
        if let Some(value) = self.last_value(draft) {
            self.load(draft);
            mark_loaded(self, value);
        }
    }

    /// Calls `visit` with the sets of each stem of the loaded test, and the test's values below it.
    #[inline(always)]
    fn for_each_stem(&mut self, mut visit: impl FnMut(&mut [u64], &[u64])) {
        let Self { layer, ranks, column, words, slots, lower } = self;
        let values = layer.width(*column);
        lower.fill(0);
        if layer.strength <= 2 {
            // At strength 1 there is no lowest value, and bit 0 stands in for it.
            let members = if layer.strength == 1 { &[0][..] } else { slots };
            for &slot in members {
                bits::insert(lower, slot as usize);
            }
            return visit(words, &lower[..ranks.count(0, *column)]);
        }
        let mut upper_parts = Subsets::within(layer.strength - 3, 2, slots.len());
        while let Some(upper) = upper_parts.advance() {
            let base = ranks.from(1, upper.iter().map(|&position| slots[position]));
            let offsets = ranks.at(0);
            lower.fill(0);
            for pair in slots[..upper.first().copied().unwrap_or(slots.len())].windows(2) {
                bits::insert(lower, pair[0] as usize);
                let width = ranks.count(0, layer.column(pair[1]));
                let start = (base + offsets[pair[1] as usize]) * values;
                visit(&mut words[start..][..width * values], &lower[..width]);
            }
        }
    }
}

/// Counts, for each value of the column, the uncovered tuples that it would give the loaded test.
#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
pub fn gains_of_loaded(covered: &mut Covered, gains: &mut [u32]) {
    gains.fill(0);
    let values = gains.len();
    covered.for_each_stem(
        #[inline(always)]
        |sets, lower| {
            for (word, &held) in lower.iter().enumerate() {
                for (gain, set) in gains.iter_mut().zip(&sets[word * values..]) {
                    *gain += (held & !set).count_ones();
                }
            }
        },
    );
}

/// Marks the tuples that the loaded test makes with this value of the column as covered.
pub fn mark_loaded(covered: &mut Covered, value: usize) {
    let values = covered.layer.width(covered.column);
    covered.for_each_stem(|sets, lower| {
        for (word, held) in lower.iter().enumerate() {
            sets[word * values + value] |= held;
        }
    });
}
