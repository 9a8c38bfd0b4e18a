//! PICT's file of seed rows. It ends at its first blank line, and what it says of results is ignored.

use tcsat_formats::Source;
use tcsat_formats::suite::SuiteFile;
use tcsat_model::Entry;

use super::Pict;
use crate::{Frozen, Note, NoteKind};

const EMPTY_CELL: &str = "\"\"";

/// A file that cannot be read is ignored with a warning, as in PICT.
pub fn read(source: &Source, pict: &Pict, notes: &mut Vec<Note>) -> Option<Frozen> {
    let name = source.name();
    let mut warn = |text: String| notes.push(Note::warning(NoteKind::IgnoredSeeds, text));
    // Cells are unquoted in a seed file, so each is quoted for the table reader.
    let quoted = |cell: &str| {
        let unmarked = cell.strip_prefix(pict.negative_prefix).unwrap_or(cell);
        format!("\"{}\"", unmarked.replace('"', "\"\""))
    };
    let lines = source.text().lines().take_while(|line| !line.trim_matches(' ').is_empty());
    let mut rows: Vec<Vec<String>> =
        lines.map(|line| line.split('\t').map(quoted).collect()).collect();
    let width = rows.first().map_or(0, Vec::len);
    if rows.iter().any(|row| row.iter().skip(width).any(|cell| cell != EMPTY_CELL)) {
        warn(format!("{name}: cells beyond the header are ignored"));
    }
    for row in &mut rows {
        row.truncate(width);
    }

    let table: String = rows.iter().map(|row| row.join("\t") + "\n").collect();
    let mut suite = match SuiteFile::parse(&Source::new(name, &table), &pict.read.model) {
        Ok(suite) => suite,
        Err(error) => {
            warn(format!("{name} is ignored: {}", error.message()));
            return None;
        }
    };
    for column in suite.extra.drain(..) {
        warn(format!("the seed column `{}` is no parameter, and is ignored", column.name));
    }
    suite.absent.clear();
    for test in &mut suite.tests {
        for result in &pict.read.results {
            test.entries[result.index()] = Entry::Empty;
        }
    }
    Some(Frozen::new(name.to_owned(), suite))
}
