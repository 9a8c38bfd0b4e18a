//! The tests that were to be run, and what each is called.

use rustc_hash::FxHashSet;
use tcsat_formats::suite::{ExtraColumn, SuiteFile};
use tcsat_formats::{ReadError, loose};
use tcsat_model::{Entry, Model, Test, WrittenTest};

/// In order of preference.
pub const ID_HEADINGS: [&str; 9] =
    ["tcsat id", "id", "test id", "test_id", "testid", "test case", "test", "case", "#"];

#[derive(Clone, Debug)]
pub struct Plan {
    pub tests: Vec<Test>,
    /// Different from each other. A test without one goes by its position, from 1.
    pub ids: Vec<String>,
    pub has_own_ids: bool,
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
    pub fn numbered(tests: Vec<Test>) -> Self {
        Self {
            ids: (1..=tests.len()).map(|id| id.to_string()).collect(),
            tests,
            has_own_ids: false,
        }
    }

    /// `name` is what messages call the suite.
    pub fn of_suite(suite: &SuiteFile, name: &str, model: &Model) -> Result<Self, ReadError> {
        if suite.tests.is_empty() {
            return Err(ReadError::new(format!("{name} has no tests")));
        }
        let skip_rules = model.skip_rules();
        for (position, test) in suite.tests.iter().enumerate() {
            for ((parameter, entry), skips) in
                model.parameters.iter().zip(&test.entries).zip(&skip_rules)
            {
                let fault = match entry {
                    Entry::Unknown(text) => format!("`{}` has no value `{text}`", parameter.name),
                    Entry::Empty if skips.is_empty() => {
                        format!("`{}` has no value", parameter.name)
                    }
                    Entry::Empty | Entry::Value(..) => continue,
                };
                let error = ReadError::new(format!("{name}, test {}: {fault}", position + 1));
                return Err(error.help(
                    "the suite must fit the model; `tcsat solve --freeze` brings it up to date",
                ));
            }
        }
        let mut plan = Self::numbered(suite.tests.iter().map(WrittenTest::to_test).collect());
        let Some(column) = column_headed(&suite.extra, &ID_HEADINGS) else { return Ok(plan) };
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
