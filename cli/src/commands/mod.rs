//! One module for each command.

pub mod check;
pub mod explain;
mod frozen;
pub mod solve;
pub mod verify;
