//! Deadlines and Ctrl-C as one polled condition.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use thiserror::Error;

/// Clones share their flag. The default never stops by itself.
#[derive(Clone, Debug, Default)]
pub struct Stop {
    requested: Arc<AtomicBool>,
    deadline: Option<Instant>,
}

#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[error("stopped before there was an answer")]
pub struct Stopped;

impl Stop {
    pub fn with_deadline(self, deadline: Instant) -> Self {
        Self { deadline: Some(deadline), ..self }
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.deadline
    }

    pub fn request(&self) {
        self.requested.store(true, Ordering::Relaxed);
    }

    pub fn was_requested(&self) -> bool {
        self.requested.load(Ordering::Relaxed)
    }

    pub fn check(&self) -> Result<(), Stopped> {
        let overdue = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if overdue || self.was_requested() { Err(Stopped) } else { Ok(()) }
    }
}
