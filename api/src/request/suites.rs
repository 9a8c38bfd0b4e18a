//! The requests that list a model's tests, or judge a suite of them.

use serde::{Deserialize, Serialize};
use tcsat_formats::suite::{JsonTest, Renames, SuiteOptions, TestNotes, json_test};
use tcsat_formats::{Input, ReadError};

use super::{Context, Request, Told};
use crate::report::Sources;
use crate::review::{Findings, FindingsData};
use crate::verify::{Verification, VerificationData};
use crate::{Design, Error, Listing, Note, Reading, Settings, Tests};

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

/// Lists every valid test.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AllTests {
    pub settings: Settings,
}

impl Request for AllTests {
    type Subject = Design;
    type Outcome = Vec<JsonTest>;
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
    type Subject = Design;
    type Outcome = Listing;
    type Response = Tests;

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
    type Subject = Design;
    type Outcome = Verification;
    type Response = Told<VerificationData>;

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
    type Subject = Design;
    type Outcome = Findings;
    type Response = Told<FindingsData>;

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

/// Makes an HTML page that shows a suite and what it covers.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Report {
    pub settings: Settings,
    pub title: String,
    /// Without one, the page shows the suite that solving gives.
    pub suite: Option<Input>,
    pub results: Option<Input>,
    /// The tests that the suite began with, in place of any test set of the model's own.
    pub freeze: Option<Input>,
    /// This, `rename` and `removed` hold for all three tables, and mean what they do in a [`Suite`].
    pub reading: Reading,
    pub rename: Vec<String>,
    pub removed: Vec<String>,
}

impl Request for Report {
    type Subject = Design;
    type Outcome = String;
    type Response = String;

    fn answer(
        &self,
        design: &Design,
        context: &Context,
        notes: &mut Vec<Note>,
    ) -> Result<String, Error> {
        let renames = Renames { renamed: self.rename.clone(), removed: self.removed.clone() };
        let reading = self.reading.for_suites(renames)?;
        let sources = Sources {
            suite: self.suite.as_ref(),
            results: self.results.as_ref(),
            frozen: design.frozen(self.freeze.as_ref(), &reading)?,
            reading: &reading,
        };
        design.report(&self.title, sources, &context.options(&self.settings)?, notes)
    }
}
