//! Ways to build the first complete suite. All share the solver, the shrinking and the verifier.
//!
//! To add one, implement [`Algorithm`] and put it in [`Options::algorithm`](crate::Options).
//! `examples/own_algorithm.rs` in the package `tcsat` does so.

mod cubes;
mod handling;
mod merge;
mod psst;
mod task;

use std::sync::Arc;

pub use tcsat_encoder::{Choice, Row};

pub use self::handling::Handling;
pub use self::psst::Psst;
pub use self::task::Task;
use crate::{Error, first, sample};

pub trait Algorithm: Send + Sync {
    fn name(&self) -> &str;

    /// Adds tests until [`Task::next_uncovered`] has nothing left. A model with invalid values
    /// makes several tasks.
    fn cover(&self, task: &mut Task) -> Result<(), Error>;
}

/// The algorithms that come with tcsat, the default first.
pub fn built_in() -> [Arc<dyn Algorithm>; 5] {
    [
        Arc::new(Auto),
        Arc::new(Greedy::default()),
        Arc::new(Ipog),
        Arc::new(Psst),
        Arc::new(RandomTests),
    ]
}

/// The smallest of a known construction, [`Ipog`] and [`Greedy`], of those that are quick enough.
pub struct Auto;

/// The covering loop: of several candidates for each test, it takes the one that covers most.
#[derive(Default)]
pub struct Greedy(pub Handling);

/// In-parameter-order, after Lei et al.
pub struct Ipog;

/// Random valid tests, of which those that cover something new are kept. A baseline.
pub struct RandomTests;

impl Algorithm for Auto {
    fn name(&self) -> &str {
        "auto"
    }

    fn cover(&self, task: &mut Task) -> Result<(), Error> {
        task.whole =
            Some(first::first_suite(task.problem, task.oracle, task.options, task.random)?);
        Ok(())
    }
}

impl Algorithm for Greedy {
    fn name(&self) -> &str {
        "greedy"
    }

    fn cover(&self, task: &mut Task) -> Result<(), Error> {
        self.0.cover(task)
    }
}

impl Algorithm for Ipog {
    fn name(&self) -> &str {
        "ipog"
    }

    fn cover(&self, task: &mut Task) -> Result<(), Error> {
        task.whole =
            Some(first::ipog::cover(task.problem, task.oracle, task.options, task.random)?);
        Ok(())
    }
}

impl Algorithm for RandomTests {
    fn name(&self) -> &str {
        "random"
    }

    fn cover(&self, task: &mut Task) -> Result<(), Error> {
        // Rules can make a tuple so rare that chance alone would never cover it.
        const MOST_MISSES: usize = 20;
        let mut misses = 0;
        while let Some(uncovered) = task.next_uncovered()? {
            let required = if misses < MOST_MISSES { &[][..] } else { &uncovered };
            let wishes = sample::wishes(task.problem.layout(), task.random);
            match task.complete(required, &wishes)? {
                Some(test) if task.gain(&test)? > 0 => {
                    task.add(test)?;
                    misses = 0;
                }
                _ => misses += 1,
            }
        }
        Ok(())
    }
}
