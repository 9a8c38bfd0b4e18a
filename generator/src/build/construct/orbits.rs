//! Searching for a few starter rows, whose images under a group make the array.
//!
//! The group turns the columns in cycles and permutes the symbols. Tuples fall into orbits, and the
//! starters need to meet each orbit only once, so the search is smaller by the order of the group.

use tcsat_solver::Stopped;
use tcsat_verify::random::Random;

use super::exact::{binary_pairwise_size, product};
use super::field::Field;
use super::{Allowance, Array, Shape};
use crate::settings::orbits::{FIRST_TRIES, LABEL_WORK, MOVE_WORK};

/// The orbit of the tuples that are left to other rows.
const EXEMPT: u32 = 0;
use tcsat_verify::subsets::{Subsets, binomial};

#[derive(Clone)]
struct Group {
    /// With as many columns as the cycles need.
    shape: Shape,
    /// Columns past the last whole cycle stay in place.
    cycle: usize,
    symbols: Symbols,
}

#[derive(Clone)]
struct Symbols {
    permutations: Vec<Vec<usize>>,
    /// Tuples of these alone have short orbits, and are left to the covering loop.
    fixed: usize,
    /// The same for constant tuples.
    is_doubly_transitive: bool,
}

pub fn array(
    shape: Shape,
    mut most: usize,
    allowance: &mut Allowance,
    random: &mut Random,
) -> Result<Option<Array>, Stopped> {
    let groups = groups(shape, most);
    let mut best = None;
    for pass in 0..6 {
        for group in &groups {
            let labelling = group.shape.tuple_count().saturating_mul(LABEL_WORK);
            if group.starters_below(most) == 0 || labelling > allowance.left / 8 {
                continue;
            }
            allowance.spend(labelling)?;
            let orbits = Orbits::new(group);
            while let count @ 1.. = group.starters_below(most)
                && let Some(starters) =
                    orbits.search(count, FIRST_TRIES << (2 * pass), allowance, random)?
            {
                most = count * group.order() + group.other_rows();
                best = Some(group.develop(&starters, shape.columns));
            }
        }
    }
    Ok(best)
}

/// The largest first, as their searches are quickest.
fn groups(shape: Shape, most: usize) -> Vec<Group> {
    let Shape { columns, symbols, strength } = shape;
    let turning = |fixed: usize| {
        let turn = |by| {
            (0..symbols)
                .map(|symbol| {
                    if symbol < fixed {
                        symbol
                    } else {
                        fixed + (symbol - fixed + by) % (symbols - fixed)
                    }
                })
                .collect()
        };
        Symbols {
            permutations: (0..symbols - fixed).map(turn).collect(),
            fixed,
            is_doubly_transitive: false,
        }
    };
    let most_fixed = if strength == 2 { symbols / 3 } else { 0 };
    let mut actions: Vec<Symbols> = (0..=most_fixed.clamp(1, 4)).map(turning).collect();
    if symbols > 2
        && strength > 2
        && Field::order_for(symbols) == symbols
        && symbols * symbols < most
    {
        let field = Field::new(symbols);
        let line = |at: usize| {
            (0..symbols)
                .map(|symbol| field.add(field.multiply(at / symbols, symbol), at % symbols))
                .collect()
        };
        let permutations = (symbols..symbols * symbols).map(line).collect();
        actions.push(Symbols { permutations, fixed: 0, is_doubly_transitive: true });
    }
    let half = columns.div_ceil(2);
    let cycles = [
        (columns, columns),
        (columns, columns - 1),
        (columns + 1, columns + 1),
        (columns + 2, columns + 2),
        (2 * half, half),
        (columns, 1),
    ];
    let mut groups = Vec::new();
    for (columns, cycle) in cycles {
        let group = |symbols: &Symbols| Group {
            shape: Shape { columns, ..shape },
            cycle,
            symbols: symbols.clone(),
        };
        groups.extend(actions.iter().map(group).filter(|group| group.order() > 2));
    }
    groups.sort_by_key(|group| std::cmp::Reverse(group.order()));
    groups
}

impl Group {
    fn order(&self) -> usize {
        self.cycle * self.symbols.permutations.len()
    }

    /// About as many as the exempt tuples need.
    fn other_rows(&self) -> usize {
        match self.symbols.fixed {
            0 if self.symbols.is_doubly_transitive => self.shape.symbols,
            fixed @ (0 | 1) => fixed,
            fixed => fixed * fixed * binary_pairwise_size(self.shape.columns) / 4,
        }
    }

    /// 0 where so few could not cover even one set of columns.
    fn starters_below(&self, most: usize) -> usize {
        let count = (most - 1).saturating_sub(self.other_rows()) / self.order();
        if count * self.order() + self.other_rows() > self.shape.least_rows() { count } else { 0 }
    }

    fn turned(&self, column: usize, by: usize) -> usize {
        let first = column - column % self.cycle;
        if first + self.cycle > self.shape.columns {
            column
        } else {
            first + (column + by) % self.cycle
        }
    }

    fn develop(&self, starters: &[Vec<usize>], columns: usize) -> Array {
        let mut rows = Vec::new();
        for (starter, by) in
            starters.iter().flat_map(|starter| (0..self.cycle).map(move |by| (starter, by)))
        {
            let image = |permutation: &Vec<usize>| {
                (0..columns).map(|column| permutation[starter[self.turned(column, by)]]).collect()
            };
            rows.extend(self.symbols.permutations.iter().map(image));
        }
        if self.symbols.fixed < 2 {
            rows.extend((0..self.other_rows()).map(|symbol| vec![symbol; columns]));
        }
        Array { rows, is_complete: self.symbols.fixed < 2 }
    }
}

/// A tuple's number is that of its set of columns, followed by its symbols as digits.
struct Orbits {
    shape: Shape,
    /// By tuple.
    labels: Vec<u32>,
    count: usize,
    /// By column: the sets that hold it, each with the place value of its symbol.
    places: Vec<Vec<(u32, u32)>>,
}

impl Orbits {
    fn new(group: &Group) -> Self {
        let (shape, Symbols { permutations, fixed, is_doubly_transitive }) =
            (group.shape, &group.symbols);
        let place = |position: usize| shape.symbols.pow(position as u32);
        let words: Vec<Vec<usize>> = product(&vec![shape.symbols; shape.strength]).collect();
        let is_exempt = |word: &[usize]| {
            word.iter()
                .all(|symbol| symbol < fixed || (*is_doubly_transitive && *symbol == word[0]))
        };
        let mut labels = vec![EXEMPT; shape.tuple_count() as usize];
        let mut is_labelled = vec![false; labels.len() / words.len()];
        let (mut places, mut count) = (vec![Vec::new(); shape.columns], 1);

        let mut sets = Subsets::new(shape.strength, shape.columns);
        for rank in 0.. {
            let Some(set) = sets.advance() else { break };
            for (position, &column) in set.iter().enumerate() {
                places[column].push((rank as u32, place(position) as u32));
            }
            if is_labelled[rank] {
                continue;
            }
            // Each image of the set: its rank, and the place value that each position goes to.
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
            images.iter().for_each(|(rank, _)| is_labelled[*rank] = true);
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

    /// Simulated annealing on the number of orbits that no starter meets.
    fn search(
        &self,
        count: usize,
        tries: u64,
        allowance: &mut Allowance,
        random: &mut Random,
    ) -> Result<Option<Vec<Vec<usize>>>, Stopped> {
        let Shape { columns, symbols, .. } = self.shape;
        let step_work = 30 + 2 * MOVE_WORK * self.places[0].len() as u64;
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
    /// By starter, then by set of columns.
    tuples: Vec<Vec<u32>>,
    /// By orbit.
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
        zeros
            .iter()
            .for_each(|&tuple| meetings[orbits.labels[tuple as usize] as usize] += count as u32);
        let unmet = meetings.iter().filter(|&&times| times == 0).count();
        let mut starters = Self {
            orbits,
            rows: vec![vec![0; columns]; count],
            tuples: vec![zeros; count],
            meetings,
            unmet,
        };
        (0..count * columns)
            .for_each(|cell| starters.set(cell / columns, cell % columns, random.below(symbols)));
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
