//! How a command ends.

use std::io::Write;
use std::process::ExitCode;

use tcsat_encoder::EncodeError;
use tcsat_formats::{ModelFile, ReadError};
use tcsat_generator::{Error, SolverKind};
use tcsat_model::Cause;

use crate::console;
use crate::wording::Wording;

const GETTING_Z3: &str =
    "install the `z3-solver` wheel and build tcsat with `--features z3`, as docs/install.md shows";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Success = 0,
    NegativeVerdict = 1,
    BadInput = 2,
}

#[derive(Debug)]
pub enum Failure {
    Input(ReadError),
    /// Lines that say why there is no result.
    Verdict(Vec<String>),
    /// The reader of stdout has what it wanted.
    ClosedPipe,
}

impl Outcome {
    pub fn passed_if(passes: bool) -> Self {
        if passes { Self::Success } else { Self::NegativeVerdict }
    }
}

impl From<Outcome> for ExitCode {
    fn from(outcome: Outcome) -> Self {
        Self::from(outcome as u8)
    }
}

impl From<ReadError> for Failure {
    fn from(error: ReadError) -> Self {
        Self::Input(error)
    }
}

impl Failure {
    pub fn usage(message: impl Into<String>) -> Self {
        Self::Input(ReadError::new(message))
    }

    pub fn no_z3() -> Self {
        ReadError::new(Error::NoZ3.to_string()).help(GETTING_Z3).into()
    }

    pub fn of_engine(error: Error, file: &ModelFile) -> Self {
        let (wording, message) = (Wording(&file.model), error.to_string());
        match error {
            Error::Encode(error) => {
                let rule = error
                    .cause()
                    .and_then(|cause| if let Cause::Rule(id) = cause { Some(id) } else { None });
                let help = match error {
                    EncodeError::RangesTooLarge { .. } if SolverKind::Z3.is_available() => {
                        "use `--solver z3`".to_owned()
                    }
                    EncodeError::RangesTooLarge { .. } => {
                        format!("narrow the ranges, or use z3: {GETTING_Z3}")
                    }
                    _ => {
                        "give the parameters in this arithmetic fewer or smaller values".to_owned()
                    }
                };
                file.error(rule, message).help(help).into()
            }
            Error::TooLarge { .. } => {
                let help = "lower the strength, or raise it only for a group: `strength 3: P, Q, R` below `[cover]`";
                file.error(None, message).help(help).into()
            }
            Error::Strength { .. } | Error::MalformedTest => file.error(None, message).into(),
            Error::NoZ3 => Self::no_z3(),
            Error::Unsuited { .. } => {
                file.error(None, message).help("leave out `--algorithm` and `--constraints`").into()
            }
            Error::OverBudget { .. } => ReadError::new(message).help("raise `--max-tests`").into(),
            Error::Stopped(_) => Self::Verdict(vec![
                "error: the solver could not decide, so there is no answer".to_owned(),
            ]),
            Error::NoValidTest(explanation) => Self::Verdict(wording.contradiction(&explanation)),
            Error::Unforceable(forced) => Self::Verdict(
                forced
                    .iter()
                    .flat_map(|(position, why)| wording.unforceable(*position, why))
                    .collect(),
            ),
            Error::Unrepairable(_)
            | Error::InvalidTest
            | Error::Incomplete { .. }
            | Error::Unverified(_) => Self::Verdict(vec![format!("error: {message}")]),
        }
    }

    pub fn report(self) -> Outcome {
        match self {
            Self::Input(error) => {
                let _ =
                    writeln!(std::io::stderr(), "{}", error.render(console::errors_in_colour()));
                Outcome::BadInput
            }
            Self::Verdict(lines) => {
                console::note(&lines);
                Outcome::NegativeVerdict
            }
            Self::ClosedPipe => Outcome::Success,
        }
    }
}
