//! The files of a run: its results, those of the run before, and a suite that it made itself.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use tcsat_formats::suite::formula::Formulas;
use tcsat_formats::suite::{Frame, ResultsTable, SuiteFormat};
use tcsat_formats::{ReadError, Source};

use tcsat_review::{Journal, Judge, Observation, Plan};

use crate::args::RunArgs;
use crate::console;
use crate::failure::Failure;
use crate::keeping::{self, Content};
use crate::output::{Output, cannot_write, is_filled, is_same_file};
use tcsat_api::wording::counted;

type Destination = (PathBuf, Output);

pub struct Store {
    results: Destination,
    suite: Option<Destination>,
    /// The run's inputs, which must stay where they are.
    inputs: Vec<PathBuf>,
}

/// Where a run saves the suite that it made for these results.
pub fn suite_beside(results: &Path) -> PathBuf {
    results.with_extension("suite.csv")
}

impl Store {
    /// The model's is the first of the `protected` files.
    pub fn prepare(args: &RunArgs, protected: &[&Path]) -> Result<Self, Failure> {
        let default_path = || {
            Path::new(protected[0].file_name().unwrap_or_default()).with_extension("results.csv")
        };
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
        let mut results = destination(path.clone())?;
        // `begin` sets aside whatever is not resumed.
        results.1.is_expendable = true;
        let suite = args.suite.is_none().then(|| destination(suite_beside(&path))).transpose()?;
        Ok(Self {
            results,
            suite,
            inputs: protected.iter().map(|path| path.to_path_buf()).collect(),
        })
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        [&self.results].into_iter().chain(&self.suite).map(|(path, _)| path.as_path())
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
        let path = &self.results.0;
        let saved = Source::read(path, None).ok().filter(|_| !is_fresh);
        let resumed = saved.and_then(|saved| resumable(&saved, journal, judge));
        if let Some(done) = &resumed {
            let (count, all) = (done.iter().flatten().count(), counted(done.len(), "test"));
            console::note(&[format!("Resuming after {count} of {all}; `--fresh` starts again")]);
        } else if is_filled(path) && fs::read(path).ok() != Some(journal.header()) {
            let kept = self.set_aside().map_err(|error| cannot_write(path, &error))?;
            console::note(&[format!(
                "note: what {} held is kept as {}",
                path.display(),
                kept.display()
            )]);
        }
        if let Some((_, output)) = &self.suite {
            let frame = Frame { formulas: Formulas::Escape, ..Frame::default() };
            output.write_suite(SuiteFormat::CSV, judge.model, &plan.tests, frame)?;
        }
        let observations = resumed.unwrap_or_else(|| vec![None; plan.tests.len()]);
        self.rewrite(journal, &observations).map(|()| observations)
    }

    /// Gives the earlier results, and the suite beside them, a previous name. They take the place of
    /// still earlier ones only where nobody has touched those.
    fn set_aside(&self) -> std::io::Result<PathBuf> {
        let path = &self.results.0;
        let is_input = |path: &Path| self.inputs.iter().any(|input| is_same_file(input, path));
        let is_free = |path: &Path| {
            !path.exists() || (!is_input(path) && keeping::is_as_written(path, Content::Generated))
        };
        let mut names = keeping::previous_names(path);
        let kept =
            names.find(|name| is_free(name) && is_free(&suite_beside(name))).unwrap_or_default();
        for (from, to) in [(path.clone(), kept.clone()), (suite_beside(path), suite_beside(&kept))]
        {
            if to.exists() {
                fs::remove_file(&to)?;
            }
            if from.is_file() {
                keeping::copy_to_new(&from, &to)?;
                if keeping::is_as_written(&from, Content::Generated) {
                    keeping::stamp(&to, Content::Generated);
                }
            }
        }
        // It is not the suite of the results to come.
        if self.suite.is_none() && suite_beside(path).is_file() && !is_input(&suite_beside(path)) {
            fs::remove_file(suite_beside(path))?;
        }
        Ok(kept)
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

/// A finished run is not resumed: the system may have changed since.
fn resumable(saved: &Source, journal: &Journal, judge: &Judge) -> Option<Vec<Option<Observation>>> {
    // A row that a kill cut short has no line break yet.
    let whole_rows = &saved.text()[..=saved.text().rfind('\n')?];
    let done = journal
        .earlier(&ResultsTable::parse(&Source::new(saved.name(), whole_rows), judge.model).ok()?)?;
    (done.iter().any(Option::is_none) && done.iter().any(Option::is_some)).then_some(done)
}
