//! Writing a suite over the frozen file that it began from.
//!
//! The file keeps its format, title rows, headings, encoding and line ends. Nothing that people
//! entered in it is ever dropped: such a rewrite is refused.

use tcsat_formats::ReadError;
use tcsat_formats::suite::formula::Formulas;
use tcsat_formats::suite::{Frame, SuiteFormat};

use super::Solved;
use crate::export::{Export, WriteError};
use crate::{Error, Frozen};

impl Solved {
    /// The new content of the frozen file, provided that every test in it stays as it is.
    pub fn rewritten(
        &self,
        asked: Option<SuiteFormat>,
        formulas: Formulas,
    ) -> Result<Vec<u8>, WriteError> {
        let frozen = self.frozen.as_ref().ok_or_else(|| ReadError::new("no suite is frozen"))?;
        frozen.refuse_changes(&self.fate)?;
        self.in_style_of(frozen, frozen.kept_format(asked)?, formulas)
    }

    /// The content of a file that freezes this suite, with IDs. A test that had to change is
    /// replaced, so callers first ask whether that [leaves entries behind](Self::leaves_entries_behind).
    pub(crate) fn frozen_file(&self) -> Result<Vec<u8>, Error> {
        let with_ids = Self { has_ids: true, ..self.clone() };
        let Some(frozen) = &self.frozen else {
            let export = Export::new(SuiteFormat::CSV, Formulas::Escape);
            return export.to_bytes(&with_ids.table(export.format));
        };
        let format = frozen.suite.format.unwrap_or(SuiteFormat::CSV);
        Ok(with_ids.in_style_of(frozen, format, Formulas::Escape)?)
    }

    /// Whether some frozen test had to change, and so is a new test.
    pub(crate) fn replaces_tests(&self) -> bool {
        self.frozen.as_ref().is_some_and(|frozen| self.fate.kept.len() < frozen.suite.tests.len())
    }

    /// Whether freezing this suite would drop what someone wrote beside a test that it replaces.
    pub(crate) fn leaves_entries_behind(&self) -> bool {
        let is_left_behind = |(test, cell): (usize, &String)| {
            !cell.trim().is_empty() && !self.fate.kept.contains(&test)
        };
        let mut columns = self.frozen.iter().flat_map(Frozen::peoples_columns);
        columns.any(|column| column.cells.iter().enumerate().any(is_left_behind))
    }

    fn in_style_of(
        &self,
        frozen: &Frozen,
        format: SuiteFormat,
        formulas: Formulas,
    ) -> Result<Vec<u8>, WriteError> {
        let style = frozen.suite.style;
        let frame = Frame {
            title: &frozen.suite.title,
            headings: &frozen.suite.headings,
            has_crlf: style.has_crlf,
            formulas,
            ..Frame::default()
        };
        let mut bytes = Vec::new();
        self.table(format).write(&mut bytes, format, frame)?;
        let mut text = String::from_utf8_lossy(&bytes);
        if style.has_crlf && !matches!(format, SuiteFormat::Delimited(_)) {
            text = text.replace('\n', "\r\n").into();
        }
        let lack = || {
            let reason = format!("{} lacks a character of the new suite", style.encoding_name());
            frozen.left_alone(&reason)
        };
        Ok(style.encode(&text).ok_or_else(lack)?)
    }
}
