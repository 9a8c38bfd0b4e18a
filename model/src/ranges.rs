//! Statements that read the number inside a value that stands for a range.

use crate::{Cells, Expansion, Expr, Model, Node, ParamId, Parameter, Term, Test, Value, ValueId};

/// The integers `low`, `low + step`, … `high`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stride {
    pub low: i64,
    pub high: i64,
    pub step: i64,
}

impl Stride {
    pub fn count(self) -> u128 {
        u128::from(self.high.abs_diff(self.low) / self.step.unsigned_abs()) + 1
    }

    pub fn contains(self, integer: i64) -> bool {
        (self.low..=self.high).contains(&integer)
            && integer.abs_diff(self.low).is_multiple_of(self.step.unsigned_abs())
    }

    pub fn integers(self) -> impl Iterator<Item = i64> {
        (self.low..=self.high).step_by(self.step as usize)
    }
}

impl Expansion {
    fn stride(&self) -> Option<Stride> {
        match *self {
            Self::Range { low, high, step } => Some(Stride { low, high, step }),
            Self::Text(ref text) => {
                let integer = text.parse::<i64>().ok().filter(|n| n.to_string() == *text)?;
                Some(Stride { low: integer, high: integer, step: 1 })
            }
        }
    }
}

impl Value {
    pub fn stands_for_range(&self) -> bool {
        self.expansions.iter().any(|expansion| matches!(expansion, Expansion::Range { .. }))
    }

    /// Whether it has expansions, and all of them are integers.
    pub fn expands_to_integers(&self) -> bool {
        !self.expansions.is_empty() && self.expansions.iter().all(|e| e.stride().is_some())
    }
}

impl Parameter {
    pub fn has_ranges(&self) -> bool {
        self.values.iter().any(Value::stands_for_range)
    }

    /// Whether a comparison reads the number inside this value, not its name.
    pub fn holds_number(&self, value: ValueId) -> bool {
        self.value(value).expands_to_integers() && self.has_ranges()
    }

    /// The numbers that a comparison can read inside this value; none where it reads the name.
    pub fn strides(&self, value: ValueId) -> Vec<Stride> {
        let expansions = self.value(value).expansions.iter().filter(|_| self.holds_number(value));
        expansions.filter_map(Expansion::stride).collect()
    }
}

impl Test {
    /// Whether the cell gives only the name of a range.
    pub fn lacks_number(&self, model: &Model, param: ParamId) -> bool {
        self.cell(param).is_some_and(|value| model.parameter(param).holds_number(value))
            && self.number_inside(model, param).is_none()
    }

    /// The number that the cell gives for a range, unless it gives only the range's name.
    pub fn number_inside(&self, model: &Model, param: ParamId) -> Option<i64> {
        let strides = model.parameter(param).strides(self.cell(param)?);
        self.number(param).filter(|&number| strides.iter().any(|stride| stride.contains(number)))
    }
}

impl Model {
    /// The parameters with ranges that the statement reads as numbers, in model order.
    pub fn numbers_read(&self, expr: &Expr) -> Vec<ParamId> {
        let mut read = Vec::new();
        expr.walk(&mut |node, _| {
            if let Node::Term(Term::Param(param)) = node {
                read.push(*param);
            }
        });
        read.sort_unstable();
        read.dedup();
        read.retain(|&param| self.parameter(param).has_ranges());
        read
    }

    pub fn reads_numbers(&self, expr: &Expr) -> bool {
        !self.numbers_read(expr).is_empty()
    }

    /// The parameters whose numbers an expected output depends on, in model order.
    pub fn numbers_in_outputs(&self) -> Vec<ParamId> {
        let conditions = self.assignments.iter().map(|assignment| &assignment.condition);
        let mut read: Vec<ParamId> = conditions.flat_map(|expr| self.numbers_read(expr)).collect();
        read.sort_unstable();
        read.dedup();
        read
    }

    /// By parameter: whether some rule reads its numbers.
    pub fn numbers_in_rules(&self) -> Vec<bool> {
        let mut is_read = vec![false; self.parameters.len()];
        for param in self.rules.iter().flat_map(|rule| self.numbers_read(rule.expr())) {
            is_read[param.index()] = true;
        }
        is_read
    }
}
