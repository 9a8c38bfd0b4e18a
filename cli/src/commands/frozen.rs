//! `--freeze`: saying what became of the tests, and guarding the file that they came from.

use std::path::{Path, PathBuf};

use tcsat_formats::suite::{SuiteFile, SuiteFormat, cell_text, read_suite};
use tcsat_formats::{ModelFile, ReadError};
use tcsat_generator::{Options, Repair, RepairReason, Solution, solve};
use tcsat_model::{Entry, Model, Test};

use crate::console;
use crate::failure::Failure;
use crate::output::is_same_file;
use crate::progress::ProgressLine;
use crate::wording::{Wording, counted, indented};

pub struct Frozen {
    pub path: PathBuf,
    pub suite: SuiteFile,
}

/// The suite that `tcsat solve` gives by default, for the commands that can do without one.
pub fn default_suite(
    file: &ModelFile,
    freeze: Option<&Path>,
    mut options: Options,
) -> Result<(Solution, Option<Frozen>), Failure> {
    let frozen = Frozen::find(freeze, file)?;
    let written = frozen.as_ref().map_or(&[][..], |frozen| &frozen.suite.tests);
    let progress = ProgressLine::attach(&mut options);
    let solution =
        solve(&file.model, written, &options).map_err(|error| Failure::of_engine(error, file))?;
    drop(progress);
    if let Some(frozen) = &frozen {
        frozen.tell(&file.model, &solution)?;
    }
    Ok((solution, frozen))
}

/// "test 3 (line 4)".
pub fn test_label(suite: &SuiteFile, test: usize) -> String {
    let line = suite.lines[test].map(|line| format!(" (line {line})")).unwrap_or_default();
    format!("test {}{line}", test + 1)
}

impl Frozen {
    /// The suite at `path`, or else the test set of the model's own file.
    pub fn find(path: Option<&Path>, file: &ModelFile) -> Result<Option<Self>, ReadError> {
        match (path, &file.tests) {
            (Some(path), _) => {
                Ok(Some(Self { path: path.to_owned(), suite: read_suite(path, &file.model)? }))
            }
            (None, tests) => {
                Ok(tests.clone().map(|suite| Self { path: file.paths[0].clone(), suite }))
            }
        }
    }

    pub fn is_at(&self, path: Option<&Path>) -> bool {
        path.is_some_and(|path| is_same_file(path, &self.path))
    }

    /// A file that is written again keeps its format, so that it loses nothing.
    pub fn own_format(&self, asked: Option<SuiteFormat>) -> Result<SuiteFormat, Failure> {
        let own = self.suite.format;
        match (asked, own) {
            (_, SuiteFormat::Xlsx) => {
                Err(self.left_alone("its formatting and other sheets would be lost"))
            }
            (None, _) => Ok(own),
            (Some(asked @ SuiteFormat::Delimited(_)), SuiteFormat::Delimited(_)) => Ok(asked),
            (Some(asked), _) if asked == own => Ok(own),
            _ => Err(self.left_alone("`--format` would change its format")),
        }
    }

    /// Fails where the file is to be written again and a filled cell would change.
    pub fn report(
        &self,
        model: &Model,
        solution: &Solution,
        is_in_place: bool,
        notes: &mut Vec<String>,
    ) -> Result<(), Failure> {
        notes.extend(self.column_notes(model, is_in_place));
        let mut changes = Vec::new();
        let mut changed_tests = 0;
        let mut repairs = solution.repairs.iter().peekable();
        for (position, test) in solution.tests[..self.suite.tests.len()].iter().enumerate() {
            let repair = repairs.next_if(|repair| repair.test == position);
            let lines = self.changes(model, position, test, repair);
            changed_tests += usize::from(!lines.is_empty());
            changes.extend(lines);
        }
        notes.extend(changes);
        if is_in_place && changed_tests > 0 {
            return Err(self.left_alone(&format!(
                "filled cells of {} would change",
                counted(changed_tests, "test")
            )));
        }
        Ok(())
    }

    /// The same on stderr, for a file that is not written again.
    pub fn tell(&self, model: &Model, solution: &Solution) -> Result<(), Failure> {
        let mut notes = Vec::new();
        self.report(model, solution, false, &mut notes).map(|()| console::note(&notes))
    }

    fn left_alone(&self, reason: &str) -> Failure {
        let error =
            ReadError::new(format!("{} is left as it is, because {reason}", self.path.display()));
        error.help("write the new suite to another file, and compare the two").into()
    }

    fn column_notes(&self, model: &Model, is_in_place: bool) -> Vec<String> {
        let mut notes = Vec::new();
        for &param in self.suite.absent.iter().filter(|_| !self.suite.tests.is_empty()) {
            let name = &model.parameter(param).name;
            let hint = self
                .suite
                .likely_column(name)
                .map(|hint| format!(" (if it was renamed, {hint})"))
                .unwrap_or_default();
            notes.push(format!("note: `{name}` has no column, so it is filled in{hint}"));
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
            let old = match &self.suite.tests[position].entries[param.index()] {
                Entry::Value(_, Some(text)) | Entry::Unknown(text) => text,
                Entry::Value(value, None) => model.value(param, *value).name(),
                Entry::Empty => "",
            };
            let new = test.cells[param.index()]
                .map_or("(skipped)".into(), |_| cell_text(model, test, param));
            cells.push(format!("{}: {old} -> {new}", wording.name(param)));
        }
        let outputs = model.outputs.iter().zip(&self.suite.outputs).zip(model.expectations(test));
        for ((output, column), new) in outputs {
            let old = column.as_ref().map_or("", |cells| cells[position].trim());
            if !old.is_empty() && !tcsat_formats::suite::agrees_with(old, new) {
                cells.push(format!("expected {}: {old} -> {}", output.name, new.text()));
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
                    vec![format!("a rule needs the number inside {}", wording.name(*param))]
                }
                RepairReason::Forbidden(explanation) => wording.reasons(explanation),
            });
        let heading =
            format!("changed {}: {}", test_label(&self.suite, position), cells.join("; "));
        [heading].into_iter().chain(indented(reasons)).collect()
    }
}
