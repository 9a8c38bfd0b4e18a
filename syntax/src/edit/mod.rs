//! Changing a model's text, and nothing around the change.
//!
//! An edit gives a new document. It is refused if it breaks a line that could be read, or adds one
//! that cannot, and the refusal holds the errors. Only [`Document::remove_with_uses`] takes the lines
//! that name a thing with it.

mod cascade;
mod completion;
mod contents;
mod lines;
mod parameters;
mod rename;
mod splices;
mod statements;
mod tokens;
mod values;

use std::fmt;

use rowan::GreenNode;
use rustc_hash::FxHashMap;
use tcsat_model::{Model, Value};

pub use self::cascade::Removal;
pub use self::completion::Completion;
pub use self::contents::{Declaration, Item, Line, Role};
use self::splices::Splice;
pub use self::statements::Section;
pub use self::tokens::Lexeme;
use crate::cursor::comment_start;
use crate::names::help_with;
use crate::parse::outline::Resolution;
use crate::parse::parse_with_outline;
use crate::source::Span;
use crate::tree::{self, Kind, Node, Positions, Token};
use crate::{Diagnostic, ReadError, Source};

/// A `.tcsat` text, valid or not, with its tree.
pub struct Document {
    source: Source,
    tree: GreenNode,
    positions: Positions,
    /// The model, without the lines that could not be read.
    model: Model,
    error: Option<ReadError>,
    resolutions: Vec<Resolution>,
    /// The value of each [`Kind::Value`] node, by the byte at which the node begins.
    values: FxHashMap<usize, Value>,
    /// The byte of the typed text at which each fault begins, echoes included.
    fault_starts: Vec<usize>,
}

/// A parameter, or a copy of a structure, by the line that declares it.
#[derive(Clone, Copy, Debug)]
pub struct Declared<'a> {
    /// The structure that declares it, or `None` for the model itself.
    pub structure: Option<&'a str>,
    pub name: &'a str,
}

impl<'a> From<&'a str> for Declared<'a> {
    fn from(name: &'a str) -> Self {
        Self { structure: None, name }
    }
}

impl Document {
    pub fn parse(source: Source) -> Self {
        let (model, error, outline) = parse_with_outline(&source);
        let tree = tree::build(&source, outline.marks);
        let positions = Positions::new(&source);
        let typed = |offset| positions.typed_offset(offset);
        let values =
            outline.values.into_iter().map(|(start, value)| (typed(start), value)).collect();
        let fault_starts = outline.fault_starts.into_iter().map(typed).collect();
        Self {
            source,
            tree,
            positions,
            model,
            error,
            resolutions: outline.resolutions,
            values,
            fault_starts,
        }
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    pub fn tree(&self) -> Node {
        Node::new_root(self.tree.clone())
    }

    pub fn model(&self) -> Result<&Model, ReadError> {
        self.error.clone().map_or(Ok(&self.model), Err)
    }

    /// The model, without the lines that could not be read.
    pub fn readable_model(&self) -> &Model {
        &self.model
    }

    /// A document of any other text, with this file's encoding and line ends.
    pub fn with_text(&self, text: &str) -> Self {
        Self::parse(
            self.source.with_text(&text.replace("\r\n", "\n").replace('\n', self.line_end())),
        )
    }

    pub fn diagnostics(&self) -> &[Diagnostic] {
        self.error.as_ref().map_or(&[], ReadError::diagnostics)
    }

    fn text(&self) -> &str {
        self.source.typed_text()
    }

    fn nodes(&self, kind: Kind) -> impl Iterator<Item = Node> + use<> {
        self.tree().descendants().filter(move |node| node.kind() == kind)
    }

    /// The sections of one kind that belong to the model itself, or to one structure.
    fn sections(&self, kind: Kind, structure: Option<&str>) -> Vec<Node> {
        let belongs = |section: &Node| {
            section.kind() == kind && structure_of(section).as_deref() == structure
        };
        self.tree().children().filter(belongs).collect()
    }

    fn declarations(&self, structure: Option<&str>) -> Vec<Node> {
        Self::lines_in(&self.sections(Kind::ParameterSection, structure), Kind::Declaration)
    }

    /// The sections that hold a structure's parameters and rules.
    fn structure_sections(&self, structure: &str) -> Vec<Node> {
        let mut sections = self.sections(Kind::ParameterSection, Some(structure));
        sections.extend(self.sections(Kind::RuleSection, Some(structure)));
        sections
    }

    /// The declarations and the lines of all other sections, in the order of the text.
    fn line_nodes(&self) -> impl Iterator<Item = Node> + use<> {
        let parts = self.tree().children().flat_map(|section| section.children());
        parts.filter(|part| part.kind().is_line())
    }

    /// The line or the header that holds this byte of the typed text, or ends at it.
    fn part_at(&self, offset: usize) -> Option<Node> {
        let touching = self.tree().token_at_offset(offset.try_into().ok()?);
        let mut ancestors = touching.flat_map(|token| token.parent_ancestors());
        ancestors.find(|node| node.kind().is_line() || node.kind() == Kind::Header)
    }

    fn declaration(&self, parameter: Declared) -> Result<Node, ReadError> {
        named(self.declarations(parameter.structure), parameter.name, "parameter")
    }
}

impl fmt::Display for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.tree().fmt(f)
    }
}

/// Text that goes inside a line must not end it, or hide the rest.
fn within_a_line(text: &str) -> Result<&str, ReadError> {
    if text.contains(['\r', '\n']) || comment_start(&format!("x: {text} x")).is_some() {
        return Err(ReadError::new("this holds a line break, or a `#` that would begin a comment")
            .help("put such a value in double quotes"));
    }
    Ok(text.trim())
}

fn span(node: &Node) -> Span {
    node.text_range().into()
}

fn token_span(token: &Token) -> Span {
    token.text_range().into()
}

/// The tokens that the node holds itself, and not through another node.
fn child_tokens(node: &Node) -> impl Iterator<Item = Token> + use<> {
    node.children_with_tokens().filter_map(|part| part.into_token())
}

/// The structure that a section's header names.
fn structure_of(section: &Node) -> Option<String> {
    name_in(&child(section, Kind::Header)?)
}

fn child(node: &Node, kind: Kind) -> Option<Node> {
    node.children().find(|child| child.kind() == kind)
}

/// The node of the name that this one declares. An output's lies inside its setting.
fn name_node(node: &Node) -> Option<Node> {
    child(node, Kind::Name).or_else(|| child(&child(node, Kind::Setting)?, Kind::Name))
}

/// The name that the node declares, without its quotes.
fn name_in(node: &Node) -> Option<String> {
    let typed = name_node(node)?.to_string();
    let inside = typed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    Some(inside.map_or_else(|| typed.clone(), |inside| inside.replace("\"\"", "\"")))
}

fn named(nodes: Vec<Node>, name: &str, what: &str) -> Result<Node, ReadError> {
    let names: Vec<String> = nodes.iter().filter_map(name_in).collect();
    // A range or a copy has no name, and goes by its text.
    nodes
        .into_iter()
        .find(|node| name_in(node).unwrap_or_else(|| node.to_string()) == name)
        .ok_or_else(|| {
            let error = ReadError::new(format!("no {what} is written as `{name}` here"));
            error.help(help_with(name, names.iter().map(String::as_str)))
        })
}
