//! Ending the search in time for all that follows it, so that a time limit holds.

use tcsat_solver::Stop;
use web_time::{Duration, Instant};

/// A run may end this long after its time limit, or one part in `OVERRUN_SHARE` of it if that is more.
const OVERRUN: Duration = Duration::from_secs(1);
const OVERRUN_SHARE: u32 = 20;
/// Ordering, checking and writing take about this long for each cell of the suite.
const TIME_PER_CELL: Duration = Duration::from_nanos(60);

/// The time limit of a run, if it has one.
pub struct Deadline<'a> {
    stop: &'a Stop,
    overrun: Duration,
}

impl<'a> Deadline<'a> {
    pub fn new(stop: &'a Stop) -> Self {
        let limit = stop.deadline().map(|end| end.saturating_duration_since(Instant::now()));
        Self { stop, overrun: OVERRUN.max(limit.unwrap_or_default() / OVERRUN_SHARE) }
    }

    /// The stop for proving the first suite. That suite is in hand, so the proof is given up only if
    /// the time limit would not hold.
    pub fn for_proof(&self) -> Stop {
        self.stop.finishing_by(self.stop.deadline().map(|end| end + self.overrun * 3 / 4))
    }

    /// The stop for a search whose suite of so many `cells` will take `checking` to check.
    pub fn for_search(&self, cells: usize, checking: Duration) -> Stop {
        let Some(end) = self.stop.deadline() else { return self.stop.clone() };
        let finishing = checking + TIME_PER_CELL.mul_f64(cells as f64);
        // Those times are rough, so a quarter is added, and most of the overrun is kept in hand.
        let early = (finishing * 5 / 4).saturating_sub(self.overrun / 4);
        self.stop.clone().with_deadline(end.checked_sub(early).unwrap_or_else(Instant::now))
    }
}
