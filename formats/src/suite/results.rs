//! A table with a suite's columns, whose cells stay the text that they are.

use std::path::Path;

use tcsat_model::{Model, Output};

use super::{ExtraColumn, SuiteFile, read_suite};
use crate::{ReadError, Source};

/// Each column is `None` where the table lacks it.
#[derive(Clone, Debug)]
pub struct ResultsTable {
    pub parameters: Vec<Option<Vec<String>>>,
    pub outputs: Vec<Option<Vec<String>>>,
    pub extra: Vec<ExtraColumn>,
    /// The positions of the rows that hold something, each with its line, where rows have lines.
    pub rows: Vec<(usize, Option<usize>)>,
}

/// Nothing but outputs, whose cells are not read as values.
fn as_outputs(model: &Model) -> Model {
    let names = model.parameters.iter().map(|parameter| &parameter.name);
    let names = names.chain(model.outputs.iter().map(|output| &output.name));
    let outputs = names.map(|name| Output { name: name.clone(), default: String::new().into() });
    Model { outputs: outputs.collect(), ..Model::default() }
}

impl ResultsTable {
    pub fn read(path: &Path, model: &Model) -> Result<Self, ReadError> {
        Ok(Self::new(read_suite(path, &as_outputs(model))?, model))
    }

    pub fn parse(source: &Source, model: &Model) -> Result<Self, ReadError> {
        Ok(Self::new(SuiteFile::parse(source, &as_outputs(model))?, model))
    }

    fn new(SuiteFile { mut outputs, extra, lines, .. }: SuiteFile, model: &Model) -> Self {
        let columns = || outputs.iter().flatten().chain(extra.iter().map(|column| &column.cells));
        let is_filled =
            |&(row, _): &(usize, _)| columns().any(|cells| !cells[row].trim().is_empty());
        let rows = lines.into_iter().enumerate().filter(is_filled).collect();
        Self { parameters: outputs.drain(..model.parameters.len()).collect(), outputs, extra, rows }
    }
}
