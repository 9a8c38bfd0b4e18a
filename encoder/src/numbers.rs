//! The constraints and statements that read the numbers inside ranges.
//!
//! An encoding's own CNF leaves them out, so it allows too much, and a back end has the last word.
//! An SMT solver takes them as they are. A SAT solver takes the
//! [abstract](crate::Encoding::abstracted) encoding if all are linear, and otherwise the
//! [spelled-out](crate::Encoding::spelled_out) one.

use std::collections::BTreeMap;

use tcsat_model::{Expr, Model, ParamId, Parameter};

use crate::components::components;
use crate::{ConstraintId, StatementId};

/// What the CNF of an encoding leaves out.
#[derive(Debug, Default)]
pub struct Numbers {
    pub constraints: Vec<(ConstraintId, Expr)>,
    pub statements: Vec<(StatementId, Expr)>,
    /// The parameters whose numbers the constraints and statements read.
    pub params: Vec<ParamId>,
    /// The sets of parameters that the constraints link. Whether a row has numbers is decided for
    /// each group alone.
    pub groups: Vec<Vec<ParamId>>,
}

impl Numbers {
    pub(crate) fn new(model: &Model, statements: &[Expr]) -> Self {
        if !model.parameters.iter().any(Parameter::has_ranges) {
            return Self::default();
        }
        let all_constraints = model.constraints();
        let exprs = all_constraints.iter().map(|constraint| constraint.expr.as_ref());
        let constraints = reading_numbers(model, exprs, ConstraintId::new);
        let statements = reading_numbers(model, statements.iter(), StatementId::new);

        let exprs = constraints.iter().map(|(_, expr)| expr);
        let all = exprs.clone().chain(statements.iter().map(|(_, expr)| expr));
        let mut params: Vec<ParamId> = all.flat_map(|expr| model.numbers_read(expr)).collect();
        params.sort_unstable();
        params.dedup();

        let mut groups: BTreeMap<ParamId, Vec<ParamId>> = BTreeMap::new();
        let roots = components(model.variable_count(), exprs.map(Expr::scope));
        for (param, root) in (0..).map(ParamId::new).zip(roots) {
            if let Some(root) = root {
                groups.entry(root).or_default().push(param);
            }
        }
        Self { constraints, statements, params, groups: groups.into_values().collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.params.is_empty()
    }

    pub fn has_constraint(&self, id: ConstraintId) -> bool {
        self.constraints.binary_search_by_key(&id, |(listed, _)| *listed).is_ok()
    }

    pub fn has_statement(&self, id: StatementId) -> bool {
        self.statements.binary_search_by_key(&id, |(listed, _)| *listed).is_ok()
    }

    pub fn is_in_group(&self, param: ParamId) -> bool {
        self.groups.iter().any(|group| group.binary_search(&param).is_ok())
    }
}

/// Those of the statements that read numbers, each with the ID of its position.
fn reading_numbers<'a, Id>(
    model: &Model,
    exprs: impl Iterator<Item = &'a Expr>,
    id: fn(usize) -> Id,
) -> Vec<(Id, Expr)> {
    let numeric = exprs.enumerate().filter(|(_, expr)| model.reads_numbers(expr));
    numeric.map(|(position, expr)| (id(position), expr.clone())).collect()
}

/// The hidden column that picks the number of one parameter.
#[derive(Clone, Debug)]
pub struct Spelling {
    pub column: ParamId,
    /// The ticks inside each value, in ascending order. A pick past the end stands for the last.
    pub numbers: Vec<Vec<i64>>,
}

pub type Spellings = BTreeMap<ParamId, Spelling>;
