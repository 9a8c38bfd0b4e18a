//! Ctrl-C, and a request to terminate.

use tcsat_generator::Stop;

/// What shells report for a process that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// The first signal asks the command to finish up; the second does not wait for it.
pub fn stop_on_interrupt() -> Stop {
    let stop = Stop::default();
    let handle = stop.clone();
    // Without a handler, Ctrl-C ends the process as usual.
    let _ = ctrlc::set_handler(move || {
        if handle.was_requested() {
            std::process::exit(INTERRUPTED);
        }
        handle.request();
    });
    stop
}
