//! What writing a missing tuple into each test would gain and lose, before any mending.

use multiversion::multiversion;
use tcsat_encoder::{Choice, Layout, bits};
use tcsat_model::TestId;

use super::ledger::{Ledger, Missing, signature};
use super::state::State;
use crate::work;

/// All tests are scored at once if more than one in this many is under consideration.
const DENSE_SHARE: usize = 6;

#[derive(Clone, Copy)]
pub struct Candidate {
    pub test: TestId,
    /// The score is the weight gained less the weight lost.
    pub score: i64,
    /// The latest step at which one of the cells to change was changed.
    last_change: u32,
}

pub struct Scorer<'p> {
    layout: &'p Layout,
    /// The tuple that is being placed, and what it implies.
    pub target: Vec<Choice>,
    /// The target's choice for each parameter that it has.
    target_cells: Vec<Option<Choice>>,
    /// The tests under consideration.
    tests: Vec<u64>,
    /// The score of each test.
    scores: Vec<i32>,
    /// For each test, the latest step at which one of the cells to change was changed.
    last_changes: Vec<u32>,
    /// The best tests come first. Ties go to the cells that have been unchanged for longest.
    pub shortlist: Vec<Candidate>,
    pub work: u64,
}

impl<'p> Scorer<'p> {
    pub fn new(layout: &'p Layout) -> Self {
        Self {
            layout,
            target: Vec::new(),
            target_cells: vec![None; layout.param_count()],
            tests: Vec::new(),
            scores: Vec::new(),
            last_changes: Vec::new(),
            shortlist: Vec::new(),
            work: 0,
        }
    }

    /// Takes these choices as the target.
    pub fn aim_at(&mut self, choices: impl Iterator<Item = Choice>) {
        for choice in self.target.drain(..) {
            self.target_cells[self.layout.param(choice).index()] = None;
        }
        for choice in choices {
            if self.target_cells[self.layout.param(choice).index()].replace(choice).is_none() {
                self.target.push(choice);
            }
        }
    }

    /// Returns the target's value for the parameter of `choice`.
    #[inline]
    pub fn target_cell(&self, choice: Choice) -> Option<Choice> {
        self.target_cells[self.layout.param(choice).index()]
    }

    pub fn consider_all(&mut self, ledger: &Ledger) {
        self.tests.clear();
        self.tests.extend_from_slice(ledger.kept());
    }

    /// Considers only the tests that lack just one value of `tuple`.
    pub fn consider_nearest(&mut self, ledger: &Ledger, tuple: &[Choice]) {
        self.consider_all(ledger);
        for (index, near) in self.tests.iter_mut().enumerate() {
            let mut lacks_one = 0;
            for &choice in tuple {
                let lacking = !ledger.holders(choice)[index];
                *near &= !(lacks_one & lacking);
                lacks_one |= lacking;
            }
        }
        self.work += work::nearest(self.tests.len(), tuple.len());
    }

    /// Shortlists up to `length` tests whose cells to change all date from before `tabu_from`.
    pub fn score(&mut self, state: &State, length: usize, tabu_from: u32) {
        self.scores.resize(state.ledger.capacity(), 0);
        self.last_changes.resize(state.ledger.capacity(), 0);
        self.charge_losses(state);
        let gained_anywhere = self.credit_gains(&state.ledger);

        let rank = |candidate: &Candidate| (-candidate.score, candidate.last_change);
        self.shortlist.clear();
        let mut least = i64::MIN;
        for (index, &word) in self.tests.iter().enumerate() {
            for test in bits::in_word(index, word) {
                let score = i64::from(self.scores[test]) + gained_anywhere;
                if score < least || self.last_changes[test] >= tabu_from {
                    continue;
                }
                let candidate = Candidate {
                    test: TestId::new(test),
                    score,
                    last_change: self.last_changes[test],
                };
                let position = self
                    .shortlist
                    .iter()
                    .take_while(|other| rank(other) <= rank(&candidate))
                    .count();
                if position < length {
                    self.shortlist.truncate(length - 1);
                    self.shortlist.insert(position, candidate);
                    least = self.shortlist.get(length - 1).map_or(least, |last| last.score);
                    self.work += work::SHORTLISTING;
                }
            }
        }
    }

    /// Starts each test's score from the losses of the cells that the target would change.
    fn charge_losses(&mut self, state: &State) {
        let ledger = &state.ledger;
        let considered = bits::count(&self.tests);
        let cells = |choice| {
            let param = self.layout.param(choice).index();
            Cells {
                choices: ledger.column(param),
                losses: ledger.losses(param),
                changed_at: state.changed_at(param),
            }
        };
        self.work += work::scoring(considered);
        if considered * DENSE_SHARE > ledger.capacity() {
            self.scores.fill(0);
            self.last_changes.fill(0);
            for &choice in &self.target {
                charge_every_test(cells(choice), choice, &mut self.scores, &mut self.last_changes);
            }
            self.work += work::charging_all(self.target.len(), ledger.capacity());
            return;
        }
        for test in bits::members(&self.tests) {
            self.scores[test] = 0;
            self.last_changes[test] = 0;
        }
        for &choice in &self.target {
            let Cells { losses, changed_at, .. } = cells(choice);
            for (index, (tests, holders)) in
                self.tests.iter().zip(ledger.holders(choice)).enumerate()
            {
                for test in bits::in_word(index, tests & !holders) {
                    self.scores[test] = self.scores[test].wrapping_sub(losses[test]);
                    self.last_changes[test] = self.last_changes[test].max(changed_at[test]);
                }
            }
        }
        self.work += work::charging_some(self.target.len(), self.tests.len(), considered);
    }

    /// Credits each test with the missing tuples that the target would complete in it. Returns the
    /// weight of those that lie within the target.
    fn credit_gains(&mut self, ledger: &Ledger) -> i64 {
        let target_signature = signature(&self.target);
        let mut gained_anywhere = 0;
        self.work += work::sifting(ledger.missing().len());
        let may_overlap = |missing: &&Missing| missing.signature & target_signature != 0;
        'missing: for missing in ledger.missing().iter().filter(may_overlap) {
            self.work += work::MATCHING;
            let mut needed: smallvec::SmallVec<[&[u64]; 6]> = smallvec::SmallVec::new();
            for &choice in &missing.tuple {
                match self.target_cell(choice) {
                    None => needed.push(ledger.holders(choice)),
                    Some(written) if written == choice => {}
                    Some(_) => continue 'missing,
                }
            }
            if needed.is_empty() {
                gained_anywhere += i64::from(missing.weight);
            } else if needed.len() < missing.tuple.len() {
                for (index, &considered) in self.tests.iter().enumerate() {
                    let completed = needed.iter().fold(considered, |all, set| all & set[index]);
                    for test in bits::in_word(index, completed) {
                        self.scores[test] = self.scores[test].wrapping_add(missing.weight);
                        self.work += work::CREDITING;
                    }
                }
                self.work += work::completing(self.tests.len());
            }
        }
        gained_anywhere
    }
}

impl Candidate {
    pub fn less(self, price: i64) -> Self {
        Self { score: self.score - price, ..self }
    }
}

/// One parameter's cells in all the tests.
struct Cells<'a> {
    choices: &'a [Choice],
    losses: &'a [i32],
    changed_at: &'a [u32],
}

#[multiversion(targets("x86_64+avx2"))]
fn charge_every_test(cells: Cells, new: Choice, scores: &mut [i32], last_changes: &mut [u32]) {
    let cells = cells.choices.iter().zip(cells.losses).zip(cells.changed_at);
    for (((&choice, &loss), &changed_at), (score, last_change)) in
        cells.zip(scores.iter_mut().zip(last_changes))
    {
        let changes = choice != new;
        *score = score.wrapping_sub(if changes { loss } else { 0 });
        *last_change = (*last_change).max(if changes { changed_at } else { 0 });
    }
}
