//! The thresholds of the analyses, each under the module that reads it.

pub mod reduce {
    /// The most tuples to number, whether possible or not. Each takes about twenty bytes.
    pub const MOST_TUPLES: u64 = 100_000_000;
    /// The most tuples that the search looks at.
    pub const MOST_READS: usize = 300_000_000;
    /// The search gives up after this many looks without a gain, for each tuple that is needed.
    pub const PATIENCE_PER_TUPLE: usize = 100_000;
    /// How many tests are tried for one missing tuple.
    pub const CANDIDATES: usize = 64;
}

pub mod difference {
    /// With more shared values than this, their pairs are not compared one by one.
    pub const MOST_PAIRED_VALUES: usize = 4_000;
    /// The most tests that are examined for one rule.
    pub const MOST_WITNESSES: usize = 2_000;
}
