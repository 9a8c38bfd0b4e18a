//! Which words name a parameter or a value, allowing for plurals, small slips and parts of names.

use tcsat_model::{Expansion, Model, ParamId, ValueId};

use crate::lexicon::{self, Cue};
use crate::words::{self, Word};

/// One name may take up this many words of a sentence.
const LONGEST_NAME: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub enum Mention {
    /// The words could name any of these parameters and values.
    Name {
        params: Vec<ParamId>,
        values: Vec<(ParamId, ValueId)>,
        /// What the words are where they are also a cue or very common. They are then a value only
        /// beside its parameter.
        otherwise: Option<Box<Mention>>,
        /// The words are only part of a name.
        is_vague: bool,
    },
    Number(String),
    Cue(Cue),
    Small,
    Unknown(String),
}

/// How words resemble a name. Closer ways come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Exact,
    Inflected,
    Part,
    Slip,
}

struct Name {
    param: ParamId,
    value: Option<ValueId>,
    words: Vec<Word>,
    joined: Joined,
}

/// Words run together, so that `mac OS` and `macOS` are the same.
struct Joined {
    text: String,
    stem: String,
}

fn joined(words: &[Word]) -> Joined {
    Joined {
        text: words.iter().map(|word| word.text.as_str()).collect(),
        stem: words.iter().map(|word| word.stem.as_str()).collect(),
    }
}

fn names(model: &Model) -> Vec<Name> {
    let name = |param, value, text: &str| {
        let words = words::split(text);
        Name { param, value, joined: joined(&words), words }
    };
    let mut names: Vec<Name> =
        model.param_ids().map(|param| name(param, None, &model.parameter(param).name)).collect();
    for (param, id, value) in model.values() {
        let texts = value.expansions.iter().filter_map(|expansion| {
            if let Expansion::Text(text) = expansion { Some(text.as_str()) } else { None }
        });
        let texts = [value.name()]
            .into_iter()
            .chain(texts)
            .filter(|text| tcsat_model::quantity(text).is_none());
        names.extend(texts.map(|text| name(param, Some(id), text)));
    }
    names.retain(|name| !name.words.is_empty());
    names
}

/// Whether the word is neither a cue nor very common.
fn is_plain(word: &Word) -> bool {
    lexicon::cue(std::slice::from_ref(word)).is_none() && !lexicon::is_small(word)
}

/// How the words resemble the name, if they do. `are_plain` says that each [is plain](is_plain).
fn likeness(words: &[Word], typed: &Joined, are_plain: bool, name: &Name) -> Option<Likeness> {
    if typed.text == name.joined.text {
        return Some(Likeness::Exact);
    }

    let letters = typed.text.chars().count().min(name.joined.text.chars().count());
    if letters < 2 || words.len() == 1 && !are_plain {
        None
    } else if typed.stem == name.joined.stem
        || typed.text.strip_suffix('s') == Some(&name.joined.text)
    {
        Some(Likeness::Inflected)
    } else if !are_plain {
        None
    } else if is_part(words, &typed.text, name, letters) {
        Some(Likeness::Part)
    } else {
        (words.len() <= name.words.len() && is_slip(typed, &name.joined, letters))
            .then_some(Likeness::Slip)
    }
}

/// Whether the words are some of the name's, a short form of it, or its initials. The shorter of the
/// two has so many `letters`.
fn is_part(words: &[Word], text: &str, name: &Name, letters: usize) -> bool {
    let has_same_stems =
        |part: &[Word]| part.iter().map(|word| &word.stem).eq(words.iter().map(|word| &word.stem));
    if text.len() > 2
        && !words[0].is_number()
        && name.words.windows(words.len()).any(has_same_stems)
    {
        return true;
    }
    let [word] = words else { return false };
    // `admin` stands for `administrator`, and `monthly` for `month`, but not `cardboard` for `card`.
    let is_shortened = name.joined.text.starts_with(text);
    let is_lengthened =
        text.starts_with(&name.joined.text) && (letters > 4 || text.len() < letters + 4);
    let initials = name.words.iter().filter_map(|word| word.text.chars().next());
    letters > 3 && (is_shortened || is_lengthened)
        || word.is_capital && name.words.len() > 1 && initials.eq(text.chars())
}

/// Whether the Damerau-Levenshtein distance is small for so many letters. A text with a digit or
/// another first letter is no slip.
fn is_slip(typed: &Joined, name: &Joined, letters: usize) -> bool {
    let most_slips = match letters {
        ..=3 => 0,
        4..=7 => 1,
        _ => 2,
    };
    let is_close = |typed: &str, meant: &str| {
        typed.len().abs_diff(meant.len()) <= 2
            && strsim::damerau_levenshtein(typed, meant) <= most_slips
    };
    !typed.text.contains(|c: char| c.is_ascii_digit())
        && typed.text.chars().next() == name.text.chars().next()
        && (is_close(&typed.text, &name.text) || is_close(&typed.stem, &name.stem))
}

/// The names that the first `length` words of a text resemble, the closest first.
struct Match<'n> {
    length: usize,
    likeness: Likeness,
    names: Vec<&'n Name>,
}

/// The match that takes up the most words at the start of `words`.
fn longest_match<'n>(names: &'n [Name], words: &[Word]) -> Option<Match<'n>> {
    let longest = if words[0].is_sign() { 1 } else { LONGEST_NAME.min(words.len()) };
    (1..=longest).rev().find_map(|length| {
        let typed = joined(&words[..length]);
        let are_plain = words[..length].iter().all(is_plain);
        let resembled = |name| Some((likeness(&words[..length], &typed, are_plain, name)?, name));
        let mut found: Vec<(Likeness, &Name)> = names.iter().filter_map(resembled).collect();
        found.sort_by_key(|(likeness, name)| (*likeness, name.words.len()));
        let (closest, _) = *found.first()?;
        found.retain(|(likeness, _)| *likeness <= closest.max(Likeness::Inflected));
        let names = found.into_iter().map(|(_, name)| name).collect();
        Some(Match { length, likeness: closest, names })
    })
}

/// What the start of `words` is if it names nothing, and how many words that takes up.
fn without_names(words: &[Word]) -> (Mention, usize) {
    if let Some((cue, length)) = lexicon::cue(words) {
        return (Mention::Cue(cue), length);
    }
    let word = &words[0];
    let mention = match lexicon::numeral(word) {
        Some(number) => Mention::Number(number),
        None if lexicon::is_small(word) || word.text.chars().count() < 2 => Mention::Small,
        None => Mention::Unknown(word.stem.clone()),
    };
    (mention, 1)
}

/// Whether a word that could be a name is as likely to have its `plain` meaning.
fn may_be_plain(word: &Word, plain: &Mention, names_a_parameter: bool) -> bool {
    match plain {
        Mention::Cue(_) => true,
        Mention::Small => !names_a_parameter || word.text.len() < 3,
        Mention::Number(_) => word.is_number() || word.text == "one",
        Mention::Unknown(_) | Mention::Name { .. } => false,
    }
}

/// Cuts the sentence into mentions, from left to right.
pub fn find(model: &Model, sentence: &[Word]) -> Vec<Mention> {
    let names = names(model);
    let mut mentions = Vec::new();
    let mut rest = sentence;
    while let Some(word) = rest.first() {
        let (plain, plain_length) = without_names(rest);
        let Some(found) = longest_match(&names, rest).filter(|found| found.length >= plain_length)
        else {
            mentions.push(plain);
            rest = &rest[plain_length..];
            continue;
        };
        let mut params = Vec::new();
        let mut values = Vec::new();
        for name in found.names {
            match name.value {
                Some(value) => values.push((name.param, value)),
                None => params.push(name.param),
            }
        }
        // A capital inside a sentence marks a name, such as `A` or `US`.
        let is_marked = word.is_capital && rest.len() < sentence.len() && word.text != "i";
        let is_weak = found.length == plain_length
            && !is_marked
            && may_be_plain(word, &plain, !params.is_empty());
        let otherwise = is_weak.then(|| plain.into());
        let is_vague = found.likeness == Likeness::Part;
        mentions.push(Mention::Name { params, values, otherwise, is_vague });
        rest = &rest[found.length..];
    }
    mentions
}
