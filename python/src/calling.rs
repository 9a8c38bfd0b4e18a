//! Calling the library without holding the interpreter, and raising what goes wrong.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use tcsat::api::request::{Context, Reply, Told};
use tcsat::api::{Error, ReadError, Stop};
use tcsat::host::thread_pool;

use crate::terms::keyword;

const BETWEEN_SIGNAL_CHECKS: Duration = Duration::from_millis(25);

pub struct Raised(pub PyErr);

impl From<Error> for Raised {
    fn from(error: Error) -> Self {
        let error = error.in_terms(keyword);
        let (class, details) = match &error {
            Error::Input(error) => ("InputError", json!(error.diagnostics())),
            Error::NoResult { rules, .. } => ("NoResultError", json!(rules)),
            Error::Undecided { rules, .. } => ("UndecidedError", json!(rules)),
        };
        Self(Python::attach(|py| {
            let made = py.import("tcsat._errors").and_then(|module| {
                module
                    .getattr(class)?
                    .call_method1("_of_json", (error.to_string(), details.to_string()))
            });
            made.map_or_else(|failure| failure, PyErr::from_value)
        }))
    }
}

impl From<ReadError> for Raised {
    fn from(error: ReadError) -> Self {
        Error::from(error).into()
    }
}

impl From<Raised> for PyErr {
    fn from(raised: Raised) -> Self {
        raised.0
    }
}

pub fn options<T: DeserializeOwned>(json: &str) -> Result<T, Raised> {
    serde_json::from_str(json).map_err(|fault| {
        let message = fault.to_string();
        let message = message.rsplit_once(" at line ").map_or(&message[..], |(start, _)| start);
        Error::usage(format!("bad option: {message}")).into()
    })
}

/// The context of a request, in which errors name keywords.
pub fn context(stop: &Stop) -> Context {
    Context { terms: keyword, ..Context::new(stop, Instant::now()) }
}

/// The fields of Python's `Answer`, as JSON. The text begins with the notes.
pub fn told(reply: Reply<Told<impl Serialize>>) -> Result<String, Error> {
    let Told { data, text, passes } = reply.result?;
    let mut lines: Vec<String> =
        reply.notes.iter().flat_map(|note| note.lines_in(keyword)).collect();
    lines.extend(text.worded(keyword));
    Ok(json!({ "data": data, "text": lines.join("\n"), "passes": passes }).to_string())
}

/// Runs `call` on threads of its own, which also keeps it safe across a `fork`. A signal whose
/// handler raises, as Ctrl-C's does, stops the call and is raised at once.
pub fn detached<T: Send + 'static>(
    py: Python,
    threads: usize,
    call: impl FnOnce(&Stop) -> Result<T, Error> + Send + 'static,
) -> Result<T, Raised> {
    let pool = thread_pool(threads)?;
    let stop = Stop::default();
    let (sender, mut receiver) = channel();
    let watched = stop.clone();
    pool.spawn(move || {
        let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| call(&watched)));
        let _ = sender.send(result);
    });
    loop {
        let waiting = &mut receiver;
        match py.detach(move || waiting.recv_timeout(BETWEEN_SIGNAL_CHECKS)) {
            Ok(Ok(result)) => return Ok(result?),
            Ok(Err(panic)) => std::panic::resume_unwind(panic),
            Err(RecvTimeoutError::Disconnected) => unreachable!("the call always sends"),
            Err(RecvTimeoutError::Timeout) => {
                py.check_signals().inspect_err(|_| stop.request()).map_err(Raised)?;
            }
        }
    }
}
