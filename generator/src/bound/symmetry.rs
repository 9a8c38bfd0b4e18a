//! Clauses that keep one of many suites that differ only in names.
//!
//! In a column that no rule reads and no test has pinned, the values can be renamed, and two such
//! columns of one width can change places. So the values may be asked to appear in order, and the
//! columns to ascend.

use tcsat_encoder::{Choice, ClauseSink, Lit};

use crate::problem::{Choices, Problem};

/// Adds those clauses. `lit` gives the literal of a test's choice.
pub fn order_free_columns(
    problem: &Problem,
    pinned: &[Choices],
    tests: usize,
    lit: impl Fn(usize, Choice) -> Lit,
    sink: &mut impl ClauseSink,
) {
    let layout = problem.layout();
    let Some(layer) = problem.layers.first().filter(|layer| !problem.ignores_some(layer)) else {
        return;
    };
    let is_free = |&column: &usize| {
        let param = layer.params()[column];
        problem.encoding.component(param).is_none()
            && layout
                .choices(param)
                .all(|choice| matches!(problem.places(choice), [(layer, _)] if layer.index() == 0))
            && pinned.iter().flatten().all(|&choice| layout.param(choice) != param)
    };
    let columns: Vec<Vec<Choice>> = (0..layer.column_count())
        .filter(is_free)
        .map(|column| layer.column_choices(column))
        .collect();
    // This is value precedence: a test takes a value only if an earlier test has the one before.
    for values in columns.iter().flat_map(|column| column.windows(2)) {
        for test in 0..tests {
            let earlier = (0..test).map(|earlier| lit(earlier, values[0]));
            sink.clause(&earlier.chain([!lit(test, values[1])]).collect::<Vec<_>>());
        }
    }
    // This is a lexicographic order: where two columns first differ, the left one is lower.
    for pair in columns.windows(2).filter(|pair| pair[0].len() == pair[1].len()) {
        let mut differ_before: Vec<Lit> = Vec::new();
        for test in 0..tests {
            let are_equal = sink.fresh();
            for (value, &left) in pair[0].iter().enumerate() {
                let unless = |right: Choice| {
                    [&differ_before[..], &[!lit(test, left), !lit(test, right)]].concat()
                };
                for &lower in &pair[1][..value] {
                    sink.clause(&unless(lower));
                }
                sink.clause(&[unless(pair[1][value]), vec![are_equal]].concat());
            }
            differ_before = vec![!are_equal];
        }
    }
}
