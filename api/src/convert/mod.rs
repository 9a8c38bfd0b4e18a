//! A model in another format.

mod agreement;
mod clauses;

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tcsat_encoder::Encoding;
use tcsat_formats::write::{self, WriteError};
use tcsat_formats::{ModelFile, ModelFormat, Phrase, ReadError, Remedy, phrase};
use tcsat_model::Model;

use crate::{Design, Error, ModelPart, Note, NoteKind, Options};

/// The name of the format that a file's extension stands for.
pub fn format_for_path(path: &Path) -> Result<&'static str, ReadError> {
    let format = ModelFormat::for_path(path);
    let name = ModelFormat::names().find(|name| ModelFormat::named(name) == format);
    name.ok_or_else(|| {
        ReadError::new(format!("cannot tell what to write to {}", path.display())).advise(targets())
    })
}

/// The help for a format that cannot be written.
fn targets() -> Phrase {
    phrase![
        "use .tcsat, .json, .xlsx, .pict, .acts, .model (CASA) or .dimacs, or name one with ",
        Remedy::TargetFormat
    ]
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Converted {
    /// The content of each file. Only CASA has a second, for its constraints.
    pub files: Vec<Vec<u8>>,
    /// What the files leave out.
    pub notes: Vec<Note>,
}

impl Design {
    /// What is written has been read back and found to mean the same. `rules_only` leaves out all
    /// that has no bearing on which tests are valid.
    pub fn convert(
        &self,
        format: ModelFormat,
        rules_only: bool,
        options: &Options,
    ) -> Result<Converted, Error> {
        let file = self.file();
        if format == ModelFormat::Tcsat && file.format == format && !rules_only {
            return Ok(Converted { files: vec![file.source.to_bytes()?], notes: Vec::new() });
        }
        let model = if rules_only {
            Arc::new(file.model.clone().rules_only())
        } else {
            Arc::clone(self.prepared.model())
        };
        let encode = || Encoding::new(Arc::clone(&model), &[]).map_err(|error| self.failure(error));
        let unwritten =
            || ReadError::new("tcsat reads this format, and does not write it").advise(targets());
        let written = match format {
            ModelFormat::Casa => clauses::casa(&encode()?),
            ModelFormat::Dimacs => clauses::dimacs(&encode()?),
            _ => write::write_with_comments(&model, &file.comments(&model), format)
                .ok_or_else(unwritten)?,
        };
        let written = written.map_err(|error| inexpressible(&error, file))?;
        let disagreement = match format {
            // It is the solver's own formula, and its writer has compared it.
            ModelFormat::Dimacs => Ok(None),
            ModelFormat::Casa => {
                agreement::disagreement_as_a_whole(&model, &written.read_back, options)
            }
            _ => agreement::disagreement(&model, &written.read_back, options),
        };
        match disagreement.map_err(|error| self.failure(error))? {
            Some(error) => Err(inexpressible(&error, file).into()),
            None => Ok(Converted { files: written.files, notes: notes(file, &model, format) }),
        }
    }
}

fn inexpressible(error: &WriteError, file: &ModelFile) -> ReadError {
    let placed = match &error.origin {
        Some(origin) => file.source.error(origin.span.clone(), error.to_string()),
        None => file.error(None, error.to_string()),
    };
    placed.advise(if error.is_droppable {
        phrase![Remedy::RulesOnly, " leaves it out"]
    } else {
        "change the model, or choose another format".into()
    })
}

/// Says what the format has no place for.
fn notes(file: &ModelFile, model: &Model, format: ModelFormat) -> Vec<Note> {
    use ModelFormat::{Acts, Casa, Dimacs, Json, Pict, Tcsat, Workbook};
    let lost = |part, text: &str| Note::remark(NoteKind::NotConverted { part }, text);
    let is_foreign = !matches!(format, Tcsat | Json | Workbook);
    let mut notes = Vec::new();

    if is_foreign && model.rules.iter().any(|rule| rule.origin.name.is_some()) {
        notes.push(lost(ModelPart::RuleNames, "this format has no names for rules"));
    }
    if is_foreign && !model.ordered.is_empty() {
        let text = "this format has no ordered values, so the rules list theirs";
        notes.push(lost(ModelPart::OrderOfValues, text));
    }
    if matches!(format, Casa | Dimacs) && !file.comments(model).is_empty() {
        notes.push(lost(ModelPart::Comments, "the comments are left out"));
    }
    let count = model.rules.iter().filter(|rule| rule.origin.is_approximate).count();
    if !is_foreign && count > 0 {
        let rules_list = if count == 1 { "rule lists" } else { "rules list" };
        let text = format!("{count} {rules_list} today's values, and a comment marks each");
        notes.push(Note::remark(NoteKind::ApproximateRules { count }, text));
    }
    let has_uncovered = model.cover.groups.iter().any(|group| group.strength == 0);
    if matches!(format, Pict | Acts | Casa) && has_uncovered {
        let text = "this format covers every parameter, even one that needs no coverage";
        notes.push(lost(ModelPart::UncoveredParameters, text));
    }
    if matches!(format, Pict | Acts | Dimacs)
        && let Some(strength) = model.cover.strength
        && strength != model.parameters.len().min(2)
    {
        let text =
            format!("this format has no overall strength; ask for {strength} when you solve it");
        notes.push(lost(ModelPart::Strength, &text));
    }
    if format == Casa {
        let text = "CASA has no names; parameters and values keep their order";
        notes.push(lost(ModelPart::Names, text));
    }
    if file.tests.is_some() {
        let text = phrase![
            "the test set is a suite, and is left out; ",
            Remedy::Solve,
            " on the original gives it"
        ];
        notes.push(Note::remark(NoteKind::NotConverted { part: ModelPart::TestSet }, text));
    }
    notes
}
