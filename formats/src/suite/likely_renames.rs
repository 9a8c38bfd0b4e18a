//! Noticing that a column or a value of a suite has a new name in the model.

use rustc_hash::FxHashSet;
use tcsat_model::{Entry, Model, ParamId, Parameter, Value};

use super::cells::CellReader;
use super::renames::{Renames, behaviours_of};
use super::{ExtraColumn, SuiteFile};
use crate::headings::{Role, role};
use crate::names::nearest;
use crate::{Phrase, ReadError, Remedy, phrase};

/// At most this many likely renames are named.
const MOST_DOUBTS: usize = 8;

/// A column or a value that seems to have a new name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LikelyRename {
    /// The old name, as `--rename` and `--removed` take it.
    pub old: String,
    pub new: String,
    pub sentence: String,
}

impl LikelyRename {
    pub fn advice(&self) -> Phrase {
        phrase![self.sentence.as_str(), "; if so, pass ", Remedy::Rename(vec![self.names()])]
    }

    fn names(&self) -> [String; 2] {
        [self.old.clone(), self.new.clone()]
    }
}

impl SuiteFile {
    /// Fails where tests would be changed because a name seems to have been.
    pub fn refuse_likely_renames(
        &self,
        name: &str,
        model: &Model,
        renames: &Renames,
    ) -> Result<(), ReadError> {
        let likely = self.likely_renames(model, renames);
        if likely.is_empty() {
            return Ok(());
        }
        let sentences: Vec<&str> = likely.iter().map(|rename| rename.sentence.as_str()).collect();
        let error = ReadError::new(format!("{name}: {}", sentences.join("; ")));
        Err(error.advise(phrase![
            "to keep the tests, pass ",
            Remedy::Rename(likely.iter().map(LikelyRename::names).collect()),
            "; for a name that really was removed, pass ",
            Remedy::Removed(likely.iter().map(|rename| rename.old.clone()).collect()),
        ]))
    }

    /// The first few renames that the suite suggests, those of columns before those of values.
    pub fn likely_renames(&self, model: &Model, renames: &Renames) -> Vec<LikelyRename> {
        let mut likely = self.renamed_columns(model, renames);
        for param in model.param_ids() {
            likely.extend(self.renamed_values(model, param, renames));
            if likely.len() >= MOST_DOUBTS {
                break;
            }
        }
        likely.truncate(MOST_DOUBTS);
        likely
    }

    fn renamed_columns(&self, model: &Model, renames: &Renames) -> Vec<LikelyRename> {
        let mut unclaimed: Vec<&ExtraColumn> =
            self.extra.iter().filter(|column| !renames.was_removed(&column.name)).collect();
        unclaimed
            .retain(|column| column.filled().next().is_some() && !column.name.trim().is_empty());
        let outputs = model.output_ids().filter(|&output| self.outputs[output.index()].is_none());
        let mut absent: Vec<(Parameter, bool)> =
            self.absent.iter().map(|&param| (model.parameter(param).clone(), true)).collect();
        absent.extend(outputs.map(|output| (behaviours_of(model, output), false)));

        let mut likely = Vec::new();
        // Stronger evidence is matched first, so that two renames are not crossed.
        for least in
            [Likeness::SameValuesAndName, Likeness::SameValues, Likeness::Name, Likeness::Shape]
        {
            absent.retain(|(wanted, is_input)| {
                if likely.len() == MOST_DOUBTS || unclaimed.is_empty() {
                    return true;
                }
                let reader = CellReader::new(wanted);
                let fits =
                    |column: &&ExtraColumn| likeness(column, wanted, &reader, *is_input) >= least;
                let Some(position) = unclaimed.iter().position(fits) else { return true };
                let old = unclaimed.remove(position).name.trim().to_owned();
                let new = wanted.name.clone();
                likely.push(LikelyRename {
                    sentence: format!("`{old}` seems to have become `{new}`"),
                    old,
                    new,
                });
                false
            });
        }
        likely
    }

    fn renamed_values(
        &self,
        model: &Model,
        param: ParamId,
        renames: &Renames,
    ) -> Vec<LikelyRename> {
        let parameter = model.parameter(param);
        let entries = || self.tests.iter().map(|test| &test.entries[param.index()]);
        let mut seen = FxHashSet::default();
        let unknown = entries().filter_map(|entry| match entry {
            Entry::Unknown(text) => {
                Some(text.trim_start_matches('~')).filter(|text| seen.insert(*text))
            }
            _ => None,
        });
        let is_explained = |old: &&str| {
            // Such a number is outside its range, whatever the range is called.
            let is_outside = parameter.has_ranges() && old.parse::<f64>().is_ok();
            is_outside
                || renames.was_removed(old)
                || renames.was_removed(&format!("{}[{old}]", parameter.name))
        };
        let unknown: Vec<&str> =
            unknown.filter(|old| !is_explained(old)).take(10 * MOST_DOUBTS).collect();
        if unknown.is_empty() {
            return Vec::new();
        }
        let used: FxHashSet<_> = entries().filter_map(Entry::value).collect();
        // A name that the suite uses already is another value, however alike the two look.
        let unused = parameter.value_ids().filter(|value| !used.contains(value));
        let unused: Vec<&str> = unused.map(|value| parameter.value(value).name()).collect();
        let mut near: Vec<Option<&str>> = Vec::new();
        for old in &unknown {
            let unclaimed = unused.iter().copied().filter(|name| !near.contains(&Some(name)));
            near.push(nearest(old, unclaimed));
        }
        let mut spare = unused.iter().copied().filter(|name| !near.contains(&Some(name)));
        let rename = |(&old, near): (&&str, &Option<&str>)| {
            // What looks like a slip for a name in use has not become some unrelated name.
            let is_slip = || nearest(old, parameter.values.iter().map(Value::name)).is_some();
            let new = near.or_else(|| if is_slip() { None } else { spare.next() })?.to_owned();
            let is_old = |entry: &Entry| match entry {
                Entry::Unknown(text) => text.trim_start_matches('~') == old,
                _ => false,
            };
            let has_old =
                |other: ParamId| self.tests.iter().any(|test| is_old(&test.entries[other.index()]));
            let is_elsewhere = model.param_ids().any(|other| other != param && has_old(other));
            Some(LikelyRename {
                sentence: format!("`{old}` of `{}` seems to have become `{new}`", parameter.name),
                old: if is_elsewhere {
                    format!("{}[{old}]", parameter.name)
                } else {
                    old.to_owned()
                },
                new,
            })
        };
        unknown.iter().zip(&near).filter_map(rename).collect()
    }
}

/// How much a column that the model does not know resembles one that the suite lacks.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    None,
    /// It is filled like a parameter of this size, and its heading is no usual one for records.
    Shape,
    Name,
    SameValues,
    SameValuesAndName,
}

fn likeness(
    column: &ExtraColumn,
    wanted: &Parameter,
    reader: &CellReader,
    is_input: bool,
) -> Likeness {
    let cells: FxHashSet<&str> = column.filled().collect();
    let role = role(&column.name);
    let known = cells.iter().filter(|cell| reader.knows(cell)).count();
    let is_near = nearest(&column.name, [wanted.name.as_str()]).is_some();
    // A parameter may be called `Priority` or `Status`, so its values count even under such a heading.
    let has_values = match role {
        Role::Id | Role::Log | Role::Observed => false,
        Role::Remark | Role::Verdict => known == cells.len() && known > 1,
        Role::Expected | Role::Other => 2 * known >= cells.len(),
    };
    let is_full = column.filled().count() == column.cells.len();
    match (has_values, is_near) {
        (true, true) => Likeness::SameValuesAndName,
        (true, false) => Likeness::SameValues,
        (false, true) if role == Role::Other => Likeness::Name,
        _ if role == Role::Other
            && is_input
            && is_full
            && (2..=wanted.values.len()).contains(&cells.len()) =>
        {
            Likeness::Shape
        }
        _ => Likeness::None,
    }
}
