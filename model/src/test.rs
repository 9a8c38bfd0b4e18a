//! Tests as the engine makes them, and as people write them down.

use std::collections::BTreeMap;

use crate::{Model, ParamId, Parameter, ValueId};

crate::index_type! {
    /// A test's position in its suite.
    TestId(u32)
}

/// A test as the engine makes it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Test {
    /// One cell for each parameter, which is `None` where the parameter is skipped.
    pub cells: Vec<Option<ValueId>>,
    /// The expansion or number behind a value, where it has one.
    pub texts: BTreeMap<ParamId, String>,
}

/// A row of someone's suite, which may be partial or out of date.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WrittenTest {
    /// One entry for each parameter.
    pub entries: Vec<Entry>,
}

/// One cell of someone's suite.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entry {
    /// A value, with the text that stood for it unless that was its name.
    Value(ValueId, Option<String>),
    /// The cell is skipped, or not filled in.
    Empty,
    /// The cell is `*`: any value will do, and none is covered.
    Any,
    /// Text that is no value of the parameter.
    Unknown(String),
}

impl Test {
    pub fn new(cells: Vec<Option<ValueId>>) -> Self {
        Self { cells, texts: BTreeMap::new() }
    }

    /// What output shows for a cell, without the mark of an invalid value.
    pub fn text<'a>(&'a self, model: &'a Model, param: ParamId) -> Option<&'a str> {
        let value = model.value(param, self.cells[param.index()]?);
        Some(self.texts.get(&param).map_or(value.name(), String::as_str))
    }
}

impl Entry {
    pub fn value(&self) -> Option<ValueId> {
        match self {
            Self::Value(value, _) => Some(*value),
            Self::Empty | Self::Any | Self::Unknown(_) => None,
        }
    }

    /// The cell as it was written, unless it gives no value.
    pub fn text<'a>(&'a self, parameter: &'a Parameter) -> Option<&'a str> {
        match self {
            Self::Value(_, Some(text)) | Self::Unknown(text) => Some(text),
            Self::Value(value, None) => Some(parameter.value(*value).name()),
            Self::Empty | Self::Any => None,
        }
    }
}

impl WrittenTest {
    /// Makes a test in which the entries that are no value count as skipped.
    pub fn to_test(&self) -> Test {
        let text = |(index, entry): (usize, &Entry)| match entry {
            Entry::Value(_, Some(text)) => Some((ParamId::new(index), text.clone())),
            _ => None,
        };
        Test {
            cells: self.entries.iter().map(Entry::value).collect(),
            texts: self.entries.iter().enumerate().filter_map(text).collect(),
        }
    }
}

impl From<&Test> for WrittenTest {
    fn from(test: &Test) -> Self {
        let entry = |(index, cell): (usize, &Option<ValueId>)| match cell {
            Some(value) => Entry::Value(*value, test.texts.get(&ParamId::new(index)).cloned()),
            None => Entry::Empty,
        };
        Self { entries: test.cells.iter().enumerate().map(entry).collect() }
    }
}
