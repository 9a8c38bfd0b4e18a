//! The thresholds of the analyses, each under the module that reads it.

pub mod reduce {
    /// Possible or not. Each takes about twenty bytes.
    pub const MOST_TUPLES: u64 = 100_000_000;
    /// Tuples looked at in the search: in all, and since its last gain for each that is needed.
    pub const MOST_READS: usize = 300_000_000;
    pub const PATIENCE_PER_TUPLE: usize = 100_000;
    /// Tests that are tried for one missing tuple.
    pub const CANDIDATES: usize = 64;
}

pub mod difference {
    /// Values whose pairs are all compared.
    pub const MOST_PAIRED_VALUES: usize = 4_000;
    /// Tests that are examined for one rule.
    pub const MOST_WITNESSES: usize = 2_000;
}
