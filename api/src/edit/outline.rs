//! A text, valid or not, as an editor shows it.

use std::collections::HashMap;

use serde::Serialize;
use tcsat_model::Model;
use tcsat_syntax::print::{expansion_text, name_text, plain_text, quoted};
use tcsat_syntax::tree::Kind;
use tcsat_syntax::{Document, Item, Line};

use crate::check::sentences;

#[derive(Clone, Debug, Serialize)]
pub struct Outline {
    pub text: String,
    pub errors: Vec<Fault>,
    /// It declares nothing, and has no other fault.
    pub is_empty: bool,
    pub lines: Vec<OutlineLine>,
    /// With structures written out.
    pub columns: Vec<Column>,
    /// Of the outputs and aliases, as they are typed.
    pub other_names: Vec<String>,
    pub strength: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct Fault {
    pub message: String,
    pub help: Option<String>,
    pub line: Option<usize>,
    /// In UTF-16 units of the text, as a browser counts.
    pub span: [usize; 2],
}

#[derive(Clone, Debug, Serialize)]
pub struct OutlineLine {
    pub line: usize,
    /// parameter, rule, alias, output, assignment, force, strength, group, cover or step.
    pub kind: &'static str,
    pub structure: Option<String>,
    pub text: String,
    pub name: Option<String>,
    pub note: String,
    pub sentence: Option<String>,
    pub suggested_name: Option<String>,
    /// Of an output, as it is typed.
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
    pub typed: String,
    pub values: Vec<ColumnValue>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ColumnValue {
    pub name: String,
    pub typed: String,
    pub is_invalid: bool,
}

pub(super) fn is_overall_strength(text: &str) -> bool {
    begins_with(text, "strength") && !text.contains(':')
}

fn begins_with(text: &str, keyword: &str) -> bool {
    text.get(..keyword.len()).is_some_and(|start| start.eq_ignore_ascii_case(keyword))
}

pub(super) fn faults(document: &Document) -> Vec<Fault> {
    let text = document.source().text();
    let units = |at: usize| text.get(..at).map_or(0, |before| before.encode_utf16().count());
    let fault = |own: &tcsat_syntax::Diagnostic| Fault {
        message: own.message.clone(),
        help: own.help.clone(),
        line: own.line,
        span: [own.span.start, own.span.end].map(units),
    };
    document.diagnostics().iter().map(fault).collect()
}

pub fn outline(document: &Document) -> Outline {
    let (model, errors) = (document.readable_model(), faults(document));
    let mut said: HashMap<usize, String> = HashMap::new();
    for (origin, sentence) in sentences(model) {
        said.entry(origin.line).or_insert(sentence);
    }
    let column = |parameter: &tcsat_model::Parameter| {
        let values = parameter.values.iter().map(|own| ColumnValue {
            name: own.name().to_owned(),
            typed: plain_text(own.name()),
            is_invalid: own.invalid,
        });
        Column {
            name: parameter.name.clone(),
            typed: name_text(&parameter.name),
            values: values.collect(),
        }
    };
    let others =
        model.outputs.iter().map(|own| &own.name).chain(model.aliases.iter().map(|(name, _)| name));
    Outline {
        text: document.source().text().to_owned(),
        is_empty: model.parameters.is_empty() && errors.iter().all(|fault| fault.line.is_none()),
        errors,
        lines: document.lines().into_iter().map(|line| outline_line(model, &said, line)).collect(),
        columns: model.parameters.iter().map(column).collect(),
        other_names: others.map(|name| name_text(name)).collect(),
        strength: model.default_strength(),
    }
}

fn outline_line(model: &Model, said: &HashMap<usize, String>, line: Line) -> OutlineLine {
    let kind = match (line.kind, line.name.is_some()) {
        (Kind::Declaration, _) => "parameter",
        (Kind::Rule, true) => "alias",
        (Kind::Rule, false) => "rule",
        (Kind::Output, true) => "output",
        (Kind::Output, false) => "assignment",
        (Kind::Step, _) => "step",
        _ if begins_with(&line.text, "force") => "force",
        _ if is_overall_strength(&line.text) => "strength",
        _ if begins_with(&line.text, "strength") => "group",
        _ => "cover",
    };
    // A named rule may begin on the line after its name.
    let own_lines = line.number..=line.number + line.text.matches('\n').count();
    let first = model.rules.partition_point(|rule| rule.origin.line < line.number);
    let rule = model.rules.get(first).filter(|rule| own_lines.contains(&rule.origin.line));
    let forced = model.cover.forced.iter().find(|own| own.origin.line == line.number);
    let alias = || {
        let is_own = |name: &str| {
            line.name.as_ref().is_some_and(|own| {
                name == own || (line.structure.is_some() && name.ends_with(&format!(".{own}")))
            })
        };
        model
            .aliases
            .iter()
            .find(|(name, _)| kind == "alias" && is_own(name))
            .map(|(name, expr)| format!("{name} MEANS {}", model.phrase(expr)))
    };
    let item = |Item { text, value }: Item| OutlineItem {
        is_value: value.is_some(),
        is_invalid: text.starts_with('~'),
        expansions: value
            .iter()
            .flat_map(|own| &own.expansions)
            .map(expansion_text)
            .collect::<Vec<_>>()
            .join(", "),
        name: value.map_or(text, |own| own.name().to_owned()),
    };
    let default = |name: &String| {
        let name_length = if line.text.starts_with('"') { quoted(name).len() } else { 0 };
        line.text.get(name_length..)?.split_once(':').map(|(_, rest)| rest.trim().to_owned())
    };
    OutlineLine {
        line: line.number,
        kind,
        sentence: own_lines.clone().find_map(|own| said.get(&own)).cloned().or_else(alias),
        suggested_name: rule.map(|rule| tcsat_assistant::suggest_name(model, rule)),
        default: line.name.as_ref().filter(|_| kind == "output").and_then(default),
        name: line
            .name
            .or_else(|| rule.and_then(|own| own.origin.name.clone()))
            .or_else(|| forced?.name.clone()),
        is_ordered: line.declaration.as_ref().is_some_and(|own| own.is_ordered),
        items: line.declaration.into_iter().flat_map(|own| own.items).map(item).collect(),
        structure: line.structure,
        text: line.text,
        note: line.note,
    }
}
