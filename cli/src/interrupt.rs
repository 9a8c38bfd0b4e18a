//! Ctrl-C, and the other signals that ask a process to end.

use std::time::{Duration, Instant};

use tcsat_generator::Stop;
use tcsat_process::exit_with_children;

/// A shell reports a process that a signal ended as this plus the signal's number.
const SIGNALLED: i32 = 128;
const CTRL_C: i32 = 2;
/// `timeout` sends its signal to the process and again to its group. Nobody types this quickly.
const ECHO: Duration = Duration::from_millis(100);

/// A signal asks the command to finish up. Only a second Ctrl-C, or Ctrl-\, does not wait for that.
pub fn stop_on_interrupt() -> Stop {
    let stop = Stop::default();
    let (handle, mut first) = (stop.clone(), None);
    // Where this fails, a signal ends the process as usual.
    let _ = listen(move |signal| {
        if signal == CTRL_C && first.is_some_and(|first: Instant| first.elapsed() > ECHO) {
            exit_with_children(SIGNALLED + signal);
        }
        first.get_or_insert_with(Instant::now);
        handle.request();
    });
    stop
}

#[cfg(unix)]
fn listen(mut on_signal: impl FnMut(i32) + Send + 'static) -> std::io::Result<()> {
    use signal_hook::consts::*;

    let ending = [
        SIGINT, SIGTERM, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGVTALRM, SIGXCPU, SIGXFSZ, SIGPROF,
        SIGABRT,
    ];
    let hangup = (!ignores_hangup()).then_some(SIGHUP);
    let mut signals = signal_hook::iterator::Signals::new(ending.into_iter().chain(hangup))?;
    let serve = move || {
        for signal in &mut signals {
            if signal == SIGQUIT || signal == SIGABRT {
                exit_with_children(SIGNALLED + signal);
            }
            on_signal(signal);
        }
    };
    std::thread::Builder::new().spawn(serve).map(drop)
}

/// As `nohup` arranges. Where there is no `/proc` to ask, it shows in that it redirects stderr.
#[cfg(unix)]
fn ignores_hangup() -> bool {
    use std::io::IsTerminal;

    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status
        .lines()
        .find_map(|line| u128::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    ignored.map_or_else(
        || !std::io::stderr().is_terminal(),
        |mask| mask >> (signal_hook::consts::SIGHUP - 1) & 1 == 1,
    )
}

#[cfg(windows)]
fn listen(mut on_signal: impl FnMut(i32) + Send + 'static) -> Result<(), ctrlc::Error> {
    ctrlc::set_handler(move || on_signal(CTRL_C))
}
