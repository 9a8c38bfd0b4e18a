//! `tcsat convert`.

use std::path::{Path, PathBuf};

use tcsat_api::convert::targets;
use tcsat_api::{ModelFormat, ReadError};
use tcsat_host::Content;

use crate::args::ConvertArgs;
use crate::console;
use crate::failure::{Failure, Outcome};
use crate::output::Output;

pub fn run(args: &ConvertArgs) -> Result<Outcome, Failure> {
    let design = args.reading.read(&args.model, None)?;
    let unknown = || {
        ReadError::new(format!("cannot tell what to write to {}", args.output.display()))
            .advise(targets())
    };
    let format = args.to.or_else(|| ModelFormat::for_path(&args.output)).ok_or_else(unknown)?;
    if format == ModelFormat::Casa && args.output == Path::new("-") {
        return Err(Failure::usage("a CASA model is two files, so `-o` must name one"));
    }
    let converted = design.convert(format, args.rules_only, &args.reading.engine(None)?)?;

    let paths = [args.output.clone(), args.output.with_extension("constraints")];
    let mut protected: Vec<&Path> = design.file().paths.iter().map(PathBuf::as_path).collect();
    let mut outputs = Vec::new();
    for path in &paths[..converted.files.len()] {
        outputs.push(Output::prepare_for(Content::Model, Some(path), &protected)?);
        protected.push(path);
    }
    for (output, content) in outputs.iter().zip(&converted.files) {
        if format == ModelFormat::Workbook {
            output.refuse_terminal()?;
        }
        output.write(|out| Ok(out.write_all(content)?))?;
    }
    console::note(&converted.notes);
    Ok(Outcome::Success)
}
