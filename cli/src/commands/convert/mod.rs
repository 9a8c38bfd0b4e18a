//! `tcsat convert`.

mod agreement;
mod clauses;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tcsat_encoder::Encoding;
use tcsat_formats::write::{self, WriteError};
use tcsat_formats::{ModelFile, ModelFormat, ReadError};
use tcsat_model::Model;

use crate::args::ConvertArgs;
use crate::console;
use crate::failure::{Failure, Outcome};
use crate::keeping::Content;
use crate::output::Output;

const TARGETS: &str =
    "use .tcsat, .json, .xlsx, .pict, .acts, .model (CASA) or .dimacs, or name one with `--to`";

pub fn run(args: &ConvertArgs) -> Result<Outcome, Failure> {
    let file = args.reading.read(&args.model, None)?;
    let unknown = || {
        ReadError::new(format!("cannot tell what to write to {}", args.output.display()))
            .help(TARGETS)
    };
    let format = args.to.or_else(|| ModelFormat::for_path(&args.output)).ok_or_else(unknown)?;
    let model = if args.rules_only { file.model.clone().rules_only() } else { file.model.clone() };
    let encode = || {
        Encoding::new(Arc::new(model.clone()), &[])
            .map_err(|error| Failure::of_engine(error.into(), &file))
    };

    let mut paths = vec![args.output.clone()];
    let written = match format {
        ModelFormat::Casa if args.output == Path::new("-") => {
            return Err(Failure::usage("a CASA model is two files, so `-o` must name one"));
        }
        ModelFormat::Casa => {
            paths.push(args.output.with_extension("constraints"));
            clauses::casa(&encode()?)
        }
        ModelFormat::Dimacs => clauses::dimacs(&encode()?),
        _ => write::write_model(&model, format).ok_or_else(unknown)?,
    };
    let written = written.map_err(|error| inexpressible(&error, &file))?;
    let options = args.reading.engine(None);
    let disagreement = match format {
        // It is the solver's own formula, and its writer has compared it.
        ModelFormat::Dimacs => Ok(None),
        ModelFormat::Casa => {
            agreement::disagreement_as_a_whole(&model, &written.read_back, &options)
        }
        _ => agreement::disagreement(&model, &written.read_back, &options),
    };
    if let Some(error) = disagreement.map_err(|error| Failure::of_engine(error, &file))? {
        return Err(inexpressible(&error, &file).into());
    }

    let mut protected: Vec<&Path> = file.paths.iter().map(PathBuf::as_path).collect();
    let mut outputs = Vec::new();
    for path in &paths {
        outputs.push(Output::prepare_for(Content::Model, Some(path), &protected)?);
        protected.push(path);
    }
    for (output, content) in outputs.iter().zip(written.files) {
        if format == ModelFormat::Workbook {
            output.refuse_terminal()?;
        }
        output.write(|out| Ok(out.write_all(&content)?))?;
    }
    console::note(&notes(&file, &model, format));
    Ok(Outcome::Success)
}

fn inexpressible(error: &WriteError, file: &ModelFile) -> ReadError {
    let placed = match &error.origin {
        Some(origin) => file.source.error(origin.span.clone(), error.to_string()),
        None => file.error(None, error.to_string()),
    };
    placed.help(if error.is_droppable {
        "`--rules-only` leaves it out"
    } else {
        "change the model, or choose another format"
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
    let notes = [
        loses_uncovered.then(|| "note: this format covers every parameter, even one that needs no coverage".to_owned()),
        strength.map(|strength| format!("note: this format has no overall strength; ask for {strength} when you solve it")),
        (format == ModelFormat::Casa).then(|| "note: CASA has no names; parameters and values keep their order".to_owned()),
        file.tests.as_ref().map(|_| "note: the test set is a suite, and is left out; `tcsat solve` on the original gives it".to_owned()),
    ];
    notes.into_iter().flatten().collect()
}
