//! The text of an answer, in which remedies stay data until a front end shows it.

use serde::{Deserialize, Serialize};
use tcsat_formats::{Phrase, Remedy, Terms, phrase};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Lines(Vec<Phrase>);

impl Lines {
    /// The lines, with their remedies in a front end's terms.
    pub fn worded(&self, terms: Terms) -> Vec<String> {
        self.0.iter().map(|line| line.worded(terms)).collect()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn push(&mut self, line: impl Into<Phrase>) {
        self.0.push(line.into());
    }

    pub(crate) fn extend(&mut self, lines: impl IntoIterator<Item = String>) {
        self.0.extend(lines.into_iter().map(Phrase::from));
    }

    /// Ends a list by saying how many items were cut, if any were.
    pub(crate) fn and_more(&mut self, shown: usize, total: impl TryInto<u64>) {
        let hidden = total.try_into().unwrap_or(0).saturating_sub(shown as u64);
        if hidden > 0 {
            self.push(phrase![format!("  … and {hidden} more ("), Remedy::Limit, " shows more)"]);
        }
    }
}
