//! One module for each command.

pub mod check;
pub mod convert;
pub mod explain;
mod frozen;
pub mod pict;
pub mod solve;
pub mod verify;
