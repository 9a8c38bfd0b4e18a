//! What a command does on Ctrl-C, and on the other signals that ask it to end.

use std::time::{Duration, Instant};

use tcsat_api::Stop;
use tcsat_host::process::exit_with_children;
use tcsat_host::signals::{self, Signal};

/// `timeout` sends its signal to the process and again to its group. Nobody types this quickly.
const ECHO: Duration = Duration::from_millis(100);

/// A signal asks the command to finish up. Only a second Ctrl-C, or Ctrl-\, does not wait for that.
pub fn stop_on_interrupt() -> Stop {
    let stop = Stop::default();
    let handle = stop.clone();
    let mut first_signal: Option<Instant> = None;
    // Where this fails, a signal ends the process as usual.
    let _ = signals::listen(move |signal| {
        let is_repeated = first_signal.is_some_and(|first| first.elapsed() > ECHO);
        if signal.is_urgent() || (signal == Signal::CTRL_C && is_repeated) {
            exit_with_children(signal.exit_status());
        }
        first_signal.get_or_insert_with(Instant::now);
        handle.request();
    });
    stop
}
