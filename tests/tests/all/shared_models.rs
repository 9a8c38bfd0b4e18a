//! The public benchmark models, read in place.

use std::path::Path;

use rayon::prelude::*;
use tcsat_formats::read_model;
use tcsat_generator::{Effort, Options, solve};

use crate::support::shared;

/// Solves the models of a set, and compares each bound with the published suite.
fn solve_set(shared: &Path, set: &str, effort: Effort, skipped: &[&str]) -> usize {
    let table = std::fs::read_to_string(shared.join(format!("sets/{set}.tsv"))).unwrap();
    let cases: Vec<Vec<&str>> =
        table.lines().skip(1).map(|line| line.split('\t').collect()).collect();
    let solved = cases
        .par_iter()
        .filter(|case| !skipped.iter().any(|name| case[0].contains(name)))
        .map(|case| {
            let file = read_model(&shared.join("sets").join(case[0]), None)
                .unwrap_or_else(|error| panic!("{error}"));
            let options = Options { strength: case[1].parse().ok(), effort, ..Options::default() };
            let solution = solve(&file.model, &[], &options)
                .unwrap_or_else(|error| panic!("{}: {error}", case[0]));
            assert!(
                solution.lower_bound <= case[2].parse().unwrap(),
                "{}: bound {}",
                case[0],
                solution.lower_bound
            );
        });
    solved.count()
}

#[test]
fn casa_models_are_solved_within_sound_bounds() {
    let Some(shared) = shared() else { return };
    assert_eq!(solve_set(&shared, "casa-2", Effort::Normal, &[]), 25);
    assert_eq!(solve_set(&shared, "casa-3", Effort::Fast, &[]), 25);
}

#[test]
fn competition_models_are_solved() {
    let Some(shared) = shared() else { return };
    assert!(solve_set(&shared, "competition-2", Effort::Fast, &[]) > 100);
}

#[test]
fn feature_models_are_solved_within_sound_bounds() {
    let Some(shared) = shared() else { return };
    assert_eq!(solve_set(&shared, "features-2", Effort::Normal, &["linux", "freebsd"]), 6);
}
