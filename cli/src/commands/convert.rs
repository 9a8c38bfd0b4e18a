//! `tcsat convert`.

use std::path::{Path, PathBuf};

use tcsat_api::ModelFormat;
use tcsat_api::convert::format_for_path;
use tcsat_api::export::MODEL_FORMATS;
use tcsat_api::request::Convert;
use tcsat_host::Content;

use crate::args::ConvertArgs;
use crate::console;
use crate::failure::{Failure, Outcome};
use crate::output::Output;
use crate::progress::plain_context;

pub fn run(args: &ConvertArgs) -> Result<Outcome, Failure> {
    let design = args.reading.read(&args.model, None)?;
    let format_name = match &args.to {
        Some(name) => name,
        None => format_for_path(&args.output)?,
    };
    let format = ModelFormat::named(format_name);
    if format == Some(ModelFormat::Casa) && args.output == Path::new("-") {
        return Err(Failure::usage("a CASA model is two files, so `-o` must name one"));
    }
    let request = Convert {
        settings: args.reading.settings(None),
        format: format_name.to_owned(),
        rules_only: args.rules_only,
    };
    let converted = console::opened(plain_context().ask(&design, &request))?;

    // The first file has the name that was given, and any other lies beside it.
    let offer = MODEL_FORMATS.iter().find(|offer| offer.name == format_name);
    let other_endings = offer.into_iter().flat_map(|offer| &offer.endings[1..]);
    let mut paths = vec![args.output.clone()];
    paths.extend(other_endings.map(|ending| args.output.with_extension(ending)));
    let mut protected: Vec<&Path> = design.file().paths.iter().map(PathBuf::as_path).collect();
    let mut outputs = Vec::new();
    for path in &paths {
        outputs.push(Output::prepare_for(Content::Model, Some(path), &protected)?);
        protected.push(path);
    }
    for (output, content) in outputs.iter().zip(&converted.files) {
        if format == Some(ModelFormat::Workbook) {
            output.refuse_terminal()?;
        }
        output.write(|out| Ok(out.write_all(content)?))?;
    }
    console::show(&converted.notes);
    Ok(Outcome::Success)
}
