//! Enforcing the model's limits while reading, before anything large is built.

use tcsat_model::{Expr, limits};

/// Counts what a model has used of each limit. Its errors are messages, for the reader to place.
#[derive(Default)]
pub struct Quota {
    parameters: usize,
    values: usize,
    nodes: usize,
    is_spent: bool,
}

pub fn within(count: u128, limit: usize, what: &str) -> Result<usize, String> {
    if count > limit as u128 {
        return Err(format!("this makes {count} {what}, and the limit is {limit}"));
    }
    Ok(count as usize)
}

pub fn values_in_parameter(count: u128) -> Result<usize, String> {
    within(count, limits::VALUES_PER_PARAMETER, "values in one parameter")
}

pub fn nesting(depth: usize) -> Result<usize, String> {
    within(depth as u128, limits::NESTING, "levels of nesting")
}

impl Quota {
    /// Whether a limit on the whole model was passed, so that reading on is useless.
    pub fn is_spent(&self) -> bool {
        self.is_spent
    }

    fn total(&mut self, count: u128, limit: usize, what: &str) -> Result<usize, String> {
        within(count, limit, what).inspect_err(|_| self.is_spent = true)
    }

    pub fn add_parameter(&mut self, values: usize) -> Result<(), String> {
        self.parameters =
            self.total(self.parameters as u128 + 1, limits::PARAMETERS, "parameters")?;
        let values = self.values + values_in_parameter(values as u128)?;
        self.values = self.total(values as u128, limits::VALUES, "values in the model")?;
        Ok(())
    }

    pub fn add_statement(&mut self, expr: &Expr) -> Result<(), String> {
        let (size, depth) = expr.size_and_depth();
        nesting(depth)?;
        self.add_nodes(size)
    }

    pub fn add_nodes(&mut self, count: usize) -> Result<(), String> {
        let nodes = self.nodes as u128 + count as u128;
        self.nodes = self.total(nodes, limits::EXPRESSION_NODES, "terms in the model's rules")?;
        Ok(())
    }
}
