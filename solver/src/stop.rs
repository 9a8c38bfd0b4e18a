//! Deadlines and Ctrl-C as one polled condition.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use thiserror::Error;
use web_time::{Duration, Instant};

/// A result that is being finished may spend this long on hard questions after a stop.
const GRACE: Duration = Duration::from_secs(1);

/// Clones share their flag. The default never stops by itself.
#[derive(Clone, Debug, Default)]
pub struct Stop {
    requested: Arc<AtomicBool>,
    deadline: Option<Instant>,
    /// Where it is set, the stop waits for a result to be finished.
    finishing: Option<Arc<AtomicBool>>,
    /// When a hard search first noticed the stop.
    noticed: Arc<OnceLock<Instant>>,
}

#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[error("stopped before there was an answer")]
pub struct Stopped;

impl Stop {
    pub fn with_deadline(self, deadline: Instant) -> Self {
        Self { deadline: Some(deadline), noticed: Arc::default(), ..self }
    }

    /// For finishing a result that is in hand. It stops only [hard searches](Self::check_hard_search).
    pub fn finishing(&self) -> Self {
        Self { finishing: Some(Arc::new(true.into())), ..self.clone() }
    }

    /// From now on, this stop and its clones no longer wait for the result.
    pub fn give_up_finishing(&self) {
        self.finishing.iter().for_each(|flag| flag.store(false, Ordering::Relaxed));
    }

    fn is_finishing(&self) -> bool {
        self.finishing.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.deadline.filter(|_| !self.is_finishing())
    }

    pub fn request(&self) {
        self.requested.store(true, Ordering::Relaxed);
    }

    pub fn was_requested(&self) -> bool {
        self.requested.load(Ordering::Relaxed)
    }

    pub fn check(&self) -> Result<(), Stopped> {
        if !self.is_finishing() && self.is_due() { Err(Stopped) } else { Ok(()) }
    }

    /// For a search that has gone on far longer than is usual, and may never end.
    pub fn check_hard_search(&self) -> Result<(), Stopped> {
        self.check()?;
        let is_overdue = self.is_due() && self.noticed.get_or_init(Instant::now).elapsed() > GRACE;
        if is_overdue { Err(Stopped) } else { Ok(()) }
    }

    /// Whether the stop has come, even if it is not heeded.
    pub fn is_due(&self) -> bool {
        self.was_requested() || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}
