//! A solver on a thread of its own, for those that cannot move between threads.

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;

use tcsat_encoder::{ClauseSink, Lit};
use web_time::{Duration, Instant};

use super::{SatResult, SatSolver};
use crate::Stop;

pub const POLL_INTERVAL: Duration = Duration::from_millis(10);
/// A call that takes longer than this may never end.
const USUAL_WAIT: Duration = Duration::from_secs(5);
/// Statements are walked recursively.
const STACK_SIZE: usize = 16 << 20;

pub struct Request<D> {
    pub variables: usize,
    pub new_clauses: Vec<Vec<Lit>>,
    /// Whatever else this solver can be told.
    #[cfg_attr(not(feature = "z3"), expect(dead_code))]
    pub new_definitions: Vec<D>,
    pub assumptions: Vec<Lit>,
}

/// The thread's end of the line.
pub struct Line<D> {
    requests: Receiver<Request<D>>,
    results: Sender<SatResult>,
}

impl<D> Line<D> {
    /// Returns when the solver is no longer wanted.
    pub fn serve(self, mut answer: impl FnMut(Request<D>) -> SatResult) {
        let _ = self.requests.iter().try_for_each(|request| self.results.send(answer(request)));
    }
}

pub struct Remote<D> {
    requests: Sender<Request<D>>,
    results: Receiver<SatResult>,
    variables: usize,
    new_clauses: Vec<Vec<Lit>>,
    pub new_definitions: Vec<D>,
    stop: Stop,
    /// Dropped last, when the closed line has told the thread to end.
    awaited: Awaited,
}

struct Awaited(Option<JoinHandle<()>>);

impl Drop for Awaited {
    fn drop(&mut self) {
        drop(self.0.take().map(JoinHandle::join));
    }
}

impl<D: Send + 'static> Remote<D> {
    /// A thread that cannot be started leaves every call undecided.
    pub fn spawn(stop: Stop, work: impl FnOnce(Line<D>) + Send + 'static) -> Self {
        let (requests, incoming) = channel();
        let (outgoing, results) = channel();
        let line = Line { requests: incoming, results: outgoing };
        let thread = std::thread::Builder::new().stack_size(STACK_SIZE).spawn(move || work(line));
        let (new_clauses, new_definitions) = (Vec::new(), Vec::new());
        Self {
            requests,
            results,
            variables: 0,
            new_clauses,
            new_definitions,
            stop,
            awaited: Awaited(thread.ok()),
        }
    }

    /// For a solver that cannot be interrupted: nobody waits for its thread to end.
    pub fn detached(mut self) -> Self {
        self.awaited.0 = None;
        self
    }
}

impl<D> ClauseSink for Remote<D> {
    fn fresh(&mut self) -> Lit {
        self.variables += 1;
        Lit::new(self.variables - 1, true)
    }

    fn clause(&mut self, lits: &[Lit]) {
        self.new_clauses.push(lits.to_vec());
    }
}

impl<D: Send> SatSolver for Remote<D> {
    fn solve(&mut self, assumptions: &[Lit]) -> SatResult {
        let request = Request {
            variables: self.variables,
            new_clauses: std::mem::take(&mut self.new_clauses),
            new_definitions: std::mem::take(&mut self.new_definitions),
            assumptions: assumptions.to_vec(),
        };
        if self.requests.send(request).is_err() {
            return SatResult::Undecided;
        }
        // A stop is final, so the answer to an abandoned request is never read.
        let asked = Instant::now();
        while self.stop.check().is_ok() {
            match self.results.recv_timeout(POLL_INTERVAL) {
                Ok(result) => return result,
                Err(RecvTimeoutError::Timeout) => {
                    if asked.elapsed() > USUAL_WAIT && self.stop.check_hard_search().is_err() {
                        self.stop.give_up_finishing();
                    }
                }
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        SatResult::Undecided
    }
}
