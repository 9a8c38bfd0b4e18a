//! What [`solve`](super::solve) returns.

use tcsat_model::{Forced, Forcing, ParamId, Test, ValueId};
use tcsat_verify::{Coverage, DeadValue};

use crate::bound::Evidence;
use crate::plan::Plan;
use crate::problem::freeze::Repair;

/// A verified suite, and what was learnt while making it.
#[derive(Clone, Debug)]
pub struct Solution {
    /// Each test obeys the rules and, unless a [`Budget`](crate::Budget) cut them short, together
    /// they cover everything required. The frozen tests come first, in order, and then the most
    /// useful.
    pub tests: Vec<Test>,
    pub coverage: Coverage,
    /// No complete suite, with the same frozen cells, has fewer tests.
    pub lower_bound: usize,
    /// The reasons for the lower bound, whose parts add up to it. A sample has none.
    pub evidence: Vec<Evidence>,
    /// If the model has costs, this is the suite's cost and a cost that no complete suite is below.
    pub cost: Option<(u64, u64)>,
    /// The values that a budget left out.
    pub left_out: Vec<(ParamId, ValueId)>,
    /// The outcomes and boundaries that a budget left out.
    pub unmet_goals: Vec<Forced>,
    /// The outcomes and boundaries that are too large for the solver, in words. The suite may lack
    /// them.
    pub unexamined_goals: Vec<String>,
    /// The number of tests before shrinking.
    pub first_size: usize,
    /// The number of calls to the back end while building the suite. Propagation answers most
    /// questions.
    pub solver_calls: u64,
    pub plan: Plan,
    pub repairs: Vec<Repair>,
    pub forcing: Forcing,
    pub dead_values: Vec<DeadValue>,
    /// For some values, the expansions and ends of ranges that no test had room for.
    pub unshown: Vec<(ParamId, ValueId, Vec<String>)>,
}

impl Solution {
    pub fn is_complete(&self) -> bool {
        self.coverage.is_complete() && self.unmet_goals.is_empty()
    }

    pub fn is_minimal(&self) -> bool {
        self.is_complete()
            && self.unexamined_goals.is_empty()
            && self.tests.len() == self.lower_bound
    }
}
