//! What ends a round of the search.

use tcsat_solver::Stopped;
use web_time::{Duration, Instant};

/// Under a time limit, a worker looks this many times whether its round is over.
const SLICES: u64 = 8;

/// What ends a worker's round.
#[derive(Clone, Copy)]
pub enum Pace {
    /// Counted work ends it, so that the result is the same everywhere.
    Work,
    /// The clock ends it, so that no worker waits for one whose work was underestimated.
    Clock,
}

impl Pace {
    /// Spends a round's budget. `slice` spends some work, and says whether there is more to do.
    pub(super) fn spend(
        self,
        budget: u64,
        mut slice: impl FnMut(u64) -> Result<bool, Stopped>,
    ) -> Result<(), Stopped> {
        match self {
            Self::Work => slice(budget).map(drop),
            Self::Clock => {
                let end = Instant::now() + Duration::from_nanos(budget);
                while slice(budget / SLICES)? && Instant::now() < end {}
                Ok(())
            }
        }
    }
}
