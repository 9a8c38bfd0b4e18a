//! Writing values into a valid row, and mending each rule that breaks through its cheapest cell.
//!
//! No cell changes twice, so mending ends quickly, and may fail where the solver would not.

use smallvec::SmallVec;
use tcsat_encoder::{Choice, Condition, Formula, RowCells, bits};
use tcsat_model::ParamId;
use tcsat_verify::random::Random;

use crate::problem::Problem;
use crate::work;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mending {
    /// The row is valid again. This is the total price of the cells that mending changed.
    Mended(i64),
    /// The written values and the unchangeable cells break a rule by themselves.
    Refuted,
    /// Mending found no way, though the solver might.
    Failed,
}

/// What a caller allows, and at what price.
pub struct Terms<'t, P> {
    /// The choices that mending may take.
    pub allowed: &'t [u64],
    /// This gives the price of changing a parameter's cell, or `None` if it must not change.
    pub price: P,
    /// Mending gives up when the prices add up to more than this.
    pub budget: i64,
}

#[derive(Clone)]
pub struct Mender<'p> {
    problem: &'p Problem,
    /// The large rules that read each parameter.
    formulas: Vec<Vec<&'p Formula>>,
    /// The nogoods that each choice can help to break. Each has a *blocker*, as in MiniSat: a
    /// condition that was unmet when last seen. It usually still is, and then the rest need no
    /// look.
    nogoods: Vec<Vec<(Condition, &'p [Condition])>>,
    /// For each parameter, the last attempt that wrote its cell.
    settled_in: Vec<u64>,
    attempt: u64,
    /// The choice that each changed cell had, in the order of change.
    replaced: Vec<Choice>,
    spent: i64,
    /// Whether this attempt has chosen between ways to mend, so that a failure proves nothing.
    has_guessed: bool,
    pub work: u64,
}

impl<'p> Mender<'p> {
    pub fn new(problem: &'p Problem) -> Self {
        let param_count = problem.layout().param_count();
        let mut formulas = vec![Vec::new(); param_count];
        for formula in &problem.encoding.formulas {
            for param in &formula.scope {
                formulas[param.index()].push(formula);
            }
        }
        let layout = problem.layout();
        let all = &problem.encoding.nogoods;
        let can_be_met = |&condition: &Condition| {
            problem.live_choices(condition.param).any(|choice| all.meets(condition, choice))
        };
        let breakable = |choice| {
            let involved = all
                .involving(choice)
                .filter(|nogood| problem.is_live(choice) && nogood.iter().all(can_be_met));
            involved.map(|nogood| (nogood[0], nogood)).collect()
        };
        let nogoods = layout.all_choices().map(breakable).collect();
        let settled_in = vec![0; param_count];
        Self {
            problem,
            formulas,
            nogoods,
            settled_in,
            attempt: 0,
            replaced: Vec::new(),
            spent: 0,
            has_guessed: false,
            work: 0,
        }
    }

    /// Writes the values and mends what they break. The changes stay in `row` whatever the outcome,
    /// and [`Mender::undo`] takes them back.
    pub fn write<P: Fn(usize) -> Option<i64>>(
        &mut self,
        row: &mut [Choice],
        values: &[Choice],
        terms: &Terms<P>,
        random: &mut Random,
    ) -> Mending {
        self.attempt += 1;
        self.replaced.clear();
        self.spent = 0;
        self.has_guessed = false;
        for &choice in values {
            self.set(row, choice);
        }
        self.work += work::writing(values.len());

        let encoding = &self.problem.encoding;
        let mut next = 0;
        while let Some(&old) = self.replaced.get(next) {
            next += 1;
            let param = encoding.layout.param(old).index();
            let mut unseen = 0;
            while let Some(nogood) = self.next_broken(row, row[param], &mut unseen) {
                if !self.mend_nogood(row, nogood, terms, random) {
                    return self.failure();
                }
            }
            for position in 0..self.formulas[param].len() {
                let formula = self.formulas[param][position];
                if self.breaks(formula, row) && !self.mend_formula(row, formula, terms, random) {
                    return Mending::Failed;
                }
            }
        }
        if self.has_numbers(row) { Mending::Mended(self.spent) } else { Mending::Failed }
    }

    /// Says whether some numbers obey the rules that read them. A stopped solver counts as no.
    #[inline]
    fn has_numbers(&mut self, row: &[Choice]) -> bool {
        let encoding = &self.problem.encoding;
        if encoding.numbers.groups.is_empty() {
            return true;
        }
        let facts = encoding.abstracted().map_or(0, |abstraction| abstraction.theory.facts.len());
        self.work += work::numbering(encoding.numbers.groups.len(), facts);
        self.problem.number_check.allows(row) == Ok(true)
    }

    /// Lists the new choices of the cells that the last write changed.
    pub fn changes(&self, row: &[Choice]) -> impl Iterator<Item = Choice> {
        self.replaced.iter().map(|&old| row[self.problem.layout().param(old).index()])
    }

    pub fn undo(&self, row: &mut [Choice]) {
        for &old in &self.replaced {
            row[self.problem.layout().param(old).index()] = old;
        }
    }

    /// Finds the first broken nogood of `choice` from position `unseen` on, and moves `unseen` past
    /// it.
    #[inline]
    fn next_broken(
        &mut self,
        row: &[Choice],
        choice: Choice,
        unseen: &mut usize,
    ) -> Option<&'p [Condition]> {
        let all = &self.problem.encoding.nogoods;
        let is_unmet = |condition: &Condition| !all.meets(*condition, row[condition.param.index()]);
        for (blocker, nogood) in &mut self.nogoods[choice.index()][*unseen..] {
            *unseen += 1;
            self.work += work::BLOCKER;
            if !is_unmet(blocker) {
                self.work += work::NOGOOD;
                let Some(unmet) = nogood.iter().copied().find(is_unmet) else {
                    return Some(nogood);
                };
                *blocker = unmet;
            }
        }
        None
    }

    fn failure(&self) -> Mending {
        if self.has_guessed { Mending::Failed } else { Mending::Refuted }
    }

    #[inline]
    fn set(&mut self, row: &mut [Choice], choice: Choice) {
        let param = self.problem.layout().param(choice).index();
        self.settled_in[param] = self.attempt;
        if row[param] != choice {
            self.replaced.push(std::mem::replace(&mut row[param], choice));
        }
    }

    #[inline]
    fn price<P: Fn(usize) -> Option<i64>>(&self, param: ParamId, terms: &Terms<P>) -> Option<i64> {
        let is_settled = self.settled_in[param.index()] == self.attempt;
        if is_settled { None } else { (terms.price)(param.index()) }
    }

    /// Lists the allowed choices of a parameter, from a random one on.
    #[inline]
    fn allowed_choices<'a>(
        &self,
        param: ParamId,
        allowed: &'a [u64],
        random: &mut Random,
    ) -> impl Iterator<Item = Choice> + use<'a> {
        let range = self.problem.layout().range(param);
        let first = range.start + if range.len() > 2 { random.below(range.len()) } else { 0 };
        let indices = (first..range.end).chain(range.start..first);
        indices.filter(|&index| bits::contains(allowed, index)).map(Choice::new)
    }

    /// Changes the cheapest cell of a broken nogood, if possible to a value that breaks no other.
    fn mend_nogood<P: Fn(usize) -> Option<i64>>(
        &mut self,
        row: &mut [Choice],
        nogood: &[Condition],
        terms: &Terms<P>,
        random: &mut Random,
    ) -> bool {
        let nogoods = &self.problem.encoding.nogoods;
        let layout = self.problem.layout();
        let can_escape = |condition: Condition| {
            let mut choices = layout.choices(condition.param);
            choices.any(|choice| {
                bits::contains(terms.allowed, choice.index()) && !nogoods.meets(condition, choice)
            })
        };
        let mut cheapest: Option<(i64, Condition)> = None;
        let first = if nogood.len() > 2 { random.below(nogood.len()) } else { 0 };
        for &condition in nogood[first..].iter().chain(&nogood[..first]) {
            if let Some(price) = self.price(condition.param, terms)
                && cheapest.is_none_or(|(lowest, _)| price < lowest)
                && can_escape(condition)
            {
                cheapest = Some((price, condition));
            }
        }
        self.work += work::escaping(nogood.len());
        let Some((price, condition)) = cheapest else { return false };
        self.has_guessed = true;
        self.spent += price;
        if self.spent > terms.budget {
            return false;
        }

        let escapes = self.allowed_choices(condition.param, terms.allowed, random);
        let escapes: SmallVec<[Choice; 8]> =
            escapes.filter(|&choice| !nogoods.meets(condition, choice)).take(8).collect();
        let (last, others) = escapes.split_last().expect("the condition can be escaped");
        let harmless = others.iter().find(|&&choice| !self.would_break_a_nogood(row, choice));
        self.set(row, *harmless.unwrap_or(last));
        true
    }

    fn would_break_a_nogood(&mut self, row: &mut [Choice], choice: Choice) -> bool {
        let param = self.problem.layout().param(choice).index();
        let old = std::mem::replace(&mut row[param], choice);
        let breaks = self.next_broken(row, choice, &mut 0).is_some();
        row[param] = old;
        breaks
    }

    fn breaks(&mut self, formula: &Formula, row: &[Choice]) -> bool {
        self.work += work::evaluating(formula.size);
        self.problem.encoding.model.is_false(&formula.expr, &RowCells(self.problem.layout(), row))
    }

    /// Mends a broken large rule by changing one cell. It tries the cheapest first.
    fn mend_formula<P: Fn(usize) -> Option<i64>>(
        &mut self,
        row: &mut [Choice],
        formula: &Formula,
        terms: &Terms<P>,
        random: &mut Random,
    ) -> bool {
        self.has_guessed = true;
        let priced =
            formula.scope.iter().filter_map(|&param| Some((self.price(param, terms)?, param)));
        let mut cells: Vec<(i64, ParamId)> =
            priced.filter(|(price, _)| self.spent + price <= terms.budget).collect();
        random.shuffle(&mut cells);
        cells.sort_by_key(|&(price, _)| price);
        for (price, param) in cells {
            let old = row[param.index()];
            for choice in
                self.allowed_choices(param, terms.allowed, random).filter(|&choice| choice != old)
            {
                row[param.index()] = choice;
                let is_mended = !self.breaks(formula, row);
                row[param.index()] = old;
                if is_mended {
                    self.spent += price;
                    self.set(row, choice);
                    return true;
                }
            }
        }
        false
    }
}
