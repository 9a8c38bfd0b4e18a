//! Small test suites in which every possible combination of n values appears.
//!
//! ```
//! use tcsat::formats::{Source, parse_model};
//! use tcsat::generator::{Options, solve};
//!
//! let text = "
//!     OS: Windows, macOS
//!     Browser: Chrome, Safari
//!     [rules]
//!     Browser[Safari] -> OS[macOS]";
//! let model = parse_model(&Source::new("web.tcsat", text))?;
//! let solution = solve(&model, &[], &Options::default())?;
//! for test in &solution.tests {
//!     let values: Vec<_> = model.param_ids().filter_map(|id| test.text(&model, id)).collect();
//!     println!("{}", values.join(", "));
//! }
//! assert_eq!(solution.tests.len(), 3);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The library is the four crates below, which return errors and never print. The rest of this
//! crate is the `tcsat` command.

mod args;
mod commands;
mod console;
mod failure;
mod interrupt;
mod keeping;
mod output;
mod progress;
mod wording;

use std::path::Path;
use std::process::ExitCode;

use clap::Parser;
pub use tcsat_formats as formats;
pub use tcsat_generator as generator;
pub use tcsat_model as model;
pub use tcsat_review as review;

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
    match thread_pool(arguments.threads.map_or(0, usize::from)) {
        Ok(pool) => pool.install(|| run(&arguments.command)),
        Err(failure) => failure.report().into(),
    }
}

/// With 0 threads, one for each core.
fn thread_pool(threads: usize) -> Result<rayon::ThreadPool, Failure> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_SIZE).build();
    pool.map_err(|error| Failure::usage(format!("cannot start threads: {error}")))
}

fn run(command: &Command) -> ExitCode {
    let result = match command {
        Command::Solve(arguments) => commands::solve::run(arguments),
        Command::Verify(arguments) => commands::verify::run(arguments),
        Command::Check(arguments) => commands::check::run(arguments),
        Command::Explain(arguments) => commands::explain::run(arguments),
        Command::Convert(arguments) => commands::convert::run(arguments),
        Command::Run(arguments) => commands::run::run(arguments),
        Command::Review(arguments) => commands::review::run(arguments),
        Command::Report(arguments) => commands::report::run(arguments),
        Command::Bench(arguments) => commands::bench::run(arguments),
        Command::Completions { shell } => commands::completions::run(*shell),
        Command::Measure { figures, command } => commands::bench::measure(figures, command),
        Command::Pict { arguments } => return commands::pict::run(arguments),
    };
    result.unwrap_or_else(Failure::report).into()
}
