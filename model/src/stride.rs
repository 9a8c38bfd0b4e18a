//! Evenly spaced integers, which is what a range is in ticks.

/// The integers `low`, `low + step`, … `high`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stride {
    pub low: i64,
    pub high: i64,
    pub step: i64,
}

impl Stride {
    pub fn count(self) -> u128 {
        u128::from(self.high.abs_diff(self.low) / self.step.unsigned_abs()) + 1
    }

    pub fn contains(self, integer: i64) -> bool {
        (self.low..=self.high).contains(&integer)
            && integer.abs_diff(self.low).is_multiple_of(self.step.unsigned_abs())
    }

    pub fn integers(self) -> impl Iterator<Item = i64> {
        (self.low..=self.high).step_by(self.step as usize)
    }

    /// The greatest of the integers that is at most `limit`.
    pub(crate) fn greatest_up_to(self, limit: i128) -> Option<i64> {
        let [low, high, step] = [self.low, self.high, self.step].map(i128::from);
        (low <= limit).then(|| (low + (limit.min(high) - low) / step * step) as i64)
    }

    /// The least of the integers that is at least `limit`.
    pub(crate) fn least_from(self, limit: i128) -> Option<i64> {
        let [low, high, step] = [self.low, self.high, self.step].map(i128::from);
        (limit <= high).then(|| (high - (high - limit.max(low)) / step * step) as i64)
    }
}
