//! Finding what a person meant by a name.

use rustc_hash::FxHashMap;
use tcsat_model::{Parameter, Value};
use unicode_normalization::UnicodeNormalization;

/// Comparing longer texts is slow, and a slip of the hand does not explain them.
const LONGEST_SUGGESTION: usize = 200;

/// The name without differences of letter case, spacing or Unicode composition.
pub fn loose(name: &str) -> String {
    let mut spaced = String::with_capacity(name.len());
    for word in name.split_whitespace() {
        if !spaced.is_empty() {
            spaced.push(' ');
        }
        spaced += word;
    }
    // Readers call this for many cells of a long table, and ASCII needs no tables of Unicode.
    if spaced.is_ascii() {
        spaced.make_ascii_lowercase();
        return spaced;
    }
    spaced.to_lowercase().nfc().collect()
}

/// Whether the whole text fits the pattern, in which `*` is any run of characters and `?` any one.
pub fn is_like(text: &str, pattern: &str) -> bool {
    let text: Vec<char> = text.chars().collect();
    let pattern: Vec<char> = pattern.chars().collect();
    let mut read = 0;
    let mut matched = 0;
    // This is greedy matching, which backtracks only to the latest star: it lets that take one more
    // character. It keeps the place after that star in the pattern, and in the text.
    let mut last_star = None;
    while read < text.len() {
        match (pattern.get(matched), last_star) {
            (Some('*'), _) => {
                matched += 1;
                last_star = Some((matched, read));
            }
            (Some(&wanted), _) if wanted == '?' || wanted == text[read] => {
                read += 1;
                matched += 1;
            }
            (_, Some((after_star, start))) => {
                read = start + 1;
                matched = after_star;
                last_star = Some((matched, read));
            }
            (_, None) => return false,
        }
    }
    pattern[matched..].iter().all(|&rest| rest == '*')
}

/// "did you mean …?", where one of the candidates is close.
pub fn suggestion<'a>(
    typed: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    nearest(typed, candidates).map(|best| format!("did you mean `{best}`?"))
}

/// The candidate that is spelt most like `typed`, if any is close.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if typed.len() > LONGEST_SUGGESTION {
        return None;
    }
    let typed = loose(typed);
    let short = candidates.into_iter().filter(|candidate| candidate.len() <= LONGEST_SUGGESTION);
    let scored =
        short.map(|candidate| (strsim::jaro_winkler(&typed, &loose(candidate)), candidate));
    let (score, best) = scored.min_by(|a, b| b.0.total_cmp(&a.0))?;
    (score >= 0.75).then_some(best)
}

/// A suggestion, or else the first few candidates.
pub fn help_with<'a>(typed: &str, candidates: impl Iterator<Item = &'a str> + Clone) -> String {
    suggestion(typed, candidates.clone()).unwrap_or_else(|| {
        let shown: Vec<_> = candidates.clone().take(8).map(|name| format!("`{name}`")).collect();
        match candidates.count() - shown.len() {
            _ if shown.is_empty() => "none is declared".to_owned(),
            0 => format!("choose from {}", shown.join(", ")),
            more => format!("choose from {} and {more} more", shown.join(", ")),
        }
    })
}

/// Help for text that is no value of the parameter.
pub fn help_with_value(typed: &str, parameter: &Parameter) -> String {
    help_with(typed, parameter.values.iter().map(Value::name))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lookup<T> {
    Found(T),
    /// Several names differ from the typed one only in letter case or spacing.
    Ambiguous,
    Missing,
}

/// Looks a name up as typed, then loosely.
#[derive(Clone, Debug)]
pub struct NameIndex<T> {
    exact: FxHashMap<String, T>,
    loose: FxHashMap<String, Lookup<T>>,
}

impl<T> Default for NameIndex<T> {
    fn default() -> Self {
        Self { exact: FxHashMap::default(), loose: FxHashMap::default() }
    }
}

impl<T: Copy + PartialEq> NameIndex<T> {
    /// Adds a name. If exactly this name is there already, nothing changes and the result is false.
    pub fn insert(&mut self, name: &str, meaning: T) -> bool {
        if self.exact.contains_key(name) {
            return false;
        }
        self.exact.insert(name.to_owned(), meaning);
        let shared = self.loose.entry(loose(name)).or_insert(Lookup::Found(meaning));
        if *shared != Lookup::Found(meaning) {
            *shared = Lookup::Ambiguous;
        }
        true
    }

    pub fn exact(&self, name: &str) -> Option<T> {
        self.exact.get(name).copied()
    }

    pub fn lookup(&self, name: &str) -> Lookup<T> {
        match self.exact(name) {
            Some(meaning) => Lookup::Found(meaning),
            None => self.loose.get(&loose(name)).copied().unwrap_or(Lookup::Missing),
        }
    }

    pub fn get(&self, name: &str) -> Option<T> {
        match self.lookup(name) {
            Lookup::Found(meaning) => Some(meaning),
            Lookup::Ambiguous | Lookup::Missing => None,
        }
    }
}

impl<'a, T: Copy + PartialEq> FromIterator<(&'a str, T)> for NameIndex<T> {
    fn from_iter<I: IntoIterator<Item = (&'a str, T)>>(names: I) -> Self {
        let mut index = Self::default();
        for (name, meaning) in names {
            index.insert(name, meaning);
        }
        index
    }
}
