//! What each operation of the search is counted as, in rough nanoseconds of one core.
//!
//! Effort is a sum of these, which is why it gives the same suite on any machine. They were fitted
//! to timings, and changing one changes suites.

/// Booking one rare tuple in the ledger.
pub const BOOKING: u64 = 12;
/// Putting a test on the shortlist.
pub const SHORTLISTING: u64 = 20;
/// Holding a missing tuple against the target.
pub const MATCHING: u64 = 20;
/// Crediting one test with it.
pub const CREDITING: u64 = 2;
/// Looking at a nogood's blocker, and at the rest of it.
pub const BLOCKER: u64 = 2;
pub const NOGOOD: u64 = 15;
/// One step of the clique search, or one closer look at two candidates.
pub const CLIQUE_STEP: u64 = 100;
/// Meeting a tuple that one test alone covers.
pub const SOLE_TUPLE: u64 = 15;

macro_rules! formulas {
    ($($(#[$doc:meta])* $name:ident($($size:ident),*) = $work:expr;)*) => {
        $($(#[$doc])* #[inline] pub const fn $name($($size: usize),*) -> u64 { ($work) as u64 })*
    };
}

formulas! {
    /// Finding the test that covers least alone.
    worth(tests, params) = tests * (3 + params / 4);
    /// Ranking a test's cells for the solver.
    ranking(cells) = 50 * cells;
    /// Finding the tests that lack one value of a tuple.
    nearest(words, values) = 2 * words * values;
    /// Ranking the tests under consideration.
    scoring(tests) = 150 + 3 * tests;
    /// Charging every test for the cells that would change.
    charging_all(cells, tests) = cells * (20 + tests / 3);
    /// The same for a few.
    charging_some(cells, words, tests) = cells * (20 + 4 * words) + 8 * tests;
    /// Sifting the missing tuples by their signatures.
    sifting(tuples) = 2 * tuples;
    /// Finding the tests in which one would be completed.
    completing(words) = 15 + 5 * words;

    /// Finding what a row costs.
    costing(lines) = 50 + 40 * lines;
    /// Writing values into a row.
    writing(values) = 20 + 2 * values;
    /// Asking whether numbers exist for a row.
    numbering(groups, sums) = 150 * groups + 15 * sums * sums;
    /// Finding the cheapest way out of a nogood.
    escaping(conditions) = 20 + 4 * conditions;
    /// Evaluating a large rule.
    evaluating(nodes) = 10 * nodes;

    /// Indexing the candidates for a clique by what they rule out.
    graph(tuples, ruled_out) = 200 * tuples + 6 * ruled_out;
    /// Finding the candidates that may share a test with one.
    companions(opponents, words) = (10 + opponents) * (10 + words / 2);
    /// Completing a test by propagation.
    witness(params) = 10 * params;
    /// Sorting the candidates by their number of rivals.
    sorting_rivals(digits, words) = (8 + digits) * words / 2;
    /// Changing that number for all of them.
    counting_rivals(digits, words) = digits * words / 2;
    /// Pricing one candidate against the members.
    pricing(words) = 40 + 2 * words;
    /// Finding the choices of a test that no other implies.
    strongest(cells) = 8 * cells;
    /// Looking for every pair of values in a suite.
    absent_pairs(values) = 3 * values * values;
    /// Building the formula that packs tuples into tests.
    packing(tuples, tests, literals) = 200 * tuples + 40 * tests * literals;
}
