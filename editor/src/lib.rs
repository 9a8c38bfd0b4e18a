//! The server behind `tcsat edit`. It holds the files and their history, and passes each question
//! to [`tcsat_api`].

mod assets;
mod export;
mod files;
mod guard;
mod requests;
mod search;
mod server;
mod session;
mod version;

pub use server::Server;
pub use session::Setup;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A request that failed leaves the state usable, as each change replaces it whole.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
