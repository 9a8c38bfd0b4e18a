//! Measuring what a suite covers, with none of the search's state.

mod credit;
mod gauge;
mod prover;
mod sweep;

use std::borrow::Borrow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use smallvec::SmallVec;
use tcsat_encoder::{Choice, Encoding, Row};
use tcsat_model::{ParamId, ValueId};
use tcsat_solver::{Oracle, Stopped};

pub use self::credit::Credit;
pub use self::gauge::{Gauge, filled_choices};
pub use self::prover::Prover;
pub use self::sweep::{Findings, Listing};
use self::sweep::{Subject, Sweep};
use crate::context::Context;
use crate::error::Error;
use crate::prepared::Prepared;
use crate::required::{Ignored, Required};

/// Values of distinct parameters, in model order.
pub type Tuple = Vec<(ParamId, ValueId)>;

/// A tuple as the encoding numbers it.
pub type Choices = SmallVec<[Choice; 8]>;

/// The required, feasible tuples of one size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Count {
    pub size: usize,
    pub covered: u64,
    pub missing: u64,
}

/// How many of the required tuples a suite covers, and some that it misses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Coverage {
    pub strength: usize,
    /// One count for each size, smallest first. A size is left out if all its tuples lie within
    /// larger ones.
    pub counts: Vec<Count>,
    /// The first of the missing tuples, smallest first.
    pub missing: Vec<Tuple>,
}

impl Count {
    pub fn feasible(&self) -> u64 {
        self.covered + self.missing
    }
}

impl Coverage {
    pub fn missing_count(&self) -> u64 {
        self.counts.iter().map(|count| count.missing).sum()
    }

    pub fn is_complete(&self) -> bool {
        self.missing_count() == 0
    }

    /// Whether at least this percentage is covered at each size.
    pub fn reaches(&self, percent: f64) -> bool {
        self.counts
            .iter()
            .all(|count| count.covered as f64 * 100.0 >= percent * count.feasible() as f64)
    }

    /// The required, feasible tuples of the full strength or, in a stronger group, above it.
    pub fn tuples(&self) -> u64 {
        self.counts.iter().filter(|count| count.size >= self.strength).map(Count::feasible).sum()
    }

    /// How many of [those](Self::tuples) are covered.
    pub fn covered(&self) -> u64 {
        self.counts
            .iter()
            .filter(|count| count.size >= self.strength)
            .map(|count| count.covered)
            .sum()
    }

    /// The covered share of the required tuples of the full strength or, where there are none, of
    /// the smaller ones.
    pub fn percent(&self) -> f64 {
        let all: u64 = self.counts.iter().map(Count::feasible).sum();
        match (self.tuples(), all) {
            (_, 0) => 100.0,
            (0, _) => 100.0 * (all - self.missing_count()) as f64 / all as f64,
            (tuples, _) => 100.0 * self.covered() as f64 / tuples as f64,
        }
    }
}

/// Measures suites against what one model requires.
pub struct Meter {
    pub encoding: Arc<Encoding>,
    pub required: Required,
    pub ignored: Ignored,
}

impl Meter {
    /// Measures what the model requires at the context's strength.
    pub fn of(prepared: &Prepared, context: &Context) -> Result<Self, Error> {
        let encoding = prepared.encoding(context)?;
        Ok(Self::new(&encoding, Required::new(prepared.model(), context.strength)?))
    }

    /// Measures these requirements, apart from the tuples that the model ignores.
    pub fn new(encoding: &Arc<Encoding>, required: Required) -> Self {
        let ignored = Ignored::new(&encoding.model, &encoding.layout);
        Self { encoding: Arc::clone(encoding), required, ignored }
    }

    /// Sorts every uncovered tuple into missing and infeasible. The rows are valid, and the
    /// oracle has had its dead choices excluded.
    pub fn measure(
        &self,
        rows: &[impl Borrow<Row>],
        oracle: &Oracle,
        listing: Listing,
    ) -> Result<Findings, Stopped> {
        self.run(rows, Some(oracle), listing)
    }

    /// Counts the covered tuples alone. Valid rows cover only feasible tuples, so a suite that
    /// counts as many as a complete one is complete, and no solver has to be waited for.
    pub fn recount(&self, rows: &[Row]) -> Result<Findings, Stopped> {
        self.run(rows, None, Listing::CountOnly)
    }

    /// Sweeps all the required tuples. The threads take the first values of tuples in turn.
    fn run(
        &self,
        rows: &[impl Borrow<Row>],
        oracle: Option<&Oracle>,
        listing: Listing,
    ) -> Result<Findings, Stopped> {
        let subject =
            Subject::new(self, rows.iter().map(Borrow::borrow).collect(), oracle, listing);
        let new_sweep = || Sweep::new(&subject, oracle.map(|oracle| Prover::new(oracle.fork())));
        let mut root = new_sweep();
        let firsts: Vec<Choice> = root.single_values()?;
        let next = AtomicUsize::new(0);
        let parts = (0..rayon::current_num_threads().min(firsts.len())).into_par_iter().map(|_| {
            let mut sweep = new_sweep();
            sweep.start_from(&root);
            while let Some(&first) = firsts.get(next.fetch_add(1, Ordering::Relaxed)) {
                sweep.extend_with(first)?;
            }
            Ok(sweep.findings)
        });
        let parts: Vec<Findings> = parts.collect::<Result<_, Stopped>>()?;
        Ok(root.findings.merged(parts, listing))
    }

    /// Puts the findings in the model's terms.
    pub fn coverage(&self, findings: &Findings) -> Coverage {
        let counts = (self.required.smallest..=self.required.largest()).map(|size| {
            let level = &findings.levels[size - 1];
            Count { size, covered: level.covered, missing: level.missing }
        });
        let missing = findings.listed.iter().map(|tuple| self.encoding.layout.values(tuple));
        Coverage {
            strength: self.required.strength,
            counts: counts.collect(),
            missing: missing.collect(),
        }
    }
}

/// Lists tuples that no valid test holds, as [`Listing::Infeasible`] says. What the model ignores
/// is listed too.
pub fn infeasible_tuples(oracle: &Oracle, required: Required) -> Result<Vec<Vec<Choice>>, Stopped> {
    let meter =
        Meter { encoding: Arc::clone(oracle.encoding()), required, ignored: Ignored::default() };
    let no_tests: &[Row] = &[];
    Ok(meter.measure(no_tests, oracle, Listing::Infeasible)?.listed)
}
