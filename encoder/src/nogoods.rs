//! Small rules as forbidden combinations of values, indexed for repairing a row.

use rustc_hash::FxHashMap;
use tcsat_model::ParamId;

use crate::circuit::{Circuit, Wire};
use crate::{Choice, bits};

/// A parameter taking one of a set of choices.
#[derive(Clone, Copy, Debug)]
pub struct Condition {
    pub param: ParamId,
    /// Added to a choice's index, with wrapping, this is its bit in [`Nogoods::sets`].
    offset: u32,
}

/// The forbidden combinations. A row breaks a nogood if it meets all of its conditions.
#[derive(Clone, Debug, Default)]
pub struct Nogoods {
    /// The conditions of all nogoods, one nogood after another.
    conditions: Vec<Condition>,
    /// The sets of choices of all conditions, as bits.
    sets: Vec<u64>,
    /// For each choice, the nogoods with a condition that it meets, as ranges of `conditions`.
    by_choice: Vec<Vec<(u32, u32)>>,
}

impl Nogoods {
    pub(crate) fn new<'a>(circuit: &Circuit, cubes: impl Iterator<Item = &'a [Wire]>) -> Self {
        let by_choice = vec![Vec::new(); circuit.layout.choice_count()];
        let mut nogoods = Self { by_choice, ..Self::default() };
        let mut offsets = FxHashMap::default();
        for cube in cubes {
            let start = nogoods.conditions.len() as u32;
            let end = start + cube.len() as u32;
            for &input in cube {
                let (param, set) = circuit.set(input);
                let first_choice = circuit.layout.range(param).start;
                let offset = *offsets.entry(input).or_insert_with(|| {
                    let first_bit = nogoods.sets.len() as u32 * 64;
                    nogoods.sets.extend_from_slice(set);
                    first_bit.wrapping_sub(first_choice as u32)
                });
                nogoods.conditions.push(Condition { param, offset });
                for position in bits::members(set) {
                    nogoods.by_choice[first_choice + position].push((start, end));
                }
            }
        }
        nogoods
    }

    /// The nogoods that `choice` can help to break.
    #[inline]
    pub fn involving(&self, choice: Choice) -> impl ExactSizeIterator<Item = &[Condition]> {
        let ranges = self.by_choice[choice.index()].iter();
        ranges.map(|&(start, end)| &self.conditions[start as usize..end as usize])
    }

    /// Lists each nogood once.
    pub fn all(&self) -> Vec<&[Condition]> {
        let mut ranges: Vec<(u32, u32)> = self.by_choice.concat();
        ranges.sort_unstable();
        ranges.dedup();
        ranges
            .into_iter()
            .map(|(start, end)| &self.conditions[start as usize..end as usize])
            .collect()
    }

    /// Whether `choice`, which belongs to the condition's parameter, meets it.
    #[inline]
    pub fn meets(&self, condition: Condition, choice: Choice) -> bool {
        bits::contains(&self.sets, condition.offset.wrapping_add(choice.index() as u32) as usize)
    }

    #[inline]
    pub fn is_broken(&self, nogood: &[Condition], row: &[Choice]) -> bool {
        nogood.iter().all(|&condition| self.meets(condition, row[condition.param.index()]))
    }
}
