//! Finding [families](super::linear) with few blocks, from strength 3.

mod search;

use tcsat_solver::Stopped;
use tcsat_verify::random::Random;
use tcsat_verify::subsets::{Subsets, binomial};

use self::search::Search;
use super::field::Field;
use super::linear::{Block, family_rows, family_size};
use super::space::{LARGEST_DIMENSION, Space};
use super::{Allowance, Array, Shape};
use crate::work;

/// A family has a point for each block and column.
type Family = Vec<Vec<usize>>;

/// Finds the smallest complete family that it can, and one with a block less that is nearly
/// complete.
pub fn arrays(
    field: &Field,
    shape: Shape,
    most: usize,
    allowance: &mut Allowance,
    random: &mut Random,
) -> Result<Vec<Array>, Stopped> {
    let size = |blocks, affine| family_size(field.order, shape.strength, blocks, affine);
    if shape.strength > LARGEST_DIMENSION
        || Space::point_count(field.order, shape.strength)
            > allowance.thresholds.construction.most_points
        || size(2, true) >= most
        || binomial(shape.columns, shape.strength) > allowance.left / 30
    {
        return Ok(Vec::new());
    }
    let space = Space::new(field, shape.strength);
    let array = |family: &Family, is_complete| {
        let vectors =
            |block: &Vec<usize>| block.iter().map(|&point| space.points[point].clone()).collect();
        let blocks: Vec<Block> = family.iter().map(vectors).collect();
        let affine = family.iter().flatten().all(|&point| point < space.affine_count());
        Array { rows: family_rows(field, &blocks, affine), is_complete }
    };
    let mut complete = None;
    let mut nearly = None;
    let mut blocks = (2..).take_while(|&blocks| size(blocks, true) < most).last().unwrap_or(2);
    if let Some(family) = two_strides(&space, shape, allowance, random)? {
        complete = Some(array(&family, true));
        blocks = 2;
    }
    // Families with more points to choose from are easier to find, and affine ones a little smaller.
    let mut affine = complete.is_some();
    while is_within_reach(&space, shape, blocks) {
        let points = if affine { space.affine_count() } else { space.points.len() };
        let (family, uncovered) =
            Search::new(&space, shape, blocks, points, random).run(allowance, random)?;
        if uncovered > 0 {
            // Each uncovered set lacks a good share of its tuples, but few rows can serve many sets.
            nearly = (!affine && uncovered <= shape.columns).then(|| array(&family, false));
            break;
        }
        complete = Some(array(&family, true));
        if !affine && blocks > 2 && is_within_reach(&space, shape, blocks - 1) {
            blocks -= 1;
        } else if affine {
            break;
        } else {
            affine = true;
        }
    }
    Ok(complete.into_iter().chain(nearly).collect())
}

/// Compares the sets that a random family leaves uncovered with the freedom that there is to mend them.
fn is_within_reach(space: &Space, shape: Shape, blocks: usize) -> bool {
    let points = space.points.len() as f64;
    let outside = |spanned| 1.0 - Space::point_count(space.field.order, spanned) as f64 / points;
    let dependent = 1.0 - (1..shape.strength).map(outside).product::<f64>();
    let uncovered = (0..blocks)
        .fold(binomial(shape.columns, shape.strength) as f64, |sets, _| sets * dependent);
    uncovered < (blocks * shape.columns * space.points.len().ilog2() as usize) as f64
}

/// Seeks two blocks that walk a Singer cycle at different strides. Forwards and backwards always
/// works for strength 3 (Raaphorst, Moura and Stevens), and other strides do for some higher
/// strengths (Tzanakis).
fn two_strides(
    space: &Space,
    shape: Shape,
    allowance: &mut Allowance,
    random: &mut Random,
) -> Result<Option<Family>, Stopped> {
    let count = space.points.len();
    let most_columns = if shape.strength == 3 { count } else { space.field.order.pow(2) + 2 };
    if shape.columns > most_columns {
        return Ok(None);
    }
    let cycle = space.singer_cycle(random);
    let walk = |stride: usize| {
        (0..shape.columns).map(|column| cycle[column * stride % count]).collect::<Vec<_>>()
    };
    if shape.strength == 3 {
        return Ok(Some(vec![walk(1), walk(count - 1)]));
    }
    let covers = |block: &[usize], set: &[usize]| {
        space.are_independent(&set.iter().map(|&column| block[column]).collect::<Vec<_>>())
    };
    for stride in (1..=count / shape.columns).filter(|&stride| count.is_multiple_of(stride)) {
        let first = walk(stride);
        let mut uncovered = Vec::new();
        let mut sets = Subsets::new(shape.strength, shape.columns);
        while let Some(set) = sets.advance().filter(|_| allowance.left > 0) {
            allowance.spend(work::INDEPENDENCE)?;
            if !covers(&first, set) {
                uncovered.push(set.to_vec());
            }
        }
        let mut seconds = (stride..count).step_by(stride).map(walk);
        if allowance.left > 0
            && let Some(second) =
                seconds.find(|second| uncovered.iter().all(|set| covers(second, set)))
        {
            return Ok(Some(vec![first, second]));
        }
    }
    Ok(None)
}
