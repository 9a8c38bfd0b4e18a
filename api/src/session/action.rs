//! The changes that someone can ask for, and the files that each would leave.

use serde::Deserialize;
use tcsat_formats::ReadError;
use tcsat_formats::suite::{Renames, with_names_changed};
use tcsat_model::Model;

use super::{Files, History, Proposal, Session, Setup};
use crate::edit::Edit;
use crate::{Error, Frozen};

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Undo,
    Redo,
    Edit(Edit),
    /// Appends the example of this name to the model.
    Example(String),
    Freeze,
    Unfreeze,
    /// Holds `OLD=NEW` or `Parameter[OLD]=NEW`.
    RenameFrozen(String),
}

impl Action {
    pub(super) fn proposal(&self, session: &Session, history: &History) -> Result<Proposal, Error> {
        let setup = &session.setup;
        let version = &history.current;
        let mut files = version.files.clone();
        let mut drops_frozen_tests = false;
        match self {
            // The step itself has made any copy that was needed, so these two drop nothing.
            Self::Undo => files = history.done.last().cloned().unwrap_or(files),
            Self::Redo => files = history.undone.last().cloned().unwrap_or(files),
            Self::Edit(edit) => {
                let mut follow = |renames: &Renames, model: &Model| {
                    rename_frozen(&mut files, model, renames, setup)
                };
                let edited = edit.apply_with(version.document()?, &mut follow)?;
                files.model = Some(edited.source().to_bytes()?);
            }
            Self::Example(name) => {
                let example = setup.examples.iter().find(|(known, _)| known == name);
                let (_, text) = example.ok_or_else(|| Error::usage("there is no such example"))?;
                // An empty model may have comments, and those stay.
                let document = version.document()?;
                let filled = document.with_text(&format!("{}{text}", document.source().text()));
                files.model = Some(filled.source().to_bytes()?);
            }
            Self::Freeze => {
                let solved = session.searches.suite(version)?;
                if solved.leaves_entries_behind() {
                    return Err(in_the_way(setup, "entries beside tests that would be replaced"));
                }
                drops_frozen_tests = solved.replaces_tests();
                files.frozen = Some(solved.frozen_file()?);
            }
            Self::Unfreeze => {
                let columns = version.frozen()?.into_iter().flat_map(Frozen::peoples_columns);
                let names: Vec<String> =
                    columns.map(|column| format!("`{}`", column.name)).collect();
                // In an untouched file, such a column is that of a parameter which was removed.
                if !names.is_empty() && !session.platform.is_frozen_file_untouched() {
                    return Err(in_the_way(setup, &format!("entries under {}", names.join(", "))));
                }
                drops_frozen_tests = true;
                files.frozen = None;
            }
            Self::RenameFrozen(rename) => {
                let renames = Renames { renamed: vec![rename.clone()], removed: Vec::new() };
                rename_frozen(&mut files, version.design()?.model(), &renames, setup)?;
            }
        }
        Ok(Proposal { files, drops_frozen_tests })
    }
}

fn rename_frozen(
    files: &mut Files,
    model: &Model,
    renames: &Renames,
    setup: &Setup,
) -> Result<(), ReadError> {
    if let Some(source) = files.frozen_source(setup)? {
        files.frozen = Some(with_names_changed(&source, model, renames)?.to_bytes()?);
    }
    Ok(())
}

fn in_the_way(setup: &Setup, entries: &str) -> Error {
    let message = format!("{} holds {entries}, and is left as it is", setup.frozen_name);
    let help = "move or edit that file yourself, or export a plan, which keeps them";
    ReadError::new(message).help(help).into()
}
