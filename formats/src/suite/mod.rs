//! Suites as files: what people and tcsat write, read back against a model.

mod cells;
mod columns;
mod delimited;
mod json;
mod read;
mod table;
mod write;

pub use cells::reads_as;
pub use json::test_json;
pub use read::{ExtraColumn, SuiteFile, read_suite};
pub use write::{SuiteFormat, SuiteWriter, TestNotes, cell_text, printable};
