//! A model as it was read.

use std::path::PathBuf;

use tcsat_model::{Model, RuleId};

use crate::suite::SuiteFile;
use crate::{ModelFormat, ReadError, Source};

/// A model, with the text that its rules' origins point into.
#[derive(Clone, Debug)]
pub struct ModelFile {
    pub model: Model,
    pub source: Source,
    pub format: ModelFormat,
    /// Every file that was read.
    pub paths: Vec<PathBuf>,
    /// Tests that the file itself says to keep.
    pub tests: Option<SuiteFile>,
    pub warnings: Vec<String>,
}

impl ModelFile {
    pub fn new(model: Model, source: Source, format: ModelFormat) -> Self {
        Self { model, source, format, paths: Vec::new(), tests: None, warnings: Vec::new() }
    }

    /// An error that underlines a rule, where there is one to blame.
    pub fn error(&self, rule: Option<RuleId>, message: impl Into<String>) -> ReadError {
        self.source.rule_error(&self.model, rule, message.into())
    }
}
