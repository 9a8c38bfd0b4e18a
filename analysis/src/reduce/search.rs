//! Set cover by local search with row weighting (Gao et al., 2015).
//!
//! The search keeps one test too few. It trades the test that covers least alone for one that
//! covers a missing tuple, and lets what stays missing grow heavier.

use tcsat_verify::Context;
use tcsat_verify::random::Random;

use super::tuples::Tuples;
use crate::settings::reduce::{CANDIDATES, MOST_READS, PATIENCE_PER_TUPLE};

/// The search's books on one tuple.
#[derive(Clone, Copy, Default)]
struct Account {
    /// How many kept tests cover the tuple.
    count: u32,
    /// The exclusive or of those tests, which is the test itself when there is just one.
    holder: u32,
    weight: u32,
    /// The tuple's position in the list of missing tuples, while it is there.
    position: u32,
}

struct Search<'t> {
    tuples: &'t Tuples,
    accounts: Vec<Account>,
    missing: Vec<u32>,
    kept: Vec<usize>,
    /// For each test, the weight of the tuples that it alone covers.
    losses: Vec<u64>,
    random: Random,
    reads: usize,
}

/// Returns the positions of few tests that cover every needed tuple.
pub fn fewest(tuples: &Tuples, context: &Context) -> Vec<usize> {
    let mut accounts = vec![Account::default(); tuples.count()];
    for (position, &tuple) in (0..).zip(&tuples.needed) {
        accounts[tuple as usize] = Account { weight: 1, position, ..Account::default() };
    }
    let mut search = Search {
        tuples,
        accounts,
        missing: tuples.needed.clone(),
        kept: Vec::new(),
        losses: vec![0; tuples.tests],
        random: Random::new(context.seed),
        reads: 0,
    };
    // A greedy cover is the start.
    while !search.missing.is_empty() {
        let candidates = if search.reads < MOST_READS { CANDIDATES } else { 2 };
        search.add_best(None, candidates);
    }
    for position in (0..search.kept.len()).rev() {
        if search.losses[search.kept[position]] == 0 {
            search.drop_test(position);
        }
    }

    let mut best = search.kept.clone();
    let mut last_gain = search.reads;
    let patience = tuples.needed.len().saturating_mul(PATIENCE_PER_TUPLE);
    let end = search.reads + MOST_READS;
    let mut added = None;
    while best.len() > tuples.lower_bound
        && search.reads < end
        && search.reads - last_gain < patience
        && context.stop.check().is_ok()
    {
        if search.missing.is_empty() {
            if search.kept.len() < best.len() {
                best = search.kept.clone();
                last_gain = search.reads;
            }
            search.drop_least(None);
            continue;
        }
        let dropped = search.drop_least(added);
        added = search.add_best(dropped, CANDIDATES);
        for &tuple in &search.missing {
            search.accounts[tuple as usize].weight += 1;
        }
    }
    best
}

impl Search<'_> {
    /// Drops the kept test that covers least alone, unless it is `spared`. Ties are broken at
    /// random.
    fn drop_least(&mut self, spared: Option<usize>) -> Option<usize> {
        self.reads += self.kept.len();
        let others = (0..self.kept.len()).filter(|&position| Some(self.kept[position]) != spared);
        let least = others.min_by_key(|&position| {
            (self.losses[self.kept[position]], self.random.below(1 << 20))
        })?;
        Some(self.drop_test(least))
    }

    fn drop_test(&mut self, position: usize) -> usize {
        let test = self.kept.swap_remove(position);
        self.losses[test] = 0;
        self.tuples.each_covered(test, |tuple| {
            let account = &mut self.accounts[tuple];
            account.count -= 1;
            account.holder ^= test as u32;
            if account.count == 0 {
                account.position = self.missing.len() as u32;
                self.missing.push(tuple as u32);
            } else if account.count == 1 {
                self.losses[account.holder as usize] += u64::from(account.weight);
            }
        });
        test
    }

    /// Picks a missing tuple, and adds the best of some tests that cover it. The `shunned` test is
    /// taken only if no other covers it.
    fn add_best(&mut self, shunned: Option<usize>, candidates: usize) -> Option<usize> {
        let wanted = *self.missing.get(self.random.below(self.missing.len()))? as usize;
        let covering = self.tuples.covering(wanted, self.random.below(self.tuples.tests));
        let test = covering.take(candidates).max_by_key(|&test| {
            let mut gain = 0;
            self.tuples.each_covered(test, |tuple| {
                let account = self.accounts[tuple];
                gain += if account.count == 0 { u64::from(account.weight) } else { 0 };
            });
            self.reads += self.tuples.in_each_test();
            (Some(test) != shunned, gain, self.random.below(1 << 20))
        })?;
        self.reads += 2 * self.tuples.in_each_test() + self.tuples.tests / 64;
        self.kept.push(test);
        self.tuples.each_covered(test, |tuple| {
            let Account { count, holder, weight, position } = self.accounts[tuple];
            self.accounts[tuple] =
                Account { count: count + 1, holder: holder ^ test as u32, weight, position };
            if count == 0 {
                self.losses[test] += u64::from(weight);
                self.missing.swap_remove(position as usize);
                if let Some(&moved) = self.missing.get(position as usize) {
                    self.accounts[moved as usize].position = position;
                }
            } else if count == 1 {
                self.losses[holder as usize] -= u64::from(weight);
            }
        });
        Some(test)
    }
}
