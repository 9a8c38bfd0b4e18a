//! The response to each request for tests.

use serde::{Serialize, Serializer};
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

impl Serialize for Listing {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Data<'a> {
            tests: Vec<JsonTest>,
            names: Vec<Vec<Option<&'a str>>>,
            stats: Option<Stats>,
            notes: Vec<Note>,
        }
        let table = self.table(SuiteFormat::Json);
        let data = Data {
            tests: table.tests(),
            names: table.value_names(),
            stats: self.solved().map(Solved::stats),
            notes: [self.changes(), &self.notes()].concat(),
        };
        data.serialize(serializer)
    }
}
