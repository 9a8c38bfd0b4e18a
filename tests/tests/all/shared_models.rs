//! The public benchmark models, read in place.

use std::path::Path;

use rayon::prelude::*;
use tcsat_generator::{Effort, Options, solve};
use tcsat_host::read_model;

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
            let file = read_model(&shared.join("sets").join(case[0]), &Default::default())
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

fn files(folder: &Path) -> Vec<std::path::PathBuf> {
    let mut paths: Vec<_> =
        std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn read(path: &Path) -> tcsat_model::Model {
    read_model(path, &Default::default()).unwrap_or_else(|error| panic!("{error}")).model
}

/// As published, one of its constraints lacks a parameter's name.
const MALFORMED: &str = "INDUSTRIAL_4.ctw";

#[test]
fn the_malformed_model_is_refused_at_its_fault() {
    let Some(shared) = shared() else { return };
    let error = read_model(&shared.join("models/competition").join(MALFORMED), &Default::default())
        .unwrap_err();
    assert_eq!(error.line(), Some(101));
}

/// The largest are solved at strength 1, to keep the tests short.
#[test]
fn every_model_loads_and_solves() {
    let Some(shared) = shared() else { return };
    let mut paths: Vec<_> =
        files(&shared.join("models")).iter().flat_map(|folder| files(folder)).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension != "constraints"));
    paths.retain(|path| !path.ends_with(MALFORMED));
    assert!(paths.len() > 280);
    paths.par_iter().for_each(|path| {
        let model = read(path);
        let strength = (model.parameters.len() > 1300).then_some(1);
        let solution =
            solve(&model, &[], &Options { strength, effort: Effort::Fast, ..Options::default() });
        assert!(
            !solution
                .unwrap_or_else(|error| panic!("{}: {error}", path.display()))
                .tests
                .is_empty()
        );
    });
}

/// A complete suite holds exactly the feasible pairs.
fn feasible_pairs(path: &Path) -> std::collections::BTreeSet<[(String, String); 2]> {
    let model = read(path);
    let solution =
        solve(&model, &[], &Options { effort: Effort::Fast, ..Options::default() }).unwrap();
    let mut pairs = std::collections::BTreeSet::new();
    for test in &solution.tests {
        let cell = |param| {
            (model.parameter(param).name.clone(), test.text(&model, param).unwrap().to_lowercase())
        };
        let mut cells: Vec<_> = model.param_ids().map(cell).collect();
        cells.sort();
        pairs.extend(
            (0..cells.len())
                .flat_map(|b| (0..b).map(move |a| [a, b]))
                .map(|pair| pair.map(|at| cells[at].clone())),
        );
    }
    pairs
}

#[test]
fn acts_and_ctwedge_forms_have_the_same_feasible_pairs() {
    let Some(shared) = shared() else { return };
    let mut paths = files(&shared.join("models/competition"));
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "txt"));
    paths.retain(|path| !path.with_extension("ctw").ends_with(MALFORMED));
    assert!(paths.len() > 100);
    let differing = paths
        .par_iter()
        .filter(|path| feasible_pairs(path) != feasible_pairs(&path.with_extension("ctw")));
    assert_eq!(
        differing.map(|path| path.file_stem().unwrap().to_str().unwrap()).collect::<Vec<_>>(),
        [""; 0]
    );
}
