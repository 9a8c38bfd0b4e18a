//! A short name for a rule, made of its own values.

use tcsat_model::{Expr, Model, Rule, RuleKind};

use crate::lexicon::presence;

/// A name of more characters than this gives way to the names of the rule's parameters.
const LONGEST: usize = 60;

pub fn suggest_name(model: &Model, rule: &Rule) -> String {
    let label = |expr: &Expr| label(model, expr);
    let names = |params: &[tcsat_model::ParamId]| {
        params
            .iter()
            .map(|&param| model.parameter(param).name.as_str())
            .collect::<Vec<_>>()
            .join(" and ")
    };
    let name = match &rule.kind {
        RuleKind::Skip { condition, parameters } => {
            format!("{} skips {}", label(condition), names(parameters))
        }
        RuleKind::Require(Expr::Implies(condition, needed)) => {
            format!("{} needs {}", label(condition), label(needed))
        }
        RuleKind::Require(Expr::Iff(left, right)) => {
            format!("{} goes with {}", label(left), label(right))
        }
        RuleKind::Require(Expr::Not(inner)) => format!("No {}", label(inner)),
        RuleKind::Require(expr) => format!("Always {}", label(expr)),
    };
    let scope = rule.expr().scope();
    let name = if name.chars().count() <= LONGEST {
        name
    } else {
        format!("About {}", names(&scope[..scope.len().min(2)]))
    };
    let mut characters = name.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

fn label(model: &Model, expr: &Expr) -> String {
    let joined = |parts: &[Expr], word| {
        parts.iter().map(|part| label(model, part)).collect::<Vec<_>>().join(word)
    };
    match expr {
        Expr::Is(param, values) => {
            let parameter = model.parameter(*param);
            let names: Vec<&str> =
                values.iter().map(|&value| parameter.value(value).name()).collect();
            match (&names[..], names.first().and_then(|name| presence(name))) {
                ([_], Some(true)) => parameter.name.clone(),
                ([_], Some(false)) => format!("no {}", parameter.name),
                _ if names
                    .iter()
                    .all(|name| name.starts_with(char::is_alphabetic) && name.len() > 2) =>
                {
                    names.join(" or ")
                }
                _ => format!("{} {}", parameter.name, names.join(" or ")),
            }
        }
        Expr::All(parts) => joined(parts, " with "),
        Expr::Any(parts) => joined(parts, " or "),
        Expr::Not(inner) => format!("not {}", label(model, inner)),
        _ => model.phrase(expr),
    }
}
