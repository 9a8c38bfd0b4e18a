//! `tcsat bench`.

use std::ffi::OsString;
use std::path::Path;

use tcsat_api::wording::{aligned, counted};
use tcsat_api::{Handling, ReadOptions, SolverKind};
use tcsat_benchmarks::{
    Arena, Case, Contender, Record, Settings, Standing, Status, read_set, standings,
};
use tcsat_host::read_model;

use crate::args::{BenchArgs, SolverName, name_of};
use crate::console;
use crate::failure::{Failure, Outcome};
use crate::interrupt::stop_on_interrupt;
use crate::output::{Output, create_folder};

/// `program` is this command, where that is not the running executable.
pub fn run(args: &BenchArgs, program: Option<&Path>) -> Result<Outcome, Failure> {
    let stop = stop_on_interrupt();
    let contenders = contenders(args)?;
    let mut cases = read_set(&args.set, &args.strength)?;
    cases.retain(|case| {
        args.only.is_empty() || args.only.iter().any(|text| case.name.contains(text))
    });
    if cases.is_empty() {
        return Err(Failure::usage(format!("{} has no model to run", args.set.display())));
    }
    // A bad model is found now, not hours into the run.
    let read = |case: &Case| {
        read_model(&case.path, &ReadOptions { strength: case.strength, ..ReadOptions::default() })
    };
    for case in &cases {
        read(case)?;
    }
    create_folder(&args.output)?;
    let protected: Vec<&Path> =
        cases.iter().map(|case| case.path.as_path()).chain([args.set.as_path()]).collect();
    let prepare = |name| Output::prepare(Some(&args.output.join(name)), &protected);
    let results = args.output.join("results.csv");
    let table =
        Output::prepare_for(tcsat_host::Content::Irreplaceable, Some(&results), &protected)?;
    let sizes = prepare("size-over-time.svg")?;
    let cactus = prepare("cactus.svg")?;
    let tcsat = program
        .map_or_else(std::env::current_exe, |path| Ok(path.to_owned()))
        .map_err(|error| Failure::usage(format!("cannot find the tcsat command: {error}")))?;
    let arena =
        Arena { tcsat: &tcsat, contenders: &contenders, limit: args.time_limit, stop: &stop };

    let mut records = Vec::new();
    for case in &cases {
        let model = read(case)?.model;
        let runs = args
            .seed
            .iter()
            .flat_map(|&seed| (0..contenders.len()).map(move |contender| (contender, seed)));
        let mut case_records = Vec::new();
        for (contender, seed) in runs {
            let record = arena.run(case, &model, contender, seed);
            if stop.was_requested() {
                break;
            }
            let record = record?;
            tell(&record, &contenders);
            case_records.push(record);
        }
        // A model that only some contenders have had would skew the comparison.
        if stop.was_requested() {
            console::note(&["Interrupted; these are the models that were finished.".to_owned()]);
            break;
        }
        records.extend(case_records);
        table.write(|out| Ok(tcsat_benchmarks::to_csv(&records, &contenders, out)?))?;
    }
    if !records.is_empty() {
        sizes.write_text(&tcsat_benchmarks::size_over_time(&records, &contenders))?;
        cactus.write_text(&tcsat_benchmarks::cactus(&records, &contenders))?;
        console::answer(&comparison(&records, &contenders))?;
        console::note(&[format!(
            "Wrote results.csv, size-over-time.svg and cactus.svg in {}",
            args.output.display()
        )]);
    }
    let is_faulty = |record: &Record| match record.status {
        Status::Failed => contenders[record.contender].settings.is_some(),
        status => matches!(status, Status::Invalid | Status::Incomplete),
    };
    Ok(Outcome::passed_if(!stop.was_requested() && !records.iter().any(is_faulty)))
}

pub fn measure(figures: &Path, command: &[OsString]) -> Result<Outcome, Failure> {
    let measured = tcsat_benchmarks::measure(figures, &command[0], &command[1..]);
    measured.map(|()| Outcome::Success).map_err(|error| Failure::usage(error.to_string()))
}

fn contenders(args: &BenchArgs) -> Result<Vec<Contender>, Failure> {
    if args.solver.contains(&SolverName::Z3) && !SolverKind::Z3.is_available() {
        return Err(tcsat_api::Error::no_z3().into());
    }
    let default = [if args.constraints.is_empty() { "auto" } else { "greedy" }.to_owned()];
    let algorithms = if args.algorithm.is_empty() { &default[..] } else { &args.algorithm };
    if !args.constraints.is_empty() && !algorithms.contains(&default[0]) {
        return Err(Failure::usage("`--constraints` is for `--algorithm greedy`"));
    }
    let mut all = Vec::new();
    for algorithm in algorithms {
        let has_ways = algorithm == "greedy" && !args.constraints.is_empty();
        let handlings = if has_ways { &args.constraints[..] } else { &[Handling::Solver] };
        for handling in handlings {
            for solver in &args.solver {
                for effort in &args.effort {
                    all.push(Settings {
                        algorithm: algorithm.clone(),
                        constraints: handling.name().to_owned(),
                        solver: name_of(solver),
                        effort: name_of(effort),
                    });
                }
            }
        }
    }
    let mut contenders = Contender::own(&all, args.time_limit, rayon::current_num_threads());
    for tool in &args.tool {
        contenders.push(Contender::other(tool)?);
    }
    Ok(contenders)
}

fn tell(record: &Record, contenders: &[Contender]) {
    let Record { model, strength, seed, status, message, .. } = record;
    let result = match record.result() {
        Some(run) => format!("{} ({:.2} s)", counted(run.tests, "test"), run.seconds),
        None => format!("{} ({message})", status.name()),
    };
    console::note(&[format!(
        "{model}, strength {strength}, seed {seed}, {}: {result}",
        contenders[record.contender].name
    )]);
}

fn comparison(records: &[Record], contenders: &[Contender]) -> Vec<String> {
    let ratio = |mean: Option<f64>| mean.map_or("-".to_owned(), |mean| format!("{mean:.3}"));
    let row = |(contender, standing): (&Contender, Standing)| {
        let Standing { runs, solved, wins, ties, losses, size, time, size_to_reference } = standing;
        let counts = [wins, ties, losses].map(|count| count.to_string());
        let start = [contender.name.clone(), format!("{solved}/{runs}")];
        start.into_iter().chain(counts).chain([size, time, size_to_reference].map(ratio)).collect()
    };
    let header =
        ["contender", "solved", "wins", "ties", "losses", "size", "time", "size/reference"];
    let rows = contenders.iter().zip(standings(records, contenders.len())).map(row);
    let mut rows: Vec<Vec<String>> =
        [header.map(str::to_owned).into()].into_iter().chain(rows).collect();
    if records.iter().all(|record| record.reference.is_none()) {
        for row in &mut rows {
            row.pop();
        }
    }
    let legend = format!(
        "Wins, ties and losses are by size against {}; ratios are geometric means.",
        contenders[0].name
    );
    aligned(&rows).into_iter().chain([legend]).collect()
}
