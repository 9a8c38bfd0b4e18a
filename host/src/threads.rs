//! The threads that a question is answered on. The library uses the pool that it is called in.

use std::sync::{Mutex, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};
use tcsat_formats::ReadError;

/// Statements are walked recursively, and Windows gives the main thread only one megabyte.
pub const STACK_SIZE: usize = 16 << 20;

/// Threads on which any model within the limits can be read and solved. With 0, one for each core.
pub fn thread_pool(threads: usize) -> Result<ThreadPool, ReadError> {
    let pool = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_SIZE).build();
    pool.map_err(|error| ReadError::new(format!("cannot start threads: {error}")))
}

/// Pools that are kept from one question to the next.
///
/// Each question has a pool to itself, because in a shared one a quick question could wait for a
/// slow one. A new pool is built only when all those of its size are busy.
#[derive(Default)]
pub struct Pools {
    /// Each idle pool is listed with the number of threads that was asked for.
    idle: Mutex<Vec<(usize, ThreadPool)>>,
}

impl Pools {
    /// Runs `work` in a [pool](thread_pool) of so many threads.
    pub fn run<T: Send>(
        &self,
        threads: usize,
        work: impl FnOnce() -> T + Send,
    ) -> Result<T, ReadError> {
        let pool = match self.take(threads) {
            Some(pool) => pool,
            None => thread_pool(threads)?,
        };
        let result = pool.install(work);
        self.idle.lock().unwrap_or_else(PoisonError::into_inner).push((threads, pool));
        Ok(result)
    }

    fn take(&self, threads: usize) -> Option<ThreadPool> {
        let mut idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let position = idle.iter().position(|(size, _)| *size == threads)?;
        Some(idle.swap_remove(position).1)
    }
}

#[cfg(test)]
mod tests {
    use super::Pools;

    #[test]
    fn an_idle_pool_is_used_again_and_a_busy_one_is_not() {
        let pools = Pools::default();
        let thread_of_a_question = || pools.run(1, || std::thread::current().id()).unwrap();
        let first = thread_of_a_question();
        assert_eq!(thread_of_a_question(), first);
        assert_ne!(pools.run(1, thread_of_a_question).unwrap(), first);
    }
}
