//! These tests share one binary, so that they link once.

mod algorithms;
mod budgets;
mod costs;
mod covering;
mod everyday;
mod freezing;
mod ranges;
mod stopping;
mod thresholds;
