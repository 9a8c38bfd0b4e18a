//! `tcsat pict`: PICT's command line and exit status.

mod flags;

use std::ffi::OsString;
use std::path::Path;
use std::time::Instant;

use tcsat_api::pict::{Failed, Form, Generate, Pict, Stage};
use tcsat_api::{Input, Settings};
use tcsat_host::read_file;

use self::flags::{Flags, USAGE};
use crate::console;
use crate::failure::Failure;
use crate::output::Output;
use crate::progress::plain_context;

fn during<E: Into<Failure>>(stage: Stage) -> impl Fn(E) -> (Stage, Failure) {
    move |error| (stage, error.into())
}

pub fn run(arguments: &[OsString]) -> u8 {
    match generate(arguments) {
        Ok(()) | Err((_, Failure::ClosedPipe)) => 0,
        Err((stage, failure)) => {
            console::report(failure, false);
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
    let failed = |Failed { stage, error }| (stage, error.into());
    let flags = Flags::parse(words).map_err(during(Stage::Flags))?;
    let read = |path: &Path| read_file(path)?.source(flags.encoding);
    let source = read(Path::new(path)).map_err(during(Stage::Model))?;
    let model = Pict::parse(source, &flags.syntax).map_err(failed)?;
    console::show(&model.warnings());
    let seeds = flags.seed_file.as_deref().map(read);
    let seeds = seeds.transpose().map_err(during(Stage::Seeds))?;
    if let Some(seed) = flags.random_seed {
        console::note(&[format!("Used seed: {seed}")]);
    }
    let request = Generate {
        settings: Settings { seed: flags.random_seed.map_or(0, u64::from), ..Settings::default() },
        seeds: seeds.map(|source| Input::of_text(source.name(), source.text())),
    };
    let reply = plain_context().ask(&model, &request);
    let rows = console::opened(reply).map_err(during(Stage::Generation))?.map_err(failed)?;
    let form = if flags.statistics {
        Form::Statistics(started.elapsed())
    } else if flags.json {
        Form::Json
    } else {
        Form::Text
    };
    Output::STDOUT.write(|out| Ok(rows.write(out, form)?)).map_err(during(Stage::Generation))
}
