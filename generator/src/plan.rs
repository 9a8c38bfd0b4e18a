//! The plan of a run: which methods ran on each problem, which did not, and why.
//!
//! The code that chooses a method returns a [`Decision`], and acts only on that. So the plan that is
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
}

/// One method, and what became of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    pub method: Method,
    pub runs: bool,
    pub reason: Reason,
    /// The names of the thresholds that bear on that reason.
    pub thresholds: Vec<String>,
    /// The work that was weighed against a threshold: an estimate, or for shrinking what it spent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub work: Option<u64>,
    /// The size of the suite that it gave, if it gave one.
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
    /// Rebuilding the suite, from its widest parameters on.
    Stages,
    /// The local search for a smaller suite.
    Shrink,
}

/// Why a method ran or did not. For shrinking, it is why the search ended or never began.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// The caller named the algorithm.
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
    /// The suite is short enough for shrinking alone.
    FewTests,
    /// A step of shrinking is quick on the whole problem.
    QuickSteps,
    /// The suite is long, and a step of shrinking is slow.
    SlowSteps,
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

impl Reason {
    /// Names the thresholds that a researcher would change to get another decision.
    fn thresholds(self) -> Vec<String> {
        match self {
            Self::SmallTable | Self::LargeTable => names![build.largest_greedy_table],
            Self::ManyTied => names![problem.many_tied],
            Self::LongSum => names![build.most_summed_for_ipog],
            Self::Quick | Self::Slow => names![build.most_greedy_work],
            Self::FewTests => names![stages.least_tests],
            Self::QuickSteps => names![stages.least_change_work],
            Self::SlowSteps => names![stages.least_tests, stages.least_change_work],
            Self::OutOfWork => names![effort.normal_work, shrink.most_work],
            Self::OutOfPatience => names![effort.patience_per_tuple],
            Self::OutOfMemory => names![shrink.most_bytes],
            _ => Vec::new(),
        }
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
        let thresholds = reason.thresholds();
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
