//! The requests that concern only a model.

use serde::{Deserialize, Serialize};

use super::{Context, Request, Told};
use crate::check::{Check as CheckReport, CheckData};
use crate::convert::Converted;
use crate::draft::{Drafts, DraftsData};
use crate::explain::{Explanation, ExplanationData};
use crate::settings::model_format;
use crate::{Design, Error, Note, Settings};

/// Finds contradictions, dead values, and implied and redundant rules.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Check {
    #[serde(default)]
    pub settings: Settings,
    /// Asks for each rule as a plain sentence too.
    #[serde(default)]
    pub sentences: bool,
    /// Long lists are cut at this many items.
    pub limit: usize,
}

impl Request for Check {
    type Subject = Design;
    type Outcome = CheckReport;
    type Response = Told<CheckData>;

    fn answer(
        &self,
        design: &Design,
        context: &Context,
        _: &mut Vec<Note>,
    ) -> Result<CheckReport, Error> {
        let mut report = design.check(self.limit, &context.options(&self.settings)?)?;
        report.has_sentences = self.sentences;
        Ok(report)
    }
}

/// Shows a test in which a statement holds, or the rules that forbid it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Explain {
    #[serde(default)]
    pub settings: Settings,
    pub statement: String,
}

impl Request for Explain {
    type Subject = Design;
    type Outcome = Explanation;
    type Response = Told<ExplanationData>;

    fn answer(
        &self,
        design: &Design,
        context: &Context,
        _: &mut Vec<Note>,
    ) -> Result<Explanation, Error> {
        design.explain(&self.statement, &context.options(&self.settings)?)
    }
}

/// Writes the model in another format.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Convert {
    #[serde(default)]
    pub settings: Settings,
    /// The name of one of the [`MODEL_FORMATS`](crate::export::MODEL_FORMATS).
    pub format: String,
    /// Leaves out all that has no bearing on which tests are valid.
    #[serde(default)]
    pub rules_only: bool,
}

impl Request for Convert {
    type Subject = Design;
    type Outcome = Converted;
    type Response = Converted;

    fn answer(
        &self,
        design: &Design,
        context: &Context,
        _: &mut Vec<Note>,
    ) -> Result<Converted, Error> {
        let options = context.options(&self.settings)?;
        design.convert(model_format(&self.format)?, self.rules_only, &options)
    }
}

/// Drafts rules from a sentence in English.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Draft {
    #[serde(default)]
    pub settings: Settings,
    pub sentence: String,
}

impl Request for Draft {
    type Subject = Design;
    type Outcome = Drafts;
    type Response = Told<DraftsData>;

    fn answer(
        &self,
        design: &Design,
        context: &Context,
        notes: &mut Vec<Note>,
    ) -> Result<Drafts, Error> {
        let options = context.options(&self.settings)?;
        let drafts = design.draft(&self.sentence, context.endpoint.as_deref(), &options)?;
        notes.extend_from_slice(&drafts.notes);
        Ok(drafts)
    }
}
