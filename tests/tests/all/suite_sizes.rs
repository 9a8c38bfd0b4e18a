//! Suites do not grow. The default effort is counted in work, so these sizes are the same anywhere.

use rayon::prelude::*;
use tcsat_formats::ReadOptions;
use tcsat_generator::{Options, solve};
use tcsat_host::read_model;
use tcsat_model::Model;

use crate::support::shared;

fn size_and_bound(model: &Model, strength: usize) -> (usize, usize) {
    let options = Options { strength: Some(strength), ..Options::default() };
    let solution = solve(model, &[], &options).unwrap();
    (solution.tests.len(), solution.lower_bound)
}

#[test]
fn public_models_keep_their_sizes_and_bounds() {
    let Some(shared) = shared() else { return };
    let cases = [
        ("large/industrial/Violet.dimacs", 2, 17, 12),
        ("large/industrial/WaterlooGenerated.dimacs", 2, 82, 82),
        ("large/industrial/BattleofTanks.dimacs", 2, 272, 256),
        ("large/industrial/fs_2017-05-22.dimacs", 2, 396, 396),
        ("large/industrial/axtls.cnf", 3, 96, 60),
    ];
    cases.par_iter().for_each(|&(path, strength, most, least)| {
        let model = read_model(&shared.join(path), &ReadOptions::default()).unwrap().model;
        let (size, bound) = size_and_bound(&model, strength);
        assert!(size <= most && bound >= least, "{path}: {size} tests, at least {bound}");
    });
}
