//! Which tests meet which forced interactions.

use crate::{Cells, Model};

/// The rule for meeting a forced interaction. An invalid value stops the system early, so a test
/// that holds one counts only where no other test could.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Forcing {
    /// The positions of the forced interactions that are true only beside an invalid value.
    pub beside_invalid: Vec<usize>,
}

impl Forcing {
    /// Whether the test meets the forced interaction at this position.
    pub fn meets(&self, model: &Model, position: usize, test: &impl Cells) -> bool {
        model.is_true(&model.cover.forced[position].statement, test)
            && (self.beside_invalid.contains(&position) || model.invalid_parameter(test).is_none())
    }

    /// The labels of the forced interactions that the test meets.
    pub fn labels<'m>(&self, model: &'m Model, test: &impl Cells) -> Vec<&'m str> {
        let met =
            (0..model.cover.forced.len()).filter(|&position| self.meets(model, position, test));
        met.map(|position| model.cover.forced[position].label()).collect()
    }
}
