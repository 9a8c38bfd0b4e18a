//! Seeded randomness that is the same on every platform.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use tcsat_encoder::{Choice, Layout};

#[derive(Clone, Debug)]
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// Starts an independent stream, for a part of the work.
    pub fn fork(&mut self) -> Self {
        Self::new(self.0.next_u64())
    }

    /// A number below `bound`, by multiply-and-shift (Lemire, 2019). `rand`'s own sampling is not
    /// used, because it may change between versions, and every suite would change with it.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.0.next_u64()) * bound as u128) >> 64) as usize
    }

    #[inline]
    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    /// The Metropolis test of simulated annealing: a move that loses `loss` is accepted once in
    /// `odds` to the power of `loss`. It uses no floating point, so it is the same on every platform.
    #[inline]
    pub fn accepts_loss(&mut self, loss: u64, odds: usize) -> bool {
        (0..loss).all(|_| self.one_in(odds))
    }

    /// Shuffles by the method of Fisher and Yates.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

/// A random choice for each parameter, in random order.
pub fn wishes(layout: &Layout, random: &mut Random) -> Vec<Choice> {
    let any_choice = |param| layout.range(param).start + random.below(layout.range(param).len());
    let mut choices: Vec<Choice> = layout.params().map(any_choice).map(Choice::new).collect();
    random.shuffle(&mut choices);
    choices
}
