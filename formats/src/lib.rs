//! One module for each file format, into and out of [`tcsat_model`].

mod acts;
mod budget;
mod casa;
mod cursor;
mod dimacs;
mod error;
mod infix;
mod load;
mod names;
mod source;
pub mod suite;
mod tcsat;

pub use error::ReadError;
pub use load::{ModelFile, ModelFormat, read_model};
pub use names::help_with_value;
pub use source::{FILE_SIZE_LIMIT, Source};
pub use tcsat::{parse_model, parse_statement};
