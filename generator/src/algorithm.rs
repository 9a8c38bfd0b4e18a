//! Ways to build the first complete suite. All share the solver, the shrinking and the verifier.
//!
//! To add one, implement [`Algorithm`] and put it in [`Options::algorithm`](crate::Options).
//! `examples/own_algorithm.rs` in the package `tcsat` does so.

use std::sync::Arc;

pub use tcsat_encoder::{Choice, Row};

pub use crate::baselines::{Handling, Psst, RandomTests};
use crate::build;
use crate::error::Error;
pub use crate::task::{Algorithm, Task};

/// Lists the algorithms that come with tcsat. The default is the first.
pub fn built_in() -> [Arc<dyn Algorithm>; 5] {
    [
        Arc::new(Auto),
        Arc::new(Greedy::default()),
        Arc::new(Ipog),
        Arc::new(Psst),
        Arc::new(RandomTests),
    ]
}

/// Runs each method that suits the problem, and takes the smallest suite. The [`plan`](crate::plan)
/// says which ran.
pub struct Auto;

/// The covering loop: of several candidates for each test, it takes the one that covers most.
#[derive(Default)]
pub struct Greedy(pub Handling);

/// In-parameter-order, after Lei et al.: it adds one parameter at a time to all the tests.
pub struct Ipog;

impl Algorithm for Auto {
    fn name(&self) -> &str {
        "auto"
    }

    fn cover(&self, task: &mut Task) -> Result<(), Error> {
        let rows =
            build::first_suite(&mut task.plan, task.problem, task.oracle, task.run, task.random)?;
        task.whole = Some(rows);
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
        task.whole = Some(build::ipog::cover(task.problem, task.oracle, task.run, task.random)?);
        Ok(())
    }
}
