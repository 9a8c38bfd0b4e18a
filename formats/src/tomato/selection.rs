//! Which parts of a Testomaton model to use.

use std::cell::RefCell;

use rustc_hash::FxHashSet;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    /// The function to use. By default it is the first that the filters leave.
    pub function: Option<String>,
    pub filters: Vec<Filter>,
    /// Suites show each choice's path of names instead of its value.
    pub use_choice_names: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Filter {
    kinds: &'static [Kind],
    is_whitelist: bool,
    /// The names and labels that the filter lists.
    words: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Function,
    Parameter,
    Choice,
    Constraint,
    Assignment,
}

const SCOPES: [(&str, &[Kind]); 6] = [
    ("input", &[Kind::Parameter, Kind::Choice]),
    ("parameters", &[Kind::Parameter]),
    ("choices", &[Kind::Choice]),
    ("logic", &[Kind::Constraint, Kind::Assignment]),
    ("constraints", &[Kind::Constraint]),
    ("assignments", &[Kind::Assignment]),
];

impl Filter {
    /// `a,b` applies to everything, and `choices=a,b` to one kind of element.
    pub fn new(text: &str, is_whitelist: bool) -> Self {
        let scoped = SCOPES.iter().find_map(|(scope, kinds)| {
            Some((*kinds, text.strip_prefix(scope)?.strip_prefix('=')?))
        });
        let everything: &[Kind] =
            &[Kind::Function, Kind::Parameter, Kind::Choice, Kind::Constraint, Kind::Assignment];
        let (kinds, words) = scoped.unwrap_or((everything, text));
        Self {
            kinds,
            is_whitelist,
            words: words.split(',').map(|word| word.trim().to_owned()).collect(),
        }
    }
}

/// Applies filters, and remembers which of their words met something.
#[derive(Default)]
pub struct Sieve(RefCell<FxHashSet<String>>);

impl Sieve {
    pub fn keeps(&self, filters: &[Filter], kind: Kind, name: &str, labels: &[String]) -> bool {
        let mut is_kept = true;
        // Every filter is applied, so that each of its words that matches is remembered.
        for filter in filters.iter().filter(|filter| filter.kinds.contains(&kind)) {
            let matches = |word: &&String| *word == name || labels.contains(word);
            let met: Vec<String> = filter.words.iter().filter(matches).cloned().collect();
            let is_listed = !met.is_empty();
            is_kept &= is_listed == filter.is_whitelist;
            self.0.borrow_mut().extend(met);
        }
        is_kept
    }

    pub fn warnings(&self, filters: &[Filter]) -> Vec<String> {
        let unmet = filters
            .iter()
            .flat_map(|filter| &filter.words)
            .filter(|word| !self.0.borrow().contains(*word));
        unmet
            .map(|word| format!("the filter `{word}` matches nothing that can be filtered"))
            .collect()
    }
}
