//! Solving one model.

use std::io::{self, IsTerminal, Write, stdout};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use serde_json::{Value as Json, json};
use tcsat_formats::suite::formula::Formulas;
use tcsat_formats::suite::{Frame, SuiteFormat, SuiteWriter, Template, TestNotes};
use tcsat_formats::{ModelFile, Source};
use tcsat_generator::{Effort, Error, Options, Progress, Solution, Stop};

use super::{proof, summary};
use crate::args::{SolveArgs, algorithm_named};
use crate::commands::frozen::{Fate, Frozen};
use crate::failure::Failure;
use crate::output::{Output, WriteError};
use crate::progress::ProgressLine;
use crate::wording::{Wording, counted};

/// Each smaller size that the search reached, with the seconds that it took.
type History = Arc<Mutex<Vec<(f64, usize)>>>;

pub struct Job<'a> {
    args: &'a SolveArgs,
    file: &'a ModelFile,
    options: Options,
    frozen: Option<Frozen>,
    destination: Option<&'a Path>,
    pub output: Output,
    template: Option<Template>,
    started: Instant,
    /// With its path, and those that the files beside it must not replace.
    pub proof: Option<(Output, &'a Path, Vec<&'a Path>)>,
    pub shows_progress: bool,
    /// For stderr, whether the job succeeds or not. The summary comes last.
    pub notes: Vec<String>,
}

pub fn engine_options(args: &SolveArgs) -> Result<Options, Failure> {
    Ok(Options {
        effort: match (args.effort, args.time_limit) {
            (Some(effort), _) => effort.into(),
            (None, Some(_)) => Effort::UntilStopped,
            (None, None) => Effort::Normal,
        },
        seed: args.seed,
        algorithm: algorithm_named(args.algorithm.as_deref(), args.constraints)?,
        budget: args.budget(),
        ..args.reading.engine(args.strength)
    })
}

impl<'a> Job<'a> {
    /// Refuses now whatever can be known to fail.
    pub fn new(
        args: &'a SolveArgs,
        file: &'a ModelFile,
        destination: Option<&'a Path>,
        stop: &Stop,
        started: Instant,
    ) -> Result<Self, Failure> {
        let stop = args
            .time_limit
            .into_iter()
            .fold(stop.clone(), |stop, limit| stop.with_deadline(started + limit));
        let options = Options { stop, ..engine_options(args)? };
        let frozen =
            Frozen::find(args.freeze.as_deref(), file, &args.reading.for_suites(&args.changes))?
                .filter(|_| !args.exhaustive);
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
            .map(|path| Template::parse(&Source::read(path, args.reading.encoding)?, &header))
            .transpose()?;
        let protected: Vec<&Path> =
            file.paths.iter().chain(&args.template).map(PathBuf::as_path).collect();
        let mut output = Output::prepare(destination, &protected)?;
        output.is_expendable = frozen.as_ref().is_some_and(|frozen| frozen.is_at(destination));
        output.content = output.content.filter(|_| extra.is_empty() && !output.is_expendable);

        let job = Self {
            args,
            file,
            options,
            frozen,
            destination,
            output,
            template,
            started,
            proof: None,
            shows_progress: false,
            notes,
        };
        if job.template.is_some() && job.format() != SuiteFormat::Gherkin {
            return Err(Failure::usage("`--template` is for `--format gherkin`"));
        }
        if job.format() == SuiteFormat::Xlsx {
            job.output.refuse_terminal()?;
        }
        Ok(job)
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

    fn format(&self) -> SuiteFormat {
        match (self.args.format, self.destination) {
            (Some(format), ..) => format.into(),
            _ if self.template.is_some() => SuiteFormat::Gherkin,
            (None, Some(path)) if self.output.is_file() => SuiteFormat::for_path(path),
            _ if stdout().is_terminal() => SuiteFormat::Table,
            _ => SuiteFormat::CSV,
        }
    }

    fn frame(&self) -> Frame<'_> {
        // Such a file may well be opened in a spreadsheet.
        let is_by_extension = self.args.format.is_none() && self.output.is_file();
        Frame {
            extra: self.frozen.as_ref().map_or(&[], |frozen| &frozen.suite.extra),
            template: self.template.as_ref(),
            formulas: if is_by_extension { Formulas::Refuse } else { Formulas::Keep },
            ..Frame::default()
        }
    }

    fn write_tests(
        &self,
        out: &mut dyn Write,
        format: SuiteFormat,
        frame: Frame,
        solution: &Solution,
        fate: &Fate,
    ) -> io::Result<()> {
        let frame = Frame { forcing: Some(&solution.forcing), ..frame };
        let mut writer = SuiteWriter::start(out, format, &self.file.model, frame)?;
        for (position, test) in solution.tests.iter().enumerate() {
            let notes = self.frozen.as_ref().map(|frozen| frozen.notes_of(position, fate));
            writer.write(test, &notes.unwrap_or_default())?;
        }
        writer.finish()
    }

    /// The frozen file keeps its format, title rows, encoding and line ends.
    fn write_in_place(
        &self,
        frozen: &Frozen,
        solution: &Solution,
        fate: &Fate,
    ) -> Result<(), Failure> {
        frozen.refuse_changes(fate)?;
        let is_asked = self.args.format.is_some() || self.template.is_some();
        let (format, style) =
            (frozen.own_format(is_asked.then(|| self.format()))?, frozen.suite.style);
        let frame = Frame { title: &frozen.suite.title, has_crlf: style.has_crlf, ..self.frame() };
        self.output.write(|out| {
            let mut bytes = Vec::new();
            self.write_tests(&mut bytes, format, frame, solution, fate)?;
            let mut text = String::from_utf8_lossy(&bytes);
            if style.has_crlf && !matches!(format, SuiteFormat::Delimited(_)) {
                text = text.replace('\n', "\r\n").into();
            }
            let lack = || {
                frozen.left_alone(&format!(
                    "{} lacks a character of the new suite",
                    style.encoding_name()
                ))
            };
            Ok(out.write_all(&style.encode(&text).ok_or_else(|| WriteError::Content(lack()))?)?)
        })
    }

    fn failure(&self, error: Error) -> Failure {
        let stop = &self.options.stop;
        if !matches!(error, Error::Stopped(_)) || stop.check().is_ok() {
            return Failure::of_engine(error, self.file);
        }
        let cause = if stop.was_requested() { "Interrupted" } else { "The time limit passed" };
        let awaited = if self.args.exhaustive {
            "every test was listed"
        } else {
            "there was a complete suite"
        };
        Failure::Verdict(vec![format!("{cause} before {awaited}.")])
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
        let model = &self.file.model;
        let mut options = self.options.clone();
        let progress = self.shows_progress.then(|| ProgressLine::attach(&mut options));
        let history = self.args.stats.is_some().then(|| self.record_history(&mut options));
        let written = self.frozen.as_ref().map_or(&[][..], |frozen| &frozen.suite.tests);
        let solution = tcsat_generator::solve(model, written, &options)
            .map_err(|error| self.failure(error))?;
        drop(progress);

        let in_place = self.frozen.as_ref().filter(|frozen| frozen.is_at(self.destination));
        let mut fate = self
            .frozen
            .as_ref()
            .map(|frozen| frozen.fate(model, &solution, in_place.is_some()))
            .unwrap_or_default();
        self.notes.append(&mut fate.notes);
        match in_place {
            Some(frozen) => self.write_in_place(frozen, &solution, &fate)?,
            None => self.output.write(|out| {
                Ok(self.write_tests(out, self.format(), self.frame(), &solution, &fate)?)
            })?,
        }
        self.notes.extend(summary::dead_value_warnings(Wording(model), &solution));
        self.notes.extend(summary::expansion_notes(Wording(model), &solution));
        if let Some((output, path, protected)) = &self.proof {
            proof::write(output, path, protected, Wording(model), &solution)?;
        }
        let reason =
            proof::reason(Wording(model), &solution).filter(|_| solution.coverage.is_complete());
        self.notes.extend(reason.iter().map(|reason| format!("size: {reason}")));
        self.notes.push(summary::size_and_coverage(
            &solution,
            self.frozen.as_ref().map(|_| fate.kept.len()),
        ));
        let mut stats = summary::stats(&solution, fate.kept.len(), self.args.seed);
        stats["reason"] = json!(reason);
        if let Some(history) = history {
            stats["history"] = json!(*history.lock().unwrap_or_else(PoisonError::into_inner));
        }
        Ok(stats)
    }

    fn list_every_test(&mut self) -> Result<Json, Failure> {
        let model = &self.file.model;
        let tests = tcsat_generator::all_tests(model, &self.options)
            .map_err(|error| self.failure(error))?;
        let forcing = tcsat_generator::forcing_of(model, &self.options)
            .map_err(|error| self.failure(error))?;
        let mut count = 0u64;
        self.output.write(|out| {
            let frame = Frame { forcing: Some(&forcing), ..self.frame() };
            let mut writer = SuiteWriter::start(out, self.format(), model, frame)?;
            for test in tests {
                let test = test.map_err(|error| WriteError::Content(self.failure(error)))?;
                writer.write(&test, &TestNotes::default())?;
                count += 1;
            }
            Ok(writer.finish()?)
        })?;
        self.notes.push(format!("{} in all", counted(count, "valid test")));
        Ok(json!({ "tests": count, "tuples": count, "lower_bound": count }))
    }
}
