//! Tests that are to be kept: what became of them, and whether their file may be written again.

use std::collections::BTreeSet;

use tcsat_formats::ReadError;
use tcsat_formats::suite::headings::{Role, role};
use tcsat_formats::suite::plan::Own;
use tcsat_formats::suite::{
    ExtraColumn, SuiteFile, SuiteFormat, SuiteOptions, agrees_with, cell_text,
};
use tcsat_generator::{Repair, RepairReason, Solution};
use tcsat_model::{Model, Test};

use crate::wording::{Wording, counted, indented};
use crate::{Design, SuiteInput};

#[derive(Clone, Debug)]
pub struct Frozen {
    /// What messages call the suite.
    pub name: String,
    pub suite: SuiteFile,
    /// Whether the new suite is to take the place of this one, title and all.
    pub is_rewritten: bool,
}

/// What a solution did to the frozen tests.
#[derive(Clone, Default)]
pub(crate) struct Fate {
    /// The positions of the tests in which no filled cell changed. Any other is a new test.
    pub kept: BTreeSet<usize>,
    pub notes: Vec<String>,
}

impl Design {
    /// The given suite, or else the test set of the model's own file.
    pub fn frozen(
        &self,
        input: Option<SuiteInput>,
        reading: &SuiteOptions,
    ) -> Result<Option<Frozen>, ReadError> {
        let Some(input) = input else {
            let name = self.file().source.name().to_owned();
            return Ok(self.file().tests.clone().map(|suite| Frozen {
                name,
                suite,
                is_rewritten: false,
            }));
        };
        let (name, suite) = (input.name(), self.read_suite(input, reading)?);
        suite.refuse_likely_renames(&name, self.model(), &reading.renames)?;
        Ok(Some(Frozen { name, suite, is_rewritten: false }))
    }
}

/// "test 3 (line 4)".
pub fn test_label(suite: &SuiteFile, test: usize) -> String {
    let line = suite.lines[test].map(|line| format!(" (line {line})")).unwrap_or_default();
    format!("test {}{line}", test + 1)
}

impl Frozen {
    /// The columns beside the model's that tcsat did not fill.
    pub fn peoples_columns(&self) -> impl Iterator<Item = &ExtraColumn> {
        let is_own = |column: &ExtraColumn| {
            [Own::Id, Own::Replaces].iter().any(|own| own.is_headed(&column.name))
        };
        self.suite
            .extra
            .iter()
            .filter(move |column| !is_own(column) && column.filled().next().is_some())
    }

    /// A file that is written again keeps its format, so that it loses nothing.
    pub(crate) fn own_format(&self, asked: Option<SuiteFormat>) -> Result<SuiteFormat, ReadError> {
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

    pub(crate) fn fate(&self, model: &Model, solution: &Solution) -> Fate {
        let mut fate = Fate { notes: self.column_notes(model), ..Fate::default() };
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
    pub(crate) fn refuse_changes(&self, fate: &Fate) -> Result<(), ReadError> {
        match self.suite.tests.len() - fate.kept.len() {
            0 => Ok(()),
            changed => Err(self
                .left_alone(&format!("filled cells of {} would change", counted(changed, "test")))),
        }
    }

    pub(crate) fn left_alone(&self, reason: &str) -> ReadError {
        let error = ReadError::new(format!("{} is left as it is, because {reason}", self.name));
        error.help("write the new suite to another file, and compare the two")
    }

    fn column_notes(&self, model: &Model) -> Vec<String> {
        let mut notes = Vec::new();
        for &param in self.suite.absent.iter().filter(|_| !self.suite.tests.is_empty()) {
            notes.push(format!(
                "note: `{}` has no column, so it is filled in",
                model.parameter(param).name
            ));
        }
        if !self.suite.extra.is_empty() && self.suite.replaced.is_none() {
            let names: Vec<_> =
                self.suite.extra.iter().map(|column| format!("`{}`", column.name)).collect();
            notes.push(format!("note: carried along, as not in the model: {}", names.join(", ")));
        }
        if !self.suite.title.is_empty() && !self.is_rewritten {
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
        for (output, new) in model.output_ids().zip(model.expectations(test)) {
            let old = self.suite.output_cell(position, output);
            if !old.is_empty() && !agrees_with(old, &new) {
                cells.push(format!(
                    "expected {}: {old} -> {}",
                    model.output(output).name,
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
