//! Cutting sentences and names into words in the same way.

use rust_stemmers::{Algorithm, Stemmer};

const IRREGULAR: [(&str, &str); 8] = [
    ("children", "child"),
    ("men", "man"),
    ("women", "woman"),
    ("people", "person"),
    ("mice", "mouse"),
    ("feet", "foot"),
    ("paid", "pay"),
    ("kids", "child"),
];

#[derive(Clone, Debug, PartialEq)]
pub struct Word {
    /// The word in lower case.
    pub text: String,
    pub stem: String,
    pub is_capital: bool,
}

impl Word {
    fn new(typed: &str) -> Self {
        let text = typed.to_lowercase();
        let irregular =
            IRREGULAR.iter().find(|(form, _)| *form == text).map(|(_, base)| (*base).to_owned());
        let base = irregular
            .or_else(|| text.strip_suffix("lves").map(|start| format!("{start}lf")))
            .unwrap_or_else(|| text.replace("rves", "rf"));
        Self {
            stem: Stemmer::create(Algorithm::English).stem(&base).into_owned(),
            text,
            is_capital: typed.starts_with(char::is_uppercase),
        }
    }

    pub fn is_number(&self) -> bool {
        tcsat_model::quantity(&self.text).is_some()
    }

    /// Whether the word holds no letter or digit.
    pub fn is_sign(&self) -> bool {
        !self.text.contains(char::is_alphanumeric)
    }
}

/// Whether `here` goes on the word that `before` is the last of.
fn continues(before: char, here: char, after: &[char]) -> bool {
    let digits = after.iter().take_while(|c| c.is_ascii_digit()).count();
    match here {
        '.' | '-' if before.is_ascii_digit() => digits > 0,
        ',' => before.is_ascii_digit() && digits == 3,
        '+' | '#' => before.is_alphabetic() || before == '+',
        '=' => "<>!=".contains(before),
        '>' => "-=".contains(before),
        _ if !here.is_alphanumeric() => false,
        _ if before.is_alphanumeric() => {
            before.is_ascii_digit() == here.is_ascii_digit()
                && !(before.is_lowercase() && here.is_uppercase())
        }
        _ => here.is_ascii_digit() && ".-,".contains(before),
    }
}

pub fn split(text: &str) -> Vec<Word> {
    let spelt_out = [
        ("’", "'"),
        ("can't", "can not"),
        ("Can't", "can not"),
        ("cannot", "can not"),
        ("won't", "will not"),
        ("n't", " not"),
        ("'s ", " "),
        ("≤", "<="),
        ("≥", ">="),
    ];
    let characters: Vec<char> = spelt_out
        .iter()
        .fold(text.to_owned(), |text, (short, long)| text.replace(short, long))
        .chars()
        .collect();
    let mut words: Vec<String> = Vec::new();
    for (at, &here) in characters.iter().enumerate() {
        let before =
            at.checked_sub(1).map(|at| characters[at]).filter(|before| !before.is_whitespace());
        // A point, dash or comma belongs to a number only after a digit; a dash also before the first.
        let is_loose = |word: &str| {
            word == "."
                || word == ","
                || (word == "-" && here != '>' && at > 1 && !characters[at - 2].is_whitespace())
        };
        match words.last_mut() {
            Some(word)
                if !is_loose(word)
                    && before
                        .is_some_and(|before| continues(before, here, &characters[at + 1..])) =>
            {
                if here != ',' {
                    word.push(here);
                }
            }
            _ if here.is_whitespace() => {}
            _ => words.push(here.to_string()),
        }
    }
    let is_meaningful = |word: &&String| {
        word.contains(char::is_alphanumeric)
            || [",", ";", ":", "/", "&", "+", "=", "==", "!=", "<", "<=", ">", ">=", "->", "=>"]
                .contains(&word.as_str())
    };
    words.iter().filter(is_meaningful).map(|word| Word::new(word)).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_dates_and_compounds_are_cut_as_names_are() {
        let words = super::split(
            "Non-members can't pay $1,500.50 on 2027-01-31, in C++ or macOS_14 >= -3.",
        );
        let texts: Vec<&str> = words.iter().map(|word| word.text.as_str()).collect();
        assert_eq!(
            texts.join(" "),
            "non members can not pay 1500.50 on 2027-01-31 , in c++ or mac os 14 >= -3"
        );
    }
}
