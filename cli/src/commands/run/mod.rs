//! `tcsat run`.

mod earlier;
mod store;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use tcsat_api::Design;
use tcsat_api::review::{Journal, Judge, Observation, Plan};
use tcsat_api::wording::counted;
use tcsat_host::process::why_missing;
use tcsat_host::{Log, Runner, read_suite};

pub use self::earlier::suite_beside;
use self::store::Store;
use super::review::Reviewing;
use crate::args::RunArgs;
use crate::console;
use crate::failure::{Failure, Outcome};
use crate::interrupt::stop_on_interrupt;
use crate::progress::ProgressLine;

pub fn run(args: &RunArgs) -> Result<Outcome, Failure> {
    let design = args.reading.read(&args.model, args.findings.strength)?;
    let file = design.file();
    let reviewer = args.reviewer.as_deref().map(words).transpose()?;
    // A mistyped command must not displace the results of the last run.
    let programs = args.command.first().into_iter().chain(reviewer.iter().flatten().take(1));
    if let Some(why) = programs.filter_map(|program| why_missing(program)).next() {
        return Err(Failure::usage(why));
    }
    let mut protected: Vec<&Path> =
        file.paths.iter().chain(&args.suite).map(PathBuf::as_path).collect();
    let store = Store::prepare(args, &protected)?;
    protected.extend(store.paths());
    let reviewing = Reviewing::prepare(&design, &args.findings, &args.reading, protected)?;

    let judge = Judge::new(&file.model);
    let plan = plan(args, &design)?;
    let journal = Journal::new(
        &judge,
        &plan,
        &format!("{:?}", (file.source.text(), &args.command, &args.reviewer)),
    );
    let (mut log, mut observations) = store.begin(&judge, &plan, &journal, args.fresh)?;
    let stop = stop_on_interrupt();
    let jobs = args.jobs.map_or_else(rayon::current_num_threads, usize::from);
    let runner = Runner {
        judge: &judge,
        plan: &plan,
        command: &args.command,
        reviewer: reviewer.as_deref(),
        limit: args.time_limit,
        jobs,
        stop: &stop,
    };
    let notes = run_and_save(&runner, &journal, &mut log, &mut observations);
    // What has been observed is saved even where the run could not go on.
    let whereabouts = store.finish(log, &journal, &observations)?;
    let notes = notes.map_err(|error| Failure::usage(error.to_string()))?;
    console::note(&notes.iter().map(|note| format!("note: {note}")).collect::<Vec<_>>());
    let done = observations.iter().flatten().count();
    if stop.was_requested() && done < observations.len() {
        let all = counted(observations.len(), "test");
        return Err(Failure::Verdict(vec![
            format!("Interrupted after {done} of {all}; the same command resumes the run"),
            whereabouts,
        ]));
    }

    let not_run = || Observation { is_blocked: true, ..Observation::default() };
    let observations: Vec<_> =
        observations.into_iter().map(|observation| observation.unwrap_or_else(not_run)).collect();
    let outcome = reviewing.conclude(design.judge(&plan, &observations))?;
    console::note(&[whereabouts]);
    Ok(outcome)
}

fn words(command: &str) -> Result<Vec<OsString>, Failure> {
    // A path with spaces needs no second layer of quotes.
    if Path::new(command).is_file() {
        return Ok(vec![command.into()]);
    }
    let words = tcsat_host::process::split_command(command).ok_or_else(|| {
        Failure::usage(format!("the reviewer `{command}` is empty, or has an unclosed quote"))
    })?;
    Ok(words.into_iter().map(OsString::from).collect())
}

fn plan(args: &RunArgs, design: &Design) -> Result<Plan, Failure> {
    let reading = args.reading.for_suites(&args.changes)?;
    if let Some(path) = &args.suite {
        return Ok(design.plan(&read_suite(path)?, &reading)?.0);
    }
    let frozen = design.frozen(None, &reading)?;
    let options = args.reading.engine(args.findings.strength)?;
    let solved = ProgressLine::during(options, |options| design.solve(frozen, options))?;
    console::show(solved.changes());
    Ok(Plan::numbered(design.model(), solved.solution.tests))
}

fn run_and_save(
    runner: &Runner,
    journal: &Journal,
    log: &mut Log,
    observations: &mut [Option<Observation>],
) -> std::io::Result<Vec<String>> {
    let bar = ProgressBar::new(observations.len() as u64)
        .with_position(observations.iter().flatten().count() as u64);
    let notes = runner.run(observations, |test, observation| {
        bar.inc(1);
        let saved = log.append(&journal.row(test, observation));
        saved.map_err(|error| std::io::Error::other(format!("cannot save a result: {error}")))
    });
    bar.finish_and_clear();
    notes
}
