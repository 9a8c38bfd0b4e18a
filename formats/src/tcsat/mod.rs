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

use tcsat_model::{Expr, Model};

use self::parameters::Instances;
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
    let document = Document::split(source)?;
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
        model.cover = cover::parse(document, &mut scope)?;
    }
    *budget = std::mem::take(&mut scope.budget);
    model.aliases = scope.into_aliases();
    model.parameters = parameters;
    Ok(model)
}
