//! The tuples of one size over some parameters, densely numbered.
//!
//! A layer numbers its own values, column by column, widest column first. A tuple's rank is the
//! sum of one table entry for each of its values in ascending order, so loops over tuples that
//! share all but one value need one addition each.

use smallvec::SmallVec;
use tcsat_encoder::{Choice, Layout};
use tcsat_model::ParamId;
use tcsat_verify::coverage::Choices;

/// A value in a layer's own numbering.
pub type Slot = u32;
pub type Slots = SmallVec<[Slot; 8]>;

const ABSENT: Slot = Slot::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Every feasible tuple that is not ignored.
    Tuples,
    /// One tuple, which every correct suite has in this part.
    Goal,
    /// One tuple that stands for a wider demand, and so proves nothing about the smallest suite.
    ChosenGoal,
}

#[derive(Clone, Debug)]
pub struct Layer {
    pub strength: usize,
    pub purpose: Purpose,
    /// By column.
    params: Vec<ParamId>,
    /// By column, and one more for the end.
    starts: Vec<Slot>,
    /// By slot.
    choices: Vec<Choice>,
    columns: Vec<u32>,
    owners: Vec<ParamId>,
    /// By choice.
    slots: Vec<Slot>,
    pub ranks: Ranks,
}

/// Tables that number tuples.
#[derive(Clone, Debug, Default)]
pub struct Ranks {
    /// By position in the tuple, then by slot.
    tables: Vec<Vec<usize>>,
    /// By size of tuple, then by the number of columns that it is drawn from.
    counts: Vec<Vec<usize>>,
}

impl Ranks {
    /// Each tuple takes up `room(column)` numbers, where `column` is that of its lowest value.
    /// The empty tuple counts as lying past the last column.
    pub fn new(layer: &Layer, largest: usize, room: impl Fn(usize) -> usize) -> Self {
        let mut counts = vec![(0..=layer.column_count()).map(room).collect::<Vec<_>>()];
        let mut tables = Vec::new();
        for size in 1..=largest {
            let mut table = Vec::new();
            let mut before = vec![0usize];
            for (column, &stride) in counts[size - 1][..layer.column_count()].iter().enumerate() {
                // Entries saturate only where no tuple that is asked about can reach.
                let at = |value: usize| before[column].saturating_add(stride.saturating_mul(value));
                table.extend((0..layer.width(column)).map(at));
                before.push(at(layer.width(column)));
            }
            tables.push(table);
            counts.push(before);
        }
        Self { tables, counts }
    }

    #[inline]
    pub fn at(&self, position: usize) -> &[usize] {
        &self.tables[position]
    }

    /// Of a tuple in ascending order.
    #[inline]
    pub fn of(&self, tuple: impl IntoIterator<Item = Slot>) -> usize {
        self.from(0, tuple)
    }

    /// The share of the values that stand from `position` on.
    #[inline(always)]
    pub fn from(&self, position: usize, values: impl IntoIterator<Item = Slot>) -> usize {
        self.tables[position..].iter().zip(values).map(|(table, slot)| table[slot as usize]).sum()
    }

    /// The same for `values` with `extra` put in its place among them.
    #[inline(always)]
    pub fn with(
        &self,
        position: usize,
        values: impl IntoIterator<Item = Slot>,
        extra: Slot,
    ) -> usize {
        let mut rank = 0;
        let (mut at, mut extra_at) = (position, position);
        for slot in values {
            rank += self.tables[at + usize::from(slot > extra)][slot as usize];
            extra_at += usize::from(slot < extra);
            at += 1;
        }
        rank + self.tables[extra_at][extra as usize]
    }

    /// The room that tuples of `size` take, when drawn from the first `columns`.
    pub fn count(&self, size: usize, columns: usize) -> usize {
        self.counts[size][columns]
    }
}

impl Layer {
    /// Each column lists choices of one parameter, and none is empty.
    pub fn new(
        layout: &Layout,
        mut columns: Vec<Vec<Choice>>,
        strength: usize,
        purpose: Purpose,
    ) -> Self {
        columns.sort_by_key(|column| std::cmp::Reverse(column.len()));
        let mut layer = Self {
            strength,
            purpose,
            params: columns.iter().map(|column| layout.param(column[0])).collect(),
            starts: vec![0],
            choices: columns.concat(),
            columns: Vec::new(),
            owners: columns.iter().flatten().map(|&choice| layout.param(choice)).collect(),
            slots: vec![ABSENT; layout.choice_count()],
            ranks: Ranks::default(),
        };
        for (index, column) in columns.iter().enumerate() {
            layer.columns.extend(column.iter().map(|_| index as u32));
            layer.starts.push(layer.columns.len() as Slot);
        }
        for (slot, choice) in layer.choices.iter().enumerate() {
            layer.slots[choice.index()] = slot as Slot;
        }
        layer.ranks = Ranks::new(&layer, strength, |_| 1);
        layer
    }

    pub fn goal(layout: &Layout, tuple: &[Choice], purpose: Purpose) -> Self {
        Self::new(layout, tuple.iter().map(|&choice| vec![choice]).collect(), tuple.len(), purpose)
    }

    #[inline]
    pub fn column_count(&self) -> usize {
        self.params.len()
    }

    #[inline]
    pub fn slot_count(&self) -> usize {
        self.choices.len()
    }

    /// Feasible or not.
    pub fn tuple_count(&self) -> usize {
        self.ranks.count(self.strength, self.column_count())
    }

    #[inline]
    pub fn params(&self) -> &[ParamId] {
        &self.params
    }

    #[inline]
    pub fn start(&self, column: usize) -> Slot {
        self.starts[column]
    }

    #[inline]
    pub fn width(&self, column: usize) -> usize {
        (self.starts[column + 1] - self.starts[column]) as usize
    }

    #[inline]
    pub fn column_slots(&self, column: usize) -> std::ops::Range<Slot> {
        self.starts[column]..self.starts[column + 1]
    }

    #[inline]
    pub fn column(&self, slot: Slot) -> usize {
        self.columns[slot as usize] as usize
    }

    #[inline]
    pub fn param(&self, slot: Slot) -> ParamId {
        self.owners[slot as usize]
    }

    #[inline]
    pub fn choice(&self, slot: Slot) -> Choice {
        self.choices[slot as usize]
    }

    #[inline]
    pub fn choices(&self, tuple: &[Slot]) -> Choices {
        tuple.iter().map(|&slot| self.choice(slot)).collect()
    }

    #[inline]
    pub fn slot(&self, choice: Choice) -> Option<Slot> {
        Some(self.slots[choice.index()]).filter(|&slot| slot != ABSENT)
    }

    /// The row's values in this layer, ascending.
    #[inline]
    pub fn slots_of(&self, row: &[Choice]) -> impl Iterator<Item = Slot> {
        self.params.iter().filter_map(|param| self.slot(row[param.index()]))
    }

    /// The tuple of rank 0.
    pub fn first_tuple(&self, size: usize) -> Slots {
        Slots::from_slice(&self.starts[..size])
    }

    pub fn tuple_of_rank(&self, mut rank: usize, size: usize) -> Slots {
        let mut tuple = Slots::from_elem(0, size);
        let mut end = self.slot_count();
        for position in (0..size).rev() {
            let table = &self.ranks.at(position)[..end];
            let slot = table.partition_point(|&before| before <= rank) - 1;
            (tuple[position], rank) = (slot as Slot, rank - table[slot]);
            end = self.start(self.column(slot as Slot)) as usize;
        }
        tuple
    }

    /// Steps to the tuple of the next rank among the first `columns`. False after the last.
    #[inline]
    pub fn next_tuple(&self, tuple: &mut [Slot], columns: usize) -> bool {
        for at in 0..tuple.len() {
            let limit = tuple.get(at + 1).map_or(columns, |&next| self.column(next));
            if tuple[at] + 1 < self.starts[limit] {
                tuple[at] += 1;
                return true;
            }
            tuple[at] = self.starts[at];
        }
        false
    }
}
