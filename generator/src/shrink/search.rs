//! Weighted local search: drop the test that covers least alone, then move values around until
//! coverage is whole again. A tuple that no test can take cheaply gains weight until one can.

use multiversion::multiversion;
use tcsat_encoder::{Choice, Row, bits};
use tcsat_solver::{Oracle, Stop, Stopped};

use super::ledger::Ledger;
use super::tally::Method;
use crate::mend::{Mender, Outcome, Terms};
use crate::problem::Problem;
use crate::random::Random;

/// As the step of a cell's last change, this keeps it tabu for ever.
const LOCKED: u32 = u32::MAX;
const STEPS_PER_STOP_CHECK: u32 = 16;

pub fn tune(name: &str, default: i64) -> i64 {
    std::env::var(name).map_or(default, |v| v.parse().unwrap())
} //TUNE

/// No one setting wins everywhere, so workers differ.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    /// Steps for which a changed cell stays as it is.
    pub tabu: u32,
    /// After a move that gains nothing, a missing tuple gains weight once in so many times.
    pub plateau_odds: usize,
    /// Tests in which a tuple is tried with mending.
    pub mend_attempts: usize,
    pub raise_share: i32,
    pub move_odds: usize,
    pub mode: i64,
}

/// What can be handed from a worker that is ahead to one that is behind.
#[derive(Clone)]
pub struct State<'p> {
    ledger: Ledger<'p>,
    /// By parameter, then by test.
    changed_at: Vec<u32>,
    step: u32,
    /// The smallest complete suite so far: these rows, less the dropped ones.
    saved: Vec<Row>,
    saved_kept: Vec<u64>,
    unsaved: Vec<u64>,
}

impl<'p> State<'p> {
    pub fn new(problem: &'p Problem, rows: Vec<Row>, stop: &Stop) -> Result<Self, Stopped> {
        let ledger = Ledger::new(problem, rows.clone(), Method::quickest, stop)?;
        let mut changed_at = vec![0; problem.layout().param_count() * rows.len()];
        for (test, draft) in problem.frozen.iter().enumerate() {
            bits::members(&draft.locked)
                .for_each(|param| changed_at[param * rows.len() + test] = LOCKED);
        }
        let (saved_kept, unsaved) = (ledger.kept().to_vec(), bits::empty(rows.len()));
        Ok(Self { ledger, changed_at, step: 100, saved: rows, saved_kept, unsaved })
    }

    pub fn best_size(&self) -> usize {
        bits::count(&self.saved_kept)
    }

    pub fn best(&self) -> Vec<Row> {
        bits::members(&self.saved_kept).map(|test| self.saved[test].clone()).collect()
    }

    pub fn missing_count(&self) -> usize {
        self.ledger.missing().len()
    }

    fn save(&mut self) {
        for test in bits::members(&self.unsaved) {
            self.saved[test].copy_from_slice(&self.ledger.rows[test]);
        }
        self.unsaved.fill(0);
        self.saved_kept.copy_from_slice(self.ledger.kept());
    }

    #[inline]
    fn changes_of(&self, param: usize) -> &[u32] {
        &self.changed_at[param * self.ledger.capacity()..][..self.ledger.capacity()]
    }
}

#[derive(Clone, Copy)]
struct Candidate {
    test: usize,
    /// Weight gained less weight lost.
    score: i64,
    /// The latest step at which one of the cells to change was changed.
    last_change: u32,
}

pub struct Search<'p> {
    problem: &'p Problem,
    pub state: State<'p>,
    style: Style,
    oracle: Oracle,
    mender: Mender<'p>,
    random: Random,
    /// The tuple being placed and what it implies; and the same by parameter.
    target: Vec<Choice>,
    target_cells: Vec<Option<Choice>>,
    /// By test.
    scores: Vec<i32>,
    last_changes: Vec<u32>,
    shortlist: Vec<Candidate>,
    changes: Vec<Choice>,
    scratch: Row,
    tests: Vec<u64>,
    work: u64,
    pub stats: [u64; 4],
}

impl<'p> Search<'p> {
    pub fn new(
        problem: &'p Problem,
        state: State<'p>,
        style: Style,
        oracle: Oracle,
        random: Random,
    ) -> Self {
        Self {
            problem,
            state,
            style,
            oracle,
            mender: Mender::new(problem),
            random,
            target: Vec::new(),
            target_cells: vec![None; problem.layout().param_count()],
            scores: Vec::new(),
            last_changes: Vec::new(),
            shortlist: Vec::new(),
            changes: Vec::new(),
            scratch: Vec::new(),
            tests: Vec::new(),
            work: 0,
            stats: [0; 4],
        }
    }

    /// Searches until `budget` is spent or a complete suite has no more than `enough` tests.
    pub fn run(&mut self, budget: u64, enough: usize) -> Result<(), Stopped> {
        let mut spent = 0;
        loop {
            let is_whole = self.state.ledger.missing().is_empty();
            if is_whole {
                self.state.save();
            }
            if self.state.best_size() <= enough.max(self.problem.frozen.len()) || spent >= budget {
                return Ok(());
            }
            if is_whole || self.state.step.is_multiple_of(STEPS_PER_STOP_CHECK) {
                self.oracle.stop().check()?;
            }
            if is_whole {
                self.drop_a_test()?
            } else {
                self.step()?
            }
            spent += std::mem::take(&mut self.work) + std::mem::take(&mut self.state.ledger.work);
            spent += std::mem::take(&mut self.mender.work) + self.oracle.take_work();
        }
    }

    fn drop_a_test(&mut self) -> Result<(), Stopped> {
        // Dropped tests still cost time in every step, so they are cleared out now and then.
        if self.state.best_size() * 4 < self.state.ledger.capacity() * 3 {
            self.state = State::new(self.problem, self.state.best(), self.oracle.stop())?;
        }
        let ledger = &mut self.state.ledger;
        self.scores.clear();
        self.scores.resize(ledger.capacity(), 0);
        for param in 0..self.problem.layout().param_count() {
            self.scores
                .iter_mut()
                .zip(ledger.losses(param))
                .for_each(|(sum, loss)| *sum = sum.saturating_add(*loss));
        }
        self.work += (self.problem.layout().param_count() * ledger.capacity() / 2) as u64;
        let droppable = bits::members(ledger.kept()).skip(self.problem.frozen.len());
        if let Some(test) =
            droppable.min_by_key(|&test| (self.scores[test], self.random.below(1 << 30)))
        {
            ledger.drop_test(test);
        }
        Ok(())
    }

    fn step(&mut self) -> Result<(), Stopped> {
        self.advance_clock();
        self.stats[0] += 1;
        let picked = self.random.below(self.state.ledger.missing().len());
        self.aim_at(picked);
        self.score_tests();
        let is_constrained = self.oracle.propagator.depth() > 0;
        self.fill_shortlist(if is_constrained { self.style.mend_attempts } else { 1 });
        let best = match self.best_mended() {
            Some(best) => Some(best),
            None => self.ask_solver()?,
        };
        let Some(best) = best else {
            return Ok(());
        };
        if best.score < 0 {
            let amount = 1 + (-best.score) as i32 / self.style.raise_share;
            self.state.ledger.raise(picked, amount);
            if !self.random.one_in(self.style.move_odds) {
                return Ok(());
            }
        }
        self.stats[1] += 1;
        self.stats[2] += self.changes.len() as u64;
        let State { ledger, changed_at, step, unsaved, .. } = &mut self.state;
        ledger.rewrite(best.test, &self.changes);
        bits::insert(unsaved, best.test);
        for &choice in &self.changes {
            changed_at
                [self.problem.layout().param(choice).index() * ledger.capacity() + best.test] =
                *step;
        }
        // Without this, the search can circle for ever around one tuple.
        if best.score == 0
            && !ledger.missing().is_empty()
            && self.random.one_in(self.style.plateau_odds)
        {
            ledger.raise(self.random.below(ledger.missing().len()), 1);
        }
        Ok(())
    }

    fn advance_clock(&mut self) {
        let State { changed_at, step, .. } = &mut self.state;
        *step += 1;
        if *step == LOCKED - 1 {
            changed_at.iter_mut().filter(|at| **at != LOCKED).for_each(|at| *at = 0);
            *step = 100;
        }
    }

    fn aim_at(&mut self, missing: usize) {
        let layout = self.problem.layout();
        self.target
            .drain(..)
            .for_each(|choice| self.target_cells[layout.param(choice).index()] = None);
        let tuple = &self.state.ledger.missing()[missing].tuple;
        self.oracle.propagator.assume_only(tuple);
        for choice in tuple.iter().copied().chain(self.oracle.propagator.taken_since(0)) {
            if self.target_cells[layout.param(choice).index()].replace(choice).is_none() {
                self.target.push(choice);
            }
        }
    }

    /// What writing the target into each test would gain and lose, before any mending.
    fn score_tests(&mut self) {
        let (ledger, layout) = (&self.state.ledger, self.problem.layout());
        self.scores.clear();
        self.scores.resize(ledger.capacity(), 0);
        self.last_changes.clear();
        self.last_changes.resize(ledger.capacity(), 0);
        for &choice in &self.target {
            let param = layout.param(choice).index();
            let cells = Cells {
                choices: ledger.column(param),
                losses: ledger.losses(param),
                changed_at: self.state.changes_of(param),
            };
            charge_changes(cells, choice, &mut self.scores, &mut self.last_changes);
        }
        self.work +=
            100 + (self.target.len() * (8 + ledger.capacity() / 6) + ledger.capacity()) as u64;

        let mut gained_anywhere = 0;
        for missing in ledger.missing() {
            let (mut written, mut clashes) = (0, false);
            for &choice in &missing.tuple {
                let cell = self.target_cells[layout.param(choice).index()];
                written += usize::from(cell.is_some());
                clashes |= cell.is_some_and(|cell| cell != choice);
            }
            if clashes || written == 0 {
                continue;
            }
            if written == missing.tuple.len() {
                gained_anywhere += missing.weight;
                continue;
            }
            self.tests.clear();
            self.tests.extend_from_slice(ledger.kept());
            for &choice in missing
                .tuple
                .iter()
                .filter(|&&c| self.target_cells[layout.param(c).index()].is_none())
            {
                bits::intersect(&mut self.tests, ledger.holders(choice));
            }
            for test in bits::members(&self.tests) {
                self.scores[test] = self.scores[test].wrapping_add(missing.weight);
                self.work += 2;
            }
            self.work += 15 + self.tests.len() as u64;
        }
        self.work += 4 * ledger.missing().len() as u64;
        self.scores.iter_mut().for_each(|score| *score = score.wrapping_add(gained_anywhere));
    }

    /// The best tests that are not tabu, best first. Ties go to the cells unchanged for longest.
    fn fill_shortlist(&mut self, length: usize) {
        let tabu_from = self.state.step - self.style.tabu;
        let rank = |candidate: &Candidate| (-candidate.score, candidate.last_change);
        self.shortlist.clear();
        let mut least = i32::MIN;
        for (test, (&score, &last_change)) in self.scores.iter().zip(&self.last_changes).enumerate()
        {
            if score < least
                || last_change >= tabu_from
                || !bits::contains(self.state.ledger.kept(), test)
            {
                continue;
            }
            let candidate = Candidate { test, score: score.into(), last_change };
            let position = self.shortlist.partition_point(|other| rank(other) <= rank(&candidate));
            if position < length {
                self.shortlist.truncate(length - 1);
                self.shortlist.insert(position, candidate);
                least = self.shortlist.get(length - 1).map_or(least, |last| last.score as i32);
            }
        }
    }

    /// The best of the shortlist once mended. Leaves its new values in `changes`.
    fn best_mended(&mut self) -> Option<Candidate> {
        let mut best: Option<Candidate> = None;
        let tabu_from = self.state.step - self.style.tabu;
        for &candidate in &self.shortlist {
            let budget = best.map_or(i64::MAX, |best| candidate.score - best.score - 1);
            if budget < 0 {
                break;
            }
            self.scratch = std::mem::take(&mut self.state.ledger.rows[candidate.test]);
            let state = &self.state;
            let price = |param| {
                (state.changes_of(param)[candidate.test] < tabu_from)
                    .then(|| state.ledger.losses(param)[candidate.test].into())
            };
            let terms = Terms { allowed: self.oracle.propagator.possible(), price, budget };
            if let Outcome::Mended(price) =
                self.mender.write(&mut self.scratch, &self.target, &terms, &mut self.random)
            {
                best = Some(Candidate { score: candidate.score - price, ..candidate });
                self.changes.clear();
                self.changes.extend(self.mender.changes(&self.scratch));
            }
            self.mender.undo(&mut self.scratch);
            self.state.ledger.rows[candidate.test] = std::mem::take(&mut self.scratch);
        }
        best
    }

    /// Where mending failed everywhere: a test near one of the shortlist, keeping its dearest cells.
    fn ask_solver(&mut self) -> Result<Option<Candidate>, Stopped> {
        if self.shortlist.is_empty() {
            return Ok(None);
        }
        self.stats[3] += 1;
        let candidate = self.shortlist[self.random.below(self.shortlist.len())];
        let (layout, ledger) = (self.problem.layout(), &self.state.ledger);
        let old = &ledger.rows[candidate.test];
        let loss =
            |choice: Choice| i64::from(ledger.losses(layout.param(choice).index())[candidate.test]);
        let mut required = self.target.clone();
        required.extend(
            self.problem
                .frozen
                .get(candidate.test)
                .into_iter()
                .flat_map(|draft| draft.locked_choices()),
        );
        let is_free = |choice: &Choice| self.target_cells[layout.param(*choice).index()].is_none();
        let mut preferred: Vec<Choice> = old.iter().copied().filter(is_free).collect();
        preferred.sort_by_cached_key(|&choice| -loss(choice));
        self.work += 30 * old.len() as u64;

        let Some(new) = self.oracle.complete(&required, &preferred)? else { return Ok(None) };
        let changed = || old.iter().zip(&new).filter(|(old, new)| old != new);
        let price: i64 = changed().filter(|(old, _)| is_free(old)).map(|(&old, _)| loss(old)).sum();
        self.changes.clear();
        self.changes.extend(changed().map(|(_, &new)| new));
        Ok(Some(Candidate { score: candidate.score - price, ..candidate }))
    }
}

/// One parameter's cells, by test.
struct Cells<'a> {
    choices: &'a [Choice],
    losses: &'a [i32],
    changed_at: &'a [u32],
}

#[multiversion(targets("x86_64+avx2"))]
fn charge_changes(cells: Cells, new: Choice, scores: &mut [i32], last_changes: &mut [u32]) {
    let cells = cells.choices.iter().zip(cells.losses).zip(cells.changed_at);
    for (((&choice, &loss), &changed_at), (score, last_change)) in
        cells.zip(scores.iter_mut().zip(last_changes))
    {
        let changes = choice != new;
        *score = score.wrapping_sub(if changes { loss } else { 0 });
        *last_change = (*last_change).max(if changes { changed_at } else { 0 });
    }
}
