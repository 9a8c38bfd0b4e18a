//! IPOG (Lei et al.): take the columns in turn, give each test the new column's best value, then
//! fit the tuples that are still uncovered into free cells or new tests.
//!
//! It holds only the tuples that end in the current column. Each partial test is kept as a whole
//! valid one with some cells locked, so most cells are placed without a solver call.

use multiversion::multiversion;
use tcsat_encoder::{Choice, Row, bits};
use tcsat_solver::{Oracle, Stopped};
use tcsat_verify::random::Random;
use tcsat_verify::subsets::Subsets;

use super::learning::learn_refuted_pair;
use super::openings::Openings;
use crate::problem::mend::{Mender, Mending, Terms};
use crate::problem::{Choices, Draft, Layer, Problem, Ranks, Slot, Slots};
use crate::run::{Progress, Run};
use crate::settings::ipog::MOST_FAILURES;

pub fn cover(
    problem: &Problem,
    oracle: &mut Oracle,
    run: &Run,
    random: &mut Random,
) -> Result<Vec<Row>, Stopped> {
    extend(problem, problem.frozen.clone(), oracle, run, random)
}

/// `drafts` begin with the frozen tests.
pub fn extend(
    problem: &Problem,
    drafts: Vec<Draft>,
    oracle: &mut Oracle,
    run: &Run,
    random: &mut Random,
) -> Result<Vec<Row>, Stopped> {
    let mut growth = Growth { problem, oracle, random, mender: Mender::new(problem), drafts };
    let total = problem.tuple_count() as f64;
    let mut done = 0;
    for layer in &problem.layers {
        let ranks = Ranks::new(layer, layer.strength.saturating_sub(2), |column| {
            bits::words_for(layer.start(column) as usize).max(1)
        });
        let mut words = Vec::new();
        for column in layer.strength - 1..layer.column_count() {
            let mut covered = Covered::new(layer, &ranks, column, &mut words);
            growth.grow_sideways(&mut covered)?;
            growth.grow_downwards(&mut covered)?;
            let done = (done + layer.ranks.count(layer.strength, column + 1)) as f64 / total;
            run.report(Progress::Covering { tests: growth.drafts.len(), done });
        }
        done += layer.tuple_count();
    }
    Ok(growth.drafts.into_iter().map(|draft| draft.row).collect())
}

/// The covered tuples that end in one column. For each *stem* (a tuple without its lowest and its
/// last value) and each last value, it holds the set of lowest values.
struct Covered<'a> {
    layer: &'a Layer,
    ranks: &'a Ranks,
    column: usize,
    words: &'a mut [u64],
    /// The locked values of the current test in earlier columns, ascending.
    slots: Vec<Slot>,
    lower: Vec<u64>,
}

impl<'a> Covered<'a> {
    fn new(layer: &'a Layer, ranks: &'a Ranks, column: usize, words: &'a mut Vec<u64>) -> Self {
        words.clear();
        words
            .resize(ranks.count(layer.strength.saturating_sub(2), column) * layer.width(column), 0);
        let lower = vec![0; bits::words_for(layer.slot_count())];
        Self { layer, ranks, column, words, slots: Vec::new(), lower }
    }

    fn load(&mut self, draft: &Draft) {
        let params = self.layer.params()[..self.column].iter().map(|param| param.index());
        let locked = params.filter(|&param| draft.is_locked(param));
        self.slots.clear();
        self.slots.extend(locked.filter_map(|param| self.layer.slot(draft.row[param])));
    }

    /// The position in the column of the test's value there, if that is locked.
    fn last_value(&self, draft: &Draft) -> Option<usize> {
        let param = self.layer.params()[self.column].index();
        let slot = self.layer.slot(draft.row[param]).filter(|_| draft.is_locked(param))?;
        Some((slot - self.layer.start(self.column)) as usize)
    }

    fn mark(&mut self, draft: &Draft) {
        if let Some(value) = self.last_value(draft) {
            self.load(draft);
            mark_loaded(self, value);
        }
    }

    /// Calls `visit` with the sets of each stem of the loaded test, and the test's values below it.
    #[inline(always)]
    fn for_each_stem(&mut self, mut visit: impl FnMut(&mut [u64], &[u64])) {
        let Self { layer, ranks, column, words, slots, lower } = self;
        let values = layer.width(*column);
        lower.fill(0);
        if layer.strength <= 2 {
            // At strength 1 there is no lowest value, and bit 0 stands in for it.
            let members = if layer.strength == 1 { &[0][..] } else { slots };
            members.iter().for_each(|&slot| bits::insert(lower, slot as usize));
            return visit(words, &lower[..ranks.count(0, *column)]);
        }
        let mut upper_parts = Subsets::within(layer.strength - 3, 2, slots.len());
        while let Some(upper) = upper_parts.advance() {
            let base = ranks.from(1, upper.iter().map(|&at| slots[at]));
            let offsets = ranks.at(0);
            lower.fill(0);
            for pair in slots[..upper.first().copied().unwrap_or(slots.len())].windows(2) {
                bits::insert(lower, pair[0] as usize);
                let width = ranks.count(0, layer.column(pair[1]));
                let start = (base + offsets[pair[1] as usize]) * values;
                visit(&mut words[start..][..width * values], &lower[..width]);
            }
        }
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
fn gains_of_loaded(covered: &mut Covered, gains: &mut [u32]) {
    gains.fill(0);
    let values = gains.len();
    covered.for_each_stem(
        #[inline(always)]
        |sets, lower| {
            for (word, &held) in lower.iter().enumerate() {
                for (gain, set) in gains.iter_mut().zip(&sets[word * values..]) {
                    *gain += (held & !set).count_ones();
                }
            }
        },
    );
}

fn mark_loaded(covered: &mut Covered, value: usize) {
    let values = covered.layer.width(covered.column);
    covered.for_each_stem(|sets, lower| {
        lower.iter().enumerate().for_each(|(word, held)| sets[word * values + value] |= held);
    });
}

struct Growth<'a> {
    problem: &'a Problem,
    oracle: &'a mut Oracle,
    random: &'a mut Random,
    mender: Mender<'a>,
    drafts: Vec<Draft>,
}

impl Growth<'_> {
    fn grow_sideways(&mut self, covered: &mut Covered) -> Result<(), Stopped> {
        let layer = covered.layer;
        let column = covered.column;
        let param = layer.params()[column].index();
        self.drafts.iter().for_each(|draft| covered.mark(draft));
        let mut gains = vec![0; layer.width(column)];
        let mut uses = vec![0u32; layer.width(column)];
        for index in 0..self.drafts.len() {
            if self.drafts[index].is_locked(param) {
                continue;
            }
            self.oracle.stop().check()?;
            covered.load(&self.drafts[index]);
            gains_of_loaded(covered, &mut gains);
            while let Some(value) = (0..gains.len())
                .filter(|&v| gains[v] > 0)
                .max_by_key(|&v| (gains[v], std::cmp::Reverse((uses[v], v))))
            {
                if self.place(index, &[layer.choice(layer.start(column) + value as Slot)])? {
                    mark_loaded(covered, value);
                    uses[value] += 1;
                    break;
                }
                gains[value] = 0;
            }
        }
        Ok(())
    }

    fn grow_downwards(&mut self, covered: &mut Covered) -> Result<(), Stopped> {
        let layer = covered.layer;
        let column = covered.column;
        let values = layer.width(column);
        let mut openings = Openings::new(layer, column, &self.drafts);
        let mut stem = layer.first_tuple(layer.strength.saturating_sub(2));
        loop {
            let start = covered.ranks.of(stem.iter().copied()) * values;
            let lowest_column = stem.first().map_or(column, |&slot| layer.column(slot));
            let lowest_count =
                if layer.strength == 1 { 1 } else { layer.start(lowest_column) as usize };
            for word in 0..bits::words_for(lowest_count) {
                let real = !0 >> (64 * (word + 1)).saturating_sub(lowest_count);
                for value in 0..values {
                    let at = start + word * values + value;
                    if !covered.words[at] & real == 0 {
                        continue;
                    }
                    let last = layer.start(column) + value as Slot;
                    let higher: Slots = stem.iter().rev().copied().chain([last]).collect();
                    let open = self.plausible(layer, &higher, word, !covered.words[at] & real);
                    for lowest in bits::in_word(word, open) {
                        if covered.words[at] >> (lowest % 64) & 1 == 0 {
                            let lowest = (layer.strength > 1).then_some(lowest as Slot);
                            let stem = stem.iter().rev().copied();
                            let tuple: Slots =
                                [last].into_iter().chain(stem).chain(lowest).collect();
                            self.fit(&tuple, covered, &mut openings)?;
                        }
                    }
                }
            }
            if !layer.next_tuple(&mut stem, column) {
                return Ok(());
            }
        }
    }

    /// Those of one word of `lowest` values that propagation allows beside the `higher` ones.
    fn plausible(&mut self, layer: &Layer, higher: &[Slot], word: usize, lowest: u64) -> u64 {
        let propagator = self.oracle.propagator_mut();
        if !propagator.assume_only(&layer.choices(higher)) {
            return 0;
        }
        bits::in_word(word, lowest)
            .filter(|&slot| {
                layer.strength == 1 || propagator.is_possible(layer.choice(slot as Slot))
            })
            .fold(0, |kept, slot| kept | 1 << (slot % 64))
    }

    /// Puts a tuple into the first test with room for it or into a new one, if it is feasible.
    fn fit(
        &mut self,
        tuple: &[Slot],
        covered: &mut Covered,
        openings: &mut Openings,
    ) -> Result<(), Stopped> {
        let choices: Choices = covered.layer.choices(tuple);
        if self.problem.ignores(covered.layer, tuple) {
            return Ok(());
        }
        self.oracle.stop().check()?;
        let mut fresh = None;
        let mut next = 0;
        for _ in 0..MOST_FAILURES {
            let Some(position) = openings.first_with_room(tuple, next) else { break };
            let index = openings.drafts[position];
            if self.place(index, &choices)? {
                covered.mark(&self.drafts[index]);
                openings.update(position, tuple);
                return Ok(());
            }
            let locked: Vec<Choice> = self.drafts[index].locked_choices().collect();
            self.oracle.propagator_mut().assume_only(&locked);
            openings.narrow(position, self.oracle.propagator().possible());
            next = position + 1;
            // Before failing in every other test too, make sure that the tuple is feasible.
            if fresh.is_none() {
                fresh = self.new_draft(&choices)?;
                if fresh.is_none() {
                    return Ok(());
                }
            }
        }
        if let Some(draft) =
            fresh.map_or_else(|| self.new_draft(&choices), |draft| Ok(Some(draft)))?
        {
            openings.add(self.drafts.len(), &draft);
            self.drafts.push(draft);
        }
        Ok(())
    }

    fn new_draft(&mut self, choices: &[Choice]) -> Result<Option<Draft>, Stopped> {
        self.drafts.push(Draft::unlocked(self.problem.example.clone()));
        let is_feasible = self.place(self.drafts.len() - 1, choices)?;
        if !is_feasible {
            learn_refuted_pair(choices, self.oracle.propagator_mut());
        }
        Ok(self.drafts.pop().filter(|_| is_feasible))
    }

    /// Locks these choices into a test, if it stays valid with its locked cells as they are.
    fn place(&mut self, index: usize, choices: &[Choice]) -> Result<bool, Stopped> {
        let encoding = &self.problem.encoding;
        let layout = self.problem.layout();
        let Draft { row, locked, .. } = &mut self.drafts[index];
        let price = |param| (!bits::contains(locked, param)).then_some(0);
        let terms = Terms { allowed: &self.problem.live, price, budget: 0 };
        let outcome = self.mender.write(row, choices, &terms, self.random);
        if !matches!(outcome, Mending::Mended(_)) {
            self.mender.undo(row);
            if outcome == Mending::Refuted {
                return Ok(false);
            }
            let component = |choice: Choice| encoding.component(layout.param(choice));
            let is_affected = |cell: Choice| {
                choices.iter().any(|&c| component(c).is_some() && component(c) == component(cell))
            };
            let kept =
                bits::members(locked).map(|param| row[param]).filter(|&cell| is_affected(cell));
            let required: Vec<Choice> = kept.chain(choices.iter().copied()).collect();
            let Some(witness) = self.oracle.witness(&required)? else { return Ok(false) };
            for choice in
                witness.into_iter().filter(|&cell| is_affected(cell)).chain(choices.iter().copied())
            {
                row[layout.param(choice).index()] = choice;
            }
        }
        choices.iter().for_each(|&choice| bits::insert(locked, layout.param(choice).index()));
        Ok(true)
    }
}
