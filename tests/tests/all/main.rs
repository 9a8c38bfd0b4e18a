//! All tests are one binary, so that they link once.

mod checking;
mod command_line;
mod covering;
mod docs;
mod encoding;
mod errors;
mod examples;
mod freezing;
mod language;
mod reading;
mod shared_models;
mod support;
mod verifying;
