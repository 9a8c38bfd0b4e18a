//! The concrete texts and numbers behind a value, and the order in which output shows them.

use std::collections::{HashMap, HashSet};

use crate::{Model, Number, ParamId, Test, Unit, ValueId, quantity};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expansion {
    Text(String),
    /// The ticks `low`, `low + step`, … up to `high`, which is one of them.
    Range {
        low: i64,
        high: i64,
        step: i64,
        unit: Unit,
        /// Numbers are filled up to this length with leading zeros, as in `00501..09999`.
        width: u8,
    },
}

impl Expansion {
    /// `None` unless it runs upwards. `high` is lowered to the last step.
    pub fn range(low: i64, high: i64, step: i64, unit: Unit) -> Option<Self> {
        (low <= high && step > 0).then(|| Self::Range {
            low,
            unit,
            high: high.wrapping_sub_unsigned(high.abs_diff(low) % step.unsigned_abs()),
            step,
            width: 0,
        })
    }

    /// A range whose numbers are filled up to this length with leading zeros.
    pub fn padded(mut self, length: u8) -> Self {
        if let Self::Range { width, .. } = &mut self {
            *width = length;
        }
        self
    }

    /// As it shows these ticks of its own unit. A text shows itself.
    pub fn text_of_ticks(&self, ticks: i64) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Range { unit, width, .. } => {
                format!("{:0>1$}", unit.text(ticks), usize::from(*width))
            }
        }
    }

    /// How it shows this decimal or date, if it is a range that holds it.
    pub fn text_of(&self, number: Number, is_date: bool) -> Option<String> {
        let Self::Range { unit, .. } = *self else { return None };
        let ticks = unit.ticks(number).filter(|_| is_date == (unit == Unit::Day))?;
        self.stride(unit)?.contains(ticks).then(|| self.text_of_ticks(ticks))
    }

    /// Whether it is a range that holds the decimal or date of this text.
    pub fn holds(&self, text: &str) -> bool {
        let is_date = Number::parse(text).is_none();
        quantity(text).is_some_and(|number| self.text_of(number, is_date).is_some())
    }

    /// The texts that output should show at least once: a text itself, or both ends of a range.
    pub fn essential_texts(&self) -> Vec<String> {
        match self {
            Self::Text(text) => vec![text.clone()],
            Self::Range { low, high, .. } if low == high => vec![self.text_of_ticks(*low)],
            Self::Range { low, high, .. } => {
                vec![self.text_of_ticks(*low), self.text_of_ticks(*high)]
            }
        }
    }

    /// The number inside a range for this turn: the middle, then the quarters, and so on.
    fn inner_number(&self, turn: u64) -> Option<String> {
        let Self::Range { low, high, step, .. } = *self else { return None };
        let inside =
            (high.abs_diff(low) / step.unsigned_abs()).checked_sub(1).filter(|&n| n > 0)?;
        let fraction = u128::from((turn + 1).reverse_bits());
        let steps = 1 + ((fraction * u128::from(inside)) >> 64) as i128;
        i64::try_from(i128::from(low) + steps * i128::from(step))
            .ok()
            .map(|ticks| self.text_of_ticks(ticks))
    }
}

/// Deals out each value's expansions to the tests of a suite, in turn.
pub struct Rotation<'a> {
    model: &'a Model,
    turns: HashMap<(ParamId, ValueId), Turns>,
}

struct Turns {
    /// Essential texts that no test shows yet, the next one last.
    unshown: Vec<String>,
    repeats: u64,
}

impl<'a> Rotation<'a> {
    /// Texts that `earlier` tests already show wait until the others have had their turn.
    pub fn new(model: &'a Model, earlier: &[Test]) -> Self {
        let shown: HashSet<(ParamId, &str)> = earlier
            .iter()
            .flat_map(|test| test.texts.iter().map(|(param, text)| (*param, text.as_str())))
            .collect();
        let mut turns = HashMap::new();
        for (param, id, value) in model.values().filter(|(.., value)| !value.expansions.is_empty())
        {
            let essential = value.expansions.iter().flat_map(Expansion::essential_texts);
            let unshown = essential.filter(|text| !shown.contains(&(param, text))).rev().collect();
            turns.insert((param, id), Turns { unshown, repeats: 0 });
        }
        Self { model, turns }
    }

    /// Gives a text to each cell of `test` that needs one and has none.
    pub fn fill(&mut self, test: &mut Test) {
        if self.turns.is_empty() {
            return;
        }
        for param in self.model.param_ids() {
            let Some(value) = test.cells[param.index()] else { continue };
            let Some(turns) = self.turns.get_mut(&(param, value)) else { continue };
            let expansions = &self.model.value(param, value).expansions;
            test.texts.entry(param).or_insert_with(|| turns.next(expansions));
        }
    }

    /// The essential texts for which there were too few tests, in model order.
    pub fn unshown(&self) -> Vec<(ParamId, ValueId, Vec<String>)> {
        let waiting = self.turns.iter().filter(|(_, turns)| !turns.unshown.is_empty());
        let mut unshown: Vec<_> = waiting
            .map(|(&(param, value), turns)| {
                (param, value, turns.unshown.iter().rev().cloned().collect())
            })
            .collect();
        unshown.sort();
        unshown
    }
}

impl Turns {
    fn next(&mut self, expansions: &[Expansion]) -> String {
        if let Some(text) = self.unshown.pop() {
            return text;
        }
        let count = expansions.len() as u64;
        let (expansion, turn) =
            (&expansions[(self.repeats % count) as usize], self.repeats / count);
        self.repeats += 1;
        expansion.inner_number(turn).unwrap_or_else(|| {
            let mut texts = expansion.essential_texts();
            texts.swap_remove(turn as usize % texts.len())
        })
    }
}
