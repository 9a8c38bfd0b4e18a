//! The `tcsat` command: the only place that prints or exits.

mod args;
mod commands;
mod console;
mod failure;
mod output;
mod progress;
mod wording;

use std::path::Path;
use std::process::ExitCode;

use clap::Parser;

use crate::args::{Arguments, Command};
use crate::failure::Failure;

/// Statements are walked recursively, and Windows gives the main thread only one megabyte.
const STACK_SIZE: usize = 16 << 20;

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let mut words = std::env::args_os();
    let is_linked_as_pict = words.next().is_some_and(|name| {
        Path::new(&name).file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("pict"))
    });
    let arguments = if is_linked_as_pict {
        Arguments { command: Command::Pict { arguments: words.collect() }, threads: None }
    } else {
        Arguments::parse()
    };
    let threads = arguments.threads.map_or(0, usize::from);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_SIZE).build();
    match pool {
        Ok(pool) => pool.install(|| run(&arguments.command)),
        Err(error) => Failure::usage(format!("cannot start threads: {error}")).report().into(),
    }
}

fn run(command: &Command) -> ExitCode {
    let result = match command {
        Command::Solve(arguments) => commands::solve::run(arguments),
        Command::Verify(arguments) => commands::verify::run(arguments),
        Command::Check(arguments) => commands::check::run(arguments),
        Command::Explain(arguments) => commands::explain::run(arguments),
        Command::Convert(arguments) => commands::convert::run(arguments),
        Command::Pict { arguments } => return commands::pict::run(arguments),
    };
    result.unwrap_or_else(Failure::report).into()
}
