//! `tcsat edit` and `tcsat draft`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tcsat_api::draft::LanguageModel;
use tcsat_api::request::{Context, Convert, Draft};
use tcsat_api::{ModelFormat, ReadError};
use tcsat_editor::{Server, Setup};
use tcsat_host::{Content, Endpoint, private_file, read_file};

use crate::args::{DraftArgs, EditArgs};
use crate::console;
use crate::failure::{Failure, Outcome};
use crate::interrupt::stop_on_interrupt;
use crate::output::Output;
use crate::progress::plain_context;

pub fn draft(args: &DraftArgs) -> Result<Outcome, Failure> {
    let design = args.reading.read(&args.model, None)?;
    let context = Context { endpoint: endpoint()?.map(Arc::from), ..plain_context() };
    let request = Draft { settings: args.reading.settings(None), sentence: args.sentence.clone() };
    // The notes are not shown apart, as the answer ends with them.
    let drafts = context.work_out(&design, &request).result?;
    console::tell(&drafts, args.json)
}

/// The language model that the environment names, if it names one.
fn endpoint() -> Result<Option<Box<dyn LanguageModel>>, Failure> {
    match Endpoint::from_environment().map_err(Failure::usage)? {
        Some(endpoint) => Ok(Some(Box::new(endpoint))),
        None => Ok(None),
    }
}

pub fn edit(args: &EditArgs, threads: usize) -> Result<Outcome, Failure> {
    let reading = args.reading.options(None)?;
    let endpoint = endpoint()?;
    let is_native =
        reading.format.or(ModelFormat::for_path(&args.model)) == Some(ModelFormat::Tcsat);
    let model = if is_native { args.model.clone() } else { import(args)? };
    let encoding = reading.encoding.filter(|_| is_native);
    if model.exists() {
        read_file(&model)?.source(encoding)?;
    } else {
        Output::prepare_for(Content::Model, Some(&model), &[])?;
    }

    let setup = Setup { model, encoding, options: args.reading.engine(None)?, threads, endpoint };
    let failed = |error| Failure::usage(format!("cannot serve the editor: {error}"));
    let server = Server::bind(args.port.unwrap_or(0), setup).map_err(failed)?;
    let stop = stop_on_interrupt();
    console::answer(&[server.address()])?;
    console::note(&["Each edit is saved at once. Ctrl-C ends the editor.".to_owned()]);
    // The file stays until the editor ends, as a browser may be slow to start.
    let opening_file = (!args.no_open).then(|| open_browser(&server));
    if let Some(opened) = &opening_file {
        let note = match opened {
            Ok(_) => "If no page opens, open that address yourself.",
            Err(_) => "note: no browser could be started, so open that address yourself",
        };
        console::note(&[note.to_owned()]);
    }
    server.run(&stop).map_err(failed).map(|()| Outcome::Success)
}

/// Other users can read a browser's command line. So that names only a private file, which leads on
/// to the secret address. Dropping the result removes the file.
fn open_browser(server: &Server) -> std::io::Result<impl AsRef<Path> + use<>> {
    let file = private_file(".html", &server.opening_page())?;
    open::that_detached(file.as_os_str())?;
    Ok(file)
}

/// Returns the path of the `.tcsat` file. The original is only read.
fn import(args: &EditArgs) -> Result<PathBuf, Failure> {
    let path = args.model.with_extension("tcsat");
    let is_stdin = args.model == Path::new("-");
    if !args.model.exists() && args.model.extension().is_none() && !is_stdin {
        return Ok(path);
    }
    if args.model.exists() && path.exists() {
        let message = format!(
            "{} would be imported into {}, which exists",
            args.model.display(),
            path.display()
        );
        return Err(ReadError::new(message).help("edit that file, or move it away").into());
    }
    if is_stdin {
        return Err(Failure::usage("the editor needs a file"));
    }
    let design = args.reading.read(&args.model, None)?;
    let request = Convert {
        settings: args.reading.settings(None),
        format: "tcsat".to_owned(),
        rules_only: false,
    };
    let converted = console::opened(plain_context().ask(&design, &request))?;
    let output = Output::prepare_for(Content::Model, Some(&path), &[])?;
    output.write(|out| Ok(out.write_all(&converted.files[0])?))?;
    console::show(&converted.notes);
    console::note(&[format!("note: imported into {}", path.display())]);
    Ok(path)
}
