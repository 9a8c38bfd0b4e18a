//! A text, valid or not, as an editor shows it.

use std::collections::HashMap;

use serde::Serialize;
use tcsat_model::{Model, Parameter, Value};
use tcsat_syntax::print::expansion_text;
use tcsat_syntax::{Diagnostic, Document, Item, Line, Role};

use super::utf16_span;
use crate::Fault;
use crate::sentences::sentences;

#[derive(Clone, Debug, Serialize)]
pub struct Outline {
    pub text: String,
    pub errors: Vec<Fault>,
    /// It declares nothing, and has no other fault.
    pub is_empty: bool,
    pub lines: Vec<OutlineLine>,
    /// The parameters, with each copy of a structure written out.
    pub columns: Vec<Column>,

    pub strength: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct OutlineLine {
    pub line: usize,
    /// The line on which it ends.
    #[serde(skip)]
    pub(super) last_line: usize,
    pub kind: Role,
    pub structure: Option<String>,
    pub text: String,
    pub name: Option<String>,
    pub note: String,
    pub sentence: Option<String>,
    pub suggested_name: Option<String>,
    /// The default of an output, as it is typed.
    pub default: Option<String>,
    pub is_ordered: bool,
    pub items: Vec<OutlineItem>,
}

#[derive(Clone, Debug, Serialize)]
pub struct OutlineItem {
    /// What edits call it: a value's name, or the text of a range or a copy.
    pub name: String,
    pub is_value: bool,
    pub is_invalid: bool,
    pub expansions: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct Column {
    pub name: String,
    pub values: Vec<ColumnValue>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ColumnValue {
    pub name: String,
    pub is_invalid: bool,
}

pub(super) fn faults(document: &Document) -> Vec<Fault> {
    let fault = |diagnostic: &Diagnostic| Fault {
        span: Some(utf16_span(document.source().text(), &diagnostic.span)),
        ..diagnostic.into()
    };
    document.diagnostics().iter().map(fault).collect()
}

pub fn outline(document: &Document) -> Outline {
    let model = document.readable_model();
    let errors = faults(document);
    // A structure's rule is there once for each copy, and the first copy speaks for all.
    let mut sentences_by_line = HashMap::new();
    for (origin, sentence) in sentences(model) {
        sentences_by_line.entry(origin.line).or_insert(sentence);
    }
    let described = |line| outline_line(model, &sentences_by_line, line);
    Outline {
        text: document.source().text().to_owned(),
        is_empty: model.parameters.is_empty() && errors.iter().all(|fault| fault.line.is_none()),
        errors,
        lines: document.lines().into_iter().map(described).collect(),
        columns: model.parameters.iter().map(column).collect(),
        strength: model.default_strength(),
    }
}

fn column(parameter: &Parameter) -> Column {
    let value =
        |value: &Value| ColumnValue { name: value.name().to_owned(), is_invalid: value.invalid };
    Column { name: parameter.name.clone(), values: parameter.values.iter().map(value).collect() }
}

fn outline_line(
    model: &Model,
    sentences_by_line: &HashMap<usize, String>,
    line: Line,
) -> OutlineLine {
    // A named rule may begin on the line after its name.
    let mut numbers = line.number..=line.last_number;
    let first_rule = model.rules.partition_point(|rule| rule.origin.line < line.number);
    let rule = model.rules.get(first_rule).filter(|rule| numbers.contains(&rule.origin.line));
    let forced = model.cover.forced.iter().find(|forced| forced.origin.line == line.number);
    let sentence = numbers.find_map(|number| sentences_by_line.get(&number));
    OutlineLine {
        line: line.number,
        last_line: line.last_number,
        kind: line.role,
        sentence: sentence.cloned().or_else(|| alias_sentence(model, &line)),
        suggested_name: rule.map(|rule| tcsat_assistant::suggest_name(model, rule)),
        default: line.default,
        name: line.name.or_else(|| rule?.origin.name.clone()).or_else(|| forced?.name.clone()),
        is_ordered: line.declaration.as_ref().is_some_and(|declaration| declaration.is_ordered),
        items: line
            .declaration
            .into_iter()
            .flat_map(|declaration| declaration.items)
            .map(outline_item)
            .collect(),
        structure: line.structure,
        text: line.text,
        note: line.note,
    }
}

fn alias_sentence(model: &Model, line: &Line) -> Option<String> {
    let declared = line.name.as_ref().filter(|_| line.role == Role::Alias)?;
    // In the model, a structure's alias has the name of a copy before its own.
    let suffix = format!(".{declared}");
    let is_declared =
        |name: &String| name == declared || (line.structure.is_some() && name.ends_with(&suffix));
    let (name, statement) = model.aliases.iter().find(|(name, _)| is_declared(name))?;
    Some(format!("{name} MEANS {}", model.phrase(statement)))
}

fn outline_item(Item { text, is_invalid, value }: Item) -> OutlineItem {
    let expansions = value.iter().flat_map(|value| &value.expansions);
    let expansions: Vec<String> = expansions.map(expansion_text).collect();
    OutlineItem {
        is_value: value.is_some(),
        is_invalid,
        expansions: expansions.join(", "),
        name: value.map_or(text, |value| value.name().to_owned()),
    }
}
