//! `tcsat review`.

mod findings;
mod telling;

use std::path::{Path, PathBuf};

use tcsat_formats::ReadError;
use tcsat_formats::suite::{ResultsTable, SuiteFile, SuiteOptions, read_suite};
use tcsat_model::Model;
use tcsat_review::{Judge, Judged, Observation, Plan, read_results};

pub use self::findings::Reviewing;
pub use self::telling::{step_lines, suspect_line, verdict_counts};
use crate::args::ReviewArgs;
use crate::console;
use crate::failure::{Failure, Outcome};

pub fn run(args: &ReviewArgs) -> Result<Outcome, Failure> {
    let (more, []) = args.more.as_chunks::<2>() else {
        return Err(ReadError::new("the last suite has no results")
            .help("name each suite, and then its results")
            .into());
    };
    let file = args.reading.read(&args.model, args.findings.strength)?;
    let inputs = file.paths.iter().chain([&args.suite, &args.results]).chain(&args.more);
    let reviewing = Reviewing::prepare(
        &file,
        &args.findings,
        &args.reading,
        inputs.map(PathBuf::as_path).collect(),
    )?;
    let (judge, reading) = (Judge::new(&file.model), args.reading.for_suites(&args.changes));
    let mut tests = Vec::new();
    for (round, [suite, results]) in
        [[args.suite.clone(), args.results.clone()]].iter().chain(more).enumerate()
    {
        let mut plan = read_plan(suite, &file.model, &reading)?.0;
        let observations = observations(&judge, &plan, results, &reading)?;
        if round > 0 {
            plan.ids.iter_mut().for_each(|id| *id = format!("{}.{id}", round + 1));
        }
        tests.extend(judge_all(&judge, &plan, &observations));
    }
    reviewing.conclude(&tests)
}

pub fn read_plan(
    path: &Path,
    model: &Model,
    reading: &SuiteOptions,
) -> Result<(Plan, SuiteFile), ReadError> {
    let suite = read_suite(path, model, reading)?;
    Ok((Plan::of_suite(&suite, &path.display().to_string(), model, &reading.renames)?, suite))
}

pub fn observations(
    judge: &Judge,
    plan: &Plan,
    results: &Path,
    reading: &SuiteOptions,
) -> Result<Vec<Observation>, ReadError> {
    let read = read_results(
        &ResultsTable::read(results, judge.model, reading)?,
        &results.display().to_string(),
        judge,
        plan,
    )?;
    console::note(&read.notes.iter().map(|note| format!("note: {note}")).collect::<Vec<_>>());
    Ok(read.observations)
}

pub fn judge_all(judge: &Judge, plan: &Plan, observations: &[Observation]) -> Vec<Judged> {
    let tests = plan.ids.iter().zip(&plan.tests).zip(observations);
    tests.map(|((id, test), observation)| judge.judge(id, test, observation)).collect()
}
