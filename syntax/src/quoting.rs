//! Names and values as the language needs them written, with quotes only where it does.

use tcsat_model::{Expansion, Value};

use crate::cursor::is_word_character;
use crate::slips::{begins_with_curly_quote, near_comment};

const KEYWORDS: [&str; 19] = [
    "rule",
    "ordered",
    "distinct",
    "cost",
    "and",
    "or",
    "not",
    "if",
    "then",
    "else",
    "never",
    "let",
    "count",
    "skipped",
    "force",
    "ignore",
    "strength",
    "weight",
    "essential",
];

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

fn is_plain(text: &str) -> bool {
    let is_form = text.starts_with(['~', '#'])
        || begins_with_curly_quote(text)
        || text.contains("..")
        || (text.starts_with('<') && text.ends_with('>'))
        || text.trim_start_matches('<').contains('<')
        || text.split_whitespace().any(|word| word == "#")
        || near_comment(text).is_some();
    !text.is_empty()
        && text.trim() == text
        && !is_form
        && !text.contains(|c: char| c.is_control() || ",;[]{}\"…，、".contains(c))
}

fn quoted_unless(is_bare: bool, text: &str) -> String {
    if is_bare { text.to_owned() } else { quoted(text) }
}

/// Spells a value's name, or an expansion.
pub fn plain_text(text: &str) -> String {
    quoted_unless(is_plain(text), text)
}

fn is_keyword(word: &str) -> bool {
    KEYWORDS.iter().any(|keyword| word.eq_ignore_ascii_case(keyword))
}

/// Spells the name of a parameter, an output or a structure, whatever others are declared.
pub fn name_text(name: &str) -> String {
    let first_word = name.split(|c| !is_word_character(c)).next().unwrap_or_default();
    let begins_well = !first_word.chars().all(|c| c.is_ascii_digit()) && !is_keyword(first_word);
    quoted_unless(is_plain(name) && begins_well && !name.contains([':', '=', '<', '>']), name)
}

/// Names are read longest first, so one like `not A` or `A + B` could swallow the words around `A`.
pub fn swallows(longer: &str, name: &str) -> bool {
    let is_syntax = |word: &str| is_keyword(word) || !word.starts_with(is_word_character);
    longer.len() > name.len()
        && longer.contains([' ', '('])
        && longer.split([' ', '(']).any(is_syntax)
        && longer.to_lowercase().contains(&name.to_lowercase())
}

pub fn listed(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

/// Spells a value of an output. With an operator it could be read as arithmetic.
pub fn behaviour_text(text: &str) -> String {
    let could_compute =
        text.contains(['+', '-', '*', '/', '%']) && text.contains(char::is_alphabetic);
    quoted_unless(is_plain(text) && !text.contains(['|', '=']) && !could_compute, text)
}

pub fn expansion_text(expansion: &Expansion) -> String {
    match *expansion {
        Expansion::Text(ref text) => plain_text(text),
        Expansion::Range { low, high, step, unit, .. } => {
            let [low, high] = [low, high].map(|ticks| expansion.text_of_ticks(ticks));
            match step {
                1 => format!("{low}..{high}"),
                _ => format!("{low}..{high} step {}", unit.number(step)),
            }
        }
    }
}

/// Spells a value as it is declared, with its `~` and its expansions.
pub fn value_text(value: &Value) -> String {
    let name = format!("{}{}", if value.invalid { "~" } else { "" }, plain_text(value.name()));
    if value.expansions.is_empty() {
        name
    } else {
        format!("{name} {{{}}}", listed(value.expansions.iter().map(expansion_text)))
    }
}

pub fn value_list(values: &[Value]) -> String {
    listed(values.iter().map(value_text))
}

/// Spells a list with `<` between the valid values, if there are several and they stand together.
pub fn ordered_list(values: &[Value]) -> Option<String> {
    let runs: Vec<&[Value]> = values.chunk_by(|a, b| !a.invalid && !b.invalid).collect();
    let valid_runs: Vec<_> = runs.iter().filter(|run| !run[0].invalid).collect();
    let is_chain = matches!(valid_runs[..], [run] if run.len() > 1);
    let is_bare = values.iter().all(|value| !value_text(value).starts_with(['<', '=']));
    let chain = |run: &&[Value]| run.iter().map(value_text).collect::<Vec<_>>().join(" < ");
    (is_chain && is_bare).then(|| listed(runs.iter().map(chain)))
}
