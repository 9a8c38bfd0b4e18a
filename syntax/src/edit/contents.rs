//! What a document holds, line by line, in the terms that its edits take.

use tcsat_model::Value;

use super::statements::LINE_KINDS;
use super::{Document, child, name_in, span};
use crate::parse::values_of_cell;
use crate::tree::{Kind, Node};

#[derive(Clone, Debug)]
pub struct Line {
    /// Counted from 1.
    pub number: usize,
    pub kind: Kind,
    pub structure: Option<String>,
    pub text: String,
    /// Of the parameter, output or alias that it declares.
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
    /// `None` for a range or a copy.
    pub value: Option<Value>,
}

impl Document {
    pub fn lines(&self) -> Vec<Line> {
        let (mut counted, mut number) = (0, 1);
        let line = |node: Node| {
            let (own, passed) = (span(&node), &self.text()[counted..span(&node).start]);
            number += passed.matches(['\r', '\n']).count() - passed.matches("\r\n").count();
            counted = own.start;
            let beside = self.text()[own.end..].split(['\r', '\n']).next().unwrap_or_default();
            let item = |item: Node| {
                let value = (item.kind() == Kind::Value)
                    .then(|| values_of_cell(&item.to_string()).ok()?.pop());
                Item { text: item.to_string(), value: value.flatten() }
            };
            let declaration = || Declaration {
                is_ordered: Self::is_ordered(&node),
                items: Self::items(&node).into_iter().map(item).collect(),
            };
            Line {
                number,
                kind: node.kind(),
                structure: node
                    .parent()
                    .and_then(|section| name_in(&child(&section, Kind::Header)?)),
                text: node.to_string().replace("\r\n", "\n"),
                name: name_in(&node),
                note: beside.split_once('#').map_or("", |(_, note)| note.trim()).to_owned(),
                declaration: (node.kind() == Kind::Declaration).then(declaration),
            }
        };
        self.tree()
            .descendants()
            .filter(|node| LINE_KINDS.contains(&node.kind()))
            .map(line)
            .collect()
    }
}
