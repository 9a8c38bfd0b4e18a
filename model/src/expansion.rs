//! The concrete texts and numbers behind a value.

use crate::{Number, Stride, Unit, quantity};

/// A text or a range that a value stands for.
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
    /// Makes a range, unless it would not run upwards. `high` is lowered to the last step.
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

    /// Writes these ticks of the range's own unit. A text gives itself.
    pub fn text_of_ticks(&self, ticks: i64) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Range { unit, width, .. } => {
                format!("{:0>1$}", unit.text(ticks), usize::from(*width))
            }
        }
    }

    /// Writes this decimal or date, if the expansion is a range that holds it.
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

    /// The number inside a range for this turn, if there is one between its ends. The turns give
    /// the middle, then the quarters, and so on: the van der Corput sequence.
    pub(crate) fn inner_number(&self, turn: u64) -> Option<String> {
        let Self::Range { low, high, step, .. } = *self else { return None };
        let inner_count = (high.abs_diff(low) / step.unsigned_abs()).saturating_sub(1);
        if inner_count == 0 {
            return None;
        }
        // The reversed bits are a fraction of 2⁶⁴.
        let fraction = u128::from((turn + 1).reverse_bits());
        let steps = 1 + ((fraction * u128::from(inner_count)) >> 64) as i128;
        let ticks = i64::try_from(i128::from(low) + steps * i128::from(step)).ok()?;
        Some(self.text_of_ticks(ticks))
    }

    /// The unit of its numbers, or `None` for a text that is neither a decimal nor a date.
    pub(crate) fn unit(&self) -> Option<Unit> {
        match self {
            Self::Range { unit, .. } => Some(*unit),
            Self::Text(text) => Unit::of_text(text),
        }
    }

    /// Its numbers in ticks of `finest`. Returns `None` if that unit is coarser than its own, if
    /// only one of the two is for dates, or if the ticks do not fit.
    pub fn stride(&self, finest: Unit) -> Option<Stride> {
        let unit = self.unit()?;
        if unit > finest || (unit == Unit::Day) != (finest == Unit::Day) {
            return None;
        }
        match self {
            Self::Range { low, high, step, .. } => {
                let finer = |ticks: &i64| ticks.checked_mul(finest.scale() / unit.scale());
                Some(Stride { low: finer(low)?, high: finer(high)?, step: finer(step)? })
            }
            Self::Text(text) => {
                let ticks = finest.ticks(quantity(text)?)?;
                Some(Stride { low: ticks, high: ticks, step: 1 })
            }
        }
    }
}
