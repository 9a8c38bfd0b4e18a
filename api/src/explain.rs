//! Whether a statement can hold.

use serde::{Deserialize, Serialize};
use tcsat_analysis::check::{self, Possibility};
use tcsat_formats::suite::JsonTest;
use tcsat_formats::{Source, parse_statement};

use crate::wording::{Reasons, indented};
use crate::{Answer, Design, Error, Lines, Options};

pub struct Explanation {
    design: Design,
    pub possibility: Possibility,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ExplanationData {
    pub possible: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test: Option<JsonTest>,
    #[serde(flatten)]
    pub reasons: Option<Reasons>,
}

impl Design {
    /// A valid test in which the statement is true, or the rules that forbid one.
    pub fn explain(&self, statement: &str, options: &Options) -> Result<Explanation, Error> {
        let statement = parse_statement(self.model(), &Source::new("statement", statement))?;
        let possibility = check::explain(&self.prepared, &statement, options)
            .map_err(|error| self.failure(error))?;
        Ok(Explanation { design: self.clone(), possibility })
    }
}

impl Answer for Explanation {
    type Data = ExplanationData;

    fn data(&self) -> ExplanationData {
        let wording = self.design.wording();
        let (test, reasons) = match &self.possibility {
            Possibility::Example(test) => (Some(wording.test(test)), None),
            Possibility::Forbidden(why) => (None, Some(wording.reasons_data(why))),
        };
        ExplanationData { possible: self.passes(), test, reasons }
    }

    fn text(&self) -> Lines {
        let wording = self.design.wording();
        let (heading, details) = match &self.possibility {
            Possibility::Example(test) => {
                let cells =
                    wording.cells(test).into_iter().map(|(name, cell)| format!("{name}: {cell}"));
                ("Possible, as in this test:", cells.collect())
            }
            Possibility::Forbidden(why) => ("Impossible, because of:", wording.reasons(why)),
        };
        let mut lines = Lines::default();
        lines.push(heading);
        lines.extend(indented(details));
        lines
    }

    fn passes(&self) -> bool {
        matches!(self.possibility, Possibility::Example(_))
    }
}
