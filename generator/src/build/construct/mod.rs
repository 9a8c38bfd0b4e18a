//! Covering arrays that are computed from algebra or symmetry. They know nothing of rules: every
//! column has the same symbols, and every tuple is wanted.

mod exact;
mod families;
mod field;
mod linear;
mod orbits;
mod residues;
mod space;

use tcsat_solver::{Stop, Stopped};
use tcsat_verify::random::Random;
use tcsat_verify::subsets::binomial;

pub use self::exact::{binary_pairwise, binary_pairwise_size, product_with_checksum};
use self::field::Field;
pub use self::linear::orthogonal_array;
use crate::thresholds::Thresholds;

const LARGEST_FIELD: usize = 1024;
/// This stands in a cell where any symbol will do. So does a symbol that the column lacks.
pub const FREE: usize = usize::MAX;

#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub strength: usize,
    pub columns: usize,
    pub symbols: usize,
}

impl Shape {
    /// Counts the tuples of one set of columns, each of which needs a row.
    pub fn least_rows(self) -> usize {
        self.symbols.saturating_pow(self.strength as u32)
    }

    pub fn tuple_count(self) -> u64 {
        binomial(self.columns, self.strength).saturating_mul(self.least_rows() as u64)
    }
}

#[derive(Clone, Debug)]
pub struct Array {
    pub rows: Vec<Vec<usize>>,
    /// If it is not complete, a few tuples are left for the covering loop.
    pub is_complete: bool,
}

/// The work that a search may still spend, and the other limits that it keeps to.
#[derive(Clone, Copy)]
pub struct Allowance<'s> {
    pub left: u64,
    pub stop: &'s Stop,
    pub thresholds: &'s Thresholds,
}

impl Allowance<'_> {
    fn spend(&mut self, work: u64) -> Result<(), Stopped> {
        // The clock is read about once a millisecond.
        let after = self.left.saturating_sub(work);
        let is_due = after >> 20 != self.left >> 20;
        self.left = after;
        if is_due { self.stop.check() } else { Ok(()) }
    }
}

/// Finds the promising arrays with fewer than `most` rows, smallest first. Each of the two searches
/// gets the whole allowance.
pub fn arrays(
    shape: Shape,
    most: usize,
    allowance: Allowance,
    random: &mut Random,
) -> Result<Vec<Array>, Stopped> {
    let orders = std::iter::successors(Some(Field::order_for(shape.symbols.max(3))), |order| {
        Some(Field::order_for(order + 1))
    });
    let is_small = |&order: &usize| {
        order <= LARGEST_FIELD && order.saturating_pow(shape.strength as u32) < most
    };
    let fields: Vec<Field> = orders.take(3).take_while(is_small).map(Field::new).collect();

    let mut found: Vec<Array> =
        fields.iter().filter_map(|field| linear::direct(field, shape, most)).collect();
    found.extend(residues::array(shape, most, &allowance));
    let most = found.iter().map(|array| array.rows.len()).fold(most, usize::min);
    let mut other_random = random.fork();
    let mut family_allowance = allowance;
    let mut orbit_allowance = allowance;
    let (family, symmetric) = rayon::join(
        || match fields.first().filter(|_| shape.strength > 2) {
            Some(field) => families::arrays(field, shape, most, &mut family_allowance, random),
            None => Ok(Vec::new()),
        },
        || orbits::array(shape, most, &mut orbit_allowance, &mut other_random),
    );
    found.extend(family?.into_iter().chain(symmetric?));
    found.sort_by_key(|array| array.rows.len());
    if let Some(complete) = found.iter().position(|array| array.is_complete) {
        found.truncate(complete + 1);
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_method_reaches_its_known_size() {
        let cases = [
            (2, 24, 4, 28),   // a product
            (2, 15, 12, 168), // a projection
            (2, 9, 6, 46),    // a starter
            (3, 10, 7, 512),  // the next field
            (3, 31, 5, 249),  // Raaphorst, Moura and Stevens
            (4, 9, 3, 161),   // a family
            (4, 60, 2, 67),   // residues
        ];
        for (strength, columns, symbols, size) in cases {
            let shape = Shape { strength, columns, symbols };
            let allowance = Allowance {
                left: 200_000_000,
                stop: &Stop::default(),
                thresholds: &Thresholds::default(),
            };
            let found = arrays(shape, size + 4, allowance, &mut Random::new(0)).unwrap();
            assert!(found.first().is_some_and(|array| array.rows.len() <= size), "{shape:?}");
            for array in found.iter().filter(|array| array.is_complete) {
                assert!(residues::covers(shape, &array.rows), "{shape:?}");
            }
        }
    }
}
