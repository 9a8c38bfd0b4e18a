//! All tests are one binary, so that they link once.

mod algorithms;
mod batch;
mod bench;
mod budgets;
mod business;
mod checking;
mod command_line;
mod converting;
mod covering;
mod differences;
mod docs;
mod encoding;
mod errors;
mod examples;
mod faults;
mod freezing;
mod fuzzing;
mod language;
mod old_suites;
mod other_models;
mod pict;
mod plans;
mod proofs;
mod ranges;
mod reading;
mod report;
mod reviewing;
#[cfg(unix)]
mod running;
mod shared_models;
mod sizes;
mod suite_formats;
mod support;
mod syntax;
mod tomato;
mod verifying;
