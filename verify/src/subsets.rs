//! The subsets of one size of `0..n`.

use smallvec::SmallVec;

/// Lends each subset as ascending positions, in colexicographic order.
pub struct Subsets {
    positions: SmallVec<[usize; 8]>,
    first: usize,
    end: usize,
    started: bool,
}

impl Subsets {
    #[inline]
    pub fn new(size: usize, count: usize) -> Self {
        Self::within(size, 0, count)
    }

    /// The subsets of `first..end`.
    #[inline]
    pub fn within(size: usize, first: usize, end: usize) -> Self {
        Self { positions: (first..first + size).collect(), first, end, started: false }
    }

    /// The next subset, or `None` after the last.
    #[inline(always)]
    pub fn advance(&mut self) -> Option<&[usize]> {
        let positions = &mut self.positions[..];
        if !std::mem::replace(&mut self.started, true) {
            return positions.last().is_none_or(|&last| last < self.end).then_some(positions);
        }
        for index in 0..positions.len() {
            let limit = positions.get(index + 1).copied().unwrap_or(self.end);
            if positions[index] + 1 < limit {
                positions[index] += 1;
                return Some(positions);
            }
            positions[index] = self.first + index;
        }
        None
    }
}

/// The number of subsets, saturating.
#[inline]
pub fn binomial(count: usize, size: usize) -> u64 {
    if size > count {
        return 0;
    }
    let factors = 0..size.min(count - size);
    factors
        .fold(1.0, |product, taken| product * (count - taken) as f64 / (taken + 1) as f64)
        .round() as u64
}
