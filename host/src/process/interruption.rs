//! Telling a program that was interrupted together with this process from one that failed.
//!
//! A Windows console, Slurm and systemd signal every process of a job, in no fixed order. So a
//! program may end a moment before this process learns that it must stop.

use std::process::ExitStatus;
use std::time::{Duration, Instant};

/// How long after a program that looks interrupted the request to stop may come.
const GRACE: Duration = Duration::from_secs(2);

pub fn was_interrupted(status: ExitStatus, must_stop: impl Fn() -> bool) -> bool {
    if looks_interrupted(status) { stops_within(GRACE, must_stop) } else { must_stop() }
}

/// Waits until `must_stop` holds or the time has passed, and says whether it holds.
pub fn stops_within(time: Duration, must_stop: impl Fn() -> bool) -> bool {
    let started = Instant::now();
    while !must_stop() && started.elapsed() < time {
        std::thread::sleep(Duration::from_millis(5));
    }
    must_stop()
}

#[cfg(unix)]
fn looks_interrupted(status: ExitStatus) -> bool {
    use nix::sys::signal::Signal::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    use std::os::unix::process::ExitStatusExt;

    // A shell passes on a signal as 128 plus its number.
    let signal = status.signal().or(status.code().map(|code| code - 128));
    let requests = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2];
    requests.into_iter().any(|request| signal == Some(request as i32))
}

#[cfg(windows)]
fn looks_interrupted(status: ExitStatus) -> bool {
    const STATUS_CONTROL_C_EXIT: u32 = 0xC000_013A;
    status.code() == Some(STATUS_CONTROL_C_EXIT.cast_signed())
}
