//! Runs a suite, and judges what happened against what the model expects.
//!
//! A table of results and a live run both become [`Observation`]s, which one judge turns into
//! verdicts. One fault raises one anomaly: expectations follow the inputs as the system took them.

mod credit;
mod journal;
mod judge;
mod junit;
mod observation;
mod plan;
mod protocol;
mod results;
mod reviewer;
mod runner;
mod status;
mod suspects;
mod verdict;

pub use credit::{credited, top_up};
pub use journal::Journal;
pub use judge::Judge;
pub use junit::junit;
pub use observation::{Observation, Ruling, StepReport, Trouble, Unchecked};
pub use plan::{Plan, id_key};
pub use results::{Results, read_results};
pub use runner::Runner;
pub use status::Mark;
pub use suspects::{Suspect, follow_up, suspects};
pub use verdict::{Anomaly, Fact, Judged, JudgedStep, TestVerdict};
