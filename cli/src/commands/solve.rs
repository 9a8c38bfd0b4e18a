//! `tcsat solve`.

use std::io::{IsTerminal, stdout};
use std::path::{Path, PathBuf};
use std::time::Instant;

use serde_json::{Value as Json, json};
use tcsat_formats::suite::{Frame, Scenario, SuiteFormat, SuiteWriter, TestNotes};
use tcsat_formats::{ModelFile, Source};
use tcsat_generator::{Effort, Error, Options, Solution, Stop};

use super::frozen::Frozen;
use crate::args::SolveArgs;
use crate::console;
use crate::failure::{Failure, Outcome};
use crate::output::{Output, WriteError};
use crate::progress::ProgressLine;
use crate::wording::{Wording, counted, tuple_noun};

/// What shells report for a process that Ctrl-C ended.
const INTERRUPTED: i32 = 130;
const SHOWN_IN_WARNINGS: usize = 5;

pub fn run(args: &SolveArgs) -> Result<Outcome, Failure> {
    let started = Instant::now();
    let options = Options {
        effort: match (args.effort, args.time_limit) {
            (Some(effort), _) => effort.into(),
            (None, Some(_)) => Effort::UntilStopped,
            (None, None) => Effort::Normal,
        },
        seed: args.seed,
        stop: args
            .time_limit
            .into_iter()
            .fold(stop_on_interrupt(), |stop, limit| stop.with_deadline(started + limit)),
        ..args.reading.engine(args.strength)
    };
    let file = args.reading.read(&args.model, args.strength)?;
    let frozen = match (&args.freeze, &file.tests) {
        (Some(path), _) => Some(Frozen::read(path, &file.model)?),
        (None, Some(tests)) if !args.exhaustive => {
            Some(Frozen { path: args.model.clone(), suite: tests.clone() })
        }
        (None, _) => None,
    };
    if args.freeze.is_some() && file.tests.is_some() {
        console::note(&[
            "note: the frozen suite takes the place of the model's own test set".to_owned()
        ]);
    }
    let extra: Vec<&str> = frozen
        .iter()
        .flat_map(|frozen| &frozen.suite.extra)
        .map(|column| column.name.as_str())
        .collect();
    let scenario = args
        .template
        .as_deref()
        .map(|path| Scenario::from_template(&Source::read(path)?, &file.model, &extra))
        .transpose()?;

    let mut protected: Vec<&Path> =
        file.paths.iter().chain(&args.template).map(PathBuf::as_path).collect();
    let output = Output::prepare(args.output.as_deref(), &protected)?;
    protected.extend(args.freeze.iter().chain(&args.output).map(PathBuf::as_path));
    let stats_output =
        args.stats.as_deref().map(|path| Output::prepare(Some(path), &protected)).transpose()?;

    let job = Job { args, file: &file, options, output, scenario, started };
    if job.scenario.is_some() && job.format() != SuiteFormat::Gherkin {
        return Err(Failure::usage("`--template` is for `--format gherkin`"));
    }
    if job.format() == SuiteFormat::Xlsx {
        job.output.refuse_terminal()?;
    }
    let mut stats =
        if args.exhaustive { job.list_every_test()? } else { job.build_suite(frozen.as_ref())? };
    if let Some(stats_output) = stats_output {
        stats["seconds"] = started.elapsed().as_secs_f64().into();
        stats_output.write(|out| Ok(writeln!(out, "{stats:#}")?))?;
    }
    Ok(Outcome::Success)
}

/// The first Ctrl-C asks for the best suite so far; the second does not wait for it.
fn stop_on_interrupt() -> Stop {
    let stop = Stop::default();
    let handle = stop.clone();
    // Without a handler, Ctrl-C ends the process as usual.
    let _ = ctrlc::set_handler(move || {
        if handle.was_requested() {
            std::process::exit(INTERRUPTED);
        }
        handle.request();
    });
    stop
}

struct Job<'a> {
    args: &'a SolveArgs,
    file: &'a ModelFile,
    options: Options,
    output: Output,
    scenario: Option<Scenario>,
    started: Instant,
}

impl Job<'_> {
    fn format(&self) -> SuiteFormat {
        match (self.args.format, &self.output, &self.args.output) {
            (Some(format), ..) => format.into(),
            _ if self.scenario.is_some() => SuiteFormat::Gherkin,
            (None, Output::File(_), Some(path)) => SuiteFormat::for_path(path),
            _ if stdout().is_terminal() => SuiteFormat::Table,
            _ => SuiteFormat::CSV,
        }
    }

    fn frame(&self) -> Frame<'_> {
        Frame { scenario: self.scenario.as_ref(), ..Frame::default() }
    }

    fn failure(&self, error: Error) -> Failure {
        let Error::Stopped(_) = error else { return Failure::of_engine(error, self.file) };
        let cause =
            if self.options.stop.was_requested() { "Interrupted" } else { "The time limit passed" };
        let awaited = if self.args.exhaustive {
            "every test was listed"
        } else {
            "there was a complete suite"
        };
        Failure::Verdict(vec![format!("{cause} before {awaited}.")])
    }

    fn build_suite(&self, frozen: Option<&Frozen>) -> Result<Json, Failure> {
        let model = &self.file.model;
        let mut options = self.options.clone();
        let progress = ProgressLine::attach(&mut options);
        let written = frozen.map_or(&[][..], |frozen| &frozen.suite.tests);
        let solution = tcsat_generator::solve(model, written, &options)
            .map_err(|error| self.failure(error))?;
        drop(progress);

        let (mut format, mut frame) = (self.format(), self.frame());
        if let Some(frozen) = frozen {
            frame.extra = &frozen.suite.extra;
            let is_in_place = frozen.is_at(self.args.output.as_deref());
            frozen.report(model, &solution, is_in_place)?;
            if is_in_place {
                format = frozen.own_format(
                    (self.args.format.is_some() || self.scenario.is_some()).then_some(format),
                )?;
                frame.title = &frozen.suite.title;
            }
        }
        self.output.write(|out| {
            let mut writer = SuiteWriter::start(out, format, model, frame)?;
            for (position, test) in solution.tests.iter().enumerate() {
                let cells = frame
                    .extra
                    .iter()
                    .filter_map(|column| column.cells.get(position))
                    .map(String::as_str);
                writer.write(
                    test,
                    &TestNotes { frozen: position < written.len(), extra: cells.collect() },
                )?;
            }
            Ok(writer.finish()?)
        })?;

        console::note(&dead_value_warnings(Wording(model), &solution));
        console::note(&expansion_notes(Wording(model), &solution));
        console::note(&[self.summary(&solution, frozen.map(|_| written.len()))]);
        Ok(stats(&solution, written.len(), self.args.seed))
    }

    fn list_every_test(&self) -> Result<Json, Failure> {
        let model = &self.file.model;
        let tests = tcsat_generator::all_tests(model, &self.options)
            .map_err(|error| self.failure(error))?;
        let mut count = 0u64;
        self.output.write(|out| {
            let mut writer = SuiteWriter::start(out, self.format(), model, self.frame())?;
            for test in tests {
                let test = test.map_err(|error| WriteError::Content(self.failure(error)))?;
                writer.write(&test, &TestNotes::default())?;
                count += 1;
            }
            Ok(writer.finish()?)
        })?;
        console::note(&[format!(
            "{} in all ({:.2} s)",
            counted(count, "valid test"),
            self.started.elapsed().as_secs_f64()
        )]);
        Ok(json!({ "tests": count, "tuples": count, "lower_bound": count }))
    }

    fn summary(&self, solution: &Solution, frozen: Option<usize>) -> String {
        let Solution { tests, coverage, lower_bound, .. } = solution;
        let mut size = counted(tests.len(), "test");
        if let Some(frozen) = frozen {
            size += &format!(" ({frozen} kept, {} added)", tests.len() - frozen);
        }
        let bound = if tests.len() == *lower_bound {
            "proved minimal".to_owned()
        } else {
            format!("at least {lower_bound} needed")
        };
        let shown = coverage.counts.iter().filter(|count| {
            count.covered > 0 && (count.size >= coverage.strength || coverage.tuples() == 0)
        });
        let covered: Vec<_> =
            shown.map(|count| counted(count.covered, &tuple_noun(count.size))).collect();
        let covered = if covered.is_empty() { "nothing".to_owned() } else { covered.join(" and ") };
        let ending = if self.options.stop.was_requested() { ", interrupted" } else { "" };
        format!(
            "{size}, {bound}; complete, with {covered} covered ({:.2} s{ending})",
            self.started.elapsed().as_secs_f64()
        )
    }
}

pub fn dead_value_warnings(wording: Wording, solution: &Solution) -> Vec<String> {
    let mut lines = Vec::new();
    let explained =
        solution.dead_values.iter().filter_map(|dead| Some((dead, dead.explanation.as_ref()?)));
    for (dead, explanation) in explained {
        lines.push(format!(
            "warning: no valid test has {} ({})",
            wording.tuple(&[(dead.param, dead.value)]),
            wording.lines(explanation)
        ));
    }
    if let more @ 1.. = solution.dead_values.len() - lines.len() {
        lines.push(format!(
            "warning: {} in no valid test; `tcsat check` says why",
            counted(more, "more value")
        ));
    }
    lines
}

fn expansion_notes(wording: Wording, solution: &Solution) -> Vec<String> {
    let mut lines = Vec::new();
    for (param, value, texts) in solution.unshown.iter().take(SHOWN_IN_WARNINGS) {
        let rest = if texts.len() > SHOWN_IN_WARNINGS { ", …" } else { "" };
        lines.push(format!(
            "note: {} of {} did not fit: {}{rest}",
            counted(texts.len(), "expansion"),
            wording.tuple(&[(*param, *value)]),
            texts[..texts.len().min(SHOWN_IN_WARNINGS)].join(", "),
        ));
    }
    if let more @ 1.. = solution.unshown.len().saturating_sub(SHOWN_IN_WARNINGS) {
        lines.push(format!("note: nor did some expansions of {}", counted(more, "more value")));
    }
    lines
}

fn stats(solution: &Solution, frozen: usize, seed: u64) -> Json {
    let by_size =
        solution.coverage.counts.iter().map(|count| (count.size.to_string(), count.covered));
    json!({
        "tests": solution.tests.len(),
        "tuples": solution.coverage.tuples(),
        "lower_bound": solution.lower_bound,
        "minimal": solution.tests.len() == solution.lower_bound,
        "strength": solution.coverage.strength,
        "tuples_by_size": by_size.collect::<Json>(),
        "first_suite": solution.first_size,
        "frozen": frozen,
        "dead_values": solution.dead_values.len(),
        "seed": seed,
    })
}
