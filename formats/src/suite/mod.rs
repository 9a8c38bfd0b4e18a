//! Suites as files: what people and tcsat write, read back against a model.

mod cells;
mod change;
mod columns;
mod configuration;
pub mod formula;
mod gherkin;
mod grid;
pub mod headings;
pub(crate) mod json;
mod leeway;
mod markdown;
mod matrix;
mod plain;
pub mod plan;
mod read;
mod renames;
mod results;
mod rewrite;
mod spellings;
mod table;
mod write;
pub(crate) mod xlsx;

pub use self::cells::{
    Ambiguity, CellReader, agrees_with, has_meaning, is_respelling, is_same_amount, is_same_text,
    reads_as, says_skipped,
};
pub use self::change::Change;
pub use self::configuration::names_configuration;
pub use self::gherkin::Template;
pub use self::grid::{ExtraColumn, SuiteOptions};
pub use self::json::{JsonTest, json_test};
pub use self::plain::PlainTable;
pub use self::read::{SuiteFile, WrongOutput, parse_suite, read_suite};
pub use self::renames::{LikelyRename, Renames};
pub use self::results::ResultsTable;
pub use self::rewrite::with_names_changed;
pub use self::spellings::{Spellings, cell_text};
pub use self::table::aligned;
pub use self::write::{Frame, SuiteFormat, SuiteWriter, TestNotes, printable};
