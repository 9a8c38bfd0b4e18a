//! What the switches and values of an [abstract](crate::Encoding::abstracted) encoding mean for the
//! numbers.

use std::collections::BTreeMap;

use tcsat_model::{ParamId, ValueId};

/// Linear constraints on integer variables. A variable is a parameter's ticks, or the number of
/// steps taken through a range.
#[derive(Debug, Default)]
pub struct Theory {
    /// For each variable, the least and the most that it can ever be.
    pub limits: Vec<(i128, i128)>,
    /// The variable that holds the ticks of each parameter.
    pub variables: BTreeMap<ParamId, usize>,
    /// Sums of variables, each with its factor.
    pub sums: Vec<Vec<(usize, i128)>>,
    pub facts: Vec<Fact>,
}

/// What a fact bounds, as a position among the theory's variables or sums.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Variable(usize),
    Sum(usize),
}

/// Where all of some values are taken, the subject lies between two numbers.
#[derive(Debug)]
pub struct Fact {
    pub when: Vec<(ParamId, ValueId)>,
    pub subject: Subject,
    pub low: Option<i128>,
    pub high: Option<i128>,
}
