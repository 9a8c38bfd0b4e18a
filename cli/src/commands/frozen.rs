//! `--freeze`: saying what became of the tests, and guarding the file that they came from.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use tcsat_formats::suite::headings::{Role, role};
use tcsat_formats::suite::{
    SuiteFile, SuiteFormat, SuiteOptions, TestNotes, agrees_with, cell_text, read_suite,
};
use tcsat_formats::{ModelFile, ReadError};
use tcsat_generator::{Options, Repair, RepairReason, Solution, solve};
use tcsat_model::{Model, Test};

use crate::console;
use crate::failure::Failure;
use crate::output::is_same_file;
use crate::progress::ProgressLine;
use crate::wording::{Wording, counted, indented};

pub struct Frozen {
    pub path: PathBuf,
    pub suite: SuiteFile,
}

/// What a solution did to the frozen tests.
#[derive(Default)]
pub struct Fate {
    /// The positions of the tests in which no filled cell changed. Any other is a new test.
    pub kept: BTreeSet<usize>,
    /// For stderr.
    pub notes: Vec<String>,
}

/// The suite that `tcsat solve` gives by default, for the commands that can do without one.
pub fn default_suite(
    file: &ModelFile,
    frozen: Option<&Frozen>,
    mut options: Options,
) -> Result<(Solution, Fate), Failure> {
    let written = frozen.map_or(&[][..], |frozen| &frozen.suite.tests);
    let progress = ProgressLine::attach(&mut options);
    let solution =
        solve(&file.model, written, &options).map_err(|error| Failure::of_engine(error, file))?;
    drop(progress);
    let fate = frozen.map(|frozen| frozen.fate(&file.model, &solution, false)).unwrap_or_default();
    console::note(&fate.notes);
    Ok((solution, fate))
}

/// "test 3 (line 4)".
pub fn test_label(suite: &SuiteFile, test: usize) -> String {
    let line = suite.lines[test].map(|line| format!(" (line {line})")).unwrap_or_default();
    format!("test {}{line}", test + 1)
}

impl Frozen {
    /// The suite at `path`, or else the test set of the model's own file.
    pub fn find(
        path: Option<&Path>,
        file: &ModelFile,
        options: &SuiteOptions,
    ) -> Result<Option<Self>, ReadError> {
        let Some(path) = path else {
            return Ok(file.tests.clone().map(|suite| Self { path: file.paths[0].clone(), suite }));
        };
        let suite = read_suite(path, &file.model, options)?;
        suite.refuse_likely_renames(&path.display().to_string(), &file.model, &options.renames)?;
        Ok(Some(Self { path: path.to_owned(), suite }))
    }

    pub fn is_at(&self, path: Option<&Path>) -> bool {
        path.is_some_and(|path| is_same_file(path, &self.path))
    }

    /// A file that is written again keeps its format, so that it loses nothing.
    pub fn own_format(&self, asked: Option<SuiteFormat>) -> Result<SuiteFormat, Failure> {
        match (asked, self.suite.format) {
            (_, None) => {
                Err(self.left_alone("its formatting and whatever else it holds would be lost"))
            }
            (None, Some(own)) => Ok(own),
            (Some(asked @ SuiteFormat::Delimited(_)), Some(SuiteFormat::Delimited(_))) => Ok(asked),
            (Some(asked), Some(own)) if asked == own => Ok(own),
            _ => Err(self.left_alone("`--format` would change its format")),
        }
    }

    pub fn fate(&self, model: &Model, solution: &Solution, is_in_place: bool) -> Fate {
        let mut fate = Fate { notes: self.column_notes(model, is_in_place), ..Fate::default() };
        let mut repairs = solution.repairs.iter().peekable();
        for (position, test) in solution.tests[..self.suite.tests.len()].iter().enumerate() {
            let repair = repairs.next_if(|repair| repair.test == position);
            let lines = self.changes(model, position, test, repair);
            fate.kept.extend(lines.is_empty().then_some(position));
            fate.notes.extend(lines);
        }
        fate
    }

    /// For a file that is to be written again.
    pub fn refuse_changes(&self, fate: &Fate) -> Result<(), Failure> {
        match self.suite.tests.len() - fate.kept.len() {
            0 => Ok(()),
            changed => Err(self
                .left_alone(&format!("filled cells of {} would change", counted(changed, "test")))),
        }
    }

    /// Only a test that was kept has its ID, status and notes.
    pub fn notes_of(&self, position: usize, fate: &Fate) -> TestNotes<'_> {
        let columns = self.suite.extra.iter().filter(|_| fate.kept.contains(&position));
        let extra = columns.map(|column| column.cells[position].as_str()).collect();
        TestNotes { frozen: fate.kept.contains(&position), extra }
    }

    pub fn left_alone(&self, reason: &str) -> Failure {
        let error =
            ReadError::new(format!("{} is left as it is, because {reason}", self.path.display()));
        error.help("write the new suite to another file, and compare the two").into()
    }

    fn column_notes(&self, model: &Model, is_in_place: bool) -> Vec<String> {
        let mut notes = Vec::new();
        for &param in self.suite.absent.iter().filter(|_| !self.suite.tests.is_empty()) {
            notes.push(format!(
                "note: `{}` has no column, so it is filled in",
                model.parameter(param).name
            ));
        }
        if !self.suite.extra.is_empty() {
            let names: Vec<_> =
                self.suite.extra.iter().map(|column| format!("`{}`", column.name)).collect();
            notes.push(format!("note: carried along, as not in the model: {}", names.join(", ")));
        }
        if !self.suite.title.is_empty() && !is_in_place {
            notes.push(format!(
                "note: left out: {} above the header",
                counted(self.suite.title.len(), "row")
            ));
        }
        notes
    }

    fn changes(
        &self,
        model: &Model,
        position: usize,
        test: &Test,
        repair: Option<&Repair>,
    ) -> Vec<String> {
        let wording = Wording(model);
        let mut cells = Vec::new();
        for &param in repair.iter().flat_map(|repair| &repair.changed) {
            let old =
                self.suite.tests[position].entries[param.index()].text(model.parameter(param));
            let new = test.cells[param.index()]
                .map_or("(skipped)".into(), |_| cell_text(model, test, param));
            cells.push(format!("{}: {} -> {new}", wording.name(param), old.unwrap_or_default()));
        }
        for (output, new) in model.expectations(test).into_iter().enumerate() {
            let old = self.suite.output_cell(position, output);
            if !old.is_empty() && !agrees_with(old, new) {
                cells.push(format!(
                    "expected {}: {old} -> {}",
                    model.outputs[output].name,
                    new.text()
                ));
            }
        }
        if cells.is_empty() {
            return cells;
        }
        let reasons =
            repair.iter().flat_map(|repair| &repair.reasons).flat_map(|reason| match reason {
                RepairReason::UnknownValue(param) => {
                    vec![format!("{} has no such value", wording.name(*param))]
                }
                RepairReason::NoNumber(param) => {
                    vec![format!("the number inside {} is needed", wording.name(*param))]
                }
                RepairReason::Forbidden(explanation) => wording.reasons(explanation),
            });
        let heading =
            format!("changed {}: {}", test_label(&self.suite, position), cells.join("; "));
        [heading].into_iter().chain(indented(reasons.chain(self.left_behind(position)))).collect()
    }

    /// What stays with the old test.
    fn left_behind(&self, position: usize) -> Option<String> {
        let filled =
            self.suite.extra.iter().filter(|column| !column.cells[position].trim().is_empty());
        let names = filled.map(|column| match role(&column.name) {
            Role::Id => format!("{} {}", column.name, column.cells[position].trim()),
            _ => column.name.clone(),
        });
        let names: Vec<String> = names.collect();
        (!names.is_empty())
            .then(|| format!("it is a new test, without the old one's {}", names.join(", ")))
    }
}
