//! Changing a model's text, and nothing around the change.
//!
//! An edit gives a new document. It is refused if that has more errors than this one, and the
//! refusal holds them. Only [`Document::remove_with_uses`] takes the lines that name a thing with it.

mod cascade;
mod contents;
mod lines;
mod parameters;
mod rename;
mod statements;
mod values;

use std::fmt;

use rowan::GreenNode;
use tcsat_model::Model;

pub use self::cascade::Removal;
pub use self::contents::{Declaration, Item, Line};
pub use self::statements::Section;
use crate::names::help_with;
use crate::parse::outline::Resolution;
use crate::parse::{comment_start, parse_with_outline};
use crate::source::Span;
use crate::tree::{self, Kind, Node};
use crate::{Diagnostic, ReadError, Source};

/// A `.tcsat` text, valid or not, with its tree.
pub struct Document {
    source: Source,
    tree: GreenNode,
    /// Without the lines that could not be read.
    model: Model,
    error: Option<ReadError>,
    resolutions: Vec<Resolution>,
}

/// A parameter, or a copy of a structure, by the line that declares it.
#[derive(Clone, Copy, Debug)]
pub struct Declared<'a> {
    /// `None` at the top.
    pub structure: Option<&'a str>,
    pub name: &'a str,
}

impl<'a> From<&'a str> for Declared<'a> {
    fn from(name: &'a str) -> Self {
        Self { structure: None, name }
    }
}

/// Bytes of the typed text, and what takes their place.
type Splice = (Span, String);

impl Document {
    pub fn parse(source: Source) -> Self {
        let (model, error, outline) = parse_with_outline(&source);
        let tree = tree::build(&source, outline.marks);
        Self { source, tree, model, error, resolutions: outline.resolutions }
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

    /// Without the lines that could not be read.
    pub fn readable_model(&self) -> &Model {
        &self.model
    }

    /// Any text, with this file's encoding and line ends.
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

    /// Those of the model itself, or of one structure.
    fn sections(&self, kind: Kind, structure: Option<&str>) -> Vec<Node> {
        let is_own = |section: &Node| {
            child(section, Kind::Header).and_then(|header| name_in(&header)).as_deref() == structure
        };
        self.nodes(kind).filter(is_own).collect()
    }

    fn declarations(&self, structure: Option<&str>) -> Vec<Node> {
        let lines = self
            .sections(Kind::ParameterSection, structure)
            .into_iter()
            .flat_map(|own| own.children());
        lines.filter(|line| line.kind() == Kind::Declaration).collect()
    }

    fn declaration(&self, parameter: Declared) -> Result<Node, ReadError> {
        named(self.declarations(parameter.structure), parameter.name, "parameter")
    }

    /// The splices do not overlap.
    fn spliced(&self, mut splices: Vec<Splice>) -> Self {
        splices.sort_by_key(|(span, _)| (span.start, span.end));
        splices.dedup();
        let (mut text, mut copied) = (String::new(), 0);
        for (span, new) in splices {
            text += &self.text()[copied.min(span.start)..span.start];
            text += &new;
            copied = span.end;
        }
        Self::parse(self.source.with_text(&(text + &self.text()[copied..])))
    }

    /// `added` is how many more declarations and rules there should be afterwards.
    fn edited(&self, splices: Vec<Splice>, added: isize) -> Result<Self, ReadError> {
        self.edited_among(Kind::Rule, splices, added)
    }

    /// The same for lines of any kind.
    fn edited_among(
        &self,
        kind: Kind,
        splices: Vec<Splice>,
        added: isize,
    ) -> Result<Self, ReadError> {
        let edited = self.spliced(splices);
        // A text without parameters has that one error, and shows no other.
        let tolerated = if self.nodes(Kind::Declaration).next().is_some() {
            self.diagnostics().len()
        } else {
            0
        };
        if edited.diagnostics().len() > tolerated
            && !(edited.model.parameters.is_empty()
                && edited.diagnostics().iter().all(|own| own.line.is_none()))
        {
            edited.model()?;
        }
        let groups: [&[Kind]; 4] =
            [&[Kind::Declaration, Kind::Rule], &[Kind::Output], &[Kind::Cover], &[Kind::Step]];
        let lines = |own: &Self, group: &[Kind]| {
            own.tree().descendants().filter(|node| group.contains(&node.kind())).count() as isize
        };
        if groups.iter().any(|group| {
            lines(&edited, group)
                != lines(self, group) + if group.contains(&kind) { added } else { 0 }
        }) {
            let error = ReadError::new("this edit would change how other lines are read");
            return Err(error.help("give one whole rule or value at a time"));
        }
        Ok(edited)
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

fn child(node: &Node, kind: Kind) -> Option<Node> {
    node.children().find(|child| child.kind() == kind)
}

/// Without its quotes.
fn name_in(node: &Node) -> Option<String> {
    let typed = child(node, Kind::Name)?.to_string();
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
