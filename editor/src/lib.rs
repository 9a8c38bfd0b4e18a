//! The server behind `tcsat edit`. It gives a [session](tcsat_api::session) its files and threads,
//! and carries the page's questions to it.

mod assets;
mod guard;
mod platform;
mod server;

pub use server::{Server, Setup};
