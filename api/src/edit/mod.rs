//! Changes to a `.tcsat` text as data, for an editor to send.

mod choice;
mod completion;
mod outline;
mod preview;

use std::ops::Range;

use serde::Deserialize;
use tcsat_formats::suite::Renames;
use tcsat_formats::{
    ModelFile, ModelFormat, ReadError, ReadOptions, Source, TableOptions, parse_model_as,
};
use tcsat_model::{Model, Parameter, Value};
use tcsat_syntax::parse::values_of_cell;
use tcsat_syntax::print::{name_text, plain_text, value_list};

use tcsat_syntax::{Declared, Document, Removal, Role, Section};

pub use self::choice::Choice;
pub use self::completion::{Offered, completions};
pub use self::outline::{Outline, outline};
pub use self::preview::{Preview, preview};
use crate::Design;

/// A parameter, by the line that declares it.
#[derive(Clone, Debug, Deserialize)]
pub struct Place {
    structure: Option<String>,
    name: String,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Below {
    Rules,
    Outputs,
    Cover,
}

/// `values`, `expansions`, `default` and `text` are as they are typed in a file. Names are plain text.
#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Edit {
    AddParameter {
        structure: Option<String>,
        name: String,
        values: String,
    },
    RenameParameter {
        parameter: Place,
        name: String,
    },
    MoveParameter {
        parameter: Place,
        before: Option<String>,
    },
    SetOrdered {
        parameter: Place,
        is_ordered: bool,
    },
    /// Adds columns from a spreadsheet. A parameter that exists gains the values that it lacks.
    Paste {
        text: String,
    },
    AddValues {
        parameter: Place,
        values: String,
    },
    ChangeValue {
        parameter: Place,
        value: String,
        name: String,
        is_invalid: bool,
        expansions: String,
    },
    /// Changes a range or a copy.
    ChangeItem {
        parameter: Place,
        value: String,
        text: String,
    },
    MoveValue {
        parameter: Place,
        value: String,
        before: Option<String>,
    },
    RemoveValue {
        parameter: Place,
        value: String,
    },
    /// Adds a structure with its first parameter, and a copy of the structure.
    AddStructure {
        name: String,
        parameter: String,
        values: String,
        copy: String,
    },
    RenameStructure {
        structure: String,
        name: String,
    },
    RemoveStructure {
        structure: String,
    },
    AddOutput {
        name: String,
        default: String,
    },
    SetDefault {
        line: usize,
        default: String,
    },
    /// Only a rule takes the name.
    AddLine {
        below: Below,
        text: String,
        name: Option<String>,
    },
    AddChoice {
        choice: Choice,
        name: Option<String>,
    },
    ChangeLine {
        line: usize,
        text: String,
    },
    /// Names or renames a rule, an alias or an output.
    NameLine {
        line: usize,
        name: String,
    },
    SetNote {
        line: usize,
        note: String,
    },
    MoveLine {
        line: usize,
        before: Option<usize>,
    },
    RemoveLine {
        line: usize,
    },
    SetStrength {
        strength: usize,
    },
    SetText {
        text: String,
    },
    /// Makes the edits one after another.
    Several {
        edits: Vec<Edit>,
    },
}

impl Place {
    fn declared(&self) -> Declared<'_> {
        Declared { structure: self.structure.as_deref(), name: &self.name }
    }
}

impl Below {
    fn section(self) -> Section<'static> {
        match self {
            Self::Rules => Section::Rules(None),
            Self::Outputs => Section::Outputs,
            Self::Cover => Section::Cover,
        }
    }
}

/// Counts a part of the text in UTF-16 units, as a browser does.
fn utf16_span(text: &str, bytes: &Range<usize>) -> [usize; 2] {
    let units =
        |offset: usize| text.get(..offset).map_or(0, |before| before.encode_utf16().count());
    [units(bytes.start), units(bytes.end)]
}

/// The text without its padding. A blank one is refused, with `what` it should have been.
fn filled<'t>(text: &'t str, what: &str) -> Result<&'t str, ReadError> {
    Some(text.trim())
        .filter(|text| !text.is_empty())
        .ok_or_else(|| ReadError::new(format!("give it {what}")))
}

fn output_line(name: &str, default: &str) -> String {
    format!("{}: {}", name_text(name), filled(default, "").unwrap_or("\"\""))
}

impl Edit {
    pub fn apply(&self, document: &Document) -> Result<Document, ReadError> {
        self.apply_with(document, &mut |_, _| Ok(()))
    }

    /// After each step that renames something, `follow` gets the new names and the model that has
    /// them, so that a suite can follow.
    pub(crate) fn apply_with(
        &self,
        document: &Document,
        follow: &mut dyn FnMut(&Renames, &Model) -> Result<(), ReadError>,
    ) -> Result<Document, ReadError> {
        let edited = self.edited(document, follow)?;
        if matches!(
            self,
            Self::RenameParameter { .. } | Self::ChangeValue { .. } | Self::NameLine { .. }
        ) {
            let renames = renames_between(document.readable_model(), edited.readable_model());
            if !renames.renamed.is_empty() {
                follow(&renames, edited.readable_model())?;
            }
        }
        Ok(edited)
    }

    fn edited(
        &self,
        document: &Document,
        follow: &mut dyn FnMut(&Renames, &Model) -> Result<(), ReadError>,
    ) -> Result<Document, ReadError> {
        let name_on_line = |number: usize| {
            let line = document.lines().into_iter().find(|line| line.number == number);
            line.map(|line| line.name)
                .ok_or_else(|| ReadError::new(format!("nothing begins on line {number}")))
        };
        match self {
            Self::AddParameter { structure, name, values } => document.declare(
                structure.as_deref(),
                filled(name, "a name")?,
                filled(values, "values")?,
            ),
            Self::RenameParameter { parameter, name } => {
                document.rename_parameter(parameter.declared(), filled(name, "a name")?)
            }
            Self::MoveParameter { parameter, before } => {
                document.move_parameter(parameter.declared(), before.as_deref())
            }
            Self::SetOrdered { parameter, is_ordered } => {
                document.set_ordered(parameter.declared(), *is_ordered)
            }
            Self::Paste { text } => paste(document, text),
            Self::AddValues { parameter, values } => {
                document.add_items(parameter.declared(), filled(values, "a value")?)
            }
            Self::ChangeValue { parameter, value, name, is_invalid, expansions } => document
                .change_value(
                    parameter.declared(),
                    value,
                    &typed_value(name, expansions)?.invalid_if(*is_invalid),
                ),
            Self::ChangeItem { parameter, value, text } => {
                document.change_item(parameter.declared(), value, filled(text, "a value")?)
            }
            Self::MoveValue { parameter, value, before } => {
                document.move_value(parameter.declared(), value, before.as_deref())
            }
            Self::RemoveValue { parameter, value } => {
                document.remove_with_uses(Removal::Value(parameter.declared(), value))
            }
            Self::AddStructure { name, parameter, values, copy } => {
                let name = filled(name, "a name")?;
                let declared = document.declare(
                    Some(name),
                    filled(parameter, "a first parameter")?,
                    filled(values, "values")?,
                )?;
                declared.declare(
                    None,
                    filled(copy, "a name for its first copy")?,
                    &format!("<{}>", name_text(name)),
                )
            }
            Self::RenameStructure { structure, name } => {
                document.rename_structure(structure, name.trim())
            }
            Self::RemoveStructure { structure } => {
                document.remove_with_uses(Removal::Structure(structure))
            }
            Self::AddOutput { name, default } => {
                document.add_line(Section::Outputs, &output_line(filled(name, "a name")?, default))
            }
            Self::SetDefault { line, default } => document.change_rule(
                *line,
                &output_line(&name_on_line(*line)?.unwrap_or_default(), default),
            ),
            Self::AddLine { below: Below::Rules, text, name: Some(name) }
                if !name.trim().is_empty() =>
            {
                document.add_rule(
                    None,
                    &format!("rule {}: {}", name_text(name.trim()), filled(text, "a text")?),
                )
            }
            Self::AddLine { below, text, .. } => {
                document.add_line(below.section(), filled(text, "a text")?)
            }
            Self::AddChoice { choice, name } => {
                choice.line(document.readable_model(), name.clone())?.apply(document)
            }
            Self::ChangeLine { line, text } => document.change_rule(*line, filled(text, "a text")?),
            Self::NameLine { line, name } if name_on_line(*line)?.is_some() => {
                document.rename_on_line(*line, filled(name, "a name")?)
            }
            Self::NameLine { line, name } => document.name_rule(*line, name),
            Self::SetNote { line, note } => document.set_note(*line, note),
            Self::MoveLine { line, before } => document.move_rule(*line, *before),
            Self::RemoveLine { line } => document.remove_with_uses(Removal::Line(*line)),
            Self::SetStrength { strength } => {
                let text = format!("strength {strength}");
                match document.lines().into_iter().find(|line| line.role == Role::Strength) {
                    Some(line) => document.change_rule(line.number, &text),
                    None => document.add_line(Section::Cover, &text),
                }
            }
            Self::SetText { text } => Ok(document.with_text(text)),
            Self::Several { edits } => edits
                .iter()
                .try_fold(Document::parse(document.source().clone()), |document, edit| {
                    edit.apply_with(&document, follow)
                }),
        }
    }
}

fn typed_value(name: &str, expansions: &str) -> Result<Value, ReadError> {
    if expansions.trim().is_empty() {
        return Ok(Value::new(name));
    }
    let read = values_of_cell(&format!("{} {{{expansions}}}", plain_text(name)))
        .ok()
        .and_then(|mut values| values.pop());
    let unreadable = || {
        ReadError::new("these expansions cannot be read")
            .help("write a list such as `Visa, Amex`, or a range such as `18..99`")
    };
    read.filter(|value| value.name() == name && !value.expansions.is_empty()).ok_or_else(unreadable)
}

fn paste(document: &Document, text: &str) -> Result<Document, ReadError> {
    // A spreadsheet copies with tabs, and a comma is then part of its cell.
    let source = Source::new("the pasted columns", &format!("sep=\t\n{text}"));
    let table = TableOptions { header_row: Some(2), ..TableOptions::as_written() };
    let options = ReadOptions { table, ..ReadOptions::default() };
    let pasted = parse_model_as(source, ModelFormat::Csv, &options)?.model;
    let mut document = Document::parse(document.source().clone());
    for parameter in &pasted.parameters {
        document = with_values_of(document, parameter)?;
    }
    Ok(document)
}

/// Adds the parameter or, if the model has it already, the values that it lacks.
fn with_values_of(mut document: Document, parameter: &Parameter) -> Result<Document, ReadError> {
    let parameters = &document.readable_model().parameters;
    let Some(known) = parameters.iter().find(|known| known.name == parameter.name) else {
        return document.add_parameter(None, parameter);
    };
    let is_new = |value: &&Value| known.values.iter().all(|old| old.name() != value.name());
    let new_values: Vec<&Value> = parameter.values.iter().filter(is_new).collect();
    for value in new_values {
        let text = value_list(std::slice::from_ref(value));
        document = document.add_items(parameter.name.as_str().into(), &text)?;
    }
    Ok(document)
}

/// The renames that lead from one model to another, which differs from it only in names.
fn renames_between(old: &Model, new: &Model) -> Renames {
    let mut renamed = Vec::new();
    for (before, after) in old.column_names().zip(new.column_names()) {
        if before != after {
            renamed.push(format!("{before}={after}"));
        }
    }
    for ((param, _, before), (.., after)) in old.values().zip(new.values()) {
        if before.name() != after.name() {
            let parameter = &old.parameter(param).name;
            renamed.push(format!("{parameter}[{}]={}", before.name(), after.name()));
        }
    }
    Renames { renamed, removed: Vec::new() }
}

impl Design {
    pub fn of_document(document: &Document) -> Result<Self, ReadError> {
        Ok(ModelFile::new(document.model()?.clone(), document.source().clone(), ModelFormat::Tcsat)
            .into())
    }
}
