//! Random testing, the simplest baseline.

use tcsat_verify::random;

use crate::error::Error;
use crate::task::{Algorithm, Task};

/// Draws random valid tests, and keeps those that cover something new.
pub struct RandomTests;

impl Algorithm for RandomTests {
    fn name(&self) -> &str {
        "random"
    }

    fn cover(&self, task: &mut Task) -> Result<(), Error> {
        // Rules can make a tuple so rare that chance alone would never cover it.
        let most_misses = task.run.thresholds.baselines.most_misses;
        let mut misses = 0;
        while let Some(uncovered) = task.next_uncovered()? {
            let required = if misses < most_misses { &[][..] } else { &uncovered };
            let wishes = random::wishes(task.problem.layout(), task.random);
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
