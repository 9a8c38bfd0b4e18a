//! One walk over the required tuples. For each prefix, the tests that hold it are folded into the
//! set of values that they cover it with, so a word settles 64 tuples.

use multiversion::multiversion;
use tcsat_encoder::bits::{self, Matrix};
use tcsat_encoder::{Choice, Row};
use tcsat_solver::{Oracle, Stopped};

use super::Meter;
use super::credit::Credit;
use super::prover::Prover;

const PREFIXES_PER_STOP_CHECK: u32 = 4096;
/// The most words that are folded for one prefix, before the rest is looked up value by value.
const LONGEST_FOLD: usize = 20_000;

/// Which tuples to name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    /// Name none, and do not even tell the missing tuples from the infeasible ones.
    CountOnly,
    /// Name this many of the missing tuples.
    Missing(usize),
    /// Name every missing tuple that holds no invalid value.
    MissingValid,
    /// Name every infeasible tuple whose prefix is feasible, and whose last value is feasible with
    /// the rest of that prefix. The minimal infeasible tuples are among them.
    Infeasible,
}

/// The counts for the tuples of one size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Level {
    pub covered: u64,
    pub missing: u64,
    /// Tuples that some test holds.
    pub held: u64,
    /// Of those, the tuples of valid values that only tests with an invalid value hold.
    pub beside_invalid: u64,
}

/// What a sweep has counted and named.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// One level for each size of tuple, from 1.
    pub levels: Vec<Level>,
    /// The tuples that the [`Listing`] asked for, smallest first.
    pub listed: Vec<Vec<Choice>>,
}

impl Findings {
    pub(super) fn merged(mut self, parts: Vec<Self>, listing: Listing) -> Self {
        for part in parts {
            for (total, level) in self.levels.iter_mut().zip(part.levels) {
                total.covered += level.covered;
                total.missing += level.missing;
                total.held += level.held;
                total.beside_invalid += level.beside_invalid;
            }
            self.listed.extend(part.listed);
        }
        self.listed.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        if let Listing::Missing(most) = listing {
            self.listed.truncate(most);
        }
        self
    }

    pub fn holds_as_much_as(&self, other: &Self) -> bool {
        let held = |level: &Level| (level.held, level.beside_invalid);
        self.levels.iter().map(held).eq(other.levels.iter().map(held))
    }
}

/// The suite and the requirements, as bit sets.
pub struct Subject<'a> {
    meter: &'a Meter,
    listing: Listing,
    /// The choices of each test.
    tests: Matrix,
    /// The tests that hold each choice.
    holders: Matrix,
    all_tests: TestSet,
    /// The tests without an invalid value, unless that is all of them.
    plain_tests: Option<Vec<u64>>,
    /// The values of each required group.
    groups: Matrix,
    invalid: Vec<u64>,
    /// For each choice, the positions of the words of its holders that are not zero.
    filled_words: Vec<Vec<u32>>,
    /// For each choice, a set that includes every choice that could count beside it. This is kept
    /// only for tuples larger than pairs, where it lets a fold end as soon as nothing else is left.
    partners: Option<Matrix>,
}

/// The words of a set of tests that are not zero, each with its position.
type TestSet = Vec<(usize, u64)>;

impl<'a> Subject<'a> {
    pub fn new(
        meter: &'a Meter,
        mut rows: Vec<&Row>,
        oracle: Option<&Oracle>,
        listing: Listing,
    ) -> Self {
        let encoding = &*meter.encoding;
        let layout = &encoding.layout;
        let choice_count = layout.choice_count();
        // Sorted tests put those that share a prefix into few words.
        rows.sort_unstable();
        let mut tests = Matrix::new(rows.len(), choice_count);
        for (test, row) in rows.iter().enumerate() {
            for choice in row.iter() {
                bits::insert(&mut tests[test], choice.index());
            }
        }
        let holders = layout.holders(&rows);
        let mut groups = Matrix::new(meter.required.groups.len(), choice_count);
        for (index, group) in meter.required.groups.iter().enumerate() {
            let choices = group.parameters.iter().flat_map(|&param| layout.choices(param));
            for value in choices.filter(|&choice| layout.value(choice).is_some()) {
                bits::insert(&mut groups[index], value.index());
            }
        }
        let invalid = encoding.invalid_choices().iter().copied();
        let invalid = bits::from_members(choice_count, invalid.map(Choice::index));
        let plain_tests = (0..rows.len()).filter(|&test| !bits::overlap(&tests[test], &invalid));
        let plain_tests = bits::from_members(rows.len(), plain_tests);
        let all_tests = bits::from_members(rows.len(), 0..rows.len());
        let filled_words = |choice: usize| {
            let filled = (0..).zip(&holders[choice]).filter(|(_, word)| **word != 0);
            filled.map(|(position, _)| position).collect()
        };
        let needs_partners = meter.required.largest() > 2
            && !encoding.model.rules.is_empty()
            && listing != Listing::Infeasible;
        Self {
            all_tests: all_tests.into_iter().enumerate().collect(),
            plain_tests: (bits::count(&plain_tests) < rows.len()).then_some(plain_tests),
            filled_words: (0..choice_count).map(filled_words).collect(),
            partners: needs_partners.then(|| partners(&tests, &holders, choice_count, oracle)),
            meter,
            listing,
            tests,
            holders,
            groups,
            invalid,
        }
    }
}

/// For each choice, the choices that propagation allows beside it or, when only counting, those
/// that some test holds beside it.
fn partners(
    tests: &Matrix,
    holders: &Matrix,
    choice_count: usize,
    oracle: Option<&Oracle>,
) -> Matrix {
    let mut partners = Matrix::new(choice_count, choice_count);
    let mut propagator = oracle.map(|oracle| oracle.propagator().clone());
    for choice in 0..choice_count {
        match &mut propagator {
            Some(propagator) => {
                propagator.assume_only(&[Choice::new(choice)]);
                bits::unite(&mut partners[choice], propagator.possible());
            }
            None => {
                for test in bits::members(&holders[choice]) {
                    bits::unite(&mut partners[choice], &tests[test]);
                }
            }
        }
    }
    partners
}

/// One thread's depth-first walk over the prefixes of tuples.
pub struct Sweep<'a> {
    subject: &'a Subject<'a>,
    /// There is no prover when only counting.
    prover: Option<Prover>,
    prefix: Vec<Choice>,
    /// For each length of the prefix, the tests that hold that much of it.
    tests: Vec<TestSet>,
    /// For each length of the prefix, the later values that make a required, feasible tuple of it.
    extensions: Vec<Vec<u64>>,
    uncovered: Vec<u64>,
    listed_by_size: Vec<usize>,
    visits: u32,
    pub findings: Findings,
}

impl<'a> Sweep<'a> {
    pub fn new(subject: &'a Subject<'a>, prover: Option<Prover>) -> Self {
        let largest = subject.meter.required.largest().max(1);
        let no_choices = bits::empty(subject.meter.encoding.layout.choice_count());
        Self {
            subject,
            prover,
            prefix: Vec::new(),
            tests: vec![subject.all_tests.clone(); largest],
            extensions: vec![no_choices.clone(); largest],
            uncovered: no_choices,
            listed_by_size: vec![0; largest],
            visits: 0,
            findings: Findings { levels: vec![Level::default(); largest], listed: Vec::new() },
        }
    }

    /// Settles the tuples of one value, and returns those that larger ones start from.
    pub fn single_values(&mut self) -> Result<Vec<Choice>, Stopped> {
        self.extensions[0].fill(!0);
        self.keep_required();
        self.settle_extensions(0)?;
        let goes_on = self.extensions.len() > 1;
        Ok(bits::members(&self.extensions[0]).filter(|_| goes_on).map(Choice::new).collect())
    }

    pub fn start_from(&mut self, root: &Self) {
        self.extensions[0].clone_from(&root.extensions[0]);
    }

    /// Settles every tuple that begins with the prefix and `choice`.
    pub fn extend_with(&mut self, choice: Choice) -> Result<(), Stopped> {
        let Meter { encoding, required, .. } = self.subject.meter;
        let param = encoding.layout.param(choice);
        let length = self.prefix.len() + 1;
        let later_params = encoding.layout.param_count() - 1 - param.index();
        if length + later_params < required.smallest {
            return Ok(());
        }
        self.prefix.push(choice);
        let later = encoding.layout.range(param).end;
        let (shorter, longer) = self.extensions.split_at_mut(length);
        longer[0].copy_from_slice(&shorter[length - 1]);
        bits::remove_below(&mut longer[0], later);
        if let Some(partners) = &self.subject.partners {
            bits::intersect(&mut longer[0], &partners[choice.index()]);
        }
        self.keep_required();

        let (shorter, longer) = self.tests.split_at_mut(length);
        narrow(&shorter[length - 1], &self.subject.holders[choice.index()], &mut longer[0]);
        self.settle_extensions(later / 64)?;

        if length + 1 < self.extensions.len() {
            for word in later / 64..self.uncovered.len() {
                for next in bits::in_word(word, self.extensions[length][word]) {
                    self.extend_with(Choice::new(next))?;
                }
            }
        }
        self.prefix.pop();
        Ok(())
    }

    /// Drops the extensions that would not make a required tuple of the prefix.
    #[inline]
    fn keep_required(&mut self) {
        let Subject { meter, groups, invalid, listing, .. } = self.subject;
        let extensions = &mut self.extensions[self.prefix.len()];
        // With one group, what a prefix inherits lies within it already.
        if self.prefix.is_empty() || meter.required.groups.len() > 1 {
            let within = &mut self.uncovered;
            within.fill(0);
            for (index, group) in meter.required.groups.iter().enumerate() {
                let holds = |choice: &Choice| bits::contains(&groups[index], choice.index());
                if self.prefix.len() < group.strength && self.prefix.iter().all(holds) {
                    bits::unite(within, &groups[index]);
                }
            }
            bits::intersect(extensions, within);
        }
        meter.ignored.remove_extensions(&self.prefix, extensions);
        let after_invalid =
            self.prefix.last().is_some_and(|last| bits::contains(invalid, last.index()));
        if after_invalid || *listing == Listing::MissingValid {
            bits::subtract(extensions, invalid);
        }
    }

    /// Counts the extensions of the prefix, and drops the infeasible ones.
    #[inline]
    fn settle_extensions(&mut self, first_word: usize) -> Result<(), Stopped> {
        let length = self.prefix.len();
        self.visits = self.visits.wrapping_add(1);
        if self.visits.is_multiple_of(PREFIXES_PER_STOP_CHECK)
            && let Some(prover) = &self.prover
        {
            prover.check_stop()?;
        }
        self.uncovered.copy_from_slice(&self.extensions[length]);
        let (held, left) =
            strike_covered(self.subject, &self.tests[length], first_word, &mut self.uncovered);
        let level = &mut self.findings.levels[length];
        level.held += held;
        level.covered += held;

        let uncredited = self.held_only_beside_invalid_values(first_word)?;
        if left == 0 && uncredited.is_empty() {
            return Ok(());
        }
        bits::subtract(&mut self.extensions[length], &self.uncovered);
        self.findings.levels[length].covered -= uncredited.len() as u64;
        if self.subject.listing == Listing::CountOnly {
            return Ok(());
        }
        let Some(prover) = &mut self.prover else { return Ok(()) };
        let doubtful =
            (self.subject.listing == Listing::Infeasible).then(|| self.uncovered.clone());
        prover.keep_feasible(&self.prefix, &mut self.uncovered)?;
        bits::unite(&mut self.extensions[length], &self.uncovered);

        for choice in &uncredited {
            bits::insert(&mut self.uncovered, choice.index());
        }
        self.findings.levels[length].missing += bits::count(&self.uncovered) as u64;
        self.list(doubtful);
        Ok(())
    }

    /// The extensions that tests hold and yet do not cover, as [`Credit`] decides.
    fn held_only_beside_invalid_values(
        &mut self,
        first_word: usize,
    ) -> Result<Vec<Choice>, Stopped> {
        let Subject { plain_tests: Some(plain_tests), invalid, .. } = self.subject else {
            return Ok(Vec::new());
        };
        if self.prefix.iter().any(|choice| bits::contains(invalid, choice.index())) {
            return Ok(Vec::new());
        }
        let length = self.prefix.len();
        let mut held = self.extensions[length].clone();
        bits::subtract(&mut held, &self.uncovered);
        bits::subtract(&mut held, invalid);
        let mut plain_holders = TestSet::new();
        narrow(&self.tests[length], plain_tests, &mut plain_holders);
        let (_, not_in_plain_tests) =
            strike_covered(self.subject, &plain_holders, first_word, &mut held);
        self.findings.levels[length].beside_invalid += not_in_plain_tests;

        let mut uncredited = Vec::new();
        if let Some(prover) = &mut self.prover {
            for choice in bits::members(&held).map(Choice::new) {
                let tuple = [&self.prefix[..], &[choice]].concat();
                if Credit::of(&tuple, prover)? == Credit::PlainTests {
                    uncredited.push(choice);
                }
            }
        }
        Ok(uncredited)
    }

    /// Names the missing extensions. Where the infeasible ones are wanted instead, `doubtful` holds
    /// all that were uncovered.
    fn list(&mut self, mut doubtful: Option<Vec<u64>>) {
        let length = self.prefix.len();
        if length + 1 < self.subject.meter.required.smallest {
            return;
        }
        let room = match self.subject.listing {
            Listing::CountOnly => 0,
            Listing::Missing(most) => most - self.listed_by_size[length],
            Listing::MissingValid | Listing::Infeasible => usize::MAX,
        };
        if let Some(doubtful) = &mut doubtful {
            bits::subtract(doubtful, &self.uncovered);
        }
        for last in bits::members(doubtful.as_ref().unwrap_or(&self.uncovered)).take(room) {
            self.findings.listed.push([&self.prefix[..], &[Choice::new(last)]].concat());
            self.listed_by_size[length] += 1;
        }
    }
}

/// Writes the intersection of `tests` and `holders` into `narrowed`.
#[inline]
fn narrow(tests: &TestSet, holders: &[u64], narrowed: &mut TestSet) {
    // Writing every word and keeping only some avoids a branch that cannot be predicted.
    narrowed.resize(tests.len(), (0, 0));
    let mut kept = 0;
    for &(position, word) in tests {
        let both = word & holders[position];
        narrowed[kept] = (position, both);
        kept += usize::from(both != 0);
    }
    narrowed.truncate(kept);
}

/// Removes from `choices` those that one of `set` holds. Returns how many went and how many stay.
#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
fn strike_covered(
    subject: &Subject,
    set: &[(usize, u64)],
    first_word: usize,
    choices: &mut [u64],
) -> (u64, u64) {
    let choices = &mut choices[first_word..];
    let before = bits::count(choices) as u64;
    let mut folded = 0;
    for (done, &(position, word)) in set.iter().enumerate() {
        if folded * choices.len() > LONGEST_FOLD {
            strike_one_by_one(subject, &set[done..], first_word, choices);
            break;
        }
        for test in bits::in_word(position, word) {
            let mut left = 0;
            for (wanted, held) in choices.iter_mut().zip(&subject.tests[test][first_word..]) {
                *wanted &= !held;
                left |= *wanted;
            }
            if left == 0 {
                return (before, 0);
            }
            folded += 1;
        }
    }
    let left = bits::count(choices) as u64;
    (before - left, left)
}

/// What a long fold leaves is rare or impossible, and is quicker to look up by its own tests.
fn strike_one_by_one(
    subject: &Subject,
    set: &[(usize, u64)],
    first_word: usize,
    choices: &mut [u64],
) {
    let mut tests = vec![0; subject.holders.width()];
    for &(position, word) in set {
        tests[position] = word;
    }
    for (index, word) in choices.iter_mut().enumerate() {
        for choice in bits::in_word(first_word + index, *word) {
            let holders = &subject.holders[choice];
            let is_shared =
                |&position: &u32| holders[position as usize] & tests[position as usize] != 0;
            if subject.filled_words[choice].iter().any(is_shared) {
                *word &= !(1 << (choice % 64));
            }
        }
    }
}
