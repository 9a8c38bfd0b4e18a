//! Numbering what each test of a suite covers. A forced interaction is a column with one value.

use smallvec::SmallVec;
use tcsat_encoder::bits::{self, Matrix};
use tcsat_encoder::{Choice, Encoding};
use tcsat_model::{ParamId, ValueId, WrittenTest};
use tcsat_verify::coverage::{Choices, Credit, Meter, Prover};
use tcsat_verify::feasibility::{analyse, forcing_of};
use tcsat_verify::goals::Goals;
use tcsat_verify::required::{Ignored, Required};
use tcsat_verify::subsets::Subsets;
use tcsat_verify::verdict::surely_meets;
use tcsat_verify::{Context, Error, Prepared};

use crate::settings::reduce::MOST_TUPLES;

const EMPTY: u16 = u16::MAX;

/// What is known about which tests cover a tuple.
#[derive(Clone, Copy, PartialEq)]
enum Standing {
    /// No test that holds the tuple has been read yet.
    Unseen,
    Ignored,
    Required(Credit),
}

/// A parameter, or a forced interaction.
#[derive(Clone, Copy)]
struct Column {
    /// How many values the column has.
    size: usize,
    /// The number of its first value, among the values of all columns.
    first_value: usize,
}

type Columns = SmallVec<[usize; 6]>;

/// A set of columns. Its tuples are numbered in mixed radix, with one digit for each column.
struct Set {
    columns: Columns,
    /// The number of its first tuple.
    first: usize,
}

/// The tuples that a suite could cover, numbered densely, and the tests that cover each.
pub struct Tuples {
    /// The value in each column, test after test.
    cells: Vec<u16>,
    columns: Vec<Column>,
    /// The tests that hold each value.
    holders: Matrix,
    /// The tests without an invalid value.
    plain: Vec<u64>,
    sets: Vec<Set>,
    standings: Vec<Standing>,
    /// The tuples that some test covers.
    pub needed: Vec<u32>,
    pub tests: usize,
    /// The most needed tuples in one set of columns. No test covers two of them.
    pub lower_bound: usize,
}

impl Tuples {
    /// Numbers the tuples of a suite, whose tests must be valid.
    pub fn new(
        prepared: &Prepared,
        suite: Vec<&WrittenTest>,
        context: &Context,
    ) -> Result<Self, Error> {
        let model = prepared.model();
        let meter = Meter::of(prepared, context)?;
        let with_goals = Goals::find(prepared, context)?.prepared;
        let forcing = forcing_of(&with_goals, context)?;
        let forced: Vec<_> = (0..with_goals.model().cover.forced.len())
            .map(|position| surely_meets(with_goals.model(), &forcing, position))
            .collect();

        let mut cells = Vec::new();
        let mut plain = bits::empty(suite.len());
        for (position, written) in suite.iter().enumerate() {
            let test = written.to_test();
            cells.extend(
                test.cells.iter().map(|cell| cell.map_or(EMPTY, |value| value.index() as u16)),
            );
            cells.extend(forced.iter().map(|meets| if meets(written, &test) { 0 } else { EMPTY }));
            if model.invalid_parameter(&test).is_none() {
                bits::insert(&mut plain, position);
            }
        }

        let sizes = model.parameters.iter().map(|parameter| parameter.values.len());
        let mut columns = Vec::new();
        let mut value_count = 0;
        for size in sizes.chain(std::iter::repeat_n(1, forced.len())) {
            columns.push(Column { size, first_value: value_count });
            value_count += size;
        }
        let holders = Matrix::holders(value_count, suite.len(), |test| {
            let row = cells[test * columns.len()..].iter().zip(&columns);
            let filled = row.filter(|(cell, _)| **cell != EMPTY);
            filled.map(|(&cell, column)| column.first_value + usize::from(cell))
        });
        let (sets, count) = sets(&meter.required, &columns, model.parameters.len())?;
        let mut tuples = Self {
            cells,
            columns,
            holders,
            plain,
            sets,
            standings: vec![Standing::Unseen; count],
            needed: Vec::new(),
            tests: suite.len(),
            lower_bound: 0,
        };
        tuples.find_needed(&meter, context)?;
        Ok(tuples)
    }

    /// Settles the standing of each tuple that a test holds, and with it the lower bound.
    fn find_needed(&mut self, meter: &Meter, context: &Context) -> Result<(), Error> {
        let Meter { encoding, ignored, .. } = meter;
        let mut prover = Prover::new(analyse(encoding, context)?);
        let mut is_needed = vec![false; self.count()];
        let mut open_tuples = Vec::new();
        for test in 0..self.tests {
            context.stop.check()?;
            let is_plain = bits::contains(&self.plain, test);
            self.each_held(test, |tuple| {
                if !is_needed[tuple] {
                    open_tuples.push(tuple);
                }
            });
            for tuple in open_tuples.drain(..) {
                if self.standings[tuple] == Standing::Unseen {
                    let choices = self.choices(tuple, encoding);
                    self.standings[tuple] = standing(&choices, is_plain, ignored, &mut prover)?;
                }
                is_needed[tuple] = self.counts(tuple, is_plain);
            }
        }
        self.needed = (0..self.count() as u32).filter(|&tuple| is_needed[tuple as usize]).collect();
        let ends = self.sets.iter().skip(1).map(|set| set.first).chain([self.count()]);
        let needed_in =
            |(set, end): (&Set, usize)| (set.first..end).filter(|&tuple| is_needed[tuple]).count();
        self.lower_bound = self.sets.iter().zip(ends).map(needed_in).max().unwrap_or(0);
        Ok(())
    }

    pub fn count(&self) -> usize {
        self.standings.len()
    }

    /// The most tuples that one test holds.
    pub fn in_each_test(&self) -> usize {
        self.sets.len()
    }

    /// Whether a test that holds the tuple covers it.
    #[inline]
    fn counts(&self, tuple: usize, is_plain: bool) -> bool {
        match self.standings[tuple] {
            Standing::Required(Credit::AnyTest) => true,
            Standing::Required(Credit::PlainTests) => is_plain,
            Standing::Unseen | Standing::Ignored => false,
        }
    }

    #[inline]
    fn each_held(&self, test: usize, mut visit: impl FnMut(usize)) {
        let cells = &self.cells[test * self.columns.len()..][..self.columns.len()];
        for set in &self.sets {
            let append_digit = |rank: usize, &column: &usize| {
                (cells[column] != EMPTY)
                    .then(|| rank * self.columns[column].size + usize::from(cells[column]))
            };
            if let Some(rank) = set.columns.iter().try_fold(0, append_digit) {
                visit(set.first + rank);
            }
        }
    }

    #[inline]
    pub fn each_covered(&self, test: usize, mut visit: impl FnMut(usize)) {
        let is_plain = bits::contains(&self.plain, test);
        self.each_held(test, |tuple| {
            if self.counts(tuple, is_plain) {
                visit(tuple);
            }
        });
    }

    /// Each column of the tuple with its value, the last column first.
    fn values(&self, tuple: usize) -> impl Iterator<Item = (usize, usize)> {
        let set = &self.sets[self.sets.partition_point(|set| set.first <= tuple) - 1];
        let mut rank = tuple - set.first;
        set.columns.iter().rev().map(move |&column| {
            let size = self.columns[column].size;
            let value = rank % size;
            rank /= size;
            (column, value)
        })
    }

    /// The tuple's choices. A forced interaction has none.
    fn choices(&self, tuple: usize, encoding: &Encoding) -> Choices {
        let parameters = encoding.model.parameters.len();
        self.values(tuple)
            .filter(|&(column, _)| column < parameters)
            .map(|(column, value)| {
                encoding.layout.choice(ParamId::new(column), ValueId::new(value))
            })
            .collect()
    }

    /// The tests that cover the tuple, from about test `from` to the end and then from the start.
    pub fn covering(&self, tuple: usize, from: usize) -> impl Iterator<Item = usize> {
        let mut sets: Vec<&[u64]> = self
            .values(tuple)
            .map(|(column, value)| &self.holders[self.columns[column].first_value + value])
            .collect();
        if self.standings[tuple] == Standing::Required(Credit::PlainTests) {
            sets.push(&self.plain);
        }
        let words = (from / 64..self.plain.len()).chain(0..from / 64);
        words.flat_map(move |index| {
            bits::in_word(index, sets.iter().fold(u64::MAX, |all, set| all & set[index]))
        })
    }
}

/// The standing of a tuple that some test holds. `is_plain` says that this test has no invalid value.
fn standing(
    choices: &[Choice],
    is_plain: bool,
    ignored: &Ignored,
    prover: &mut Prover,
) -> Result<Standing, Error> {
    Ok(if choices.is_empty() {
        // The column of a forced interaction is filled only in the tests that meet it.
        Standing::Required(Credit::AnyTest)
    } else if ignored.ignores(choices) {
        Standing::Ignored
    } else if is_plain {
        // The test shows that the tuple is possible without an invalid value, which spares the solver.
        Standing::Required(Credit::PlainTests)
    } else {
        Standing::Required(Credit::of(choices, prover)?)
    })
}

/// The required sets of columns, and how many tuples they have in all.
fn sets(
    required: &Required,
    columns: &[Column],
    parameters: usize,
) -> Result<(Vec<Set>, usize), Error> {
    let mut sets = Vec::new();
    let mut count = 0usize;
    let mut add = |members: Columns| {
        let sizes = members.iter().map(|&column| columns[column].size);
        let tuple_count = sizes.fold(1, usize::saturating_mul);
        sets.push(Set { columns: members, first: count });
        count = count.saturating_add(tuple_count);
        if count as u64 <= MOST_TUPLES {
            return Ok(());
        }
        Err(Error::TooLarge {
            strength: required.strength,
            count: count as f64,
            what: "or more tuples to reduce by",
            limit: MOST_TUPLES,
        })
    };
    for group in &required.groups {
        for size in required.smallest..=group.strength {
            let mut subsets = Subsets::new(size, group.parameters.len());
            while let Some(subset) = subsets.advance() {
                add(subset.iter().map(|&member| group.parameters[member].index()).collect())?;
            }
        }
    }
    for forced in parameters..columns.len() {
        add(Columns::from_slice(&[forced]))?;
    }
    Ok((sets, count))
}
