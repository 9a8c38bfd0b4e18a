//! What reads the numbers inside ranges.
//!
//! An encoding's own CNF leaves such constraints out, so it allows too much and a back end has the
//! last word. An SMT solver takes them as they are. A SAT solver takes the [*abstract*](crate::theory) encoding if
//! all are linear, and otherwise the *spelled-out* one, in which a hidden column for each parameter
//! picks one of the numbers of its value.

use std::collections::BTreeMap;
use std::sync::Arc;

use tcsat_model::{Expr, Model, ParamId, Parameter, ValueId, limits};

use crate::encoding::components;
use crate::{ConstraintId, EncodeError, Encoding, StatementId};

#[derive(Debug, Default)]
pub struct Numbers {
    pub constraints: Vec<(ConstraintId, Expr)>,
    pub statements: Vec<(StatementId, Expr)>,
    /// The parameters whose numbers those read.
    pub params: Vec<ParamId>,
    /// Whether the constraints can hold is decided group by group, from these parameters' values.
    pub groups: Vec<Vec<ParamId>>,
}

impl Numbers {
    pub(crate) fn new(model: &Model, statements: &[Expr]) -> Self {
        if !model.parameters.iter().any(Parameter::has_ranges) {
            return Self::default();
        }
        let all = model.constraints();
        let exprs = all.iter().map(|constraint| constraint.expr.as_ref());
        let numeric = |(_, expr): &(usize, &Expr)| model.reads_numbers(expr);
        let constraints: Vec<_> = exprs
            .enumerate()
            .filter(numeric)
            .map(|(at, expr)| (ConstraintId::new(at), expr.clone()))
            .collect();
        let statements: Vec<_> = statements
            .iter()
            .enumerate()
            .filter(numeric)
            .map(|(at, expr)| (StatementId::new(at), expr.clone()))
            .collect();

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

/// The hidden column of one parameter.
#[derive(Clone, Debug)]
pub struct Spelling {
    pub column: ParamId,
    /// By value, ascending. A position past the end stands for the last number.
    pub numbers: Vec<Vec<i64>>,
}

pub type Spellings = BTreeMap<ParamId, Spelling>;

impl Encoding {
    /// The same choices, constraints and statements, with the hidden columns after the others.
    pub fn spelled_out(&self) -> Result<&Arc<Self>, EncodeError> {
        self.spelled.get_or_init(|| self.spell_out().map(Arc::new)).as_ref().map_err(Clone::clone)
    }

    fn spell_out(&self) -> Result<Self, EncodeError> {
        let (mut model, mut spellings) = (Model::clone(&self.model), Spellings::new());
        for &param in &self.numbers.params {
            let numbers =
                self.model.parameter(param).value_ids().map(|value| self.integers(param, value));
            let numbers: Vec<Vec<i64>> = numbers.collect::<Result<_, _>>()?;
            let positions = 0..numbers.iter().map(Vec::len).max().unwrap_or(0).max(1);
            spellings
                .insert(param, Spelling { column: ParamId::new(model.variable_count()), numbers });
            model.helpers.push(Parameter::new("", positions.map(|at| at.to_string())));
        }
        Self::build(Arc::new(model), &self.statements, Numbers::default(), spellings).map_err(
            |error| match error {
                EncodeError::TooManyCombinations { cause, count } => {
                    let reason =
                        format!("the arithmetic combines at least {count} pairs of numbers");
                    EncodeError::RangesTooLarge { cause, reason }
                }
                other => other,
            },
        )
    }

    fn integers(&self, param: ParamId, value: ValueId) -> Result<Vec<i64>, EncodeError> {
        let parameter = self.model.parameter(param);
        let strides = parameter.strides(value);
        let (count, limit) =
            (strides.iter().map(|s| s.count()).sum::<u128>(), limits::VALUES_PER_PARAMETER);
        if count > limit as u128 {
            let mut readers = self.numbers.constraints.iter();
            let reader = readers.find(|(_, expr)| self.model.numbers_read(expr).contains(&param));
            let (name, value) = (&parameter.name, parameter.value(value).name());
            return Err(EncodeError::RangesTooLarge {
                cause: reader.map(|(id, _)| self.cause(*id)),
                reason: format!(
                    "`{name}[{value}]` holds {count} numbers, and the limit is {limit}"
                ),
            });
        }
        let mut integers: Vec<i64> = strides.iter().flat_map(|stride| stride.integers()).collect();
        integers.sort_unstable();
        integers.dedup();
        Ok(integers)
    }
}
