//! The `.tcsat` language, as `docs/language.md` describes it: reading, printing and editing.
//!
//! A statement is read against the declared names, so one pass finds both what a text means and
//! where its parts lie. [`parse_model`] keeps the first. A [`Document`] keeps the second too, as a
//! tree that holds every byte.
//!
//! ```
//! use tcsat_syntax::{Document, Source};
//!
//! let text = "OS: linux, mac  # for now\n[rules]\nnever OS[mac]\n";
//! let document = Document::parse(Source::new("web.tcsat", text));
//! let renamed = document.rename_value("OS".into(), "mac", "macOS")?;
//! assert_eq!(renamed.to_string(), "OS: linux, macOS  # for now\n[rules]\nnever OS[macOS]\n");
//! # Ok::<(), tcsat_syntax::ReadError>(())
//! ```
//!
//! The public modules also serve the readers of other formats.

pub mod cursor;
mod edit;
mod error;
pub mod meaning;
pub mod names;
pub mod order;
pub mod parse;
pub mod print;
pub mod quota;
mod quoting;
mod remedy;
pub mod slips;
pub mod source;
mod text;
pub mod tree;

pub use edit::{
    Completion, Declaration, Declared, Document, Item, Lexeme, Line, Removal, Role, Section,
};
pub use error::{Diagnostic, ReadError};
pub use parse::{parse_model, parse_statement};
pub use remedy::{Phrase, Remedy, Terms};
pub use source::Source;
pub use text::{TextEncoding, TextStyle};
