//! A progress line on stderr, shown only on a terminal and only when there is a wait.

use std::io::{IsTerminal, stderr};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use tcsat_api::request::{Context, Reply, Request};
use tcsat_api::{Options, Progress, Stop};

const TICK: Duration = Duration::from_millis(150);

/// The context of a request that shows no progress, and that Ctrl-C simply ends.
pub fn plain_context() -> Context {
    Context::new(&Stop::default(), Instant::now())
}

/// Dropping it clears the line.
pub struct ProgressLine(Option<(Sender<()>, JoinHandle<()>)>);

impl ProgressLine {
    pub fn during<T>(mut options: Options, call: impl FnOnce(&Options) -> T) -> T {
        let _line = Self::attach(&mut options.observer);
        call(&options)
    }

    pub fn ask<R: Request>(subject: &R::Subject, request: &R) -> Reply<R::Outcome> {
        let mut context = plain_context();
        let _line = Self::attach(&mut context.observer);
        context.work_out(subject, request)
    }

    pub fn attach(observer: &mut Option<Arc<dyn Fn(Progress) + Send + Sync>>) -> Self {
        if !stderr().is_terminal() {
            return Self(None);
        }
        let latest = Arc::new(Mutex::new(Progress::Analysing));
        let shared = Arc::clone(&latest);
        *observer = Some(Arc::new(move |progress| {
            *shared.lock().unwrap_or_else(PoisonError::into_inner) = progress;
        }));
        let (running, finished) = channel();
        let painter = std::thread::spawn(move || {
            let style = ProgressStyle::with_template("{spinner} {elapsed:>3} {wide_msg}");
            let bar = ProgressBar::new_spinner().with_style(style.expect("the template is valid"));
            while finished.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                bar.set_message(describe(*latest.lock().unwrap_or_else(PoisonError::into_inner)));
                bar.tick();
            }
            bar.finish_and_clear();
        });
        Self(Some((running, painter)))
    }
}

impl Drop for ProgressLine {
    fn drop(&mut self) {
        if let Some((running, painter)) = self.0.take() {
            drop(running);
            let _ = painter.join();
        }
    }
}

fn describe(progress: Progress) -> String {
    let hint = if matches!(progress, Progress::Shrinking { .. }) {
        " (Ctrl-C keeps the best so far)"
    } else {
        ""
    };
    tcsat_api::wording::progress_text(progress) + hint
}
