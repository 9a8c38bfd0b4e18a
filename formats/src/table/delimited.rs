//! Delimited text → rows of cells.

use super::header::{self, SEARCHED_ROWS};
use super::{Names, Record, Table, TableOptions, Wanted};
use crate::format::SuiteFormat;
use crate::names::loose;
use crate::{ReadError, Source};

const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];

pub fn table(source: Source, options: &TableOptions, wanted: Wanted) -> Result<Table, ReadError> {
    let delimiter =
        declared_delimiter(&source).unwrap_or_else(|| likeliest_delimiter(&source, wanted));
    let rows = match wanted {
        Wanted::Named(names) => rows_with_names(&source, delimiter, names)?,
        Wanted::Values | Wanted::Tests => checked_rows(&source, delimiter)?,
    };
    Table::of_rows(source, rows, Some(SuiteFormat::Delimited(delimiter)), options, wanted)
}

/// A spreadsheet may name the delimiter on a first line such as `sep=;`.
fn declared_delimiter(source: &Source) -> Option<u8> {
    let first_line = &source.text()[source.line_span(1)];
    match first_line.trim_matches('"').strip_prefix("sep=")?.as_bytes() {
        &[delimiter, ..] if delimiter.is_ascii() && delimiter != b'"' => Some(delimiter),
        _ => None,
    }
}

/// The delimiter under which most of the known names appear, or else that which a sniffer finds.
fn likeliest_delimiter(source: &Source, wanted: Wanted) -> u8 {
    if let Wanted::Named(names) = wanted {
        let score = |delimiter: u8| {
            let early = records(source, delimiter).take(SEARCHED_ROWS).map(|(row, _)| row);
            let early: Vec<Record> = early.collect();
            header::best_score(&early, names)
        };
        let scored = DELIMITERS.map(|delimiter| (score(delimiter), delimiter));
        let best = scored.into_iter().min_by_key(|&(points, _)| std::cmp::Reverse(points));
        if let Some((1.., delimiter)) = best {
            return delimiter;
        }
    }
    let sniffed = csv_nose::Sniffer::new().sniff_bytes(source.text().as_bytes());
    // A sniffer will split one column at its spaces, colons or slashes.
    let delimiter = sniffed.ok().map(|found| found.dialect.delimiter);
    delimiter.filter(|delimiter| DELIMITERS.contains(delimiter)).unwrap_or(b',')
}

/// Each row, with the text that it was read from.
fn records(source: &Source, delimiter: u8) -> impl Iterator<Item = (Record, &str)> {
    let text = source.text();
    let mut builder = csv::ReaderBuilder::new();
    let mut reader =
        builder.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let mut record = csv::StringRecord::new();
    std::iter::from_fn(move || {
        let start = reader.position().byte() as usize;
        // Flexible records, read from valid UTF-8 in memory, cannot fail.
        reader.read_record(&mut record).ok()?.then_some(())?;
        let raw = text[start..reader.position().byte() as usize].trim_matches('\n');
        let line = source.line_of(source.span_of(raw).start);
        Some((Record::new(line, record.iter().map(str::to_owned).collect()), raw))
    })
}

fn checked_rows(source: &Source, delimiter: u8) -> Result<Vec<Record>, ReadError> {
    let checked = |(record, raw): (Record, &str)| {
        if raw.contains('\n') && raw.matches('"').count() % 2 == 1 {
            let error = source.line_error(record.line, "a quote in this row is never closed");
            return Err(error.help("end the cell with `\"`, and double any quote inside it"));
        }
        Ok(record)
    };
    records(source, delimiter).map(checked).collect()
}

/// PICT separates cells by tabs and writes quotes as they are. Such a file is read that way where
/// more of its cells are then values.
fn rows_with_names(
    source: &Source,
    delimiter: u8,
    names: &dyn Names,
) -> Result<Vec<Record>, ReadError> {
    let quoted = checked_rows(source, delimiter);
    let has_one_column =
        records(source, delimiter).next().is_some_and(|(row, _)| row.cells.len() == 1);
    if !(delimiter == b'\t' || has_one_column) || !source.text().contains('"') {
        return quoted;
    }
    let split = |(line, text): (usize, &str)| {
        Record::new(line, text.split('\t').map(str::to_owned).collect())
    };
    let unquoted: Vec<Record> = (1..).zip(source.text().lines()).map(split).collect();
    let known_cells = |rows: &[Record]| -> usize {
        let position = header::best_row(rows, names).position;
        let below: Vec<&Record> = rows[position + 1..].iter().collect();
        names.known_cells(&rows[position].cells, &below).iter().sum()
    };
    let known_if_quoted = quoted.as_deref().map_or(0, known_cells);
    if known_cells(&unquoted) > known_if_quoted { Ok(unquoted) } else { quoted }
}

/// Headings in lower case, of which the first must be there.
struct Headings<'a>(&'a [&'a str]);

fn position_of(heading: &str, cells: &[String]) -> Option<usize> {
    cells.iter().position(|cell| loose(cell) == heading)
}

impl Names for Headings<'_> {
    fn score(&self, cells: &[String]) -> usize {
        let found = self.0.iter().filter(|heading| position_of(heading, cells).is_some());
        if position_of(self.0[0], cells).is_some() { found.count() } else { 0 }
    }

    fn in_order(&self) -> Vec<String> {
        self.0.iter().map(|&heading| heading.to_owned()).collect()
    }

    fn known_cells(&self, headings: &[String], rows: &[&Record]) -> Vec<usize> {
        vec![rows.len(); headings.len()]
    }
}

/// The line of each row that is not blank, and its cells under these headings. The first heading
/// must be there; another that is not gives empty cells.
pub fn read_named_columns<const N: usize>(
    source: &Source,
    headings: [&str; N],
) -> Result<Vec<(usize, [String; N])>, ReadError> {
    if !source.text().to_lowercase().contains(headings[0]) {
        let error = source.line_error(1, format!("no column is headed `{}`", headings[0]));
        return Err(error.help(format!("begin with a header such as `{}`", headings.join(","))));
    }
    let options = TableOptions::as_written();
    let table = table(source.clone(), &options, Wanted::Named(&Headings(&headings)))?;
    let positions = headings.map(|heading| position_of(heading, &table.header.cells));
    let cells = |row: &Record| {
        positions.map(|column| column.map_or("", |column| row.cell(column)).to_owned())
    };
    Ok(table.rows.iter().filter(|row| !row.is_blank()).map(|row| (row.line, cells(row))).collect())
}
