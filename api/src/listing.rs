//! What each request for tests comes to.

use serde::{Deserialize, Serialize};
use tcsat_formats::suite::{JsonTest, SuiteFormat};

use crate::reduce::Reduced;
use crate::solve::{Breaches, Solved, Stats};
use crate::{Note, Table};

/// It keeps all that is needed to write the tests later, in any format.
pub enum Listing {
    Solved(Box<Solved>),
    Breaches { breaches: Breaches, has_ids: bool },
    Reduced(Box<Reduced>),
}

impl Listing {
    /// The tests with the columns that this format gives them.
    pub fn table(&self, format: SuiteFormat) -> Table<'_> {
        match self {
            Self::Solved(solved) => solved.table(format),
            Self::Breaches { breaches, has_ids } => {
                breaches.table(*has_ids, format == SuiteFormat::Plan)
            }
            Self::Reduced(reduced) => reduced.table(),
        }
    }

    /// The suite, where the tests are one that was built to cover the model.
    pub fn solved(&self) -> Option<&Solved> {
        match self {
            Self::Solved(solved) => Some(solved),
            Self::Breaches { .. } | Self::Reduced(_) => None,
        }
    }

    /// What became of the frozen tests.
    pub fn changes(&self) -> &[Note] {
        self.solved().map_or(&[], Solved::changes)
    }

    /// What there is to say about the tests. The summary comes last.
    pub fn notes(&self) -> Vec<Note> {
        match self {
            Self::Solved(solved) => solved.notes(),
            Self::Breaches { breaches, .. } => breaches.notes(),
            Self::Reduced(reduced) => reduced.notes(),
        }
    }
}

/// The response to a request for tests.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tests {
    pub tests: Vec<JsonTest>,
    /// For each test, the name of each parameter's value, however its cell is spelt.
    pub names: Vec<Vec<Option<String>>>,
    /// Only a suite that was built to cover the model has these figures.
    pub stats: Option<Stats>,
    /// What became of the frozen tests comes first, and the summary last.
    pub notes: Vec<Note>,
}

impl From<&Listing> for Tests {
    fn from(listing: &Listing) -> Self {
        let table = listing.table(SuiteFormat::Json);
        Self {
            tests: table.tests(),
            names: table.value_names(),
            stats: listing.solved().map(Solved::stats),
            notes: [listing.changes(), &listing.notes()].concat(),
        }
    }
}

impl From<Listing> for Tests {
    fn from(listing: Listing) -> Self {
        Self::from(&listing)
    }
}
