//! Rules, and where in the user's file each came from.

use std::ops::Range;

use crate::{Expr, ParamId, index_type};

index_type! {
    /// A rule's position in its model.
    RuleId(u32)
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    pub kind: RuleKind,
    pub origin: Origin,
}

#[derive(Clone, Debug, PartialEq)]
pub enum RuleKind {
    /// The rule is broken only where the statement is false.
    Require(Expr),
    /// The parameters are skipped where the condition is true.
    Skip { condition: Expr, parameters: Vec<ParamId> },
}

/// Where a statement stands in the user's file, and how it was written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// The line, counted from 1.
    pub line: usize,
    /// The bytes of the statement in the decoded file.
    pub span: Range<usize>,
    /// The statement as the user wrote it. It is empty for formats that hold only numbers.
    pub text: String,
    /// The statement in the model language, where that says more than the model keeps of it.
    /// `Size <= M` takes a value that is added later, which the list that it stands for would not.
    pub wording: Option<String>,
    /// The statement lists today's values, because the model language cannot say what was meant.
    pub is_approximate: bool,
    /// For a structure's rule, the copy that it applies to.
    pub copy: Option<String>,
    /// The name of the rule, if it has one.
    pub name: Option<String>,
}

impl Rule {
    /// The statement of a requirement, or the condition of a skip.
    pub fn expr(&self) -> &Expr {
        match &self.kind {
            RuleKind::Require(expr) | RuleKind::Skip { condition: expr, .. } => expr,
        }
    }

    /// The parameters that the rule can skip.
    pub fn skips(&self) -> &[ParamId] {
        match &self.kind {
            RuleKind::Require(_) => &[],
            RuleKind::Skip { parameters, .. } => parameters,
        }
    }
}
