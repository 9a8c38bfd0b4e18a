//! Which column of a table holds what.

use tcsat_model::{Model, ParamId};

use crate::names::NameIndex;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Column {
    Param(ParamId),
    Output(usize),
}

pub struct ColumnNames(NameIndex<Column>);

impl ColumnNames {
    pub fn new(model: &Model) -> Self {
        let params =
            model.param_ids().map(|id| (model.parameter(id).name.as_str(), Column::Param(id)));
        let outputs = model
            .outputs
            .iter()
            .enumerate()
            .map(|(at, output)| (output.name.as_str(), Column::Output(at)));
        Self(params.chain(outputs).collect())
    }

    /// The meaning of each heading. An exact name beats one in another letter case, so that an
    /// `ID` column can stand beside a parameter `id`.
    pub fn identify(&self, headings: &[String]) -> Vec<Option<Column>> {
        let exact =
            |heading: &String| self.0.exact(heading).or_else(|| self.0.exact(heading.trim()));
        let taken: rustc_hash::FxHashSet<Column> = headings.iter().filter_map(exact).collect();
        let loose = |heading: &String| self.0.get(heading).filter(|column| !taken.contains(column));
        headings.iter().map(|heading| exact(heading).or_else(|| loose(heading))).collect()
    }

    /// How many different columns of the model the headings name.
    pub fn count_in(&self, headings: &[String]) -> usize {
        self.identify(headings).into_iter().flatten().collect::<rustc_hash::FxHashSet<_>>().len()
    }
}
