//! The results that a term can have, each with the wire for having it.

use rustc_hash::FxHashMap;
use tcsat_model::{Arithmetic, Cells, Exact, Number, ParamId, Scalar, ValueId};

use crate::circuit::{Circuit, Wire};

/// One result of a term. `None` is an undefined result, such as that of dividing by zero.
pub type Outcome<'m> = Option<Scalar<'m, Exact>>;
/// The results that a term can have. No two of their wires are true together.
pub type Outcomes<'m> = Vec<(Outcome<'m>, Wire)>;

/// The partial sums that can still end on a target. Those below the window all end below the
/// target, and those above it all end above.
#[derive(Clone, Copy)]
pub struct Window {
    pub low: Number,
    pub high: Number,
}

impl Window {
    /// The window one step earlier, if that step adds or subtracts the operand.
    pub fn before(self, operator: Arithmetic, operand: &Outcomes) -> Option<Self> {
        let numbers = operand.iter().filter_map(|(outcome, _)| match outcome {
            Some(Scalar::Number(number)) => Some(number),
            _ => None,
        });
        let least = numbers.clone().min()?.short()?;
        let most = numbers.max()?.short()?;
        let (inverse, for_low, for_high) = match operator {
            Arithmetic::Add => (Arithmetic::Subtract, most, least),
            Arithmetic::Subtract => (Arithmetic::Add, least, most),
            _ => return None,
        };
        Some(Self {
            low: self.low.apply(inverse, for_low).ok()?,
            high: self.high.apply(inverse, for_high).ok()?,
        })
    }

    /// Replaces a result outside the window with the one number that stands for its side.
    pub fn merged(self, result: Scalar<Exact>) -> Scalar<Exact> {
        let beyond = match &result {
            Scalar::Number(number) if *number < self.low.into() => {
                self.low.apply(Arithmetic::Subtract, 1.into())
            }
            Scalar::Number(number) if *number > self.high.into() => {
                self.high.apply(Arithmetic::Add, 1.into())
            }
            _ => return result,
        };
        beyond.map_or(result, |number| Scalar::Number(number.into()))
    }
}

/// The ways to each outcome. They stay in order of first appearance, so that the CNF does not
/// depend on hashing.
#[derive(Default)]
pub struct Ways<'m> {
    wires: Vec<(Outcome<'m>, Vec<Wire>)>,
    positions: FxHashMap<Outcome<'m>, usize>,
}

impl<'m> Ways<'m> {
    pub fn add(&mut self, outcome: Outcome<'m>, wire: Wire) {
        if wire == Wire::FALSE {
            return;
        }
        let position = *self.positions.entry(outcome).or_insert_with_key(|outcome| {
            self.wires.push((outcome.clone(), Vec::new()));
            self.wires.len() - 1
        });
        self.wires[position].1.push(wire);
    }

    /// Gives each outcome the disjunction of its ways.
    pub fn joined(self, circuit: &mut Circuit) -> Outcomes<'m> {
        self.wires.into_iter().map(|(outcome, wires)| (outcome, circuit.any(wires))).collect()
    }
}

/// A value for each of a few parameters.
pub struct Case(pub Vec<(ParamId, ValueId)>);

impl Cells for Case {
    fn cell(&self, param: ParamId) -> Option<ValueId> {
        self.0.iter().find(|(member, _)| *member == param).map(|&(_, value)| value)
    }
}
