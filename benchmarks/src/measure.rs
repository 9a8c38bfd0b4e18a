//! A program's time and memory.
//!
//! The system tells only the most that any child of a process held, and counts the parent's own
//! memory into that. So each run gets a small new parent, which calls [`measure`].

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::time::Instant;

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(crate) enum Measured {
    Ran { code: Option<i32>, seconds: f64, peak_bytes: Option<u64> },
    NotStarted(String),
}

/// Runs the command on this process's own streams, and writes what it took to a file.
pub fn measure(figures: &Path, program: &OsString, arguments: &[OsString]) -> io::Result<()> {
    let started = Instant::now();
    let measured = match tcsat_host::process::command_for(program).args(arguments).status() {
        Ok(status) => Measured::Ran {
            code: status.code(),
            seconds: started.elapsed().as_secs_f64(),
            peak_bytes: tcsat_host::process::peak_memory_of_children(),
        },
        Err(error) => Measured::NotStarted(format!("cannot start {}: {error}", program.display())),
    };
    Ok(serde_json::to_writer(std::fs::File::create_new(figures)?, &measured)?)
}
