//! Drafts of rules from English sentences. A draft is only text, which the caller reads and checks.
//!
//! Offline, a sentence is cut into words, those become the model's names and the words that shape a
//! rule, the names become conditions, and the shaping words say which conditions need which.

mod conditions;
mod grammar;
mod lexicon;
mod mentions;
mod naming;
mod remote;
mod statement;
mod words;

use tcsat_model::Model;

pub use naming::suggest_name;
pub use remote::{LanguageModel, remote};

/// Drafts of a rule for the sentence, the likeliest first. Nothing leaves the machine.
pub fn offline(model: &Model, sentence: &str) -> Vec<String> {
    let mentions = mentions::find(model, &words::split(sentence));
    // A value that several parameters have is tried for two of them.
    let mut drafts: Vec<(usize, String)> = Vec::new();
    for variant in 0..2 {
        let readings = grammar::readings(model, &conditions::read(model, &mentions, variant));
        for (rank, reading) in readings.iter().enumerate() {
            drafts.push((2 * rank + variant, reading.text(model)));
        }
    }
    drafts.sort_by_key(|(rank, _)| *rank);
    let mut texts: Vec<String> = Vec::new();
    for (_, text) in drafts {
        if !texts.contains(&text) {
            texts.push(text);
        }
    }
    texts
}
