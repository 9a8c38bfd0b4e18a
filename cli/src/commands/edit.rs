//! `tcsat edit` and `tcsat draft`.

use std::path::{Path, PathBuf};

use tcsat_api::draft::Endpoint;
use tcsat_editor::{Server, Setup};
use tcsat_formats::{ModelFormat, ReadError, Source};

use crate::args::{DraftArgs, EditArgs};
use crate::console;
use crate::failure::{Failure, Outcome};
use crate::keeping::Content;
use crate::output::Output;

pub fn draft(args: &DraftArgs) -> Result<Outcome, Failure> {
    let (design, endpoint) = (
        args.reading.read(&args.model, None)?,
        Endpoint::from_environment().map_err(Failure::usage)?,
    );
    console::tell(
        &design.draft(&args.sentence, endpoint.as_ref(), &args.reading.engine(None)?)?,
        args.json,
    )
}

pub fn edit(args: &EditArgs, threads: usize) -> Result<Outcome, Failure> {
    let (reading, endpoint) =
        (args.reading.options(None)?, Endpoint::from_environment().map_err(Failure::usage)?);
    let is_own = reading.format.or(ModelFormat::for_path(&args.model)) == Some(ModelFormat::Tcsat);
    let model = if is_own { args.model.clone() } else { import(args)? };
    let encoding = reading.encoding.filter(|_| is_own);
    if model.exists() {
        Source::read(&model, encoding)?;
    } else {
        Output::prepare_for(Content::Model, Some(&model), &[])?;
    }

    let setup =
        Setup { model, encoding, options: args.reading.engine(None)?, threads, endpoint, save };
    let failed = |error| Failure::usage(format!("cannot serve the editor: {error}"));
    let server = Server::bind(args.port.unwrap_or(0), setup).map_err(failed)?;
    console::answer(&[server.address()])?;
    console::note(&["Each edit is saved at once. Ctrl-C ends the editor.".to_owned()]);
    if !args.no_open && open::that_detached(server.address_for_opening()).is_err() {
        console::note(&[
            "note: no browser could be started, so open that address yourself".to_owned()
        ]);
    }
    server.run().map_err(failed).map(|()| Outcome::Success)
}

/// Returns the path of the `.tcsat` file. The original is only read.
fn import(args: &EditArgs) -> Result<PathBuf, Failure> {
    let path = args.model.with_extension("tcsat");
    match (args.model.exists(), path.exists()) {
        (false, _) if args.model.extension().is_none() && args.model != Path::new("-") => {
            return Ok(path);
        }
        (true, true) => {
            let error = ReadError::new(format!(
                "{} would be imported into {}, which exists",
                args.model.display(),
                path.display()
            ));
            return Err(error.help("edit that file, or move it away").into());
        }
        _ if args.model == Path::new("-") => return Err(Failure::usage("the editor needs a file")),
        _ => {}
    }
    let converted = args.reading.read(&args.model, None)?.convert(
        ModelFormat::Tcsat,
        false,
        &args.reading.engine(None)?,
    )?;
    save(&path, &converted.files[0])?;
    console::note(
        &[converted.notes, vec![format!("note: imported into {}", path.display())]].concat(),
    );
    Ok(path)
}

/// The editor has checked that the file is as it last read it, and can undo the change.
fn save(path: &Path, bytes: &[u8]) -> Result<(), ReadError> {
    let written = Output::prepare_for(Content::Model, Some(path), &[]).and_then(|mut output| {
        (output.content, output.is_expendable) = (None, true);
        output.write(|out| Ok(out.write_all(bytes)?))
    });
    written.map_err(|failure| match failure {
        Failure::Input(error) => error,
        _ => ReadError::new(format!("cannot write {}", path.display())),
    })
}
