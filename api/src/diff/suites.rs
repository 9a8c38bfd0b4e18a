//! Which tests were kept, changed, dropped and added. Their order makes no difference.

use std::collections::{HashMap, VecDeque};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use serde::{Deserialize, Serialize};
use tcsat_formats::suite::PlainTable;
use tcsat_formats::{ReadError, loose};
use tcsat_review::id_key;

use super::tell_names;
use crate::Lines;
use crate::check::List;
use crate::purpose::{Purpose, purposes};
use crate::wording::indented;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SuiteDifference {
    pub same: bool,
    pub columns_added: Vec<String>,
    pub columns_removed: Vec<String>,
    /// The columns of notes and results.
    pub not_compared: Vec<String>,
    /// The number of tests that are equal in the columns that both suites have.
    pub kept: usize,
    pub changed: List<ChangedTest>,
    pub dropped: List<Row>,
    pub added: List<Row>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Row {
    /// Tests are counted from 1.
    pub test: usize,
    pub id: Option<String>,
    pub cells: serde_json::Map<String, serde_json::Value>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ChangedTest {
    pub old: Row,
    pub new: Row,
    pub columns: Vec<String>,
}

struct Side<'t> {
    table: &'t PlainTable,
    purposes: Vec<Purpose>,
    /// For each row, the cells of the columns that both have, without the mark of an invalid value.
    cells: Vec<Vec<&'t str>>,
    /// For each row, the row of the other suite that is the same test.
    partners: Vec<Option<usize>>,
}

impl<'t> Side<'t> {
    fn new(table: &'t PlainTable) -> Result<Self, ReadError> {
        Ok(Self {
            table,
            purposes: purposes(table)?,
            cells: Vec::new(),
            partners: vec![None; table.rows.len()],
        })
    }

    /// The position and the name of each column that is compared. `Expected Fee` is named `Fee`,
    /// unless another column is.
    fn compared(&self) -> Vec<(usize, &'t str)> {
        let header = &self.table.header;
        let is_free = |name: &&str| header.iter().all(|heading| heading != name);
        let named = |(column, heading): (usize, &'t String)| match self.purposes[column] {
            Purpose::Value => Some((column, heading.as_str())),
            Purpose::Expected => {
                Some((column, heading.strip_prefix("Expected ").filter(is_free).unwrap_or(heading)))
            }
            _ => None,
        };
        header.iter().enumerate().filter_map(named).collect()
    }

    fn gather_cells(&mut self, columns: &[usize]) {
        let cells_of = |row: &'t Vec<String>| {
            columns.iter().map(|&column| row[column].trim().trim_start_matches('~')).collect()
        };
        self.cells = self.table.rows.iter().map(cells_of).collect();
    }

    fn cell(&self, purpose: Purpose, row: usize) -> Option<&'t str> {
        let column = self.purposes.iter().position(|&other| other == purpose)?;
        Some(self.table.rows[row][column].trim()).filter(|cell| !cell.is_empty())
    }

    /// The rows that have no partner.
    fn single(&self) -> Vec<usize> {
        (0..self.partners.len()).filter(|&row| self.partners[row].is_none()).collect()
    }

    fn single_rows(&self, limit: usize) -> List<Row> {
        let rows = self.single();
        List {
            count: rows.len(),
            items: rows.iter().take(limit).map(|&row| self.row(row)).collect(),
        }
    }

    fn row(&self, row: usize) -> Row {
        let cells = self
            .compared()
            .into_iter()
            .map(|(column, name)| (name.to_owned(), self.table.rows[row][column].trim().into()));
        Row {
            test: row + 1,
            id: self.cell(Purpose::Id, row).map(str::to_owned),
            cells: cells.collect(),
        }
    }
}

const OLD: usize = 0;
const NEW: usize = 1;

/// Pairs, in order, the single rows that have the same key and differ in at most so many cells.
/// `key` gets the suite, whether that is the [`OLD`] or the [`NEW`] one, and the row.
fn pair<K: Hash + Eq>(
    sides: &mut [Side; 2],
    most_differences: usize,
    key: impl Fn(&Side, usize, usize) -> Option<K>,
) {
    let [old, new] = sides;
    let mut waiting: HashMap<K, VecDeque<usize>> = HashMap::new();
    for old_row in old.single() {
        if let Some(key) = key(old, OLD, old_row) {
            waiting.entry(key).or_default().push_back(old_row);
        }
    }
    for new_row in new.single() {
        let Some(rows) = key(new, NEW, new_row).and_then(|key| waiting.get_mut(&key)) else {
            continue;
        };
        let Some(&old_row) = rows.front() else { continue };
        let cells = old.cells[old_row].iter().zip(&new.cells[new_row]);
        if cells.filter(|(before, after)| before != after).count() <= most_differences {
            old.partners[old_row] = Some(new_row);
            new.partners[new_row] = Some(old_row);
            rows.pop_front();
        }
    }
}

/// Pairs rows by their cells, by ID, by the ID that a test replaces and, without IDs, by likeness.
///
/// A row's hash is the XOR of those of its cells (Zobrist hashing). Taking one cell's hash out again
/// gives a key that is the same for rows which differ only there.
fn pair_all(sides: &mut [Side; 2], width: usize) {
    let hash = |column: usize, cell: &str| {
        BuildHasherDefault::<DefaultHasher>::default().hash_one((column, cell))
    };
    let row_hash = |cells: &Vec<&str>| {
        cells.iter().enumerate().fold(0, |all, (column, cell)| all ^ hash(column, cell))
    };
    let hashes: [Vec<u64>; 2] =
        sides.each_ref().map(|side| side.cells.iter().map(row_hash).collect());
    let id = |side: &Side, purpose, row| side.cell(purpose, row).map(id_key);

    pair(sides, 0, |side, age, row| Some((id(side, Purpose::Id, row)?, hashes[age][row])));
    pair(sides, 0, |_, age, row| Some(hashes[age][row]));
    pair(sides, width, |side, _, row| id(side, Purpose::Id, row));
    pair(sides, width, |side, age, row| {
        let purpose = if age == OLD { Purpose::Id } else { Purpose::Replaces };
        id(side, purpose, row)
    });
    if width < 2 || sides.iter().all(|side| side.purposes.contains(&Purpose::Id)) {
        return;
    }
    pair(sides, (width / 3).max(1), |_, _, row| Some(row));
    for column in 0..width {
        pair(sides, 1, |side, age, row| {
            Some(hashes[age][row] ^ hash(column, side.cells[row][column]))
        });
    }
}

/// How the columns of two suites correspond.
#[derive(Default)]
struct Columns<'t> {
    /// The names of the columns that both have.
    shared: Vec<&'t str>,
    /// The positions of the shared columns in the old suite, and in the new one.
    positions: [Vec<usize>; 2],
    added: Vec<String>,
    removed: Vec<String>,
}

impl<'t> Columns<'t> {
    fn new([old, new]: &[Side<'t>; 2]) -> Self {
        let mut columns = Self::default();
        let mut unmatched = new.compared();
        for (old_column, name) in old.compared() {
            let exact = unmatched.iter().position(|(_, other)| *other == name);
            let alike = || unmatched.iter().position(|(_, other)| loose(other) == loose(name));
            let Some(found) = exact.or_else(alike) else {
                columns.removed.push(name.to_owned());
                continue;
            };
            let (new_column, _) = unmatched.remove(found);
            columns.shared.push(name);
            columns.positions[OLD].push(old_column);
            columns.positions[NEW].push(new_column);
        }
        columns.added = unmatched.into_iter().map(|(_, name)| name.to_owned()).collect();
        columns
    }
}

/// The pairs of an old and a new row that differ in a cell or in their ID.
fn changed_rows([old, new]: &[Side; 2]) -> Vec<(usize, usize)> {
    let mut changed = Vec::new();
    for (old_row, partner) in old.partners.iter().enumerate() {
        let Some(new_row) = *partner else { continue };
        let ids = old.cell(Purpose::Id, old_row).zip(new.cell(Purpose::Id, new_row));
        let is_renamed = ids.is_some_and(|(old_id, new_id)| id_key(old_id) != id_key(new_id));
        if is_renamed || old.cells[old_row] != new.cells[new_row] {
            changed.push((old_row, new_row));
        }
    }
    changed
}

/// The headings of the columns of notes and results, each once.
fn record_headings(sides: &[Side; 2]) -> Vec<String> {
    let mut headings = Vec::new();
    for side in sides {
        for (heading, &purpose) in side.table.header.iter().zip(&side.purposes) {
            if purpose == Purpose::Record && !heading.is_empty() && !headings.contains(heading) {
                headings.push(heading.clone());
            }
        }
    }
    headings
}

impl SuiteDifference {
    /// Lists are cut at `limit`.
    pub fn new(old: &PlainTable, new: &PlainTable, limit: usize) -> Result<Self, ReadError> {
        let mut sides = [Side::new(old)?, Side::new(new)?];
        let columns = Columns::new(&sides);
        if columns.shared.is_empty() && !old.rows.is_empty() && !new.rows.is_empty() {
            let message =
                format!("{} and {} have no column of values in common", old.name, new.name);
            return Err(
                ReadError::new(message).help("each begins with a header that names the parameters")
            );
        }
        for (side, positions) in sides.iter_mut().zip(&columns.positions) {
            side.gather_cells(positions);
        }
        pair_all(&mut sides, columns.shared.len());

        let [old, new] = &sides;
        let change = |&(old_row, new_row): &(usize, usize)| {
            let differs =
                |&column: &usize| old.cells[old_row][column] != new.cells[new_row][column];
            let differing = (0..columns.shared.len()).filter(differs);
            ChangedTest {
                old: old.row(old_row),
                new: new.row(new_row),
                columns: differing.map(|column| columns.shared[column].to_owned()).collect(),
            }
        };
        let changed = changed_rows(&sides);
        let changed =
            List { count: changed.len(), items: changed.iter().take(limit).map(change).collect() };
        let dropped = old.single_rows(limit);
        let added = new.single_rows(limit);
        let has_same_tests = changed.count + dropped.count + added.count == 0;
        Ok(Self {
            same: has_same_tests && columns.added.is_empty() && columns.removed.is_empty(),
            columns_added: columns.added,
            columns_removed: columns.removed,
            not_compared: record_headings(&sides),
            kept: old.partners.len() - dropped.count - changed.count,
            changed,
            dropped,
            added,
        })
    }

    pub(super) fn text(&self) -> Lines {
        let mut lines = Lines::default();
        tell_names(&mut lines, "Columns added", &self.columns_added);
        tell_names(&mut lines, "Columns removed", &self.columns_removed);
        tell_names(&mut lines, "Not compared", &self.not_compared);
        tell_tests(&mut lines, "Changed", &self.changed, ChangedTest::line);
        tell_tests(&mut lines, "Dropped", &self.dropped, Row::line);
        tell_tests(&mut lines, "Added", &self.added, Row::line);
        let counts = format!(
            "{} kept, {} changed, {} dropped, {} added",
            self.kept, self.changed.count, self.dropped.count, self.added.count
        );
        lines.push(if self.same { format!("No difference: {counts}") } else { counts });
        lines
    }
}

fn tell_tests<T>(lines: &mut Lines, heading: &str, tests: &List<T>, line: fn(&T) -> String) {
    if tests.count > 0 {
        lines.push(format!("{heading}: {}", tests.count));
        lines.extend(indented(tests.items.iter().map(line)));
        lines.and_more(tests.items.len(), tests.count);
    }
}

impl ChangedTest {
    fn line(&self) -> String {
        let Self { old, new, columns } = self;
        let mut label = old.label();
        if label != new.label() {
            label = format!("{label} -> {}", new.label());
        }
        if columns.is_empty() {
            return format!("{label}: only its ID");
        }
        let change = |name: &String| format!("{name}: {} -> {}", old.shown(name), new.shown(name));
        let changes: Vec<String> = columns.iter().map(change).collect();
        format!("{label}: {}", changes.join("; "))
    }
}

impl Row {
    fn line(&self) -> String {
        let cells: Vec<&str> = self.cells.keys().map(|name| self.shown(name)).collect();
        format!("{}: {}", self.label(), cells.join(", "))
    }

    fn label(&self) -> String {
        self.id.clone().unwrap_or_else(|| format!("test {}", self.test))
    }

    fn shown(&self, column: &str) -> &str {
        let namesake = || {
            self.cells.iter().find(|(name, _)| loose(name) == loose(column)).map(|(_, cell)| cell)
        };
        self.cells
            .get(column)
            .or_else(namesake)
            .and_then(|cell| cell.as_str())
            .filter(|cell| !cell.is_empty())
            .unwrap_or("(empty)")
    }
}
