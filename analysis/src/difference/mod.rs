//! How two models differ in meaning. Parameters, values and outputs correspond by their names.

mod demands;
mod narrowing;
mod outputs;
mod pairing;

pub use self::demands::{Unmatched, unmatched_costs, unmatched_forced};
pub use self::narrowing::{Cell, Exclusion, Narrowing, narrowing};
pub use self::outputs::{ChangedOutput, changed_outputs};
