//! What the switches and values of an [abstract](crate::Encoding::abstracted) encoding mean for the
//! numbers.

use std::collections::BTreeMap;

use tcsat_model::{ParamId, ValueId};

/// Linear constraints on integer variables. A variable is a parameter's ticks, the number of steps
/// taken through a range, or a part of a sum.
#[derive(Debug, Default)]
pub struct Theory {
    /// For each variable, the least and the most that it can ever be.
    pub limits: Vec<(i128, i128)>,
    /// The variable that holds the ticks of each parameter.
    pub variables: BTreeMap<ParamId, usize>,
    /// Sums of variables, each with its factor.
    pub sums: Vec<Vec<(usize, i128)>>,
    pub facts: Vec<Fact>,
    /// For a subject and a number, the choice that says that the subject is at most that number.
    pub ceilings: BTreeMap<(Subject, i128), (ParamId, ValueId)>,
}

/// What a fact bounds, as a position among the theory's variables or sums.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Variable(usize),
    Sum(usize),
}

/// Where all of some values are taken, a claim holds of the subject.
#[derive(Debug)]
pub struct Fact {
    pub when: Vec<(ParamId, ValueId)>,
    pub subject: Subject,
    pub claim: Claim,
}

/// What a fact says about a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    /// The number is at least the first of these and at most the second, where they are given.
    Between(Option<i128>, Option<i128>),
    Not(i128),
}

impl Claim {
    pub fn exactly(number: i128) -> Self {
        Self::Between(Some(number), Some(number))
    }
}
