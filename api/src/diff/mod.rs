//! How two suites differ, or two models. An answer passes where there is no difference.

mod models;
mod renaming;
mod suites;

use serde::Serialize;
use tcsat_formats::suite::{PlainTable, Renames};
use tcsat_formats::{ModelFile, ReadError, ReadOptions, TableOptions, is_model};

pub use self::models::*;
pub use self::suites::*;
use crate::wording::and_more;
use crate::{Answer, Design, Error, Input, Options};

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Difference {
    Suites(SuiteDifference),
    Models(ModelDifference),
}

/// They are models if either is one beyond doubt, or a format is named. The `renames` apply to the
/// old one. Lists are cut at `limit`.
pub fn diff(
    inputs: [Input; 2],
    reading: &ReadOptions,
    renames: &Renames,
    limit: usize,
    options: &Options,
) -> Result<Difference, Error> {
    let holds_model = |input: &Input| is_model(input, reading.encoding);
    if reading.format.is_none() && !inputs.iter().any(holds_model) {
        let [old, new] = read_suites(&inputs, reading)?;
        return Ok(Difference::Suites(diff_suites(old, &new, renames, limit)?));
    }
    let [old, new] = inputs.map(|input| Design::read(&input, reading));
    let (old, new) = (old?, new?);
    Ok(Difference::Models(old.renamed(&new, renames)?.diff(&new, limit, options)?))
}

/// What the user says of a table's shape may hold for one of the two only, as when an old table is
/// compared with the suite that tcsat made of it. The reading with most names in common wins.
fn read_suites(inputs: &[Input; 2], reading: &ReadOptions) -> Result<[PlainTable; 2], ReadError> {
    let read = |input: &Input, options| PlainTable::read(input, options);
    let [old, new] = inputs.each_ref().map(|input| read(input, reading));
    let table = TableOptions {
        header_row: None,
        header_column: None,
        has_no_header: false,
        ..reading.table.clone()
    };
    if table == reading.table {
        return Ok([old?, new?]);
    }
    let unshaped = ReadOptions { table, ..reading.clone() };
    let [plain_old, plain_new] = inputs.each_ref().map(|input| read(input, &unshaped));
    let shared_names = |(old, new): &(&Result<PlainTable, _>, &Result<PlainTable, _>)| {
        let (old, new) = (old.as_ref().ok()?, new.as_ref().ok()?);
        Some(old.header.iter().filter(|name| new.header.contains(name)).count())
    };
    // Of equally good readings, the last is taken.
    let readings = [(&plain_old, &new), (&old, &plain_new), (&old, &new)];
    let (old, new) = readings.into_iter().max_by_key(shared_names).expect("there are three");
    Ok([old.clone()?, new.clone()?])
}

pub fn diff_suites(
    mut old: PlainTable,
    new: &PlainTable,
    renames: &Renames,
    limit: usize,
) -> Result<SuiteDifference, Error> {
    if !renames.renamed.is_empty() {
        renaming::rename_suite(&mut old, new, renames)?;
    }
    Ok(SuiteDifference::new(&old, new, limit)?)
}

impl Design {
    /// This model under the names that it has in the `new` one.
    pub fn renamed(&self, new: &Self, renames: &Renames) -> Result<Self, Error> {
        if renames.renamed.is_empty() {
            return Ok(self.clone());
        }
        let model = renaming::renamed_model(self.model(), new.model(), renames)?;
        Ok(ModelFile { model, ..self.file().clone() }.into())
    }
}

impl Answer for Difference {
    type Data = Self;

    fn data(&self) -> Self {
        self.clone()
    }

    fn lines(&self) -> Vec<String> {
        match self {
            Self::Suites(suites) => suites.lines(),
            Self::Models(models) => models.lines(),
        }
    }

    fn passes(&self) -> bool {
        match self {
            Self::Suites(suites) => suites.same,
            Self::Models(models) => models.same,
        }
    }
}

/// Nothing where there are none.
fn listing(heading: &str, items: &[String]) -> Option<String> {
    (!items.is_empty()).then(|| format!("{heading}: {}", items.join(", ")))
}

fn section(heading: &str, count: usize, items: Vec<String>) -> Vec<String> {
    let more = and_more(items.len(), count);
    let heading = (count > 0).then(|| format!("{heading}: {count}"));
    heading.into_iter().chain(crate::wording::indented(items)).chain(more).collect()
}
