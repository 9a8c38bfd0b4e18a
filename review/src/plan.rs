//! The tests that were to be run, and what each is called.

use rustc_hash::FxHashSet;
use tcsat_formats::suite::headings::{Role, id_column, role};
use tcsat_formats::suite::{Change, ExtraColumn, Renames, Spellings, SuiteFile};
use tcsat_formats::{ReadError, Remedy, loose, phrase};
use tcsat_model::{Entry, Model, Test, WrittenTest};

#[derive(Clone, Debug)]
pub struct Plan {
    pub tests: Vec<Test>,
    /// Different from each other. A test without one goes by its position, from 1.
    pub ids: Vec<String>,
    pub has_own_ids: bool,
    /// It is a workbook that `--format plan` wrote.
    pub is_for_testers: bool,
    /// The IDs of tests that others have replaced, as [`id_key`] gives them.
    pub retired_ids: FxHashSet<String>,
    /// By output, then by test: what the suite itself says to expect, where it does.
    pub expected: Vec<Option<Vec<String>>>,
    /// By test: the inputs that the suite spells otherwise than the model.
    pub spellings: Vec<Spellings>,
    /// By test: what freezing has given it since it got its ID.
    pub changes: Vec<Change>,
}

pub fn column_headed<'a>(extra: &'a [ExtraColumn], headings: &[&str]) -> Option<&'a ExtraColumn> {
    headings.iter().find_map(|heading| extra.iter().find(|column| loose(&column.name) == *heading))
}

/// The same for IDs that differ only as a spreadsheet would change them.
pub fn id_key(id: &str) -> String {
    let number = tcsat_model::Number::parse(id.trim()).and_then(|number| number.as_integer());
    number.map_or_else(|| loose(id), |number| number.to_string())
}

impl Plan {
    /// For a suite as `solve` writes it.
    pub fn numbered(model: &Model, tests: Vec<Test>) -> Self {
        let mut expected = vec![Vec::new(); model.outputs.len()];
        for test in &tests {
            expected
                .iter_mut()
                .zip(model.expected_outputs(test))
                .for_each(|(column, text)| column.push(text.into_owned()));
        }
        Self {
            ids: (1..=tests.len()).map(|id| id.to_string()).collect(),
            expected: expected.into_iter().map(Some).collect(),
            spellings: vec![Spellings::default(); tests.len()],
            changes: vec![Change::default(); tests.len()],
            tests,
            has_own_ids: false,
            is_for_testers: false,
            retired_ids: FxHashSet::default(),
        }
    }

    /// `name` is what messages call the suite.
    pub fn of_suite(
        suite: &SuiteFile,
        name: &str,
        model: &Model,
        renames: &Renames,
    ) -> Result<Self, ReadError> {
        if suite.tests.is_empty() {
            return Err(ReadError::new(format!("{name} has no tests")));
        }
        let (skip_rules, needs_number) = (model.skip_rules(), model.numbers_in_outputs());
        let tests: Vec<Test> = suite.tests.iter().map(WrittenTest::to_test).collect();
        for (position, (written, test)) in suite.tests.iter().zip(&tests).enumerate() {
            for (param, entry) in model.param_ids().zip(&written.entries) {
                let lack = match entry {
                    Entry::Unknown(text) => format!("has no value `{text}`"),
                    Entry::Empty if !skip_rules[param.index()].is_empty() => continue,
                    Entry::Empty | Entry::Any => "has no value".to_owned(),
                    Entry::Value(..)
                        if needs_number.contains(&param) && test.lacks_number(model, param) =>
                    {
                        "names a range, and an output needs the number inside it".to_owned()
                    }
                    Entry::Value(..) => continue,
                };
                let error = ReadError::new(format!(
                    "{name}, test {}: `{}` {lack}",
                    position + 1,
                    model.parameter(param).name
                ));
                return Err(error.advise(match suite.likely_renames(model, renames).first() {
                    Some(likely) => likely.advice(),
                    None => phrase![
                        "the suite must fit the model; ",
                        Remedy::Freeze,
                        " brings it up to date"
                    ],
                }));
            }
        }
        // What was expected then may stand under another heading, and must not be overlooked.
        let likely = suite.likely_renames(model, renames);
        if let Some(rename) = likely.iter().find(|rename| model.output_named(&rename.new).is_some())
            && role(&rename.old) == Role::Expected
        {
            let help =
                phrase![rename.advice(), "; if not, ", Remedy::Removed(vec![rename.old.clone()])];
            let message = format!("{name} has no column for the output `{}`", rename.new);
            return Err(ReadError::new(message).advise(help));
        }
        let mut plan = Self {
            expected: suite.outputs.clone(),
            spellings: suite.spellings.clone(),
            is_for_testers: suite.replaced.is_some(),
            retired_ids: suite.retired_ids().map(id_key).collect(),
            changes: (0..tests.len()).map(|test| Change::of_row(&suite.extra, test)).collect(),
            ..Self::numbered(model, tests)
        };
        let Some(column) = id_column(&suite.extra).map(|at| &suite.extra[at]) else {
            return Ok(plan);
        };
        plan.has_own_ids = true;
        let mut seen = FxHashSet::default();
        for (id, written) in plan.ids.iter_mut().zip(&column.cells) {
            // Tests that `--freeze` added have none, and their positions may be others' IDs.
            *id = if written.trim().is_empty() {
                format!("#{id}")
            } else {
                written.trim().to_owned()
            };
            if !seen.insert(id_key(id)) {
                let error = ReadError::new(format!(
                    "{name} has two tests whose `{}` is `{id}`",
                    column.name
                ));
                return Err(error
                    .help("give each test its own, or rename the column to match by row order"));
            }
        }
        Ok(plan)
    }
}
