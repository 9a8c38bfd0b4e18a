//! Deadlines and Ctrl-C as one polled condition.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use thiserror::Error;
use web_time::{Duration, Instant};

/// A result that is being finished may spend this long on hard questions after a stop.
const GRACE: Duration = Duration::from_secs(1);

/// Says when to give up: at a deadline, or on request. Clones share the request. The default never
/// stops by itself.
#[derive(Clone, Debug, Default)]
pub struct Stop {
    requested: Arc<AtomicBool>,
    deadline: Option<Instant>,
    /// Only a stop for [finishing](Self::finishing) a result has this.
    finishing: Option<Arc<Finishing>>,
    /// When a hard search first noticed the stop. The grace counts from then.
    noticed: Arc<OnceLock<Instant>>,
}

/// What the clones of a stop for finishing a result share.
#[derive(Debug, Default)]
struct Finishing {
    is_given_up: AtomicBool,
    /// Whether the result can do without the answer that is being sought.
    is_optional: AtomicBool,
    /// The result is given up at this moment.
    last_moment: Option<Instant>,
}

/// A question was given up. That says nothing about its answer.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[error("stopped before there was an answer")]
pub struct Stopped;

impl Stop {
    pub fn with_deadline(self, deadline: Instant) -> Self {
        Self { deadline: Some(deadline), noticed: Arc::default(), ..self }
    }

    /// A stop for finishing a result that is in hand. It stops only [hard
    /// searches](Self::check_hard_search).
    pub fn finishing(&self) -> Self {
        self.finishing_by(None)
    }

    /// A stop for finishing a result, which gives that up at the last moment.
    pub fn finishing_by(&self, last_moment: Option<Instant>) -> Self {
        let finishing = Finishing { last_moment, ..Finishing::default() };
        Self { finishing: Some(Arc::new(finishing)), ..self.clone() }
    }

    /// From now on, this stop and its clones no longer wait for the result.
    pub(crate) fn give_up_finishing(&self) {
        if let Some(finishing) = &self.finishing {
            finishing.is_given_up.store(true, Ordering::Relaxed);
        }
    }

    /// Says whether the result can do without the answers to the questions that follow. A hard
    /// search for such an answer gets no grace, which is kept for those that are needed.
    pub fn set_optional(&self, is_optional: bool) {
        if let Some(finishing) = &self.finishing {
            finishing.is_optional.store(is_optional, Ordering::Relaxed);
        }
    }

    fn is_optional(&self) -> bool {
        self.finishing.as_ref().is_some_and(|state| state.is_optional.load(Ordering::Relaxed))
    }

    fn is_finishing(&self) -> bool {
        self.finishing.as_ref().is_some_and(|state| {
            !state.is_given_up.load(Ordering::Relaxed)
                && state.last_moment.is_none_or(|moment| Instant::now() < moment)
        })
    }

    /// The deadline, unless this stop waits for a result.
    pub fn deadline(&self) -> Option<Instant> {
        self.deadline.filter(|_| !self.is_finishing())
    }

    /// Asks this stop and its clones to stop.
    pub fn request(&self) {
        self.requested.store(true, Ordering::Relaxed);
    }

    pub fn was_requested(&self) -> bool {
        self.requested.load(Ordering::Relaxed)
    }

    /// Fails once the stop is due, unless it waits for a result.
    pub fn check(&self) -> Result<(), Stopped> {
        if !self.is_finishing() && self.is_due() { Err(Stopped) } else { Ok(()) }
    }

    /// Checks on a search that has gone on far longer than is usual, and may never end. Even a stop
    /// that waits for a result ends such a search, after a grace.
    pub fn check_hard_search(&self) -> Result<(), Stopped> {
        self.check()?;
        let must_end = self.is_due() && (self.is_optional() || self.is_past_grace());
        if must_end { Err(Stopped) } else { Ok(()) }
    }

    /// Whether the stop is due and the grace is used up. The grace starts with the first call that
    /// finds the stop due.
    pub(crate) fn is_past_grace(&self) -> bool {
        self.is_due() && self.noticed.get_or_init(Instant::now).elapsed() > GRACE
    }

    /// Whether the stop has come, even if it is not heeded.
    pub fn is_due(&self) -> bool {
        self.was_requested() || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hard_search_for_an_optional_answer_ends_at_once_and_leaves_the_grace() {
        let stop = Stop::default().finishing();
        let in_solver = stop.clone();
        stop.set_optional(true);
        assert_eq!(in_solver.check_hard_search(), Ok(()));

        stop.request();
        assert_eq!(in_solver.check(), Ok(()));
        assert_eq!(in_solver.check_hard_search(), Err(Stopped));
        assert_eq!(stop.noticed.get(), None);
    }
}
