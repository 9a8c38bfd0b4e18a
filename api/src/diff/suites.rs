//! Which tests were kept, changed, dropped and added. Their order makes no difference.

use std::collections::{HashMap, VecDeque};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use serde::Serialize;
use tcsat_formats::suite::PlainTable;
use tcsat_formats::{ReadError, loose};
use tcsat_review::id_key;

use super::{listing, section};
use crate::check::List;
use crate::purpose::{Purpose, purposes};

#[derive(Clone, Debug, Serialize)]
pub struct SuiteDifference {
    pub same: bool,
    pub columns_added: Vec<String>,
    pub columns_removed: Vec<String>,
    /// Notes and results.
    pub not_compared: Vec<String>,
    /// Those that are equal in the columns that both suites have.
    pub kept: usize,
    pub changed: List<ChangedTest>,
    pub dropped: List<Row>,
    pub added: List<Row>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Row {
    /// Counted from 1.
    pub test: usize,
    pub id: Option<String>,
    pub cells: serde_json::Map<String, serde_json::Value>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ChangedTest {
    pub old: Row,
    pub new: Row,
    pub columns: Vec<String>,
}

struct Side<'t> {
    table: &'t PlainTable,
    purposes: Vec<Purpose>,
    /// By row: the cells of the columns that both have, without the mark of an invalid value.
    cells: Vec<Vec<&'t str>>,
    /// By row.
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

    /// Each with its name. `Expected Fee` is `Fee`.
    fn compared(&self) -> Vec<(usize, &'t str)> {
        let name = |(column, heading): (usize, &'t String)| match self.purposes[column] {
            Purpose::Value => Some((column, heading.as_str())),
            Purpose::Expected => Some((
                column,
                heading
                    .strip_prefix("Expected ")
                    .filter(|name| !self.table.header.iter().any(|own| own == name))
                    .unwrap_or(heading),
            )),
            _ => None,
        };
        self.table.header.iter().enumerate().filter_map(name).collect()
    }

    fn cell(&self, purpose: Purpose, row: usize) -> Option<&'t str> {
        let column = self.purposes.iter().position(|&own| own == purpose)?;
        Some(self.table.rows[row][column].trim()).filter(|cell| !cell.is_empty())
    }

    fn single(&self) -> Vec<usize> {
        (0..self.partners.len()).filter(|&row| self.partners[row].is_none()).collect()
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

/// Pairs the rows that are still single and have the same key, in order, if they are `near`.
fn pair<K: Hash + Eq>(
    sides: &mut [Side; 2],
    key: impl Fn(&Side, usize, usize) -> Option<K>,
    near: impl Fn(&[&str], &[&str]) -> bool,
) {
    let mut waiting: HashMap<K, VecDeque<usize>> = HashMap::new();
    for row in sides[0].single() {
        key(&sides[0], 0, row)
            .into_iter()
            .for_each(|key| waiting.entry(key).or_default().push_back(row));
    }
    for new in sides[1].single() {
        let Some(rows) = key(&sides[1], 1, new).and_then(|key| waiting.get_mut(&key)) else {
            continue;
        };
        if let Some(&old) =
            rows.front().filter(|&&old| near(&sides[0].cells[old], &sides[1].cells[new]))
        {
            (sides[0].partners[old], sides[1].partners[new]) = (Some(new), Some(old));
            rows.pop_front();
        }
    }
}

/// By cells, by ID, by the ID that a test replaces and, for tests without IDs, by likeness.
fn pair_all(sides: &mut [Side; 2], width: usize) {
    let hash = |column: usize, cell: &str| {
        BuildHasherDefault::<DefaultHasher>::default().hash_one((column, cell))
    };
    let whole = |cells: &Vec<&str>| {
        cells.iter().enumerate().fold(0, |all, (column, cell)| all ^ hash(column, cell))
    };
    let hashes: [Vec<u64>; 2] = [0, 1].map(|side| sides[side].cells.iter().map(whole).collect());
    let id = |side: &Side, purpose, row| side.cell(purpose, row).map(id_key);
    let differ_in = |most: usize| {
        move |a: &[&str], b: &[&str]| a.iter().zip(b).filter(|(a, b)| a != b).count() <= most
    };
    pair(sides, |side, at, row| Some((id(side, Purpose::Id, row)?, hashes[at][row])), differ_in(0));
    pair(sides, |_, at, row| Some(hashes[at][row]), differ_in(0));
    pair(sides, |side, _, row| id(side, Purpose::Id, row), differ_in(width));
    pair(
        sides,
        |side, at, row| id(side, [Purpose::Id, Purpose::Replaces][at], row),
        differ_in(width),
    );
    if width < 2 || sides.iter().all(|side| side.purposes.contains(&Purpose::Id)) {
        return;
    }
    pair(sides, |_, _, row| Some(row), differ_in((width / 3).max(1)));
    for column in 0..width {
        pair(
            sides,
            |side, at, row| Some(hashes[at][row] ^ hash(column, side.cells[row][column])),
            differ_in(1),
        );
    }
}

impl SuiteDifference {
    /// Lists are cut at `limit`.
    pub fn new(old: &PlainTable, new: &PlainTable, limit: usize) -> Result<Self, ReadError> {
        let mut sides = [Side::new(old)?, Side::new(new)?];
        let [before, mut after] = [0, 1].map(|side| sides[side].compared());
        let (mut shared, mut columns_removed) = (Vec::new(), Vec::new());
        for (column, name) in before {
            let exact = after.iter().position(|(_, own)| *own == name);
            match exact.or_else(|| after.iter().position(|(_, own)| loose(own) == loose(name))) {
                Some(position) => shared.push((name, [column, after.remove(position).0])),
                None => columns_removed.push(name.to_owned()),
            }
        }
        if shared.is_empty() && !old.rows.is_empty() && !new.rows.is_empty() {
            return Err(ReadError::new(format!(
                "{} and {} have no column of values in common",
                old.name, new.name
            ))
            .help("each begins with a header that names the parameters"));
        }
        for (at, side) in sides.iter_mut().enumerate() {
            let table = side.table;
            side.cells = table
                .rows
                .iter()
                .map(|row| {
                    shared
                        .iter()
                        .map(|(_, columns)| row[columns[at]].trim().trim_start_matches('~'))
                        .collect()
                })
                .collect();
        }
        pair_all(&mut sides, shared.len());

        let [old, new] = &sides;
        let differing = |(row, partner): (usize, &Option<usize>)| {
            let (partner, ids) = (
                partner.as_ref().copied()?,
                [old.cell(Purpose::Id, row), new.cell(Purpose::Id, (*partner)?)],
            );
            let is_renamed = matches!(ids, [Some(old), Some(new)] if id_key(old) != id_key(new));
            (is_renamed || old.cells[row] != new.cells[partner]).then_some((row, partner))
        };
        let changed: Vec<(usize, usize)> =
            old.partners.iter().enumerate().filter_map(differing).collect();
        let change = |&(row, partner): &(usize, usize)| {
            let columns =
                (0..shared.len()).filter(|&at| old.cells[row][at] != new.cells[partner][at]);
            ChangedTest {
                old: old.row(row),
                new: new.row(partner),
                columns: columns.map(|at| shared[at].0.to_owned()).collect(),
            }
        };
        let [dropped, added] = [old, new].map(|side| {
            let rows = side.single();
            List {
                count: rows.len(),
                items: rows.into_iter().take(limit).map(|row| side.row(row)).collect(),
            }
        });
        let mut not_compared = Vec::new();
        for (heading, purpose) in
            sides.iter().flat_map(|side| side.table.header.iter().zip(&side.purposes))
        {
            not_compared.extend(
                (*purpose == Purpose::Record
                    && !heading.is_empty()
                    && !not_compared.contains(heading))
                .then(|| heading.clone()),
            );
        }
        Ok(Self {
            same: changed.len() + dropped.count + added.count + after.len() + columns_removed.len()
                == 0,
            columns_added: after.into_iter().map(|(_, name)| name.to_owned()).collect(),
            columns_removed,
            not_compared,
            kept: old.partners.len() - dropped.count - changed.len(),
            changed: List {
                count: changed.len(),
                items: changed.iter().take(limit).map(change).collect(),
            },
            dropped,
            added,
        })
    }

    pub fn lines(&self) -> Vec<String> {
        let whole = |row: &Row| {
            format!(
                "{}: {}",
                row.label(),
                row.cells.keys().map(|name| row.shown(name)).collect::<Vec<_>>().join(", ")
            )
        };
        let change = |ChangedTest { old, new, columns }: &ChangedTest| {
            let cells: Vec<String> = columns
                .iter()
                .map(|name| format!("{name}: {} -> {}", old.shown(name), new.shown(name)))
                .collect();
            let label = if old.label() == new.label() {
                old.label()
            } else {
                format!("{} -> {}", old.label(), new.label())
            };
            format!(
                "{label}: {}",
                if cells.is_empty() { "only its ID".to_owned() } else { cells.join("; ") }
            )
        };
        let columns = [
            ("Columns added", &self.columns_added),
            ("Columns removed", &self.columns_removed),
            ("Not compared", &self.not_compared),
        ];
        let mut lines: Vec<String> =
            columns.into_iter().filter_map(|(heading, names)| listing(heading, names)).collect();
        lines.extend(section(
            "Changed",
            self.changed.count,
            self.changed.items.iter().map(change).collect(),
        ));
        lines.extend(section(
            "Dropped",
            self.dropped.count,
            self.dropped.items.iter().map(whole).collect(),
        ));
        lines.extend(section(
            "Added",
            self.added.count,
            self.added.items.iter().map(whole).collect(),
        ));
        let counts = format!(
            "{} kept, {} changed, {} dropped, {} added",
            self.kept, self.changed.count, self.dropped.count, self.added.count
        );
        lines.push(if self.same { format!("No difference: {counts}") } else { counts });
        lines
    }
}

impl Row {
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
