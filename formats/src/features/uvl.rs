//! UVL, at its Boolean level.

use tcsat_model::{Model, ParamId, Rule, RuleKind};

use super::Tree;
use crate::cursor::{Cursor, is_word_character, without_c_comments};
use crate::infix::{self, Dialect, Operand, Operator};
use crate::source::{Span, trimmed};
use crate::{ReadError, Source, quota};

const BOOLEAN_ONLY: &str = "tcsat reads UVL's Boolean level: features, groups, and `! & | => <=>`";

/// A line, with those that an open bracket joins to it.
struct Line {
    indent: usize,
    span: Span,
}

struct Reader<'a> {
    tree: Tree<'a>,
    text: &'a str,
    lines: std::iter::Peekable<std::vec::IntoIter<Line>>,
    /// Constraints may name features that come later, so they are read last.
    constraints: Vec<Span>,
}

fn is_name_character(character: char) -> bool {
    is_word_character(character) || "#§%?\\';.".contains(character)
}

/// The length of the string or quoted name that `here` begins with. A `'` that goes on from a name
/// is part of that name.
pub fn string_length(before: &str, here: &str) -> Option<usize> {
    let quote = here
        .chars()
        .next()
        .filter(|&quote| quote == '"' || !before.ends_with(is_name_character))?;
    let end = 1 + here[1..].find([quote, '\n'])?;
    here[end..].starts_with(quote).then_some(end + 1)
}

/// Splits `span` at each `separator` that is outside quotes and brackets.
fn split(text: &str, span: Span, separator: char) -> Vec<Span> {
    let mut parts = Vec::new();
    let mut start = span.start;
    let mut depth = 0usize;
    let mut string_end = 0;
    for (offset, character) in
        text[span.clone()].char_indices().map(|(offset, c)| (span.start + offset, c))
    {
        match character {
            _ if offset < string_end => {}
            '"' | '\'' => {
                string_end = offset + string_length(&text[..offset], &text[offset..]).unwrap_or(0)
            }
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ if character == separator && depth == 0 => {
                parts.push(start..offset);
                start = offset + 1;
            }
            _ => {}
        }
    }
    parts.push(start..span.end);
    parts.retain(|part| !text[part.clone()].trim().is_empty());
    parts
}

/// How many columns the blanks take up, with a tab stop at every eighth.
fn width(blanks: &str) -> usize {
    blanks.chars().fold(0, |column, c| if c == '\t' { column / 8 * 8 + 8 } else { column + 1 })
}

pub fn parse(source: &Source) -> Result<Model, ReadError> {
    let text = without_c_comments(source.text(), string_length);
    let line = |whole: Span| {
        let span = trimmed(&text, whole.clone());
        Line { indent: width(&text[whole.start..span.start]), span }
    };
    let lines: Vec<Line> = split(&text, 0..text.len(), '\n').into_iter().map(line).collect();
    let mut reader = Reader {
        tree: Tree::new(source),
        text: &text,
        lines: lines.into_iter().peekable(),
        constraints: Vec::new(),
    };
    while let Some(section) = reader.lines.next() {
        reader.section(&section)?;
    }
    for span in std::mem::take(&mut reader.constraints) {
        reader.constraint(span)?;
    }
    Ok(reader.tree.finish())
}

impl<'a> Reader<'a> {
    fn cursor(&self, span: &Span) -> Cursor<'a> {
        Cursor {
            open_brackets: 1,
            minds_case: true,
            ..Cursor::new(self.tree.source, self.text, span.clone())
        }
    }

    fn next_inside(&mut self, outer: &Line) -> Option<Line> {
        self.lines.next_if(|line| line.indent > outer.indent)
    }

    fn section(&mut self, header: &Line) -> Result<(), ReadError> {
        let source = self.tree.source;
        let name = &self.text[header.span.clone()];
        if !["include", "imports", "features", "constraints"].contains(&name)
            && !name.starts_with("namespace")
        {
            let error = source.error(header.span.clone(), "expected `features` or `constraints`");
            return Err(error.help("indent what belongs to a section"));
        }
        while let Some(line) = self.next_inside(header) {
            match name {
                "include" => {}
                "constraints" => self.constraints.push(line.span),
                "features" if self.tree.model.parameters.is_empty() => {
                    self.feature(&line, None, 1)?;
                }
                "features" => {
                    let error = source.error(line.span, "a model has one root");
                    return Err(error.help("indent this below a group"));
                }
                _ => {
                    let error = source.error(line.span, format!("`{name}` is not supported"));
                    return Err(error.help("put the whole model in one file"));
                }
            }
        }
        Ok(())
    }

    fn feature(
        &mut self,
        line: &Line,
        parent: Option<ParamId>,
        depth: usize,
    ) -> Result<ParamId, ReadError> {
        let mut cursor = self.cursor(&line.span);
        quota::nesting(depth).map_err(|message| cursor.error(line.span.clone(), message))?;
        let (mut name, mut span) = name(&mut cursor)?;
        let is_typed = !cursor.at_end() && !cursor.sees("{") && !cursor.sees("cardinality");
        match name.as_str() {
            "Boolean" if is_typed => (name, span) = self::name(&mut cursor)?,
            "Integer" | "Real" | "String" if is_typed => {
                let error = cursor.error(span, format!("`{name}` features are not supported"));
                return Err(error.help(BOOLEAN_ONLY));
            }
            _ => {}
        }
        if cursor.sees("cardinality") {
            let error =
                cursor.error(line.span.clone(), "`cardinality` on a feature is not supported");
            return Err(error.help(BOOLEAN_ONLY));
        }
        if cursor.sees("{") && cursor.rest().ends_with('}') {
            self.attributes(cursor.at + 1..cursor.end - 1);
        } else if !cursor.at_end() {
            let error = cursor.expected("attributes in braces");
            return Err(error.help("put a name with spaces in double quotes"));
        }
        let feature = self.tree.add_feature(&name, parent, span)?;
        while let Some(group) = self.next_inside(line) {
            self.group(&group, feature, depth)?;
        }
        Ok(feature)
    }

    /// Only `constraint` and `constraints` bear on validity, and `abstract` on coverage.
    fn attributes(&mut self, inside: Span) {
        for attribute in split(self.text, inside, ',') {
            let mut cursor = self.cursor(&trimmed(self.text, attribute));
            if cursor.eat("constraints") && cursor.sees("[") && cursor.rest().ends_with(']') {
                self.constraints.extend(split(self.text, cursor.at + 1..cursor.end - 1, ','));
            } else if cursor.eat("constraint") {
                self.constraints.push(cursor.at..cursor.end);
            } else if cursor.eat("abstract") && (cursor.at_end() || cursor.eat("true")) {
                self.tree.abstract_features.push(ParamId::new(self.tree.model.parameters.len()));
            }
        }
    }

    fn group(&mut self, line: &Line, parent: ParamId, depth: usize) -> Result<(), ReadError> {
        let kind = &self.text[line.span.clone()];
        let cardinality = || {
            let inside = kind.strip_prefix('[')?.strip_suffix(']')?;
            let (least, most) = inside.split_once("..").unwrap_or((inside, inside));
            let most = if most.trim() == "*" { usize::MAX } else { most.trim().parse().ok()? };
            Some((least.trim().parse().ok()?, most))
        };
        let (least, most) = match kind {
            "mandatory" | "optional" => (0, usize::MAX),
            "or" => (1, usize::MAX),
            "alternative" => (1, 1),
            _ => cardinality().ok_or_else(|| {
                let help =
                    "write `mandatory`, `optional`, `or`, `alternative` or `[n..m]` above features";
                self.tree.source.error(line.span.clone(), "expected a group").help(help)
            })?,
        };
        let mut members = Vec::new();
        while let Some(child) = self.next_inside(line) {
            let member = self.feature(&child, Some(parent), depth + 1)?;
            if kind == "mandatory" {
                self.tree.add_group(parent, &[member], 1, 1, child.span)?;
            }
            members.push(member);
        }
        if members.is_empty() {
            let error = self.tree.source.error(line.span.clone(), "this group has no features");
            return Err(error.help("indent them below it"));
        }
        self.tree.add_group(parent, &members, least, most, line.span.clone())
    }

    fn constraint(&mut self, span: Span) -> Result<(), ReadError> {
        let span = trimmed(self.text, span);
        let mut cursor = self.cursor(&span);
        let expr = infix::constraint(&mut self.tree, &mut cursor)?;
        if !cursor.at_end() {
            return Err(cursor.expected("a Boolean operator").help(BOOLEAN_ONLY));
        }
        self.tree
            .quota
            .add_statement(&expr)
            .map_err(|message| cursor.error(span.clone(), message))?;
        let origin = self.tree.source.origin(span);
        self.tree.model.rules.push(Rule { kind: RuleKind::Require(expr), origin });
        Ok(())
    }
}

fn name(cursor: &mut Cursor) -> Result<(String, Span), ReadError> {
    if let Some(quoted) = cursor.quoted()? {
        return Ok(quoted);
    }
    match cursor.take_while(is_name_character) {
        ("", _) => Err(cursor.expected("a feature").help(BOOLEAN_ONLY)),
        (word, span) => Ok((word.to_owned(), span)),
    }
}

impl Dialect for Tree<'_> {
    const OPERATORS: &'static [(&'static str, Operator, u8)] = &[
        ("<=>", Operator::Iff, 1),
        ("=>", Operator::Implies, 2),
        ("|", Operator::Or, 3),
        ("&", Operator::And, 4),
    ];
    const NEGATIONS: &'static [&'static str] = &["!"];

    fn model(&self) -> &Model {
        &self.model
    }

    fn param(&self, name: &str) -> Option<ParamId> {
        self.features.exact(name)
    }

    fn atom(&mut self, cursor: &mut Cursor) -> Result<Operand, ReadError> {
        let (name, span) = name(cursor)?;
        if cursor.sees("(") {
            let message = format!("the function `{name}` is not supported");
            return Err(cursor.error(span, message).help(BOOLEAN_ONLY));
        }
        let feature = self.feature(&name, span).map(Operand::Statement);
        if name.contains('.') { feature.map_err(|error| error.help(BOOLEAN_ONLY)) } else { feature }
    }
}
