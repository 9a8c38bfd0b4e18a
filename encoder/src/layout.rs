//! One numbering for the values of all parameters.

use std::ops::Range;

use tcsat_model::{Cells, Model, ParamId, Test, ValueId, index_type};

use crate::bits::Matrix;

index_type! {
    /// One parameter taking one value. A skippable parameter has one more choice, its last,
    /// which stands for being skipped.
    Choice(u32)
}

/// One choice for each parameter, and then for each helper.
pub type Row = Vec<Choice>;

/// Numbers the choices of all parameters, one parameter after another.
#[derive(Clone, Debug)]
pub struct Layout {
    /// The first choice of each parameter, and then the number of all choices.
    starts: Vec<usize>,
    /// The parameter of each choice.
    owners: Vec<ParamId>,
    skippable: Vec<bool>,
    column_count: usize,
}

impl Layout {
    pub fn new(model: &Model) -> Self {
        let skippable: Vec<bool> =
            model.skip_rules().iter().map(|rules| !rules.is_empty()).collect();
        let mut starts = vec![0];
        let mut owners = Vec::new();
        for param in (0..model.variable_count()).map(ParamId::new) {
            let size = model.parameter(param).values.len() + usize::from(skippable[param.index()]);
            owners.extend(std::iter::repeat_n(param, size));
            starts.push(owners.len());
        }
        Self { starts, owners, skippable, column_count: model.parameters.len() }
    }

    /// The number of parameters that a test has cells for. The model's helpers come after them.
    #[inline]
    pub fn column_count(&self) -> usize {
        self.column_count
    }

    /// The number of parameters and helpers.
    #[inline]
    pub fn param_count(&self) -> usize {
        self.skippable.len()
    }

    #[inline]
    pub fn choice_count(&self) -> usize {
        self.owners.len()
    }

    pub fn params(&self) -> impl Iterator<Item = ParamId> + use<> {
        (0..self.param_count()).map(ParamId::new)
    }

    pub fn all_choices(&self) -> impl Iterator<Item = Choice> + use<> {
        (0..self.choice_count()).map(Choice::new)
    }

    /// The indices of a parameter's choices.
    #[inline]
    pub fn range(&self, param: ParamId) -> Range<usize> {
        self.starts[param.index()]..self.starts[param.index() + 1]
    }

    #[inline]
    pub fn choices(
        &self,
        param: ParamId,
    ) -> impl DoubleEndedIterator<Item = Choice> + Clone + use<> {
        self.range(param).map(Choice::new)
    }

    #[inline]
    pub fn param(&self, choice: Choice) -> ParamId {
        self.owners[choice.index()]
    }

    pub fn choice(&self, param: ParamId, value: ValueId) -> Choice {
        Choice::new(self.starts[param.index()] + value.index())
    }

    /// The choice that stands for skipping the parameter, if it can be skipped.
    pub fn skip(&self, param: ParamId) -> Option<Choice> {
        self.skippable[param.index()].then(|| Choice::new(self.range(param).end - 1))
    }

    /// The value of a choice, or `None` for a skip.
    #[inline]
    pub fn value(&self, choice: Choice) -> Option<ValueId> {
        let param = self.param(choice);
        let value = ValueId::new(choice.index() - self.starts[param.index()]);
        (self.skip(param) != Some(choice)).then_some(value)
    }

    /// The test's choices, without the helpers. Returns `None` if the test leaves a parameter empty
    /// that cannot be skipped.
    pub fn row(&self, test: &Test) -> Option<Row> {
        let choice = |param| match test.cell(param) {
            Some(value) => Some(self.choice(param, value)),
            None => self.skip(param),
        };
        self.params().take(self.column_count).map(choice).collect()
    }

    pub fn test(&self, row: &[Choice]) -> Test {
        Test::new(row[..self.column_count].iter().map(|&choice| self.value(choice)).collect())
    }

    /// For each choice, the set of the rows that hold it.
    pub fn holders(&self, rows: &[impl AsRef<[Choice]>]) -> Matrix {
        Matrix::holders(self.choice_count(), rows.len(), |test| {
            rows[test].as_ref().iter().map(|choice| choice.index())
        })
    }

    /// The parameters and values of a tuple, without its skips.
    pub fn values(&self, tuple: &[Choice]) -> Vec<(ParamId, ValueId)> {
        tuple.iter().filter_map(|&choice| Some((self.param(choice), self.value(choice)?))).collect()
    }

    #[inline]
    pub fn row_holds(&self, row: &[Choice], tuple: &[Choice]) -> bool {
        tuple.iter().all(|&choice| row[self.param(choice).index()] == choice)
    }
}

/// Lets the model evaluate its statements on a row.
pub struct RowCells<'a>(pub &'a Layout, pub &'a [Choice]);

impl Cells for RowCells<'_> {
    #[inline]
    fn cell(&self, param: ParamId) -> Option<ValueId> {
        self.0.value(self.1[param.index()])
    }
}
