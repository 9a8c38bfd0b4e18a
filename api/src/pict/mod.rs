//! PICT's own behaviour on tcsat's engine: seed rows, sub-models, results, and its output.

mod rows;
mod seeds;
mod sub_models;

use serde::{Deserialize, Serialize};
use tcsat_analysis::check::determined;
pub use tcsat_formats::pict::Syntax;
use tcsat_formats::pict::{self, PictModel};
use tcsat_formats::{Input, ModelFile, ModelFormat, Source};
use tcsat_generator::{Error as EngineError, Options, solve};
use tcsat_verify::Error as VerifyError;

pub use self::rows::{Cell, Form, Rows};
use crate::request::{Context, Request};
use crate::solve::summary::dead_value_warnings;
use crate::wording::Wording;
use crate::{Error, Frozen, Note, NoteKind, Settings};

/// Where a run failed. Each has PICT's exit status.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Generation = 2,
    Flags = 3,
    Model = 4,
    Constraints = 5,
    Seeds = 6,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Failed {
    pub stage: Stage,
    pub error: Error,
}

/// A model in PICT's language.
pub struct Pict {
    read: PictModel,
    file: ModelFile,
    negative_prefix: char,
}

/// Builds the suite of a [`Pict`] model as PICT does.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Generate {
    pub settings: Settings,
    /// The file of seed rows, which the suite begins with.
    pub seeds: Option<Input>,
}

impl Request for Generate {
    type Subject = Pict;
    /// A failure is part of the response, because PICT's exit status says where it arose.
    type Outcome = Result<Rows, Failed>;
    type Response = Self::Outcome;

    fn answer(
        &self,
        pict: &Pict,
        context: &Context,
        notes: &mut Vec<Note>,
    ) -> Result<Self::Outcome, Error> {
        let options = context.options(&self.settings)?;
        let seeds = match &self.seeds {
            Some(input) => seeds::read(&input.source(None)?, pict, notes),
            None => None,
        };
        Ok(pict.solve(seeds.as_ref(), &options, notes).map_err(|error| {
            let stage = match error {
                EngineError::Verify(VerifyError::NoValidTest(_) | VerifyError::Encode(_)) => {
                    Stage::Constraints
                }
                _ => Stage::Generation,
            };
            Failed { stage, error: Error::of_engine(error, &pict.file).in_terms(context.terms) }
        }))
    }
}

impl Pict {
    pub fn parse(source: Source, syntax: &Syntax) -> Result<Self, Failed> {
        let read = pict::parse(&source, syntax).map_err(|fault| Failed {
            stage: if fault.is_in_constraints { Stage::Constraints } else { Stage::Model },
            error: fault.error.into(),
        })?;
        let file = ModelFile::new(read.model.clone(), source, ModelFormat::Pict);
        Ok(Self { read, file, negative_prefix: syntax.negative_prefix })
    }

    /// What was doubtful in the model's text.
    pub fn warnings(&self) -> Vec<Note> {
        let warning = |text: &String| Note::warning(NoteKind::ModelReading, text.as_str());
        self.read.warnings.iter().map(warning).collect()
    }

    fn solve(
        &self,
        seeds: Option<&Frozen>,
        options: &Options,
        notes: &mut Vec<Note>,
    ) -> Result<Rows, EngineError> {
        let model = match seeds {
            Some(_) => self.read.model.clone(),
            None => sub_models::with_few_rows(&self.read, options, notes)?,
        };
        let seed_rows = seeds.map_or(&[][..], |seeds| &seeds.suite.tests);
        let solution = solve(&model, seed_rows, options)?;
        if let Some(seeds) = seeds {
            notes.extend(seeds.fate(&model, &solution).notes);
        }
        notes.extend(dead_value_warnings(Wording(&model), &solution));
        let known = determined(&self.read.model, &solution.tests, &self.read.results, options)?;
        Ok(Rows::new(self, &solution, &known))
    }
}
