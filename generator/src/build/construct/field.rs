//! Finite fields, as tables.

pub struct Field {
    pub order: usize,
    sums: Vec<u16>,
    products: Vec<u16>,
    negatives: Vec<u16>,
    inverses: Vec<u16>,
}

/// Finds the prime of which `number` is a power, if there is one.
fn prime_base(number: usize) -> Option<usize> {
    let prime = (2..=number).find(|&divisor| number.is_multiple_of(divisor))?;
    std::iter::successors(Some(prime), |power| Some(power * prime))
        .find(|&power| power >= number)
        .filter(|&power| power == number)
        .map(|_| prime)
}

impl Field {
    /// Finds the order of the smallest field with at least this many elements.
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
        // This lists the powers of x, where x to the degree equals `overflow`. They reach every
        // element but zero exactly when the modulus is a primitive polynomial.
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
        // To multiply two powers of x, add their exponents.
        for left in 0..order - 1 {
            for right in 0..order - 1 {
                let product = powers[(left + right) % (order - 1)];
                products[powers[left] * order + powers[right]] = product as u16;
            }
        }
        let sums: Vec<u16> =
            (0..order * order).map(|pair| add(pair / order, pair % order) as u16).collect();
        let partners = |table: &[u16], result: u16| {
            let partner =
                |row: &[u16]| row.iter().position(|&entry| entry == result).unwrap_or(0) as u16;
            table.chunks(order).map(partner).collect()
        };
        Self {
            order,
            negatives: partners(&sums, 0),
            inverses: partners(&products, 1),
            sums,
            products,
        }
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

    #[inline]
    pub fn negative(&self, a: usize) -> usize {
        self.negatives[a].into()
    }

    #[inline]
    pub fn inverse(&self, a: usize) -> usize {
        self.inverses[a].into()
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
