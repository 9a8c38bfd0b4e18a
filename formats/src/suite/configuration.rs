//! FeatureIDE's configurations as a table, with one row for each file.

use std::path::Path;

use tcsat_model::{Expr, Model, ParamId, RuleKind};

use crate::format::extension;
use crate::names::{self, NameIndex};
use crate::table::{Record, Table};
use crate::{Body, Input, ReadError, Source, TextEncoding, xml};

/// Whether a file of this name is taken for a configuration.
pub fn names_configuration(path: &Path) -> bool {
    ["xml", "config"].contains(&extension(path).as_str())
}

/// Reads one configuration, or a folder of them.
pub fn read(
    input: &Input,
    model: &Model,
    encoding: Option<TextEncoding>,
) -> Result<Table, ReadError> {
    let files = match &input.body {
        Body::Files(files) => files.as_slice(),
        _ => std::slice::from_ref(input),
    };
    if files.is_empty() {
        let message = format!("{} is a folder without FeatureIDE configurations", input.label());
        let help = "name a suite, or a folder of `.xml` or `.config` files";
        return Err(ReadError::new(message).help(help));
    }
    let features: NameIndex<ParamId> =
        model.param_ids().map(|id| (model.parameter(id).name.as_str(), id)).collect();
    let mut rows = Vec::new();
    for file in files {
        let source = file.source(encoding)?;
        let mut choices = vec![None; model.variable_count()];
        for (name, is_selected) in decisions(&source, extension(&file.name) == "xml")? {
            match features.exact(&name) {
                Some(feature) => choices[feature.index()] = Some(is_selected),
                None if is_selected && !model.helpers.iter().any(|helper| helper.name == name) => {
                    let error = source.file_error(format!("unknown feature `{name}`"));
                    return Err(error.help(names::help_with(&name, model.column_names())));
                }
                None => {}
            }
        }
        select_implied(model, &mut choices);
        let cells = choices[..model.parameters.len()]
            .iter()
            .map(|choice| choice.unwrap_or(false).to_string());
        let name = file.name.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        rows.push(Record::new(0, [name].into_iter().chain(cells).collect()));
    }
    let id = if features.get("ID").is_some() { "tcsat ID" } else { "ID" };
    let names = [id].into_iter().chain(model.column_names().take(model.parameters.len()));
    let header = Record::new(0, names.map(str::to_owned).collect());
    Ok(Table::new(Source::new(input.label(), ""), header, rows))
}

/// The features that the file selects or unselects. The older format lists the selected ones.
fn decisions(source: &Source, is_xml: bool) -> Result<Vec<(String, bool)>, ReadError> {
    if !is_xml {
        return Ok(source
            .lines()
            .map(|(line, _)| (line.trim_matches('"').to_owned(), true))
            .collect());
    }
    let document = xml::parse(source)?;
    if !document.root_element().has_tag_name("configuration") {
        let error = source.file_error("this XML is no FeatureIDE configuration");
        return Err(
            error.help("a suite is CSV, xlsx, JSON, or a folder that holds only configurations")
        );
    }
    let mut decisions = Vec::new();
    for feature in
        xml::elements(document.root_element()).filter(|node| node.has_tag_name("feature"))
    {
        let states = ["manual", "automatic"].map(|kind| feature.attribute(kind));
        if let Some(state) = states.into_iter().flatten().find(|state| *state != "undefined") {
            decisions
                .push((xml::attribute(source, feature, "name")?.to_owned(), state == "selected"));
        }
    }
    Ok(decisions)
}

/// Selects the undecided features that follow directly: the root, parents and mandatory children.
fn select_implied(model: &Model, choices: &mut [Option<bool>]) {
    let selected = |expr: &Expr| match expr {
        Expr::Is(feature, values) if values.iter().map(|value| value.index()).eq([1]) => {
            Some(feature.index())
        }
        _ => None,
    };
    let mut implied = vec![Vec::new(); choices.len()];
    let mut waiting: Vec<usize> =
        (0..choices.len()).filter(|&feature| choices[feature] == Some(true)).collect();
    for rule in &model.rules {
        match &rule.kind {
            RuleKind::Require(Expr::Implies(cause, effect)) => {
                if let Some((cause, effect)) = selected(cause).zip(selected(effect)) {
                    implied[cause].push(effect);
                }
            }
            RuleKind::Require(always) => waiting.extend(selected(always)),
            RuleKind::Skip { .. } => {}
        }
    }
    while let Some(feature) = waiting.pop() {
        if *choices[feature].get_or_insert(true) {
            waiting.append(&mut implied[feature]);
        }
    }
}
