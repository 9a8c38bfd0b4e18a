//! The files of a run: its results, and a suite that it made itself.

use std::fs;
use std::path::{Path, PathBuf};

use tcsat_api::export::{Export, Formulas, SuiteFormat};
use tcsat_api::review::{Journal, Judge, Observation, Plan};
use tcsat_api::wording::counted;
use tcsat_api::{Error, ReadError};
use tcsat_host::{Content, Destination, Log, Snapshot, Target, is_same_file};

use super::earlier::{self, Earlier, suite_beside};
use crate::args::RunArgs;
use crate::console;
use crate::failure::Failure;
use crate::output::{self, cannot_write, note_copy};

pub struct Store {
    results: PathBuf,
    /// There is such a path only where the run makes its own suite.
    suite: Option<PathBuf>,
    /// The run's inputs, which must stay where they are.
    inputs: Vec<PathBuf>,
}

fn target_at(path: &Path) -> Result<Target, Failure> {
    let target = Destination::of(path).and_then(Destination::into_file);
    target.map_err(|error| cannot_write(path, error))
}

/// The header, and a row for each test that has been observed.
fn table_of(journal: &Journal, observations: &[Option<Observation>]) -> Vec<u8> {
    let mut table = journal.header();
    for (test, observation) in observations.iter().enumerate() {
        if let Some(observation) = observation {
            table.extend(journal.row(test, observation));
        }
    }
    table
}

impl Store {
    /// The model's is the first of the `protected` files.
    pub fn prepare(args: &RunArgs, protected: &[&Path]) -> Result<Self, Failure> {
        let model_name = Path::new(protected[0].file_name().unwrap_or_default());
        let results =
            args.output.clone().unwrap_or_else(|| model_name.with_extension("results.csv"));
        if SuiteFormat::for_path(&results) != SuiteFormat::CSV
            || results == Path::new("-")
            || (results.exists() && !results.is_file())
        {
            let error = ReadError::new(format!(
                "results are saved in a CSV file, which {} is not",
                results.display()
            ));
            return Err(error.help("name one, such as `results.csv`").into());
        }
        let store = Self {
            suite: args.suite.is_none().then(|| suite_beside(&results)),
            results,
            inputs: protected.iter().map(|path| path.to_path_buf()).collect(),
        };
        for path in store.paths() {
            output::check(path, &target_at(path)?, Content::Irreplaceable, protected)?;
        }
        Ok(store)
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        [&self.results].into_iter().chain(&self.suite).map(PathBuf::as_path)
    }

    /// Starts the results file. Returns, for each test, what an interrupted run has observed already.
    pub fn begin(
        &self,
        judge: &Judge,
        plan: &Plan,
        journal: &Journal,
        is_fresh: bool,
    ) -> Result<(Log, Vec<Option<Observation>>), Failure> {
        let mut target = target_at(&self.results)?;
        let mut observations = vec![None; plan.tests.len()];
        let mut kept_suite = Snapshot::Absent;

        let earlier = Earlier::read(&self.results, journal, judge);
        if let Some(earlier) =
            earlier.as_ref().filter(|earlier| !is_fresh && earlier.is_unfinished())
        {
            observations.clone_from(&earlier.observations);
            let done = observations.iter().flatten().count();
            let all = counted(observations.len(), "test");
            console::note(&[format!("Resuming after {done} of {all}; `--fresh` starts again")]);
            if earlier.holds_no_more_than(&table_of(journal, &observations)) {
                target.may_discard(earlier.snapshot);
            }
        } else if self.holds_more_than(&journal.header()) {
            let repeats = |older: &Path| {
                let older = Earlier::read(older, journal, judge);
                older
                    .zip(earlier.as_ref())
                    .is_some_and(|(older, earlier)| older.agrees_with(earlier))
            };
            let old_suite = suite_beside(&self.results);
            let kept = earlier::set_aside(target.path(), &old_suite, &self.inputs, repeats)
                .map_err(|error| cannot_write(&self.results, error))?;
            note_copy(&self.results, &kept.path);
            target.may_discard(kept.results);
            kept_suite = kept.suite;
        }

        self.replace_suite(judge, plan, kept_suite)?;
        let log = Log::start(target, table_of(journal, &observations));
        Ok((log.map_err(|error| cannot_write(&self.results, error))?, observations))
    }

    fn holds_more_than(&self, header: &[u8]) -> bool {
        let length = fs::metadata(&self.results).map_or(0, |metadata| metadata.len());
        let is_header = || fs::read(&self.results).is_ok_and(|bytes| bytes == header);
        length > 0 && !(length == header.len() as u64 && is_header())
    }

    /// `kept` is the old suite as it was copied with its results.
    fn replace_suite(&self, judge: &Judge, plan: &Plan, kept: Snapshot) -> Result<(), Failure> {
        let path = suite_beside(&self.results);
        let is_input = self.inputs.iter().any(|input| is_same_file(input, &path));
        if is_input || (self.suite.is_none() && kept == Snapshot::Absent) {
            return Ok(());
        }
        let mut target = target_at(&path)?;
        target.may_discard(kept);
        let copy = match self.suite {
            Some(_) => {
                let table = suite_table(judge, plan)?;
                // The results cannot be read without it.
                target.write(&table, Some(Content::Irreplaceable))
            }
            // It would pass for the suite of the results to come.
            None => target.remove(),
        };
        if let Some(copy) = copy.map_err(|error| cannot_write(&path, error))? {
            note_copy(&path, &copy);
        }
        Ok(())
    }

    /// Puts the rows, which arrived in any order, into that of the suite. Returns a sentence that says
    /// where the run's files are.
    pub fn finish(
        &self,
        mut log: Log,
        journal: &Journal,
        observations: &[Option<Observation>],
    ) -> Result<String, Failure> {
        let finished = log.finish(&table_of(journal, observations));
        for copy in log.copies() {
            console::note(&[format!(
                "note: another program saved {} during the run, and that is kept as {}",
                self.results.display(),
                copy.display()
            )]);
        }
        let results = match finished {
            Ok(()) => self.results.clone(),
            // The results are safe, so the verdict need not be withheld.
            Err(tcsat_host::Error { obstacle, saved_as: Some(saved_as) }) => {
                let path = self.results.display();
                console::note(&[format!("warning: cannot write {path}: {obstacle}")]);
                saved_as
            }
            Err(error) => return Err(cannot_write(&self.results, error)),
        };
        let mut sentence = format!("The results are in {}", results.display());
        if let Some(suite) = &self.suite {
            sentence += &format!(", and the suite in {}", suite.display());
        }
        Ok(sentence)
    }
}

fn suite_table(judge: &Judge, plan: &Plan) -> Result<Vec<u8>, Error> {
    let mut table = Vec::new();
    let export = Export::new(SuiteFormat::CSV, Formulas::Escape);
    export.write_tests(judge.model, &plan.tests, &mut table)?;
    Ok(table)
}
