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
    /// Those that lead come first.
    pub extra: &'a [ExtraColumn],
    /// Rows above the header, for delimited text.
    pub title: &'a [Vec<String>],
    /// For delimited text: how a file headed the model's columns, where it had them.
    pub headings: &'a [Option<String>],
    /// For Gherkin. Without one, each column gets a step.
    pub template: Option<&'a Template>,
    /// Without it, no test with an invalid value is said to meet a forced interaction.
    pub forcing: Option<&'a Forcing>,
    /// For a plan: the tests that others have replaced.
    pub replaced: Option<&'a PlainTable>,
    /// These two are for delimited text.
    pub formulas: Formulas,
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
        let (leading, header) = (frame.leading(), frame.header(model));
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
                let line_end = if frame.has_crlf {
                    csv::Terminator::CRLF
                } else {
                    csv::Terminator::Any(b'\n')
                };
                let mut writer = csv::WriterBuilder::new()
                    .delimiter(delimiter)
                    .terminator(line_end)
                    .flexible(true)
                    .from_writer(out);
                title.iter().try_for_each(|row| write_record(&mut writer, row, formulas))?;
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
        let (model, leading) = (self.model, self.frame.leading());
        let extra = || {
            (0..self.extra_names.len()).map(|at| notes.extra.get(at).copied().unwrap_or_default())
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

    pub fn finish(self) -> io::Result<()> {
        let inputs = self.frame.leading()..self.frame.leading() + self.model.parameters.len();
        match self.sink {
            Sink::Plan(mut out, rows) => {
                let bytes =
                    plan::workbook(self.model, &self.header, inputs, &rows, self.frame.replaced);
                out.write_all(&bytes.map_err(io::Error::other)?).and_then(|()| out.flush())
            }
            Sink::Table { mut out, .. } | Sink::JsonLines(mut out) | Sink::Markdown(mut out) => {
                out.flush()
            }
            Sink::Gherkin(mut out, cases) => {
                let outputs = inputs.end..inputs.end + self.model.outputs.len();
                let template = self
                    .frame
                    .template
                    .cloned()
                    .unwrap_or_else(|| Template::plain(&self.header, inputs, outputs));
                let text =
                    gherkin::text(&template, &self.header, &cases).map_err(io::Error::other)?;
                out.write_all(text.as_bytes()).and_then(|()| out.flush())
            }
            Sink::Xlsx(mut out, rows) => {
                let mut workbook = xlsx::new_workbook();
                let bytes = xlsx::add_sheet(&mut workbook, "Tests", &rows)
                    .and_then(|()| workbook.save_to_buffer());
                out.write_all(&bytes.map_err(io::Error::other)?).and_then(|()| out.flush())
            }
            Sink::GithubMatrix(mut out, cases) => out
                .write_all(matrix::text(&self.header, &cases).as_bytes())
                .and_then(|()| out.flush()),
            Sink::Delimited(mut writer) => writer.flush(),
            Sink::Json { mut out, .. } => {
                out.write_all(json::END.as_bytes()).and_then(|()| out.flush())
            }
        }
    }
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
