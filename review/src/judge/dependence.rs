//! Which outputs hang on a value that the model does not know.

use tcsat_model::{Expr, Model, OutputId, ParamId, Test};

/// A test in which each of the `unknown` parameters holds some value of the model, as a stand-in.
pub struct Doubt<'a> {
    pub model: &'a Model,
    pub test: &'a Test,
    pub unknown: &'a [ParamId],
}

impl Doubt<'_> {
    /// The unknown parameters that could change what this output is expected to be.
    pub fn sources(&self, output: OutputId) -> Vec<ParamId> {
        if self.unknown.is_empty() {
            return Vec::new();
        }
        let mut doubtful = Vec::new();
        let mut settled = &self.model.output(output).default;
        for assignment in self.model.assignments.iter().rev() {
            let Some(value) = assignment.value_of(output) else { continue };
            if self.affects(&assignment.condition) {
                doubtful.push((&assignment.condition, value));
            } else if self.model.is_true(&assignment.condition, self.test) {
                settled = value;
                break;
            }
        }
        let formulas = doubtful
            .iter()
            .map(|(_, value)| *value)
            .chain([settled])
            .filter_map(|expected| expected.formula());
        let mut read: Vec<ParamId> =
            formulas.flat_map(|formula| formula.is_defined().scope()).collect();
        if doubtful.iter().any(|(_, value)| *value != settled) {
            read.extend(doubtful.iter().flat_map(|(condition, _)| condition.scope()));
        }
        let is_read = |param: &ParamId| read.contains(param);
        self.unknown.iter().copied().filter(is_read).collect()
    }

    fn affects(&self, expr: &Expr) -> bool {
        let model = self.model;
        // A part that is certain can settle the whole, whatever the others are.
        let unless_settled = |parts: &[(&Expr, bool)]| {
            let (affected, certain): (Vec<_>, Vec<_>) =
                parts.iter().partition(|(part, _)| self.affects(part));
            let settles = |&(part, decisive): &(&Expr, bool)| {
                if decisive {
                    model.is_true(part, self.test)
                } else {
                    model.is_false(part, self.test)
                }
            };
            !affected.is_empty() && !certain.iter().any(settles)
        };
        match expr {
            Expr::Not(inner) | Expr::Holds(inner) => self.affects(inner),
            Expr::All(parts) => {
                unless_settled(&parts.iter().map(|part| (part, false)).collect::<Vec<_>>())
            }
            Expr::Any(parts) => {
                unless_settled(&parts.iter().map(|part| (part, true)).collect::<Vec<_>>())
            }
            Expr::Implies(condition, consequence) => {
                unless_settled(&[(condition, false), (consequence, true)])
            }
            Expr::Iff(left, right) => self.affects(left) || self.affects(right),
            Expr::Is(..) | Expr::Skipped(_) | Expr::Compare(..) => {
                expr.scope().iter().any(|param| self.unknown.contains(param))
            }
        }
    }
}
