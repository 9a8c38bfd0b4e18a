//! One module for each file format, into and out of [`tcsat_model`].

mod acts;
mod casa;
mod columns;
mod comments;
mod ctwedge;
mod dimacs;
mod features;
mod file;
mod fingerprint;
mod format;
mod infix;
mod input;
mod json;
mod load;
pub mod pict;
pub mod suite;
mod table;
mod tomato;
pub mod write;
mod xml;

pub use file::{ModelFile, ReadOptions};
pub use fingerprint::fingerprint;
pub use format::ModelFormat;
pub use input::{Body, Input};
pub use load::{CASA_RULES_HELP, casa_rules_names, is_model, parse_model_as, read_model};
pub use table::{DoubtfulRows, TableOptions, is_series, read_named_columns};
pub use tcsat_syntax::names::{help_with_value, loose, suggestion};
pub use tcsat_syntax::{Phrase, Remedy, Terms, phrase};
pub use tcsat_syntax::{ReadError, Source, TextEncoding, TextStyle, parse_model, parse_statement};
use tcsat_syntax::{cursor, meaning, names, order, quota, slips, source};
pub use tomato::{Filter, Selection};
pub use xml::escape_xml;
