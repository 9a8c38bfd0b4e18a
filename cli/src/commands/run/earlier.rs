//! The results of earlier runs, which are either resumed or set aside.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use tcsat_api::Source;
use tcsat_api::review::{Journal, Judge, Observation, ResultsTable};
use tcsat_host::{Snapshot, copy_to_new, is_same_file, previous_names, read_bytes, written_as};

/// Where a run saves the suite that it made for these results.
pub fn suite_beside(results: &Path) -> PathBuf {
    results.with_extension("suite.csv")
}

/// The results of a run with the same model, suite and command as the present one.
pub struct Earlier {
    pub snapshot: Snapshot,
    pub observations: Vec<Option<Observation>>,
    text: String,
}

impl Earlier {
    /// Gives `None` where the file holds another run's results, edited ones, or anything else.
    pub fn read(path: &Path, journal: &Journal, judge: &Judge) -> Option<Self> {
        let bytes = read_bytes(path).ok()?;
        let text = Source::decode("results".to_owned(), &bytes, None).ok()?.text().to_owned();
        // A row that a kill cut short has no line break yet.
        let whole_rows = Source::new("results", &text[..=text.rfind('\n')?]);
        let observations = journal.earlier(&ResultsTable::parse(&whole_rows, judge.model).ok()?)?;
        Some(Self { snapshot: Snapshot::of_bytes(&bytes), observations, text })
    }

    /// A finished run is not resumed, as the system may have changed since.
    pub fn is_unfinished(&self) -> bool {
        self.observations.iter().any(Option::is_none)
            && self.observations.iter().any(Option::is_some)
    }

    /// Whether the table has every line of the file, so that nobody has added anything to the file.
    pub fn holds_no_more_than(&self, table: &[u8]) -> bool {
        let table = String::from_utf8_lossy(table);
        let known: HashSet<&str> = table.lines().collect();
        let (whole_rows, rest) = self.text.rsplit_once('\n').unwrap_or_default();
        // A row that was cut short ends inside its last cell, which is quoted.
        let is_cut_short = rest.matches('"').count() % 2 == 1 && rest.contains(",\"{");
        whole_rows.lines().all(|line| known.contains(line)) && (rest.is_empty() || is_cut_short)
    }

    /// Whether the two runs observed the same, however long each step took.
    pub fn agrees_with(&self, other: &Self) -> bool {
        self.without_times() == other.without_times()
    }

    fn without_times(&self) -> Vec<Option<Observation>> {
        let mut observations = self.observations.clone();
        for observation in observations.iter_mut().flatten() {
            for step in &mut observation.steps {
                step.seconds = None;
            }
        }
        observations
    }
}

/// Where the results were copied to, and what they and their suite held.
pub struct Kept {
    pub path: PathBuf,
    pub results: Snapshot,
    pub suite: Snapshot,
}

/// Copies the results and their suite to the first previous name whose files nobody has edited.
/// Older results under that name move to a free one, unless the newer ones just `repeat` them.
pub fn set_aside(
    results: &Path,
    suite: &Path,
    inputs: &[PathBuf],
    repeat: impl Fn(&Path) -> bool,
) -> io::Result<Kept> {
    let is_absent = |path: &Path| fs::symlink_metadata(path).is_err();
    let is_movable = |path: &Path| {
        let is_input = inputs.iter().any(|input| is_same_file(input, path));
        is_absent(path) || (!is_input && written_as(path).is_some())
    };
    let first_name = |suits: &dyn Fn(&Path) -> bool| {
        let mut names = previous_names(results);
        names.find(|name| suits(name) && suits(&suite_beside(name))).unwrap_or_default()
    };

    let path = first_name(&is_movable);
    let path_of_suite = suite_beside(&path);
    let is_repeated =
        repeat(&path) && Snapshot::of_file(&path_of_suite)? == Snapshot::of_file(suite)?;
    let archive = first_name(&is_absent);
    for (older, archived) in [(&path, archive.clone()), (&path_of_suite, suite_beside(&archive))] {
        if is_absent(older) {
            continue;
        }
        if is_repeated { fs::remove_file(older)? } else { fs::rename(older, archived)? }
    }

    let results = copy_to_new(results, &path)?;
    let suite =
        if suite.is_file() { copy_to_new(suite, &path_of_suite)? } else { Snapshot::Absent };
    Ok(Kept { path, results, suite })
}
