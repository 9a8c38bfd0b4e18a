//! Times the fold, the counters that can replace it, and one step of the search.

use std::hint::black_box;
use std::time::{Duration, Instant};

use tcsat_benchmarks::uniform_model;
use tcsat_generator::{Effort, Error, Kernels, Options};

/// The parameters, values and strength of each model.
const SHAPES: [(usize, usize, usize); 6] =
    [(1000, 2, 2), (20, 6, 3), (200, 2, 3), (15, 4, 4), (35, 3, 4), (50, 2, 4)];

/// The time of one call in the quickest of several batches, which is the one that noise touched
/// least.
fn microseconds(mut operation: impl FnMut() -> usize) -> f64 {
    let batch = |_| {
        let started = Instant::now();
        let mut calls = 0;
        while started.elapsed() < Duration::from_millis(50) {
            for _ in 0..20 {
                black_box(operation());
                calls += 1;
            }
        }
        1e6 * started.elapsed().as_secs_f64() / f64::from(calls)
    };
    (0..5).map(batch).fold(f64::INFINITY, f64::min)
}

fn main() -> Result<(), Error> {
    println!(
        "| Parameters × values | Strength | Tests | Cell by fold (µs) | Cell by counters (µs) | Search step (µs) |"
    );
    println!("|---|---|---|---|---|---|");
    for (parameters, values, strength) in SHAPES {
        let options =
            Options { strength: Some(strength), effort: Effort::Fast, ..Options::default() };
        let kernels = Kernels::new(&uniform_model(parameters, values, parameters / 5), &options)?;
        let fold = microseconds(kernels.cell_change(true)?);
        let counters = microseconds(kernels.cell_change(false)?);
        let step = microseconds(kernels.search_step(100_000_000)?);
        println!(
            "| {parameters} × {values} | {strength} | {} | {fold:.1} | {counters:.1} | {step:.1} |",
            kernels.test_count()
        );
    }
    Ok(())
}
