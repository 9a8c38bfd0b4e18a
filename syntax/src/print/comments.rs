//! The comments that a model takes with it into another format.

use std::collections::BTreeMap;

use tcsat_model::ParamId;

/// What a comment speaks of. Lines are given by their positions among their kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    Parameter(ParamId),
    Rule(usize),
    Assignment(usize),
    Forced(usize),
    Cost(usize),
    /// Nothing follows the comment.
    End,
}

/// Each is one line, without the marker that made it a comment.
#[derive(Clone, Debug, Default)]
pub struct Comments(BTreeMap<Place, Vec<String>>);

impl Comments {
    pub fn add(&mut self, place: Place, text: &str) {
        let lines = text.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty());
        self.0.entry(place).or_default().extend(lines.map(str::to_owned));
    }

    pub fn is_empty(&self) -> bool {
        self.0.values().all(Vec::is_empty)
    }

    /// The lines to write above that place, each after the marker.
    pub fn above(&self, place: Place, marker: &str) -> Vec<String> {
        let lines = self.0.get(&place).into_iter().flatten();
        lines.map(|line| format!("{marker} {line}")).collect()
    }
}
