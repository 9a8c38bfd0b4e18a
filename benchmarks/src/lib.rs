//! Compares algorithms, solvers and other tools on equal terms: each run is a process of its own,
//! and each suite is verified.

mod compare;
mod contender;
mod coverwise;
mod measure;
mod plot;
mod record;
mod set;
mod synthetic;
mod trial;

pub use compare::{Standing, standings};
pub use contender::{Contender, Settings};
pub use measure::measure;
pub use plot::{cactus, size_over_time};
pub use record::{Figures, Record, Status, to_csv};
pub use set::{Case, read_set};
pub use synthetic::uniform_model;
pub use trial::Arena;
