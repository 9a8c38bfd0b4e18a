//! Propagation and the back ends, against every assignment of small models.

use std::sync::Arc;

use tcsat_encoder::{Choice, Encoding, Row, RowCells};
use tcsat_model::{ParamId, Test, ValueId};
use tcsat_solver::{Answer, Assumption, Oracle, Propagator, SolverKind, Stop};
use tcsat_test_support::random::{Maker, seeds};
use tcsat_test_support::spec::{Cells, Spec};
use tcsat_test_support::{cells, parse};

fn encode(spec: &Spec) -> Arc<Encoding> {
    Arc::new(Encoding::new(Arc::new(parse(&spec.to_string())), &[]).unwrap())
}

fn row_of(encoding: &Encoding, cells: &Cells) -> Row {
    encoding
        .layout
        .row(&Test::new(cells.iter().map(|cell| cell.map(ValueId::new)).collect()))
        .unwrap()
}

fn assert_all_forms_agree(spec: &Spec, encoding: &Arc<Encoding>) {
    let valid: std::collections::HashSet<Cells> = spec.valid_tests().into_iter().collect();
    let mut propagator = Propagator::new(Arc::clone(encoding));
    let Encoding { model, layout, nogoods, formulas, .. } = encoding.as_ref();
    let constraints = model.constraints();
    let has_tests = !valid.is_empty();
    for cells in spec.all_rows() {
        let (row, is_valid) = (row_of(encoding, &cells), valid.contains(&cells));
        let is_false = |expr| model.is_false(expr, &RowCells(layout, &row));
        assert_eq!(
            !constraints.iter().any(|c| is_false(&c.expr)),
            is_valid,
            "evaluating {cells:?}\n{spec}"
        );
        assert_eq!(propagator.assume_only(&row), is_valid, "propagating {cells:?}\n{spec}");
        let breaks_nogood =
            row.iter().any(|&c| nogoods.involving(c).any(|nogood| nogoods.is_broken(nogood, &row)));
        let is_broken = breaks_nogood || formulas.iter().any(|formula| is_false(&formula.expr));
        assert!(!has_tests || is_broken != is_valid, "nogoods on {cells:?}\n{spec}");
    }
}

#[test]
fn rules_clauses_and_nogoods_agree_on_every_row() {
    for seed in seeds(1000) {
        let spec = Maker::new(seed).spec(5, 4);
        assert_all_forms_agree(&spec, &encode(&spec));
    }
}

#[test]
fn large_sums_become_gates_with_the_same_meaning() {
    let mut gated = 0;
    for seed in seeds(6) {
        let spec = Maker::new(seed).spec_with_large_sum();
        let encoding = encode(&spec);
        gated += encoding.formulas.len();
        assert_all_forms_agree(&spec, &encoding);
    }
    assert!(gated > 0);
}

#[test]
fn both_back_ends_give_right_answers_and_real_cores_in_any_sequence_of_calls() {
    for seed in seeds(300) {
        let mut maker = Maker::new(seed);
        let spec = maker.spec(6, 4);
        let encoding = encode(&spec);
        let layout = &encoding.layout;
        let mut rows: Vec<Row> =
            spec.valid_tests().iter().map(|cells| row_of(&encoding, cells)).collect();
        let mut oracles = [SolverKind::BatSat, SolverKind::Varisat]
            .map(|kind| Oracle::new(&encoding, kind, &Stop::default()));
        for _ in 0..25 {
            let mut tuple = Vec::new();
            for range in (0..layout.param_count()).map(|param| layout.range(ParamId::new(param))) {
                if maker.one_in(2) {
                    tuple.push(Choice::new(range.start + maker.below(range.len())));
                }
            }
            if let (Some(&choice), true) = (tuple.first(), maker.one_in(20)) {
                rows.retain(|row| !row.contains(&choice));
                oracles.iter_mut().for_each(|oracle| oracle.exclude(choice));
            }
            let is_feasible =
                |tuple: &[Choice]| rows.iter().any(|row| layout.row_holds(row, tuple));
            for oracle in &mut oracles {
                let witness = oracle.witness(&tuple).unwrap();
                assert_eq!(witness.is_some(), is_feasible(&tuple), "{tuple:?}\n{spec}");
                assert!(
                    witness.is_none_or(|row| rows.contains(&row) && layout.row_holds(&row, &tuple))
                );
                match oracle
                    .solve(&tuple.iter().map(|&c| Assumption::Takes(c)).collect::<Vec<_>>())
                    .unwrap()
                {
                    Answer::Test(row) => assert!(
                        rows.contains(&row) && layout.row_holds(&row, &tuple),
                        "{:?}",
                        cells(&layout.test(&row))
                    ),
                    Answer::Impossible(core) => {
                        let core: Vec<Choice> = tuple
                            .iter()
                            .copied()
                            .filter(|&c| core.contains(&Assumption::Takes(c)))
                            .collect();
                        assert!(!is_feasible(&core), "{core:?} of {tuple:?}\n{spec}");
                    }
                }
            }
        }
    }
}

#[test]
fn a_stopped_call_is_not_an_answer() {
    let encoding =
        Arc::new(Encoding::new(Arc::new(parse("A: x, y\n[rules]\nnever A[x]")), &[]).unwrap());
    for kind in [SolverKind::BatSat, SolverKind::Varisat] {
        let stop = Stop::default();
        stop.request();
        assert!(
            Oracle::new(&encoding, kind, &stop)
                .solve(&[Assumption::Takes(Choice::new(0))])
                .is_err()
        );
    }
}
