//! Finding [families](super::linear) with few blocks, from strength 3.

use multiversion::multiversion;
use tcsat_solver::Stopped;
use tcsat_verify::random::Random;
use tcsat_verify::subsets::{Subsets, binomial};

use super::field::Field;
use super::linear::{Block, family_rows, family_size};
use super::space::{LARGEST_DIMENSION, Space};
use super::{Allowance, Array, Shape};
use crate::settings::families::{COLDNESS, MOST_POINTS};

/// By block, then by column: a point.
type Family = Vec<Vec<usize>>;

/// The smallest complete family that was found, and one with a block less that nearly is.
pub fn arrays(
    field: &Field,
    shape: Shape,
    most: usize,
    allowance: &mut Allowance,
    random: &mut Random,
) -> Result<Vec<Array>, Stopped> {
    let size = |blocks, affine| family_size(field.order, shape.strength, blocks, affine);
    if shape.strength > LARGEST_DIMENSION
        || Space::point_count(field.order, shape.strength) > MOST_POINTS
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
        (complete, blocks) = (Some(array(&family, true)), 2);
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
        } else if std::mem::replace(&mut affine, true) {
            break;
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

/// Two blocks that walk a Singer cycle at different strides. Forwards and backwards always works
/// for strength 3 (Raaphorst, Moura and Stevens), and others do for some larger ones (Tzanakis).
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
        let mut left = Vec::new();
        let mut sets = Subsets::new(shape.strength, shape.columns);
        while let Some(set) = sets.advance().filter(|_| allowance.left > 0) {
            allowance.spend(200)?;
            left.extend((!covers(&first, set)).then(|| set.to_vec()));
        }
        let mut seconds = (stride..count).step_by(stride).map(walk);
        if allowance.left > 0
            && let Some(second) = seconds.find(|second| left.iter().all(|set| covers(second, set)))
        {
            return Ok(Some(vec![first, second]));
        }
    }
    Ok(None)
}

/// Takes a column of an uncovered set, and redraws one of its points with odds that favour those
/// which leave fewest sets uncovered.
struct Search<'s> {
    space: &'s Space<'s>,
    family: Family,
    /// Points to choose from.
    points: usize,
    /// The sets of one column fewer than the strength.
    faces: Vec<Vec<usize>>,
    /// By face, then by block.
    hyperplanes: Vec<usize>,
    /// By column: the faces that hold it, and the others.
    own_faces: Vec<Vec<usize>>,
    other_faces: Vec<Vec<usize>>,
    /// Each as a face and a further column.
    uncovered: Vec<(usize, usize)>,
}

impl<'s> Search<'s> {
    fn new(
        space: &'s Space<'s>,
        shape: Shape,
        blocks: usize,
        points: usize,
        random: &mut Random,
    ) -> Self {
        let family: Family = (0..blocks)
            .map(|_| (0..shape.columns).map(|_| random.below(points)).collect())
            .collect();
        let mut sets = Subsets::new(shape.strength - 1, shape.columns);
        let faces: Vec<Vec<usize>> =
            std::iter::from_fn(|| sets.advance().map(<[_]>::to_vec)).collect();
        let spans = |face: &'_ Vec<usize>| {
            family
                .iter()
                .map(|block| space.hyperplane(face.iter().map(|&column| block[column])))
                .collect::<Vec<_>>()
        };
        let hyperplanes = faces.iter().flat_map(spans).collect();
        let split =
            |column| (0..faces.len()).partition::<Vec<_>, _>(|&face| faces[face].contains(&column));
        let (own_faces, other_faces) = (0..shape.columns).map(split).unzip();
        let mut search = Self {
            space,
            family,
            points,
            faces,
            hyperplanes,
            own_faces,
            other_faces,
            uncovered: Vec::new(),
        };
        for face in 0..search.faces.len() {
            let open: Vec<usize> = (0..search.faces[face][0])
                .filter(|&column| search.covering_blocks(face, column).0 == 0)
                .collect();
            search.uncovered.extend(open.into_iter().map(|column| (face, column)));
        }
        search
    }

    /// How many blocks cover the set, and the sum of their positions.
    #[inline(always)]
    fn covering_blocks(&self, face: usize, column: usize) -> (usize, usize) {
        let hyperplanes = &self.hyperplanes[face * self.family.len()..];
        let mut count = 0;
        let mut sum = 0;
        for (position, (block, &hyperplane)) in self.family.iter().zip(hyperplanes).enumerate() {
            let covers = usize::from(self.space.incidence(hyperplane)[block[column]] == 0);
            count += covers;
            sum += covers * position;
        }
        (count, sum)
    }

    /// The best family, and the number of sets that it leaves uncovered.
    fn run(
        mut self,
        allowance: &mut Allowance,
        random: &mut Random,
    ) -> Result<(Family, usize), Stopped> {
        let mut best = (self.family.clone(), self.uncovered.len());
        let blocks = self.family.len();
        let strength = self.faces[0].len() + 1;
        let scoring = self.other_faces[0].len() * (4 * blocks + 4 + self.points / 40);
        let step_work =
            scoring + 3 * blocks * self.points + self.own_faces[0].len() * 3 * strength.pow(3);
        let mut costs = vec![0; blocks * self.points];
        while best.1 > 0 && allowance.left > 0 {
            allowance.spend(step_work as u64)?;
            let (face, last) = self.uncovered[random.below(self.uncovered.len())];
            let column = self.faces[face].get(random.below(strength)).copied().unwrap_or(last);
            let fragile = score(&self, column, &mut costs);
            let chosen = draw(&costs, random);
            self.redraw(chosen / self.points, column, chosen % self.points, &fragile);
            if self.uncovered.len() < best.1 {
                best = (self.family.clone(), self.uncovered.len());
            }
        }
        Ok(best)
    }

    fn redraw(&mut self, block: usize, column: usize, point: usize, fragile: &[Vec<usize>]) {
        let blocks = self.family.len();
        if std::mem::replace(&mut self.family[block][column], point) == point {
            return;
        }
        for &face in &self.own_faces[column] {
            let points = self.faces[face].iter().map(|&column| self.family[block][column]);
            self.hyperplanes[face * blocks + block] = self.space.hyperplane(points);
        }
        self.uncovered
            .retain(|&(face, last)| last != column && !self.faces[face].contains(&column));
        let is_open = |&&face: &&usize| {
            self.space.incidence(self.hyperplanes[face * blocks + block])[point] == 1
        };
        self.uncovered.extend(fragile[block].iter().filter(is_open).map(|&face| (face, column)));
    }
}

/// For each block and point, counts the sets of this column that would be uncovered. Returns, by
/// block, the faces whose set no other block covers.
#[multiversion(targets("x86_64+avx2"))]
fn score(search: &Search, column: usize, costs: &mut [u16]) -> Vec<Vec<usize>> {
    let blocks = search.family.len();
    let mut fragile = vec![Vec::new(); blocks];
    for &face in &search.other_faces[column] {
        match search.covering_blocks(face, column) {
            (0, _) => fragile.iter_mut().for_each(|faces| faces.push(face)),
            (1, block) => fragile[block].push(face),
            _ => {}
        }
    }
    costs.fill(0);
    for (block, costs) in costs.chunks_mut(search.points).enumerate() {
        for &face in &fragile[block] {
            let incidence = search.space.incidence(search.hyperplanes[face * blocks + block]);
            costs
                .iter_mut()
                .zip(incidence)
                .for_each(|(cost, &lies_on)| *cost = cost.saturating_add(lies_on.into()));
        }
        // Staying put is no move.
        costs[search.family[block][column]] = u16::MAX;
    }
    fragile
}

fn draw(costs: &[u16], random: &mut Random) -> usize {
    let least = costs.iter().copied().min().unwrap_or(0);
    let odds =
        |cost: u16| (1usize << 16).checked_shr(COLDNESS * u32::from(cost - least)).unwrap_or(0);
    let mut ticket = random.below(costs.iter().map(|&cost| odds(cost)).sum());
    let wins = |&cost: &u16| ticket.checked_sub(odds(cost)).map(|left| ticket = left).is_none();
    costs.iter().position(wins).unwrap_or(0)
}
