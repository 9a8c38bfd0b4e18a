//! What tcsat asks of the operating system: files and signals. Nothing here prints.
//!
//! Every file that tcsat replaces or removes goes through a [`Target`], which promises three things:
//!
//! - What the file holds at that moment is copied first, unless it is known to be expendable.
//! - The file keeps its owner, group, permissions and links.
//! - New content that cannot take its place is saved beside it.

mod access;
mod copies;
mod destination;
mod error;
mod holder;
mod log;
pub mod signals;
mod snapshot;
mod stamp;
mod target;

pub use self::access::private_file;
pub use self::copies::{copy_to_new, is_previous, previous_names};
pub use self::destination::{Destination, Stream, is_same_file};
pub use self::error::{Error, Obstacle};
pub use self::log::Log;
pub use self::snapshot::Snapshot;
pub use self::stamp::{Content, written_as};
pub use self::target::{Draft, Target};
