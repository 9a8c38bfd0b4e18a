//! Delimited text → rows of cells.

use crate::names::loose;
use crate::{ReadError, Source};

const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// Rows among which a header is looked for.
const HEADER_SEARCH: usize = 30;

pub struct Record {
    /// Counted from 1.
    pub line: usize,
    pub cells: Vec<String>,
}

impl Record {
    /// The cells that hold something, trimmed.
    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty())
    }

    pub fn is_blank(&self) -> bool {
        self.filled().next().is_none()
    }
}

pub struct Table {
    pub delimiter: u8,
    /// Rows above the header that hold something.
    pub title: Vec<Record>,
    pub header: Record,
    pub rows: Vec<Record>,
}

fn records(source: &Source, delimiter: u8) -> impl Iterator<Item = (Record, &str)> {
    let text = source.text();
    let mut builder = csv::ReaderBuilder::new();
    let mut reader =
        builder.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    std::iter::from_fn(move || {
        let start = reader.position().byte() as usize;
        let mut record = csv::StringRecord::new();
        // Flexible records, read from valid UTF-8 in memory, cannot fail.
        reader.read_record(&mut record).ok()?.then_some(())?;
        let raw = text[start..reader.position().byte() as usize].trim_matches('\n');
        let line = source.line_of(source.span_of(raw).start);
        Some((Record { line, cells: record.iter().map(str::to_owned).collect() }, raw))
    })
}

/// Every row, blank ones included.
pub fn rows(source: &Source, delimiter: u8) -> Result<Vec<Record>, ReadError> {
    let checked = |(record, raw): (Record, &str)| {
        if raw.contains('\n') && raw.matches('"').count() % 2 == 1 {
            let error = source.line_error(record.line, "a quote in this row is never closed");
            return Err(error.help("end the cell with `\"`, and double any quote inside it"));
        }
        Ok(record)
    };
    records(source, delimiter).map(checked).collect()
}

/// The best score of an early row, with the position of the first row that has it.
pub fn best_header<R: std::borrow::Borrow<Record>>(
    rows: impl Iterator<Item = R>,
    score: impl Fn(&[String]) -> usize,
) -> (usize, usize) {
    let scores = rows
        .take(HEADER_SEARCH)
        .enumerate()
        .map(|(position, row)| (score(&row.borrow().cells), position));
    scores.min_by_key(|&(points, _)| std::cmp::Reverse(points)).unwrap_or_default()
}

/// The header is the early row, under any delimiter, to which `score` gives the most.
/// `None` when every row scores 0.
pub fn read_table(
    source: &Source,
    score: impl Fn(&[String]) -> usize,
) -> Result<Option<Table>, ReadError> {
    let scored = DELIMITERS.map(|delimiter| {
        (best_header(records(source, delimiter).map(|(record, _)| record), &score), delimiter)
    });
    match scored.into_iter().min_by_key(|&((points, _), _)| std::cmp::Reverse(points)) {
        Some(((1.., position), delimiter)) => {
            Ok(Some(Table::split(rows(source, delimiter)?, position, delimiter)))
        }
        _ => Ok(None),
    }
}

/// The same for tab-separated text in which a quote is an ordinary character, as PICT writes it.
pub fn read_unquoted_table(source: &Source, score: impl Fn(&[String]) -> usize) -> Option<Table> {
    let record = |(line, text): (usize, &str)| Record {
        line,
        cells: text.split('\t').map(str::to_owned).collect(),
    };
    let rows: Vec<Record> = (1..).zip(source.text().lines()).map(record).collect();
    let (points, position) = best_header(rows.iter(), score);
    (points > 0).then(|| Table::split(rows, position, b'\t'))
}

/// The line of each row that is not blank, and its cells under these headings. The first heading
/// must be there; another that is not gives empty cells.
pub fn read_named_columns<const N: usize>(
    source: &Source,
    headings: [&str; N],
) -> Result<Vec<(usize, [String; N])>, ReadError> {
    let position =
        |cells: &[String], heading: &str| cells.iter().position(|cell| loose(cell) == heading);
    let score = |cells: &[String]| {
        let found = headings.iter().filter(|heading| position(cells, heading).is_some()).count();
        if position(cells, headings[0]).is_some() { found } else { 0 }
    };
    let Some(table) = read_table(source, score)? else {
        let error = source.line_error(1, format!("no column is headed `{}`", headings[0]));
        return Err(error.help(format!("begin with a header such as `{}`", headings.join(","))));
    };
    let positions = headings.map(|heading| position(&table.header.cells, heading));
    let cells = |row: &Record| {
        positions
            .map(|at| at.and_then(|at| row.cells.get(at)).map_or("", |cell| cell.trim()).to_owned())
    };
    Ok(table.rows.iter().filter(|row| !row.is_blank()).map(|row| (row.line, cells(row))).collect())
}

impl Table {
    pub fn new(header: Record, rows: Vec<Record>) -> Self {
        Self { delimiter: b',', title: Vec::new(), header, rows }
    }

    pub fn split(mut rows: Vec<Record>, header_position: usize, delimiter: u8) -> Self {
        let title = rows.drain(..header_position).filter(|row| !row.is_blank()).collect();
        let header = rows.remove(0);
        Self { delimiter, title, header, rows }
    }
}
