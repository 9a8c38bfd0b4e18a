//! `tcsat diff`, `infer` and `reduce`.

use std::path::{Path, PathBuf};

use tcsat_formats::suite::{Frame, PlainTable, Renames, SuiteFormat};
use tcsat_host::{Content, read_suite, with_rules};

use crate::args::{DiffArgs, FormatName, InferArgs, ReduceArgs, read_input};
use crate::console;
use crate::failure::{Failure, Outcome};
use crate::output::Output;

pub fn diff(args: &DiffArgs) -> Result<Outcome, Failure> {
    let (reading, options) = (args.reading.options(None)?, args.reading.engine(None)?);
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
    let asked = args.format.map(FormatName::format).transpose()?;
    if asked == Some(SuiteFormat::Plan) {
        return Err(Failure::usage(
            "`reduce` adds no columns; freeze its result with `--format plan`",
        ));
    }
    let format = output.suite_format(asked, args.output.as_deref())?;
    let reduced = design.reduce(
        &read_suite(&args.suite)?,
        &args.reading.for_suites(&args.changes)?,
        &args.reading.engine(args.strength)?,
    )?;
    let frame = Frame { formulas: output.formulas(asked.is_some()), ..Frame::default() };
    let table = reduced.table();
    // Any other column holds what people entered.
    if table.header().len() > design.model().parameters.len() {
        output.content = Content::Irreplaceable;
    }
    output.write(|out| Ok(table.write(out, format, frame)?))?;
    console::note(&reduced.notes());
    Ok(Outcome::Success)
}
