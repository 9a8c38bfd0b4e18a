//! Which words name a parameter or a value, allowing for plurals, small slips and parts of names.

use tcsat_model::{Expansion, Model, ParamId, ValueId};

use crate::lexicon::{self, Cue};
use crate::words::{self, Word};

/// Words of a sentence that one name may take up.
const LONGEST_NAME: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub enum Mention {
    /// What it could be. Where the words are also a cue or very common, it is a value only beside its parameter.
    Name {
        params: Vec<ParamId>,
        values: Vec<(ParamId, ValueId)>,
        otherwise: Option<Box<Mention>>,
        /// Only part of a name.
        is_vague: bool,
    },
    Number(String),
    Cue(Cue),
    Small,
    Unknown(String),
}

/// Closer ones come first.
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
    /// The words, and their stems, run together.
    joined: [String; 2],
}

fn joined(words: &[Word]) -> [String; 2] {
    [
        words.iter().map(|word| word.text.as_str()).collect(),
        words.iter().map(|word| word.stem.as_str()).collect(),
    ]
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

fn likeness(words: &[Word], [text, stem]: &[String; 2], name: &Name) -> Option<Likeness> {
    let is_plain = || {
        words.iter().all(|word| {
            lexicon::cue(std::slice::from_ref(word)).is_none() && !lexicon::is_small(word)
        })
    };
    let letters = text.chars().count().min(name.joined[0].chars().count());
    let slips = |a: &str, b: &str| {
        if a.len().abs_diff(b.len()) > 2 { usize::MAX } else { strsim::damerau_levenshtein(a, b) }
    };
    let is_part = || {
        let is_within = name
            .words
            .windows(words.len())
            .any(|part| part.iter().map(|word| &word.stem).eq(words.iter().map(|word| &word.stem)));
        // `admin` for `administrator`, and `monthly` for `month`; but not `cardboard` for `card`.
        let is_short_form = words.len() == 1
            && letters > 3
            && (name.joined[0].starts_with(text)
                || (text.starts_with(&name.joined[0])
                    && (letters > 4 || text.len() < letters + 4)));
        let initials = || {
            name.words.len() > 1
                && name.words.iter().filter_map(|word| word.text.chars().next()).eq(text.chars())
        };
        (is_within && text.len() > 2 && !words[0].is_number())
            || is_short_form
            || (words.len() == 1 && words[0].is_capital && initials())
    };
    match () {
        () if *text == name.joined[0] => Some(Likeness::Exact),
        () if letters < 2 || !is_plain() && words.len() == 1 => None,
        () if *stem == name.joined[1] || text.strip_suffix('s') == Some(&name.joined[0]) => {
            Some(Likeness::Inflected)
        }
        () if !is_plain() => None,
        () if is_part() => Some(Likeness::Part),
        () if text.contains(|c: char| c.is_ascii_digit())
            || words.len() > name.words.len()
            || !name.joined[0].starts_with(text.chars().next()?) =>
        {
            None
        }
        () => (slips(text, &name.joined[0]).min(slips(stem, &name.joined[1]))
            <= [0, 1, 2][usize::from(letters > 3) + usize::from(letters > 7)])
        .then_some(Likeness::Slip),
    }
}

pub fn find(model: &Model, sentence: &[Word]) -> Vec<Mention> {
    let (names, mut mentions, mut rest) = (names(model), Vec::new(), sentence);
    while let Some(word) = rest.first() {
        // The most words win.
        let mut best: Option<(usize, Likeness, Vec<&Name>)> = None;
        for length in
            (1..=LONGEST_NAME.min(rest.len())).filter(|&length| !word.is_sign() || length == 1)
        {
            let texts = joined(&rest[..length]);
            let found: Vec<_> = names
                .iter()
                .filter_map(|name| Some((likeness(&rest[..length], &texts, name)?, name)))
                .collect();
            let Some(closest) = found.iter().map(|(likeness, _)| *likeness).min() else { continue };
            let is_closest =
                |(likeness, _): &&(Likeness, &Name)| *likeness <= closest.max(Likeness::Inflected);
            let mut named: Vec<_> = found.iter().filter(is_closest).collect();
            named.sort_by_key(|(likeness, name)| (*likeness, name.words.len()));
            best = Some((length, closest, named.into_iter().map(|(_, name)| *name).collect()));
        }
        let cue = lexicon::cue(rest);
        let plain = match (cue, lexicon::numeral(word)) {
            (Some((cue, _)), _) => Mention::Cue(cue),
            (_, Some(number)) => Mention::Number(number),
            _ if lexicon::is_small(word) || word.text.chars().count() < 2 => Mention::Small,
            _ => Mention::Unknown(word.stem.clone()),
        };
        let plain_length = cue.map_or(1, |(_, length)| length);
        let (mention, length) = match best.filter(|(length, ..)| *length >= plain_length) {
            Some((length, likeness, named)) => {
                let params: Vec<ParamId> = named
                    .iter()
                    .filter(|name| name.value.is_none())
                    .map(|name| name.param)
                    .collect();
                // A capital inside a sentence marks a name, such as `A` or `US`.
                let is_marked = word.is_capital && rest.len() < sentence.len() && word.text != "i";
                let is_weak = length == plain_length
                    && !is_marked
                    && !matches!(plain, Mention::Unknown(_))
                    && (params.is_empty() || plain != Mention::Small || word.text.len() < 3);
                let is_weak = is_weak
                    && !(matches!(plain, Mention::Number(_))
                        && !word.is_number()
                        && word.text != "one");
                let values =
                    named.iter().filter_map(|name| Some((name.param, name.value?))).collect();
                (
                    Mention::Name {
                        params,
                        values,
                        otherwise: is_weak.then(|| plain.into()),
                        is_vague: likeness == Likeness::Part,
                    },
                    length,
                )
            }
            None => (plain, plain_length),
        };
        mentions.push(mention);
        rest = &rest[length..];
    }
    mentions
}
