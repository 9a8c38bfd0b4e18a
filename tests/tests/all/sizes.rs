//! Suites do not grow. The default effort is counted in work, so these sizes are the same anywhere.

use rayon::prelude::*;
use tcsat_formats::ReadOptions;
use tcsat_generator::{Options, solve};
use tcsat_host::read_model;
use tcsat_model::Model;

use crate::support::{parse, shared};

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

#[test]
fn a_rule_or_a_narrow_parameter_does_not_turn_the_constructions_off() {
    let regular: String = (0..12).map(|at| format!("P{at}: 1..10\n")).collect();
    let additions = [
        "",
        "[rules]\nnever P0[1] and P1[1]",
        "Q: 1..9\nR: a, b\n[rules]\nnever P0[1] and P1[1]\nR[a] -> not P2[3]",
    ];
    let sizes =
        additions.map(|addition| size_and_bound(&parse(&(regular.clone() + addition)), 3).0);
    // Built test by test, each of these has over 2,300.
    assert!(sizes[0] <= 1331 && sizes[1] <= 1450 && sizes[2] <= 2150, "{sizes:?}");
}
