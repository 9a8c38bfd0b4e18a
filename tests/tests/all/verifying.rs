//! The verifier, on damaged suites.

use tcsat_generator::{Effort, Options, solve};
use tcsat_model::{Test, ValueId, WrittenTest};
use tcsat_verify::verify;

use crate::support::brute::{Demands, Tuple};
use crate::support::command::Folder;
use crate::support::random::{Maker, seeds};
use crate::support::spec::Cells;
use crate::support::{cells, example, parse};

#[test]
fn damage_is_found_exactly_as_brute_force_finds_it() {
    let (mut rejected, mut accepted) = (0, 0);
    for seed in seeds(700) {
        let mut maker = Maker::new(seed);
        let spec = maker.spec(5, 4);
        let (model, demands) = (parse(&spec.to_string()), Demands::new(&spec));
        let options = Options { effort: Effort::Fast, ..Options::default() };
        let Ok(solution) = solve(&model, &[], &options) else { continue };
        let mut suite: Vec<Cells> = solution.tests.iter().map(cells).collect();
        for _ in 0..maker.below(4).min(suite.len()) {
            let (test, param) = (maker.below(suite.len()), maker.below(spec.invalid.len()));
            match maker.below(4) {
                0 => drop(suite.remove(test)),
                1 => suite[test][param] = None,
                _ => suite[test][param] = Some(maker.below(spec.invalid[param].len())),
            }
        }
        let written = |cells: &Cells| {
            WrittenTest::from(&Test::new(cells.iter().map(|cell| cell.map(ValueId::new)).collect()))
        };
        let verdict =
            verify(&model, &suite.iter().map(written).collect::<Vec<_>>(), usize::MAX, &options)
                .unwrap();

        let faulty = (0..suite.len()).filter(|&test| !demands.valid.contains(&suite[test]));
        assert!(verdict.faults.iter().map(|(test, _)| *test).eq(faulty), "{suite:?}\n{spec}");
        suite.retain(|cells| demands.valid.contains(cells));
        let mut missing = demands.missing(&suite);
        assert_eq!(verdict.coverage.is_complete(), missing.is_empty(), "{suite:?}\n{spec}");
        missing.retain(|tuple| tuple.len() >= verdict.coverage.counts[0].size);
        missing.sort_by_key(Vec::len);
        let listed = verdict
            .coverage
            .missing
            .iter()
            .map(|tuple| tuple.iter().map(|(p, v)| (p.index(), v.index())).collect());
        assert_eq!(listed.collect::<Vec<Tuple>>(), missing, "{suite:?}\n{spec}");
        assert_eq!(verdict.coverage.missing_count(), missing.len() as u64);
        let unmet = (0..spec.forced.len())
            .filter(|&at| !suite.iter().any(|cells| demands.meets(cells, at)));
        assert_eq!(verdict.unmet_forced, unmet.collect::<Vec<_>>());
        *if verdict.passes() { &mut accepted } else { &mut rejected } += 1;
    }
    assert!(rejected > 200 && accepted > 100, "{rejected} rejected, {accepted} accepted");
}

#[test]
fn the_report_names_the_test_the_rule_and_what_is_missing() {
    let suite = "Device,Screen,Input\nServer,Small,Remote\nPhone,Smal,Touch\nLaptop,,Touch\nPhone,Small,Touch\n";
    let folder = Folder::with(&[("suite.csv", suite)]);
    let run =
        folder.run(&["verify", &example("implied.tcsat"), "suite.csv", "--limit", "3"]).exits(1);
    insta::assert_snapshot!(run.stdout);
    let json =
        folder.run(&["verify", &example("implied.tcsat"), "suite.csv", "--json"]).exits(1).json();
    assert_eq!(json["faults"][0]["rule"]["line"], 7);
    assert_eq!(
        (&json["valid"], &json["missing_count"], &json["tuples"]),
        (&false.into(), &19.into(), &22.into())
    );
}

#[test]
fn a_wrong_expected_output_is_a_fault() {
    let folder = Folder::with(&[
        ("m.tcsat", "A: x, y\n[outputs]\nFee: 0\nif A[y] then Fee = 2.50"),
        ("good.csv", "A,Fee\nx,\ny,2.5\n"),
        ("bad.csv", "A,Fee\nx,0\ny,0\n"),
    ]);
    folder.run(&["verify", "m.tcsat", "good.csv"]).exits(0);
    folder
        .run(&["verify", "m.tcsat", "bad.csv"])
        .exits(1)
        .says("test 2 (line 3): Fee is `0`, not `2.50`");
}

#[test]
fn an_empty_suite_does_not_pass_a_model_without_tests() {
    let folder = Folder::with(&[("empty.csv", "Plan,Support,Region\n")]);
    folder
        .run(&["verify", &example("contradiction.tcsat"), "empty.csv"])
        .exits(1)
        .says("no valid test");
}
