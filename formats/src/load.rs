//! Choosing a model's format and reading it.

use std::path::{Path, PathBuf};

use tcsat_model::{Model, ModelError, RuleId};

use crate::{ReadError, Source, acts, casa, dimacs, tcsat};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModelFormat {
    Tcsat,
    Casa,
    Dimacs,
    Acts,
}

/// A model, with the text that its rules' origins point into.
#[derive(Clone, Debug)]
pub struct ModelFile {
    pub model: Model,
    pub source: Source,
    /// Every file that was read.
    pub paths: Vec<PathBuf>,
}

impl ModelFormat {
    fn of(path: &Path, source: &Source) -> Result<Self, ReadError> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        Ok(match extension.as_str() {
            "tcsat" => Self::Tcsat,
            "model" | "citmodel" => Self::Casa,
            "dimacs" | "cnf" => Self::Dimacs,
            "acts" => Self::Acts,
            "txt" | "" if acts::recognises(source) => Self::Acts,
            "txt" | "" => Self::Tcsat,
            _ => {
                let error =
                    source.file_error(format!("`.{extension}` is not a known model format"));
                return Err(error.help("use .tcsat, .model (CASA), .dimacs, .cnf or .txt (ACTS)"));
            }
        })
    }
}

/// Reads and validates a model. Without a `format`, the extension and the content choose one.
pub fn read_model(path: &Path, format: Option<ModelFormat>) -> Result<ModelFile, ReadError> {
    let mut source = Source::read(path)?;
    let mut paths = vec![path.to_owned()];
    let model = match format.map_or_else(|| ModelFormat::of(path, &source), Ok)? {
        ModelFormat::Tcsat => tcsat::parse_unchecked(&source)?,
        ModelFormat::Dimacs => dimacs::parse(&source)?,
        ModelFormat::Acts => acts::parse(&source)?,
        ModelFormat::Casa => {
            let model = casa::parse_parameters(&source)?;
            let rules_path = path.with_extension("constraints");
            let help =
                "a CASA model needs this file beside it; where there are no rules, it holds `0`";
            source = Source::read(&rules_path).map_err(|error| error.or_help(help))?;
            paths.push(rules_path);
            casa::add_rules(model, &source)?
        }
    };
    validate(&model, &source)?;
    Ok(ModelFile { model, source, paths })
}

impl ModelFile {
    /// An error that underlines a rule, where there is one to blame.
    pub fn error(&self, rule: Option<RuleId>, message: impl Into<String>) -> ReadError {
        blame(&self.model, &self.source, rule, message.into())
    }
}

fn blame(model: &Model, source: &Source, rule: Option<RuleId>, message: String) -> ReadError {
    match rule {
        Some(rule) => source.error(model.rule(rule).origin.span.clone(), message),
        None => source.file_error(message),
    }
}

pub(crate) fn validate(model: &Model, source: &Source) -> Result<(), ReadError> {
    let Err(fault) = model.validate() else { return Ok(()) };
    let error = blame(model, source, fault.rule(), fault.to_string());
    Err(match fault {
        ModelError::Malformed(_) => error,
        ModelError::NoParameters => error.help("declare one, such as `Size: S, M, L`"),
        ModelError::SkipCircle { .. } => {
            error.help("write one of these conditions on parameters outside the circle")
        }
        ModelError::EmptyValueSkipped { name, .. } => {
            error.help(format!("give the empty value of `{name}` a name, such as `empty`"))
        }
        ModelError::ArithmeticOnSkipped { name, .. } => error.help(format!(
            "say what holds in each case: `if skipped({name}) then … else …`, \
             or begin with `not skipped({name}) ->`"
        )),
        ModelError::NegatedSkipped { name, .. } => error.help(format!(
            "begin with `skipped({name}) or` to skip there too, or with `not skipped({name}) and` not to"
        )),
    })
}
