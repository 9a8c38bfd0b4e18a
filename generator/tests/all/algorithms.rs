//! Each algorithm and way of handling constraints, against brute force.

use std::sync::Arc;

use rayon::prelude::*;
use tcsat_generator::algorithm::{Algorithm, Greedy, Handling, Ipog, Task, built_in};
use tcsat_generator::{Effort, Error, Options, solve};
use tcsat_model::{Entry, WrittenTest};
use tcsat_test_support::brute::Demands;
use tcsat_test_support::random::{Maker, seeds};
use tcsat_test_support::spec::Cells;
use tcsat_test_support::{back_ends, cells, parse};

use crate::covering::solve_and_judge;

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
