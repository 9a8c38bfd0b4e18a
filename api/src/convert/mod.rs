//! A model in another format.

mod agreement;
mod clauses;

use std::sync::Arc;

use tcsat_encoder::Encoding;
use tcsat_formats::write::{self, WriteError};
use tcsat_formats::{ModelFile, ModelFormat, Phrase, ReadError, Remedy, phrase};
use tcsat_model::Model;

use crate::{Design, Error, Options};

/// The help for a format that cannot be written.
pub fn targets() -> Phrase {
    phrase![
        "use .tcsat, .json, .xlsx, .pict, .acts, .model (CASA) or .dimacs, or name one with ",
        Remedy::TargetFormat
    ]
}

pub struct Converted {
    /// The content of each file. Only CASA has a second, for its constraints.
    pub files: Vec<Vec<u8>>,
    pub notes: Vec<String>,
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

/// What is given beside a model in that format, not in it.
fn notes(file: &ModelFile, model: &Model, format: ModelFormat) -> Vec<String> {
    let lacks_strength =
        [ModelFormat::Pict, ModelFormat::Acts, ModelFormat::Dimacs].contains(&format);
    let strength = model
        .cover
        .strength
        .filter(|&strength| lacks_strength && strength != model.parameters.len().min(2));
    let has_uncovered = model.cover.groups.iter().any(|group| group.strength == 0);
    let loses_uncovered = has_uncovered
        && [ModelFormat::Pict, ModelFormat::Acts, ModelFormat::Casa].contains(&format);
    let is_foreign =
        ![ModelFormat::Tcsat, ModelFormat::Json, ModelFormat::Workbook].contains(&format);
    let has_names = model.rules.iter().any(|rule| rule.origin.name.is_some());
    let lacks_comments = [ModelFormat::Casa, ModelFormat::Dimacs].contains(&format);
    let approximations = model.rules.iter().filter(|rule| rule.origin.is_approximate).count();
    let notes = [
        (is_foreign && has_names).then(|| "note: this format has no names for rules".to_owned()),
        (is_foreign && !model.ordered.is_empty()).then(|| "note: this format has no ordered values, so the rules list theirs".to_owned()),
        (lacks_comments && !file.comments(model).is_empty()).then(|| "note: the comments are left out".to_owned()),
        (!is_foreign && approximations > 0).then(|| format!("note: {} today's values, and a comment marks each", if approximations == 1 { "1 rule lists".to_owned() } else { format!("{approximations} rules list") })),
        loses_uncovered.then(|| "note: this format covers every parameter, even one that needs no coverage".to_owned()),
        strength.map(|strength| format!("note: this format has no overall strength; ask for {strength} when you solve it")),
        (format == ModelFormat::Casa).then(|| "note: CASA has no names; parameters and values keep their order".to_owned()),
        file.tests.as_ref().map(|_| "note: the test set is a suite, and is left out; `tcsat solve` on the original gives it".to_owned()),
    ];
    notes.into_iter().flatten().collect()
}
