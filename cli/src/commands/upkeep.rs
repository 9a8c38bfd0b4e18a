//! `tcsat diff`, `infer` and `reduce`.

use std::path::{Path, PathBuf};

use tcsat_api::export::{Export, SuiteFormat};
use tcsat_api::request::Reduce;
use tcsat_api::{PlainTable, Renames};
use tcsat_host::{Content, with_rules};

use crate::args::{DiffArgs, InferArgs, ReduceArgs, read_input};
use crate::console;
use crate::failure::{Failure, Outcome};
use crate::output::Output;
use crate::progress::ProgressLine;

pub fn diff(args: &DiffArgs) -> Result<Outcome, Failure> {
    let reading = args.reading.options(None)?;
    let options = args.reading.engine(None)?;
    let read = |path| with_rules(read_input(path)?, &reading);
    let inputs = [read(&args.old)?, read(&args.new)?];
    let renames = Renames { renamed: args.rename.clone(), removed: Vec::new() };
    let difference =
        tcsat_api::diff::diff(inputs, &reading, &renames, args.listing.limit, &options)?;
    console::tell(&difference, args.listing.json)
}

pub fn infer(args: &InferArgs) -> Result<Outcome, Failure> {
    let output = Output::prepare_for(Content::Model, args.output.as_deref(), &[&args.suite])?;
    let input = read_input(&args.suite)?;
    let table = PlainTable::read(&input, &args.tables.reading().options()?)?;
    let model = tcsat_api::infer::infer(&table)?;
    output.write_text(&model).map(|()| Outcome::Success)
}

pub fn reduce(args: &ReduceArgs) -> Result<Outcome, Failure> {
    let design = args.reading.read(&args.model, args.strength)?;
    let protected: Vec<&Path> =
        design.file().paths.iter().chain([&args.suite]).map(PathBuf::as_path).collect();
    let mut output = Output::prepare(args.output.as_deref(), &protected)?;
    if args.format == Some(SuiteFormat::Plan) {
        return Err(Failure::usage(
            "`reduce` adds no columns; freeze its result with `--format plan`",
        ));
    }
    let format = output.suite_format(args.format, args.output.as_deref())?;
    let request = Reduce {
        settings: args.reading.settings(args.strength),
        suite: args.reading.suite(&args.suite, &args.changes)?,
    };
    let reduced = console::opened(ProgressLine::ask(&design, &request))?;
    let export = Export::new(format, output.formulas(args.format.is_some()));
    let table = reduced.table(format);
    // Any other column holds what people entered.
    if table.header().len() > design.model().parameters.len() {
        output.content = Content::Irreplaceable;
    }
    output.write(|out| export.write(&table, out))?;
    console::show(&reduced.notes());
    Ok(Outcome::Success)
}
