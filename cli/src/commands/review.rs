//! `tcsat review`, and the files that both it and `run` write from their findings.

use std::path::{Path, PathBuf};

use tcsat_api::export::{Export, Formulas, SuiteFormat};
use tcsat_api::review::{Judged, junit};
use tcsat_api::wording::counted;
use tcsat_api::{Design, Options, ReadError, Test};
use tcsat_host::read_suite;

use crate::args::{FindingsOptions, ModelOptions, ReviewArgs};
use crate::console;
use crate::failure::{Failure, Outcome};
use crate::output::Output;

pub fn run(args: &ReviewArgs) -> Result<Outcome, Failure> {
    let named: Vec<&Path> = [&args.suite, args.results.as_ref().unwrap_or(&args.suite)]
        .into_iter()
        .chain(&args.more)
        .map(PathBuf::as_path)
        .collect();
    let (rounds, []) = named.as_chunks::<2>() else {
        return Err(ReadError::new("the last suite has no results")
            .help("name each suite, and then its results")
            .into());
    };
    let design = args.reading.read(&args.model, args.findings.strength)?;
    let inputs = design.file().paths.iter().map(PathBuf::as_path).chain(named.iter().copied());
    let reviewing = Reviewing::prepare(&design, &args.findings, &args.reading, inputs.collect())?;
    let reading = args.reading.for_suites(&args.changes)?;
    let mut files = Vec::new();
    for [suite, results] in rounds {
        files.push([read_suite(suite)?, read_suite(results)?]);
    }
    reviewing.conclude(console::noting(|notes| design.judge_rounds(&files, &reading, notes))?)
}

type Destination<'a> = Option<(&'a Path, Output)>;

pub struct Reviewing<'a> {
    design: &'a Design,
    args: &'a FindingsOptions,
    options: Options,
    top_up: Destination<'a>,
    follow_up: Destination<'a>,
    junit: Destination<'a>,
}

impl<'a> Reviewing<'a> {
    /// None of the files to be written may be one of the `protected`.
    pub fn prepare(
        design: &'a Design,
        args: &'a FindingsOptions,
        reading: &ModelOptions,
        mut protected: Vec<&'a Path>,
    ) -> Result<Self, Failure> {
        let mut destination = |path: &'a Option<PathBuf>| -> Result<Destination<'a>, Failure> {
            let Some(path) = path else { return Ok(None) };
            let output = Output::prepare(Some(path), &protected)?;
            protected.push(path);
            Ok(Some((path, output)))
        };
        let top_up = destination(&args.top_up)?;
        let follow_up = destination(&args.follow_up)?;
        let junit = destination(&args.junit)?;
        let options = reading.engine(args.strength)?;
        design.check_strength(&options)?;
        Ok(Self { design, args, options, top_up, follow_up, junit })
    }

    pub fn conclude(&self, tests: Vec<Judged>) -> Result<Outcome, Failure> {
        let model = self.design.model();
        if let Some((_, output)) = &self.junit {
            let name =
                self.design.file().paths[0].file_stem().unwrap_or_default().to_string_lossy();
            output.write_text(&junit(model, &name, &tests))?;
        }
        let mut findings = self.design.review(tests, self.args.listing.limit, &self.options)?;
        findings.offers_top_up = self.top_up.is_none();
        findings.offers_follow_up = self.follow_up.is_none();

        let mut written = Vec::new();
        let mut write = |(path, output): &(&Path, Output), tests: Vec<Test>, noun: &str| {
            written.push(format!("Wrote {} to {}", counted(tests.len(), noun), path.display()));
            let export = Export::new(SuiteFormat::for_path(path), Formulas::Refuse);
            output.write(|out| export.write_tests(model, &tests, out))
        };
        if let Some(destination) = &self.top_up {
            write(destination, findings.top_up(&self.options)?, "top-up test")?;
        }
        if let Some(destination) = &self.follow_up {
            write(destination, findings.follow_up(&self.options)?, "follow-up test")?;
        }
        let outcome = console::tell(&findings, self.args.listing.json)?;
        console::note(&written);
        Ok(outcome)
    }
}
