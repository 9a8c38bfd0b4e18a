//! The service: a request goes in and a response comes out, and both are serde types.
//!
//! A request holds bytes where a command holds paths. What cannot be data, such as the way to stop,
//! comes in a [`Context`]. The work is done on the thread pool that the caller is in.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize, Serializer};
use tcsat_formats::suite::{JsonTest, Renames, SuiteOptions, TestNotes, json_test};
use tcsat_formats::{Input, ReadError, Remedy, Terms};
use web_time::Instant;

use crate::check::Check as CheckReport;
use crate::explain::Explanation;
use crate::review::Findings;
use crate::solve::Task;
use crate::verify::Verification;
use crate::{Answer, Design, Error, Listing, Note, Options, Progress, Reading, Settings, Stop};

/// A question about one model, which [`Design::ask`] answers.
pub trait Request: Serialize + DeserializeOwned {
    type Response: Serialize;

    fn answer(
        &self,
        design: &Design,
        context: &Context,
        notes: &mut Vec<Note>,
    ) -> Result<Self::Response, Error>;
}

/// The notes hold whether there is a response or not.
#[derive(Serialize)]
pub struct Reply<Response> {
    pub notes: Vec<Note>,
    pub result: Result<Response, Error>,
}

/// What the front end contributes to every request.
#[derive(Clone)]
pub struct Context {
    pub stop: Stop,
    /// A time limit counts from this moment.
    pub started: Instant,
    pub observer: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
    pub terms: Terms,
}

impl Context {
    /// A context that nobody observes, in the terms of the command.
    pub fn new(stop: &Stop, started: Instant) -> Self {
        Self { stop: stop.clone(), started, observer: None, terms: Remedy::option }
    }

    pub fn options(&self, settings: &Settings) -> Result<Options, ReadError> {
        let mut options = settings.options(&self.stop, self.started)?;
        options.observer = self.observer.clone();
        Ok(options)
    }
}

impl Design {
    pub fn ask<R: Request>(&self, request: &R, context: &Context) -> Reply<R::Response> {
        let mut notes = Vec::new();
        let result = request.answer(self, context, &mut notes);
        Reply { notes, result: result.map_err(|error| error.in_terms(context.terms)) }
    }
}

/// Someone's suite, with what they say about reading it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Suite {
    pub input: Input,
    #[serde(default)]
    pub reading: Reading,
    /// Each is `OLD=NEW` for a column or a value, or `Parameter[OLD]=NEW`.
    #[serde(default)]
    pub rename: Vec<String>,
    /// The columns and values that the model no longer has under any name.
    #[serde(default)]
    pub removed: Vec<String>,
}

impl Suite {
    pub(crate) fn options(&self) -> Result<SuiteOptions, ReadError> {
        let renames = Renames { renamed: self.rename.clone(), removed: self.removed.clone() };
        self.reading.for_suites(renames)
    }
}

/// Builds a suite.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Solve {
    pub settings: Settings,
    /// Further rules for this run.
    pub r#where: Vec<String>,
    /// These tests come first, in place of any test set of the model's own.
    pub freeze: Option<Suite>,
    /// The tests are ordered so that these parameters change least.
    pub group_by: Vec<String>,
    pub ids: bool,
    /// Asks for one test for each rule, which breaks only that rule, in place of a suite.
    pub break_rules: bool,
}

impl Request for Solve {
    type Response = Listing;

    fn answer(
        &self,
        design: &Design,
        context: &Context,
        notes: &mut Vec<Note>,
    ) -> Result<Listing, Error> {
        Task::new(design, self, context, notes)?.run()
    }
}

/// Lists every valid test.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AllTests {
    pub settings: Settings,
}

impl Request for AllTests {
    type Response = Vec<JsonTest>;

    fn answer(
        &self,
        design: &Design,
        context: &Context,
        _: &mut Vec<Note>,
    ) -> Result<Vec<JsonTest>, Error> {
        let options = context.options(&self.settings)?;
        let (tests, forcing) = design.all_tests(&options)?;
        let written = |test| json_test(design.model(), &test, &[], &TestNotes::default(), &forcing);
        tests.map(|test| test.map(written)).collect()
    }
}

/// Keeps the fewest of a suite's tests that cover all that it covers.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reduce {
    #[serde(default)]
    pub settings: Settings,
    pub suite: Suite,
}

impl Request for Reduce {
    type Response = Listing;

    fn answer(
        &self,
        design: &Design,
        context: &Context,
        _: &mut Vec<Note>,
    ) -> Result<Listing, Error> {
        let options = context.options(&self.settings)?;
        let reduced = design.reduce(&self.suite.input, &self.suite.options()?, &options)?;
        Ok(Listing::Reduced(Box::new(reduced)))
    }
}

/// Says whether a suite is valid, and what it covers.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Verify {
    #[serde(default)]
    pub settings: Settings,
    pub suite: Suite,
    /// Further rules for this run.
    #[serde(default)]
    pub r#where: Vec<String>,
    /// A valid suite passes if it covers this many percent.
    pub min_coverage: Option<f64>,
    /// Long lists are cut at this many items.
    pub limit: usize,
}

impl Request for Verify {
    type Response = Verification;

    fn answer(
        &self,
        design: &Design,
        context: &Context,
        notes: &mut Vec<Note>,
    ) -> Result<Verification, Error> {
        let options = context.options(&self.settings)?;
        let min_coverage =
            self.min_coverage.map(Settings::percent).transpose().map_err(Error::usage)?;
        let design = design.narrowed(&self.r#where, &options, context.terms, notes)?;
        let reading = self.suite.options()?;
        let mut verification = design.verify(&self.suite.input, &reading, self.limit, &options)?;
        verification.min_coverage = min_coverage;
        notes.append(&mut verification.notes);
        Ok(verification)
    }
}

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
    type Response = CheckReport;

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
    type Response = Explanation;

    fn answer(
        &self,
        design: &Design,
        context: &Context,
        _: &mut Vec<Note>,
    ) -> Result<Explanation, Error> {
        design.explain(&self.statement, &context.options(&self.settings)?)
    }
}

/// Compares the results of a suite with what the model expects.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Review {
    #[serde(default)]
    pub settings: Settings,
    pub suite: Suite,
    /// They are read as the suite is.
    pub results: Input,
    /// Long lists are cut at this many items.
    pub limit: usize,
}

impl Request for Review {
    type Response = Findings;

    fn answer(
        &self,
        design: &Design,
        context: &Context,
        notes: &mut Vec<Note>,
    ) -> Result<Findings, Error> {
        let options = context.options(&self.settings)?;
        let round = [self.suite.input.clone(), self.results.clone()];
        let tests = design.judge_rounds(&[round], &self.suite.options()?, notes)?;
        design.review(tests, self.limit, &options)
    }
}

/// Serializes each of these [`Answer`]s as its data.
macro_rules! serialize_as_data {
    ($($answer:ty),+) => {$(
        impl Serialize for $answer {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                self.data().serialize(serializer)
            }
        }
    )+};
}

serialize_as_data!(Verification, CheckReport, Explanation, Findings);
