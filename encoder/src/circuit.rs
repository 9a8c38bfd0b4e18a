//! A shared, simplified and-inverter graph whose inputs are sets of one parameter's choices.
//!
//! A gate's inputs always come before it, and an input gate is never negated: its complement is
//! another input gate.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use tcsat_model::ParamId;

use crate::{Layout, bits};

/// Positions among one parameter's choices.
pub type ChoiceSet = SmallVec<[u64; 1]>;

/// A gate's output, or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Wire(u32);

impl Wire {
    pub const TRUE: Self = Self(0);
    pub const FALSE: Self = Self(1);

    pub fn gate(self) -> usize {
        (self.0 >> 1) as usize
    }

    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Gate {
    In(ParamId, ChoiceSet),
    All(SmallVec<[Wire; 4]>),
}

pub struct Circuit<'a> {
    pub layout: &'a Layout,
    gates: Vec<Gate>,
    known: FxHashMap<Gate, Wire>,
}

impl<'a> Circuit<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        let mut circuit = Self { layout, gates: Vec::new(), known: FxHashMap::default() };
        circuit.intern(Gate::All(SmallVec::new()));
        circuit
    }

    pub fn gate(&self, wire: Wire) -> &Gate {
        &self.gates[wire.gate()]
    }

    pub fn gates(&self) -> &[Gate] {
        &self.gates
    }

    fn intern(&mut self, gate: Gate) -> Wire {
        *self.known.entry(gate).or_insert_with_key(|gate| {
            self.gates.push(gate.clone());
            Wire((self.gates.len() as u32 - 1) << 1)
        })
    }

    /// The parameter takes one of the choices at these positions.
    pub fn one_of(&mut self, param: ParamId, positions: impl IntoIterator<Item = usize>) -> Wire {
        let mut set = ChoiceSet::from_elem(0, bits::words_for(self.layout.range(param).len()));
        positions.into_iter().for_each(|position| bits::insert(&mut set, position));
        self.input(param, set)
    }

    fn input(&mut self, param: ParamId, set: ChoiceSet) -> Wire {
        match bits::count(&set) {
            0 => Wire::FALSE,
            count if count == self.layout.range(param).len() => Wire::TRUE,
            _ => self.intern(Gate::In(param, set)),
        }
    }

    fn complement(&self, param: ParamId, set: &ChoiceSet) -> ChoiceSet {
        let mut rest: ChoiceSet = set.iter().map(|word| !word).collect();
        let spare_bits = rest.len() * 64 - self.layout.range(param).len();
        rest[set.len() - 1] &= !0 >> spare_bits;
        rest
    }

    pub fn not(&mut self, wire: Wire) -> Wire {
        match self.gate(wire) {
            Gate::In(param, set) => self.input(*param, self.complement(*param, set)),
            Gate::All(_) => Wire(wire.0 ^ 1),
        }
    }

    pub fn all(&mut self, parts: impl IntoIterator<Item = Wire>) -> Wire {
        let mut inputs: SmallVec<[(ParamId, Wire); 4]> = SmallVec::new();
        let mut wires: SmallVec<[Wire; 4]> = SmallVec::new();
        for part in parts {
            match self.gate(part) {
                Gate::In(param, _) => inputs.push((*param, part)),
                Gate::All(_) => wires.push(part),
            }
        }
        inputs.sort_unstable();
        for same_param in inputs.chunk_by(|a, b| a.0 == b.0) {
            wires.push(self.intersection(same_param));
        }
        wires.retain(|wire| *wire != Wire::TRUE);
        wires.sort_unstable();
        wires.dedup();
        let has_opposites = wires.windows(2).any(|pair| pair[0].gate() == pair[1].gate());
        match wires[..] {
            [Wire::FALSE, ..] => Wire::FALSE,
            [only] => only,
            _ if has_opposites => Wire::FALSE,
            _ => self.intern(Gate::All(wires)),
        }
    }

    fn intersection(&mut self, inputs: &[(ParamId, Wire)]) -> Wire {
        let (param, first) = inputs[0];
        if inputs.len() == 1 {
            return first;
        }
        let mut set = self.set(first).1.clone();
        inputs[1..].iter().for_each(|&(_, wire)| bits::intersect(&mut set, self.set(wire).1));
        self.input(param, set)
    }

    pub fn any(&mut self, parts: impl IntoIterator<Item = Wire>) -> Wire {
        let negated: SmallVec<[Wire; 4]> = parts.into_iter().map(|part| self.not(part)).collect();
        let none = self.all(negated);
        self.not(none)
    }

    /// The parameter and the choices of a wire that is known to be an input.
    pub fn set(&self, input: Wire) -> (ParamId, &ChoiceSet) {
        match self.gate(input) {
            Gate::In(param, set) => (*param, set),
            Gate::All(_) => unreachable!("only inputs have a set"),
        }
    }

    /// Wires of which `wire` is the disjunction, with nested disjunctions opened.
    pub fn alternatives(&mut self, wire: Wire) -> Vec<Wire> {
        let (mut found, mut waiting) = (Vec::new(), vec![wire]);
        let mut opened = rustc_hash::FxHashSet::default();
        while let Some(wire) = waiting.pop() {
            match self.gate(wire).clone() {
                Gate::All(parts) if wire.is_negated() => {
                    if opened.insert(wire) {
                        waiting.extend(parts.into_iter().rev().map(|part| self.not(part)));
                    }
                }
                _ => found.push(wire),
            }
        }
        found
    }
}
