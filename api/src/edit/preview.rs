//! What an edit would do, to the text and to its meaning.

use serde::Serialize;
use similar::{ChangeTag, TextDiff};
use tcsat_syntax::Document;

use super::Edit;
use super::outline::{OutlineLine, faults, outline};
use crate::effects::Effects;
use crate::{Design, Error, Fault, Options};

#[derive(Clone, Debug, Serialize)]
pub struct Preview {
    /// The lines of the text that would go.
    pub removed: Vec<String>,
    /// The lines of the text that would come.
    pub added: Vec<String>,
    /// The statements that are new or changed.
    pub lines: Vec<OutlineLine>,
    pub errors: Vec<Fault>,
    /// There are none if they were not asked for, or if either text has errors.
    pub effects: Option<Effects>,
}

/// The solver is asked for the effects only if there are `options`.
pub fn preview(
    document: &Document,
    edit: &Edit,
    options: Option<&Options>,
) -> Result<Preview, Error> {
    let edited = edit.apply(document)?;
    let difference = TextDiff::from_lines(document.source().text(), edited.source().text());
    let changes = |tag| {
        difference
            .iter_all_changes()
            .filter(move |change| change.tag() == tag && !change.value().trim().is_empty())
    };
    let texts = |tag| changes(tag).map(|change| change.value().trim_end().to_owned()).collect();
    let added_numbers: Vec<usize> =
        changes(ChangeTag::Insert).filter_map(|change| Some(change.new_index()? + 1)).collect();
    let mut lines = outline(&edited).lines;
    lines.retain(|line| {
        (line.line..=line.last_line).any(|number| added_numbers.binary_search(&number).is_ok())
    });
    let effects = match (Design::of_document(document), Design::of_document(&edited), options) {
        (Ok(old), Ok(new), Some(options)) => Some(old.effects(&new, options)?),
        _ => None,
    };
    Ok(Preview {
        removed: texts(ChangeTag::Delete),
        added: texts(ChangeTag::Insert),
        lines,
        errors: faults(&edited),
        effects,
    })
}
