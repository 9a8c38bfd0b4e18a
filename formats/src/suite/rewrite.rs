//! Carrying renames into a delimited suite, whose other cells stay as they are.

use tcsat_model::Model;

use super::cells::CellReader;
use super::columns::{Column, ColumnNames, Purpose};
use super::formula::{escaped, unescaped};
use super::plan::Own;
use super::renames::{Renames, behaviours_of};
use super::write::delimited_writer;
use super::{Change, SuiteFormat};
use crate::table::{Table, TableOptions, Wanted};
use crate::{ReadError, Source};

/// The text of the suite with the new names, which `model` has.
pub fn with_names_changed(
    source: &Source,
    model: &Model,
    renames: &Renames,
) -> Result<Source, ReadError> {
    let names = ColumnNames::new(model, renames, Purpose::Suite);
    let read = Table::of_text(source.clone(), &TableOptions::as_written(), Wanted::Named(&names));
    let Ok(mut table @ Table { format: Some(SuiteFormat::Delimited(delimiter)), .. }) = read else {
        return Ok(source.clone());
    };
    for (position, column) in names.identify(&table.header.cells).into_iter().enumerate() {
        let parameter = match column {
            Some(Column::Param(param)) => model.parameter(param).clone(),
            Some(Column::Output(output) | Column::Expected(output)) => behaviours_of(model, output),
            None if Own::Change.is_headed(&table.header.cells[position]) => {
                for cell in table.rows.iter_mut().map(|row| &mut row.cells[position]) {
                    let Some(change) = Change::parse(cell) else { continue };
                    *cell = change.with_names(|name| Some(names.current(name).into())).to_string();
                }
                continue;
            }
            None => continue,
        };
        // What is a name today stays, though it may differ from a renamed one only in letter case.
        let heading = unescaped(&table.header.cells[position]);
        if renames.new_name(heading, false).is_some()
            && model.column_names().all(|name| name != heading)
        {
            table.header.cells[position] = escaped(&parameter.name).into_owned();
        }
        let reader = CellReader::new(&parameter);
        for cell in table.rows.iter_mut().filter_map(|row| row.cells.get_mut(position)) {
            let is_current = reader.has_exactly(unescaped(cell).trim_start_matches('~'));
            let new = renames.new_value(&parameter.name, &reader, unescaped(cell));
            let Some(new) = new.filter(|_| !is_current) else { continue };
            *cell =
                if cell.starts_with('~') { format!("~{new}") } else { escaped(new).into_owned() };
        }
    }
    let unwritable = || source.file_error("it cannot be written again");
    let mut writer = delimited_writer(Vec::new(), delimiter, source.style().has_crlf);
    for row in table.title.iter().chain([&table.header]).chain(&table.rows) {
        writer.write_record(&row.cells).map_err(|_| unwritable())?;
    }
    let bytes = writer.into_inner().map_err(|_| unwritable())?;
    Ok(source.with_text(&String::from_utf8_lossy(&bytes)))
}
