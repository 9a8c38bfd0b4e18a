//! The groups of options in `--help`. A group stands where its first option is declared.

pub const OUTPUT: &str = "Writing the suite";
pub const EARLIER_TESTS: &str = "Earlier tests";
pub const SIZE: &str = "Fewer, more or other tests";
pub const SEARCH: &str = "Searching";
pub const RESEARCH: &str = "Methods and evidence";
pub const FINDINGS: &str = "Files to write from the results";
pub const READING: &str = "Reading files";
pub const TESTOMATON: &str = "Testomaton models";
