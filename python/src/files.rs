//! Suites that Python hands over, and the questions about those that need no model.

use std::path::PathBuf;

use pyo3::prelude::*;
use serde::Deserialize;
use serde_json::json;
use tcsat::api::diff::{Difference, diff_suites};
use tcsat::api::{
    self, Answer, Input, Note, Options, PlainTable, ReadError, ReadOptions, Reading, Renames,
    request,
};
use tcsat::host::{read_file, read_suite, with_rules};

use crate::calling::{Raised, detached, options};
use crate::terms::keyword;

/// A file, or else the text of a JSON suite.
#[derive(Deserialize)]
pub struct Suite {
    path: Option<PathBuf>,
    text: String,
    reading: Reading,
    rename: Vec<String>,
    removed: Vec<String>,
}

impl Suite {
    fn renames(&self) -> Renames {
        Renames { renamed: self.rename.clone(), removed: self.removed.clone() }
    }

    fn input(&self) -> Result<Input, ReadError> {
        match &self.path {
            Some(path) => read_suite(path),
            None => Ok(Input::of_text("the suite", &self.text)),
        }
    }

    /// Reads the file, if the suite is one.
    pub fn read(self) -> Result<request::Suite, ReadError> {
        Ok(request::Suite {
            input: self.input()?,
            reading: self.reading,
            rename: self.rename,
            removed: self.removed,
        })
    }

    fn table(self, reading: &ReadOptions) -> Result<PlainTable, ReadError> {
        PlainTable::read(&self.input()?, reading)
    }
}

pub fn told(answer: &impl Answer, notes: &[Note]) -> String {
    let mut lines: Vec<String> = notes.iter().flat_map(|note| note.lines_in(keyword)).collect();
    lines.extend(answer.lines());
    let text = lines.join("\n");
    json!({ "data": answer.data(), "text": text, "passes": answer.passes() }).to_string()
}

/// Two files may also be models.
#[pyfunction]
pub fn diff(
    py: Python,
    old: &str,
    new: &str,
    reading: &str,
    limit: usize,
) -> Result<String, Raised> {
    let old: Suite = options(old)?;
    let new: Suite = options(new)?;
    let reading = options::<Reading>(reading)?.options()?;
    detached(py, 0, move |stop| {
        let renames = old.renames();
        let difference = match (&old.path, &new.path) {
            (Some(old), Some(new)) => api::diff::diff(
                [with_rules(read_file(old)?, &reading)?, with_rules(read_file(new)?, &reading)?],
                &reading,
                &renames,
                limit,
                &Options { stop: stop.clone(), ..Options::default() },
            )?,
            _ => Difference::Suites(diff_suites(
                old.table(&reading)?,
                &new.table(&reading)?,
                &renames,
                limit,
            )?),
        };
        Ok(told(&difference, &[]))
    })
}

#[pyfunction]
pub fn infer(py: Python, suite: &str, reading: &str) -> Result<String, Raised> {
    let suite: Suite = options(suite)?;
    let reading = options::<Reading>(reading)?.options()?;
    detached(py, 1, move |_| Ok(api::infer::infer(&suite.table(&reading)?)?))
}
