//! Tests that a call returned, as Python holds them.

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use serde_json::json;
use tcsat::api::reduce::Reduced;
use tcsat::api::solve::{Breaches, Solved, suite_format};
use tcsat::api::{Error, Table};
use tcsat::formats::Source;
use tcsat::formats::suite::{Frame, SuiteFormat};

use crate::calling::Raised;

pub enum Origin {
    Solved(Box<Solved>),
    /// With whether they get IDs.
    Breaches(Breaches, bool),
    Reduced(Box<Reduced>),
}

#[pyclass(frozen, module = "tcsat._native")]
pub struct Listed {
    pub origin: Origin,
    /// From before the call.
    pub notes: Vec<String>,
}

impl From<Origin> for Listed {
    fn from(origin: Origin) -> Self {
        Self { origin, notes: Vec::new() }
    }
}

impl Listed {
    fn table(&self, format: SuiteFormat) -> Table<'_> {
        match &self.origin {
            Origin::Solved(solved) => solved.table(format),
            Origin::Breaches(breaches, has_ids) => {
                breaches.table(*has_ids, format == SuiteFormat::Plan)
            }
            Origin::Reduced(reduced) => reduced.table(),
        }
    }
}

#[pymethods]
impl Listed {
    fn data(&self, py: Python) -> String {
        py.detach(|| {
            let (notes, warnings, stats) = match &self.origin {
                Origin::Solved(solved) => {
                    let notes = [solved.changes(), &solved.notes()].concat();
                    (notes, solved.warnings(), Some(solved.stats()))
                }
                Origin::Breaches(breaches, _) => (breaches.notes(), Vec::new(), None),
                Origin::Reduced(reduced) => (reduced.notes(), reduced.warnings(), None),
            };
            let notes = [&self.notes[..], &notes].concat();
            let table = self.table(SuiteFormat::Json);
            let data = json!({
                "tests": table.tests(),
                "names": table.value_names(),
                "stats": stats,
                "notes": notes,
                "warnings": warnings,
            });
            data.to_string()
        })
    }

    fn proof(&self) -> String {
        let Origin::Solved(solved) = &self.origin else { return "{}".to_owned() };
        solved.proof("proof").json.to_string()
    }

    fn write<'py>(
        &self,
        py: Python<'py>,
        format: &str,
        template: Option<&str>,
    ) -> Result<Bound<'py, PyBytes>, Raised> {
        let format = suite_format(format)?;
        let (table, mut bytes) = (self.table(format), Vec::new());
        let template =
            template.map(|text| table.template(&Source::new("template", text))).transpose()?;
        let written = py.detach(|| {
            table.write(
                &mut bytes,
                format,
                Frame { template: template.as_ref(), ..Frame::default() },
            )
        });
        written.map_err(|error| Error::usage(error.to_string()))?;
        Ok(PyBytes::new(py, &bytes))
    }
}
