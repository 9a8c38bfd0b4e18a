//! Numbering the orbits of a group, and annealing starter rows until they meet every orbit.

use tcsat_solver::Stopped;
use tcsat_verify::random::Random;
use tcsat_verify::subsets::{Subsets, binomial};

use super::group::{Group, Symbols};
use crate::build::construct::exact::product;
use crate::build::construct::{Allowance, Shape};
use crate::work;

/// The orbit of the tuples that are left to other rows.
const EXEMPT: u32 = 0;

/// The orbits of all tuples. A tuple's number is that of its set of columns, followed by its
/// symbols as digits.
pub struct Orbits {
    shape: Shape,
    /// The orbit of each tuple.
    labels: Vec<u32>,
    count: usize,
    /// For each column, the sets that hold it, each with the place value of its symbol.
    places: Vec<Vec<(u32, u32)>>,
}

impl Orbits {
    pub fn new(group: &Group) -> Self {
        let shape = group.shape;
        let Symbols { permutations, fixed, is_doubly_transitive } = &group.symbols;
        let place = |position: usize| shape.symbols.pow(position as u32);
        let words: Vec<Vec<usize>> = product(&vec![shape.symbols; shape.strength]).collect();
        let is_exempt = |word: &[usize]| {
            word.iter()
                .all(|symbol| symbol < fixed || (*is_doubly_transitive && *symbol == word[0]))
        };
        let mut labels = vec![EXEMPT; shape.tuple_count() as usize];
        let mut is_labelled = vec![false; labels.len() / words.len()];
        let mut places = vec![Vec::new(); shape.columns];
        let mut count = 1;

        let mut sets = Subsets::new(shape.strength, shape.columns);
        for rank in 0.. {
            let Some(set) = sets.advance() else { break };
            for (position, &column) in set.iter().enumerate() {
                places[column].push((rank as u32, place(position) as u32));
            }
            if is_labelled[rank] {
                continue;
            }
            // An image of the set is its rank, and the place value that each position goes to.
            let image = |by| {
                let turned: Vec<usize> =
                    set.iter().map(|&column| group.turned(column, by)).collect();
                let position =
                    |column: usize| turned.iter().filter(|&&other| other < column).count();
                let rank: u64 =
                    turned.iter().map(|&column| binomial(column, position(column) + 1)).sum();
                (rank as usize, turned.iter().map(|&column| place(position(column))).collect())
            };
            let images: Vec<(usize, Vec<usize>)> = (0..group.cycle).map(image).collect();
            for (rank, _) in &images {
                is_labelled[*rank] = true;
            }
            for (number, word) in words.iter().enumerate() {
                if labels[rank * words.len() + number] != EXEMPT || is_exempt(word) {
                    continue;
                }
                for (rank, places) in &images {
                    for permutation in permutations {
                        let digits = word
                            .iter()
                            .zip(places)
                            .map(|(&symbol, place)| permutation[symbol] * place);
                        labels[rank * words.len() + digits.sum::<usize>()] = count as u32;
                    }
                }
                count += 1;
            }
        }
        Self { shape, labels, count, places }
    }

    /// Seeks `count` starters by simulated annealing, on the number of orbits that none meets.
    pub fn search(
        &self,
        count: usize,
        tries: u64,
        allowance: &mut Allowance,
        random: &mut Random,
    ) -> Result<Option<Vec<Vec<usize>>>, Stopped> {
        let Shape { columns, symbols, .. } = self.shape;
        let step_work = 30 + 2 * work::MOVING * self.places[0].len() as u64;
        // No search takes more than a sixth of what is left, so that other groups get their turn.
        let steps = (tries * (count * columns) as u64).min(allowance.left / 6 / step_work);
        allowance.spend(step_work * (count * columns) as u64)?;
        let mut starters = Starters::new(self, count, random);
        for step in 0..steps {
            allowance.spend(step_work)?;
            let starter = random.below(count);
            let column = random.below(columns);
            let old = starters.rows[starter][column];
            let before = starters.unmet;
            starters.set(starter, column, (old + 1 + random.below(symbols - 1)) % symbols);
            if starters.unmet == 0 {
                return Ok(Some(starters.rows));
            }
            // The odds against each further unmet orbit rise as the search cools.
            let odds = 3 + (30 * step * step / (steps * steps)) as usize;
            let loss = starters.unmet.saturating_sub(before) as u64;
            if !random.accepts_loss(loss, odds) {
                starters.set(starter, column, old);
            }
        }
        Ok(None)
    }
}

struct Starters<'o> {
    orbits: &'o Orbits,
    rows: Vec<Vec<usize>>,
    /// For each starter, the tuple that it has in each set of columns.
    tuples: Vec<Vec<u32>>,
    /// How often the starters meet each orbit.
    meetings: Vec<u32>,
    unmet: usize,
}

impl<'o> Starters<'o> {
    fn new(orbits: &'o Orbits, count: usize, random: &mut Random) -> Self {
        let Shape { columns, symbols, .. } = orbits.shape;
        let zeros: Vec<u32> =
            (0..orbits.labels.len() as u32).step_by(orbits.shape.least_rows()).collect();
        let mut meetings = vec![0; orbits.count];
        meetings[EXEMPT as usize] = 1;
        for &tuple in &zeros {
            meetings[orbits.labels[tuple as usize] as usize] += count as u32;
        }
        let unmet = meetings.iter().filter(|&&times| times == 0).count();
        let mut starters = Self {
            orbits,
            rows: vec![vec![0; columns]; count],
            tuples: vec![zeros; count],
            meetings,
            unmet,
        };
        for cell in 0..count * columns {
            starters.set(cell / columns, cell % columns, random.below(symbols));
        }
        starters
    }

    #[inline]
    fn set(&mut self, starter: usize, column: usize, symbol: usize) {
        let old = std::mem::replace(&mut self.rows[starter][column], symbol);
        let change = (symbol as u32).wrapping_sub(old as u32);
        let tuples = &mut self.tuples[starter][..];
        let labels = &self.orbits.labels[..];
        let meetings = &mut self.meetings[..];
        let mut unmet = self.unmet;
        for &(set, place) in &self.orbits.places[column] {
            let tuple = &mut tuples[set as usize];
            let left = &mut meetings[labels[*tuple as usize] as usize];
            *left -= 1;
            unmet += usize::from(*left == 0);
            *tuple = tuple.wrapping_add(change.wrapping_mul(place));
            let entered = &mut meetings[labels[*tuple as usize] as usize];
            unmet -= usize::from(*entered == 0);
            *entered += 1;
        }
        self.unmet = unmet;
    }
}
