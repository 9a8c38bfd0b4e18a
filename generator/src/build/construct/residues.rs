//! Cyclotomy (Colbourn; for two symbols, Paley): modulo a prime, a cell holds the class of the
//! difference between its column and its row. Whether that covers is found by looking.

use tcsat_encoder::bits::{self, Matrix};

use super::{Allowance, Array, Shape};

/// Finds the smallest such array with fewer than `most` rows.
pub fn array(shape: Shape, most: usize, allowance: &Allowance) -> Option<Array> {
    let Shape { strength, columns, symbols } = shape;
    if strength < 3 || shape.tuple_count() > allowance.left / 4 {
        return None;
    }
    let is_prime =
        |&number: &usize| (2..=number.isqrt()).all(|divisor| !number.is_multiple_of(divisor));
    let primes = (columns - 1..most.min(allowance.thresholds.construction.largest_prime))
        .filter(|number| number % symbols == 1)
        .filter(is_prime);
    // Each prime is tried with its rows alone, with each shift of the symbols, and with the constant
    // rows as well.
    let variants = |prime| [(prime, 1, 0), (prime, symbols, 0), (prime, symbols, symbols)];
    let size = |&(prime, shifts, constants): &(usize, usize, usize)| prime * shifts + constants;
    let mut trials: Vec<_> = primes
        .flat_map(variants)
        .filter(|trial| (shape.least_rows()..most).contains(&size(trial)))
        .collect();
    trials.sort_by_key(size);
    trials.into_iter().find_map(|(prime, shifts, constants)| {
        let classes = classes(prime);
        let row = |number: usize| {
            let start = number % prime;
            let shift = number / prime;
            let class = |column: usize| {
                if column < prime { classes[(column + prime - start) % prime] } else { 1 }
            };
            (0..columns).map(|column| (class(column) + shift) % symbols).collect()
        };
        let constant = |symbol: usize| vec![symbol; columns];
        let rows: Vec<Vec<usize>> =
            (0..prime * shifts).map(row).chain((0..constants).map(constant)).collect();
        covers(shape, &rows).then_some(Array { rows, is_complete: true })
    })
}

/// Lists the discrete logarithm of each number, and 0 for 0.
fn classes(prime: usize) -> Vec<usize> {
    let powers = |base: usize| {
        std::iter::successors(Some(1), move |power| {
            Some(power * base % prime).filter(|&next| next != 1)
        })
    };
    let root = (2..prime).find(|&base| powers(base).count() == prime - 1).unwrap_or(1);
    let mut classes = vec![0; prime];
    for (exponent, power) in powers(root).enumerate() {
        classes[power] = exponent;
    }
    classes
}

/// Says whether the rows hold every tuple of the shape.
pub fn covers(shape: Shape, rows: &[Vec<usize>]) -> bool {
    let mut holders = Matrix::new(shape.columns * shape.symbols, rows.len());
    for (position, row) in rows.iter().enumerate() {
        for (column, &symbol) in
            row.iter().enumerate().filter(|(_, symbol)| **symbol < shape.symbols)
        {
            bits::insert(&mut holders[column * shape.symbols + symbol], position);
        }
    }
    let mut sets = vec![vec![!0; holders.width()]; shape.strength];
    covers_below(&holders, shape.symbols, shape.columns, &mut sets)
}

/// Says whether the rows of the first set hold every tuple of the columns before `end` that has as
/// many values as there are sets. The later sets are room to work in.
fn covers_below(holders: &Matrix, symbols: usize, end: usize, sets: &mut [Vec<u64>]) -> bool {
    let Some((rows, deeper)) = sets.split_first_mut() else { return true };
    (deeper.len() * symbols..end * symbols).all(|value| {
        let Some(narrowed) = deeper.first_mut() else {
            return bits::overlap(rows, &holders[value]);
        };
        narrowed.copy_from_slice(rows);
        bits::intersect(narrowed, &holders[value]);
        covers_below(holders, symbols, value / symbols, deeper)
    })
}
