//! What a suite must cover.

use crate::{Cells, Expr, Model, Origin, ParamId, ValueId};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cover {
    /// The overall strength, where the model states one.
    pub strength: Option<usize>,
    pub groups: Vec<Group>,
    pub forced: Vec<Forced>,
    /// Tuples that contain one of these are allowed but not required.
    pub ignored: Vec<Combination>,
    pub costs: Vec<Cost>,
}

/// A test costs 1, and this much more where the statement is true. That reads no numbers.
#[derive(Clone, Debug, PartialEq)]
pub struct Cost {
    pub amount: u32,
    pub statement: Expr,
    pub origin: Origin,
}

/// Why some test must make a statement true.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Demand {
    /// The model says so.
    Written,
    /// These two are [implied](Model::goals), where they are possible.
    Outcome,
    Boundary,
}

impl Model {
    pub fn cost(&self, test: &impl Cells) -> u64 {
        let due = self.cover.costs.iter().filter(|cost| self.is_true(&cost.statement, test));
        1 + due.map(|cost| u64::from(cost.amount)).sum::<u64>()
    }
}

/// Parameters with a strength of their own. At 0 they need no coverage.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    pub strength: usize,
    pub parameters: Vec<ParamId>,
    /// Otherwise a strength below the overall one lowers what these parameters require.
    pub only_adds: bool,
}

/// A statement that some test must make true.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Forced {
    pub demand: Demand,
    pub name: Option<String>,
    pub statement: Expr,
    pub origin: Origin,
}

/// Which tests meet which forced interactions. An invalid value stops the system early, so a test
/// that holds one counts only where no other test could.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Forcing {
    /// The positions of the forced interactions that are true only beside an invalid value.
    pub beside_invalid: Vec<usize>,
}

impl Forcing {
    pub fn meets(&self, model: &Model, position: usize, test: &impl Cells) -> bool {
        model.is_true(&model.cover.forced[position].statement, test)
            && (self.beside_invalid.contains(&position) || model.invalid_parameter(test).is_none())
    }

    /// Of the forced interactions that the test meets.
    pub fn labels<'m>(&self, model: &'m Model, test: &impl Cells) -> Vec<&'m str> {
        let met = (0..model.cover.forced.len()).filter(|&at| self.meets(model, at, test));
        met.map(|at| model.cover.forced[at].label()).collect()
    }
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
        let overall = levels.into_iter().rev().filter(|&level| level > 0).map(|level| Group {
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
