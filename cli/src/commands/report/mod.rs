//! `tcsat report`.

mod data;

use std::path::{Path, PathBuf};

use serde_json::Value as Json;
use tcsat_formats::suite::read_suite;
use tcsat_formats::{ModelFile, escape_xml};
use tcsat_generator::Options;
use tcsat_model::WrittenTest;
use tcsat_review::{Judge, Plan};

use self::data::Subject;
use super::frozen::{Frozen, default_suite};
use super::review::{judge_all, observations};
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
    let mut subject = match &args.suite {
        Some(path) => given_suite(args, &file, path, &options)?,
        None => {
            let (solution, frozen) = default_suite(&file, args.freeze.as_deref(), options.clone())?;
            let frozen = (0..frozen.map_or(0, |frozen| frozen.suite.tests.len())).collect();
            Subject {
                plan: Plan::numbered(solution.tests),
                frozen,
                lower_bound: solution.lower_bound,
                judged: Vec::new(),
            }
        }
    };
    if let Some(results) = &args.results {
        let judge = Judge::new(&file.model);
        subject.judged =
            judge_all(&judge, &subject.plan, &observations(&judge, &subject.plan, results)?);
    }
    let data = data::gather(&file.model, &subject, &options)
        .map_err(|error| Failure::of_engine(error, &file))?;
    output
        .write_text(&page(&args.model.file_name().unwrap_or_default().to_string_lossy(), &data))?;
    console::note(&[format!("Wrote {}", args.output.display())]);
    Ok(Outcome::Success)
}

fn given_suite(
    args: &ReportArgs,
    file: &ModelFile,
    path: &Path,
    options: &Options,
) -> Result<Subject, Failure> {
    let suite = read_suite(path, &file.model)?;
    let plan = Plan::of_suite(&suite, &path.display().to_string(), &file.model)?;
    let earlier = Frozen::find(args.freeze.as_deref(), file)?
        .map(|frozen| frozen.suite.tests)
        .unwrap_or_default();
    let continues = |(old, new): (&WrittenTest, &WrittenTest)| {
        old.entries
            .iter()
            .zip(&new.entries)
            .all(|(old, new)| old.value().is_none() || old.value() == new.value())
    };
    let kept = earlier.iter().zip(&suite.tests).enumerate().filter(|&(_, pair)| continues(pair));
    let frozen = kept.map(|(position, _)| position).chain(suite.frozen.iter().copied()).collect();
    // The bound comes from the search, and holds for every suite.
    let solution = tcsat_generator::solve(&file.model, &[], options)
        .map_err(|error| Failure::of_engine(error, file))?;
    Ok(Subject { plan, frozen, lower_bound: solution.lower_bound, judged: Vec::new() })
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
