//! One module for each file format, into and out of [`tcsat_model`].

mod acts;
mod budget;
mod casa;
mod columns;
mod ctwedge;
mod cursor;
mod delimited;
mod dimacs;
mod error;
mod features;
mod fingerprint;
mod folder;
mod infix;
mod json;
mod load;
mod names;
pub mod pict;
mod source;
pub mod suite;
mod tcsat;
mod tomato;
mod workbook;
pub mod write;
mod xml;

pub use delimited::read_named_columns;
pub use error::ReadError;
pub use fingerprint::fingerprint;
pub use folder::{FolderContents, find_models};
pub use load::{ModelFile, ModelFormat, ReadOptions, parse_model_as, read_model};
pub use names::{help_with_value, loose, suggestion};
pub use source::{FILE_SIZE_LIMIT, Source};
pub use tcsat::{parse_model, parse_statement};
pub use tomato::{Filter, Selection};
pub use xml::escape_xml;
