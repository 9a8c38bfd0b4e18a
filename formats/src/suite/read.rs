//! A table of cells → tests of a model.

use std::path::Path;

use tcsat_model::{Entry, Model, OutputId, ParamId, WrittenTest};

use super::cells::{CellReader, agrees_with, says_skipped};
use super::columns::{Column, Purpose};
use super::grid::Grid;
use super::{ExtraColumn, PlainTable, Renames, SuiteFormat, SuiteOptions};
use crate::delimited::{Record, Table};
use crate::{ReadError, Source, TextStyle};

#[derive(Clone, Debug)]
pub struct SuiteFile {
    pub tests: Vec<WrittenTest>,
    /// For each test, its line in the file, where tests have lines.
    pub lines: Vec<Option<usize>>,
    /// The positions of the tests that a JSON suite marks as frozen.
    pub frozen: Vec<usize>,
    /// Parameters that have no column. Their entries are empty.
    pub absent: Vec<ParamId>,
    /// For each output of the model, its column, if it has one.
    pub outputs: Vec<Option<Vec<String>>>,
    pub extra: Vec<ExtraColumn>,
    /// The rows above the header.
    pub title: Vec<Vec<String>>,
    /// `None` where tcsat cannot write the file again without loss, as with a workbook.
    pub format: Option<SuiteFormat>,
    pub style: TextStyle,
    /// Of a plan, and only of that: the tests that others have replaced.
    pub replaced: Option<PlainTable>,
}

/// An output cell that is not what the model expects of its test.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WrongOutput {
    pub test: usize,
    pub output: OutputId,
    pub written: String,
    /// The error is a parameter whose number the output needs, and whose cell names only a range.
    pub expected: Result<String, ParamId>,
}

pub fn read_suite(
    path: &Path,
    model: &Model,
    options: &SuiteOptions,
) -> Result<SuiteFile, ReadError> {
    SuiteFile::of_grid(Grid::read(path, model, options, Purpose::Suite)?, model)
}

/// The same for a text at hand.
pub fn parse_suite(
    source: &Source,
    model: &Model,
    renames: &Renames,
) -> Result<SuiteFile, ReadError> {
    SuiteFile::of_grid(Grid::parse(source, model, renames, Purpose::Suite)?, model)
}

/// `N/A` is a skip where a rule skips its parameter.
fn read_skips(model: &Model, tests: &mut [WrittenTest]) {
    let skip_rules = model.skip_rules();
    let is_doubtful = |entry: &Entry| matches!(entry, Entry::Unknown(text) if says_skipped(text));
    for written in tests.iter_mut().filter(|test| test.entries.iter().any(is_doubtful)) {
        let test = written.to_test();
        for (entry, rules) in written.entries.iter_mut().zip(&skip_rules) {
            if is_doubtful(entry)
                && rules.iter().any(|&rule| model.is_true(model.rule(rule).expr(), &test))
            {
                *entry = Entry::Empty;
            }
        }
    }
}

impl SuiteFile {
    pub fn parse(source: &Source, model: &Model) -> Result<Self, ReadError> {
        parse_suite(source, model, &Renames::default())
    }

    pub(crate) fn from_rows(
        source: &Source,
        model: &Model,
        header: Record,
        rows: Vec<Record>,
    ) -> Result<Self, ReadError> {
        Self::of_grid(Grid::of_table(source, model, Table::new(header, rows))?, model)
    }

    fn of_grid(mut grid: Grid, model: &Model) -> Result<Self, ReadError> {
        let blank = WrittenTest { entries: vec![Entry::Empty; model.parameters.len()] };
        let mut tests = vec![blank; grid.table.rows.len()];
        let (mut outputs, mut has_column) =
            (vec![None; model.outputs.len()], vec![false; model.parameters.len()]);
        for (position, column) in grid.columns.clone().into_iter().enumerate() {
            match column {
                Some(Column::Param(param)) => {
                    has_column[param.index()] = true;
                    let (name, reader) =
                        (&model.parameter(param).name, CellReader::new(model.parameter(param)));
                    for (test, row) in tests.iter_mut().zip(&grid.table.rows) {
                        let text = &row.cells[position];
                        test.entries[param.index()] = reader.read(text).map_err(|_| {
                            let error = grid.error(row, format!("`{text}` could be more than one value of `{name}`"));
                            error.help("give each value its own text, written as in the model; in a spreadsheet, format the column as text")
                        })?;
                    }
                }
                Some(Column::Output(output)) => {
                    outputs[output.index()] = Some(grid.take_column(position))
                }
                None => {}
            }
        }
        read_skips(model, &mut tests);
        Ok(Self {
            tests,
            outputs,
            replaced: grid.replaced.take(),
            extra: grid.take_extra_columns(),
            lines: grid.table.rows.iter().map(|row| (row.line > 0).then_some(row.line)).collect(),
            absent: model.param_ids().filter(|param| !has_column[param.index()]).collect(),
            title: grid.table.title.into_iter().map(|record| record.cells).collect(),
            style: grid.source.style(),
            frozen: grid.frozen,
            format: grid.format,
        })
    }

    /// What a test's row holds for an output, trimmed; empty where it holds nothing.
    pub fn output_cell(&self, test: usize, output: OutputId) -> &str {
        self.outputs[output.index()].as_ref().map_or("", |cells| cells[test].trim())
    }

    /// Among the tests that are valid and have a value in every cell.
    pub fn wrong_outputs(
        &self,
        model: &Model,
        is_valid: impl Fn(usize) -> bool,
    ) -> Vec<WrongOutput> {
        let numbers: Vec<Vec<ParamId>> =
            model.output_ids().map(|output| model.numbers_in_output(output)).collect();
        let mut wrong = Vec::new();
        for (position, written) in self.tests.iter().enumerate() {
            if model.outputs.is_empty()
                || !is_valid(position)
                || written.entries.contains(&Entry::Any)
            {
                continue;
            }
            let test = written.to_test();
            for (output, expected) in model.output_ids().zip(model.expectations(&test)) {
                let written = self.output_cell(position, output);
                let lacking =
                    numbers[output.index()].iter().find(|&&param| test.lacks_number(model, param));
                if !written.is_empty() && (lacking.is_some() || !agrees_with(written, &expected)) {
                    let expected =
                        lacking.map_or_else(|| Ok(expected.text().to_owned()), |&param| Err(param));
                    wrong.push(WrongOutput {
                        test: position,
                        output,
                        written: written.to_owned(),
                        expected,
                    });
                }
            }
        }
        wrong
    }
}
