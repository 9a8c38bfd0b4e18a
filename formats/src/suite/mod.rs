//! Suites as files: what people and tcsat write, read back against a model.

mod cells;
mod columns;

mod json;
mod markup;
mod read;
mod results;
mod table;
mod write;
pub(crate) mod xlsx;

pub use cells::{Ambiguity, CellReader, agrees_with, is_respelling, reads_as};
pub use json::test_json;
pub use markup::Scenario;
pub use read::{ExtraColumn, SuiteFile, read_suite};
pub use results::ResultsTable;
pub use table::aligned;
pub use write::{Frame, SuiteFormat, SuiteWriter, TestNotes, cell_text, printable};
