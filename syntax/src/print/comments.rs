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

/// Lines of comment, without the marker that made them comments.
#[derive(Clone, Debug, Default)]
pub struct Comments {
    typed: BTreeMap<Place, Vec<String>>,
    /// What a line stops doing once it has left its own format.
    caveats: BTreeMap<Place, &'static str>,
}

impl Comments {
    pub fn add(&mut self, place: Place, text: &str) {
        let lines = text.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty());
        self.typed.entry(place).or_default().extend(lines.map(str::to_owned));
    }

    pub fn add_caveat(&mut self, place: Place, text: &'static str) {
        self.caveats.insert(place, text);
    }

    /// Whether the model's author typed no comment.
    pub fn is_empty(&self) -> bool {
        self.typed.values().all(Vec::is_empty)
    }

    /// The warning to write above that place, after the marker, if there is one.
    pub fn caveat(&self, place: Place, marker: &str) -> Option<String> {
        Some(format!("{marker} {}", self.caveats.get(&place)?))
    }

    /// The lines to write above that place, each after the marker.
    pub fn above(&self, place: Place, marker: &str) -> Vec<String> {
        let lines = self.typed.get(&place).into_iter().flatten();
        lines.map(|line| format!("{marker} {line}")).collect()
    }
}
