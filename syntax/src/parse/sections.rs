//! Splitting a file into its sections, with the comments blanked out.

use tcsat_model::{Expansion, Origin};

use super::declarations::{self, Declaration, Item};
use super::faults::Faults;
use super::outline::Outline;
use super::scope::Scope;
use crate::Source;
use crate::cursor::{Cursor, comment_start};
use crate::names::{self, NameIndex};
use crate::source::{Span, one_line, trimmed};
use crate::tree::{Kind, Mark};

/// The parameters and rules of the whole model, or of one structure.
#[derive(Default)]
pub struct Block {
    pub name: String,
    pub declarations: Vec<Declaration>,
    pub rules: Vec<Span>,
}

pub struct Sections<'a> {
    pub source: &'a Source,
    /// The source with blanks for its comments, so that positions in both agree.
    text: String,
    pub top: Block,
    pub structures: Vec<Block>,
    pub structure_names: NameIndex<usize>,
    pub outputs: Vec<Span>,
    pub cover: Vec<Span>,
    pub steps: Vec<Span>,
    /// The marks of the sections and their headers.
    marks: Vec<Mark>,
}

pub const HEADERS: [&str; 6] =
    ["[parameters]", "[rules]", "[outputs]", "[cover]", "[steps]", "[structure Name]"];

impl<'a> Sections<'a> {
    /// The text begins in the section `first`.
    pub fn split(source: &'a Source, first: &str, faults: &mut Faults) -> Self {
        let text = without_comments(source.text());
        let mut sections = Self {
            source,
            text: text.clone(),
            top: Block::default(),
            structures: Vec::new(),
            structure_names: NameIndex::default(),
            outputs: Vec::new(),
            cover: Vec::new(),
            steps: Vec::new(),
            marks: Vec::new(),
        };
        let mut structure_rules = Vec::new();
        for (header, body) in headed_parts(source, &text) {
            let inside = header
                .clone()
                .map_or(first, |header| text[header.start + 1..header.end - 1].trim());
            let (keyword, name) = inside.split_once(char::is_whitespace).unwrap_or((inside, ""));
            let name = name.trim().trim_matches('"');
            let header = header.unwrap_or_default();
            let cursor = Cursor::new(source, &text, body.clone());
            let whole = header.start..body.end;
            let kind = match (keyword.to_lowercase().as_str(), name) {
                ("parameters", "") => {
                    declarations::parse(cursor, &mut sections.top.declarations, faults);
                    Kind::ParameterSection
                }
                ("structure", name) if !name.is_empty() => {
                    let block = sections.structure(name);
                    if !declarations::parse(cursor, &mut block.declarations, faults) {
                        faults.add_unread(name);
                    }
                    Kind::ParameterSection
                }
                ("rules", "") => {
                    sections.top.rules.push(body);
                    Kind::RuleSection
                }
                ("rules", name) => {
                    structure_rules.push((name, header.clone(), body));
                    Kind::RuleSection
                }
                ("outputs", "") => {
                    sections.outputs.push(body);
                    Kind::OutputSection
                }
                ("cover", "") => {
                    sections.cover.push(body);
                    Kind::CoverSection
                }
                ("steps", "") => {
                    sections.steps.push(body);
                    Kind::StepSection
                }
                _ if faults.is_full() => Kind::UnknownSection,
                _ => {
                    let help = names::help_with(&text[header.clone()], HEADERS.into_iter());
                    faults.add(source.error(header.clone(), "unknown section").help(help));
                    for line in text[body].lines().chain([name]) {
                        faults.add_unread(line);
                    }
                    Kind::UnknownSection
                }
            };
            if !header.is_empty() && kind != Kind::UnknownSection {
                sections.marks.push((Kind::Keyword, span_in(&text, keyword)));
            }
            sections.marks.extend([(kind, whole), (Kind::Header, header)]);
            if !name.is_empty() {
                sections.marks.push((Kind::Name, span_in(&text, name)));
                sections.marks.push((Kind::StructureName, span_in(&text, name)));
            }
        }
        for (name, header, body) in structure_rules {
            match sections.structure_names.get(name) {
                Some(structure) => sections.structures[structure].rules.push(body),
                None if faults.is_full() => break,
                None => {
                    let known = sections.structures.iter().map(|block| block.name.as_str());
                    let error = source.error(header, format!("unknown structure `{name}`"));
                    faults.add(error.help(names::help_with(name, known)).lacking(name));
                    for line in text[body].lines() {
                        faults.add_unread(line);
                    }
                }
            }
        }
        sections
    }

    pub fn declarations(&self) -> impl Iterator<Item = &Declaration> {
        [&self.top].into_iter().chain(&self.structures).flat_map(|block| &block.declarations)
    }

    /// Adds all that can be known without the names.
    pub fn add_to(&self, outline: &mut Outline) {
        outline.marks.extend(self.marks.iter().cloned());
        for Declaration { span, name_span, items, .. } in self.declarations() {
            outline.marks.push((Kind::Declaration, span.clone()));
            outline.marks.push((Kind::Name, name_span.clone()));
            outline.marks.push((Kind::ParameterName, name_span.clone()));
            for (item, span) in items {
                self.add_item(item, span, outline);
            }
        }
    }

    fn add_item(&self, item: &Item, span: &Span, outline: &mut Outline) {
        let marks = &mut outline.marks;
        match item {
            Item::Value { value, name_span, expansion_spans } => {
                marks.push((Kind::Value, span.clone()));
                marks.push((Kind::Name, name_span.clone()));
                marks.push((Kind::ValueName, name_span.clone()));
                for (expansion, span) in value.expansions.iter().zip(expansion_spans) {
                    let kind = match expansion {
                        Expansion::Text(_) => Kind::Text,
                        Expansion::Range { .. } => Kind::RangeText,
                    };
                    marks.push((kind, span.clone()));
                }
                outline.values.push((span.start, value.clone()));
            }
            Item::Range { text_span, .. } => {
                marks.push((Kind::Range, span.clone()));
                marks.push((Kind::RangeText, text_span.clone()));
            }
            Item::Reference(_) => {
                marks.push((Kind::Copy, span.clone()));
                marks.push((Kind::CopiedName, trimmed(&self.text, span.start + 1..span.end - 1)));
            }
        }
    }

    fn structure(&mut self, name: &str) -> &mut Block {
        let index = self.structure_names.exact(name).unwrap_or(self.structures.len());
        if self.structure_names.insert(name, index) {
            self.structures.push(Block { name: name.to_owned(), ..Block::default() });
        }
        &mut self.structures[index]
    }

    /// The block of a structure, or of the whole model for `None`.
    pub fn block(&self, structure: Option<usize>) -> &Block {
        structure.map_or(&self.top, |index| &self.structures[index])
    }

    pub fn cursor(&self, span: &Span) -> Cursor<'_> {
        Cursor::new(self.source, &self.text, span.clone())
    }

    /// The origin of a line that has just been read. Its wording is kept where that says more than
    /// its statement.
    pub fn worded_origin(&self, scope: &Scope, line: Span, statement: Span) -> Origin {
        let wording = scope.is_worked_out.get().then(|| one_line(&self.text[statement]));
        Origin { wording, ..self.origin(line) }
    }

    pub fn origin(&self, span: Span) -> Origin {
        Origin { text: one_line(&self.text[span.clone()]), ..self.source.unquoted_origin(span) }
    }
}

/// Where `part`, which is a slice of `text`, lies in it.
fn span_in(text: &str, part: &str) -> Span {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// Each header with the text below it. The first part has no header.
fn headed_parts(source: &Source, text: &str) -> Vec<(Option<Span>, Span)> {
    let mut parts = vec![(None, 0..text.len())];
    for (_, line) in source.lines() {
        let line = trimmed(text, line);
        if text[line.clone()].starts_with('[') && text[line.clone()].ends_with(']') {
            let last = parts.len() - 1;
            parts[last].1.end = line.start;
            parts.push((Some(line.clone()), line.end..text.len()));
        }
    }
    parts
}

fn without_comments(text: &str) -> String {
    let blanked = text.split('\n').map(|line| {
        let kept = comment_start(line).unwrap_or(line.len());
        line[..kept].to_owned() + &" ".repeat(line.len() - kept)
    });
    blanked.collect::<Vec<_>>().join("\n")
}
