//! What an edit would do, to the text and to its meaning.

use serde::Serialize;
use similar::{ChangeTag, TextDiff};
use tcsat_syntax::Document;

use super::Edit;
use super::outline::{Fault, OutlineLine, faults, outline};
use crate::effects::Effects;
use crate::{Design, Error, Options};

#[derive(Clone, Debug, Serialize)]
pub struct Preview {
    /// Lines of the text.
    pub removed: Vec<String>,
    pub added: Vec<String>,
    /// The statements that are new or changed.
    pub lines: Vec<OutlineLine>,
    pub errors: Vec<Fault>,
    /// Unless they were not asked for, or either text has errors.
    pub effects: Option<Effects>,
}

/// Only with options is the solver asked.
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
            .filter(move |own| own.tag() == tag && !own.value().trim().is_empty())
    };
    let texts = |tag| changes(tag).map(|own| own.value().trim_end().to_owned()).collect();
    let numbers: Vec<usize> =
        changes(ChangeTag::Insert).filter_map(|own| Some(own.new_index()? + 1)).collect();
    let mut lines = outline(&edited).lines;
    lines.retain(|own| {
        (own.line..=own.line + own.text.matches('\n').count())
            .any(|line| numbers.binary_search(&line).is_ok())
    });
    let designs = Design::of_document(document).ok().zip(Design::of_document(&edited).ok());
    Ok(Preview {
        removed: texts(ChangeTag::Delete),
        added: texts(ChangeTag::Insert),
        lines,
        errors: faults(&edited),
        effects: designs
            .zip(options)
            .map(|((old, new), options)| old.effects(&new, options))
            .transpose()?,
    })
}
