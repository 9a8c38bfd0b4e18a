//! The `.tcsat` language, as `docs/language.md` describes it.

mod comparison;
mod cover;
mod declarations;
mod expansions;
mod misplaced;
mod outputs;
mod parameters;
mod resolve;
mod rules;
mod scope;
mod sections;
mod statement;
mod steps;

use tcsat_model::{Expr, Model, Parameter};

pub(crate) use self::declarations::values_of_cell;
pub(crate) use self::expansions::shared_text;

use self::parameters::{Instance, Instances};
use self::scope::Scope;
use self::sections::Document;
use self::statement::Parser;
use crate::budget::Budget;
use crate::cursor::Cursor;
use crate::{ReadError, Source, load};

/// Reads and validates a model.
pub fn parse_model(source: &Source) -> Result<Model, ReadError> {
    let model = parse_unchecked(source)?;
    load::validate(&model, source)?;
    Ok(model)
}

pub(crate) fn parse_unchecked(source: &Source) -> Result<Model, ReadError> {
    let document = Document::split(source, "parameters")?;
    let mut budget = Budget::default();
    let instances = Instances::of(&document, None, &mut budget)?;
    let used = instances.used_structures();
    let model = build(&document, instances, &mut budget)?;

    // A structure that nothing uses adds nothing, but a mistake in it is still a mistake.
    for structure in (0..document.structures.len()).filter(|index| !used.contains(index)) {
        build(&document, Instances::of(&document, Some(structure), &mut budget)?, &mut budget)?;
    }
    Ok(model)
}

/// Whether the text has a section or a range, which a PICT model does not.
pub(crate) fn recognises(source: &Source) -> bool {
    let is_header = |line: &str| {
        let first_word = line
            .strip_prefix('[')
            .and_then(|rest| rest.split([' ', ']']).next())
            .unwrap_or_default();
        line.ends_with(']')
            && ["parameters", "rules", "outputs", "cover", "steps", "structure"]
                .contains(&first_word.to_lowercase().as_str())
    };
    let has_range = |line: &str| {
        line.split([':', ',', '{', '}'])
            .any(|item| declarations::IntegerRange::parse(item.trim()).is_some())
    };
    let lines = || source.lines().map(|(line, _)| line).filter(|line| !line.starts_with('#'));
    lines().any(is_header) || (lines().any(has_range) && !lines().any(|line| line.ends_with(';')))
}

/// Reads rules, outputs and what to cover, for parameters that came from elsewhere.
pub(crate) fn parse_rules(parameters: Vec<Parameter>, source: &Source) -> Result<Model, ReadError> {
    let document = Document::split(source, "rules")?;
    let blocks = [&document.top].into_iter().chain(&document.structures);
    if let Some(declaration) = blocks.flat_map(|block| &block.declarations).next() {
        let error = source.error(declaration.span.clone(), "a parameter cannot be declared here");
        return Err(error.help("list it with the others"));
    }
    let whole = Instance { structure: None, prefix: String::new(), params: 0..parameters.len() };
    build(&document, Instances { parameters, copies: vec![whole] }, &mut Budget::default())
}

/// Reads one statement about `model`, which may have come from any format.
pub fn parse_statement(model: &Model, source: &Source) -> Result<Expr, ReadError> {
    let mut scope = Scope::new(&model.parameters);
    model.aliases.iter().for_each(|(name, expr)| scope.add_known_alias(name, expr));
    let cursor = Cursor::new(source, source.text(), 0..source.text().len());
    let mut parser = Parser::new(Cursor { open_brackets: 1, ..cursor }, &mut scope, "");
    let expr = parser.requirement()?;
    parser.end_of_rule()?;
    Ok(expr)
}

fn build(
    document: &Document,
    instances: Instances,
    budget: &mut Budget,
) -> Result<Model, ReadError> {
    let Instances { parameters, copies } = instances;
    let mut model = Model::default();
    let mut scope = Scope::new(&parameters);
    scope.budget = std::mem::take(budget);
    copies.iter().for_each(|copy| scope.add_copy(copy));
    for copy in &copies {
        rules::declare_aliases(document, copy, &mut scope)?;
    }
    let mut weights = Vec::new();
    let is_whole_model = copies.iter().any(|copy| copy.structure.is_none());
    if is_whole_model {
        misplaced::refuse_among_parameters(document, &scope)?;
    }
    for copy in &copies {
        rules::parse(document, copy, &mut scope, &mut model.rules)?;
    }
    model.rules.sort_by_key(|rule| rule.origin.line);
    if is_whole_model {
        (model.outputs, model.assignments) = outputs::parse(document, &mut scope)?;
        (model.steps, model.essential) = steps::parse(document, &mut scope, &model.outputs)?;
        (model.cover, weights) = cover::parse(document, &mut scope)?;
    }
    *budget = std::mem::take(&mut scope.budget);
    model.aliases = scope.into_aliases();
    model.parameters = parameters;
    for (param, value, weight) in weights {
        model.parameters[param.index()].values[value.index()].weight = weight;
    }
    Ok(model)
}
