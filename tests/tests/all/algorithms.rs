//! Each algorithm, way of handling constraints and budget, against brute force.

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;
use tcsat_generator::algorithm::{Algorithm, Greedy, Handling, Ipog, Task, built_in};
use tcsat_generator::{Budget, Effort, Error, Options, solve};
use tcsat_model::{Entry, WrittenTest};

use crate::covering::solve_and_judge;
use crate::support::brute::Demands;
use crate::support::command::Folder;
use crate::support::random::{Maker, seeds};
use crate::support::spec::Cells;
use crate::support::{back_ends, cells, example, parse};

pub fn methods() -> Vec<Arc<dyn Algorithm>> {
    let ways = Handling::ALL[1..].iter().map(|&way| Arc::new(Greedy(way)) as Arc<dyn Algorithm>);
    built_in().into_iter().chain(ways).collect()
}

fn unshrunk(algorithm: Arc<dyn Algorithm>) -> Options {
    Options { algorithm: Some(algorithm), effort: Effort::Fast, ..Options::default() }
}

#[test]
fn every_method_gives_valid_and_complete_suites_on_each_back_end() {
    seeds(300).into_par_iter().for_each(|seed| {
        let spec = Maker::new(seed + (2 << 32)).spec(6, 4);
        let (demands, all) = (Demands::new(&spec), back_ends());
        for (turn, algorithm) in (seed as usize..).zip(methods()) {
            let effort = if turn % 7 == 0 { Effort::Normal } else { Effort::Fast };
            solve_and_judge(
                &spec,
                &demands,
                &Options { effort, seed, solver: all[turn % all.len()], ..unshrunk(algorithm) },
            );
        }
    });
}

#[test]
fn every_method_keeps_frozen_cells() {
    seeds(100).into_par_iter().for_each(|seed| {
        let mut maker = Maker::new(seed);
        let spec = maker.spec(5, 3);
        let (demands, model) = (Demands::new(&spec), parse(&spec.to_string()));
        let Ok(first) = solve(&model, &[], &unshrunk(Arc::new(Ipog))) else { return };
        let mut frozen: Vec<WrittenTest> =
            first.tests.iter().rev().take(2).map(WrittenTest::from).collect();
        if let Some(test) =
            frozen.first_mut().filter(|_| spec.invalid.concat().iter().all(|invalid| !invalid))
        {
            test.entries[maker.below(spec.invalid.len())] = Entry::Empty;
        }
        for algorithm in methods() {
            let tests = solve(&model, &frozen, &unshrunk(algorithm)).unwrap().tests;
            demands.assert_met_by(&tests.iter().map(cells).collect::<Vec<_>>());
            for (written, test) in frozen.iter().zip(&tests) {
                let is_kept =
                    |(entry, cell): (&Entry, _)| entry.value().is_none() || entry.value() == cell;
                assert!(
                    written.entries.iter().zip(test.cells.iter().copied()).all(is_kept),
                    "{spec}"
                );
            }
        }
    });
}

#[test]
fn no_way_of_handling_constraints_leaves_a_redundant_test() {
    seeds(100).into_par_iter().for_each(|seed| {
        let mut spec = Maker::new(seed).spec(5, 3);
        spec.forced.clear();
        spec.invalid.iter_mut().for_each(|values| values.fill(false));
        let demands = Demands::new(&spec);
        for way in Handling::ALL {
            let Some(solution) = solve_and_judge(&spec, &demands, &unshrunk(Arc::new(Greedy(way))))
            else {
                return;
            };
            let suite: Vec<Cells> = solution.tests.iter().map(cells).collect();
            let is_needed =
                |at: usize| !demands.missing(&[&suite[..at], &suite[at + 1..]].concat()).is_empty();
            assert!((0..suite.len()).all(is_needed), "{way:?}\n{spec}");
        }
    });
}

#[test]
fn the_tree_walk_alone_finds_an_orthogonal_array() {
    let model = parse("A: 1..3\nB: 1..3\nC: 1..3\nD: 1..3");
    let tests =
        solve(&model, &[], &unshrunk(Arc::new(tcsat_generator::algorithm::Psst))).unwrap().tests;
    let mut suite: Vec<Cells> = tests.iter().map(cells).collect();
    suite.sort();
    assert_eq!(suite.len(), 9);
    assert_eq!(
        suite[..3],
        [[0, 0, 0, 0], [0, 1, 1, 1], [0, 2, 2, 2]].map(|row| row.map(Some).to_vec())
    );
}

#[test]
fn a_rewrite_that_would_blow_up_says_so() {
    let parameters: String = (0..40).map(|index| format!("P{index}: 0..3\n")).collect();
    let rules: String =
        (1..40).map(|index| format!("never P{}[0] and P{index}[1]\n", index - 1)).collect();
    let sum: Vec<_> = (0..40).map(|index| format!("P{index}")).collect();
    let folder = Folder::new();
    folder.write("chain.tcsat", format!("{parameters}[rules]\n{rules}"));
    folder.write(
        "sum.tcsat",
        format!("{parameters}[rules]\n{} < 60", sum[..14].join(" + ").replace("P0 ", "20 * P0 ")),
    );
    let refusal = |model, way| {
        folder.run(&["solve", model, "--constraints", way]).exits(2).says("cannot take this model")
    };
    refusal("chain.tcsat", "abstract").says("valid combinations");
    refusal("chain.tcsat", "submodels").says("sub-models");
    refusal("sum.tcsat", "tuples").says("too many tuples");
    folder
        .run(&["solve", "chain.tcsat", "--constraints", "tuples", "--algorithm", "ipog"])
        .exits(2)
        .says("is for `--algorithm greedy`");
}

struct Careless(fn(&mut Task) -> Result<(), Error>);

impl Algorithm for Careless {
    fn name(&self) -> &str {
        "careless"
    }

    fn cover(&self, task: &mut Task) -> Result<(), Error> {
        self.0(task)
    }
}

#[test]
fn a_faulty_algorithm_gives_an_error_and_never_a_suite() {
    let model = parse("A: a, b\nB: a, b\n[rules]\nnever A[a] and B[a]");
    let run = |cover| solve(&model, &[], &unshrunk(Arc::new(Careless(cover))));
    assert!(matches!(run(|_| Ok(())), Err(Error::Incomplete { .. })));
    assert!(matches!(run(|task| task.add(Vec::new())), Err(Error::InvalidTest)));
    let first_values =
        |task: &mut Task| task.add(task.choices().iter().map(|column| column[0]).collect());
    assert!(matches!(run(first_values), Err(Error::InvalidTest)));
    assert_eq!(
        run(|task| Ipog.cover(task).and_then(|()| task.cover_the_rest())).unwrap().tests.len(),
        3
    );
}

#[test]
fn budgets_are_kept_and_their_coverage_is_counted_exactly() {
    let cut = seeds(400).into_par_iter().filter(|&seed| {
        let mut maker = Maker::new(seed);
        let spec = maker.spec(5, 4);
        let demands = Demands::new(&spec);
        let (most, percent) = (1 + maker.below(8), 1.0 + maker.below(100) as f64);
        let budget = [Budget::Tests(most), Budget::Coverage(percent), Budget::Sample(most)]
            [seed as usize % 3];
        let solution = match solve(
            &parse(&spec.to_string()),
            &[],
            &Options { budget: Some(budget), seed, ..Options::default() },
        ) {
            Ok(solution) => solution,
            Err(Error::OverBudget { needed, .. })
                if most < needed && needed <= spec.forced.len() =>
            {
                return false;
            }
            Err(_) if !demands.can_be_met() => return false,
            Err(error) => panic!("{error}\n{spec}"),
        };
        let suite: Vec<Cells> = solution.tests.iter().map(cells).collect();
        assert!(suite.iter().all(|test| demands.valid.contains(test)), "{spec}");
        assert!(
            spec.forced.iter().all(|forced| suite.iter().any(|test| forced.is_true(test))),
            "{spec}"
        );
        let missing = demands.missing(&suite);
        for count in &solution.coverage.counts {
            let all =
                demands.tuples.iter().filter(|tuple| tuple.len() == count.size).count() as u64;
            let lacking = missing.iter().filter(|tuple| tuple.len() == count.size).count() as u64;
            assert_eq!(
                (count.covered, count.missing),
                (all - lacking, lacking),
                "{budget:?}\n{spec}"
            );
            assert!(
                budget != Budget::Coverage(percent)
                    || count.covered as f64 * 100.0 >= percent * all as f64
            );
        }
        match budget {
            Budget::Tests(_) => {
                assert!(suite.len() == most || (suite.len() < most && missing.is_empty()), "{spec}")
            }
            Budget::Sample(_) => {
                let plain =
                    demands.valid.iter().filter(|test| spec.invalid_count(test) == 0).count();
                assert!((most.min(plain)..=most).contains(&suite.len()), "{spec}");
                assert_eq!(suite.iter().collect::<BTreeSet<_>>().len(), suite.len(), "{spec}");
            }
            _ => {}
        }
        !missing.is_empty()
    });
    assert!(cut.count() > 100);
}

#[test]
fn a_cut_suite_is_called_incomplete_as_verify_counts_it() {
    let (folder, model) = (Folder::new(), example("hotel.tcsat"));
    folder
        .run(&["solve", &model, "--max-tests", "5", "-o", "s.csv", "--stats", "s.json"])
        .exits(0)
        .says("5 tests; incomplete");
    let (stats, verdict) =
        (folder.json("s.json"), folder.run(&["verify", &model, "s.csv", "--json"]).exits(1).json());
    assert_eq!((&stats["complete"], &stats["minimal"]), (&false.into(), &false.into()));
    assert_eq!(stats["covered"], verdict["coverage"][0]["covered"]);
    folder
        .run(&["solve", &model, "--max-tests", "3", "--freeze", "s.csv"])
        .exits(2)
        .says("take 5 tests");
    let both = folder.run(&["solve", &model, "--coverage", "90%", "--max-tests", "4"]).exits(0);
    assert_eq!(both.rows().len(), 4);
    let sample =
        folder.run(&["solve", &model, "--algorithm", "random", "--max-tests", "30"]).exits(0);
    assert_eq!(sample.rows().into_iter().collect::<BTreeSet<_>>().len(), 30);
}
