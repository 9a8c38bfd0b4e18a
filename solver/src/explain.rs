//! Minimal sets of rules that forbid something.
//!
//! Each is a minimal unsatisfiable subset, found by deletion (Chinneck and Dravnieks, 1991): a rule
//! is left out, and stays out if the rest still clash. Each core removes further rules at once.
//!
//! A rule that is left out of a set may still hold or, if it is a skip, may still fire. So the
//! cited rules forbid the thing whatever the others do.

use std::collections::HashSet;
use std::sync::Arc;

use tcsat_encoder::{ConstraintId, Encoding, Row};
use tcsat_model::{Cause, RuleId};

use crate::{Answer, Assumption, Backend, SolverKind, Stop, Stopped};

/// Why no valid test has something.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Explanation {
    /// These rules together forbid it, and none can be left out.
    pub rules: Vec<RuleId>,
    /// The laws of the language that the rules rely on.
    pub laws: Vec<Cause>,
}

/// A test in which some facts hold, or why there is none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finding {
    Possible(Row),
    Forbidden(Explanation),
}

impl Finding {
    pub fn forbidden(self) -> Option<Explanation> {
        match self {
            Self::Possible(_) => None,
            Self::Forbidden(explanation) => Some(explanation),
        }
    }
}

/// A back end in which every constraint can be switched off.
pub struct Explainer {
    encoding: Arc<Encoding>,
    backend: Box<dyn Backend>,
    laws: Vec<Assumption>,
    calls: u64,
}

impl Explainer {
    pub fn new(encoding: &Arc<Encoding>, kind: SolverKind, stop: &Stop) -> Self {
        // The constraints of the laws follow those of the rules.
        let laws = encoding.constraint_ids().skip(encoding.model.rules.len());
        Self {
            encoding: Arc::clone(encoding),
            backend: kind.backend(encoding, stop, |_| true),
            laws: laws.map(Assumption::Obeys).collect(),
            calls: 0,
        }
    }

    /// The work so far, in rough nanoseconds, counted without a clock.
    pub fn work(&self) -> u64 {
        let constraints = self.encoding.model.rules.len() + self.laws.len();
        self.calls * (4 * self.encoding.cnf.literal_count() + 60 * constraints) as u64
    }

    fn solve(&mut self, assumptions: &[Assumption]) -> Result<Answer, Stopped> {
        self.calls += 1;
        self.backend.solve(assumptions)
    }

    /// Finds a test in which the facts hold, or a minimal set of rules that forbid them.
    pub fn explain(&mut self, facts: &[Assumption]) -> Result<Finding, Stopped> {
        let rules: Vec<RuleId> = self.encoding.model.rule_ids().collect();
        self.explain_among(facts, &rules)
    }

    /// Explains as if the model had only these rules.
    pub fn explain_among(
        &mut self,
        facts: &[Assumption],
        rules: &[RuleId],
    ) -> Result<Finding, Stopped> {
        let mut suspects = obeying(rules);
        let background = [&self.laws, facts].concat();
        match self.solve(&[&suspects[..], &background].concat())? {
            Answer::Test(row) => return Ok(Finding::Possible(row)),
            Answer::Impossible(core) => keep_only(&mut suspects, core),
        }
        let needed_rules = self.minimise(&background, suspects)?;
        let needed_laws = self.minimise(&[&needed_rules, facts].concat(), self.laws.clone())?;

        let mut explanation = Explanation::default();
        for assumption in needed_rules.into_iter().chain(needed_laws) {
            let Assumption::Obeys(constraint) = assumption else { continue };
            match self.encoding.cause(constraint) {
                Cause::Rule(rule) => explanation.rules.push(rule),
                law => explanation.laws.push(law),
            }
        }
        explanation.rules.sort_unstable();
        Ok(Finding::Forbidden(explanation))
    }

    /// Whether these rules forbid the facts. It does not ask which of them are needed.
    pub fn forbids(&mut self, facts: &[Assumption], rules: &[RuleId]) -> Result<bool, Stopped> {
        let assumptions = [&obeying(rules), &self.laws, facts].concat();
        Ok(matches!(self.solve(&assumptions)?, Answer::Impossible(_)))
    }

    /// Shrinks `suspects`, which clash with `background`, until each of them is needed.
    fn minimise(
        &mut self,
        background: &[Assumption],
        mut suspects: Vec<Assumption>,
    ) -> Result<Vec<Assumption>, Stopped> {
        let mut needed = Vec::new();
        while let Some(suspect) = suspects.pop() {
            match self.solve(&[background, &needed, &suspects].concat())? {
                Answer::Test(_) => needed.push(suspect),
                Answer::Impossible(core) => keep_only(&mut suspects, core),
            }
        }
        needed.reverse();
        Ok(needed)
    }
}

fn obeying(rules: &[RuleId]) -> Vec<Assumption> {
    rules.iter().map(|rule| Assumption::Obeys(ConstraintId::new(rule.index()))).collect()
}

fn keep_only(suspects: &mut Vec<Assumption>, core: Vec<Assumption>) {
    let core: HashSet<Assumption> = core.into_iter().collect();
    suspects.retain(|suspect| core.contains(suspect));
}
