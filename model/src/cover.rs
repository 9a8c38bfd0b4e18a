//! What a suite must cover.

use crate::{Expr, Origin, ParamId, ValueId};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cover {
    /// The overall strength, where the model states one.
    pub strength: Option<usize>,
    pub groups: Vec<Group>,
    pub forced: Vec<Forced>,
    /// Tuples that contain one of these are allowed but not required.
    pub ignored: Vec<Combination>,
}

/// Parameters with a strength of their own.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    pub strength: usize,
    pub parameters: Vec<ParamId>,
    /// Otherwise a strength below the overall one lowers what these parameters require.
    pub only_adds: bool,
}

/// A statement that some test must make true.
#[derive(Clone, Debug, PartialEq)]
pub struct Forced {
    pub name: Option<String>,
    pub statement: Expr,
    pub origin: Origin,
}

/// Distinct parameters, each with the values that match.
pub type Combination = Vec<(ParamId, Vec<ValueId>)>;

impl Cover {
    /// Mixed strength in one form: a tuple is required when it lies within one of the returned
    /// groups and is no larger than that group's strength.
    pub fn required_groups(&self, parameter_count: usize, strength: usize) -> Vec<Group> {
        let (lower, higher): (Vec<_>, Vec<_>) =
            self.groups.iter().partition(|group| group.strength < strength && !group.only_adds);
        let mut caps = vec![strength; parameter_count];
        for group in &lower {
            for param in &group.parameters {
                caps[param.index()] = caps[param.index()].min(group.strength);
            }
        }
        let mut levels = caps.clone();
        levels.sort_unstable();
        levels.dedup();
        let overall = levels.into_iter().rev().map(|level| Group {
            strength: level,
            only_adds: true,
            parameters: (0..caps.len()).filter(|&p| caps[p] >= level).map(ParamId::new).collect(),
        });
        overall.chain(higher.into_iter().cloned()).collect()
    }
}

impl Forced {
    /// The name, or else the statement as written.
    pub fn label(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.origin.text)
    }
}
