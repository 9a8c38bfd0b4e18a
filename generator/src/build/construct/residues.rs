//! Cyclotomy (Colbourn; for two symbols, Paley): modulo a prime, a cell holds the class of the
//! difference between its column and its row. Whether that covers is found by looking.

use tcsat_encoder::bits::{self, Matrix};

use super::{Array, Shape};
use crate::settings::residues::LARGEST_PRIME;

pub fn array(shape: Shape, most: usize, work: u64) -> Option<Array> {
    let Shape { strength, columns, symbols } = shape;
    if strength < 3 || shape.tuple_count() > work / 4 {
        return None;
    }
    let is_prime =
        |&number: &usize| (2..=number.isqrt()).all(|divisor| !number.is_multiple_of(divisor));
    let primes = (columns - 1..most.min(LARGEST_PRIME))
        .filter(|number| number % symbols == 1)
        .filter(is_prime);
    // The rows alone; with each shift of the symbols; and with the constant rows as well.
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

/// Discrete logarithms, and 0 for 0.
fn classes(prime: usize) -> Vec<usize> {
    let powers = |base: usize| {
        std::iter::successors(Some(1), move |power| {
            Some(power * base % prime).filter(|&next| next != 1)
        })
    };
    let root = (2..prime).find(|&base| powers(base).count() == prime - 1).unwrap_or(1);
    let mut classes = vec![0; prime];
    powers(root).enumerate().for_each(|(exponent, power)| classes[power] = exponent);
    classes
}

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

/// Whether the rows of the first set hold every tuple of the columns before `end`, with a value
/// for each set. The later sets are room to work in.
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
