//! Ctrl-C, and the other signals that ask a process to end.

use std::io;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signal(i32);

impl Signal {
    pub const CTRL_C: Self = Self(2);
    const QUIT: Self = Self(3);
    const ABORT: Self = Self(6);

    /// Whether it asks for an end without finishing up, as Ctrl-\ does.
    pub fn is_urgent(self) -> bool {
        self == Self::QUIT || self == Self::ABORT
    }

    /// The status that a shell reports for a process that this signal ended.
    pub fn exit_status(self) -> i32 {
        128 + self.0
    }
}

/// From now on, such signals go to `on_signal` on a thread of its own, and do not end the process.
#[cfg(unix)]
pub fn listen(mut on_signal: impl FnMut(Signal) + Send + 'static) -> io::Result<()> {
    use signal_hook::consts::*;

    let ending = [
        SIGINT, SIGTERM, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGVTALRM, SIGXCPU, SIGXFSZ, SIGPROF,
        SIGABRT,
    ];
    let hangup = (!hangup::is_ignored()).then_some(SIGHUP);
    let mut signals = signal_hook::iterator::Signals::new(ending.into_iter().chain(hangup))?;
    let serve = move || signals.forever().map(Signal).for_each(&mut on_signal);
    std::thread::Builder::new().spawn(serve).map(drop)
}

/// From now on, Ctrl-C goes to `on_signal` on a thread of its own, and does not end the process.
#[cfg(windows)]
pub fn listen(mut on_signal: impl FnMut(Signal) + Send + 'static) -> io::Result<()> {
    ctrlc::set_handler(move || on_signal(Signal::CTRL_C)).map_err(io::Error::other)
}

/// `nohup` starts a program with SIGHUP ignored, and listening for it would undo that.
#[cfg(unix)]
mod hangup {
    use std::process::{Command, Stdio};

    pub fn is_ignored() -> bool {
        is_listed_as_ignored().unwrap_or_else(|| survives_hangup(Command::new("/bin/sh")))
    }

    /// Only Linux has this list.
    fn is_listed_as_ignored() -> Option<bool> {
        let status = std::fs::read_to_string("/proc/self/status").ok()?;
        let digits = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
        let mask = u128::from_str_radix(digits.trim(), 16).ok()?;
        Some(mask & (1 << (signal_hook::consts::SIGHUP - 1)) != 0)
    }

    /// A child inherits what is ignored, so a shell that sends itself the signal shows it.
    fn survives_hangup(mut shell: Command) -> bool {
        shell.args(["-c", "kill -s HUP $$"]);
        shell.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        shell.status().is_ok_and(|status| status.success())
    }

    #[test]
    fn a_shell_shows_nohup_and_is_not_misled_by_redirection() {
        let mut under_nohup = Command::new("nohup");
        under_nohup.arg("/bin/sh");
        assert!(survives_hangup(under_nohup));
        let is_ignored_here = is_listed_as_ignored().unwrap_or(false);
        assert_eq!(survives_hangup(Command::new("/bin/sh")), is_ignored_here);
    }
}
