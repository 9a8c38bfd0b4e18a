//! ACTS XML models.

use roxmltree::Node;
use tcsat_model::Model;

use super::Reader;
use crate::suite::SuiteFile;
use crate::table::Record;
use crate::xml::{self, attribute, elements, span, unsupported};
use crate::{ReadError, Source};

pub fn parse(source: &Source, tests: &mut Option<SuiteFile>) -> Result<Model, ReadError> {
    let document = xml::parse(source)?;
    let mut sections: Vec<Node> = elements(document.root_element()).collect();
    sections.sort_by_key(|section| !section.has_tag_name("Parameters"));
    let mut reader = Reader::default();
    let mut rows = Vec::new();
    for section in sections {
        for item in elements(section) {
            match (section.tag_name().name(), item.tag_name().name()) {
                ("Parameters", "Parameter") => parameter(&mut reader, source, item)?,
                ("Relations", "Relation") => relation(&mut reader, source, item)?,
                ("Constraints", "Constraint") => reader.constraint(
                    source,
                    attribute(source, item, "text")?,
                    span(source, item),
                )?,
                ("Testset", "Testcase") => {
                    // The first value is the row's number.
                    let cells =
                        elements(item).skip(1).map(|value| text(value).to_owned()).collect();
                    rows.push(Record::new(source.line_of(item.range().start), cells));
                }
                // Saved with a test set, and no part of the model.
                ("Header" | "Stat-Data", _) => {}
                _ => return Err(unsupported(source, section)),
            }
        }
    }
    *tests = reader.test_set(source, rows)?;
    Ok(reader.model)
}

fn text<'a>(node: Node<'a, '_>) -> &'a str {
    node.text().unwrap_or_default().trim()
}

fn parameter(reader: &mut Reader, source: &Source, node: Node) -> Result<(), ReadError> {
    let kind = match attribute(source, node, "type")? {
        "0" => "int",
        "1" => "enum",
        "2" => "boolean",
        other => other,
    };
    let mut items = Vec::new();
    for list in elements(node) {
        let invalid = match list.tag_name().name() {
            "values" => false,
            "invalidValues" => true,
            "basechoices" => continue,
            _ => return Err(unsupported(source, list)),
        };
        let values = elements(list).filter(|&value| !invalid || !text(value).is_empty());
        items.extend(values.map(|value| (text(value), invalid, span(source, value))));
    }
    reader.add_parameter(source, attribute(source, node, "name")?, kind, items, span(source, node))
}

fn relation(reader: &mut Reader, source: &Source, node: Node) -> Result<(), ReadError> {
    let members = elements(node).map(|member| {
        reader.param(source, attribute(source, member, "name")?, span(source, member))
    });
    let mut members: Vec<_> = members.collect::<Result<_, _>>()?;
    let is_default =
        node.attribute("Default").is_some_and(|text| text.eq_ignore_ascii_case("true"));
    if is_default && members.is_empty() {
        members = reader.model.param_ids().collect();
    }
    let strength = attribute(source, node, "Strength")?.trim().parse().unwrap_or(0);
    let is_overall = is_default && members.len() == reader.model.parameters.len();
    reader
        .add_relation(members, strength)
        .map_err(|message| source.error(span(source, node), message))?;
    if is_overall {
        reader.model.cover.strength = reader.model.cover.groups.pop().map(|group| group.strength);
    }
    Ok(())
}
