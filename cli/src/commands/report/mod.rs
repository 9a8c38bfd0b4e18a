//! `tcsat report`.

mod data;
mod pairs;

use std::path::{Path, PathBuf};

use serde_json::Value as Json;
use tcsat_formats::suite::{SuiteOptions, read_suite};
use tcsat_formats::{ModelFile, ReadError, escape_xml};
use tcsat_generator::Options;
use tcsat_model::{Entry, WrittenTest};
use tcsat_review::{Judge, Plan};

use self::data::Subject;
use super::frozen::{Frozen, default_suite};
use super::review::{judge_all, observations, read_plan};
use super::run::suite_beside;
use crate::args::ReportArgs;
use crate::console;
use crate::failure::{Failure, Outcome};
use crate::output::Output;

const SCRIPTS: [&str; 5] = [
    include_str!("page/base.js"),
    include_str!("page/suite.js"),
    include_str!("page/curve.js"),
    include_str!("page/matrix.js"),
    include_str!("page/main.js"),
];

pub fn run(args: &ReportArgs) -> Result<Outcome, Failure> {
    let file = args.reading.read(&args.model, args.strength)?;
    let inputs = file.paths.iter().chain(&args.suite).chain(&args.results).chain(&args.freeze);
    let output =
        Output::prepare(Some(&args.output), &inputs.map(PathBuf::as_path).collect::<Vec<_>>())?;
    let options = args.reading.engine(args.strength);
    let reading = args.reading.for_suites(&args.changes);
    let saved = args.results.as_deref().map(suite_beside).filter(|path| path.is_file());
    let mut subject = match args.suite.as_ref().or(saved.as_ref()) {
        Some(path) => given_suite(args, &file, path, &reading, &options)?,
        None => {
            let frozen = Frozen::find(args.freeze.as_deref(), &file, &reading)?;
            let (solution, fate) = default_suite(&file, frozen.as_ref(), options.clone())?;
            let plan = Plan::numbered(&file.model, solution.tests);
            Subject {
                plan,
                file: None,
                frozen: fate.kept,
                lower_bound: solution.lower_bound,
                judged: Vec::new(),
            }
        }
    };
    if let Some(results) = &args.results {
        if subject.file.is_none() {
            refuse_other_suite(results, &file, &subject.plan, &reading)?;
        }
        let judge = Judge::new(&file.model);
        subject.judged = judge_all(
            &judge,
            &subject.plan,
            &observations(&judge, &subject.plan, results, &reading)?,
        );
    }
    let data = data::gather(&file.model, &subject, &options)
        .map_err(|error| Failure::of_engine(error, &file))?;
    output
        .write_text(&page(&args.model.file_name().unwrap_or_default().to_string_lossy(), &data))?;
    console::note(&[format!("Wrote {}", args.output.display())]);
    Ok(Outcome::Success)
}

/// A suite that was made just now is the one that was run only if the results show it.
fn refuse_other_suite(
    results: &Path,
    file: &ModelFile,
    plan: &Plan,
    reading: &SuiteOptions,
) -> Result<(), ReadError> {
    let shown = read_suite(results, &file.model, reading);
    if shown.is_ok_and(|shown| {
        shown.tests.iter().map(WrittenTest::to_test).eq(plan.tests.iter().cloned())
    }) {
        return Ok(());
    }
    let error = ReadError::new(format!(
        "{} does not show that it is of the suite that the model gives now",
        results.display()
    ));
    Err(error.help("name the suite that was run, after the model"))
}

fn given_suite(
    args: &ReportArgs,
    file: &ModelFile,
    path: &Path,
    reading: &SuiteOptions,
    options: &Options,
) -> Result<Subject, Failure> {
    let (plan, suite) = read_plan(path, &file.model, reading)?;
    let earlier = Frozen::find(args.freeze.as_deref(), file, reading)?
        .map(|frozen| frozen.suite.tests)
        .unwrap_or_default();
    let continues = |(old, new): (&WrittenTest, &WrittenTest)| {
        old.entries
            .iter()
            .zip(&new.entries)
            .all(|(old, new)| matches!(old, Entry::Empty | Entry::Any) || old == new)
    };
    let kept = earlier.iter().zip(&suite.tests).enumerate().filter(|&(_, pair)| continues(pair));
    let frozen = kept.map(|(position, _)| position).chain(suite.frozen.iter().copied()).collect();
    // The bound comes from the search, and holds for every suite.
    let solution = tcsat_generator::solve(&file.model, &[], options)
        .map_err(|error| Failure::of_engine(error, file))?;
    Ok(Subject {
        plan,
        file: Some(suite),
        frozen,
        lower_bound: solution.lower_bound,
        judged: Vec::new(),
    })
}

/// Users' text is only ever data: the scripts put it into the page as text nodes.
fn page(title: &str, data: &Json) -> String {
    format!(
        include_str!("page/page.html"),
        title = escape_xml(title),
        style = include_str!("page/style.css"),
        data = data.to_string().replace('<', "\\u003c"),
        script = SCRIPTS.concat(),
    )
}
