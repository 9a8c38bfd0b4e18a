//! `tcsat report`.

use std::path::{Path, PathBuf};

use tcsat_api::report::Request;
use tcsat_host::read_suite;

use super::run::suite_beside;
use crate::args::ReportArgs;
use crate::console;
use crate::failure::{Failure, Outcome};
use crate::output::Output;
use crate::progress::ProgressLine;

pub fn run(args: &ReportArgs) -> Result<Outcome, Failure> {
    let design = args.reading.read(&args.model, args.strength)?;
    let paths = &design.file().paths;
    let inputs = paths.iter().chain(&args.suite).chain(&args.results).chain(&args.freeze);
    let output =
        Output::prepare(Some(&args.output), &inputs.map(PathBuf::as_path).collect::<Vec<&Path>>())?;
    let reading = args.reading.for_suites(&args.changes)?;
    let saved = args.results.as_deref().map(suite_beside).filter(|path| path.is_file());
    let read = |path: Option<&Path>| path.map(read_suite).transpose();
    let frozen = design.frozen(read(args.freeze.as_deref())?.as_ref(), &reading)?;
    let suite = read(args.suite.as_deref().or(saved.as_deref()))?;
    let results = read(args.results.as_deref())?;
    let request = Request {
        title: &paths[0].file_name().unwrap_or_default().to_string_lossy(),
        suite: suite.as_ref(),
        results: results.as_ref(),
        frozen,
        reading: &reading,
    };
    let options = args.reading.engine(args.strength)?;
    let page = console::noting(|notes| {
        ProgressLine::during(options, |options| design.report(request, options, notes))
    })?;
    output.write_text(&page)?;
    console::note(&[format!("Wrote {}", args.output.display())]);
    Ok(Outcome::Success)
}
