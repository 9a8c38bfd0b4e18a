//! Numbering what each test of a suite covers. A forced interaction is a column with one value.

use smallvec::SmallVec;
use tcsat_encoder::bits::{self, Matrix};
use tcsat_model::{ParamId, ValueId, WrittenTest};
use tcsat_verify::coverage::{Choices, Credit, Prover};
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

struct Set {
    columns: SmallVec<[usize; 6]>,
    /// The number of its first tuple.
    first: usize,
}

pub struct Tuples {
    /// By test, then by column.
    cells: Vec<u16>,
    /// By column: its number of values, and the first of those in `holders`.
    columns: Vec<(usize, usize)>,
    holders: Matrix,
    /// The tests without an invalid value.
    plain: Vec<u64>,
    sets: Vec<Set>,
    standings: Vec<Standing>,
    /// Those that some test covers.
    pub needed: Vec<u32>,
    pub tests: usize,
    /// The most of those in one set of columns.
    pub lower_bound: usize,
}

impl Tuples {
    /// The tests are valid.
    pub fn new(
        prepared: &Prepared,
        suite: Vec<&WrittenTest>,
        context: &Context,
    ) -> Result<Self, Error> {
        let (model, encoding) = (prepared.model(), prepared.encoding(context)?);
        let (required, ignored) =
            (Required::new(model, context.strength)?, Ignored::new(model, &encoding.layout));
        let goals = Goals::find(prepared, context)?.prepared;
        let forcing = forcing_of(&goals, context)?;
        let meets: Vec<_> = (0..goals.model().cover.forced.len())
            .map(|at| surely_meets(goals.model(), &forcing, at))
            .collect();

        let (mut cells, mut plain) = (Vec::new(), bits::empty(suite.len()));
        for (position, written) in suite.iter().enumerate() {
            let test = written.to_test();
            cells.extend(
                test.cells.iter().map(|cell| cell.map_or(EMPTY, |value| value.index() as u16)),
            );
            cells.extend(meets.iter().map(|meets| if meets(written, &test) { 0 } else { EMPTY }));
            if model.invalid_parameter(&test).is_none() {
                bits::insert(&mut plain, position);
            }
        }
        let sizes =
            model.parameters.iter().map(|own| own.values.len()).chain(meets.iter().map(|_| 1));
        let columns: Vec<_> = sizes
            .scan(0, |next, size| Some((size, std::mem::replace(next, *next + size))))
            .collect();
        let holders =
            Matrix::holders(columns.iter().map(|(size, _)| size).sum(), suite.len(), |test| {
                let own = cells[test * columns.len()..].iter().zip(&columns);
                own.filter(|(cell, _)| **cell != EMPTY)
                    .map(|(&cell, (_, first))| first + usize::from(cell))
            });
        let (sets, count) = sets(&required, &columns, model.parameters.len())?;
        let standings = vec![Standing::Unseen; count];
        let mut tuples = Self {
            cells,
            columns,
            holders,
            plain,
            sets,
            standings,
            needed: Vec::new(),
            tests: suite.len(),
            lower_bound: 0,
        };

        let mut prover = Prover::new(analyse(&encoding, context)?);
        let (mut is_needed, mut held) = (vec![false; count], Vec::new());
        for test in 0..suite.len() {
            context.stop.check()?;
            held.clear();
            tuples.each_held(test, |tuple| held.extend((!is_needed[tuple]).then_some(tuple)));
            for &tuple in &held {
                if tuples.standings[tuple] == Standing::Unseen {
                    let values =
                        tuples.values(tuple).filter(|&(column, _)| column < model.parameters.len());
                    let choices: Choices = values
                        .map(|(column, value)| {
                            encoding.layout.choice(ParamId::new(column), ValueId::new(value))
                        })
                        .collect();
                    tuples.standings[tuple] = if choices.is_empty() {
                        // The column of a forced interaction is filled only in the tests that meet it.
                        Standing::Required(Credit::AnyTest)
                    } else if ignored.ignores(&choices) {
                        Standing::Ignored
                    } else if bits::contains(&tuples.plain, test) {
                        // This test shows that the tuple is possible without an invalid value.
                        Standing::Required(Credit::PlainTests)
                    } else {
                        Standing::Required(Credit::of(&choices, &mut prover)?)
                    };
                }
                is_needed[tuple] = tuples.counts(tuple, bits::contains(&tuples.plain, test));
            }
        }
        tuples.needed = (0..count as u32).filter(|&tuple| is_needed[tuple as usize]).collect();
        let ends = tuples.sets.iter().skip(1).map(|set| set.first).chain([count]);
        let fullness = |(set, end): (&Set, usize)| {
            is_needed[set.first..end].iter().filter(|&&own| own).count()
        };
        tuples.lower_bound = tuples.sets.iter().zip(ends).map(fullness).max().unwrap_or(0);
        Ok(tuples)
    }

    pub fn count(&self) -> usize {
        self.standings.len()
    }

    pub fn in_each_test(&self) -> usize {
        self.sets.len()
    }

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
            let digit = |rank: usize, &column: &usize| {
                (cells[column] != EMPTY)
                    .then(|| rank * self.columns[column].0 + usize::from(cells[column]))
            };
            if let Some(rank) = set.columns.iter().try_fold(0, digit) {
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

    /// Each with its column.
    fn values(&self, tuple: usize) -> impl Iterator<Item = (usize, usize)> {
        let set = &self.sets[self.sets.partition_point(|set| set.first <= tuple) - 1];
        set.columns.iter().rev().scan(tuple - set.first, |rank, &column| {
            let size = self.columns[column].0;
            Some((column, std::mem::replace(rank, *rank / size) % size))
        })
    }

    /// The tests that cover it, from about this one on and then from the start.
    pub fn covering(&self, tuple: usize, from: usize) -> impl Iterator<Item = usize> {
        let mut sets: Vec<&[u64]> = self
            .values(tuple)
            .map(|(column, value)| &self.holders[self.columns[column].1 + value])
            .collect();
        sets.extend(
            (self.standings[tuple] == Standing::Required(Credit::PlainTests))
                .then_some(&self.plain[..]),
        );
        let words = (from / 64..self.plain.len()).chain(0..from / 64);
        words.flat_map(move |index| {
            bits::in_word(index, sets.iter().fold(u64::MAX, |all, set| all & set[index]))
        })
    }
}

/// With the number of their tuples.
fn sets(
    required: &Required,
    columns: &[(usize, usize)],
    parameters: usize,
) -> Result<(Vec<Set>, usize), Error> {
    let (mut sets, mut count) = (Vec::new(), 0usize);
    let mut add = |own: SmallVec<[usize; 6]>| {
        let first = count;
        count = count.saturating_add(
            own.iter().map(|&column| columns[column].0).fold(1, usize::saturating_mul),
        );
        sets.push(Set { columns: own, first });
        let too_large = || Error::TooLarge {
            strength: required.strength,
            count: count as f64,
            what: "or more tuples to reduce by",
            limit: MOST_TUPLES,
        };
        if count as u64 > MOST_TUPLES { Err(too_large()) } else { Ok(()) }
    };
    for group in &required.groups {
        for size in required.smallest..=group.strength {
            let mut subsets = Subsets::new(size, group.parameters.len());
            while let Some(subset) = subsets.advance() {
                add(subset.iter().map(|&at| group.parameters[at].index()).collect())?;
            }
        }
    }
    (parameters..columns.len()).try_for_each(|column| add([column][..].into()))?;
    Ok((sets, count))
}
