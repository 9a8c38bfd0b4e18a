//! The plan of a run: which methods ran on each problem, which did not, and why.
//!
//! The code that chooses a method returns a `Decision`, and acts only on that. So the plan that is
//! printed is the one that was followed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::thresholds::names;

/// How a suite was made.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    /// The thresholds that differ from their defaults.
    pub thresholds: BTreeMap<String, u64>,
    /// A model is one problem, and one more for each invalid value. A sample needs none.
    pub problems: Vec<ProblemPlan>,
}

/// What was measured of one problem, and the steps that followed from it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProblemPlan {
    /// The names of the parameter and of the invalid value that all its tests hold.
    pub invalid: Option<(String, String)>,
    /// The tuples that it has to consider, possible or not.
    pub tuples: u64,
    /// The name of the algorithm, if the caller chose one.
    pub algorithm: Option<String>,
    /// The words of eight bytes that the covering loop's table would take.
    pub table_words: usize,
    /// The most parameters that rules link together.
    pub tied: usize,
    /// The most parameters that one large rule compares.
    pub summed: usize,
    /// The outcome of the trial between the pool and IPOG, if there was one.
    pub trial: Option<Trial>,
    /// How shrinking tracks the tuples of the highest strength.
    pub tracking: Option<Tracking>,
    pub steps: Vec<Step>,
}

/// The tests that two methods needed at the next lower strength.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trial {
    pub pool: usize,
    pub ipog: usize,
}

/// A way to find the tuples that hang on a single test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tracking {
    Counters,
    Fold,
    /// A fold that follows only the tuples of rare values.
    Sieve,
}

/// One method, and what became of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    pub method: Method,
    pub runs: bool,
    pub reason: Reason,
    /// The names of the thresholds that bear on this decision.
    pub thresholds: Vec<String>,
    /// The work that was weighed against a threshold: an estimate, or for shrinking what it spent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub work: Option<u64>,
    /// The size of the suite that it gave, if it gave one. For the bound, it is the bound.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tests: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    /// The algorithm that the caller named.
    Chosen,
    /// An array that a formula gives.
    KnownArray,
    /// The pool of uncovered tuples.
    Pool,
    Ipog,
    /// The covering loop.
    Greedy,
    /// An array that is searched for, and then fitted to the rules.
    Construction,

    /// The local search for a smaller suite.
    Shrink,
    /// The search for a higher lower bound.
    Bound,
    /// The search for a cheaper suite.
    Cost,
    /// The search for the fullest suite within a budget.
    Budget,
}

/// Why a method ran or did not. For shrinking, it is why the search ended or never began.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// The caller named the algorithm, or the model or the options need the method.
    AskedFor,
    /// The problem has the shape that the method needs.
    Suited,
    /// It does not have that shape.
    Unsuited,
    SmallTable,
    LargeTable,
    /// Rules link very many parameters.
    ManyTied,
    /// A rule compares many parameters.
    LongSum,
    PoolWonTrial,
    PoolLostTrial,
    /// The pool has taken the place of the method.
    PoolRan,
    /// The covering loop takes little work.
    Quick,
    /// The covering loop would take much work.
    Slow,
    /// Rules would break most rows of an array.
    RulesBreakRows,
    /// No array could have fewer rows than the suite in hand.
    AlreadySmall,
    /// The effort leaves no time for the method.
    LowEffort,
    /// The suite meets the lower bound.
    Minimal,
    /// The work that the effort allows is spent, or would not even start the search.
    OutOfWork,
    /// The search found nothing for a long time.
    OutOfPatience,
    /// The search would take too much memory.
    OutOfMemory,
    /// The time was up, or the caller stopped the run.
    Stopped,
}

/// Names the thresholds that bear on a decision.
fn thresholds(method: Method, reason: Reason) -> Vec<String> {
    match (method, reason) {
        (_, Reason::Minimal | Reason::LowEffort | Reason::Stopped | Reason::PoolRan) => Vec::new(),
        (Method::Pool, Reason::PoolWonTrial | Reason::PoolLostTrial) => {
            names![build.largest_greedy_table, build.most_ipog_work, build.pool_percent]
        }
        (Method::Pool, _) => names![build.largest_greedy_table, problem.many_tied],
        (Method::Ipog, Reason::Suited) => names![problem.many_tied, build.most_summed_for_ipog],
        (_, Reason::ManyTied) => names![problem.many_tied, build.largest_tied_table],
        (_, Reason::LongSum) => names![build.most_summed_for_ipog, build.largest_greedy_table],
        (Method::Greedy, _) => names![build.largest_greedy_table, build.most_greedy_work],
        (Method::Construction, Reason::Suited) => {
            names![construction.most_search_work, construction.most_filling_work]
        }

        (Method::Shrink, Reason::OutOfWork) => names![
            effort.normal_work,
            shrink.work_per_tuple,
            problem.few_tied,
            shrink.longest_overtime,
            shrink.most_work
        ],
        (Method::Shrink, Reason::OutOfPatience) => names![effort.patience_per_tuple],
        (Method::Shrink, Reason::OutOfMemory) => names![shrink.most_bytes],
        (Method::Bound, _) => names![bound.least_patience, bound.most_candidates],
        (Method::Cost | Method::Budget, _) => names![effort.normal_work, effort.patience_per_tuple],
        _ => Vec::new(),
    }
}

/// Whether a method runs, and why.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Decision {
    pub runs: bool,
    pub reason: Reason,
    pub work: Option<u64>,
}

impl Decision {
    pub fn run(reason: Reason) -> Self {
        Self { runs: true, reason, work: None }
    }

    pub fn skip(reason: Reason) -> Self {
        Self { runs: false, reason, work: None }
    }

    pub fn with_work(self, work: u64) -> Self {
        Self { work: Some(work), ..self }
    }
}

impl ProblemPlan {
    /// Adds a step, with the size of the suite that it gave.
    pub(crate) fn note(&mut self, method: Method, decision: Decision, tests: Option<usize>) {
        let Decision { runs, reason, work } = decision;
        let thresholds = thresholds(method, reason);
        self.steps.push(Step { method, runs, reason, thresholds, work, tests });
    }

    /// Builds a suite if the decision says so, and notes the step. A method that is stopped gives none.
    pub(crate) fn follow<Row, Stopped>(
        &mut self,
        method: Method,
        decision: Decision,
        build: impl FnOnce() -> Result<Vec<Row>, Stopped>,
    ) -> Option<Vec<Row>> {
        let suite = if decision.runs { build().ok() } else { None };
        self.note(method, decision, suite.as_ref().map(Vec::len));
        suite
    }
}
