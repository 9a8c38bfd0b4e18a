//! Every valid test, in order, without holding more than one path of the search tree.

use tcsat_encoder::{Choice, Row};
use tcsat_model::ParamId;

use crate::{Oracle, Stopped};

/// A depth-first search that enters a branch only when it holds a test. The rows have no helpers,
/// and their last parameter changes fastest.
pub struct AllRows {
    oracle: Oracle,
    /// The choices of the first parameters.
    path: Row,
    /// The next choice to try for the parameter after `path`. It is `None` at the end.
    next: Option<usize>,
    /// A valid test that agrees with `path` on every constrained parameter.
    witness: Option<Row>,
}

impl AllRows {
    pub fn new(oracle: Oracle) -> Self {
        Self { oracle, path: Vec::new(), next: Some(0), witness: None }
    }

    fn advance(&mut self) -> Result<Option<Row>, Stopped> {
        self.oracle.stop().check()?;
        let param_count = self.oracle.encoding().layout.column_count();
        while let Some(index) = self.next {
            let depth = self.path.len();
            if depth == param_count {
                let row = self.path.clone();
                self.step_back();
                return Ok(Some(row));
            }
            let range = self.oracle.encoding().layout.range(ParamId::new(depth));
            if index == range.end {
                self.step_back();
                continue;
            }
            self.path.push(Choice::new(index));
            if self.last_choice_leads_to_a_test()? {
                // The next parameter's choices start where this one's end.
                self.next = Some(range.end);
            } else {
                self.step_back();
            }
        }
        Ok(None)
    }

    fn step_back(&mut self) {
        self.next = self.path.pop().map(|choice| choice.index() + 1);
    }

    fn last_choice_leads_to_a_test(&mut self) -> Result<bool, Stopped> {
        let depth = self.path.len() - 1;
        let choice = self.path[depth];
        let is_free = !self.oracle.encoding().is_constrained(choice);
        if self.witness.as_ref().is_some_and(|witness| is_free || witness[depth] == choice) {
            return Ok(true);
        }
        let Some(witness) = self.oracle.witness(&self.path)? else { return Ok(false) };
        self.witness = Some(witness);
        Ok(true)
    }
}

impl Iterator for AllRows {
    type Item = Result<Row, Stopped>;

    fn next(&mut self) -> Option<Self::Item> {
        self.advance().transpose()
    }
}
