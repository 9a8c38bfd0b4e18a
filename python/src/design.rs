//! A model and a solved suite, as Python holds them.

use std::path::PathBuf;
use std::time::Instant;

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use serde::Deserialize;
use serde_json::json;
use tcsat::api::{self, Answer, Error, Options, Reading, Settings, Space, SuiteInput};
use tcsat::formats::Source;
use tcsat::formats::suite::{Frame, Renames, SuiteOptions, Template, TestNotes, json_test};
use tcsat::model::{ParamId, Parameter, Value};

use crate::calling::{Raised, detached, options};

#[pyclass(frozen, module = "tcsat._native")]
pub struct Design(api::Design);

#[pyclass(frozen, module = "tcsat._native")]
pub struct Solved {
    design: api::Design,
    solved: api::solve::Solved,
}

#[derive(FromPyObject)]
enum Rule<'py> {
    Text(String),
    /// A name, the positions of some parameters, and what gives the table of answers.
    Function(String, Vec<usize>, Bound<'py, PyAny>),
}

/// A file, or else the text of a JSON suite.
#[derive(Deserialize)]
struct Suite {
    path: Option<PathBuf>,
    text: String,
    encoding: Option<String>,
    rename: Vec<String>,
    removed: Vec<String>,
}

impl Suite {
    fn read<T>(
        self,
        call: impl FnOnce(SuiteInput, &SuiteOptions) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let encoding =
            Reading { encoding: self.encoding, ..Reading::default() }.options()?.encoding;
        let reading = SuiteOptions {
            encoding,
            renames: Renames { renamed: self.rename, removed: self.removed },
        };
        let source = Source::new("the suite", &self.text);
        call(self.path.as_deref().map_or(SuiteInput::Text(&source), SuiteInput::File), &reading)
    }
}

fn told(answer: &impl Answer, notes: &[String]) -> String {
    let text = [notes, &answer.lines()].concat().join("\n");
    json!({ "data": answer.data(), "text": text, "passes": answer.passes() }).to_string()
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
            Some(text) => Ok(api::Design::of_bytes(&path, text.into_bytes(), &reading)?),
            None => Ok(api::Design::open(&path, &reading)?),
        };
        detached(py, 1, read).map(Self)
    }

    /// Each value is its name, and whether it is invalid.
    #[staticmethod]
    fn of_space(
        py: Python,
        parameters: Vec<(String, Vec<(String, bool)>)>,
        rules: Vec<Rule>,
    ) -> Result<Self, Raised> {
        let parameter = |(name, values): (String, Vec<(String, bool)>)| {
            let values =
                values.into_iter().map(|(name, invalid)| Value::new(name).invalid_if(invalid));
            Parameter::of_values(name, values.collect())
        };
        let mut space = Space::new(parameters.into_iter().map(parameter).collect())?;
        for rule in rules {
            match rule {
                Rule::Text(text) => space.add_text(&text),
                Rule::Function(name, scope, table) => {
                    let answers =
                        || table.call0().and_then(|answers| answers.extract()).map_err(Raised);
                    space.add_table(
                        &name,
                        scope.into_iter().map(ParamId::new).collect(),
                        answers,
                    )?;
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
    ) -> Result<Solved, Raised> {
        let frozen: Option<Suite> = frozen.map(options).transpose()?;
        self.ask(py, (settings, threads), |design, options| {
            let frozen = match frozen {
                Some(suite) => {
                    suite.read(|input, reading| Ok(design.frozen(Some(input), reading)?))?
                }
                None => design.frozen(None, &SuiteOptions::default())?,
            };
            Ok(Solved { solved: design.solve(frozen, options)?, design })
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
    ) -> Result<String, Raised> {
        let suite: Suite = options(suite)?;
        self.ask(py, (settings, threads), move |design, options| {
            let verification =
                suite.read(|input, reading| design.verify(input, reading, limit, options))?;
            Ok(told(&verification, &verification.notes))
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

#[pymethods]
impl Solved {
    fn data(&self, py: Python) -> String {
        py.detach(|| {
            let (tests, notes): (Vec<_>, _) = (
                self.solved.tests().collect(),
                [self.solved.changes(), &self.solved.notes()].concat(),
            );
            json!({ "tests": tests, "stats": self.solved.stats(), "notes": notes }).to_string()
        })
    }

    fn proof(&self) -> String {
        self.solved.proof("proof").json.to_string()
    }

    fn write<'py>(
        &self,
        py: Python<'py>,
        format: &str,
        template: Option<&str>,
    ) -> Result<Bound<'py, PyBytes>, Raised> {
        let (frame, format) = (self.solved.frame(), api::solve::suite_format(format)?);
        let header = frame.header(self.design.model());
        let template = template
            .map(|text| Template::parse(&Source::new("template", text), &header))
            .transpose()?;
        let mut bytes = Vec::new();
        let written = py.detach(|| {
            self.solved.write(&mut bytes, format, Frame { template: template.as_ref(), ..frame })
        });
        written.map_err(|error| Error::usage(error.to_string()))?;
        Ok(PyBytes::new(py, &bytes))
    }
}
