//! These tests share one binary, so that they link once.

mod checking;
mod differences;
mod ranges;
mod reducing;
