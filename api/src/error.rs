//! Why a question has no answer.

use std::fmt;

use tcsat_encoder::EncodeError;
use tcsat_formats::{ModelFile, ReadError};
use tcsat_generator::{Error as EngineError, Explanation, SolverKind};
use tcsat_model::Cause;

use crate::wording::{Cited, Wording};

const GETTING_Z3: &str =
    "install the `z3-solver` wheel and build tcsat with `--features z3`, as docs/install.md shows";

#[derive(Clone, Debug)]
pub enum Error {
    /// A file or an option is at fault.
    Input(ReadError),
    /// The input is sound, and there is no result: the rules clash, say, or the time ran out.
    NoResult { lines: Vec<String>, rules: Vec<Cited> },
}

impl From<ReadError> for Error {
    fn from(error: ReadError) -> Self {
        Self::Input(error)
    }
}

impl Error {
    pub fn usage(message: impl Into<String>) -> Self {
        Self::Input(ReadError::new(message))
    }

    pub fn no_z3() -> Self {
        ReadError::new(EngineError::NoZ3.to_string()).help(GETTING_Z3).into()
    }

    pub fn no_result(line: impl Into<String>) -> Self {
        Self::NoResult { lines: vec![line.into()], rules: Vec::new() }
    }

    pub(crate) fn of_engine(error: EngineError, file: &ModelFile) -> Self {
        let (wording, message) = (Wording(&file.model), error.to_string());
        let cited = |why: &Explanation| wording.reasons_data(why).rules;
        match error {
            EngineError::Encode(error) => {
                let rule = if let Some(Cause::Rule(id)) = error.cause() { Some(id) } else { None };
                file.error(rule, message).help(encoding_help(&error)).into()
            }
            EngineError::TooLarge { .. } => {
                let help = "lower the strength, or raise it only for a group: `strength 3: P, Q, R` below `[cover]`";
                file.error(None, message).help(help).into()
            }
            EngineError::Strength { .. } | EngineError::MalformedTest => {
                file.error(None, message).into()
            }
            EngineError::NoZ3 => Self::no_z3(),
            EngineError::Unsuited { .. } => {
                file.error(None, message).help("leave out `--algorithm` and `--constraints`").into()
            }
            EngineError::OverBudget { .. } => {
                ReadError::new(message).help("allow more tests").into()
            }
            EngineError::TooManyTests(_) => {
                ReadError::new(message).help("only a plain `--exhaustive` streams its tests").into()
            }
            EngineError::TooFewTests { .. } => {
                Self::no_result(format!("error: {message}; `--max-tests` allows fewer"))
            }
            EngineError::Stopped(_) => {
                Self::no_result("error: the solver could not decide, so there is no answer")
            }
            EngineError::NoValidTest(why) => {
                Self::NoResult { lines: wording.contradiction(&why), rules: cited(&why) }
            }
            EngineError::Unforceable(forced) => Self::NoResult {
                lines: forced.iter().flat_map(|(at, why)| wording.unforceable(*at, why)).collect(),
                rules: forced.iter().flat_map(|(_, why)| cited(why)).collect(),
            },
            EngineError::Unrepairable(_)
            | EngineError::InvalidTest
            | EngineError::Incomplete { .. }
            | EngineError::Unverified(_) => Self::no_result(format!("error: {message}")),
        }
    }
}

fn encoding_help(error: &EncodeError) -> String {
    match error {
        EncodeError::RangesTooLarge { .. } if SolverKind::Z3.is_available() => {
            "use `--solver z3`".to_owned()
        }
        EncodeError::RangesTooLarge { .. } => format!("narrow the ranges, or use z3: {GETTING_Z3}"),
        _ => "give the parameters in this arithmetic fewer or smaller values".to_owned(),
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(error) => error.fmt(f),
            Self::NoResult { lines, .. } => f.write_str(&lines.join("\n")),
        }
    }
}

impl std::error::Error for Error {}
