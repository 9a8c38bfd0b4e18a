//! Finite fields, as tables.

pub struct Field {
    pub order: usize,
    sums: Vec<u16>,
    products: Vec<u16>,
}

/// The prime of which `number` is a power, if there is one.
fn prime_base(number: usize) -> Option<usize> {
    let prime = (2..=number).find(|&divisor| number.is_multiple_of(divisor))?;
    std::iter::successors(Some(prime), |power| Some(power * prime))
        .find(|&power| power >= number)
        .filter(|&power| power == number)
        .map(|_| prime)
}

impl Field {
    pub fn order_for(values: usize) -> usize {
        (values..).find(|&order| prime_base(order).is_some()).expect("primes do not run out")
    }

    /// Elements are polynomials over the prime, written as their digits in that base.
    pub fn new(order: usize) -> Self {
        let prime = prime_base(order).expect("the order is a prime power");
        let add = |a: usize, b: usize| {
            let places = std::iter::successors(Some(1), |place| Some(place * prime))
                .take_while(|&place| place < order);
            places.map(|place| (a / place + b / place) % prime * place).sum::<usize>()
        };
        // The powers of x, where x to the degree is `overflow`. They reach every element but zero
        // exactly when that makes the modulus primitive.
        let powers = |overflow: usize| -> Option<Vec<usize>> {
            let times_x = |&a: &usize| {
                let shifted = a * prime;
                Some((0..shifted / order).fold(shifted % order, |sum, _| add(sum, overflow)))
            };
            let powers: Vec<usize> = std::iter::successors(Some(1), times_x).take(order).collect();
            (powers[1..].iter().position(|&power| power == 1) == Some(order - 2)).then_some(powers)
        };
        let powers = (1..order).find_map(powers).expect("every field has a primitive polynomial");

        let mut products = vec![0; order * order];
        for (i, j) in (0..order - 1).flat_map(|i| (0..order - 1).map(move |j| (i, j))) {
            products[powers[i] * order + powers[j]] = powers[(i + j) % (order - 1)] as u16;
        }
        let sums = (0..order * order).map(|pair| add(pair / order, pair % order) as u16).collect();
        Self { order, sums, products }
    }

    #[inline]
    pub fn add(&self, a: usize, b: usize) -> usize {
        self.sums[a * self.order + b].into()
    }

    #[inline]
    pub fn multiply(&self, a: usize, b: usize) -> usize {
        self.products[a * self.order + b].into()
    }

    pub fn dot(&self, a: &[usize], b: &[usize]) -> usize {
        a.iter().zip(b).fold(0, |sum, (&a, &b)| self.add(sum, self.multiply(a, b)))
    }

    /// Whether a square matrix, given row after row, is invertible. Overwrites it.
    pub fn is_invertible(&self, matrix: &mut [usize], size: usize) -> bool {
        let minus_one = (0..self.order).find(|&element| self.add(element, 1) == 0).unwrap_or(1);
        for column in 0..size {
            let Some(pivot) = (column..size).find(|&row| matrix[row * size + column] != 0) else {
                return false;
            };
            (column..size).for_each(|at| matrix.swap(column * size + at, pivot * size + at));
            for row in column + 1..size {
                let (keep, cancel) = (
                    matrix[column * size + column],
                    self.multiply(minus_one, matrix[row * size + column]),
                );
                for at in column..size {
                    let kept = self.multiply(keep, matrix[row * size + at]);
                    matrix[row * size + at] =
                        self.add(kept, self.multiply(cancel, matrix[column * size + at]));
                }
            }
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_field_laws_hold() {
        for order in [2, 3, 4, 5, 7, 8, 9, 16, 25, 27] {
            let field = Field::new(order);
            for (a, b) in (0..order).flat_map(|a| (0..order).map(move |b| (a, b))) {
                assert_eq!(field.multiply(a, b) == 0, a == 0 || b == 0);
                for c in 0..order {
                    let apart = field.add(field.multiply(a, b), field.multiply(a, c));
                    assert_eq!(field.multiply(a, field.add(b, c)), apart);
                }
            }
        }
    }
}
