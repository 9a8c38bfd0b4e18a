//! Every threshold, in the order of the steps that read them.
//!
//! A doc comment here is also the help that `tcsat thresholds` prints. Work is in rough nanoseconds
//! of one core, as [`work`](crate::work) counts it. No value in a range may overflow or divide by 0.

use super::thresholds;

/// The most work that a threshold takes, which is about three hours.
const MOST_WORK: u64 = 10_000_000_000_000;
/// The largest count that a threshold takes. It fits a `usize` of 32 bits.
const MOST_COUNT: u64 = 4_000_000_000;

thresholds! {
    /// How the efforts differ.
    effort: Effort {
        /// The best effort searches for this many times the work of the normal one.
        best_factor: u64 = 50, 1..=10_000;
    }

    /// How a problem is classed.
    problem: Problem {
        /// A problem is tied, like a feature model, if its rules link more parameters than this.
        many_tied: usize = 100, 0..=MOST_COUNT;
    }

    /// Which methods build the first suite.
    build: Build {
        /// The covering loop leaves a problem to IPOG or the pool if its table takes more words of
        /// eight bytes than this.
        largest_greedy_table: usize = 1 << 20, 0..=1 << 30;
        /// Where IPOG would be slow, or the covering loop is asked for, its table may take this
        /// many words.
        largest_tied_table: usize = 128 << 20, 0..=1 << 30;
        /// The covering loop runs beside IPOG if it takes at most this much work. The fast effort
        /// allows a tenth of it.
        most_greedy_work: u64 = 1_000_000_000, 0..=MOST_WORK;
        /// IPOG is skipped if a rule compares more parameters than this, as it mends sums slowly.
        most_summed_for_ipog: usize = 8, 0..=MOST_COUNT;
    }

    /// The covering loop.
    greedy: Greedy {
        /// The covering loop builds this many candidates for each test.
        candidates: usize = 8, 1..=256;
        /// On a very large problem it builds this many.
        fewer_candidates: usize = 2, 1..=256;
        /// A problem is very large if one test takes more work than this.
        most_work_for_all: u64 = 4_000_000, 0..=MOST_WORK;
        /// If the tests that start from seeds take more work than this, each gets one candidate.
        most_work_for_rivals: u64 = 500_000_000_000, 0..=MOST_WORK;
        /// Candidates are built in parallel if one test takes at least this much work.
        least_parallel_work: u64 = 60_000, 0..=MOST_WORK;
        /// A thread is added for each so many words of the table that a new test touches.
        least_parallel_words: u64 = 40_000, 1..=MOST_WORK;
    }

    /// Wide parameters that a feature model writes as switches.
    alternatives: Alternatives {
        /// Of the sets of switches that exclude each other, this many of the largest are compared
        /// to find the two with most pairs. 0 turns that off.
        most_compared: usize = 12, 0..=1_000;
    }

    /// In-parameter-order.
    ipog: Ipog {
        /// IPOG gives a tuple a new test once this many tests with room for it have rejected it.
        most_failures: usize = 32, 1..=MOST_COUNT;
    }

    /// The pool of uncovered tuples.
    pool: Pool {
        /// The pool holds at least this many tuples for each parameter. More give fewer tests, and
        /// take longer.
        pool_per_column: usize = 200, 1..=10_000;
        /// At a high strength the pool holds one tuple for this many sets of t - 1 parameters.
        prefixes_per_tuple: usize = 8, 1..=MOST_COUNT;
        /// That rule gives the pool no more tuples than this.
        largest_useful: usize = 50_000, 0..=100_000_000;
    }

    /// The sweep that refills the pool.
    gaps: Gaps {
        /// A sweep reads at most this many prefixes of tuples before it looks whether it has enough.
        largest_batch: usize = 32_768, 1..=100_000_000;
    }

    /// Starting from a constructed array.
    regular: Regular {
        /// Each search for an array gets at most this much work at the normal effort.
        most_search_work: u64 = 500_000_000, 0..=MOST_WORK;
        /// Each search for an array gets at most this much work for each of its tuples.
        search_work_per_tuple: u64 = 25_000, 0..=MOST_WORK;
        /// An array is passed over if the covering loop needs more work than this to complete it.
        most_filling_work: u64 = 4_000_000_000, 0..=MOST_WORK;
        /// This many random rows show what share of an array would break a rule.
        sample: usize = 48, 1..=1_000;
        /// An array is laid over the parameters in this many ways, to find one that breaks few rules.
        layings: usize = 12, 1..=10_000;
        /// A row that breaks a rule is split into at most this many.
        most_pieces: usize = 4, 1..=100;
    }

    /// Covering perfect hash families.
    families: Families {
        /// Hash families are sought in projective spaces of at most this many points. 0 turns that off.
        most_points: usize = 4000, 0..=50_000;
        /// Each further uncovered set of parameters halves the odds of a move this many times.
        coldness: u32 = 4, 1..=16;
    }

    /// Starter rows under a group.
    orbits: Orbits {
        /// The first search for starter rows tries each cell this many times. Each later one tries
        /// four times as often as the one before.
        first_tries: u64 = 100, 0..=100_000;
    }

    /// Cyclotomic arrays.
    residues: Residues {
        /// Cyclotomic arrays are tried for the primes below this. 0 turns that off.
        largest_prime: usize = 2000, 0..=50_000;
    }

    /// How much work shrinking gets.
    shrink: Shrink {
        /// Shrinking gets at least this much work at the normal effort.
        normal_work: u64 = 600_000_000, 0..=MOST_WORK;
        /// A large problem gets this much work for each tuple, if that is more.
        work_per_tuple: u64 = 40, 0..=MOST_WORK;
        /// If rules link more parameters than this, most steps need mending, and shrinking gets
        /// more work.
        few_tied: usize = 50, 0..=MOST_COUNT;
        /// For pairs, such a problem gets this much work for each cell of its first suite.
        tied_work_per_cell: u64 = 600, 0..=1_000_000;
        /// At a higher strength, such a problem gets this much work.
        tied_work_past_pairs: u64 = 5_000_000_000, 0..=MOST_WORK;
        /// Shrinking gets at most this much work at the normal effort, overtime included.
        most_normal_work: u64 = 24_000_000_000, 0..=MOST_WORK;
        /// While the suite keeps shrinking, the search may take this many times its work.
        longest_overtime: u64 = 4, 1..=1_000;
        /// This many workers search. Under a time limit there is at least one for each thread.
        workers: usize = 2, 1..=64;
    }

    /// Rebuilding a long suite in stages, from strength 4.
    staged: Staged {
        /// A suite is rebuilt in stages only if it has at least this many tests.
        least_tests: usize = 2_000, 0..=MOST_COUNT;
        /// It is rebuilt only if changing one cell takes at least this much work.
        least_change_work: u64 = 3_000, 0..=MOST_WORK;
        /// In each stage, a cell is in this many times as many tuples as in the stage before.
        growth: u64 = 4, 1..=1_000;
        /// A stage is not shrunk while it has less than this percentage of the first suite's size.
        least_percent: usize = 85, 0..=1_000;
        /// The stages are given up if one has more than this percentage of that size.
        most_percent: usize = 110, 0..=1_000;
    }

    /// The rounds in which the workers search.
    team: Team {
        /// Shrinking gives up after this much work for each tuple, without a smaller suite.
        patience_per_tuple: u64 = 100_000, 0..=1_000_000_000;
        /// The workers first meet after this much work. Later rounds grow with the work so far.
        first_round: u64 = 500_000, 1_000..=MOST_WORK;
        /// No round takes more work than this.
        longest_round: u64 = 100_000_000, 1_000..=MOST_WORK;
        /// A worker that is behind copies the best state only after this many times the work of a copy.
        search_per_copy: u64 = 20, 0..=1_000_000;
        /// Workers are left out until their states take at most this many bytes together.
        most_bytes: usize = 2_000_000_000, 0..=MOST_COUNT;
        /// Under a time limit, a worker looks this many times whether its round is over.
        slices_in_a_timed_round: u64 = 8, 1..=1_000;
    }

    /// One step of the local search.
    search: Search {
        /// Where rules apply, a missing tuple is tried in this many tests, with mending.
        mend_attempts: usize = 24, 1..=10_000;
        /// In a longer suite than this, the steps that read every test read only so many, or are rarer.
        many_tests: usize = 4096, 16..=MOST_COUNT;
    }

    /// Scoring the tests in one step.
    scoring: Scoring {
        /// All tests are scored at once if more than one in this many is under consideration.
        dense_share: usize = 6, 0..=100;
    }

    /// The choice between counters and folding.
    tally: Tally {
        /// When counters and folding are compared, a search is taken to change this many cells.
        changes_in_a_search: u64 = 100_000, 0..=MOST_WORK;
    }

    /// A counter for each tuple.
    counters: Counters {
        /// Counters serve at most this many tuples. Each takes eight bytes in each worker.
        most_tuples: usize = 32 << 20, 0..=1 << 28;
    }

    /// Bounds that need no search.
    counting: Counting {
        /// The search for the parameters with most tuples ends after reading this many cells.
        most_reads: usize = 2_000_000, 0..=MOST_COUNT;
        /// At most this many words are compared to find parameters whose values all combine.
        most_comparisons: usize = 50_000_000, 0..=MOST_COUNT;
    }

    /// How long the lower bound is worked on.
    bound: Bound {
        /// The search for a lower bound gets at least this much work without a gain.
        least_patience: u64 = 30_000_000, 0..=MOST_WORK;
        /// Candidates are picked anew after this many times the work of picking them, without a gain.
        candidates_patience: u64 = 3, 1..=1_000;
    }

    /// The tuples among which some that exclude each other are sought.
    candidates: Candidates {
        /// There are this many candidates for each test.
        for_each_test: usize = 6, 1..=1_000;
        /// There are at least this many candidates in all.
        fewest: usize = 12_000, 1..=200_000;
        /// There are at most this many. A suite of more than half as many tests gets no such search.
        most: usize = 32_000, 0..=200_000;
        /// One candidate in this many comes from the tests that hold no tuple of the best set.
        vacant_share: usize = 3, 2..=1_000_000;
    }

    /// The tabu search for tuples that exclude each other.
    clique: Clique {
        /// A tuple that leaves the set stays out for at least this many steps.
        tabu: usize = 7, 1..=10_000;
        /// One step in this many looks at a candidate that has two or three rivals in the set.
        probe_odds: usize = 4, 1..=1_000_000;
        /// One such candidate in this many is let in, though all its rivals must leave.
        force_odds: usize = 16, 1..=1_000_000;
        /// The search starts afresh after this many steps without growth, and two for each member.
        patience: usize = 500, 0..=100_000_000;
    }

    /// Deciding whether two tuples exclude each other.
    graph: Graph {
        /// If the CNF has at most this many literals, the solver decides what propagation cannot.
        largest_cnf_to_solve: usize = 20_000, 0..=MOST_COUNT;
    }

    /// Asking SAT whether a number of tests is enough.
    packing: Packing {
        /// SAT is asked for a bound only on suites of at most this many tests. 0 turns that off.
        most_tests: usize = 150, 0..=10_000;
        /// It is asked only if the copies of the rules, one for each test, have at most this many literals.
        most_literals: usize = 1_000_000, 0..=100_000_000;
        /// All tuples wait to join its formula if the suite holds at most this many, with repeats.
        most_tuples: u64 = 300_000, 0..=100_000_000;
        /// After each solution, at least this many of the tuples that it misses join the formula.
        tuples_per_round: usize = 12, 1..=1_000_000;
        /// A large formula gains one tuple for this many that it has.
        growth: usize = 24, 1..=1_000_000;
        /// When a solution holds all tuples that wait, this many others that it misses are sought.
        most_left_out: usize = 100_000, 1..=10_000_000;
        /// This many of those then wait to join the formula.
        most_added: usize = 5_000, 1..=10_000_000;
        /// Each call of the solver gets at least this many conflicts.
        conflicts_per_call: u64 = 100, 1..=1_000_000;
    }

    /// Lowering the cost of a suite.
    cost: Cost {
        /// The search for a cheaper suite gets this much work at the normal effort.
        normal_work: u64 = 600_000_000, 0..=MOST_WORK;
        /// It gives up after this much work for each tuple, without a cheaper suite.
        patience_per_tuple: u64 = 500_000, 0..=MOST_WORK;
        /// The problems take turns of this much work.
        round: u64 = 5_000_000, 1_000..=MOST_WORK;
        /// A changed cell stays as it is for this many steps.
        tabu: u32 = 3, 0..=100;
        /// A missing tuple is tried in this many tests.
        shortlist: usize = 16, 1..=10_000;
        /// The bound for one cost line reads at most this many cells.
        most_reads: usize = 2_000_000, 0..=MOST_COUNT;
        /// The solver then examines this many sets of parameters.
        sets_proved: usize = 8, 0..=10_000;
    }

    /// Sharing free cells evenly among values.
    balance: Balance {
        /// Evening out the values may take this much work to start, and as much again to change cells.
        most_work: u64 = 60_000_000, 0..=MOST_WORK;
        /// At the fast effort it may take this much.
        fast_work: u64 = 300_000, 0..=MOST_WORK;
        /// It passes over the parameters at most this many times.
        passes: usize = 6, 1..=1_000;
    }

    /// Putting the most useful tests first.
    order: Order {
        /// The order is judged on a sample of the sets of parameters, if tests times sets pass this.
        most_cells: usize = 400_000, 0..=MOST_COUNT;
        /// That sample has at least this many sets.
        fewest_sets: usize = 8, 1..=1_000_000;
    }

    /// Suites of a size that the caller chooses.
    budget: Budget {
        /// The search for the fullest suite of a given size gets this much work at the fast effort.
        fast_work: u64 = 20_000_000, 0..=MOST_WORK;
        /// It gets this much at the normal effort.
        normal_work: u64 = 600_000_000, 0..=MOST_WORK;
        /// It gets at most this much work for each tuple.
        work_per_tuple: u64 = 100_000, 0..=MOST_WORK;
        /// It lists the missing tuples, so it is skipped if there are more than this.
        most_missing: u64 = 2_000_000, 0..=MOST_COUNT;
        /// It is skipped if starting it takes more work than this.
        most_start_work: u64 = 5_000_000_000, 0..=MOST_WORK;
        /// A missing value weighs this much, where a missing tuple weighs 1.
        value_weight: i32 = 30_000, 1..=65_535;
        /// A missing outcome weighs this much.
        goal_weight: i32 = 1_000, 1..=65_535;
        /// At first, a move that loses one tuple is made once in this many times.
        first_odds: u64 = 10, 1..=10_000;
        /// At last, it is made once in this many times.
        last_odds: u64 = 200, 1..=10_000;
        /// Packing the forced interactions into few tests takes at most this many solver calls.
        packing_calls: usize = 20_000, 0..=MOST_COUNT;
        /// The search for tests that can make room for an outcome counts at most this many tuples.
        most_recounted_tuples: u64 = 1_000_000_000, 0..=MOST_WORK;
        /// Spare tests go to the next strength only if that has at most this many tuples.
        most_spare_tuples: u64 = 300_000_000, 0..=MOST_WORK;
    }

    /// Random samples of valid tests.
    sample: Sample {
        /// After this many repeats in a row, a random sample takes the remaining tests in order.
        most_repeats: usize = 200, 0..=1_000_000;
    }

    /// The published methods that tcsat is compared with.
    baselines: Baselines {
        /// The algorithm psst gets this much work for the implied pairs, and again for its walk.
        psst_work: u64 = 300_000_000, 0..=MOST_WORK;
        /// After this many useless tests in a row, the algorithm random starts from an uncovered tuple.
        most_misses: usize = 20, 0..=1_000_000;
        /// The ways abstract and submodels refuse a model if covering it takes more work than this.
        most_work: u64 = 10_000_000_000, 0..=MOST_WORK;
        /// The way submodels refuses a model that splits into more parts than this.
        most_submodels: usize = 2_000, 1..=500_000;
        /// It also refuses one whose parts have more tests than this together.
        most_submodel_tests: usize = 50_000, 0..=MOST_COUNT;
        /// Listing what large rules forbid takes at most this many questions to the solver.
        most_questions: usize = 200_000, 0..=MOST_COUNT;
        /// The way tuples refuses a model with more minimal forbidden tuples than this.
        most_primes: usize = 20_000, 0..=MOST_COUNT;
        /// It also refuses one if deriving them takes more comparisons than this.
        most_comparisons: usize = 100_000_000, 0..=MOST_COUNT;
    }
}
