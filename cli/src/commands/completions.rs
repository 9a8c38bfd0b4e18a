//! `tcsat completions`.

use clap::CommandFactory;
use clap_complete::{Generator, Shell};

use crate::args::Arguments;
use crate::failure::{Failure, Outcome};
use crate::output::Output;

pub fn run(shell: Shell) -> Result<Outcome, Failure> {
    let all = Arguments::command();
    let visible = all.get_subcommands().filter(|command| !command.is_hide_set()).cloned();
    let mut command = clap::Command::new("tcsat")
        .bin_name("tcsat")
        .version(env!("CARGO_PKG_VERSION"))
        .args(all.get_arguments().cloned())
        .subcommands(visible);
    command.build();
    Output::STDOUT.write(|out| Ok(shell.try_generate(&command, out)?))?;
    Ok(Outcome::Success)
}
