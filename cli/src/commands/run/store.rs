//! The files of a run: its results, those of the run before, and a suite that it made itself.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use tcsat_formats::suite::{ResultsTable, SuiteFormat, read_suite};
use tcsat_formats::{ReadError, Source};
use tcsat_model::{Model, WrittenTest};
use tcsat_review::{Journal, Judge, Observation, Plan};

use crate::args::RunArgs;
use crate::console;
use crate::failure::Failure;
use crate::output::Output;
use crate::wording::counted;

type Destination = (PathBuf, Output);

pub struct Store {
    results: Destination,
    previous: Destination,
    suite: Option<Destination>,
    /// What an earlier run left in the results.
    saved: Option<Source>,
}

impl Store {
    pub fn prepare(args: &RunArgs, protected: &[&Path]) -> Result<Self, Failure> {
        let default_path =
            || Path::new(args.model.file_name().unwrap_or_default()).with_extension("results.csv");
        let path = args.output.clone().unwrap_or_else(default_path);
        if SuiteFormat::for_path(&path) != SuiteFormat::CSV
            || path == Path::new("-")
            || (path.exists() && !path.is_file())
        {
            let error = ReadError::new(format!(
                "results are saved in a CSV file, which {} is not",
                path.display()
            ));
            return Err(error.help("name one, such as `results.csv`").into());
        }
        let destination =
            |path: PathBuf| Output::prepare(Some(&path), protected).map(|output| (path, output));
        let (results, previous) =
            (destination(path.clone())?, destination(path.with_extension("previous.csv"))?);
        let suite = args
            .suite
            .is_none()
            .then(|| destination(path.with_extension("suite.csv")))
            .transpose()?;
        saved_results(&previous.0)?;
        Ok(Self { saved: saved_results(&path)?, results, previous, suite })
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        [&self.results, &self.previous]
            .into_iter()
            .chain(&self.suite)
            .map(|(path, _)| path.as_path())
    }

    pub fn whereabouts(&self) -> String {
        let suite =
            self.suite.as_ref().map(|(path, _)| format!(", and the suite in {}", path.display()));
        format!("The results are in {}{}", self.results.0.display(), suite.unwrap_or_default())
    }

    /// For each test, what an interrupted run has observed already.
    pub fn begin(
        &self,
        judge: &Judge,
        plan: &Plan,
        journal: &Journal,
        is_fresh: bool,
    ) -> Result<Vec<Option<Observation>>, Failure> {
        self.save_suite(judge.model, plan)?;
        let resumed = self
            .saved
            .as_ref()
            .filter(|_| !is_fresh)
            .and_then(|saved| resumable(saved, journal, judge));
        match (&resumed, &self.saved) {
            (Some(done), _) => {
                let (count, all) = (done.iter().flatten().count(), counted(done.len(), "test"));
                console::note(&[format!(
                    "Resuming after {count} of {all}; `--fresh` starts again"
                )]);
            }
            (None, Some(saved)) if saved.text().lines().count() > 1 => {
                self.previous.1.write_text(saved.text())?
            }
            (None, _) => {}
        }
        let observations = resumed.unwrap_or_else(|| vec![None; plan.tests.len()]);
        self.rewrite(journal, &observations).map(|()| observations)
    }

    fn save_suite(&self, model: &Model, plan: &Plan) -> Result<(), Failure> {
        let Some((path, output)) = &self.suite else { return Ok(()) };
        let is_the_same = || {
            read_suite(path, model).is_ok_and(|suite| {
                suite.extra.is_empty()
                    && suite.tests.iter().map(WrittenTest::to_test).eq(plan.tests.iter().cloned())
            })
        };
        if self.saved.is_none() && path.exists() && !is_the_same() {
            let error = ReadError::new(format!("the suite would overwrite {}", path.display()));
            return Err(error
                .help("name that file as the suite to run, or name other results with `-o`")
                .into());
        }
        output.write_suite(SuiteFormat::CSV, model, &plan.tests)
    }

    pub fn rewrite(
        &self,
        journal: &Journal,
        observations: &[Option<Observation>],
    ) -> Result<(), Failure> {
        let rows = observations
            .iter()
            .enumerate()
            .filter_map(|(test, own)| Some(journal.row(test, own.as_ref()?)));
        self.results.1.write(|out| {
            Ok([journal.header()]
                .into_iter()
                .chain(rows)
                .try_for_each(|row| out.write_all(&row))?)
        })
    }

    pub fn appender(&self) -> std::io::Result<File> {
        File::options().append(true).open(&self.results.0)
    }
}

/// What an earlier run left in the file. Anything else there is not to be overwritten.
fn saved_results(path: &Path) -> Result<Option<Source>, ReadError> {
    if fs::metadata(path).map_or(0, |about| about.len()) == 0 {
        return Ok(None);
    }
    let saved = Source::read(path).ok().filter(|saved| Journal::is_journal(saved.text()));
    let error = || {
        ReadError::new(format!("{} exists, and does not hold the results of a run", path.display()))
            .help("name another file with `-o`")
    };
    saved.map(Some).ok_or_else(error)
}

/// A finished run is not resumed: the system may have changed since.
fn resumable(saved: &Source, journal: &Journal, judge: &Judge) -> Option<Vec<Option<Observation>>> {
    // A row that a kill cut short has no line break yet.
    let whole_rows = &saved.text()[..=saved.text().rfind('\n')?];
    let done = journal
        .earlier(&ResultsTable::parse(&Source::new(saved.name(), whole_rows), judge.model).ok()?)?;
    (done.iter().any(Option::is_none) && done.iter().any(Option::is_some)).then_some(done)
}
