//! A local search for a family in which some block covers every set of columns.

use multiversion::multiversion;
use tcsat_solver::Stopped;
use tcsat_verify::random::Random;
use tcsat_verify::subsets::Subsets;

use super::Family;
use crate::build::construct::space::Space;
use crate::build::construct::{Allowance, Shape};

/// Each further uncovered set of parameters halves the odds of a move this many times.
const COLDNESS: u32 = 4;

/// Each step takes a column of an uncovered set, and redraws one of its points. The odds favour the
/// points that leave fewest sets uncovered, as in a heat bath.
pub struct Search<'s> {
    space: &'s Space<'s>,
    family: Family,
    /// The number of points to choose from.
    points: usize,
    /// The *faces* are the sets of one column fewer than the strength.
    faces: Vec<Vec<usize>>,
    /// For each face, the hyperplane that it spans in each block.
    hyperplanes: Vec<usize>,
    /// The faces that hold each column.
    faces_with: Vec<Vec<usize>>,
    /// The faces that do not hold each column.
    faces_without: Vec<Vec<usize>>,
    /// The sets that no block covers, each as a face and a further column.
    uncovered: Vec<(usize, usize)>,
}

impl<'s> Search<'s> {
    pub fn new(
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
        let (faces_with, faces_without) = (0..shape.columns).map(split).unzip();
        let mut search = Self {
            space,
            family,
            points,
            faces,
            hyperplanes,
            faces_with,
            faces_without,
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

    /// Counts the blocks that cover the set, and adds up their positions. If there is one, that sum
    /// names it.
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

    /// Returns the best family, and the number of sets that it leaves uncovered.
    pub fn run(
        mut self,
        allowance: &mut Allowance,
        random: &mut Random,
    ) -> Result<(Family, usize), Stopped> {
        let mut best = self.family.clone();
        let mut fewest_uncovered = self.uncovered.len();
        let blocks = self.family.len();
        let strength = self.faces[0].len() + 1;
        let scoring = self.faces_without[0].len() * (4 * blocks + 4 + self.points / 40);
        let step_work =
            scoring + 3 * blocks * self.points + self.faces_with[0].len() * 3 * strength.pow(3);
        let mut costs = vec![0; blocks * self.points];
        while fewest_uncovered > 0 && allowance.left > 0 {
            allowance.spend(step_work as u64)?;
            let (face, last) = self.uncovered[random.below(self.uncovered.len())];
            let column = self.faces[face].get(random.below(strength)).copied().unwrap_or(last);
            let fragile = score(&self, column, &mut costs);
            let chosen = draw(&costs, random);
            self.redraw(chosen / self.points, column, chosen % self.points, &fragile);
            if self.uncovered.len() < fewest_uncovered {
                best.clone_from(&self.family);
                fewest_uncovered = self.uncovered.len();
            }
        }
        Ok((best, fewest_uncovered))
    }

    fn redraw(&mut self, block: usize, column: usize, point: usize, fragile: &[Vec<usize>]) {
        let blocks = self.family.len();
        if std::mem::replace(&mut self.family[block][column], point) == point {
            return;
        }
        for &face in &self.faces_with[column] {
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
    for &face in &search.faces_without[column] {
        match search.covering_blocks(face, column) {
            (0, _) => {
                for faces in &mut fragile {
                    faces.push(face);
                }
            }
            (1, block) => fragile[block].push(face),
            _ => {}
        }
    }
    costs.fill(0);
    for (block, costs) in costs.chunks_mut(search.points).enumerate() {
        for &face in &fragile[block] {
            let incidence = search.space.incidence(search.hyperplanes[face * blocks + block]);
            for (cost, &lies_on) in costs.iter_mut().zip(incidence) {
                *cost = cost.saturating_add(lies_on.into());
            }
        }
        // Staying put is no move.
        costs[search.family[block][column]] = u16::MAX;
    }
    fragile
}

/// Draws a position by roulette. Each unit of cost above the least lowers its odds.
fn draw(costs: &[u16], random: &mut Random) -> usize {
    let least = costs.iter().copied().min().unwrap_or(0);
    let odds =
        |cost: u16| (1usize << 16).checked_shr(COLDNESS * u32::from(cost - least)).unwrap_or(0);
    let mut ticket = random.below(costs.iter().map(|&cost| odds(cost)).sum());
    for (position, &cost) in costs.iter().enumerate() {
        if ticket < odds(cost) {
            return position;
        }
        ticket -= odds(cost);
    }
    0
}
