//! XML documents, with errors that point into the file.

use roxmltree::{Document, Node};

use crate::source::Span;
use crate::{ReadError, Source, quota};

pub fn parse(source: &Source) -> Result<Document<'_>, ReadError> {
    // The parser recurses, so depth is bounded before it runs.
    let text = source.text();
    let mut depth = 0usize;
    for (offset, _) in text.match_indices(['<', '/']) {
        match text.as_bytes()[offset..] {
            [b'<', b'/', ..] | [b'/', b'>', ..] => depth = depth.saturating_sub(1),
            [b'<', b'?' | b'!', ..] | [b'/', ..] => {}
            _ => {
                depth = quota::nesting(depth + 1)
                    .map_err(|message| source.error(offset..offset + 1, message))?
            }
        }
    }
    Document::parse(text).map_err(|fault| {
        let error = source
            .line_error(fault.pos().row as usize, format!("this is not well-formed XML: {fault}"));
        error.help("inside text and attributes, write `&` as `&amp;` and `<` as `&lt;`")
    })
}

pub fn elements<'a, 'i>(node: Node<'a, 'i>) -> impl Iterator<Item = Node<'a, 'i>> {
    node.children().filter(Node::is_element)
}

/// The element's first line.
pub fn span(source: &Source, node: Node) -> Span {
    let whole = node.range();
    whole.start..whole.end.min(source.line_span(source.line_of(whole.start)).end)
}

pub fn attribute<'a>(
    source: &Source,
    node: Node<'a, '_>,
    name: &str,
) -> Result<&'a str, ReadError> {
    let missing = || source.error(span(source, node), format!("this element has no `{name}`"));
    node.attribute(name).ok_or_else(|| missing().help(format!("add `{name}=\"…\"`")))
}

pub fn unsupported(source: &Source, node: Node) -> ReadError {
    let message = format!("`{}` is not supported here", node.tag_name().name());
    source.error(span(source, node), message).help("remove it, if the model holds without it")
}

/// Text for an element or an attribute. What XML cannot hold becomes U+FFFD.
pub fn escape_xml(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '<' | '>' | '&' | '"' | '\'' | '\t' | '\n' | '\r' => {
                escaped += &format!("&#{};", u32::from(character))
            }
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => escaped.push(char::REPLACEMENT_CHARACTER),
            _ => escaped.push(character),
        }
    }
    escaped
}
