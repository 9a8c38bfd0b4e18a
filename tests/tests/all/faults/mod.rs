//! Inputs on which a wrong answer could pass for a right one.

mod frozen;
#[cfg(unix)]
mod keeping;
mod reading;
mod rules;
#[cfg(unix)]
mod signals;
mod verdicts;
mod writing;
