//! What a document holds, line by line, in the terms that its edits take.

use tcsat_model::Value;

use super::lines::comment_beside;
use super::{Document, name_in, span, structure_of};
use crate::tree::{Kind, Node};

#[derive(Clone, Debug)]
pub struct Line {
    /// The line on which it begins, counted from 1.
    pub number: usize,
    pub kind: Kind,
    pub structure: Option<String>,
    pub text: String,
    /// The name of the parameter, output or alias that it declares.
    pub name: Option<String>,
    /// The comment beside it.
    pub note: String,
    pub declaration: Option<Declaration>,
}

#[derive(Clone, Debug)]
pub struct Declaration {
    pub is_ordered: bool,
    pub items: Vec<Item>,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub text: String,
    /// A range or a copy has no value.
    pub value: Option<Value>,
}

impl Document {
    pub fn lines(&self) -> Vec<Line> {
        let mut lines = Vec::new();
        let mut number = 1;
        for part in self.tree().descendants_with_tokens() {
            if part.kind() == Kind::LineEnd {
                number += 1;
            }
            if let Some(node) = part.into_node().filter(|node| node.kind().is_line()) {
                lines.push(self.described(&node, number));
            }
        }
        lines
    }

    fn described(&self, line: &Node, number: usize) -> Line {
        let item = |item: Node| Item {
            text: item.to_string(),
            value: self.values.get(&span(&item).start).cloned(),
        };
        let declaration = || Declaration {
            is_ordered: Self::is_ordered(line),
            items: Self::items(line).into_iter().map(item).collect(),
        };
        let note =
            comment_beside(line).map(|comment| comment.text()["#".len()..].trim().to_owned());
        Line {
            number,
            kind: line.kind(),
            structure: line.parent().as_ref().and_then(structure_of),
            text: line.to_string().replace("\r\n", "\n"),
            name: name_in(line),
            note: note.unwrap_or_default(),
            declaration: (line.kind() == Kind::Declaration).then(declaration),
        }
    }
}
