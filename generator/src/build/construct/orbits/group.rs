//! The groups under which starter rows are sought.

use crate::build::construct::exact::binary_pairwise_size;
use crate::build::construct::field::Field;
use crate::build::construct::{Array, Shape};

/// A group that turns the columns and permutes the symbols.
#[derive(Clone)]
pub struct Group {
    /// The shape has as many columns as the cycles need, which may be more than are asked for.
    pub shape: Shape,
    /// The length of each cycle. Columns past the last whole cycle stay in place.
    pub cycle: usize,
    pub symbols: Symbols,
}

/// How a group acts on the symbols.
#[derive(Clone)]
pub struct Symbols {
    pub permutations: Vec<Vec<usize>>,
    /// This many symbols stay in place. Tuples of them alone have short orbits, and get other rows.
    pub fixed: usize,
    /// Whether any two symbols can go to any two. Constant tuples then get other rows too.
    pub is_doubly_transitive: bool,
}

impl Symbols {
    /// Makes the cyclic group on all symbols but the first `fixed`.
    fn cyclic(symbols: usize, fixed: usize) -> Self {
        let moving = symbols - fixed;
        let turn = |by: usize| {
            let turned = (0..moving).map(|position| fixed + (position + by) % moving);
            (0..fixed).chain(turned).collect()
        };
        Self { permutations: (0..moving).map(turn).collect(), fixed, is_doubly_transitive: false }
    }

    /// Makes the affine group of a field, whose permutations take x to slope × x + offset.
    fn affine(field: &Field) -> Self {
        let mut permutations = Vec::new();
        for slope in 1..field.order {
            for offset in 0..field.order {
                let image = |symbol| field.add(field.multiply(slope, symbol), offset);
                permutations.push((0..field.order).map(image).collect());
            }
        }
        Self { permutations, fixed: 0, is_doubly_transitive: true }
    }
}

/// Lists the groups that are worth a try. The largest come first, as their searches are quickest.
pub fn all(shape: Shape, most: usize) -> Vec<Group> {
    let Shape { columns, symbols, strength } = shape;
    let most_fixed = if strength == 2 { (symbols / 3).clamp(1, 4) } else { 1 };
    let mut actions: Vec<_> =
        (0..=most_fixed).map(|fixed| Symbols::cyclic(symbols, fixed)).collect();
    let is_field = symbols > 2 && Field::order_for(symbols) == symbols;
    if is_field && strength > 2 && symbols * symbols < most {
        actions.push(Symbols::affine(&Field::new(symbols)));
    }

    // Each entry is a number of columns, and the length of their cycles.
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
        for symbols in &actions {
            groups.push(Group {
                shape: Shape { columns, ..shape },
                cycle,
                symbols: symbols.clone(),
            });
        }
    }
    groups.retain(|group| group.order() > 2);
    groups.sort_by_key(|group| std::cmp::Reverse(group.order()));
    groups
}

impl Group {
    pub fn order(&self) -> usize {
        self.cycle * self.symbols.permutations.len()
    }

    /// Estimates the rows that the tuples with short orbits need.
    pub fn other_rows(&self) -> usize {
        match self.symbols.fixed {
            0 if self.symbols.is_doubly_transitive => self.shape.symbols,
            fixed @ (0 | 1) => fixed,
            fixed => fixed * fixed * binary_pairwise_size(self.shape.columns) / 4,
        }
    }

    /// Counts the most starters that give fewer than `most` rows. It is 0 if those could not cover
    /// even one set of columns.
    pub fn starters_below(&self, most: usize) -> usize {
        let count = (most - 1).saturating_sub(self.other_rows()) / self.order();
        if count * self.order() + self.other_rows() > self.shape.least_rows() { count } else { 0 }
    }

    /// Returns the column that this one becomes after `by` turns.
    pub fn turned(&self, column: usize, by: usize) -> usize {
        let first = column - column % self.cycle;
        if first + self.cycle > self.shape.columns {
            column
        } else {
            first + (column + by) % self.cycle
        }
    }

    /// Makes the array of all the starters' images, cut to `columns`.
    pub fn develop(&self, starters: &[Vec<usize>], columns: usize) -> Array {
        let mut rows = Vec::new();
        for starter in starters {
            for by in 0..self.cycle {
                let image = |permutation: &Vec<usize>| {
                    (0..columns)
                        .map(|column| permutation[starter[self.turned(column, by)]])
                        .collect()
                };
                rows.extend(self.symbols.permutations.iter().map(image));
            }
        }
        if self.symbols.fixed < 2 {
            rows.extend((0..self.other_rows()).map(|symbol| vec![symbol; columns]));
        }
        Array { rows, is_complete: self.symbols.fixed < 2 }
    }
}
