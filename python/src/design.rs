//! A model, as Python holds it.

use std::path::PathBuf;
use std::time::Instant;

use pyo3::prelude::*;
use serde::Deserialize;
use serde_json::json;
use tcsat::api::diff::Difference;
use tcsat::api::{self, Error, Options, Reading, Settings, Space, TableAxis};
use tcsat::formats::suite::{Renames, SuiteOptions, TestNotes, json_test};
use tcsat::host::{read_model, read_suite};
use tcsat::model::{Expansion, ParamId, Parameter, Value};
use tcsat::syntax::print::tuple_text;

use crate::calling::{Raised, detached, options};
use crate::files::{Suite, told};
use crate::listed::{Listed, Origin};

#[pyclass(frozen, module = "tcsat._native")]
pub struct Design(api::Design);

#[derive(FromPyObject)]
enum Rule<'py> {
    Text(String),
    /// A name; the positions of some parameters, each with whether the table covers its skip; and
    /// what gives the table of answers.
    Function(String, Vec<(usize, bool)>, Bound<'py, PyAny>),
}

/// A value's name, its text in a suite, and whether it is invalid.
#[derive(FromPyObject)]
struct GivenValue(String, String, bool);

impl From<GivenValue> for Value {
    fn from(GivenValue(name, text, is_invalid): GivenValue) -> Self {
        let mut value = Self::new(name).invalid_if(is_invalid);
        if text != value.name() {
            value.expansions.push(Expansion::Text(text));
        }
        value
    }
}

/// The options of `solve` and `verify` that are not the engine's.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Extras {
    r#where: Vec<String>,
    group_by: Vec<String>,
    ids: bool,
    min_coverage: Option<f64>,
}

impl Design {
    fn ask<T: Send + 'static>(
        &self,
        py: Python,
        (settings, threads): (&str, usize),
        question: impl FnOnce(api::Design, &Options) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Raised> {
        let (design, settings) = (self.0.clone(), options::<Settings>(settings)?);
        detached(py, threads, move |stop| {
            question(design, &settings.options(stop, Instant::now())?)
        })
    }
}

#[pymethods]
impl Design {
    /// Without `text`, the file is read.
    #[staticmethod]
    fn read(
        py: Python,
        path: PathBuf,
        text: Option<String>,
        reading: &str,
    ) -> Result<Self, Raised> {
        let reading = options::<Reading>(reading)?.options()?;
        let read = move |_: &_| match text {
            Some(text) => {
                Ok(api::Design::read(&api::Input::of_bytes(path, text.into_bytes()), &reading)?)
            }
            None => Ok(read_model(&path, &reading)?.into()),
        };
        detached(py, 1, read).map(Self)
    }

    #[staticmethod]
    fn of_space(
        py: Python,
        parameters: Vec<(String, Vec<GivenValue>)>,
        rules: Vec<Rule>,
    ) -> Result<Self, Raised> {
        let parameter = |(name, values): (String, Vec<GivenValue>)| {
            Parameter::of_values(name, values.into_iter().map(Value::from).collect())
        };
        let axis = |(position, has_skip)| TableAxis { param: ParamId::new(position), has_skip };
        let mut space = Space::new(parameters.into_iter().map(parameter).collect())?;
        for rule in rules {
            match rule {
                Rule::Text(text) => space.add_text(&text),
                Rule::Function(name, scope, table) => {
                    let answers =
                        || table.call0().and_then(|answers| answers.extract()).map_err(Raised);
                    space.add_table(&name, scope.into_iter().map(axis).collect(), answers)?;
                }
            }
        }
        detached(py, 1, move |_| Ok(space.design()?)).map(Self)
    }

    fn parameters(&self) -> Vec<(&str, Vec<&str>)> {
        let parameters = self.0.model().parameters.iter();
        parameters
            .map(|own| (own.name.as_str(), own.values.iter().map(Value::name).collect()))
            .collect()
    }

    /// Says in the model language that the parameter has this value.
    fn statement(&self, parameter: &str, value: &str) -> Result<String, Raised> {
        let model = self.0.model();
        let param = model.param_ids().find(|&param| model.parameter(param).name == parameter);
        let found = param.and_then(|param| {
            let values = model.parameter(param).values_where(|other| other.name() == value);
            Some((param, *values.first()?))
        });
        let found =
            found.ok_or_else(|| Error::usage(format!("there is no {parameter}[{value}]")))?;
        Ok(tuple_text(model, &[found]))
    }

    fn outputs(&self) -> Vec<&str> {
        self.0.model().outputs.iter().map(|output| output.name.as_str()).collect()
    }

    fn skippable(&self) -> Vec<&str> {
        let model = self.0.model();
        let skipped = model.rules.iter().flat_map(|rule| rule.skips());
        skipped.map(|&param| model.parameter(param).name.as_str()).collect()
    }

    fn warnings(&self) -> Vec<String> {
        self.0.file().warnings.clone()
    }

    fn solve(
        &self,
        py: Python,
        settings: &str,
        threads: usize,
        frozen: Option<&str>,
        extras: &str,
    ) -> Result<Listed, Raised> {
        let (frozen, extras): (Option<Suite>, Extras) =
            (frozen.map(options).transpose()?, options(extras)?);
        self.ask(py, (settings, threads), move |design, options| {
            let mut notes = Vec::new();
            let design = design.narrowed(&extras.r#where, options, &mut notes)?;
            let group_by = design.parameters_named(&extras.group_by)?;
            let frozen = match frozen {
                Some(suite) => {
                    suite.read(|input, reading| Ok(design.frozen(Some(input), reading)?))?
                }
                None => design.frozen(None, &SuiteOptions::default())?,
            };
            let mut solved = design.solve(frozen, options)?;
            solved.has_ids = extras.ids;
            solved.group_by(group_by);
            Ok(Listed { origin: Origin::Solved(solved.into()), notes })
        })
    }

    fn break_rules(&self, py: Python, settings: &str, ids: bool) -> Result<Listed, Raised> {
        self.ask(py, (settings, 1), move |design, options| {
            Ok(Origin::Breaches(design.break_rules(options)?, ids).into())
        })
    }

    fn reduce(
        &self,
        py: Python,
        settings: &str,
        threads: usize,
        suite: &str,
    ) -> Result<Listed, Raised> {
        let suite: Suite = options(suite)?;
        self.ask(py, (settings, threads), move |design, options| {
            Ok(Origin::Reduced(
                suite.read(|input, reading| design.reduce(input, reading, options))?.into(),
            )
            .into())
        })
    }

    fn diff(
        &self,
        py: Python,
        new: &Self,
        rename: Vec<String>,
        limit: usize,
    ) -> Result<String, Raised> {
        let new = new.0.clone();
        self.ask(py, ("{}", 0), move |old, options| {
            let old = old.renamed(&new, &Renames { renamed: rename, removed: Vec::new() })?;
            Ok(told(&Difference::Models(old.diff(&new, limit, options)?), &[]))
        })
    }

    /// `suite` gives the names' changes, and `paths` the suite's file and that of its results.
    fn review(
        &self,
        py: Python,
        settings: &str,
        suite: &str,
        paths: [PathBuf; 2],
        limit: usize,
    ) -> Result<String, Raised> {
        let suite: Suite = options(suite)?;
        self.ask(py, (settings, 0), move |design, options| {
            let mut notes = Vec::new();
            let round = [read_suite(&paths[0])?, read_suite(&paths[1])?];
            let tests = design.judge_rounds(&[round], &suite.options()?, &mut notes)?;
            Ok(told(&design.review(tests, limit, options)?, &notes))
        })
    }

    fn all_tests(&self, py: Python, settings: &str, threads: usize) -> Result<String, Raised> {
        self.ask(py, (settings, threads), |design, options| {
            let (tests, forcing) = design.all_tests(options)?;
            let written = tests.map(|test| {
                Ok(json_test(design.model(), &test?, &[], &TestNotes::default(), &forcing))
            });
            Ok(json!(written.collect::<Result<Vec<_>, Error>>()?).to_string())
        })
    }

    fn verify(
        &self,
        py: Python,
        settings: &str,
        threads: usize,
        suite: &str,
        limit: usize,
        extras: &str,
    ) -> Result<String, Raised> {
        let (suite, extras): (Suite, Extras) = (options(suite)?, options(extras)?);
        self.ask(py, (settings, threads), move |design, options| {
            let mut notes = Vec::new();
            let design = design.narrowed(&extras.r#where, options, &mut notes)?;
            let mut verification =
                suite.read(|input, reading| design.verify(input, reading, limit, options))?;
            verification.min_coverage =
                extras.min_coverage.map(Settings::percent).transpose().map_err(Error::usage)?;
            Ok(told(&verification, &[notes, verification.notes.clone()].concat()))
        })
    }

    fn check(
        &self,
        py: Python,
        settings: &str,
        threads: usize,
        limit: usize,
    ) -> Result<String, Raised> {
        self.ask(py, (settings, threads), move |design, options| {
            Ok(told(&design.check(limit, options)?, &[]))
        })
    }

    fn explain(&self, py: Python, settings: &str, statement: String) -> Result<String, Raised> {
        self.ask(py, (settings, 1), move |design, options| {
            Ok(told(&design.explain(&statement, options)?, &[]))
        })
    }
}
