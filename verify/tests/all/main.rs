//! These tests share one binary, so that they link once.

mod listing;
mod subsets;
