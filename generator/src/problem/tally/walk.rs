//! A depth-first walk over the tuples of three or more values that hold one given value.
//!
//! A *prefix* is a tuple without its last value, which is the most frequent one apart from the given.
//! The tests that hold a prefix are [folded](super::suite), which finds every last value at once. The
//! walk turns back where the [sieve](super::sieve) would pass nothing further on.

use tcsat_encoder::bits;

use super::sieve::Sieve;
use super::suite::{BLOCK_BITS, Block, Suite, between, both, is_empty};
use crate::work;

/// A set of tests is read as a list if it has at most this many for each of its words.
const LISTED_PER_WORD: usize = 4;

/// Room for a walk to work in, so that it allocates nothing. All values are places.
#[derive(Clone)]
pub struct Walk {
    /// The values that may be in a prefix, in ascending order. The caller fills this.
    pub values: Vec<usize>,
    /// The given value, and then the others of the prefix.
    prefix: Vec<usize>,
    /// For each length of the prefix, the position in `values` that is tried next.
    next: Vec<usize>,
    /// For each length of the prefix, the tests that hold that much of it.
    holders: Vec<Vec<u64>>,
    /// The tests that hold all but the last value of the prefix, and those that hold it all.
    shorter_list: Vec<u32>,
    list: Vec<u32>,
}

impl Walk {
    pub fn new(strength: usize, suite: &Suite) -> Self {
        let most_listed = LISTED_PER_WORD * suite.holders.width();
        Self {
            values: Vec::new(),
            prefix: vec![0; strength - 1],
            next: vec![0; strength],
            holders: vec![vec![0; suite.holders.width()]; strength - 1],
            shorter_list: Vec::new(),
            list: vec![0; most_listed + 1],
        }
    }

    /// Calls `found` with the prefix and the last value of each tuple that at most one test holds,
    /// and that test. `wanted` gives the last values of a block for a prefix. Returns the work done.
    #[inline(always)]
    pub fn run(
        &mut self,
        (suite, sieve): (&Suite, &Sieve),
        given: usize,
        wanted: impl Fn(&[usize], usize) -> Block,
        mut found: impl FnMut(&[usize], usize, Option<usize>),
    ) -> u64 {
        let whole = self.prefix.len();
        let mut spent = 0;
        let mut length = 1;
        let mut rarity = sieve.rarities[given];
        self.prefix[0] = given;
        self.next[1] = 0;
        self.holders[1].copy_from_slice(&suite.holders[given]);
        while length > 0 {
            if length + 1 == whole {
                spent += self.end_prefixes((suite, sieve), rarity, &wanted, &mut found);
            } else if let Some(value) = self.next_value(sieve, length, rarity) {
                let (shorter, longer) = self.holders.split_at_mut(length + 1);
                let common = shorter[length].iter().zip(&suite.holders[value]);
                for (word, (held, holders)) in longer[0].iter_mut().zip(common) {
                    *word = held & holders;
                }
                spent += work::narrowing(suite.holders.width());
                self.prefix[length] = value;
                self.next[length + 1] = self.next[length];
                rarity += sieve.rarities[value];
                length += 1;
                continue;
            }
            length -= 1;
            rarity -= sieve.rarities[self.prefix[length]];
        }
        spent
    }

    /// Takes the next value for a prefix of this length and rarity, unless no tuple with it passes.
    #[inline(always)]
    fn next_value(&mut self, sieve: &Sieve, length: usize, rarity: usize) -> Option<usize> {
        let lacking = self.prefix.len() + 1 - length;
        let rarest = self.values.get(self.next[length]..self.next[length] + lacking)?;
        let most: usize = rarest.iter().map(|&value| sieve.rarities[value]).sum();
        self.next[length] += 1;
        (rarity + most >= sieve.least).then_some(rarest[0])
    }

    /// Gives the prefix each value that it can end with, and folds the tests that hold it then.
    #[inline(always)]
    fn end_prefixes(
        &mut self,
        (suite, sieve): (&Suite, &Sieve),
        rarity: usize,
        wanted: &impl Fn(&[usize], usize) -> Block,
        found: &mut impl FnMut(&[usize], usize, Option<usize>),
    ) -> u64 {
        let length = self.prefix.len() - 1;
        let words = suite.holders.width();
        let is_listed = bits::count(&self.holders[length]) <= LISTED_PER_WORD * words;
        self.shorter_list.clear();
        if is_listed {
            for (index, &word) in self.holders[length].iter().enumerate() {
                self.shorter_list.extend(bits::in_word(index, word).map(|test| test as u32));
            }
        }
        let mut spent = work::listing(words, self.shorter_list.len());

        while let Some(value) = self.next_value(sieve, length, rarity) {
            self.prefix[length] = value;
            let holders = &suite.holders[value];
            let mut listed = 0;
            for &test in &self.shorter_list {
                // Writing every test and keeping only some avoids a branch that cannot be predicted.
                self.list[listed] = test;
                listed += usize::from(bits::contains(holders, test as usize));
            }
            spent += self.shorter_list.len() as u64;

            let end = sieve.end(rarity + sieve.rarities[value]);
            for block in (value + 1) / BLOCK_BITS..end.div_ceil(BLOCK_BITS) {
                let last = both(&wanted(&self.prefix, block), &between(block, value + 1, end));
                if is_empty(&last) {
                    continue;
                }
                let report = |last, holder| found(&self.prefix, last, holder);
                spent += if is_listed {
                    work::folding(0) + suite.rare_in_list(&self.list[..listed], block, last, report)
                } else {
                    let sets = [&self.holders[length][..], holders];
                    work::folding(words) + suite.rare_in_sets(sets, block, last, report)
                };
            }
        }
        spent
    }
}
