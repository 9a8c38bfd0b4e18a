//! Searching for a few starter rows, whose images under a group make the array.
//!
//! The group turns the columns in cycles and permutes the symbols. Tuples fall into orbits, and the
//! starters need to meet each orbit only once, so the search is smaller by the order of the group.
//! This is the group construction of Meagher and Stevens.

mod group;
mod starters;

use tcsat_solver::Stopped;
use tcsat_verify::random::Random;

use self::starters::Orbits;
use super::{Allowance, Array, Shape};
use crate::work;

/// Every group is tried this many times, each with four times the steps of the time before.
const PASSES: u32 = 6;
/// A group is passed over if labelling its orbits takes more than one part in so many of the work left.
const LABELLING_SHARE: u64 = 8;

/// Finds the smallest array that it can, with fewer than `most` rows.
pub fn array(
    shape: Shape,
    mut most: usize,
    allowance: &mut Allowance,
    random: &mut Random,
) -> Result<Option<Array>, Stopped> {
    let groups = group::all(shape, most);
    let mut best = None;
    for pass in 0..PASSES {
        let tries = allowance.thresholds.construction.first_tries * 4u64.pow(pass);
        for group in &groups {
            let labelling = group.shape.tuple_count().saturating_mul(work::LABELLING);
            if group.starters_below(most) == 0 || labelling > allowance.left / LABELLING_SHARE {
                continue;
            }
            allowance.spend(labelling)?;
            let orbits = Orbits::new(group);
            while let count @ 1.. = group.starters_below(most)
                && let Some(starters) = orbits.search(count, tries, allowance, random)?
            {
                most = count * group.order() + group.other_rows();
                best = Some(group.develop(&starters, shape.columns));
            }
        }
    }
    Ok(best)
}
