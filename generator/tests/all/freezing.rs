//! Frozen tests, against brute force.

use rayon::prelude::*;
use tcsat_generator::{Effort, Error, Options, RepairReason, solve};
use tcsat_model::{Entry, ValueId, WrittenTest};
use tcsat_test_support::brute::Demands;
use tcsat_test_support::random::{Maker, seeds};
use tcsat_test_support::spec::{Cells, Spec};
use tcsat_test_support::{cells, parse};

fn random_test(maker: &mut Maker, spec: &Spec) -> WrittenTest {
    let entry = |values: &Vec<bool>| match maker.below(12) {
        0 => Entry::Unknown("gone".to_owned()),
        1..4 => Entry::Empty,
        _ => Entry::Value(ValueId::new(maker.below(values.len())), None),
    };
    WrittenTest { entries: spec.invalid.iter().map(entry).collect() }
}

fn changed_cells(written: &WrittenTest, cells: &Cells) -> Vec<usize> {
    let differs = |&param: &usize| {
        written.entries[param] != Entry::Empty
            && written.entries[param]
                .value()
                .map(ValueId::index)
                .is_none_or(|v| cells[param] != Some(v))
    };
    (0..cells.len()).filter(differs).collect()
}

/// The valid tests that hold no invalid value but the written one.
fn allowed<'a>(spec: &Spec, valid: &'a [Cells], written: &WrittenTest) -> Vec<&'a Cells> {
    let is_written =
        |param: usize, value| written.entries[param].value() == Some(ValueId::new(value));
    let is_fine = |cells: &&Cells| {
        (0..cells.len()).all(|p| cells[p].is_none_or(|v| !spec.invalid[p][v] || is_written(p, v)))
    };
    valid.iter().filter(is_fine).collect()
}

#[test]
fn frozen_tests_stay_first_change_least_and_are_topped_up_within_a_sound_bound() {
    let repairs = seeds(900).into_par_iter().map(|seed| {
        let mut maker = Maker::new(seed);
        let spec = maker.spec(5, 3);
        let demands = Demands::new(&spec);
        let written: Vec<_> =
            (0..1 + maker.below(4)).map(|_| random_test(&mut maker, &spec)).collect();
        let options = Options {
            effort: [Effort::Normal, Effort::Normal, Effort::Fast][seed as usize % 3],
            ..Options::default()
        };
        let solution = match solve(&parse(&spec.to_string()), &written, &options) {
            Ok(solution) => solution,
            Err(_) if !demands.can_be_met() => return 0,
            Err(Error::Unrepairable(test))
                if allowed(&spec, &demands.valid, &written[test]).is_empty() =>
            {
                return 0;
            }
            Err(error) => panic!("{error}\n{written:?}\n{spec}"),
        };
        let suite: Vec<Cells> = solution.tests.iter().map(cells).collect();
        demands.assert_met_by(&suite);

        let mut completions = Vec::new();
        for (test, written) in written.iter().enumerate() {
            let options = allowed(&spec, &demands.valid, written);
            assert!(
                options.contains(&&suite[test]),
                "an invalid value was filled in\n{written:?}\n{spec}"
            );
            let changed = changed_cells(written, &suite[test]);
            let fewest = options.iter().map(|cells| changed_cells(written, cells).len()).min();
            assert_eq!(Some(changed.len()), fewest, "{written:?}\n{spec}");

            let repair = solution.repairs.iter().find(|repair| repair.test == test);
            assert_eq!(
                repair.iter().flat_map(|r| &r.changed).map(|p| p.index()).collect::<Vec<_>>(),
                changed
            );
            for reason in repair.iter().flat_map(|repair| &repair.reasons) {
                let RepairReason::Forbidden(why) = reason else { continue };
                let under_rules = spec
                    .tests_under(&why.rules.iter().map(|rule| rule.index()).collect::<Vec<_>>());
                let unknown = written
                    .entries
                    .iter()
                    .filter(|entry| matches!(entry, Entry::Unknown(_)))
                    .count();
                assert!(
                    allowed(&spec, &under_rules, written).iter().all(|cells| changed_cells(
                        written, cells
                    )
                    .len()
                        > unknown)
                );
            }
            completions.push(
                options
                    .into_iter()
                    .filter(|cells| changed_cells(written, cells) == changed)
                    .cloned()
                    .collect(),
            );
        }
        assert_ne!(
            demands.fit_in(solution.lower_bound - 1, &completions),
            Some(true),
            "{written:?}\n{spec}"
        );
        solution.repairs.len()
    });
    assert!(repairs.sum::<usize>() > 300);
}
