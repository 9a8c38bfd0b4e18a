//! Building a suite, and writing it.

mod proof;
pub(crate) mod summary;

use std::io::{self, Write};

use tcsat_formats::ReadError;
use tcsat_formats::suite::{Frame, JsonTest, SuiteFormat, SuiteWriter, TestNotes, json_test};
use tcsat_generator::{Error as EngineError, Solution};
use tcsat_model::{Forcing, Test};

pub use self::proof::Proof;
pub use self::summary::Stats;
use crate::frozen::Fate;
use crate::settings::chosen;
use crate::{Design, Error, Frozen, Options};

pub struct Solved {
    design: Design,
    frozen: Option<Frozen>,
    pub(crate) fate: Fate,
    seed: u64,
    pub solution: Solution,
}

/// By its name in `--format`.
pub fn suite_format(name: &str) -> Result<SuiteFormat, ReadError> {
    let formats = [
        ("table", SuiteFormat::Table),
        ("csv", SuiteFormat::CSV),
        ("tsv", SuiteFormat::TSV),
        ("json", SuiteFormat::Json),
        ("jsonl", SuiteFormat::JsonLines),
        ("markdown", SuiteFormat::Markdown),
        ("xlsx", SuiteFormat::Xlsx),
        ("gherkin", SuiteFormat::Gherkin),
        ("github-matrix", SuiteFormat::GithubMatrix),
    ];
    chosen("format", name, &formats)
}

impl Design {
    /// A small, verified suite that begins with the frozen tests.
    pub fn solve(&self, frozen: Option<Frozen>, options: &Options) -> Result<Solved, Error> {
        let written = frozen.as_ref().map_or(&[][..], |frozen| &frozen.suite.tests);
        let solution = tcsat_generator::solve(&self.prepared, written, options)
            .map_err(|error| self.stopped_before("there was a complete suite", error, options))?;
        let fate =
            frozen.as_ref().map(|frozen| frozen.fate(self.model(), &solution)).unwrap_or_default();
        Ok(Solved { design: self.clone(), frozen, fate, seed: options.seed, solution })
    }

    /// Every valid test, as a stream, and what [`Frame::forcing`] needs to write them.
    pub fn all_tests<'a>(
        &'a self,
        options: &'a Options,
    ) -> Result<(impl Iterator<Item = Result<Test, Error>> + use<'a>, Forcing), Error> {
        let failure = move |error| self.stopped_before("every test was listed", error, options);
        let tests = self.prepared.all_tests(options).map_err(failure)?;
        let forcing = tcsat_generator::forcing_of(&self.prepared, options).map_err(failure)?;
        Ok((tests.map(move |test| test.map_err(failure)), forcing))
    }

    fn stopped_before(&self, awaited: &str, error: EngineError, options: &Options) -> Error {
        if !matches!(error, EngineError::Stopped(_)) || options.stop.check().is_ok() {
            return self.failure(error);
        }
        let cause =
            if options.stop.was_requested() { "Interrupted" } else { "The time limit passed" };
        Error::no_result(format!("{cause} before {awaited}."))
    }
}

impl Solved {
    /// What became of the frozen tests.
    pub fn changes(&self) -> &[String] {
        &self.fate.notes
    }

    /// Warnings, what drives the size, and last the summary.
    pub fn notes(&self) -> Vec<String> {
        let (wording, solution) = (self.design.wording(), &self.solution);
        let mut notes = summary::dead_value_warnings(wording, solution);
        notes.extend(summary::expansion_notes(wording, solution));
        notes.extend(summary::goal_notes(solution));
        notes.extend(self.reason().map(|reason| format!("size: {reason}")));
        notes.push(summary::size_and_coverage(
            solution,
            self.frozen.as_ref().map(|_| self.fate.kept.len()),
        ));
        notes
    }

    fn reason(&self) -> Option<String> {
        proof::reason(self.design.wording(), &self.solution).filter(|_| self.solution.is_complete())
    }

    pub fn stats(&self) -> Stats {
        Stats::new(&self.solution, self.fate.kept.len(), self.seed, self.reason())
    }

    /// The evidence for the lower bound. It names its other files after `stem`.
    pub fn proof(&self, stem: &str) -> Proof<'_> {
        proof::gather(self.design.wording(), &self.solution, stem)
    }

    fn notes_of(&self, position: usize) -> TestNotes<'_> {
        self.frozen.as_ref().map(|frozen| frozen.notes_of(position, &self.fate)).unwrap_or_default()
    }

    /// With the frozen suite's own columns.
    pub fn frame(&self) -> Frame<'_> {
        let extra = self.frozen.as_ref().map_or(&[][..], |frozen| &frozen.suite.extra);
        Frame { extra, forcing: Some(&self.solution.forcing), ..Frame::default() }
    }

    /// As they stand in a JSON suite.
    pub fn tests(&self) -> impl Iterator<Item = JsonTest> {
        let names: Vec<&str> =
            self.frame().extra.iter().map(|column| column.name.as_str()).collect();
        self.solution.tests.iter().enumerate().map(move |(position, test)| {
            json_test(
                self.design.model(),
                test,
                &names,
                &self.notes_of(position),
                &self.solution.forcing,
            )
        })
    }

    pub fn write(&self, out: &mut dyn Write, format: SuiteFormat, frame: Frame) -> io::Result<()> {
        let mut writer = SuiteWriter::start(out, format, self.design.model(), frame)?;
        for (position, test) in self.solution.tests.iter().enumerate() {
            writer.write(test, &self.notes_of(position))?;
        }
        writer.finish()
    }

    /// What is to replace the frozen file, in its format and with its title rows, encoding and line
    /// ends. It is refused where something would be lost.
    pub fn rewritten<E: From<ReadError> + From<io::Error>>(
        &self,
        asked: Option<SuiteFormat>,
        frame: Frame,
    ) -> Result<Vec<u8>, E> {
        let frozen = self.frozen.as_ref().ok_or_else(|| ReadError::new("no suite is frozen"))?;
        frozen.refuse_changes(&self.fate)?;
        let (format, style, mut bytes) =
            (frozen.own_format(asked)?, frozen.suite.style, Vec::new());
        self.write(
            &mut bytes,
            format,
            Frame { title: &frozen.suite.title, has_crlf: style.has_crlf, ..frame },
        )?;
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
        Ok(style.encode(&text).ok_or_else(lack)?)
    }
}
