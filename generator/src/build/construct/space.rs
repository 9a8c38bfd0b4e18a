//! A projective space over a finite field, with its points and hyperplanes numbered alike.

use std::cell::OnceCell;

use tcsat_verify::random::Random;

use super::exact::product;
use super::field::Field;

pub const LARGEST_DIMENSION: usize = 8;
type Vector = [usize; LARGEST_DIMENSION];

pub struct Space<'f> {
    pub field: &'f Field,
    dimension: usize,
    /// Each point begins with zeros and a 1. The affine ones, which have no leading zero, come
    /// first.
    pub points: Vec<Vec<usize>>,
    /// The first point with each number of leading zeros.
    starts: Vec<usize>,
    /// What [`Space::incidence`] has found for each hyperplane, and last for the whole space.
    incidences: Vec<OnceCell<Vec<u8>>>,
}

impl<'f> Space<'f> {
    pub fn point_count(order: usize, dimension: usize) -> usize {
        (order.saturating_pow(dimension as u32) - 1) / (order - 1)
    }

    pub fn new(field: &'f Field, dimension: usize) -> Self {
        let mut points = Vec::new();
        let mut starts = Vec::new();
        for zeros in 0..dimension {
            starts.push(points.len());
            let widths = vec![field.order; dimension - zeros - 1];
            points.extend(product(&widths).map(|rest| [vec![0; zeros], vec![1], rest].concat()));
        }
        let incidences = vec![OnceCell::new(); points.len() + 1];
        Self { field, dimension, points, starts, incidences }
    }

    pub fn affine_count(&self) -> usize {
        self.starts[1]
    }

    /// Finds the point that a vector stands for. The zero vector stands for none.
    fn number(&self, vector: &[usize]) -> Option<usize> {
        let zeros = vector.iter().position(|&entry| entry != 0)?;
        let scale = self.field.inverse(vector[zeros]);
        let digits =
            vector[zeros + 1..].iter().rev().map(|&entry| self.field.multiply(scale, entry));
        Some(self.starts[zeros] + digits.fold(0, |number, digit| number * self.field.order + digit))
    }

    /// Finds the hyperplane through one point fewer than the dimension, by Gaussian elimination.
    /// For dependent points it is the whole space, as no further point makes them independent.
    pub fn hyperplane(&self, points: impl Iterator<Item = usize>) -> usize {
        let field = self.field;
        let size = self.dimension;
        // Each point cuts one vector from a basis of what is orthogonal to all so far.
        let mut basis: [Vector; LARGEST_DIMENSION] = Default::default();
        for (row, vector) in basis[..size].iter_mut().enumerate() {
            vector[row] = 1;
        }
        let mut left = size;
        for point in points {
            let mut products = Vector::default();
            for row in 0..left {
                products[row] = field.dot(&basis[row], &self.points[point]);
            }
            let Some(cut) = products[..left].iter().rposition(|&product| product != 0) else {
                return self.points.len();
            };
            let pivot = basis[cut];
            let scale = field.negative(field.inverse(products[cut]));
            for row in (0..cut).filter(|&row| products[row] != 0) {
                let factor = field.multiply(scale, products[row]);
                for (entry, &other) in basis[row][..size].iter_mut().zip(&pivot) {
                    *entry = field.add(*entry, field.multiply(factor, other));
                }
            }
            left -= 1;
            basis[cut] = basis[left];
        }
        self.number(&basis[0][..size]).expect("a basis has no zero vector")
    }

    /// Returns 1 for each point that lies on the hyperplane, and 0 for each other.
    #[inline]
    pub fn incidence(&self, hyperplane: usize) -> &[u8] {
        self.incidences[hyperplane].get_or_init(|| {
            let normal = self.points.get(hyperplane);
            let lies_on =
                |point: &Vec<usize>| normal.is_none_or(|normal| self.field.dot(normal, point) == 0);
            self.points.iter().map(|point| u8::from(lies_on(point))).collect()
        })
    }

    pub fn are_independent(&self, points: &[usize]) -> bool {
        self.incidence(self.hyperplane(points[1..].iter().copied()))[points[0]] == 0
    }

    /// Lists every point as a power of x. It draws polynomials until one is primitive.
    pub fn singer_cycle(&self, random: &mut Random) -> Vec<usize> {
        let field = self.field;
        loop {
            let mut overflow: Vec<usize> =
                (0..self.dimension).map(|_| random.below(field.order)).collect();
            overflow[0] = 1 + random.below(field.order - 1);
            let times_x = |&point: &usize| {
                let (&top, rest) = self.points[point].split_last()?;
                let shifted = [0].iter().chain(rest).zip(&overflow);
                let next: Vec<usize> = shifted
                    .map(|(&entry, &carry)| field.add(entry, field.multiply(top, carry)))
                    .collect();
                self.number(&next).filter(|&next| next != 0)
            };
            let cycle: Vec<usize> = std::iter::successors(Some(0), times_x).collect();
            if cycle.len() == self.points.len() {
                return cycle;
            }
        }
    }
}
