//! Every question that tcsat answers, asked of one [`Design`].
//!
//! ```
//! use tcsat_api::{Answer, Design, Options};
//!
//! let design = Design::parse("web.tcsat", "OS: Linux, macOS\nBrowser: Chrome, Safari\n\
//!                                          [rules]\nBrowser[Safari] -> OS[macOS]")?;
//! let suite = design.solve(None, &Options::default())?;
//! assert_eq!(suite.stats().tests, 3);
//!
//! let answer = design.explain("OS[Linux] and Browser[Safari]", &Options::default())?;
//! assert_eq!(answer.lines()[1], "  line 4: Browser[Safari] -> OS[macOS]");
//! assert!(!answer.data().possible);
//! # Ok::<(), tcsat_api::Error>(())
//! ```
//!
//! Nothing here prints or writes a file. Progress and cancelling are passed in through [`Options`].

pub mod check;
pub mod convert;
mod design;
pub mod diff;
pub mod draft;
pub mod edit;
pub mod effects;
mod error;
pub mod explain;
mod frozen;
pub mod infer;
mod narrow;
pub mod pict;
mod purpose;
pub mod reduce;
pub mod report;
pub mod review;
mod settings;
pub mod solve;
mod space;
mod table;
pub mod verify;
pub mod wording;

pub use design::{Answer, Design};
pub use error::Error;
pub use frozen::Frozen;
pub use settings::{Reading, Settings};
pub use space::{MOST_TABULATED, MOST_TABULATED_PARAMETERS, Space, TableAxis};
pub use table::Table;
pub use tcsat_formats::Input;
pub use tcsat_generator::{Effort, Options, Progress, Stop};
