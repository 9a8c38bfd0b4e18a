//! What follows from the verdicts, for both `review` and `run`.

use std::path::Path;

use tcsat_formats::ModelFile;
use tcsat_formats::suite::formula::Formulas;
use tcsat_formats::suite::{Frame, SuiteFormat};
use tcsat_generator::{Error, Options, survey};
use tcsat_review::{Judged, credited, follow_up, junit, suspects, top_up};

use super::telling::Findings;
use crate::args::{FindingsOptions, ModelOptions};
use crate::console;
use crate::failure::{Failure, Outcome};
use crate::output::Output;
use crate::wording::{Wording, counted};

pub struct Reviewing<'a> {
    file: &'a ModelFile,
    args: &'a FindingsOptions,
    options: Options,
    /// The top-up, the follow-up and the JUnit file.
    outputs: Vec<Option<(&'a Path, Output)>>,
}

impl<'a> Reviewing<'a> {
    /// None of the files to be written may be one of the `protected`.
    pub fn prepare(
        file: &'a ModelFile,
        args: &'a FindingsOptions,
        reading: &ModelOptions,
        mut protected: Vec<&'a Path>,
    ) -> Result<Self, Failure> {
        let mut outputs = Vec::new();
        for path in [&args.top_up, &args.follow_up, &args.junit].map(Option::as_deref) {
            outputs.push(
                path.map(|path| {
                    Output::prepare(Some(path), &protected).map(|output| (path, output))
                })
                .transpose()?,
            );
            protected.extend(path);
        }
        let options = reading.engine(args.strength);
        tcsat_generator::check_strength(&file.model, &options)
            .map_err(|error| Failure::of_engine(error, file))?;
        Ok(Self { file, args, options, outputs })
    }

    pub fn conclude(&self, tests: &[Judged]) -> Result<Outcome, Failure> {
        let (model, limit) = (&self.file.model, self.args.listing.limit);
        let failure = |error: Error| Failure::of_engine(error, self.file);
        if let Some((_, output)) = &self.outputs[2] {
            let name = self.file.paths[0].file_stem().unwrap_or_default().to_string_lossy();
            output.write_text(&junit(model, &name, tests))?;
        }
        let ran = credited(model, tests);
        let coverage = survey::coverage(model, &ran, limit, &self.options).map_err(failure)?;
        let suspects = suspects(model, tests, coverage.strength);

        let mut written = Vec::new();
        let frame = Frame { formulas: Formulas::Refuse, ..Frame::default() };
        if let Some((path, output)) = &self.outputs[0] {
            let tests = if coverage.is_complete() {
                Vec::new()
            } else {
                top_up(model, &ran, &self.options).map_err(failure)?
            };
            output.write_suite(SuiteFormat::for_path(path), model, &tests, frame)?;
            written.push(format!(
                "Wrote {} to {}",
                counted(tests.len(), "top-up test"),
                path.display()
            ));
        }
        if let Some((path, output)) = &self.outputs[1] {
            let tests =
                follow_up(model, &suspects, limit, tests, &self.options).map_err(failure)?;
            output.write_suite(SuiteFormat::for_path(path), model, &tests, frame)?;
            written.push(format!(
                "Wrote {} to {}",
                counted(tests.len(), "follow-up test"),
                path.display()
            ));
        }

        let findings = Findings {
            wording: Wording(model),
            args: self.args,
            tests,
            coverage: &coverage,
            suspects: &suspects,
        };
        if self.args.listing.json {
            console::answer_json(&findings.json())?
        } else {
            console::answer(&findings.text())?
        }
        console::note(&written);
        Ok(Outcome::passed_if(findings.passes()))
    }
}
