//! Whole numbers within linear bounds, in time that does not depend on how wide those are.
//!
//! Branch and bound alone creeps along an edge of 10¹² numbers one at a time. So, after Lenstra:
//! equations are solved exactly, which leaves fewer variables. A region with room for a unit cube
//! holds the whole point nearest to its centre (Bromberger and Weidenbach). Any other is thin across
//! one of its bounds, and each of the few layers along that bound is one more equation.

use num_integer::Integer;

use super::simplex::{Bounds, Check, Simplex};
use crate::Stop;

/// Layers in one search, past which it is undecided.
const MOST_LAYERS: usize = 20_000;
/// Ordinary rules need fewer layers than this.
const USUAL_LAYERS: usize = 50;
/// Of branch and bound, which settles a region that is small in every direction.
const BRANCHES: usize = 24;

/// Each subject is its offset plus a whole multiple of each direction.
#[derive(Clone)]
struct Lattice {
    offsets: Vec<i128>,
    directions: Vec<Vec<i128>>,
}

/// `None` from any method is an overflow, a stop or too long a search.
pub struct Search<'a> {
    stop: &'a Stop,
    layers: usize,
    /// Where nothing was found: the reasons of the bounds that suffice for that.
    pub blamed: Vec<usize>,
}

/// A subject as a sum over the directions, in lowest terms.
struct Scaled {
    subject: usize,
    sum: Vec<(usize, i128)>,
    divisor: i128,
    /// The reason of each is twice the position among the scaled subjects, plus 1 for the upper one.
    bounds: Bounds,
}

impl<'a> Search<'a> {
    pub fn new(stop: &'a Stop) -> Self {
        Self { stop, layers: 0, blamed: Vec::new() }
    }

    /// The subjects are the variables and then the sums. Gives the value of each, if there are any.
    pub fn solve(
        &mut self,
        variables: usize,
        sums: &[Vec<(usize, i128)>],
        bounds: Vec<Bounds>,
    ) -> Option<Option<Vec<i128>>> {
        let mut directions = vec![vec![0; bounds.len()]; variables];
        (0..variables).for_each(|variable| directions[variable][variable] = 1);
        for (subject, sum) in (variables..).zip(sums) {
            sum.iter().for_each(|&(variable, factor)| directions[variable][subject] = factor);
        }
        self.within(Lattice { offsets: vec![0; bounds.len()], directions }, bounds)
    }

    fn blame(&mut self, bounds: Bounds, sides: &[bool]) {
        self.blamed.extend(sides.iter().filter_map(|&is_high| bounds.side(is_high)?.1));
    }

    fn within(
        &mut self,
        mut lattice: Lattice,
        mut bounds: Vec<Bounds>,
    ) -> Option<Option<Vec<i128>>> {
        loop {
            self.layers += 1;
            self.stop.check().ok().filter(|()| self.layers < MOST_LAYERS)?;
            if self.layers > USUAL_LAYERS {
                self.stop.check_hard_search().ok()?;
            }
            let Some(scaled) = self.without_equations(&mut lattice, &bounds)? else {
                return Some(None);
            };
            let count = lattice.directions.len();
            let sums: Vec<_> = scaled.iter().map(|constraint| constraint.sum.clone()).collect();
            let with_margins = |is_cube: bool| {
                let narrowed = scaled.iter().map(|constraint| {
                    let margin = if is_cube {
                        constraint.sum.iter().map(|(_, factor)| factor.abs()).sum::<i128>() / 2
                    } else {
                        0
                    };
                    let Bounds { low, high } = constraint.bounds;
                    Bounds {
                        low: low.map(|(low, why)| (low + margin, why)),
                        high: high.map(|(high, why)| (high - margin, why)),
                    }
                });
                std::iter::repeat_n(Bounds::default(), count).chain(narrowed).collect::<Vec<_>>()
            };

            let mut simplex = Simplex::new(count, &sums);
            let Check::Infeasible(thin) = simplex.relax(&with_margins(true))? else {
                return lattice.at(&simplex.point()).map(Some);
            };
            match simplex.branch(with_margins(false), BRANCHES) {
                Some(Check::Feasible) => return lattice.at(&simplex.point()).map(Some),
                Some(Check::Infeasible(sides)) => {
                    sides.iter().for_each(|side| {
                        self.blame(bounds[scaled[side / 2].subject], &[side % 2 == 1])
                    });
                    return Some(None);
                }
                None => {}
            }

            let (constraint, is_high) = (&scaled[thin.first()? / 2], thin[0] % 2 == 1);
            let layer = constraint
                .bounds
                .side(is_high)?
                .0
                .checked_mul(constraint.divisor)?
                .checked_add(lattice.offsets[constraint.subject])?;
            self.blame(bounds[constraint.subject], &[is_high]);
            let mut on_layer = bounds.clone();
            on_layer[constraint.subject].narrow(Some(layer), Some(layer), None);
            if let Some(point) = self.within(lattice.clone(), on_layer)? {
                return Some(Some(point));
            }
            bounds[constraint.subject].narrow(
                (!is_high).then_some(layer + 1),
                is_high.then_some(layer - 1),
                None,
            );
        }
    }

    /// Fixes each subject that has one value left, and gives the other bounded ones; or nothing if
    /// one has no value left.
    fn without_equations(
        &mut self,
        lattice: &mut Lattice,
        bounds: &[Bounds],
    ) -> Option<Option<Vec<Scaled>>> {
        let (mut scaled, mut subject, mut is_skewed) = (Vec::new(), 0, false);
        while let Some(&limits) = bounds.get(subject) {
            let (offset, factors) = (
                lattice.offsets[subject],
                lattice.directions.iter().map(|direction| direction[subject]),
            );
            let divisor = factors.clone().fold(0, |divisor: i128, factor| divisor.gcd(&factor));
            let low =
                limits.low.map(|(low, _)| Integer::div_ceil(&(low - offset), &divisor.max(1)));
            let high =
                limits.high.map(|(high, _)| Integer::div_floor(&(high - offset), &divisor.max(1)));
            let (least, most) = (low.unwrap_or(i128::MIN), high.unwrap_or(i128::MAX));
            if least > most || (divisor == 0 && !(least..=most).contains(&0)) {
                self.blame(limits, &[false, true]);
                return Some(None);
            }
            if divisor != 0 && least == most {
                self.blame(limits, &[false, true]);
                is_skewed |= lattice.fix(subject, least)?;
                (subject, scaled) = (0, Vec::new());
                continue;
            }
            if divisor != 0 && low.or(high).is_some() {
                let side = 2 * scaled.len();
                let bounds = Bounds {
                    low: low.map(|low| (low, Some(side))),
                    high: high.map(|high| (high, Some(side + 1))),
                };
                let sum = factors
                    .map(|factor| factor / divisor)
                    .enumerate()
                    .filter(|(_, factor)| *factor != 0)
                    .collect();
                scaled.push(Scaled { subject, sum, divisor, bounds });
            }
            subject += 1;
            if subject == bounds.len() && std::mem::take(&mut is_skewed) {
                lattice.shorten()?;
                (subject, scaled) = (0, Vec::new());
            }
        }
        Some(Some(scaled))
    }
}

fn add_multiple(sum: &mut [i128], times: i128, direction: &[i128]) -> Option<()> {
    for (entry, step) in sum.iter_mut().zip(direction) {
        *entry = entry.checked_add(step.checked_mul(times)?)?;
    }
    Some(())
}

impl Lattice {
    fn at(&self, point: &[i128]) -> Option<Vec<i128>> {
        let mut values = self.offsets.clone();
        point
            .iter()
            .zip(&self.directions)
            .try_for_each(|(&times, direction)| add_multiple(&mut values, times, direction))?;
        Some(values)
    }

    /// Euclid's algorithm leaves one direction that moves the subject. It is followed for so many
    /// steps upwards, and dropped. Says whether the others changed.
    fn fix(&mut self, subject: usize, steps: i128) -> Option<bool> {
        let mut is_skewed = false;
        loop {
            let moving = (0..self.directions.len()).filter(|&at| self.directions[at][subject] != 0);
            let shortest = self
                .directions
                .remove(moving.min_by_key(|&at| self.directions[at][subject].abs())?);
            for other in self.directions.iter_mut().filter(|other| other[subject] != 0) {
                let times = other[subject] / shortest[subject];
                add_multiple(other, -times, &shortest)?;
                is_skewed = true;
            }
            if self.directions.iter().all(|other| other[subject] == 0) {
                return add_multiple(
                    &mut self.offsets,
                    steps * shortest[subject].signum(),
                    &shortest,
                )
                .map(|()| is_skewed);
            }
            self.directions.push(shortest);
        }
    }

    /// Takes multiples of each direction from the others while that makes them clearly shorter.
    fn shorten(&mut self) -> Option<()> {
        let dot = |a: &[i128], b: &[i128]| {
            a.iter().zip(b).map(|(&a, &b)| a as f64 * b as f64).sum::<f64>()
        };
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for at in 0..self.directions.len() {
                let direction = self.directions[at].clone();
                let others =
                    self.directions.iter_mut().enumerate().filter(|(position, _)| *position != at);
                for (_, other) in others {
                    let times = dot(other, &direction) / dot(&direction, &direction);
                    if times.abs() > 0.6 {
                        add_multiple(other, -(times.round() as i128), &direction)?;
                        has_changed = true;
                    }
                }
            }
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn next(state: &mut u64, bound: i128) -> i128 {
        *state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        i128::from(*state >> 33) % bound
    }

    fn between(low: i128, high: i128, reason: Option<usize>) -> Bounds {
        Bounds { low: Some((low, reason)), high: Some((high, reason)) }
    }

    #[test]
    fn narrow_slabs_agree_with_enumeration() {
        let (mut state, mut found) = (1, 0);
        for _ in 0..1500 {
            let sums: Vec<Vec<_>> = (0..3)
                .map(|_| (0..3).map(|variable| (variable, next(&mut state, 61) - 30)).collect())
                .collect();
            let slabs = (0..3).map(|at| {
                let low = next(&mut state, 100) - 50;
                between(low, low + next(&mut state, [4, 30, 900][at]), Some(at))
            });
            let bounds: Vec<Bounds> =
                [between(-12, 12, None); 3].into_iter().chain(slabs).collect();
            let obeys = |point: &[i128], at: usize| {
                let value: i128 =
                    sums[at].iter().map(|&(variable, factor)| factor * point[variable]).sum();
                (bounds[3 + at].low.unwrap().0..=bounds[3 + at].high.unwrap().0).contains(&value)
            };
            let stop = Stop::default();
            let mut search = Search::new(&stop);
            if let Some(point) = search.solve(3, &sums, bounds.clone()).unwrap() {
                assert!((0..3).all(|at| obeys(&point, at) && point[at].abs() <= 12));
                found += 1;
            } else {
                let mut points =
                    (0..25 * 25 * 25).map(|at| [at % 25 - 12, at / 25 % 25 - 12, at / 625 - 12]);
                assert!(!points.any(|point| search.blamed.iter().all(|&at| obeys(&point, at))));
            }
        }
        assert!((200..1300).contains(&found), "{found}");
    }

    #[test]
    fn a_long_thin_region_without_whole_points_is_refuted() {
        // Two slabs along the diagonal, whose crossing lies between the whole points.
        let sums = [vec![(0, 3), (1, 1), (2, -4)], vec![(0, 1), (1, -3), (2, 2)]];
        let mut bounds = vec![between(0, 1_000_000_000_000, None); 3];
        bounds.extend([between(1, 2, None), between(0, 0, None)]);
        assert_eq!(Search::new(&Stop::default()).solve(3, &sums, bounds), Some(None));
    }
}
