//! Runs another program under a time limit. No shell is involved.
//!
//! Its input and output are files, not pipes, so neither a program that reads nothing nor a child
//! that it leaves behind can make the caller wait.

mod interruption;
mod program;
mod running;
mod words;

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use tcsat_review::OUTPUT_LIMIT;
pub use tcsat_review::{Ending, Finished};

pub(crate) use self::interruption::stops_within;
pub use self::program::{command_for, why_missing};
pub use self::running::exit_with_children;
pub use self::words::split_command;

const LONGEST_PAUSE: Duration = Duration::from_millis(20);

/// A program that is ended early takes the processes that it started with it, on Unix.
pub fn run(
    mut command: Command,
    input: &[u8],
    limit: Duration,
    must_stop: impl Fn() -> bool,
) -> io::Result<Finished> {
    let mut stdin = tempfile::tempfile()?;
    let stdout = tempfile::tempfile()?;
    let stderr = tempfile::tempfile()?;
    stdin.write_all(input)?;
    stdin.rewind()?;
    command.stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);

    let started = Instant::now();
    let mut child = running::spawn(&mut command)?;
    let _listed = running::Listed(child.id());
    let is_flooded = |file: &File| file.metadata().is_ok_and(|about| about.len() > OUTPUT_LIMIT);
    let ending = loop {
        let ending = match child.try_wait()? {
            Some(status) if interruption::was_interrupted(status, &must_stop) => {
                running::end_group(child.id());
                break Ending::Stopped;
            }
            Some(status) => break status.code().map_or(Ending::Killed, Ending::Exited),
            None if must_stop() => Ending::Stopped,
            None if started.elapsed() >= limit => Ending::TimedOut,
            None if is_flooded(&stdout) || is_flooded(&stderr) => Ending::TooMuchOutput,
            None => {
                std::thread::sleep((started.elapsed() / 10).min(LONGEST_PAUSE));
                continue;
            }
        };
        kill(&mut child)?;
        break ending;
    };
    Ok(Finished {
        ending,
        time: started.elapsed(),
        stdout: text_of(stdout)?,
        stderr: text_of(stderr)?,
    })
}

fn kill(child: &mut Child) -> io::Result<()> {
    running::end_group(child.id());
    child.kill()?;
    child.wait().map(drop)
}

fn text_of(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(OUTPUT_LIMIT).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The most memory, in bytes, that any finished child of this process held. Only Unix tells.
pub fn peak_memory_of_children() -> Option<u64> {
    #[cfg(unix)]
    {
        use nix::sys::resource::{UsageWho, getrusage};
        let unit = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
        Some(u64::try_from(getrusage(UsageWho::RUSAGE_CHILDREN).ok()?.max_rss()).ok()? * unit)
    }
    #[cfg(not(unix))]
    None
}
