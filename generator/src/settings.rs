//! The thresholds that decide which suite comes out, each under the module that reads it.
//!
//! Work is in rough nanoseconds of one core, as [`work`](crate::work) counts it.

pub mod build {
    /// Past this many words in the covering loop's table, IPOG takes over.
    pub const LARGEST_GREEDY_TABLE: usize = 1 << 20;
    /// The table may grow to this many words where IPOG would be slow.
    pub const LARGEST_TIED_TABLE: usize = 128 << 20;
    /// The covering loop competes with IPOG up to this much work, or a tenth of it at fast effort.
    pub const MOST_GREEDY_WORK: u64 = 1_000_000_000;
    /// IPOG mends a sum by trying each value of each cell in it, which is slow past this many.
    pub const MOST_SUMMED_FOR_IPOG: usize = 8;
}

pub mod greedy {
    /// The candidates for each test. The number is fixed, so that the suite does not depend on the
    /// number of threads.
    pub const CANDIDATES: usize = 8;
    /// The candidates on very large problems, where shrinking makes better use of the time.
    pub const FEWER_CANDIDATES: usize = 2;
    /// Past this much work for one test, a problem counts as very large.
    pub const MOST_WORK_FOR_ALL: u64 = 4_000_000;
    /// Past this much work for all the sown tests, each of them gets one candidate.
    pub const MOST_WORK_FOR_RIVALS: u64 = 500_000_000_000;
    /// Work for one test, below which handing candidates to another thread costs more than it saves.
    pub const LEAST_PARALLEL_WORK: u64 = 60_000;
}

pub mod ipog {
    /// A tuple gets a new test once this many tests have had room for it but rejected it.
    pub const MOST_FAILURES: usize = 32;
}

pub mod pool {
    /// Tuples in the pool for each column of the layer. More give fewer tests, each more slowly.
    pub const POOL_PER_COLUMN: usize = 200;
    /// At a high strength the pool has one tuple for this many prefixes, so that it takes about as
    /// long as IPOG would.
    pub const PREFIXES_PER_TUPLE: usize = 8;
    pub const LARGEST_USEFUL: usize = 50_000;
}

pub mod gaps {
    /// Prefixes that one thread looks at in one go.
    pub const SHARE: usize = 512;
    /// Prefixes between two looks at whether the pool is full.
    pub const LARGEST_BATCH: usize = 64 * SHARE;
}

pub mod regular {
    /// The most work for each search for an array, at the normal effort.
    pub const MOST_SEARCH_WORK: u64 = 500_000_000;
    pub const SEARCH_WORK_PER_TUPLE: u64 = 25_000;
    /// The most work for filling the cells of one array.
    pub const MOST_FILLING_WORK: u64 = 4_000_000_000;
    /// Random rows that show how many of an array's would break a rule.
    pub const SAMPLE: usize = 48;
    /// Ways to lay an array over the columns, of which the one that breaks fewest rules is taken.
    pub const LAYINGS: usize = 12;
    /// The most rows into which a row that breaks a rule is split.
    pub const MOST_PIECES: usize = 4;
}

pub mod alternatives {
    /// The most sets of alternatives whose pairs are counted.
    pub const MOST_COMPARED: usize = 12;
}

pub mod problem {
    /// Parameters in one component, past which a problem is treated as a feature model.
    pub const MANY_TIED: usize = 100;
}

pub mod shrink {
    /// The least work at the normal effort. It tends to take a little longer than it counts.
    pub const NORMAL_WORK: u64 = 600_000_000;
    /// Large problems get more, as each step takes longer there.
    pub const WORK_PER_TUPLE: u64 = 40;
    /// Where rules tie more parameters together, most steps need mending, and the search gets more.
    pub const FEW_TIED: usize = 50;
    pub const TIED_WORK_PER_CELL: u64 = 600;
    pub const TIED_WORK_PAST_PAIRS: u64 = 5_000_000_000;
    /// The most work for any problem at the normal effort, overtime included.
    pub const MOST_NORMAL_WORK: u64 = 24_000_000_000;
    /// The number of workers is fixed, so that the suite does not depend on the number of threads.
    pub const WORKERS: usize = 2;
    /// The best effort does this many times the work of the normal one.
    pub const BEST_FACTOR: u64 = 50;
    /// While the suite keeps shrinking, the search may go on for this many times its budget.
    pub const LONGEST_OVERTIME: u64 = 4;
}

pub mod staged {
    /// Tests go one at a time, so the whole search gets through a shorter suite, even with slow steps.
    pub const LEAST_TESTS: usize = 2_000;
    /// Stages gain nothing if changing one cell of the whole problem takes less work than this.
    pub const LEAST_CHANGE_WORK: u64 = 3_000;
    /// A stage has so many times the sets of columns through one cell of the stage before.
    pub const GROWTH: u64 = 4;
    /// A stage with less than this percentage of the whole suite's size does not decide that size.
    pub const LEAST_PERCENT: usize = 85;
    /// Above this percentage, shrinking a stage will not win enough back.
    pub const MOST_PERCENT: usize = 110;
}

pub mod team {
    /// Work without a smaller suite after which a search gives up, for each tuple of its problem.
    pub const PATIENCE_PER_TUPLE: u64 = 100_000;
    /// Rounds grow with the work so far, between these two.
    pub const FIRST_ROUND: u64 = 500_000;
    pub const LONGEST_ROUND: u64 = 100_000_000;
    /// Workers that are behind catch up only after this many times the work of copying a state.
    pub const SEARCH_PER_COPY: u64 = 20;
    /// The most memory for all the workers' states.
    pub const MOST_BYTES: usize = 2_000_000_000;
    pub const SLICES_IN_A_TIMED_ROUND: u64 = 8;
}

pub mod search {
    /// The work between two looks at whether to stop.
    pub const WORK_PER_STOP_CHECK: u64 = 200_000;
    /// Tests in which a tuple is tried with mending. With 8, tightly tied models shrank much slower.
    pub const MEND_ATTEMPTS: usize = 24;
    /// In a larger suite, the steps that read every test read only so many, or come more rarely.
    pub const MANY_TESTS: usize = 4096;
}

pub mod scoring {
    /// Scoring every test at once is quicker than picking out more than one in this many.
    pub const DENSE_SHARE: usize = 6;
}

pub mod tally {
    /// The work of starting a tally is spread over this many changes, when methods are compared.
    pub const CHANGES_IN_A_SEARCH: u64 = 100_000;
}

pub mod counters {
    /// The most tuples that get counters. Each takes eight bytes in each worker.
    pub const MOST_TUPLES: usize = 32 << 20;
}

pub mod bound {
    /// Work without a better bound that is always worth spending, in rough nanoseconds.
    pub const LEAST_PATIENCE: u64 = 30_000_000;
    /// Candidates are picked anew after this many times the work of picking them, without a gain.
    pub const CANDIDATES_PATIENCE: u64 = 3;
}

pub mod candidates {
    /// Candidates for a clique, and the least and most that there are in all.
    pub const FOR_EACH_TEST: usize = 6;
    pub const FEWEST: usize = 12_000;
    pub const MOST: usize = 32_000;
    /// One in so many candidates is kept for the tests that hold no member.
    pub const VACANT_SHARE: usize = 3;
}

pub mod clique {
    /// Steps for which a member that left stays out, at least.
    pub const TABU: usize = 7;
    /// One step in so many looks at a candidate with two or three rivals.
    pub const PROBE_ODDS: usize = 4;
    /// Of those, one in so many is let in even if they prove real.
    pub const FORCE_ODDS: usize = 16;
    /// Steps without growth before a fresh start, besides a few for each member.
    pub const PATIENCE: usize = 500;
}

pub mod graph {
    /// Literals in the CNF, up to which the solver settles what propagation leaves open.
    pub const LARGEST_CNF_TO_SOLVE: usize = 20_000;
}

pub mod counting {
    /// Cells read, past which the narrower sets of columns go unseen.
    pub const MOST_READS: usize = 2_000_000;
    /// The most words that are compared to find columns whose values all combine.
    pub const MOST_COMPARISONS: usize = 50_000_000;
}

pub mod packing {
    /// Past any of these three, SAT is not asked for a bound.
    pub const MOST_TESTS: usize = 150;
    /// Tuples in the suite, counting repeats; and literals in all the copies of the rules.
    pub const MOST_TUPLES: u64 = 300_000;
    pub const MOST_LITERALS: usize = 1_000_000;
    /// Missing tuples that are added to the formula after each solution.
    pub const TUPLES_PER_ROUND: usize = 12;
    /// A large formula gains one tuple for this many that it has, instead.
    pub const GROWTH: usize = 24;
    /// When a solution holds all that wait: the tuples that are sought, and those then taken up.
    pub const MOST_LEFT_OUT: usize = 100_000;
    pub const MOST_ADDED: usize = 5_000;
    /// The work that one propagation of the SAT solver is counted as.
    pub const PROPAGATION_WORK: u64 = 60;
    pub const CONFLICTS_PER_CALL: u64 = 100;
}

pub mod order {
    /// Past this many tests times sets of parameters, the sets are sampled.
    pub const MOST_CELLS: usize = 400_000;
    pub const FEWEST_SETS: usize = 8;
}

pub mod families {
    /// The most points of a projective space that is searched.
    pub const MOST_POINTS: usize = 4000;
    /// Each further uncovered set makes a move less likely by this many halvings.
    pub const COLDNESS: u32 = 4;
}

pub mod orbits {
    /// Rough nanoseconds to find the orbit of a tuple, and to move one in the search.
    pub const LABEL_WORK: u64 = 15;
    pub const MOVE_WORK: u64 = 3;
    /// Tries for each cell of the starters, in the first pass over the groups.
    pub const FIRST_TRIES: u64 = 100;
}

pub mod residues {
    /// The largest prime that is tried as a modulus.
    pub const LARGEST_PRIME: usize = 2000;
}

pub mod psst {
    /// The most work for the implied constraints, and again for the walk.
    pub const MOST_WORK: u64 = 300_000_000;
    pub const LOOKUP_WORK: u64 = 10;
}

pub mod sample {
    /// Repeats in a row after which the tests that remain are taken in order.
    pub const MOST_REPEATS: usize = 200;
}

pub mod cost {
    /// The work at the normal effort, for all the problems of a model.
    pub const NORMAL_WORK: u64 = 600_000_000;
    /// The search gives up after this much work without a cheaper suite, for each tuple of its
    /// problem.
    pub const PATIENCE_PER_TUPLE: u64 = 500_000;
    /// The work that each problem gets in its turn.
    pub const ROUND: u64 = 5_000_000;
    /// Steps for which a changed cell stays as it is.
    pub const TABU: u32 = 3;
    /// Tests in which a tuple is tried.
    pub const SHORTLIST: usize = 16;
    /// Cells read for the bound of one line, and the sets of columns that the solver then looks at.
    pub const MOST_READS: usize = 2_000_000;
    pub const SETS_PROVED: usize = 8;
}

pub mod balance {
    /// Setting up may take this much, and changing cells as much again. Weights have no limit.
    pub const MOST_WORK: u64 = 60_000_000;
    pub const FAST_WORK: u64 = 300_000;
    pub const PASSES: usize = 6;
}

pub mod budget {
    /// The most tuples that are counted in the search for tests that add nothing. Each test that is
    /// tried counts all tuples again.
    pub const MOST_RECOUNTED_TUPLES: u64 = 1_000_000_000;
    /// The work for the fullest suite of a given size, at the fast and at the normal effort.
    pub const FAST_WORK: u64 = 20_000_000;
    pub const NORMAL_WORK: u64 = 600_000_000;
    pub const WORK_PER_TUPLE: u64 = 100_000;
    /// The search lists what is missing, so past this it keeps the tests that it started with.
    pub const MOST_MISSING: u64 = 2_000_000;
    pub const MOST_START_WORK: u64 = 5_000_000_000;
    /// The weights of a missing value and of a missing outcome. Any other tuple weighs 1.
    pub const VALUE_WEIGHT: i32 = 30_000;
    pub const GOAL_WEIGHT: i32 = 1_000;
    /// A move that loses n tuples is made once in so many times to the n: at first, and at last.
    pub const UPHILL_ODDS: (u64, u64) = (10, 200);
    /// Solver calls for packing forced interactions.
    pub const PACKING_CALLS: usize = 20_000;
    /// Spare tests go to a higher strength only where that has at most so many tuples.
    pub const MOST_SPARE_TUPLES: f64 = 3e8;
}
