//! Writing a suite, one test at a time.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;

use tcsat_model::{Model, ParamId, Test};

use super::markup::{Scenario, gherkin_row, markdown_row};
use super::{ExtraColumn, json, table, xlsx};

/// GitHub refuses a larger matrix.
const MOST_JOBS: usize = 256;
const MOST_SHEET_ROWS: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SuiteFormat {
    Table,
    /// CSV and its kin, with this delimiter.
    Delimited(u8),
    Json,
    JsonLines,
    Markdown,
    Xlsx,
    Gherkin,
    GithubMatrix,
}

/// What surrounds the tests.
#[derive(Clone, Copy, Debug, Default)]
pub struct Frame<'a> {
    /// Those that lead come first.
    pub extra: &'a [ExtraColumn],
    /// Rows above the header, for delimited text.
    pub title: &'a [Vec<String>],
    /// For Gherkin. Without one, each column gets a step.
    pub scenario: Option<&'a Scenario>,
}

impl SuiteFormat {
    pub const CSV: Self = Self::Delimited(b',');
    pub const TSV: Self = Self::Delimited(b'\t');

    pub fn extension(self) -> &'static str {
        match self {
            Self::Table => "txt",
            Self::TSV => "tsv",
            Self::Delimited(_) => "csv",
            Self::Json | Self::GithubMatrix => "json",
            Self::JsonLines => "jsonl",
            Self::Markdown => "md",
            Self::Xlsx => "xlsx",
            Self::Gherkin => "feature",
        }
    }

    /// By extension; CSV where that says nothing.
    pub fn for_path(path: &Path) -> Self {
        match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "json" => Self::Json,
            "jsonl" | "ndjson" => Self::JsonLines,
            "md" => Self::Markdown,
            "xlsx" => Self::Xlsx,
            "feature" => Self::Gherkin,
            "tsv" | "tab" => Self::TSV,
            _ => Self::CSV,
        }
    }
}

/// What is known of a test beyond its values.
#[derive(Clone, Debug, Default)]
pub struct TestNotes<'a> {
    pub frozen: bool,
    /// Cells of the extra columns. Missing ones are empty.
    pub extra: Vec<&'a str>,
}

/// A cell as tables show it: empty where skipped, and with `~` before an invalid value.
pub fn cell_text<'a>(model: &'a Model, test: &'a Test, param: ParamId) -> Cow<'a, str> {
    let text = test.text(model, param).unwrap_or_default();
    let is_invalid =
        test.cells[param.index()].is_some_and(|value| model.value(param, value).invalid);
    if is_invalid { format!("~{text}").into() } else { text.into() }
}

/// Text that cannot move the cursor or change the colours of a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(char::is_control) {
        return text.into();
    }
    let shown =
        |c: char| if c.is_control() { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(shown).collect::<String>().into()
}

pub struct SuiteWriter<'a, W: Write> {
    model: &'a Model,
    extra_names: Vec<&'a str>,
    /// How many extra columns stand before the model's.
    leading: usize,
    header: Vec<&'a str>,
    sink: Sink<W>,
}

enum Sink<W: Write> {
    Table { out: W, widths: Vec<usize> },
    Delimited(Box<csv::Writer<W>>),
    Json { out: W, is_empty: bool },
    JsonLines(W),
    Markdown(W),
    Gherkin(W),
    // These two are written whole at the end.
    Xlsx(W, Vec<Vec<String>>),
    GithubMatrix(W, Vec<Vec<String>>),
}

impl<'a, W: Write> SuiteWriter<'a, W> {
    /// Writes the header.
    pub fn start(
        mut out: W,
        format: SuiteFormat,
        model: &'a Model,
        frame: Frame<'a>,
    ) -> io::Result<Self> {
        let Frame { extra, title, scenario } = frame;
        let extra_names: Vec<&str> = extra.iter().map(|column| column.name.as_str()).collect();
        let leading = extra.iter().take_while(|column| column.leads).count();
        let own_names =
            model.parameters.iter().map(|p| &p.name).chain(model.outputs.iter().map(|o| &o.name));
        let header = arranged(extra_names.clone(), leading, own_names.map(String::as_str));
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
                let mut writer =
                    csv::WriterBuilder::new().delimiter(delimiter).flexible(true).from_writer(out);
                title.iter().try_for_each(|row| writer.write_record(row)).map_err(io_error)?;
                writer.write_record(&header).map_err(io_error)?;
                Sink::Delimited(Box::new(writer))
            }
            SuiteFormat::Json => {
                json::write_start(&mut out, model)?;
                Sink::Json { out, is_empty: true }
            }
            SuiteFormat::JsonLines => Sink::JsonLines(out),
            SuiteFormat::Markdown => {
                writeln!(out, "{}\n|{}", markdown_row(&header), "---|".repeat(header.len()))?;
                Sink::Markdown(out)
            }
            SuiteFormat::Gherkin => {
                let scenario = scenario.cloned().unwrap_or_else(|| Scenario::plain(model));
                writeln!(
                    out,
                    "{}{}",
                    scenario.0,
                    gherkin_row(&header, &[]).map_err(io::Error::other)?
                )?;
                Sink::Gherkin(out)
            }
            SuiteFormat::Xlsx => Sink::Xlsx(out, vec![owned(&header)]),
            SuiteFormat::GithubMatrix => Sink::GithubMatrix(out, Vec::new()),
        };
        Ok(Self { model, extra_names, leading, header, sink })
    }

    pub fn write(&mut self, test: &Test, notes: &TestNotes) -> io::Result<()> {
        let model = self.model;
        let cells = || {
            let mut extra: Vec<Cow<str>> = notes.extra.iter().map(|&cell| cell.into()).collect();
            extra.resize(self.extra_names.len(), "".into());
            let values = model.param_ids().map(|param| cell_text(model, test, param));
            arranged(
                extra,
                self.leading,
                values.chain(model.expected_outputs(test).into_iter().map(Cow::from)),
            )
        };
        match &mut self.sink {
            Sink::Table { out, widths } => table::write_row(out, widths, &cells()),
            Sink::Delimited(writer) => {
                writer.write_record(cells().iter().map(|cell| cell.as_bytes())).map_err(io_error)
            }
            Sink::Json { out, is_empty } => {
                out.write_all(if std::mem::take(is_empty) { b"\n    " } else { b",\n    " })?;
                json::write_test(out, model, test, &self.extra_names, notes)
            }
            Sink::JsonLines(out) => json::write_test(out, model, test, &self.extra_names, notes)
                .and_then(|()| writeln!(out)),
            Sink::Markdown(out) => writeln!(out, "{}", markdown_row(&cells())),
            Sink::Gherkin(out) => {
                writeln!(out, "{}", gherkin_row(&cells(), &self.header).map_err(io::Error::other)?)
            }
            Sink::Xlsx(_, rows) if rows.len() == MOST_SHEET_ROWS => {
                Err(io::Error::other(format!("a sheet holds at most {MOST_SHEET_ROWS} rows")))
            }
            Sink::GithubMatrix(_, rows) if rows.len() == MOST_JOBS => {
                Err(io::Error::other(format!(
                    "a GitHub Actions matrix holds at most {MOST_JOBS} jobs, and the suite has more tests"
                )))
            }
            Sink::Xlsx(_, rows) | Sink::GithubMatrix(_, rows) => {
                rows.push(owned(&cells()));
                Ok(())
            }
        }
    }

    pub fn finish(self) -> io::Result<()> {
        match self.sink {
            Sink::Table { mut out, .. }
            | Sink::JsonLines(mut out)
            | Sink::Markdown(mut out)
            | Sink::Gherkin(mut out) => out.flush(),
            Sink::Xlsx(mut out, rows) => {
                let mut workbook = rust_xlsxwriter::Workbook::new();
                let bytes = xlsx::add_sheet(&mut workbook, "Tests", &rows)
                    .and_then(|()| workbook.save_to_buffer());
                out.write_all(&bytes.map_err(io::Error::other)?).and_then(|()| out.flush())
            }
            Sink::GithubMatrix(mut out, rows) => {
                let jobs = rows
                    .into_iter()
                    .map(|row| self.header.iter().copied().zip(row).collect::<serde_json::Value>());
                writeln!(out, "{}", serde_json::json!({ "include": jobs.collect::<Vec<_>>() }))
                    .and_then(|()| out.flush())
            }
            Sink::Delimited(mut writer) => writer.flush(),
            Sink::Json { mut out, .. } => {
                out.write_all(json::END.as_bytes()).and_then(|()| out.flush())
            }
        }
    }
}

fn owned(cells: &[impl AsRef<str>]) -> Vec<String> {
    cells.iter().map(|cell| cell.as_ref().to_owned()).collect()
}

fn arranged<T>(mut extra: Vec<T>, leading: usize, own: impl IntoIterator<Item = T>) -> Vec<T> {
    extra.splice(leading..leading, own);
    extra
}

/// The csv crate's own conversion hides the kind, by which callers know a closed pipe.
fn io_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
