//! One module for each command.

pub mod bench;
pub mod check;
pub mod completions;
pub mod convert;
pub mod explain;
mod frozen;
pub mod pict;
pub mod report;
pub mod review;
pub mod run;
pub mod solve;
pub mod verify;
