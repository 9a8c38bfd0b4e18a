//! Solving one model.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use serde_json::{Value as Json, json};
use tcsat_api::solve::Solved;
use tcsat_api::wording::counted;
use tcsat_api::{Design, Frozen, Options, Progress, Stop, Table};
use tcsat_formats::Source;
use tcsat_formats::suite::{Frame, SuiteFormat, SuiteWriter, Template, TestNotes};
use tcsat_host::{Content, Snapshot, Target, is_same_file, read_file, read_suite};
use tcsat_model::ParamId;

use crate::args::SolveArgs;
use crate::failure::Failure;
use crate::output::{Output, WriteError};
use crate::progress::ProgressLine;

/// Each smaller size that the search reached, with the seconds that it took.
type History = Arc<Mutex<Vec<(f64, usize)>>>;

pub struct Job<'a> {
    args: &'a SolveArgs,
    design: Design,
    options: Options,
    group_by: Vec<ParamId>,
    frozen: Option<Frozen>,
    format: SuiteFormat,
    output: Output,
    template: Option<Source>,
    started: Instant,
    /// With its path, and those that the files beside it must not replace.
    pub proof: Option<(Output, &'a Path, Vec<&'a Path>)>,
    pub shows_progress: bool,
    /// For stderr, whether the job succeeds or not. The summary comes last.
    pub notes: Vec<String>,
}

impl<'a> Job<'a> {
    /// Refuses now whatever can be known to fail. `expendable` is content of the destination that
    /// needs no copy.
    pub fn new(
        args: &'a SolveArgs,
        design: &Design,
        destination: Option<&'a Path>,
        expendable: Option<Snapshot>,
        stop: &Stop,
        started: Instant,
    ) -> Result<Self, Failure> {
        let options = args.settings().options(stop, started)?;
        let mut notes = Vec::new();
        let design = design.narrowed(&args.statements, &options, &mut notes)?;
        let (file, reading) = (design.file(), args.reading.for_suites(&args.changes)?);
        // It is taken before the suite is read, so that no change can come between the two.
        let as_read = args
            .freeze
            .as_deref()
            .filter(|old| destination.is_some_and(|new| is_same_file(new, old)))
            .and_then(|old| Snapshot::of_file(old).ok());
        let suite = args.freeze.as_deref().map(read_suite).transpose()?;
        let frozen = design.frozen(suite.as_ref(), &reading)?;
        let mut frozen =
            frozen.filter(|_| args.freeze.is_some() || !(args.exhaustive || args.break_rules));
        // A plan is written anew, and the old one is kept beside it.
        let is_plan = frozen.as_ref().is_some_and(|frozen| frozen.suite.replaced.is_some());
        let is_in_place = as_read.is_some() && !is_plan;
        frozen.iter_mut().for_each(|frozen| frozen.is_rewritten = is_in_place);
        if args.freeze.is_some() && file.tests.is_some() {
            notes.push(
                "note: the frozen suite takes the place of the model's own test set".to_owned(),
            );
        }
        let extra = frozen.as_ref().map_or(&[][..], |frozen| &frozen.suite.extra);
        let template = args
            .template
            .as_deref()
            .map(|path| read_file(path)?.source(reading.encoding))
            .transpose()?;
        // The columns that these options add are not known yet.
        if let Some(source) = template.as_ref().filter(|_| !args.ids && !args.break_rules) {
            Template::parse(source, &Frame { extra, ..Frame::default() }.header(&file.model))?;
        }

        let protected: Vec<&Path> =
            file.paths.iter().chain(&args.template).map(PathBuf::as_path).collect();
        let is_reproducible = extra.is_empty() && as_read.is_none();
        let content = if is_reproducible { Content::Reproducible } else { Content::Irreplaceable };
        let tell = |target: &mut Target| {
            if let Some(as_read) = as_read {
                target.must_still_hold(as_read);
            }
            if let Some(expendable) = if is_in_place { as_read } else { expendable } {
                target.may_discard(expendable);
            }
        };
        let output = Output::prepare_knowing(content, destination, &protected, tell)?;
        if as_read.is_some() && !output.is_file() {
            return Err(Failure::usage("the output is redirected into the frozen suite itself"));
        }
        let asked = args.format()?.or(template.as_ref().map(|_| SuiteFormat::Gherkin));
        let format = match output.suite_format(asked, destination)? {
            SuiteFormat::Xlsx if is_plan && asked.is_none() => SuiteFormat::Plan,
            format => format,
        };
        if template.is_some() && format != SuiteFormat::Gherkin {
            return Err(Failure::usage("`--template` is for `--format gherkin`"));
        }
        Ok(Self {
            args,
            group_by: design.parameters_named(&args.group_by)?,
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
        let is_plain = self.frozen.is_none()
            && !self.args.ids
            && self.group_by.is_empty()
            && self.format != SuiteFormat::Plan;
        let mut stats = match () {
            () if self.args.break_rules => self.break_rules()?,
            () if self.args.exhaustive && is_plain => self.list_every_test()?,
            () => self.build_suite()?,
        };
        let seconds = self.started.elapsed().as_secs_f64();
        stats["seconds"] = seconds.into();
        let ending = if self.options.stop.was_requested() { ", interrupted" } else { "" };
        if let Some(summary) = self.notes.last_mut() {
            *summary += &format!(" ({seconds:.2} s{ending})");
        }
        Ok(stats)
    }

    fn frame(&self) -> Frame<'static> {
        Frame { formulas: self.output.formulas(self.args.format.is_some()), ..Frame::default() }
    }

    fn write(&self, table: &Table) -> Result<(), Failure> {
        let template = self.template.as_ref().map(|source| table.template(source)).transpose()?;
        self.output.write(|out| {
            Ok(table.write(
                out,
                self.format,
                Frame { template: template.as_ref(), ..self.frame() },
            )?)
        })
    }

    fn break_rules(&mut self) -> Result<Json, Failure> {
        let breaches = self.design.break_rules(&self.options)?;
        self.write(&breaches.table(self.args.ids, self.format == SuiteFormat::Plan))?;
        self.notes.extend(breaches.notes());
        Ok(json!({ "tests": breaches.tests.len() }))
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
        let mut solved = self.design.solve(self.frozen.take(), &options)?;
        drop(progress);
        solved.has_ids = self.args.ids;
        solved.group_by(self.group_by.clone());

        self.notes.extend_from_slice(solved.changes());
        if is_in_place {
            let asked =
                (self.args.format.is_some() || self.template.is_some()).then_some(self.format);
            self.output.write(|out| {
                Ok(out.write_all(&solved.rewritten::<WriteError>(asked, self.frame())?)?)
            })?;
        } else {
            self.write(&solved.table(self.format))?;
        }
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
        // Nothing can be put beside a device.
        let refutations = proof.refutations.iter().filter(|_| output.is_file());
        for (refutation, [formula, steps]) in refutations {
            beside(formula)?.write(|out| Ok(refutation.write_formula(out)?))?;
            beside(steps)?.write(|out| Ok(refutation.write_proof(out)?))?;
        }
        output.write(|out| Ok(writeln!(out, "{:#}", proof.json)?))
    }

    fn list_every_test(&mut self) -> Result<Json, Failure> {
        let (tests, forcing) = self.design.all_tests(&self.options)?;
        let header = Frame::default().header(self.design.model());
        let template =
            self.template.as_ref().map(|source| Template::parse(source, &header)).transpose()?;
        let mut count = 0u64;
        self.output.write(|out| {
            let frame =
                Frame { forcing: Some(&forcing), template: template.as_ref(), ..self.frame() };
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
