//! The programs that are running now, so that none outlives this process.

use std::io;
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, PoisonError};

static RUNNING: Mutex<Vec<u32>> = Mutex::new(Vec::new());

fn running() -> MutexGuard<'static, Vec<u32>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Dropping it takes the program with this ID off the list.
pub struct Listed(pub u32);

impl Drop for Listed {
    fn drop(&mut self) {
        running().retain(|&id| id != self.0);
    }
}

/// The list stays locked meanwhile, so that no program starts unseen while the others are ended.
pub fn spawn(command: &mut Command) -> io::Result<Child> {
    let mut running = running();
    command.spawn().inspect(|child| running.push(child.id()))
}

/// Ends a program with the processes that it started. It fails only where they have ended already.
pub fn end_group(id: u32) {
    #[cfg(unix)]
    let _ = nix::sys::signal::killpg(
        nix::unistd::Pid::from_raw(id.cast_signed()),
        nix::sys::signal::Signal::SIGKILL,
    );
    #[cfg(windows)]
    let _ = Command::new("taskkill").args(["/F", "/T", "/PID", &id.to_string()]).output();
}

/// Ends every program that [`run`](super::run) has started, and then this process.
pub fn exit_with_children(status: i32) -> ! {
    let running = running();
    for &id in running.iter() {
        end_group(id);
    }
    std::process::exit(status)
}
