//! The columns of a plan for manual testers, and what freezing did to its tests.

use tcsat_formats::suite::plan::{Own, is_actual};
use tcsat_model::Entry;

use crate::{Frozen, Table};

fn own_column(table: &mut Table, own: Own, leads: bool) -> usize {
    table.column(own.heading(&table.model), leads, |heading| own.is_headed(heading))
}

/// `ids` are those of the table's tests.
pub fn lay_out(table: &mut Table, frozen: Option<&Frozen>, ids: &[String]) {
    let scenario = own_column(table, Own::Scenario, true);
    for (cell, test) in table.extra[scenario].cells.iter_mut().zip(table.tests.iter()) {
        // What a tester may have typed there stays.
        if cell.trim().is_empty() {
            *cell = table.forcing.labels(&table.model, test).join(", ");
        }
    }
    for name in table.model.outputs.iter().map(|output| output.name.clone()).collect::<Vec<_>>() {
        table.column(&format!("Actual {name}"), false, |heading| is_actual(heading, &name));
    }
    let status = own_column(table, Own::Status, false);
    own_column(table, Own::Notes, false);
    let Some(frozen) = frozen else { return };

    let change = own_column(table, Own::Change, false);
    for position in 0..table.tests.len() {
        let gained = gained(table, frozen, position);
        let is_run = !table.extra[status].cells[position].trim().is_empty();
        let cell = &mut table.extra[change].cells[position];
        if !table.kept.contains(&position) {
            "new".clone_into(cell);
        } else if !gained.is_empty() {
            *cell = format!("gained {}", gained.join(", "));
        } else if is_run && cell == "new" {
            cell.clear();
        }
    }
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

/// The parameters that were open in a frozen test, and now have a value.
fn gained(table: &Table, frozen: &Frozen, position: usize) -> Vec<String> {
    let entries = frozen.suite.tests.get(position).into_iter().flat_map(|written| &written.entries);
    let cells = entries.zip(&table.tests[position].cells).zip(&table.model.parameters);
    cells
        .filter(|((old, new), _)| old.value().is_none() && new.is_some())
        .map(|(_, own)| own.name.clone())
        .collect()
}

/// Each cell of a frozen test, with its heading.
fn as_it_was<'a>(
    table: &'a Table,
    frozen: &'a Frozen,
    position: usize,
) -> impl Iterator<Item = (String, String)> + 'a {
    let (model, suite) = (&*table.model, &frozen.suite);
    let extra = move |leads: bool| {
        suite
            .extra
            .iter()
            .filter(move |column| column.leads == leads)
            .map(move |column| (column.name.clone(), column.cells[position].clone()))
    };
    let inputs =
        model.parameters.iter().zip(&suite.tests[position].entries).map(|(parameter, entry)| {
            let mark = if entry.value().is_some_and(|value| parameter.value(value).invalid) {
                "~"
            } else {
                ""
            };
            let text =
                if *entry == Entry::Any { "*" } else { entry.text(parameter).unwrap_or_default() };
            (parameter.name.clone(), format!("{mark}{text}"))
        });
    let outputs = model.output_ids().map(move |id| {
        (format!("Expected {}", model.output(id).name), suite.output_cell(position, id).to_owned())
    });
    extra(true).chain(inputs).chain(outputs).chain(extra(false))
}
