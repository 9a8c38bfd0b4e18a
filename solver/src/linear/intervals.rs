//! Finding numbers by narrowing intervals, as a constraint solver does.
//!
//! Each sum narrows the intervals of its variables, which is known as bounds propagation. A *dive*
//! then fixes one variable after another, without going back. That settles everyday rules in a few
//! microseconds. What it leaves undecided goes to the simplex method.
//!
//! A *subject* is a variable or a sum. Each change of an interval is kept with its cause, so that
//! a conflict can be traced back to the facts behind it.

use std::collections::VecDeque;

use num_integer::Integer;
use tcsat_encoder::{Claim, Theory};

use super::hall::{self, Member};
use super::simplex::Side;

/// One round of narrowing visits each sum at most this often on average. Rules such as `A < B` and
/// `B < A` would otherwise narrow their intervals by one number at a time.
const VISITS_PER_SUM: usize = 20;
/// A conflict of more facts than this is not made smaller.
const LONGEST_MINIMISED: usize = 64;

/// A claim that holds of a subject, with the name by which it is blamed.
#[derive(Clone, Copy)]
pub struct Given {
    pub name: usize,
    pub subject: usize,
    pub claim: Claim,
}

pub enum Outcome {
    /// Holds the value of each variable.
    Point(Vec<i128>),
    /// Holds the names of claims that cannot all hold.
    Conflict(Vec<usize>),
    Undecided,
}

/// Why narrowing ended early.
enum Halt {
    /// This subject has no number left.
    Empty(usize),
    TooSlow,
}

#[derive(Clone, Copy)]
enum Cause {
    Claim(usize),
    /// The named claim forbids the number at which this end stood.
    Hole(usize),
    /// The other terms of this row leave no more room.
    Row(usize),
    Dive,
}

#[derive(Clone, Copy)]
struct End {
    limit: i128,
    /// The position in the trail of the change that set it, unless it always holds.
    change: Option<usize>,
}

struct Change {
    subject: usize,
    side: Side,
    before: End,
    cause: Cause,
}

pub struct Intervals {
    variable_count: usize,
    /// A row is a sum's terms and then the sum itself with the factor -1, so it adds up to 0.
    rows: Vec<Vec<(usize, i128)>>,
    /// The low and the high end of each subject.
    ends: Vec<[End; 2]>,
    /// For each subject, the rows that hold it and about which something is claimed.
    watching: Vec<Vec<usize>>,
    /// For each subject, the numbers that it must not be, with the names of those claims.
    holes: Vec<Vec<(i128, usize)>>,
    /// The rows about which something is claimed.
    active_rows: Vec<usize>,
    /// For each of those rows, whether some claim bounds its sum.
    is_bounded: Vec<bool>,
    trail: Vec<Change>,
    waiting: VecDeque<usize>,
    is_waiting: Vec<bool>,
}

impl Intervals {
    pub fn new(theory: &Theory) -> Self {
        let variable_count = theory.limits.len();
        let interval = |(low, high)| [low, high].map(|limit| End { limit, change: None });
        let mut intervals = Self {
            variable_count,
            rows: Vec::new(),
            ends: theory.limits.iter().copied().map(interval).collect(),
            watching: vec![Vec::new(); variable_count + theory.sums.len()],
            holes: vec![Vec::new(); variable_count + theory.sums.len()],
            active_rows: Vec::new(),
            is_bounded: vec![false; theory.sums.len()],
            trail: Vec::new(),
            waiting: VecDeque::new(),
            is_waiting: vec![false; theory.sums.len()],
        };
        for (subject, sum) in (variable_count..).zip(&theory.sums) {
            intervals.ends.push(interval(intervals.span(sum)));
            intervals.rows.push([&sum[..], &[(subject, -1)]].concat());
        }
        intervals
    }

    /// Seeks numbers for which all the claims hold. They are near those of `wanted` if that is easy,
    /// and the variable `first` has the first pick.
    pub fn solve(&mut self, claims: &[Given], wanted: &[i128], first: Option<usize>) -> Outcome {
        match self.start(claims) {
            Ok(()) => {}
            Err(Halt::TooSlow) => return Outcome::Undecided,
            Err(Halt::Empty(subject)) => {
                let blamed = self.blame([subject]);
                return Outcome::Conflict(self.minimised(claims, blamed));
            }
        }
        let mut order: Vec<usize> = first.into_iter().chain(0..self.variable_count).collect();
        if let Some(point) = self.dive(&order, |variable| wanted[variable]) {
            return Outcome::Point(point);
        }
        // Where numbers must differ, the one with the earliest deadline takes the lowest.
        order.sort_by_key(|&variable| self.limit(variable, Side::High));
        if let Some(point) = self.dive(&order, |_| i128::MIN) {
            return Outcome::Point(point);
        }
        self.crowding().map_or(Outcome::Undecided, Outcome::Conflict)
    }

    #[inline]
    fn limit(&self, subject: usize, side: Side) -> i128 {
        self.ends[subject][side as usize].limit
    }

    /// The least and the most that some terms can add up to.
    #[inline]
    fn span(&self, terms: &[(usize, i128)]) -> (i128, i128) {
        terms.iter().fold((0, 0), |(least, most), &(subject, factor)| {
            let (low, high) = self.term_span(subject, factor);
            (least + low, most + high)
        })
    }

    #[inline]
    fn term_span(&self, subject: usize, factor: i128) -> (i128, i128) {
        let [low, high] = self.ends[subject].map(|end| end.limit * factor);
        if factor > 0 { (low, high) } else { (high, low) }
    }

    /// Forgets the earlier claims, and narrows the intervals by these.
    fn start(&mut self, claims: &[Given]) -> Result<(), Halt> {
        self.undo(0);
        for row in self.active_rows.drain(..) {
            for &(subject, _) in &self.rows[row] {
                self.watching[subject].clear();
                self.holes[subject].clear();
            }
        }
        for &Given { name, subject, claim } in claims {
            if subject >= self.variable_count && self.watching[subject].is_empty() {
                let row = subject - self.variable_count;
                self.active_rows.push(row);
                self.is_bounded[row] = false;
                self.wake(row);
                for &(member, _) in &self.rows[row] {
                    self.watching[member].push(row);
                }
            }
            if let Claim::Not(number) = claim {
                debug_assert!(subject >= self.variable_count, "only sums have holes");
                self.holes[subject].push((number, name));
            } else if let Some(row) = subject.checked_sub(self.variable_count) {
                self.is_bounded[row] = true;
            }
        }
        for &Given { name, subject, claim } in claims {
            if let Claim::Between(low, high) = claim {
                for (side, limit) in [(Side::Low, low), (Side::High, high)] {
                    if let Some(limit) = limit {
                        self.narrow(subject, side, limit, Cause::Claim(name))?;
                    }
                }
            } else {
                self.step_over_holes(subject, Side::Low)?;
                self.step_over_holes(subject, Side::High)?;
            }
        }
        self.propagate()
    }

    /// Takes back all but the first `kept` changes, and leaves no row waiting.
    fn undo(&mut self, kept: usize) {
        for change in self.trail.drain(kept..).rev() {
            self.ends[change.subject][change.side as usize] = change.before;
        }
        for row in self.waiting.drain(..) {
            self.is_waiting[row] = false;
        }
    }

    #[inline]
    fn wake(&mut self, row: usize) {
        if !std::mem::replace(&mut self.is_waiting[row], true) {
            self.waiting.push_back(row);
        }
    }

    /// Moves one end of an interval inwards, unless it is there already.
    fn narrow(
        &mut self,
        subject: usize,
        side: Side,
        limit: i128,
        cause: Cause,
    ) -> Result<(), Halt> {
        let before = self.ends[subject][side as usize];
        let is_tighter =
            if side == Side::Low { limit > before.limit } else { limit < before.limit };
        if !is_tighter {
            return Ok(());
        }
        self.ends[subject][side as usize] = End { limit, change: Some(self.trail.len()) };
        self.trail.push(Change { subject, side, before, cause });
        if self.limit(subject, Side::Low) > self.limit(subject, Side::High) {
            return Err(Halt::Empty(subject));
        }
        // What a sum learns from its own terms tells those nothing.
        if subject < self.variable_count || !matches!(cause, Cause::Row(_)) {
            for position in 0..self.watching[subject].len() {
                self.wake(self.watching[subject][position]);
            }
        }
        if matches!(cause, Cause::Hole(_)) { Ok(()) } else { self.step_over_holes(subject, side) }
    }

    #[inline]
    fn step_over_holes(&mut self, subject: usize, side: Side) -> Result<(), Halt> {
        while let Some(&(number, name)) =
            self.holes[subject].iter().find(|(number, _)| *number == self.limit(subject, side))
        {
            let next = if side == Side::Low { number + 1 } else { number - 1 };
            self.narrow(subject, side, next, Cause::Hole(name))?;
        }
        Ok(())
    }

    fn propagate(&mut self) -> Result<(), Halt> {
        for _ in 0..=VISITS_PER_SUM * self.active_rows.len() {
            let Some(row) = self.waiting.pop_front() else { return Ok(()) };
            self.is_waiting[row] = false;
            self.visit(row)?;
        }
        Err(Halt::TooSlow)
    }

    /// Says whether the row has only holes, and two open variables that can step around them.
    #[inline]
    fn is_idle(&self, row: usize) -> bool {
        let is_open = |&&(variable, _): &&(usize, i128)| {
            self.limit(variable, Side::Low) < self.limit(variable, Side::High)
        };
        let variables = &self.rows[row][..self.rows[row].len() - 1];
        !self.is_bounded[row] && variables.iter().filter(is_open).nth(1).is_some()
    }

    /// Narrows each term of a row to the room that the others leave it.
    fn visit(&mut self, row: usize) -> Result<(), Halt> {
        if self.is_idle(row) {
            return Ok(());
        }
        let (least, most) = self.span(&self.rows[row]);
        // The sum comes first, so that a row that cannot hold is blamed as a whole.
        for position in (0..self.rows[row].len()).rev() {
            let (subject, factor) = self.rows[row][position];
            let (low, high) = self.term_span(subject, factor);
            let [rising, falling] =
                if factor > 0 { [Side::High, Side::Low] } else { [Side::Low, Side::High] };
            if low - least < high {
                let limit = inwards(low - least, factor, rising);
                self.narrow(subject, rising, limit, Cause::Row(row))?;
            }
            if high - most > low {
                let limit = inwards(high - most, factor, falling);
                self.narrow(subject, falling, limit, Cause::Row(row))?;
            }
        }
        Ok(())
    }

    /// Fixes the variables in this order. Each takes what is wanted of it, or else an end.
    fn dive(&mut self, order: &[usize], wanted: impl Fn(usize) -> i128) -> Option<Vec<i128>> {
        let start = self.trail.len();
        let is_whole = order.iter().all(|&variable| {
            let [low, high] = self.ends[variable].map(|end| end.limit);
            let nearest = wanted(variable).clamp(low, high);
            let ends = [low, high].into_iter().filter(|&end| end != nearest);
            [nearest].into_iter().chain(ends).any(|number| self.fix(variable, number))
        });
        let numbers = (0..self.variable_count).map(|variable| self.limit(variable, Side::Low));
        let point = is_whole.then(|| numbers.collect());
        self.undo(start);
        point
    }

    /// Fixes a variable, or leaves everything as it was and returns false.
    fn fix(&mut self, variable: usize, number: i128) -> bool {
        let kept = self.trail.len();
        let is_fixed = self.narrow(variable, Side::Low, number, Cause::Dive).is_ok()
            && self.narrow(variable, Side::High, number, Cause::Dive).is_ok()
            && self.propagate().is_ok();
        if !is_fixed {
            self.undo(kept);
        }
        is_fixed
    }

    /// Names the claims from which the intervals of these subjects follow.
    fn blame(&self, subjects: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let ends = subjects.into_iter().flat_map(|subject| self.ends[subject]);
        let mut waiting: Vec<usize> = ends.filter_map(|end| end.change).collect();
        let mut is_seen = vec![false; self.trail.len()];
        let mut blamed = Vec::new();
        while let Some(position) = waiting.pop() {
            if std::mem::replace(&mut is_seen[position], true) {
                continue;
            }
            let Change { subject, side, before, cause } = self.trail[position];
            match cause {
                Cause::Claim(name) => blamed.push(name),
                Cause::Hole(name) => {
                    blamed.push(name);
                    waiting.extend(before.change);
                }
                Cause::Row(row) => {
                    let terms = &self.rows[row];
                    let is_positive = terms.iter().any(|&(it, factor)| it == subject && factor > 0);
                    for &(other, factor) in terms.iter().filter(|(other, _)| *other != subject) {
                        let side = if (factor > 0) == is_positive { side.opposite() } else { side };
                        waiting.extend(self.change_before(other, side, position));
                    }
                }
                Cause::Dive => unreachable!("a dive is taken back before anything is blamed"),
            }
        }
        blamed.sort_unstable();
        blamed.dedup();
        blamed
    }

    /// Finds the change that had set this end when the trail was `length` long.
    fn change_before(&self, subject: usize, side: Side, length: usize) -> Option<usize> {
        let latest = self.ends[subject][side as usize].change;
        let changes = std::iter::successors(latest, |&change| self.trail[change].before.change);
        changes.into_iter().find(|&change| change < length)
    }

    /// Drops each blamed claim without which there is still a conflict. A sum blames all its terms,
    /// and the SAT solver would otherwise go through every combination of the innocent ones.
    fn minimised(&mut self, claims: &[Given], blamed: Vec<usize>) -> Vec<usize> {
        if !(4..=LONGEST_MINIMISED).contains(&blamed.len()) {
            return blamed;
        }
        let mut needed: Vec<Given> =
            claims.iter().copied().filter(|claim| blamed.contains(&claim.name)).collect();
        for position in (0..needed.len()).rev() {
            let claim = needed.remove(position);
            if !matches!(self.start(&needed), Err(Halt::Empty(_))) {
                needed.insert(position, claim);
            }
        }
        needed.into_iter().map(|claim| claim.name).collect()
    }

    /// Names the claims by which more variables must differ than there are numbers for them.
    fn crowding(&self) -> Option<Vec<usize>> {
        let mut differences = hall::Differences::new();
        for &row in &self.active_rows {
            if let [(first, 1), (second, -1), (sum, _)] = self.rows[row][..]
                && let Some(&(_, name)) = self.holes[sum].iter().find(|(number, _)| *number == 0)
            {
                differences.insert((first, second), name);
            }
        }
        let member = |variable: usize| {
            let [low, high] = self.ends[variable].map(|end| end.limit);
            Member { variable, low, high }
        };
        let crowd = hall::crowd((0..self.variable_count).map(member).collect(), &differences)?;
        let mut blamed = self.blame(crowd.iter().copied());
        for &first in &crowd {
            blamed.extend(crowd.iter().filter_map(|&second| differences.get(&(first, second))));
        }
        Some(blamed)
    }
}

/// Divides the limit of a term by its factor, and rounds towards the inside of the interval.
#[inline]
fn inwards(limit: i128, factor: i128, side: Side) -> i128 {
    match (factor, side) {
        (1, _) => limit,
        (-1, _) => -limit,
        (_, Side::Low) => Integer::div_ceil(&limit, &factor),
        (_, Side::High) => Integer::div_floor(&limit, &factor),
    }
}
