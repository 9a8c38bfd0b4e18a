//! Solving one model.

use std::io::{IsTerminal, stdout};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use serde_json::{Value as Json, json};
use tcsat_api::solve::Solved;
use tcsat_api::wording::counted;
use tcsat_api::{Design, Frozen, Options, Progress, Stop, SuiteInput};
use tcsat_formats::Source;
use tcsat_formats::suite::formula::Formulas;
use tcsat_formats::suite::{Frame, SuiteFormat, SuiteWriter, Template, TestNotes};

use crate::args::SolveArgs;
use crate::failure::Failure;
use crate::output::{Output, WriteError, is_same_file};
use crate::progress::ProgressLine;

/// Each smaller size that the search reached, with the seconds that it took.
type History = Arc<Mutex<Vec<(f64, usize)>>>;

pub struct Job<'a> {
    args: &'a SolveArgs,
    design: &'a Design,
    options: Options,
    frozen: Option<Frozen>,
    format: SuiteFormat,
    pub output: Output,
    template: Option<Template>,
    started: Instant,
    /// With its path, and those that the files beside it must not replace.
    pub proof: Option<(Output, &'a Path, Vec<&'a Path>)>,
    pub shows_progress: bool,
    /// For stderr, whether the job succeeds or not. The summary comes last.
    pub notes: Vec<String>,
}

impl<'a> Job<'a> {
    /// Refuses now whatever can be known to fail.
    pub fn new(
        args: &'a SolveArgs,
        design: &'a Design,
        destination: Option<&'a Path>,
        stop: &Stop,
        started: Instant,
    ) -> Result<Self, Failure> {
        let options = args.settings().options(stop, started)?;
        let (file, reading) = (design.file(), args.reading.for_suites(&args.changes)?);
        let mut frozen = design
            .frozen(args.freeze.as_deref().map(SuiteInput::File), &reading)?
            .filter(|_| !args.exhaustive);
        let is_in_place = args
            .freeze
            .as_deref()
            .zip(destination)
            .is_some_and(|(old, new)| is_same_file(new, old));
        frozen.iter_mut().for_each(|frozen| frozen.is_rewritten = is_in_place);
        let mut notes = Vec::new();
        if args.freeze.is_some() && file.tests.is_some() {
            notes.push(
                "note: the frozen suite takes the place of the model's own test set".to_owned(),
            );
        }
        let extra = frozen.as_ref().map_or(&[][..], |frozen| &frozen.suite.extra);
        let header = Frame { extra, ..Frame::default() }.header(&file.model);
        let template = args
            .template
            .as_deref()
            .map(|path| Template::parse(&Source::read(path, reading.encoding)?, &header))
            .transpose()?;

        let protected: Vec<&Path> =
            file.paths.iter().chain(&args.template).map(PathBuf::as_path).collect();
        let mut output = Output::prepare(destination, &protected)?;
        output.is_expendable = is_in_place;
        output.content = output.content.filter(|_| extra.is_empty() && !is_in_place);
        let format = match (args.format()?, destination) {
            (Some(format), _) => format,
            _ if template.is_some() => SuiteFormat::Gherkin,
            (None, Some(path)) if output.is_file() => SuiteFormat::for_path(path),
            _ if stdout().is_terminal() => SuiteFormat::Table,
            _ => SuiteFormat::CSV,
        };
        if template.is_some() && format != SuiteFormat::Gherkin {
            return Err(Failure::usage("`--template` is for `--format gherkin`"));
        }
        if format == SuiteFormat::Xlsx {
            output.refuse_terminal()?;
        }
        Ok(Self {
            args,
            design,
            options,
            frozen,
            format,
            output,
            template,
            started,
            proof: None,
            shows_progress: false,
            notes,
        })
    }

    /// Returns the figures of the run.
    pub fn run(&mut self) -> Result<Json, Failure> {
        let mut stats =
            if self.args.exhaustive { self.list_every_test()? } else { self.build_suite()? };
        let seconds = self.started.elapsed().as_secs_f64();
        stats["seconds"] = seconds.into();
        let ending = if self.options.stop.was_requested() { ", interrupted" } else { "" };
        if let Some(summary) = self.notes.last_mut() {
            *summary += &format!(" ({seconds:.2} s{ending})");
        }
        Ok(stats)
    }

    fn framed<'f>(&'f self, frame: Frame<'f>) -> Frame<'f> {
        // Such a file may well be opened in a spreadsheet.
        let is_by_extension = self.args.format.is_none() && self.output.is_file();
        let formulas = if is_by_extension { Formulas::Refuse } else { Formulas::Keep };
        Frame { template: self.template.as_ref(), formulas, ..frame }
    }

    fn record_history(&self, options: &mut Options) -> History {
        let (history, started, shown) = (History::default(), self.started, options.observer.take());
        let shared = Arc::clone(&history);
        options.observer = Some(Arc::new(move |progress| {
            if let Progress::Shrinking { tests, .. } = progress {
                let mut history = shared.lock().unwrap_or_else(PoisonError::into_inner);
                if history.last().is_none_or(|&(_, size)| tests < size) {
                    history.push((started.elapsed().as_secs_f64(), tests));
                }
            }
            shown.iter().for_each(|observer| observer(progress));
        }));
        history
    }

    fn build_suite(&mut self) -> Result<Json, Failure> {
        let mut options = self.options.clone();
        let progress = self.shows_progress.then(|| ProgressLine::attach(&mut options));
        let history = self.args.stats.is_some().then(|| self.record_history(&mut options));
        let is_in_place = self.frozen.as_ref().is_some_and(|frozen| frozen.is_rewritten);
        let solved = self.design.solve(self.frozen.take(), &options)?;
        drop(progress);

        self.notes.extend_from_slice(solved.changes());
        let frame = self.framed(solved.frame());
        self.output.write(|out| {
            if !is_in_place {
                return Ok(solved.write(out, self.format, frame)?);
            }
            let is_asked = self.args.format.is_some() || self.template.is_some();
            Ok(out.write_all(
                &solved.rewritten::<WriteError>(is_asked.then_some(self.format), frame)?,
            )?)
        })?;
        self.write_proof(&solved)?;
        self.notes.extend(solved.notes());
        let mut stats = json!(solved.stats());
        if let Some(history) = history {
            stats["history"] = json!(*history.lock().unwrap_or_else(PoisonError::into_inner));
        }
        Ok(stats)
    }

    fn write_proof(&self, solved: &Solved) -> Result<(), Failure> {
        let Some((output, path, protected)) = &self.proof else { return Ok(()) };
        let proof = solved.proof(&path.file_stem().unwrap_or_default().to_string_lossy());
        let beside = |name: &String| Output::prepare(Some(&path.with_file_name(name)), protected);
        for (refutation, [formula, steps]) in &proof.refutations {
            beside(formula)?.write(|out| Ok(refutation.write_formula(out)?))?;
            beside(steps)?.write(|out| Ok(refutation.write_proof(out)?))?;
        }
        output.write(|out| Ok(writeln!(out, "{:#}", proof.json)?))
    }

    fn list_every_test(&mut self) -> Result<Json, Failure> {
        let (tests, forcing) = self.design.all_tests(&self.options)?;
        let mut count = 0u64;
        self.output.write(|out| {
            let frame = self.framed(Frame { forcing: Some(&forcing), ..Frame::default() });
            let mut writer = SuiteWriter::start(out, self.format, self.design.model(), frame)?;
            for test in tests {
                writer.write(
                    &test.map_err(|error| WriteError::Content(error.into()))?,
                    &TestNotes::default(),
                )?;
                count += 1;
            }
            Ok(writer.finish()?)
        })?;
        self.notes.push(format!("{} in all", counted(count, "valid test")));
        Ok(json!({ "tests": count, "tuples": count, "lower_bound": count }))
    }
}
