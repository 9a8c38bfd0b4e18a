//! How two suites differ, or two models. An answer passes where there is no difference.

mod models;
mod suites;

use std::path::Path;

use serde::Serialize;
use tcsat_formats::suite::PlainTable;
use tcsat_formats::{ReadOptions, holds_model};

pub use self::models::*;
pub use self::suites::*;
use crate::wording::and_more;
use crate::{Answer, Design, Error, Options};

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Difference {
    Suites(SuiteDifference),
    Models(ModelDifference),
}

/// They are models if either is one beyond doubt, or a format is named. Lists are cut at `limit`.
pub fn diff(
    paths: [&Path; 2],
    reading: &ReadOptions,
    limit: usize,
    options: &Options,
) -> Result<Difference, Error> {
    if reading.format.is_none() && !paths.iter().any(|path| holds_model(path)) {
        let [old, new] = paths.map(|path| PlainTable::read(path, reading));
        return Ok(Difference::Suites(SuiteDifference::new(&old?, &new?, limit)?));
    }
    let [old, new] = paths.map(|path| Design::open(path, reading));
    Ok(Difference::Models(old?.diff(&new?, limit, options)?))
}

impl Answer for Difference {
    type Data = Self;

    fn data(&self) -> Self {
        self.clone()
    }

    fn lines(&self) -> Vec<String> {
        match self {
            Self::Suites(own) => own.lines(),
            Self::Models(own) => own.lines(),
        }
    }

    fn passes(&self) -> bool {
        match self {
            Self::Suites(own) => own.same,
            Self::Models(own) => own.same,
        }
    }
}

/// Nothing where there are none.
fn listing(heading: &str, items: &[String]) -> Option<String> {
    (!items.is_empty()).then(|| format!("{heading}: {}", items.join(", ")))
}

fn section(heading: &str, count: usize, items: Vec<String>) -> Vec<String> {
    let more = and_more(items.len(), count);
    let heading = (count > 0).then(|| format!("{heading}: {count}"));
    heading.into_iter().chain(crate::wording::indented(items)).chain(more).collect()
}
