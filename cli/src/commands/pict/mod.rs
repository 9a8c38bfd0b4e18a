//! `tcsat pict`: PICT's command line and exit status.

mod flags;

use std::ffi::OsString;
use std::path::Path;
use std::time::Instant;

use tcsat_api::Options;
use tcsat_api::pict::{Form, Pict, Stage};
use tcsat_host::read_file;

use self::flags::{Flags, USAGE};
use crate::console;
use crate::failure::Failure;
use crate::output::Output;

fn at<E: Into<Failure>>(stage: Stage) -> impl Fn(E) -> (Stage, Failure) {
    move |error| (stage, error.into())
}

/// Passes on the lines that `call` has for stderr, whether it succeeds or not.
fn noting<T>(call: impl FnOnce(&mut Vec<String>) -> T) -> T {
    let mut lines = Vec::new();
    let result = call(&mut lines);
    console::note(&lines);
    result
}

pub fn run(arguments: &[OsString]) -> u8 {
    match generate(arguments) {
        Ok(()) | Err((_, Failure::ClosedPipe)) => 0,
        Err((stage, failure)) => {
            failure.report(false);
            stage as u8
        }
    }
}

fn generate(arguments: &[OsString]) -> Result<(), (Stage, Failure)> {
    let started = Instant::now();
    let is_help = |word: &OsString| ["--help", "-h", "/?", "-?"].iter().any(|flag| word == flag);
    let Some((path, words)) = arguments.split_first().filter(|(path, _)| !is_help(path)) else {
        return Err((Stage::Flags, Failure::Verdict(USAGE.lines().map(str::to_owned).collect())));
    };
    let failed = |(stage, error): (Stage, tcsat_api::Error)| (stage, error.into());
    let flags = Flags::parse(words).map_err(at(Stage::Flags))?;
    let read = |path: &Path| read_file(path)?.source(flags.encoding);
    let source = read(Path::new(path)).map_err(at(Stage::Model))?;
    let model = noting(|notes| Pict::parse(source, &flags.syntax, notes)).map_err(failed)?;
    let seeds = flags.seed_file.as_deref().map(read);
    let seeds = seeds.transpose().map_err(at(Stage::Seeds))?;
    if let Some(seed) = flags.random_seed {
        console::note(&[format!("Used seed: {seed}")]);
    }
    let options = Options { seed: flags.random_seed.map_or(0, u64::from), ..Options::default() };
    let table = noting(|notes| model.solve(seeds.as_ref(), &options, notes)).map_err(failed)?;
    let form = if flags.statistics {
        Form::Statistics(started.elapsed())
    } else if flags.json {
        Form::Json
    } else {
        Form::Text
    };
    Output::STDOUT.write(|out| Ok(table.write(out, form)?)).map_err(at(Stage::Generation))
}
