//! A solver on a thread of its own, for those that cannot move between threads.

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;

use tcsat_encoder::{ClauseSink, Lit};
use web_time::{Duration, Instant};

use super::{SatResult, SatSolver};
use crate::Stop;

/// How often a waiting caller looks at its stop.
pub const POLL_INTERVAL: Duration = Duration::from_millis(10);
/// A call that takes longer than this may never end.
const USUAL_WAIT: Duration = Duration::from_secs(5);
/// The thread needs a large stack, because statements are walked recursively.
const STACK_SIZE: usize = 16 << 20;

/// One call, with all that the solver has been told since the last one.
pub struct Request<D> {
    pub variables: usize,
    pub new_clauses: Vec<Vec<Lit>>,
    /// What this solver can be told besides clauses.
    #[cfg_attr(not(feature = "z3"), expect(dead_code))]
    pub new_definitions: Vec<D>,
    pub assumptions: Vec<Lit>,
}

/// The thread's end of the channels.
pub struct Line<D> {
    requests: Receiver<Request<D>>,
    results: Sender<SatResult>,
}

impl<D> Line<D> {
    /// Answers requests until the solver is no longer wanted.
    pub fn serve(self, mut answer: impl FnMut(Request<D>) -> SatResult) {
        for request in self.requests {
            if self.results.send(answer(request)).is_err() {
                break;
            }
        }
    }
}

/// The caller's end of the channels. `D` is the type of the solver's definitions.
pub struct Remote<D> {
    requests: Sender<Request<D>>,
    results: Receiver<SatResult>,
    variables: usize,
    new_clauses: Vec<Vec<Lit>>,
    pub new_definitions: Vec<D>,
    stop: Stop,
    /// This field is dropped last, when the closed channel has told the thread to end.
    thread: JoinOnDrop,
}

struct JoinOnDrop(Option<JoinHandle<()>>);

impl Drop for JoinOnDrop {
    fn drop(&mut self) {
        if let Some(thread) = self.0.take() {
            // A thread that panicked has already left its call undecided.
            let _ = thread.join();
        }
    }
}

impl<D: Send + 'static> Remote<D> {
    /// Runs `work` on a new thread. If none can be started, every call is undecided.
    pub fn spawn(stop: Stop, work: impl FnOnce(Line<D>) + Send + 'static) -> Self {
        let (requests, incoming) = channel();
        let (outgoing, results) = channel();
        let line = Line { requests: incoming, results: outgoing };
        let thread = std::thread::Builder::new().stack_size(STACK_SIZE).spawn(move || work(line));

        Self {
            requests,
            results,
            variables: 0,
            new_clauses: Vec::new(),
            new_definitions: Vec::new(),
            stop,
            thread: JoinOnDrop(thread.ok()),
        }
    }

    /// Lets the thread outlive this end, for a solver that cannot be interrupted.
    pub fn detached(mut self) -> Self {
        self.thread.0 = None;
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
                    // Giving up ends all later calls too, so even an optional one gets the grace.
                    if asked.elapsed() > USUAL_WAIT && self.stop.is_past_grace() {
                        self.stop.give_up_finishing();
                    }
                }
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        SatResult::Undecided
    }
}
