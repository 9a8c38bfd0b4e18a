//! Known covering arrays, for problems that no rule touches.

use tcsat_encoder::Row;

use super::field::Field;
use crate::problem::{Layer, Problem, Purpose, Slot};
use crate::random::Random;
use crate::subsets::{Subsets, binomial};

const LARGEST_FIELD: usize = 1024;
/// Over smaller fields, families are larger than what the generic methods find.
const SMALLEST_FAMILY_FIELD: usize = 4;
const MOST_BLOCKS: usize = 4;
/// Matrices that the search for one number of blocks may test.
const MOST_MATRICES: u64 = 400_000;

pub struct Array {
    pub rows: Vec<Row>,
    /// No generic method could do better.
    pub is_minimal: bool,
}

pub fn known_array(problem: &Problem, random: &mut Random) -> Option<Array> {
    let mut layers = problem.layers.iter();
    let layer = layers
        .next()
        .filter(|layer| layer.purpose == Purpose::Tuples && !problem.ignores_some(layer))?;
    let holds_anyway =
        |goal: &Layer| goal.slot_count() == 1 && Some(goal.choice(0)) == problem.invalid;
    let is_free = layer.params().iter().all(|&param| problem.encoding.component(param).is_none());
    if !(is_free && problem.frozen.is_empty() && layers.all(holds_anyway)) {
        return None;
    }

    let (strength, columns) = (layer.strength, layer.column_count());
    let widths: Vec<usize> = (0..columns).map(|column| layer.width(column)).collect();
    let least: usize = widths[..strength].iter().product();
    let (values, is_optimal) = if columns <= strength + 1 || strength == 1 {
        (product_with_checksum(&widths, strength), true)
    } else if strength == 2 && widths[0] == 2 {
        (binary_pairwise(columns), true)
    } else {
        (linear_array(&widths, strength, least, random)?, false)
    };
    let row = |values: &Vec<usize>| {
        let mut row = problem.example.clone();
        for (column, value) in values.iter().enumerate() {
            let slot = layer.start(column) + (value % widths[column]) as Slot;
            row[layer.params()[column].index()] = layer.choice(slot);
        }
        row
    };
    Some(Array {
        is_minimal: is_optimal || values.len() == least,
        rows: values.iter().map(row).collect(),
    })
}

fn product(widths: &[usize]) -> impl Iterator<Item = Vec<usize>> {
    (0..widths.iter().product()).map(move |mut number: usize| {
        let digit = |width: &usize| {
            let digit = number % width;
            number /= width;
            digit
        };
        widths.iter().map(digit).collect()
    })
}

/// The sum of the widest columns, modulo a narrower one, meets every tuple of all but one of them.
fn product_with_checksum(widths: &[usize], strength: usize) -> Vec<Vec<usize>> {
    let with_checksum = |mut values: Vec<usize>| {
        values.resize(widths.len(), values.iter().sum());
        values
    };
    product(&widths[..strength]).map(with_checksum).collect()
}

/// The fewest tests that cover the pairs of this many binary columns (Kleitman and Spencer; Katona).
pub fn binary_pairwise_size(columns: usize) -> usize {
    (4..)
        .find(|tests: &usize| binomial(tests - 1, tests.div_ceil(2)) >= columns as u64)
        .expect("binomials grow")
}

/// One test of zeros, and for each column its own half of the others.
fn binary_pairwise(columns: usize) -> Vec<Vec<usize>> {
    let tests = binary_pairwise_size(columns);
    let mut halves = Subsets::within(tests.div_ceil(2), 1, tests);
    let ones: Vec<Vec<usize>> =
        std::iter::from_fn(|| halves.advance().map(<[_]>::to_vec)).take(columns).collect();
    (0..tests)
        .map(|test| ones.iter().map(|half| usize::from(half.contains(&test))).collect())
        .collect()
}

/// Each column gets a vector in each of a few blocks, and a block's tests are the products of
/// those with every vector. A set of columns is covered by a block in which their vectors are
/// independent. One block is Bush's orthogonal array; more are a covering perfect hash family
/// (Sherwood, Martirosyan and Colbourn).
fn linear_array(
    widths: &[usize],
    strength: usize,
    least: usize,
    random: &mut Random,
) -> Option<Vec<Vec<usize>>> {
    let order = Field::order_for(widths[0]);
    let block_size = order
        .checked_pow(strength as u32)
        .filter(|&size| size <= 2 * least && order <= LARGEST_FIELD)?;
    let field = Field::new(order);
    let blocks = match bush_vectors(&field, strength, widths.len()) {
        Some(block) => vec![block],
        None if order < SMALLEST_FAMILY_FIELD => return None,
        None => (2..=MOST_BLOCKS)
            .find_map(|blocks| hash_family(&field, strength, widths.len(), blocks, random))?,
    };
    let mut rows = Vec::with_capacity(block_size * blocks.len());
    for (position, block) in blocks.iter().enumerate() {
        // A family's vectors all begin with 1, so every block has the same constant tests.
        let is_new =
            |point: &Vec<usize>| position == 0 || point[1..].iter().any(|&entry| entry != 0);
        let row =
            |point: Vec<usize>| block.iter().map(|vector| field.dot(vector, &point)).collect();
        rows.extend(product(&vec![order; strength]).filter(is_new).map(row));
    }
    Some(rows)
}

type Block = Vec<Vec<usize>>;

/// Points of a normal rational curve, any `strength` of which are independent.
fn bush_vectors(field: &Field, strength: usize, columns: usize) -> Option<Block> {
    let powers = |base| {
        std::iter::successors(Some(1), |&power| Some(field.multiply(power, base)))
            .take(strength)
            .collect()
    };
    let unit = |one: usize| (0..strength).map(|at| usize::from(at == one)).collect();
    let nucleus = (strength == 3 && field.order.is_multiple_of(2)).then(|| unit(1));
    let vectors: Block = (0..field.order)
        .map(powers)
        .chain([unit(strength - 1)])
        .chain(nucleus)
        .take(columns)
        .collect();
    (vectors.len() == columns).then_some(vectors)
}

/// Adds columns one at a time, drawing vectors at random until every set with the new one is covered.
fn hash_family(
    field: &Field,
    strength: usize,
    columns: usize,
    blocks: usize,
    random: &mut Random,
) -> Option<Vec<Block>> {
    let mut family: Vec<Block> = vec![Vec::new(); blocks];
    let (mut matrix, mut tested) = (Vec::new(), 0);
    while family[0].len() < columns {
        let mut draw =
            || [1].into_iter().chain((1..strength).map(|_| random.below(field.order))).collect();
        let vectors: Vec<Vec<usize>> = (0..blocks).map(|_| draw()).collect();
        let mut others = Subsets::new(strength - 1, family[0].len());
        let mut fits = true;
        while let Some(others) = others.advance().filter(|_| fits) {
            fits = family.iter().zip(&vectors).any(|(block, vector)| {
                tested += 1;
                matrix.clear();
                matrix.extend(others.iter().flat_map(|&column| &block[column]).chain(vector));
                field.is_invertible(&mut matrix, strength)
            });
            if tested > MOST_MATRICES {
                return None;
            }
        }
        if fits {
            family.iter_mut().zip(vectors).for_each(|(block, vector)| block.push(vector));
        }
    }
    Some(family)
}
