//! Writing a suite, one test at a time.

use std::borrow::Cow;
use std::io::{self, Write};

use tcsat_model::{Forcing, Model, Test};

use super::case::{Case, TestNotes};
use super::formula::{self, Formulas};
use super::{
    ExtraColumn, PlainTable, Spellings, Template, gherkin, json, markdown, matrix, plan, table,
    xlsx,
};
use crate::format::SuiteFormat;

const MOST_SHEET_ROWS: usize = 1 << 20;

/// What surrounds the tests.
#[derive(Clone, Copy, Debug, Default)]
pub struct Frame<'a> {
    /// The columns beside the model's. Those that lead come first.
    pub extra: &'a [ExtraColumn],
    /// Rows above the header, for delimited text.
    pub title: &'a [Vec<String>],
    /// How a file headed the model's columns, where it had them. Delimited text keeps those
    /// headings.
    pub headings: &'a [Option<String>],
    /// The outlines of a suite in Gherkin. Without a template, each column gets a step.
    pub template: Option<&'a Template>,
    /// Which tests meet forced interactions. Without it, no test with an invalid value is said to.
    pub forcing: Option<&'a Forcing>,
    /// The tests that others have replaced, which a plan keeps.
    pub replaced: Option<&'a PlainTable>,
    /// What delimited text does with a cell that a spreadsheet would run.
    pub formulas: Formulas,
    /// Whether the lines of delimited text end in CRLF.
    pub has_crlf: bool,
}

impl<'a> Frame<'a> {
    pub fn header(&self, model: &'a Model) -> Vec<&'a str> {
        let extra = self.extra.iter().map(|column| column.name.as_str());
        arranged(extra.collect(), self.leading(), model.column_names())
    }

    /// How many extra columns stand before the model's.
    fn leading(&self) -> usize {
        self.extra.iter().take_while(|column| column.leads).count()
    }
}

pub struct SuiteWriter<'a, W: Write> {
    model: &'a Model,
    extra_names: Vec<&'a str>,
    frame: Frame<'a>,
    forcing: Forcing,
    header: Vec<&'a str>,
    sink: Sink<W>,
}

enum Sink<W: Write> {
    Table { out: W, widths: Vec<usize> },
    Delimited(Box<csv::Writer<W>>),
    Json { out: W, is_empty: bool },
    JsonLines(W),
    Markdown(W),
    // These are written whole at the end.
    Plan(W, Vec<plan::Row>),
    Gherkin(W, Vec<Case>),
    Xlsx(W, Vec<Vec<String>>),
    GithubMatrix(W, Vec<Case>),
}

impl<'a, W: Write> SuiteWriter<'a, W> {
    /// Writes the header.
    pub fn start(
        mut out: W,
        format: SuiteFormat,
        model: &'a Model,
        frame: Frame<'a>,
    ) -> io::Result<Self> {
        let Frame { extra, title, formulas, .. } = frame;
        let extra_names: Vec<&str> = extra.iter().map(|column| column.name.as_str()).collect();
        let leading = frame.leading();
        let header = frame.header(model);
        let sink = match format {
            SuiteFormat::Table => {
                let extra_widths = extra
                    .iter()
                    .map(|column| table::widest(column.cells.iter().chain([&column.name])));
                let widths = arranged(extra_widths.collect(), leading, table::model_widths(model));
                table::write_row(&mut out, &widths, &header)?;
                table::write_rule(&mut out, &widths)?;
                Sink::Table { out, widths }
            }
            SuiteFormat::Delimited(delimiter) => {
                let mut writer = delimited_writer(out, delimiter, frame.has_crlf);
                for row in title {
                    write_record(&mut writer, row, formulas)?;
                }
                let mut typed_header = header.clone();
                for (heading, typed) in typed_header[leading..].iter_mut().zip(frame.headings) {
                    *heading = typed.as_deref().unwrap_or(heading);
                }
                write_record(&mut writer, &typed_header, formulas)?;
                Sink::Delimited(Box::new(writer))
            }
            SuiteFormat::Json => {
                json::write_start(&mut out, model)?;
                Sink::Json { out, is_empty: true }
            }
            SuiteFormat::JsonLines => Sink::JsonLines(out),
            SuiteFormat::Markdown => {
                writeln!(out, "{}\n|{}", markdown::row(&header), "---|".repeat(header.len()))?;
                Sink::Markdown(out)
            }
            SuiteFormat::Plan => Sink::Plan(out, Vec::new()),
            SuiteFormat::Gherkin => Sink::Gherkin(out, Vec::new()),
            SuiteFormat::Xlsx => Sink::Xlsx(out, vec![owned(&header)]),
            SuiteFormat::GithubMatrix => {
                matrix::check_keys(&header).map_err(io::Error::other)?;
                Sink::GithubMatrix(out, Vec::new())
            }
        };
        let forcing = frame.forcing.cloned().unwrap_or_default();
        Ok(Self { model, extra_names, frame, forcing, header, sink })
    }

    pub fn write(&mut self, test: &Test, notes: &TestNotes) -> io::Result<()> {
        let model = self.model;
        let leading = self.frame.leading();
        let extra = || {
            (0..self.extra_names.len())
                .map(|column| notes.extra.get(column).copied().unwrap_or_default())
        };
        let cells = || {
            let values = model.param_ids().map(|param| notes.spellings.cell(model, test, param));
            let outputs = notes.spellings.expected_outputs(model, test);
            arranged(extra().map(Cow::from).collect(), leading, values.chain(outputs))
        };
        let case = |spellings: &Spellings| {
            let values = model.param_ids().map(|param| spellings.bare(model, test, param));
            let expected = notes.spellings.expected_outputs(model, test);
            let outputs = expected.iter().map(|text| Some(&**text));
            let cells = arranged(extra().map(Some).collect(), leading, values.chain(outputs));
            Case {
                cells: cells.into_iter().map(|cell| cell.map(str::to_owned)).collect(),
                invalid: model
                    .invalid_parameter(test)
                    .map(|param| model.parameter(param).name.clone()),
                forced: owned(&self.forcing.labels(model, test)),
            }
        };
        match &mut self.sink {
            Sink::Table { out, widths } => table::write_row(out, widths, &cells()),
            Sink::Delimited(writer) => write_record(writer, &cells(), self.frame.formulas),
            Sink::Json { out, is_empty } => {
                out.write_all(if std::mem::take(is_empty) { b"\n    " } else { b",\n    " })?;
                json::write_test(out, model, test, &self.extra_names, notes, &self.forcing)
            }
            Sink::JsonLines(out) => {
                json::write_test(out, model, test, &self.extra_names, notes, &self.forcing)
                    .and_then(|()| writeln!(out))
            }
            Sink::Markdown(out) => writeln!(out, "{}", markdown::row(&cells())),
            Sink::Xlsx(_, rows) if rows.len() == MOST_SHEET_ROWS => {
                Err(io::Error::other(format!("a sheet holds at most {MOST_SHEET_ROWS} rows")))
            }
            Sink::GithubMatrix(_, rows) if rows.len() == matrix::MOST_JOBS => {
                Err(io::Error::other(format!(
                    "a GitHub Actions matrix holds at most {} jobs, and the suite has more tests",
                    matrix::MOST_JOBS
                )))
            }
            Sink::Xlsx(_, rows) => {
                rows.push(owned(&cells()));
                Ok(())
            }
            Sink::Plan(_, rows) => {
                rows.push(plan::Row { texts: owned(&cells()), case: case(Spellings::NONE) });
                Ok(())
            }
            Sink::Gherkin(_, cases) => {
                cases.push(case(notes.spellings));
                Ok(())
            }
            // A workflow compares with the model's values, and gets their types from their spelling.
            Sink::GithubMatrix(_, cases) => {
                cases.push(case(Spellings::NONE));
                Ok(())
            }
        }
    }

    /// Writes what is left, which for some formats is the whole suite.
    pub fn finish(self) -> io::Result<()> {
        let inputs = self.frame.leading()..self.frame.leading() + self.model.parameters.len();
        let (mut out, rest) = match self.sink {
            Sink::Delimited(mut writer) => return writer.flush(),
            Sink::Table { out, .. } | Sink::JsonLines(out) | Sink::Markdown(out) => {
                (out, Vec::new())
            }
            Sink::Json { out, .. } => (out, json::END.into()),
            Sink::GithubMatrix(out, cases) => (out, matrix::text(&self.header, &cases).into()),
            Sink::Plan(out, rows) => {
                let bytes =
                    plan::workbook(self.model, &self.header, inputs, &rows, self.frame.replaced);
                (out, bytes.map_err(io::Error::other)?)
            }
            Sink::Gherkin(out, cases) => {
                let outputs = inputs.end..inputs.end + self.model.outputs.len();
                let template = match self.frame.template {
                    Some(template) => template,
                    None => &Template::plain(&self.header, inputs, outputs),
                };
                let text = gherkin::text(template, &self.header, &cases);
                (out, text.map_err(io::Error::other)?.into())
            }
            Sink::Xlsx(out, rows) => {
                let mut workbook = xlsx::new_workbook();
                xlsx::add_sheet(&mut workbook, "Tests", &rows).map_err(io::Error::other)?;
                (out, workbook.save_to_buffer().map_err(io::Error::other)?)
            }
        };
        out.write_all(&rest)?;
        out.flush()
    }
}

pub(super) fn delimited_writer<W: Write>(out: W, delimiter: u8, has_crlf: bool) -> csv::Writer<W> {
    let line_end = if has_crlf { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') };
    csv::WriterBuilder::new()
        .delimiter(delimiter)
        .terminator(line_end)
        .flexible(true)
        .from_writer(out)
}

fn write_record(
    writer: &mut csv::Writer<impl Write>,
    cells: &[impl AsRef<str>],
    formulas: Formulas,
) -> io::Result<()> {
    for cell in cells.iter().map(AsRef::as_ref) {
        let text = match formulas {
            Formulas::Refuse if formula::is_formula(cell) => {
                return Err(io::Error::other(formula::WouldRun(cell.to_owned())));
            }
            Formulas::Escape => formula::escaped(cell),
            Formulas::Keep | Formulas::Refuse => cell.into(),
        };
        writer.write_field(text.as_bytes()).map_err(io_error)?;
    }
    writer.write_record(None::<&[u8]>).map_err(io_error)
}

fn owned(cells: &[impl AsRef<str>]) -> Vec<String> {
    cells.iter().map(|cell| cell.as_ref().to_owned()).collect()
}

/// Puts what belongs to the model's columns after the `leading` extra ones.
fn arranged<T>(mut extra: Vec<T>, leading: usize, of_model: impl IntoIterator<Item = T>) -> Vec<T> {
    extra.splice(leading..leading, of_model);
    extra
}

/// The csv crate's own conversion hides the kind, by which callers know a closed pipe.
fn io_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
