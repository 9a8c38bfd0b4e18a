//! Arrays from vectors over a finite field.
//!
//! Each column gets a vector in each of a few blocks, and a block's rows are the products of those
//! with every vector. A set of columns is covered by a block in which their vectors are
//! independent. One block is Bush's orthogonal array; more are a covering perfect hash family
//! (Sherwood, Martirosyan and Colbourn).

use super::exact::product;
use super::field::Field;
use super::{Array, FREE, LARGEST_FIELD, Shape};

/// A block has a vector for each column. The first entry of each is 0 or 1.
pub type Block = Vec<Vec<usize>>;

/// Counts the rows of a family. Its blocks share the row of zeros or, if they are `affine`, every
/// constant row.
pub fn family_size(order: usize, strength: usize, blocks: usize, affine: bool) -> usize {
    let shared = if affine { order } else { 1 };
    blocks * (order.pow(strength as u32) - shared) + shared
}

pub fn family_rows(field: &Field, blocks: &[Block], affine: bool) -> Vec<Vec<usize>> {
    let is_affine = |column: usize| blocks.iter().all(|block| block[column][0] == 1);
    let constant = |symbol| {
        (0..blocks[0].len()).map(|column| if is_affine(column) { symbol } else { 0 }).collect()
    };
    let mut rows: Vec<Vec<usize>> =
        (0..if affine { field.order } else { 1 }).map(constant).collect();
    let widths = vec![field.order; blocks[0][0].len()];
    for block in blocks {
        let is_new =
            |point: &Vec<usize>| point[usize::from(affine)..].iter().any(|&entry| entry != 0);
        let row =
            |point: Vec<usize>| block.iter().map(|vector| field.dot(vector, &point)).collect();
        rows.extend(product(&widths).filter(is_new).map(row));
    }
    rows
}

/// Builds Bush's array over the smallest field that has the symbols, if that takes at most `most`
/// rows.
pub fn orthogonal_array(shape: Shape, most: usize) -> Option<Vec<Vec<usize>>> {
    let order = Field::order_for(shape.symbols);
    order
        .checked_pow(shape.strength as u32)
        .filter(|&size| size <= most && order <= LARGEST_FIELD)?;
    let field = Field::new(order);
    Some(family_rows(&field, &[bush_vectors(&field, shape)?], true))
}

/// Builds what this field gives without a search, in fewer than `most` rows.
pub fn direct(field: &Field, shape: Shape, most: usize) -> Option<Array> {
    let complete =
        |blocks: &[Block]| Array { rows: family_rows(field, blocks, true), is_complete: true };
    if let Some(block) = bush_vectors(field, shape) {
        return Some(complete(&[block]));
    }
    if shape.strength != 2 {
        return None;
    }
    if shape.columns - (field.order + 1) <= field.order - shape.symbols {
        return Some(projection(field, shape));
    }
    (2..)
        .take_while(|&blocks| family_size(field.order, 2, blocks, true) < most)
        .find_map(|blocks| product_vectors(field.order, blocks, shape.columns))
        .map(|blocks| complete(&blocks))
}

/// Lists points of a normal rational curve, any `strength` of which are independent.
fn bush_vectors(field: &Field, Shape { strength, columns, .. }: Shape) -> Option<Block> {
    let powers = |base| {
        std::iter::successors(Some(1), |&power| Some(field.multiply(power, base)))
            .take(strength)
            .collect()
    };
    let unit = |one: usize| (0..strength).map(|position| usize::from(position == one)).collect();
    let nucleus = (strength == 3 && field.order.is_multiple_of(2)).then(|| unit(1));
    let vectors: Block = (0..field.order)
        .map(powers)
        .chain([unit(strength - 1)])
        .chain(nucleus)
        .take(columns)
        .collect();
    (vectors.len() == columns).then_some(vectors)
}

/// For pairs, columns need only differ in some block. Each is a word with a point of the projective
/// line for each block, and the constant rows can be shared if at most one of those is infinity.
fn product_vectors(order: usize, blocks: usize, columns: usize) -> Option<Vec<Block>> {
    let widths = vec![order + 1; blocks];
    let is_usable = |word: &Vec<usize>| word.iter().filter(|&&point| point == order).count() < 2;
    let words: Vec<Vec<usize>> = product(&widths).filter(is_usable).take(columns).collect();
    let vector = |point: usize| if point == order { vec![0, 1] } else { vec![1, point] };
    let block = |block: usize| words.iter().map(|word| vector(word[block])).collect();
    (words.len() == columns).then(|| (0..blocks).map(block).collect())
}

/// Colbourn's projection trades a symbol of an orthogonal array for a column. The rows that had
/// that symbol in column `c` hold every symbol of the other columns, so the new one takes `c` there.
fn projection(field: &Field, shape: Shape) -> Array {
    let whole = Shape { columns: field.order + 1, ..shape };
    let block = bush_vectors(field, whole).expect("the line has that many points");
    let traded = shape.columns - whole.columns;
    let project = |old: &Vec<usize>| {
        let mut row: Vec<usize> =
            old.iter().map(|symbol| symbol.checked_sub(traded).unwrap_or(FREE)).collect();
        for symbol in 0..traded {
            let column = old[..shape.symbols].iter().position(|&held| held == symbol);
            row.push(column.unwrap_or(FREE));
            if let Some(column) = column {
                // These rows differ in the last column, so the emptied cell gets every symbol.
                row[column] = old[field.order] - 1;
            }
        }
        row
    };
    Array {
        rows: family_rows(field, &[block], true)[traded..].iter().map(project).collect(),
        is_complete: traded == 1,
    }
}
