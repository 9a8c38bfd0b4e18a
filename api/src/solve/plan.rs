//! The columns of a plan for manual testers, and what freezing did to its tests.

use tcsat_formats::suite::plan::{Own, is_actual};

use crate::{Frozen, Table};

fn plan_column(table: &mut Table, kind: Own, leads: bool) -> usize {
    table.column(kind.heading(&table.model), leads, |heading| kind.is_headed(heading))
}

/// `ids` are those of the table's tests.
pub fn lay_out(table: &mut Table, frozen: Option<&Frozen>, ids: &[String]) {
    let scenario = plan_column(table, Own::Scenario, true);
    for (cell, test) in table.extra[scenario].cells.iter_mut().zip(table.tests.iter()) {
        // What a tester may have typed there stays.
        if cell.trim().is_empty() {
            *cell = table.forcing.labels(&table.model, test).join(", ");
        }
    }
    let outputs: Vec<String> =
        table.model.outputs.iter().map(|output| output.name.clone()).collect();
    for name in outputs {
        table.column(&format!("Actual {name}"), false, |heading| is_actual(heading, &name));
    }
    plan_column(table, Own::Status, false);
    plan_column(table, Own::Notes, false);
    let Some(frozen) = frozen else { return };

    let mut replaced = frozen.suite.replaced.clone().unwrap_or_default();
    for position in (0..frozen.suite.tests.len()).filter(|position| !table.kept.contains(position))
    {
        replaced.add_row(
            as_it_was(table, frozen, position)
                .chain([("Replaced by".to_owned(), ids[position].clone())]),
        );
    }
    table.replaced = Some(replaced);
}

/// Each cell of a frozen test, with its heading.
fn as_it_was<'a>(
    table: &'a Table,
    frozen: &'a Frozen,
    position: usize,
) -> impl Iterator<Item = (String, String)> + 'a {
    let model = &*table.model;
    let suite = &frozen.suite;
    let extra = move |leads: bool| {
        suite
            .extra
            .iter()
            .filter(move |column| column.leads == leads)
            .map(move |column| (column.name.clone(), column.cells[position].clone()))
    };
    let written = suite.tests[position].to_test();
    let inputs = model.param_ids().map(move |param| {
        let cell = suite.spellings[position].cell(model, &written, param);
        (model.parameter(param).name.clone(), cell.into_owned())
    });
    let outputs = model.output_ids().map(move |id| {
        (format!("Expected {}", model.output(id).name), suite.output_cell(position, id).to_owned())
    });
    extra(true).chain(inputs).chain(outputs).chain(extra(false))
}
