//! What the user says about how a file is to be read.

use crate::{ModelFormat, Selection, TableOptions, TextEncoding};

#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The format of the model. Without it, the extension and the content choose one.
    pub format: Option<ModelFormat>,
    /// What PICT's sub-models require depends on the overall strength.
    pub strength: Option<usize>,
    /// The encoding of a file that is not UTF-8.
    pub encoding: Option<TextEncoding>,
    pub table: TableOptions,
    pub selection: Selection,
}
