//! Delimited text → rows of cells.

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
    pub fn is_blank(&self) -> bool {
        self.cells.iter().all(|cell| cell.trim().is_empty())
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

/// The header is the early row, under any delimiter, to which `score` gives the most.
/// `None` when every row scores 0.
pub fn read_table(
    source: &Source,
    score: impl Fn(&[String]) -> usize,
) -> Result<Option<Table>, ReadError> {
    let mut best = (0, b',', 0);
    for delimiter in DELIMITERS {
        for (position, (record, _)) in records(source, delimiter).take(HEADER_SEARCH).enumerate() {
            let points = score(&record.cells);
            if points > best.0 {
                best = (points, delimiter, position);
            }
        }
    }
    let (1.., delimiter, header_position) = best else { return Ok(None) };

    let (mut title, mut rows) = (Vec::new(), Vec::new());
    for (position, (record, raw)) in records(source, delimiter).enumerate() {
        if raw.contains('\n') && raw.matches('"').count() % 2 == 1 {
            let error = source.line_error(record.line, "a quote in this row is never closed");
            return Err(error.help("end the cell with `\"`, and double any quote inside it"));
        }
        if position >= header_position {
            rows.push(record);
        } else if !record.is_blank() {
            title.push(record);
        }
    }
    let header = rows.remove(0);
    Ok(Some(Table { delimiter, title, header, rows }))
}
