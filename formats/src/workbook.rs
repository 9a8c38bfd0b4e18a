//! The sheets of an xlsx workbook, as rows of text.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::path::Path;

use calamine::{DataRef, Reader, Xlsx};

use crate::delimited::Record;
use crate::source::read_bytes;
use crate::{ReadError, Source, budget};

/// Counting the empty ones before a row's last.
const MOST_CELLS: usize = 50_000_000;
const LAST_ROW: u32 = 1 << 20;

pub struct Sheet {
    pub name: String,
    /// Those that hold something. A record's line is its row.
    pub rows: Vec<Record>,
    /// The rows as lines, for messages to quote.
    pub source: Source,
}

pub fn is_workbook(path: &Path) -> bool {
    crate::ModelFormat::for_path(path) == Some(crate::ModelFormat::Workbook)
}

/// The sheets that hold something.
pub fn read(path: &Path) -> Result<Vec<Sheet>, ReadError> {
    let unreadable = |fault| {
        ReadError::new(format!("{} is not a readable workbook: {fault}", path.display()))
            .help("save it as .xlsx, without a password")
    };
    let mut workbook = Xlsx::new(Cursor::new(read_bytes(path)?)).map_err(unreadable)?;
    let worksheets = workbook
        .sheets_metadata()
        .iter()
        .filter(|sheet| sheet.typ == calamine::SheetType::WorkSheet);
    let (names, mut sheets, mut cell_count): (Vec<String>, _, _) =
        (worksheets.map(|sheet| sheet.name.clone()).collect(), Vec::new(), 0);
    for name in names {
        let place = format!("{} (sheet {name})", path.display());
        let mut rows: BTreeMap<u32, Vec<String>> = BTreeMap::new();
        // Cell by cell: reading a whole range would fill in all that lies between two far cells.
        let mut cells = workbook.worksheet_cells_reader(&name).map_err(unreadable)?;
        while let Some(cell) = cells.next_cell().map_err(unreadable)? {
            let (row, column) =
                (cell.get_position().0.min(LAST_ROW), cell.get_position().1 as usize);
            let failed = |message| {
                ReadError::new(format!(
                    "{place}, row {}, column {}: {message}",
                    row + 1,
                    column + 1
                ))
            };
            let text = text(cell.get_value()).map_err(failed)?;
            if !text.trim().is_empty() {
                let row = rows.entry(row).or_default();
                cell_count = budget::within(
                    (cell_count + (column + 1).saturating_sub(row.len())) as u128,
                    MOST_CELLS,
                    "cells",
                )
                .map_err(failed)?;
                row.resize(row.len().max(column + 1), String::new());
                row[column] = text;
            }
        }
        let Some(&last) = rows.keys().next_back() else { continue };
        let line = |row| {
            rows.get(&row)
                .map(|cells| cells.join(" | ").replace(['\r', '\n'], " "))
                .unwrap_or_default()
        };
        let source = Source::new(place, &(0..=last).map(line).collect::<Vec<_>>().join("\n"));
        let rows =
            rows.into_iter().map(|(row, cells)| Record { line: row as usize + 1, cells }).collect();
        sheets.push(Sheet { name, rows, source });
    }
    Ok(sheets)
}

fn text(value: &DataRef) -> Result<String, String> {
    Ok(match value {
        DataRef::Empty => String::new(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.clone()
        }
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::Int(number) => number.to_string(),
        // A spreadsheet shows 15 digits; the rest is the noise of binary fractions.
        DataRef::Float(number) => format!("{number:.14e}").parse().unwrap_or(*number).to_string(),
        DataRef::Bool(truth) => truth.to_string().to_uppercase(),
        DataRef::DateTime(moment) => {
            let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
            let date = (moment.as_f64() >= 1.0).then(|| format!("{year}-{month:02}-{day:02}"));
            let seconds = if second > 0 { format!(":{second:02}") } else { String::new() };
            let time = (date.is_none() || moment.as_f64().fract() > 0.0)
                .then(|| format!("{hour:02}:{minute:02}{seconds}"));
            date.into_iter().chain(time).collect::<Vec<_>>().join(" ")
        }
        DataRef::Error(fault) => return Err(format!("the cell holds the error {fault}")),
    })
}
