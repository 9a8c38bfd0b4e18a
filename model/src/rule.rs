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
    /// Broken only where the statement is false.
    Require(Expr),
    /// The parameters are skipped where the condition is true.
    Skip { condition: Expr, parameters: Vec<ParamId> },
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// Counted from 1.
    pub line: usize,
    /// Bytes of the decoded file.
    pub span: Range<usize>,
    /// As the user wrote it. Empty for formats that hold only numbers.
    pub text: String,
    /// The statement in the model language, where that says more than the model keeps of it.
    /// `Size <= M` takes a value that is added later, which the list that it stands for would not.
    pub wording: Option<String>,
    /// The statement lists today's values, because the model language cannot say what was meant.
    pub is_approximate: bool,
    /// For a structure's rule, the copy that it applies to.
    pub copy: Option<String>,
    /// Of a named rule.
    pub name: Option<String>,
}

impl Rule {
    /// The statement of a requirement, or the condition of a skip.
    pub fn expr(&self) -> &Expr {
        match &self.kind {
            RuleKind::Require(expr) | RuleKind::Skip { condition: expr, .. } => expr,
        }
    }

    pub fn skips(&self) -> &[ParamId] {
        match &self.kind {
            RuleKind::Require(_) => &[],
            RuleKind::Skip { parameters, .. } => parameters,
        }
    }
}
