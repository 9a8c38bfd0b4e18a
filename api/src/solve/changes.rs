//! Noting in the column `Change` what each test has gained, so that no earlier result counts for it.

use tcsat_formats::suite::plan::Own;
use tcsat_formats::suite::{Change, ExtraColumn};

use crate::{Frozen, Table};

/// A plan always has the column, and calls its new tests so. Any other suite gets it on first need.
pub fn note(table: &mut Table, frozen: &Frozen, is_plan: bool) {
    let change = |position: usize| {
        if table.kept.contains(&position) {
            change_of_kept_test(table, frozen, position)
        } else {
            Change { is_new: is_plan, ..Change::default() }
        }
    };
    let cells: Vec<String> =
        (0..table.tests.len()).map(|position| change(position).to_string()).collect();
    if let Some(column) = table.extra.iter_mut().find(|column| Change::is_column(column)) {
        column.cells = cells;
    } else if is_plan || cells.iter().any(|cell| !cell.is_empty()) {
        // People may write in a column of the usual name.
        let is_taken = table.extra.iter().any(|column| Own::Change.is_headed(&column.name));
        let name =
            if is_taken { Own::Change.headings()[1] } else { Own::Change.heading(&table.model) };
        table.extra.push(ExtraColumn { name: name.to_owned(), leads: false, cells });
    }
}

fn change_of_kept_test(table: &Table, frozen: &Frozen, position: usize) -> Change {
    let mut change = Change::of_row(&frozen.suite.extra, position);
    if !frozen.is_on_record(position) {
        return change;
    }
    let filled = filled_columns(table, frozen, position);
    if frozen.has_result(position) {
        // What was added earlier stood in this row when its result was entered.
        change.added.clear();
        change.gained.extend(filled);
        change.is_new = false;
    } else {
        change.added.append(&mut change.gained);
        change.added.extend(filled);
    }
    for names in [&mut change.gained, &mut change.added] {
        let mut seen = std::collections::HashSet::new();
        names.retain(|name| seen.insert(name.clone()));
    }
    change
}

/// The inputs and outputs that were open in a frozen test, and now hold something.
fn filled_columns(table: &Table, frozen: &Frozen, position: usize) -> Vec<String> {
    let model = &*table.model;
    let test = &table.tests[position];
    let entries = &frozen.suite.tests[position].entries;
    let inputs = model.param_ids().filter(|param| {
        entries[param.index()].value().is_none() && test.cells[param.index()].is_some()
    });
    let mut names: Vec<String> = inputs.map(|param| model.parameter(param).name.clone()).collect();
    for (output, expected) in model.output_ids().zip(model.expected_outputs(test)) {
        if frozen.suite.output_cell(position, output).is_empty() && !expected.is_empty() {
            names.push(model.output(output).name.clone());
        }
    }
    names
}
