//! The `tcsat` command: the only place that prints or exits.

mod args;
mod commands;
mod console;
mod failure;
mod output;
mod progress;
mod wording;

use std::process::ExitCode;

use clap::Parser;

use crate::args::{Arguments, Command};
use crate::failure::{Failure, Outcome};

/// Statements are walked recursively, and Windows gives the main thread only one megabyte.
const STACK_SIZE: usize = 16 << 20;

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let threads = arguments.threads.map_or(0, usize::from);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_SIZE).build();
    let result = match pool {
        Ok(pool) => pool.install(|| run(&arguments.command)),
        Err(error) => Err(Failure::usage(format!("cannot start threads: {error}"))),
    };
    result.unwrap_or_else(Failure::report).into()
}

fn run(command: &Command) -> Result<Outcome, Failure> {
    match command {
        Command::Solve(arguments) => commands::solve::run(arguments),
        Command::Verify(arguments) => commands::verify::run(arguments),
        Command::Check(arguments) => commands::check::run(arguments),
        Command::Explain(arguments) => commands::explain::run(arguments),
    }
}
