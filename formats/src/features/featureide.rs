//! FeatureIDE XML.

use roxmltree::Node;
use tcsat_model::{Expr, Model, ParamId};

use super::{Tree, at_most};
use crate::xml::{self, attribute, span, unsupported};
use crate::{ReadError, Source};

/// Elements that do not bear on which configurations are valid.
const REMARKS: [&str; 9] = [
    "description",
    "graphics",
    "property",
    "attribute",
    "tags",
    "properties",
    "calculations",
    "comments",
    "featureOrder",
];

fn children<'a, 'i>(node: Node<'a, 'i>) -> impl Iterator<Item = Node<'a, 'i>> {
    xml::elements(node).filter(|child| !REMARKS.contains(&child.tag_name().name()))
}

pub fn parse(source: &Source) -> Result<Model, ReadError> {
    let document = xml::parse(source)?;
    let mut sections: Vec<Node> = children(document.root_element()).collect();
    sections.sort_by_key(|section| !section.has_tag_name("struct"));
    let mut tree = Tree::new(source);
    for section in sections {
        for item in children(section) {
            match (section.tag_name().name(), item.tag_name().name()) {
                ("struct", _) => {
                    subtree(&mut tree, item, None)?;
                }
                ("constraints", "rule") => {
                    for formula_node in children(item) {
                        tree.require(formula(&tree, formula_node)?, span(source, item))?;
                    }
                }
                _ => return Err(unsupported(source, section)),
            }
        }
    }
    Ok(tree.finish())
}

fn subtree(tree: &mut Tree, node: Node, parent: Option<ParamId>) -> Result<ParamId, ReadError> {
    let source = tree.source;
    let tag = node.tag_name().name();
    if !["and", "or", "alt", "feature"].contains(&tag) {
        return Err(unsupported(source, node));
    }
    let feature = tree.add_feature(attribute(source, node, "name")?, parent, span(source, node))?;
    if node.attribute("abstract") == Some("true") {
        tree.abstract_features.push(feature);
    }
    let is_group = tag == "or" || tag == "alt";
    let mut members = Vec::new();
    for child in children(node) {
        let member = subtree(tree, child, Some(feature))?;
        if !is_group && child.attribute("mandatory") == Some("true") {
            tree.add_group(feature, &[member], 1, 1, span(source, child))?;
        }
        members.push(member);
    }
    if is_group && !members.is_empty() {
        let most = if tag == "alt" { 1 } else { usize::MAX };
        tree.add_group(feature, &members, 1, most, span(source, node))?;
    }
    Ok(feature)
}

fn formula(tree: &Tree, node: Node) -> Result<Expr, ReadError> {
    let mut parts: Vec<Expr> =
        children(node).map(|child| formula(tree, child)).collect::<Result<_, _>>()?;
    Ok(match (node.tag_name().name(), parts.len()) {
        ("var", 0) => {
            tree.feature(node.text().unwrap_or_default().trim(), span(tree.source, node))?
        }
        ("not", 1) => !parts.remove(0),
        ("conj", 1..) => Expr::All(parts),
        ("disj", 1..) => Expr::Any(parts),
        ("imp", 2) => parts.remove(0).implies(parts.remove(0)),
        ("eq", 2) => parts.remove(0).iff(parts.remove(0)),
        ("atmost1", 1..) => at_most(1, parts),
        (tag @ ("var" | "not" | "conj" | "disj" | "imp" | "eq" | "atmost1"), count) => {
            let error = tree
                .source
                .error(span(tree.source, node), format!("`{tag}` cannot have {count} operands"));
            return Err(error.help("`not` takes one, `imp` and `eq` two, and `var` none"));
        }
        _ => return Err(unsupported(tree.source, node)),
    })
}
