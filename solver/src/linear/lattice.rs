//! Whole numbers within linear bounds, in time that does not depend on how wide those are.
//!
//! Branch and bound alone creeps along an edge of 10¹² numbers one at a time. This search follows
//! Lenstra (1983) instead:
//!
//! 1. Equations are solved exactly, which leaves fewer variables.
//! 2. A region with room for a unit cube holds the whole point nearest to the cube's centre. This
//!    is the unit cube test of Bromberger and Weidenbach (2016).
//! 3. Any other region is thin across one of its bounds. Each of the few *layers* along that bound
//!    is one more equation.
//!
//! A *subject* is anything that has bounds: a variable, or a sum of variables.

use num_integer::Integer;

use super::simplex::{Bound, Bounds, Check, Side, Simplex};
use crate::Stop;

/// A search is undecided once it has looked at this many layers.
const MOST_LAYERS: usize = 20_000;
/// Ordinary rules need fewer layers than this.
const USUAL_LAYERS: usize = 50;
/// This many steps of branch and bound settle a region that is small in every direction.
const BRANCHES: usize = 24;
/// A direction is shortened by another only if it leans on that one by more than this. Above one
/// half, every such step makes it shorter.
const LEAST_LEAN: f64 = 0.6;

/// The whole points that solve the equations so far. Each subject is its offset plus a whole
/// multiple of each direction.
#[derive(Clone)]
struct Lattice {
    offsets: Vec<i128>,
    directions: Vec<Vec<i128>>,
}

/// One search. `None` from a method means undecided: an overflow, a stop or too many layers.
pub struct Search<'a> {
    stop: &'a Stop,
    layers: usize,
    /// If there is no point, these are the reasons of bounds that together rule one out.
    pub blamed: Vec<usize>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Found {
    /// Holds the value of each subject.
    Point(Vec<i128>),
    Nothing,
}

/// What is left once the equations are solved.
enum Remainder {
    Inequalities(Vec<Inequality>),
    /// Some subject has no value left.
    Contradiction,
}

/// The bounds of a subject, as bounds of a sum over the directions in lowest terms.
struct Inequality {
    subject: usize,
    sum: Vec<(usize, i128)>,
    /// The subject is its offset plus this times the sum.
    divisor: i128,
    /// The reasons of these bounds are made by [`reason_for`].
    bounds: Bounds,
}

/// Names one side of the inequality at this position, so that the simplex method can blame it.
fn reason_for(position: usize, side: Side) -> Option<usize> {
    Some(2 * position + usize::from(side == Side::High))
}

/// The inequality and the side that a reason names.
fn named_by(reason: usize, inequalities: &[Inequality]) -> (&Inequality, Side) {
    let side = if reason % 2 == 1 { Side::High } else { Side::Low };
    (&inequalities[reason / 2], side)
}

impl Inequality {
    /// The bounds for the centre of a unit cube that lies within the inequality.
    fn cube_bounds(&self) -> Bounds {
        let margin = self.sum.iter().map(|(_, factor)| factor.abs()).sum::<i128>() / 2;
        Bounds {
            low: self.bounds.low.map(|low| Bound { limit: low.limit + margin, ..low }),
            high: self.bounds.high.map(|high| Bound { limit: high.limit - margin, ..high }),
        }
    }
}

impl<'a> Search<'a> {
    pub fn new(stop: &'a Stop) -> Self {
        Self { stop, layers: 0, blamed: Vec::new() }
    }

    /// Seeks a whole point. `bounds` has an entry for each variable, and then for each sum.
    pub fn solve(
        &mut self,
        variables: usize,
        sums: &[Vec<(usize, i128)>],
        bounds: Vec<Bounds>,
    ) -> Option<Found> {
        let mut directions = vec![vec![0; bounds.len()]; variables];
        for (variable, direction) in directions.iter_mut().enumerate() {
            direction[variable] = 1;
        }
        for (subject, sum) in (variables..).zip(sums) {
            for &(variable, factor) in sum {
                directions[variable][subject] = factor;
            }
        }
        self.within(Lattice { offsets: vec![0; bounds.len()], directions }, bounds)
    }

    fn blame(&mut self, bounds: Bounds, sides: &[Side]) {
        self.blamed.extend(sides.iter().filter_map(|&side| bounds.side(side)?.reason));
    }

    /// Counts one more layer, and says whether the search may look at it.
    fn may_go_on(&mut self) -> bool {
        self.layers += 1;
        match self.layers {
            ..=USUAL_LAYERS => self.stop.check().is_ok(),
            MOST_LAYERS.. => false,
            _ => self.stop.check_hard_search().is_ok(),
        }
    }

    /// Seeks a point of the lattice within the bounds, by peeling off one layer after another.
    fn within(&mut self, mut lattice: Lattice, mut bounds: Vec<Bounds>) -> Option<Found> {
        while self.may_go_on() {
            let inequalities = match self.solve_equations(&mut lattice, &bounds)? {
                Remainder::Inequalities(inequalities) => inequalities,
                Remainder::Contradiction => return Some(Found::Nothing),
            };
            let dimensions = lattice.directions.len();
            let sums: Vec<_> =
                inequalities.iter().map(|inequality| inequality.sum.clone()).collect();
            let mut simplex = Simplex::new(dimensions, &sums);
            let all_bounds = |of_sum: fn(&Inequality) -> Bounds| -> Vec<Bounds> {
                let free = std::iter::repeat_n(Bounds::default(), dimensions);
                free.chain(inequalities.iter().map(of_sum)).collect()
            };

            let Check::Infeasible(thin) = simplex.relax(&all_bounds(Inequality::cube_bounds))?
            else {
                return lattice.point(&simplex.point()).map(Found::Point);
            };
            match simplex.branch(all_bounds(|inequality| inequality.bounds), BRANCHES) {
                Some(Check::Feasible) => return lattice.point(&simplex.point()).map(Found::Point),
                Some(Check::Infeasible(reasons)) => {
                    for reason in reasons {
                        let (inequality, side) = named_by(reason, &inequalities);
                        self.blame(bounds[inequality.subject], &[side]);
                    }
                    return Some(Found::Nothing);
                }
                None => {}
            }

            let (thinnest, side) = named_by(*thin.first()?, &inequalities);
            let subject = thinnest.subject;
            let steps = thinnest.bounds.side(side)?.limit;
            let layer =
                steps.checked_mul(thinnest.divisor)?.checked_add(lattice.offsets[subject])?;
            self.blame(bounds[subject], &[side]);
            let mut on_layer = bounds.clone();
            on_layer[subject].narrow(Some(layer), Some(layer), None);
            if let Found::Point(point) = self.within(lattice.clone(), on_layer)? {
                return Some(Found::Point(point));
            }
            match side {
                Side::Low => bounds[subject].narrow(Some(layer + 1), None, None),
                Side::High => bounds[subject].narrow(None, Some(layer - 1), None),
            }
        }
        None
    }

    /// Fixes each subject that has one value left, and returns the bounds of the others.
    fn solve_equations(&mut self, lattice: &mut Lattice, bounds: &[Bounds]) -> Option<Remainder> {
        let mut is_skewed = false;
        // Each change of the lattice changes the sums of all subjects, so the pass starts again.
        'pass: loop {
            let mut inequalities = Vec::new();
            for (subject, &limits) in bounds.iter().enumerate() {
                let offset = lattice.offsets[subject];
                let factors = lattice.directions.iter().map(|direction| direction[subject]);
                // The subject moves in steps of the divisor. If that is 0, it cannot move at all.
                let divisor = factors.clone().fold(0, |divisor: i128, factor| divisor.gcd(&factor));
                let step = divisor.max(1);
                let low = limits.low.map(|low| Integer::div_ceil(&(low.limit - offset), &step));
                let high =
                    limits.high.map(|high| Integer::div_floor(&(high.limit - offset), &step));
                let allowed = low.unwrap_or(i128::MIN)..=high.unwrap_or(i128::MAX);
                if allowed.is_empty() || (divisor == 0 && !allowed.contains(&0)) {
                    self.blame(limits, &[Side::Low, Side::High]);
                    return Some(Remainder::Contradiction);
                }
                if divisor == 0 || (low.is_none() && high.is_none()) {
                    continue;
                }
                if allowed.start() == allowed.end() {
                    self.blame(limits, &[Side::Low, Side::High]);
                    is_skewed |= lattice.fix(subject, *allowed.start())?;
                    continue 'pass;
                }
                let position = inequalities.len();
                let bounds = Bounds {
                    low: low.map(|limit| Bound { limit, reason: reason_for(position, Side::Low) }),
                    high: high
                        .map(|limit| Bound { limit, reason: reason_for(position, Side::High) }),
                };
                let terms = factors.map(|factor| factor / divisor).enumerate();
                let sum = terms.filter(|&(_, factor)| factor != 0).collect();
                inequalities.push(Inequality { subject, sum, divisor, bounds });
            }
            if !is_skewed {
                return Some(Remainder::Inequalities(inequalities));
            }
            lattice.shorten()?;
            is_skewed = false;
        }
    }
}

/// Adds a multiple of a direction to `sum`.
fn add_multiple(sum: &mut [i128], times: i128, direction: &[i128]) -> Option<()> {
    for (entry, step) in sum.iter_mut().zip(direction) {
        *entry = entry.checked_add(step.checked_mul(times)?)?;
    }
    Some(())
}

fn dot_product(left: &[i128], right: &[i128]) -> f64 {
    left.iter().zip(right).map(|(&a, &b)| a as f64 * b as f64).sum()
}

impl Lattice {
    /// The value of each subject after so many steps in each direction.
    fn point(&self, steps: &[i128]) -> Option<Vec<i128>> {
        let mut values = self.offsets.clone();
        for (&times, direction) in steps.iter().zip(&self.directions) {
            add_multiple(&mut values, times, direction)?;
        }
        Some(values)
    }

    /// Fixes a subject, and returns whether that changed the directions that remain.
    ///
    /// Euclid's algorithm leaves one direction that moves the subject. That direction is followed
    /// upwards for so many steps, and then dropped.
    fn fix(&mut self, subject: usize, steps: i128) -> Option<bool> {
        let mut is_skewed = false;
        loop {
            let stride = |&position: &usize| self.directions[position][subject].abs();
            let moving = (0..self.directions.len()).filter(|position| stride(position) != 0);
            let position = moving.min_by_key(stride)?;
            let shortest = self.directions.remove(position);
            for other in self.directions.iter_mut().filter(|other| other[subject] != 0) {
                let times = other[subject] / shortest[subject];
                add_multiple(other, -times, &shortest)?;
                is_skewed = true;
            }
            if self.directions.iter().all(|other| other[subject] == 0) {
                add_multiple(&mut self.offsets, steps * shortest[subject].signum(), &shortest)?;
                return Some(is_skewed);
            }
            self.directions.push(shortest);
        }
    }

    /// Reduces the basis pair by pair, as Lagrange and Gauss did in two dimensions. It takes
    /// multiples of each direction from the others, while that makes them clearly shorter.
    fn shorten(&mut self) -> Option<()> {
        let mut has_changed = true;
        while has_changed {
            has_changed = false;
            for taken in 0..self.directions.len() {
                let direction = self.directions[taken].clone();
                let squared_length = dot_product(&direction, &direction);
                for (position, other) in self.directions.iter_mut().enumerate() {
                    let lean = dot_product(other, &direction) / squared_length;
                    if position != taken && lean.abs() > LEAST_LEAN {
                        add_multiple(other, -(lean.round() as i128), &direction)?;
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

    /// A number below `bound`, from a linear congruential generator.
    fn next(state: &mut u64, bound: i128) -> i128 {
        *state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        i128::from(*state >> 33) % bound
    }

    fn between(low: i128, high: i128, reason: Option<usize>) -> Bounds {
        Bounds {
            low: Some(Bound { limit: low, reason }),
            high: Some(Bound { limit: high, reason }),
        }
    }

    #[test]
    fn narrow_slabs_agree_with_enumeration() {
        let mut state = 1;
        let mut found = 0;
        for _ in 0..1500 {
            let sums: Vec<Vec<_>> = (0..3)
                .map(|_| (0..3).map(|variable| (variable, next(&mut state, 61) - 30)).collect())
                .collect();
            let slabs = (0..3).map(|slab| {
                let low = next(&mut state, 100) - 50;
                between(low, low + next(&mut state, [4, 30, 900][slab]), Some(slab))
            });
            let bounds: Vec<Bounds> =
                [between(-12, 12, None); 3].into_iter().chain(slabs).collect();
            let obeys = |point: &[i128], slab: usize| {
                let value: i128 =
                    sums[slab].iter().map(|&(variable, factor)| factor * point[variable]).sum();
                (bounds[3 + slab].low.unwrap().limit..=bounds[3 + slab].high.unwrap().limit)
                    .contains(&value)
            };
            let stop = Stop::default();
            let mut search = Search::new(&stop);
            if let Found::Point(point) = search.solve(3, &sums, bounds.clone()).unwrap() {
                assert!((0..3).all(|slab| obeys(&point, slab) && point[slab].abs() <= 12));
                found += 1;
            } else {
                let mut points =
                    (0..25 * 25 * 25).map(|n| [n % 25 - 12, n / 25 % 25 - 12, n / 625 - 12]);
                assert!(!points.any(|point| search.blamed.iter().all(|&slab| obeys(&point, slab))));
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
        assert_eq!(Search::new(&Stop::default()).solve(3, &sums, bounds), Some(Found::Nothing));
    }
}
