//! Answers questions about models and about suites that exist already. It generates no suite.
//!
//! | Question | Where |
//! |---|---|
//! | What do the rules imply, and which of them are idle? | [`check`] |
//! | How do two models differ in meaning? | [`difference`] |
//! | What do these tests cover, pair by pair and test by test? | [`survey`] |
//! | Which of these tests are enough? | [`reduce()`] |
//! | Which test breaks this rule and no other? | [`breaking_tests`] |

mod breaking;
pub mod check;
pub mod difference;
mod reduce;
mod settings;
pub mod survey;

pub use breaking::breaking_tests;
pub use reduce::{Reduction, reduce};
