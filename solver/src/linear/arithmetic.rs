//! Deciding whether whole numbers exist for some claims, by the cheapest method that can.

use tcsat_encoder::{Claim, Theory};

use super::intervals::{Given, Intervals, Outcome};
use super::lattice::{Found, Search};
use super::simplex::{Bounds, Check, Simplex};
use crate::Stop;

pub struct Arithmetic {
    intervals: Intervals,
    /// The tableau is kept between calls, and made on first need.
    simplex: Option<Simplex>,
    /// The last point that was found. The next one is sought near it.
    pub point: Vec<i128>,
    /// A variable, and the number that it should be near in the next point.
    pub wish: Option<(usize, i128)>,
}

impl Arithmetic {
    pub fn new(theory: &Theory) -> Self {
        let point = theory.limits.iter().map(|&(low, _)| low).collect();
        Self { intervals: Intervals::new(theory), simplex: None, point, wish: None }
    }

    /// Says whether the claims can all hold, or returns `None` if that stays undecided. The point
    /// that it finds may still break a [`Claim::Not`].
    pub fn check(&mut self, theory: &Theory, claims: &[Given], stop: &Stop) -> Option<Check> {
        let mut wanted = self.point.clone();
        if let Some((variable, number)) = self.wish {
            wanted[variable] = number;
        }
        let first = self.wish.map(|(variable, _)| variable);
        let outcome = match self.intervals.solve(claims, &wanted, first) {
            Outcome::Undecided => self.solve_exactly(theory, claims, stop),
            outcome => outcome,
        };
        match outcome {
            Outcome::Point(point) => {
                self.point = point;
                Some(Check::Feasible)
            }
            Outcome::Conflict(blamed) => Some(Check::Infeasible(blamed)),
            Outcome::Undecided => None,
        }
    }

    /// The value of a variable or a sum at the last point.
    pub fn value(&self, theory: &Theory, subject: usize) -> i128 {
        let Some(sum) = subject.checked_sub(self.point.len()) else { return self.point[subject] };
        theory.sums[sum].iter().map(|&(variable, factor)| factor * self.point[variable]).sum()
    }

    /// The simplex method settles most cases, and the lattice search takes the rest.
    fn solve_exactly(&mut self, theory: &Theory, claims: &[Given], stop: &Stop) -> Outcome {
        let variable_count = theory.limits.len();
        let bounds = bounds(theory, claims);
        let simplex =
            self.simplex.get_or_insert_with(|| Simplex::new(variable_count, &theory.sums));
        match simplex.relax(&bounds) {
            Some(Check::Feasible) if simplex.fraction().is_none() => {
                return Outcome::Point(simplex.point());
            }
            Some(Check::Feasible) => {}
            Some(Check::Infeasible(blamed)) => return Outcome::Conflict(blamed),
            // An overflow has spoilt the tableau.
            None => self.simplex = None,
        }
        let mut search = Search::new(stop);
        match search.solve(variable_count, &theory.sums, bounds) {
            Some(Found::Point(values)) => Outcome::Point(values[..variable_count].to_vec()),
            Some(Found::Nothing) => Outcome::Conflict(search.blamed),
            None => Outcome::Undecided,
        }
    }
}

/// The bounds that the claims put on each subject.
fn bounds(theory: &Theory, claims: &[Given]) -> Vec<Bounds> {
    let mut bounds = vec![Bounds::default(); theory.limits.len() + theory.sums.len()];
    for (variable_bounds, &(low, high)) in bounds.iter_mut().zip(&theory.limits) {
        variable_bounds.narrow(Some(low), Some(high), None);
    }
    for &Given { name, subject, claim } in claims {
        if let Claim::Between(low, high) = claim {
            bounds[subject].narrow(low, high, Some(name));
        }
    }
    bounds
}
