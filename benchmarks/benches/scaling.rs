//! How the time and memory of the first suite grow with the model. Each case runs in a process of
//! its own, so that it has its own peak of memory.

use std::error::Error;
use std::process::Command;
use std::time::Instant;

use tcsat_benchmarks::uniform_model;
use tcsat_generator::{Effort, Options, solve};

/// The parameters, values and rules of each model. After the first, each has ten times as many of
/// one.
const CASES: [[usize; 3]; 4] = [[100, 5, 50], [1000, 5, 50], [100, 50, 50], [100, 5, 500]];

fn peak_megabytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    kilobytes.trim_end_matches("kB").trim().parse::<u64>().ok().map(|kilobytes| kilobytes / 1024)
}

fn measure([parameters, values, rules]: [usize; 3]) -> Result<(), Box<dyn Error>> {
    let model = uniform_model(parameters, values, rules);
    let started = Instant::now();
    let solution = solve(&model, &[], &Options { effort: Effort::Fast, ..Options::default() })?;
    let seconds = started.elapsed().as_secs_f64();
    let product = solution.coverage.tuples() as f64 * solution.tests.len() as f64;
    let memory = peak_megabytes().map_or("?".to_owned(), |megabytes| megabytes.to_string());
    println!("| {parameters} | {values} | {rules} | {product:.1e} | {seconds:.3} | {memory} |");
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    if let Some(case) = std::env::args().nth(1).and_then(|argument| argument.parse::<usize>().ok())
    {
        return measure(CASES[case]);
    }
    println!(
        "| Parameters | Values | Rules | Pairs × tests | Seconds | MB |\n|---|---|---|---|---|---|"
    );
    for case in 0..CASES.len() {
        Command::new(std::env::current_exe()?).arg(case.to_string()).status()?;
    }
    Ok(())
}
