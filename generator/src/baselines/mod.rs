//! Published methods that tcsat is compared with. Each builds a first suite through a
//! [`Task`](crate::task::Task), as a caller's own algorithm would.

mod handling;
mod psst;
mod random_tests;

pub use self::handling::Handling;
pub use self::psst::Psst;
pub use self::random_tests::RandomTests;
