//! Finding the tuples of one layer that hang on a single test, by whichever method is quicker.

mod counters;
mod fold;

use tcsat_encoder::Row;
use tcsat_solver::{Stop, Stopped};

use self::counters::Counters;
use self::fold::Fold;
use crate::problem::{Layer, Slot};
use crate::settings::tally::CHANGES_IN_A_SEARCH;

/// A tuple through some cell, which at most one other test covers.
pub struct Rare<'a> {
    /// In any order.
    pub tuple: &'a [Slot],
    pub rank: usize,
    pub weight: i32,
    pub other: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Counters,
    Fold,
}

#[derive(Clone)]
pub enum Tally<'p> {
    Counters(Counters<'p>),
    Fold(Fold<'p>),
}

impl Method {
    /// For a search.
    pub fn quickest(layer: &Layer, tests: usize) -> Self {
        Self::quickest_for(layer, tests, CHANGES_IN_A_SEARCH)
    }

    /// To take in a suite and then follow this many changes.
    pub fn quickest_for(layer: &Layer, tests: usize, changes: u64) -> Self {
        let total = |method: &Self| {
            let following = method.change_work(layer, tests).saturating_mul(changes.max(1));
            following.saturating_add(method.start_work(layer, tests))
        };
        std::cmp::min_by_key(Self::Fold, Self::Counters, total)
    }

    /// To follow one changed cell.
    pub fn change_work(self, layer: &Layer, tests: usize) -> u64 {
        match self {
            Self::Counters => Counters::change_work(layer, tests).unwrap_or(u64::MAX),
            Self::Fold => Fold::change_work(layer, tests),
        }
    }

    /// What it keeps besides the suite.
    pub fn table_bytes(self, layer: &Layer) -> usize {
        match self {
            Self::Counters => Counters::bytes(layer),
            Self::Fold => 0,
        }
    }

    /// To take in a whole suite.
    pub fn start_work(self, layer: &Layer, tests: usize) -> u64 {
        match self {
            Self::Counters => Counters::start_work(layer, tests),
            Self::Fold => Fold::start_work(layer, tests),
        }
    }
}

impl<'p> Tally<'p> {
    /// Calls `sole` with each tuple that one test alone covers, and that test.
    pub fn new(
        method: Method,
        layer: &'p Layer,
        rows: &[Row],
        stop: &Stop,
        sole: impl FnMut(&[Slot], usize),
    ) -> Result<Self, Stopped> {
        Ok(match method {
            Method::Counters => Self::Counters(Counters::new(layer, rows, stop, sole)?),
            Method::Fold => Self::Fold(Fold::new(layer, rows, stop, sole)?),
        })
    }

    /// Puts a value into a test, or takes it out. Reports the rare tuples that it makes with the
    /// test's other values, and returns the work done.
    #[inline]
    pub fn change<const ENTERS: bool>(
        &mut self,
        test: usize,
        slot: Slot,
        report: impl FnMut(Rare),
    ) -> u64 {
        match self {
            Self::Counters(counters) => counters.change::<ENTERS>(test, slot, report),
            Self::Fold(fold) => fold.change::<ENTERS>(test, slot, report),
        }
    }

    /// Only for an uncovered tuple, whose weight is in no loss.
    pub fn set_weight(&mut self, rank: usize, weight: u16) {
        match self {
            Self::Counters(counters) => counters.set_weight(rank, weight),
            Self::Fold(fold) => fold.set_weight(rank, weight),
        }
    }

    #[cfg(test)]
    pub fn weight(&self, rank: usize) -> i32 {
        match self {
            Self::Counters(counters) => counters.weight(rank),
            Self::Fold(fold) => fold.weight(rank),
        }
    }
}
