//! Answers by enumeration.

use std::collections::BTreeSet;

use super::spec::{Cells, Rule, Spec};

/// Parameters and values, ascending.
pub type Tuple = Vec<(usize, usize)>;

pub fn holds(cells: &Cells, tuple: &[(usize, usize)]) -> bool {
    tuple.iter().all(|&(param, value)| cells[param] == Some(value))
}

/// Every non-empty set of the test's values.
pub fn tuples_of(cells: &Cells) -> impl Iterator<Item = Tuple> {
    let values: Tuple =
        cells.iter().enumerate().filter_map(|(param, cell)| Some((param, (*cell)?))).collect();
    (1..1usize << values.len()).map(move |mask| {
        (0..values.len()).filter(|at| mask >> at & 1 == 1).map(|at| values[at]).collect()
    })
}

impl Spec {
    /// Every table row, valid or not, with skips only where some rule names the parameter.
    pub fn all_rows(&self) -> Vec<Cells> {
        let mut rows = vec![Cells::new()];
        for (param, values) in self.invalid.iter().enumerate() {
            let is_skippable = self
                .rules
                .iter()
                .any(|rule| matches!(rule, Rule::Skip(_, params) if params.contains(&param)));
            let options: Cells =
                (0..values.len()).map(Some).chain(is_skippable.then_some(None)).collect();
            rows = rows
                .iter()
                .flat_map(|row| options.iter().map(move |&cell| [row, &[cell][..]].concat()))
                .collect();
        }
        rows
    }

    pub fn invalid_count(&self, cells: &Cells) -> usize {
        cells
            .iter()
            .zip(&self.invalid)
            .filter(|(cell, invalid)| cell.is_some_and(|value| invalid[value]))
            .count()
    }

    /// What holds whichever rules are enforced: nothing is skipped without a reason, and there is
    /// at most one invalid value.
    pub fn obeys_the_language(&self, cells: &Cells) -> bool {
        let has_reason = |param: usize| {
            cells[param].is_some() || self.rules.iter().any(|rule| rule.skips(param, cells))
        };
        self.invalid_count(cells) <= 1 && (0..cells.len()).all(has_reason)
    }

    pub fn tests_under(&self, rules: &[usize]) -> Vec<Cells> {
        let is_valid = |cells: &Cells| {
            self.obeys_the_language(cells)
                && !rules.iter().any(|&rule| self.rules[rule].is_broken(cells))
        };
        self.all_rows().into_iter().filter(is_valid).collect()
    }

    pub fn valid_tests(&self) -> Vec<Cells> {
        self.tests_under(&(0..self.rules.len()).collect::<Vec<_>>())
    }

    fn is_required(&self, tuple: &Tuple) -> bool {
        let is_lowered = |(strength, params): &(usize, Vec<usize>)| {
            *strength < self.strength
                && tuple.len() > *strength
                && tuple.iter().any(|(p, _)| params.contains(p))
        };
        let is_added = |(strength, params): &(usize, Vec<usize>)| {
            *strength >= self.strength
                && tuple.len() <= *strength
                && tuple.iter().all(|(p, _)| params.contains(p))
        };
        let is_ignored = |combination: &Vec<(usize, Vec<usize>)>| {
            combination
                .iter()
                .all(|(param, values)| tuple.iter().any(|(p, v)| p == param && values.contains(v)))
        };
        let overall = tuple.len() <= self.strength && !self.groups.iter().any(is_lowered);
        (overall || self.groups.iter().any(is_added)) && !self.ignored.iter().any(is_ignored)
    }
}

/// What a suite for one model must do.
pub struct Demands<'s> {
    spec: &'s Spec,
    pub valid: Vec<Cells>,
    pub tuples: BTreeSet<Tuple>,
    /// The tuples that some test without an invalid value holds.
    plain: BTreeSet<Tuple>,
}

impl<'s> Demands<'s> {
    pub fn new(spec: &'s Spec) -> Self {
        Self::of_tests(spec, spec.valid_tests())
    }

    /// As if these were the valid tests.
    pub fn of_tests(spec: &'s Spec, valid: Vec<Cells>) -> Self {
        let required = |cells| tuples_of(cells).filter(|tuple| spec.is_required(tuple));
        let tuples = valid.iter().flat_map(required).collect();
        let plain = valid
            .iter()
            .filter(|cells| spec.invalid_count(cells) == 0)
            .flat_map(required)
            .collect();
        Self { spec, valid, tuples, plain }
    }

    pub fn can_be_met(&self) -> bool {
        !self.valid.is_empty()
            && self
                .spec
                .forced
                .iter()
                .all(|forced| self.valid.iter().any(|cells| forced.is_true(cells)))
    }

    fn covers(&self, cells: &Cells, tuple: &Tuple) -> bool {
        holds(cells, tuple) && (self.spec.invalid_count(cells) == 0 || !self.plain.contains(tuple))
    }

    /// A test with an invalid value meets a `force` line only if no other could.
    pub fn meets(&self, cells: &Cells, forced: usize) -> bool {
        let statement = &self.spec.forced[forced];
        let meets_plainly =
            |cells: &Cells| self.spec.invalid_count(cells) == 0 && statement.is_true(cells);
        meets_plainly(cells) || (statement.is_true(cells) && !self.valid.iter().any(meets_plainly))
    }

    pub fn missing(&self, suite: &[Cells]) -> Vec<Tuple> {
        self.tuples
            .iter()
            .filter(|tuple| !suite.iter().any(|cells| self.covers(cells, tuple)))
            .cloned()
            .collect()
    }

    #[track_caller]
    pub fn assert_met_by(&self, suite: &[Cells]) {
        let spec = self.spec;
        assert!(
            suite.iter().all(|cells| self.valid.contains(cells)),
            "invalid test in {suite:?}\n{spec}"
        );
        assert_eq!(self.missing(suite), Vec::<Tuple>::new(), "{suite:?}\n{spec}");
        assert!(
            spec.forced.iter().all(|forced| suite.iter().any(|cells| forced.is_true(cells))),
            "{suite:?}\n{spec}"
        );
    }

    /// Whether `size` tests can do, the first of which are chosen from `frozen`, one from each
    /// list. `None` when the search is too long.
    pub fn fit_in(&self, size: usize, frozen: &[Vec<Cells>]) -> Option<bool> {
        let Some(free) = size.checked_sub(frozen.len()) else { return Some(false) };
        search(self.needs().iter().collect(), frozen, free, &|_| 1, &mut 20_000)
    }

    /// The same for a total cost.
    pub fn fit_in_cost(&self, total: usize, cost: &dyn Fn(&Cells) -> usize) -> Option<bool> {
        search(self.needs().iter().collect(), &[], total, cost, &mut 20_000)
    }

    /// For each demand, the tests that meet it.
    fn needs(&self) -> Vec<BTreeSet<&Cells>> {
        let covering =
            |tuple| self.valid.iter().filter(|cells| self.covers(cells, tuple)).collect();
        let meeting = |at: usize| self.valid.iter().filter(|cells| self.meets(cells, at)).collect();
        let mut needs: Vec<BTreeSet<&Cells>> = self
            .tuples
            .iter()
            .map(covering)
            .chain((0..self.spec.forced.len()).map(meeting))
            .collect();
        needs.sort_by_key(BTreeSet::len);
        needs
    }
}

fn search(
    needs: Vec<&BTreeSet<&Cells>>,
    frozen: &[Vec<Cells>],
    free: usize,
    cost: &dyn Fn(&Cells) -> usize,
    steps: &mut usize,
) -> Option<bool> {
    *steps = steps.checked_sub(1)?;
    let (options, frozen, is_paid): (Vec<&Cells>, _, _) = match (needs.first(), frozen) {
        (None, _) => return Some(true),
        (_, [first, rest @ ..]) => (first.iter().collect(), rest, false),
        (Some(hardest), []) => {
            let mut apart: Vec<&BTreeSet<&Cells>> = Vec::new();
            for need in &needs {
                if apart.iter().all(|other| other.is_disjoint(need)) {
                    apart.push(need);
                }
            }
            let least =
                |need: &&BTreeSet<&Cells>| need.iter().map(|cells| cost(cells)).min().unwrap_or(0);
            if apart.iter().map(least).sum::<usize>() > free {
                return Some(false);
            }
            (hardest.iter().copied().collect(), frozen, true)
        }
    };
    for cells in options {
        let Some(free) = free.checked_sub(if is_paid { cost(cells) } else { 0 }) else { continue };
        if search(
            needs.iter().copied().filter(|need| !need.contains(cells)).collect(),
            frozen,
            free,
            cost,
            steps,
        )? {
            return Some(true);
        }
    }
    Some(false)
}
