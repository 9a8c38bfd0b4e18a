//! What a document holds, line by line, in the terms that its edits take.

use serde::Serialize;
use tcsat_model::Value;

use super::lines::comment_beside;
use super::values::is_invalid;
use super::{Document, name_in, name_node, span, structure_of};
use crate::tree::{Kind, Node, Token};

#[derive(Clone, Debug)]
pub struct Line {
    /// The line on which it begins, counted from 1.
    pub number: usize,
    /// The line on which it ends.
    pub last_number: usize,
    pub role: Role,
    pub structure: Option<String>,
    pub text: String,
    /// The name of the parameter, output or alias that it declares.
    pub name: Option<String>,
    /// The comment beside it.
    pub note: String,
    pub declaration: Option<Declaration>,
    /// The default of the output that it declares, as it is typed.
    pub default: Option<String>,
}

/// What a line does, as far as the parser could read it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Parameter,
    Rule,
    Alias,
    /// It declares an output.
    Output,
    Assignment,
    Force,
    /// It gives the overall strength.
    Strength,
    /// It gives the strength of some parameters.
    Group,
    /// It is any other line below `[cover]`.
    Cover,
    Step,
}

#[derive(Clone, Debug)]
pub struct Declaration {
    pub is_ordered: bool,
    pub items: Vec<Item>,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub text: String,
    pub is_invalid: bool,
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
            is_invalid: is_invalid(&item),
            value: self.values.get(&span(&item).start).cloned(),
        };
        let declaration = || Declaration {
            is_ordered: Self::is_ordered(line),
            items: Self::items(line).into_iter().map(item).collect(),
        };
        let note =
            comment_beside(line).map(|comment| comment.text()["#".len()..].trim().to_owned());
        let role = role_of(line);
        Line {
            number,
            last_number: number
                + tokens_in(line).filter(|token| token.kind() == Kind::LineEnd).count(),
            role,
            structure: line.parent().as_ref().and_then(structure_of),
            text: line.to_string().replace("\r\n", "\n"),
            name: name_in(line),
            note: note.unwrap_or_default(),
            declaration: (role == Role::Parameter).then(declaration),
            default: if role == Role::Output { default_in(line) } else { None },
        }
    }
}

fn tokens_in(line: &Node) -> impl Iterator<Item = Token> + use<> {
    line.descendants_with_tokens().filter_map(|part| part.into_token())
}

fn role_of(line: &Node) -> Role {
    let begins_with = |keyword| {
        line.first_token().is_some_and(|token| {
            token.kind() == Kind::Keyword && token.text().eq_ignore_ascii_case(keyword)
        })
    };
    let has_colon = || tokens_in(line).any(|token| token.kind() == Kind::Colon);
    let declares_name = name_node(line).is_some();
    match line.kind() {
        Kind::Declaration => Role::Parameter,
        Kind::Rule if declares_name => Role::Alias,
        Kind::Rule => Role::Rule,
        Kind::Output if declares_name => Role::Output,
        Kind::Output => Role::Assignment,
        Kind::Step => Role::Step,
        _ if begins_with("force") => Role::Force,
        _ if begins_with("strength") && has_colon() => Role::Group,
        _ if begins_with("strength") => Role::Strength,
        _ => Role::Cover,
    }
}

/// All that follows the colon after an output's name.
fn default_in(line: &Node) -> Option<String> {
    let mut tokens = tokens_in(line);
    tokens.find(|token| token.kind() == Kind::Colon)?;
    let default: String = tokens.map(|token| token.to_string()).collect();
    Some(default.trim().replace("\r\n", "\n"))
}
